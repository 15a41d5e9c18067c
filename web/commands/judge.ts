// Compares what an example did with what its comments state.

import type { Diagnostic } from "../diagnostic.js";
import { type Mark, statedText } from "../example.js";
import { ROOT_FILE } from "../instance.js";
import type { LimitedResult } from "../output-limit.js";
import { PANIC_STATUS } from "../program.js";
import type { Outcome } from "./example.worker.js";

/** Lines are those of the whole program, which starts with the examples that this one extends. */
export interface Fault {
  line: number;
  message: string;
}

export interface Claims {
  marks: Mark[];
  /** The line on which the example's own code starts. */
  firstLine: number;
  /** It has the option `fails`. */
  fails: boolean;
  /** All warnings and output must be stated, even by an example that states none. */
  isStrict: boolean;
}

const PANIC = /panic at main\.affine:(\d+):\d+: (.*)\n$/s;

const ofKind = (marks: Mark[], wanted: string) => marks.filter(({ kind }) => kind === wanted);

function describes({ text, line }: Mark, { code, span, message, labels, notes, help }: Diagnostic): boolean {
  const [stated, ...words] = text.trim().split(" ");
  const whole = [message, ...labels.map((label) => label.message), ...notes, help ?? ""].join("\n");
  return stated === code && line === span.line && whole.includes(words.join(" "));
}

function diagnosticFaults(marks: Mark[], diagnostics: Diagnostic[]): Fault[] {
  const unexplained = [...diagnostics];
  const missing = marks.filter((mark) => {
    const index = unexplained.findIndex((diagnostic) => describes(mark, diagnostic));
    if (index >= 0) unexplained.splice(index, 1);
    return index < 0;
  });
  return [
    ...missing.map(({ kind, text, line }) => ({ line, message: `the stated ${kind} \`${text}\` does not occur here` })),
    ...unexplained.map(({ severity, code, span, message }) => ({
      line: span.file === ROOT_FILE ? span.line : 0,
      message: `${severity}[${code}]: ${message}`,
    })),
  ];
}

// What an extended example leaves unused may well be used here, so only this one's own warnings count.
function warningFaults({ marks, firstLine, isStrict }: Claims, diagnostics: Diagnostic[]): Fault[] {
  const stated = ofKind(marks, "warning").filter(({ line }) => line >= firstLine);
  const warnings = diagnostics.filter(({ severity, span }) => severity === "warning" && span.line >= firstLine);
  return stated.length > 0 || isStrict ? diagnosticFaults(stated, warnings) : [];
}

/** Gives the first line that differs. The program need not end its last line. */
function streamFaults({ marks, firstLine, isStrict }: Claims, kind: "out" | "err", text: string): Fault[] {
  const stated = ofKind(marks, kind);
  const whole = text.replace(/[^\n]$/, "$&\n");
  if (whole === statedText(marks, kind) || (stated.length === 0 && !isStrict)) return [];
  const lines = whole.split("\n").slice(0, -1);
  const found = stated.findIndex((mark, index) => mark.text !== lines[index]);
  const index = found < 0 ? stated.length : found;
  const [expected, actual] = [stated[index]?.text, lines[index]].map((line) => JSON.stringify(line) ?? "nothing more");
  const stream = kind === "out" ? "output" : "standard error";
  const line = (stated[index] ?? stated.at(-1))?.line ?? firstLine;
  return [{ line, message: `line ${index + 1} of the ${stream} should be ${expected}, but is ${actual}` }];
}

function endingFaults({ marks, firstLine, fails }: Claims, { exitCode, stderr }: LimitedResult): Fault[] {
  const [panic] = ofKind(marks, "panic");
  const [exit] = ofKind(marks, "exit");
  const [, panicLine, words] = (exitCode === PANIC_STATUS && PANIC.exec(stderr)) || [];
  const line = panicLine ? Number(panicLine) : (exit?.line ?? firstLine);
  const lastWords = stderr.trimEnd().split("\n").at(-1);
  const ending = panicLine ? `panics: ${words}` : `exits with status ${exitCode}${lastWords ? `: ${lastWords}` : ""}`;
  if (panic) {
    if (line === panic.line && words?.includes(panic.text)) return [];
    return [
      { line: panic.line, message: `the stated panic \`${panic.text}\` does not occur here` },
      ...(exitCode === 0 ? [] : [{ line, message: `the program ${ending}` }]),
    ];
  }
  if (fails && !exit) return exitCode === 0 ? [{ line, message: "the example is meant to fail, but succeeds" }] : [];
  return exitCode === Number(exit?.text ?? 0) ? [] : [{ line, message: `the program ${ending}` }];
}

function runFaults(claims: Claims, result: LimitedResult): Fault[] {
  if (result.limit) return [{ line: claims.firstLine, message: "the program writes too much" }];
  return [
    ...endingFaults(claims, result),
    ...streamFaults(claims, "out", result.stdout),
    ...streamFaults(claims, "err", result.stderr.replace(PANIC, "")),
  ];
}

/** What the example's own comments state of its run. */
function marksOfRun({ marks, firstLine }: Claims): Mark[] {
  return marks.filter(({ kind, line }) => ["out", "err", "exit", "panic"].includes(kind) && line >= firstLine);
}

function libraryFaults(claims: Claims): Fault[] {
  const { firstLine, fails } = claims;
  const unmet = marksOfRun(claims);
  if (unmet.length === 0 && !fails) return [];
  return [{ line: unmet[0]?.line ?? firstLine, message: "the example compiles, and has nothing to run" }];
}

function exportFaults({ marks }: Claims, exports: string[]): Fault[] {
  return ofKind(marks, "exports").flatMap(({ text, line }) =>
    (text.match(/\S+/g) ?? []).flatMap((name) =>
      exports.includes(name) ? [] : [{ line, message: `\`${name}\` is not exported` }],
    ),
  );
}

export function faultsOf(claims: Claims, { diagnostics, exports, result }: Outcome): Fault[] {
  const stated = ofKind(claims.marks, "error");
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const faults = warningFaults(claims, diagnostics);
  if (stated.length > 0) return [...diagnosticFaults(stated, errors), ...faults];
  // `fails` allows any error, unless the comments tell of a run.
  if (errors.length > 0) return claims.fails && marksOfRun(claims).length === 0 ? [] : diagnosticFaults([], errors);
  return [...faults, ...exportFaults(claims, exports), ...(result ? runFaults(claims, result) : libraryFaults(claims))];
}
