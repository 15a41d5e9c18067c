// Builds the static site. Every address in it is relative, so it works under any prefix.
//
//   build.mjs COMPILER.wasm FOLDER
import { copyFileSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const FIRST_EXAMPLE = "hello.affine";

/**
 * @param {string} file
 * @returns {import("./programs.js").Program}
 */
function readExample(file) {
  const source = readFileSync(join("examples", file), "utf8");
  const title = /^\/\/ (.+)/.exec(source)?.[1];
  if (!title) throw new Error(`examples/${file} must start with a line "// Title"`);
  const stdin = Array.from(source.matchAll(/\/\/ stdin: ?(.*)/g), ([, line]) => `${line}\n`).join("");
  return { id: file, title, source, stdin };
}

function readExamples() {
  const files = readdirSync("examples").filter((file) => file.endsWith(".affine") && file !== FIRST_EXAMPLE);
  const others = files.map(readExample).sort((a, b) => a.title.localeCompare(b.title, "en"));
  return [readExample(FIRST_EXAMPLE), ...others];
}

/**
 * The spellings in the lexer's own list, so that the editor cannot drift from it.
 * @param {"KEYWORD" | "CONTEXTUAL"} macro
 */
function readKeywords(macro) {
  const entries = readFileSync("compiler/syntax/tokens.h", "utf8").matchAll(
    new RegExp(`\\b${macro}\\(\\w+, "(\\w+)"`, "g"),
  );
  const spellings = Array.from(entries, ([, spelling]) => spelling);
  if (spellings.length === 0) throw new Error(`compiler/syntax/tokens.h has no ${macro}(NAME, "spelling") line`);
  return spellings;
}

const [compiler, folder] = process.argv.slice(2);
if (!compiler || !folder) throw new Error("usage: build.mjs COMPILER.wasm FOLDER");

rmSync(folder, { recursive: true, force: true });
await build({
  entryPoints: ["playground/main.ts", "playground/style.css", "playground/workers/*.worker.ts"],
  entryNames: "[name]",
  outdir: folder,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  define: {
    EXAMPLES: JSON.stringify(readExamples()),
    RESERVED_WORDS: JSON.stringify(readKeywords("KEYWORD")),
    CONTEXTUAL_WORDS: JSON.stringify(readKeywords("CONTEXTUAL")),
  },
});
copyFileSync(compiler, join(folder, "affinescript.wasm"));
copyFileSync("docs/errors.md", join(folder, "errors.md"));
for (const file of ["icon.svg", "index.html"]) copyFileSync(join("playground", file), join(folder, file));
