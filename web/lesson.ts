// Checks an answer to a lesson of the tour. catalogue.mjs reads the lessons, and describes their files.
import type { BuildOptions } from "./compiler.js";
import { run, runTests } from "./run.js";

export type Check = { kind: "tests"; names: string[] } | { kind: "output"; expected: string };

export interface Lesson {
  /** Its file's name. */
  id: string;
  title: string;
  /** Paragraphs and fenced programs in Markdown, which `readPassages` of explain.ts splits. */
  prose: string;
  /** One paragraph, in which backticks mark code. */
  exercise: string;
  starter: string;
  solution: string;
  check: Check;
  /** `tests`, `output`, or the codes of the starter's errors. */
  starterFails: string;
}

/** How to compile an answer for `findFault`. One that does not compile has not passed. */
export function buildOptionsFor(check: Check): BuildOptions {
  return { tests: check.kind === "tests" };
}

async function findFailedTest(names: string[], wasm: BufferSource): Promise<string | null> {
  const results = await runTests(wasm);
  for (const name of names) {
    const result = results.find((candidate) => candidate.name === name);
    if (!result) return `The test \`${name}\` is missing.`;
    if (!result.passed) return `The test \`${name}\` fails: ${result.stderr.trim()}`;
  }
  return null;
}

function findWrongLine(printed: string[], expected: string[]): string | null {
  for (const [index, line] of expected.entries()) {
    if (index >= printed.length) return `The output ends too soon: \`${line}\` should come next.`;
    if (printed[index] !== line) return `Line ${index + 1} should be \`${line}\`, but is \`${printed[index]}\`.`;
  }
  return printed.length > expected.length ? `The output should end before \`${printed[expected.length]}\`.` : null;
}

function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/\n$/, "").split("\n");
}

/**
 * Runs a compiled answer, and gives null if it passes, or else a sentence about the first thing that is wrong. Like
 * `run`, it blocks its thread, and an answer may loop for ever: call it in a worker.
 */
export async function findFault(check: Check, wasm: BufferSource): Promise<string | null> {
  if (check.kind === "tests") return findFailedTest(check.names, wasm);
  const { stdout, stderr, exitCode } = await run(wasm);
  if (exitCode !== 0) return `The program stopped early: ${stderr.trim() || `status ${exitCode}`}`;
  return findWrongLine(linesOf(stdout), linesOf(check.expected));
}
