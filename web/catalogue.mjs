// Reads the gallery and the tour from examples/, for a build to put in a page. The results can be written as JSON.
//
// An example, examples/NAME.affine, starts with a comment: its title, a summary, and `category: NAME`. Further down,
// `// stdin: TEXT` is a line of its input, and `// out: TEXT` a line of its output.
//
// A lesson, examples/tour/NN_NAME.affine, is its own solution, so it runs as it stands. Its leading comment has
//
//   the title
//   the prose              paragraphs and fenced programs, in Markdown
//   Exercise: TEXT         what to do
//   Starter: HOW           how the starter fails: `tests`, `output`, or the codes of its errors
//
// In the code, a line that ends in `// solution` is left out of the starter, and `// starter: CODE` is a line that only
// the starter has. A lesson with `@test` functions is checked by those, and any other by its `// out:` lines.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/**
 * @typedef {object} Example
 * @property {string} id its file's name
 * @property {string} title
 * @property {string} summary
 * @property {string} category
 * @property {string} source without the line for the category
 * @property {string} stdin input to offer with it. A game has none, since its input is the player's to type.
 */

/** In the order that the gallery shows them. */
export const CATEGORIES = ["Basics", "Graphics", "Games", "Ownership", "Effects", "Types", "Programs"];

const FOLDER = fileURLToPath(new URL("../examples", import.meta.url));
const FIRST_EXAMPLE = "hello.affine";
const EXAMPLE_HEAD = /^(.+)\n([\s\S]+)\ncategory: (.+)\n$/;
const LESSON_HEAD = /^(.+)\n\n([\s\S]+)\nExercise: ([\s\S]+)\n\nStarter: (.+)\n$/;

/** @param {string} folder */
function readPrograms(folder) {
  const names = readdirSync(folder).filter((name) => name.endsWith(".affine"));
  return names.sort().map((id) => {
    const text = readFileSync(join(folder, id), "utf8").replaceAll("\r\n", "\n");
    const comment = /^(?:\/\/.*\n)*/.exec(text)?.[0] ?? "";
    return { id, text, head: comment.replace(/^\/\/ ?/gm, ""), code: text.slice(comment.length).trimStart() };
  });
}

/**
 * @param {string} source
 * @param {string} mark
 */
function markedLines(source, mark) {
  return Array.from(source.matchAll(new RegExp(`// ${mark}: ?(.*)`, "g")), ([, line]) => `${line}\n`).join("");
}

/** @returns {Example[]} `hello` first, and then by category and title */
export function readExamples() {
  const examples = readPrograms(FOLDER).map(({ id, text, head }) => {
    const [, title = "", summary = "", category = ""] = EXAMPLE_HEAD.exec(head) ?? [];
    if (!CATEGORIES.includes(category)) {
      throw new Error(`examples/${id} must start with a title, a summary and "category:" with one of ${CATEGORIES}`);
    }
    const isGame = category === "Games";
    // A game's script and transcript are only for the tests.
    const shown = isGame ? `${text.replace(/^\/\/ (stdin|out):.*\n/gm, "").trimEnd()}\n` : text;
    const source = shown.replace(/^\/\/ category: .*\n/m, "");
    return { id, title, summary: summary.replaceAll("\n", " "), category, source, stdin: markedLines(source, "stdin") };
  });
  const rank = (/** @type {Example} */ { id, category }) => (id === FIRST_EXAMPLE ? -1 : CATEGORIES.indexOf(category));
  return examples.sort((a, b) => rank(a) - rank(b) || a.title.localeCompare(b.title, "en"));
}

/**
 * @param {string} code
 * @returns {import("./lesson.js").Check}
 */
function checkOf(code) {
  const names = Array.from(code.matchAll(/^@test\s+fn (\w+)/gm), ([, name = ""]) => name);
  return names.length > 0 ? { kind: "tests", names } : { kind: "output", expected: markedLines(code, "out") };
}

/** @returns {import("./lesson.js").Lesson[]} in the order to take them */
export function readLessons() {
  return readPrograms(join(FOLDER, "tour")).map(({ id, head, code }) => {
    const [, title, prose = "", exercise = "", starterFails = ""] = LESSON_HEAD.exec(head) ?? [];
    if (!title) throw new Error(`examples/tour/${id} must start with a title, prose, "Exercise:" and "Starter:"`);
    const shown = code.replace(/^\/\/ out:.*\n/m, "// It should print:\n$&").replaceAll("// out: ", "//   ");
    return {
      id,
      title,
      prose,
      exercise: exercise.replaceAll("\n", " "),
      starter: shown
        .replace(/^.* \/\/ solution\n/gm, "")
        .replaceAll("// starter: ", "")
        .replace(/\n{3,}/g, "\n\n"),
      solution: shown.replace(/^ *\/\/ starter: .*\n/gm, "").replace(/ \/\/ solution$/gm, ""),
      check: checkOf(code),
      starterFails,
    };
  });
}
