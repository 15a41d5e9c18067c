// What a program says of itself in comments:
//
//   out: TEXT             a line of standard output; `err:` is one of standard error
//   stdin: TEXT           a line of standard input
//   exit: N               the exit status
//   panic: WORDS          it panics on this line, with these words in the message
//   error: CODE WORDS     an error starts on this line, with the words (if any) somewhere in its text
//   warning: CODE WORDS   likewise; a program that marks one warning must mark them all
//   exports: NAMES        it is a library, which exports these functions
import assert from "node:assert/strict";

const MARK = /\/\/ (out|err|stdin|exit|panic|error|warning|exports):(?: (.*))?$/;
const PANIC_STATUS = 101;

function marksIn(source) {
  return source.split("\n").flatMap((line, index) => {
    const found = MARK.exec(line);
    return found ? [{ kind: found[1], text: found[2] ?? "", line: index + 1 }] : [];
  });
}

export function readExpectations(source) {
  const marks = marksIn(source);
  assert.ok(marks.length > 0, "the program expects nothing");
  const all = (kind) => marks.filter((mark) => mark.kind === kind);
  const stream = (kind) => all(kind).reduce((text, mark) => `${text}${mark.text}\n`, "");
  const [panic] = all("panic");
  const [library] = all("exports");
  return {
    stdin: stream("stdin"),
    stdout: stream("out"),
    stderr: stream("err"),
    exitCode: panic ? PANIC_STATUS : Number(all("exit")[0]?.text ?? 0),
    panic,
    errors: all("error"),
    warnings: all("warning"),
    exports: library?.text.split(" ").filter(Boolean),
  };
}

function assertSeverity(diagnostics, severity, marks) {
  const found = diagnostics.filter((diagnostic) => diagnostic.severity === severity);
  const actual = found.map(({ code, span }) => `${code} on line ${span.line}`).join(", ");
  const expected = marks.map(({ text, line }) => `${text.split(" ")[0]} on line ${line}`).join(", ");
  const listing = found.map(({ code, span, message }) => `\n  line ${span.line}: ${code} ${message}`).join("");
  assert.ok(actual === expected, `expected ${expected || `no ${severity}`}, but got:${listing || " none"}`);
  found.forEach(({ code, message, labels, notes, help }, index) => {
    const words = marks[index].text.slice(code.length + 1);
    const text = [message, ...labels.map((label) => label.message), ...notes, help ?? ""].join("\n");
    assert.ok(text.includes(words), `${code} on line ${marks[index].line} does not mention "${words}":\n${text}`);
  });
}

export function assertDiagnostics(diagnostics, expected) {
  assertSeverity(diagnostics, "error", expected.errors);
  if (expected.warnings.length > 0) assertSeverity(diagnostics, "warning", expected.warnings);
}

// Gives what came before the panic's line.
function assertPanic(stderr, panic) {
  const found = /panic at main\.affine:(\d+):[1-9]\d*: (.+)\n$/s.exec(stderr);
  assert.ok(found, `expected a panic, but standard error has:\n${stderr}`);
  assert.ok(
    Number(found[1]) === panic.line && found[2].includes(panic.text),
    `expected "${panic.text}" on line ${panic.line}, but got: ${found[0]}`,
  );
  return stderr.slice(0, found.index);
}

export function assertOutcome(result, expected) {
  const stderr = expected.panic ? assertPanic(result.stderr, expected.panic) : result.stderr;
  assert.deepEqual(
    { stdout: result.stdout, stderr, exitCode: result.exitCode },
    { stdout: expected.stdout, stderr: expected.stderr, exitCode: expected.exitCode },
  );
}
