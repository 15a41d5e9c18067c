// Compares the prover with Z3 on random questions. SEED is the first seed and COUNT the number of questions.
// Running this file with node itself prints the figures for each shape.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { WASI } from "node:wasi";
import { folderWith, REPOSITORY } from "../programs/support/native.mjs";
import { proverText, refutes, smtText } from "./formulas.mjs";
import { randomQuestion, SHAPES } from "./questions.mjs";

const FIRST_SEED = Number(process.env.SEED ?? 1);
const COUNT = Number(process.env.COUNT ?? 600);
const STEPS = 1000000;
// Z3's own count of work, which unlike a time limit gives the same answers on a busy machine.
const Z3_WORK = 300000;
const PROGRAMS = resolve(REPOSITORY, process.env.BUILD ?? "build", "prover-tests");
const VERDICTS = ["undecided", "proved", "refuted"];

const run = (program, args, input) => execFileSync(program, args, { input, encoding: "utf8", maxBuffer: 2 ** 30 });
const linesOf = (text) => text.trimEnd().split("\n");

function runAsWasm(input) {
  const folder = folderWith({ input });
  const [stdin, stdout] = [openSync(join(folder, "input")), openSync(join(folder, "output"), "w")];
  const wasi = new WASI({ version: "preview1", stdin, stdout });
  const module = new WebAssembly.Module(readFileSync(join(PROGRAMS, "ask.wasm")));
  wasi.start(
    new WebAssembly.Instance(module, { ...wasi.getImportObject(), env: { emscripten_notify_memory_growth() {} } }),
  );
  [stdin, stdout].forEach(closeSync);
  return readFileSync(join(folder, "output"), "utf8");
}

function parseAnswer(line) {
  const [verdict, steps, ...rest] = line.split(" ");
  const example = new Map();
  for (let i = 0; i < rest.length; i += 2) example.set(Number(rest[i]), BigInt(rest[i + 1]));
  return { verdict: VERDICTS[verdict], steps: Number(steps), example };
}

function askZ3(questions) {
  const script = questions.map(
    (question) => `(set-option :rlimit ${Z3_WORK}) ${smtText(question)} (check-sat-using smt) (reset)`,
  );
  const verdicts = { unsat: "proved", sat: "refuted", unknown: "undecided" };
  return linesOf(run("z3", ["-in"], script.join("\n"))).map((line) => verdicts[line] ?? assert.fail(line));
}

const questions = Array.from({ length: COUNT }, (_, i) => randomQuestion(FIRST_SEED + i));
const input = questions
  .map((question) => proverText(question, STEPS, true) + proverText(question, STEPS, false))
  .join("");
const output = run(join(PROGRAMS, "ask"), [], input);
const answers = linesOf(output).map(parseAnswer);
const oracle = askZ3(questions);
const results = questions.map((question, i) => ({
  ...question,
  ...answers[2 * i],
  linkedOnly: answers[2 * i + 1].verdict,
  z3: oracle[i],
}));

function assertNone(isWrong) {
  assert.deepEqual(
    results.filter(isWrong).map(({ seed }) => `SEED=${seed} COUNT=1`),
    [],
  );
}

function figures(group) {
  const share = (verdict) => {
    const decided = group.filter(({ z3 }) => z3 === verdict);
    return `${decided.filter((result) => result.verdict === verdict).length} of ${decided.length} ${verdict}`;
  };
  const beyond = group.filter(({ z3 }) => z3 === "undecided");
  const decided = beyond.filter(({ verdict }) => verdict !== "undecided").length;
  const steps = group.map((result) => result.steps).sort((a, b) => a - b);
  const percentiles = [50, 90, 99].map(
    (percent) => `${steps[Math.floor((steps.length * percent) / 100)]} (${percent}%)`,
  );
  return `${share("proved")}, ${share("refuted")}, ${decided} of ${beyond.length} that Z3 left; steps ${percentiles.join(", ")}`;
}

test("nothing is proved that Z3 refutes", () => {
  assert.equal(oracle.length, COUNT);
  assertNone(({ verdict, linkedOnly, z3 }) => z3 === "refuted" && [verdict, linkedOnly].includes("proved"));
});

test("every example is real", () => {
  assertNone((result) => result.verdict === "refuted" && (result.z3 === "proved" || !refutes(result, result.example)));
});

test("at least 99% of what Z3 proves is proved", (context) => {
  for (const name of Object.keys(SHAPES)) {
    context.diagnostic(`${name}: ${figures(results.filter(({ shape }) => shape === name))}`);
  }
  context.diagnostic(`all: ${figures(results)}`);
  const valid = results.filter(({ z3 }) => z3 === "proved");
  const missed = valid.filter(({ verdict }) => verdict !== "proved").map(({ seed }) => seed);
  assert.ok(missed.length <= valid.length / 100, `missed the seeds ${missed.join(", ")}`);
});

test("WebAssembly gives the same verdicts, steps and examples", () => {
  assert.deepEqual(linesOf(runAsWasm(input)), linesOf(output));
});
