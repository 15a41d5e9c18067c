// Every AffineScript text in the repository, and seeded mutations of them.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Chance } from "../programs/random/chance.mjs";
import { compiler } from "../programs/support/compilers.mjs";
import { REPOSITORY } from "../programs/support/native.mjs";

export const read = (path) => readFileSync(join(REPOSITORY, path), "utf8");

function filesIn(folder, extension) {
  const names = readdirSync(join(REPOSITORY, folder), { recursive: true });
  return names.filter((name) => name.endsWith(extension)).map((name) => `${folder}/${name}`);
}

function examplesIn(page) {
  const examples = [...read(page).matchAll(/^```affine\n(.*?)^```$/gms)];
  return examples.map((found, index) => ({ name: `${page}, example ${index + 1}`, source: found[1] }));
}

const files = ["tests/programs", "examples", "compiler/std"].flatMap((folder) => filesIn(folder, ".affine")).sort();
const pages = ["README.md", ...filesIn("docs", ".md").sort()];

/** One line each, right or wrong, for the places where a grammar most easily goes astray. */
export const CORNERS = read("tests/grammar/corners.txt")
  .split("\n")
  .filter((line) => line !== "" && !line.startsWith("# "))
  .map((line) => ({ name: line, source: line.replaceAll("⏎", "\n") }));

export const PROGRAMS = [...files.map((name) => ({ name, source: read(name) })), ...pages.flatMap(examplesIn)];

/** The spellings that these macros of tokens.h list. */
export function spellings(...macros) {
  const entries = read("compiler/syntax/tokens.h").matchAll(/^ {2}(\w+)\(\w+, (".*?")[,)]/gm);
  return [...entries].filter(([, macro]) => macros.includes(macro)).map(([, , spelling]) => JSON.parse(spelling));
}

/** Turns the compiler's lines and columns, which count scalar values, into indices of the string. */
export function indexer(source) {
  const lines = source.split("\n");
  const starts = [source.startsWith("\uFEFF") ? 1 : 0];
  lines[0] = lines[0].slice(starts[0]);
  for (const line of lines) starts.push(starts.at(-1) + line.length + 1);
  return (line, column) => starts[line - 1] + [...lines[line - 1]].slice(0, column - 1).join("").length;
}

// A token moves with the gap after it, so that a line comment keeps its line end.
function tokenStarts(source) {
  const listing = compiler.emit("tokens", source).text ?? "";
  const indexOf = indexer(source);
  return [...listing.matchAll(/^(\d+):(\d+) /gm)].map(([, line, column]) => indexOf(Number(line), Number(column)));
}

const INSERTIONS = [...spellings("KEYWORD", "CONTEXTUAL", "MARK", "NAME"), "x", "X", "1", "1.5", "'c'", '"s"', "\n"];

function mutate(chance, { name, source, starts }) {
  const at = chance.below(starts.length - 2);
  const [first, second] = [at, at + 1].map((index) => source.slice(starts[index], starts[index + 1]));
  const inserted = INSERTIONS[chance.below(INSERTIONS.length)];
  const changes = [[second], [second, first], [first, first, second], [inserted, first, second]];
  const changed = changes[chance.below(changes.length)].join(" ");
  const [before, after] = [source.slice(0, starts[at]), source.slice(starts[at + 2])];
  const excerpt = JSON.stringify(`${before.slice(-60)} ${changed} ${after.slice(0, 40)}`);
  return { name: `${name}, changed to ${excerpt}`, source: `${before} ${changed} ${after}` };
}

/** For each seed, one of the texts with a token deleted, swapped, doubled or inserted. SEED and COUNT choose others. */
export function* mutations(texts, usualCount) {
  const first = Number(process.env.SEED ?? 1);
  const originals = texts
    .filter(({ source }) => compiler.emit("ast", source).text !== null)
    .map((text) => ({ ...text, starts: tokenStarts(text.source) }))
    .filter(({ starts }) => starts.length > 2);
  for (let seed = first; seed < first + Number(process.env.COUNT ?? usualCount); seed++) {
    yield mutate(new Chance(seed), originals[seed % originals.length]);
  }
}
