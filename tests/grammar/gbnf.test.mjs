// Holds build/affinescript.gbnf to the compiler's parser. npm's recogniser is always there, but reads only some hundred
// characters a second, so whole programs are left to llama.cpp, if `llama-cli` is on PATH.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { test } from "node:test";
import GBNF, { InputParseError, RuleType } from "gbnf";
import { compiler } from "../programs/support/compilers.mjs";
import { folderWith, REPOSITORY } from "../programs/support/native.mjs";
import { CORNERS, mutations, PROGRAMS } from "./corpus.mjs";
import { verdictOf } from "./parsers.mjs";

const grammar = readFileSync(resolve(REPOSITORY, process.env.BUILD ?? "build", "affinescript.gbnf"), "utf8");

// The corners that show the mistakes which docs/grammar.md says that the grammar lets through.
const LET_THROUGH = [
  "match a { A => { 1 } (b, c) => 2 [d] => 3 }",
  "|x || y| z",
  "(a + b *)",
  "(+ a + b)",
  "try - 1",
  "type A = Vec[return (B)]",
  "type A = Vec[n + 1 == 2]",
  "impl [Int] for A {}",
];

function judged(texts) {
  const all = [...texts].map((text) => ({ ...text, isValid: verdictOf(compiler.emit("ast", text.source)) }));
  return all.filter(({ isValid, source }) => isValid !== undefined && !source.includes("\0"));
}

const namesOfMisjudged = (texts) => texts.filter((text) => text.isAccepted !== text.isValid).map(({ name }) => name);

// This recogniser knows neither digits in names nor counted repetition.
function withNpm(texts) {
  const inLetters = (name) => name.replace(/\d/g, (digit) => `-${"abcdefghij"[digit]}`);
  const start = GBNF(grammar.replace(/\b(s|unicode-)\d+\b/g, inLetters).replaceAll("{1,6}", "+"));
  const accepts = (source) => {
    try {
      return [...start.add([...source].map((each) => each.codePointAt(0)))].some(({ type }) => type === RuleType.END);
    } catch (error) {
      if (error instanceof InputParseError) return false;
      throw error;
    }
  };
  return texts.map((text) => ({ ...text, isAccepted: accepts(text.source) }));
}

function buildRecogniser() {
  const tool = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, "llama-cli"))
    .find(existsSync);
  if (!tool) return { skip: "llama.cpp is not on PATH" };
  const folders = [".", "../lib"].map((folder) => join(realpathSync(tool), "..", folder));
  const program = join(folderWith({}), "recognise");
  const flags = [...folders.flatMap((folder) => [`-L${folder}`, `-Wl,-rpath,${folder}`]), "-lllama", "-o", program];
  const { status } = spawnSync("c++", ["-O1", join(REPOSITORY, "tests/grammar/recognise.cpp"), ...flags]);
  return status === 0 ? { program } : { skip: "recognise.cpp does not link with this llama.cpp" };
}

const { program, skip } = buildRecogniser();

function withLlama(texts) {
  const input = [grammar, ...texts.map(({ source }) => source), ""].join("\0");
  const { status, stdout, stderr } = spawnSync(program, { input, encoding: "utf8" });
  assert.equal(status, 0, stderr);
  const answers = stdout.split("\n").map((line) => line.split(" ").map(Number));
  return texts.map((text, index) => ({ ...text, isAccepted: answers[index][0] === 1, stacks: answers[index][1] }));
}

test("npm: the corners of the syntax", () => assert.deepEqual(namesOfMisjudged(withNpm(judged(CORNERS))), LET_THROUGH));

test("npm: programs with syntax errors, and short ones", () => {
  const texts = judged(PROGRAMS).filter(({ isValid, source }) => !isValid || source.length < 120);
  assert.deepEqual(namesOfMisjudged(withNpm(texts)), []);
});

test("llama.cpp: every program, example and corner", { skip }, () => {
  assert.deepEqual(namesOfMisjudged(withLlama(judged([...PROGRAMS, ...CORNERS]))), LET_THROUGH);
});

test("llama.cpp: mutations of the programs", { skip }, () => {
  const short = PROGRAMS.filter(({ source }) => source.length < 700);
  const texts = withLlama(judged(mutations(short, 1000)));
  assert.deepEqual(namesOfMisjudged(texts.filter(({ isValid }) => isValid)), []);
  const letThrough = namesOfMisjudged(texts);
  assert.ok(letThrough.length <= texts.length / 200, letThrough.join("\n"));
});

test("llama.cpp: nesting does not multiply the stacks", { skip }, () => {
  const nested = (depth) => (depth ? `if a { match (b, [f(|x| C { d: ${nested(depth - 1)} })]) { _ => 1 } }` : "e");
  const [shallow, deep] = withLlama([2, 12].map((depth) => ({ source: nested(depth) })));
  assert.ok(deep.isAccepted);
  assert.equal(deep.stacks, shallow.stacks);
});
