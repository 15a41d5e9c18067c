// Each mistake in newcomers/ gets one diagnostic, with advice, on the text that its first line names as `// at: TEXT`.
// programs.test.mjs checks the code, the line and the words.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { compiler } from "./support/compilers.mjs";
import { checkNatively, REPOSITORY } from "./support/native.mjs";

const FOLDER = join(REPOSITORY, "tests/programs/newcomers");

for (const name of readdirSync(FOLDER)) {
  test(name, () => {
    const source = readFileSync(join(FOLDER, name), "utf8");
    const lines = source.split("\n");
    const found = compiler.check(source).diagnostics.map(({ span, help }) => ({
      at: lines[span.line - 1].slice(span.column - 1, span.endColumn - 1),
      hasAdvice: help !== null,
    }));
    assert.deepEqual(found, [{ at: lines[0].slice("// at: ".length), hasAdvice: true }]);
  });
}

const TEXT = 'let word = "café";\nprintln(word);\n';
const ENCODINGS = {
  "UTF-16 with a mark": [Buffer.from(`\uFEFF${TEXT}`, "utf16le"), "UTF-16", 1],
  "UTF-16 without one": [Buffer.from(TEXT, "utf16le"), "UTF-16", 1],
  "big-endian UTF-16": [Buffer.from(`\uFEFF${TEXT}`, "utf16le").swap16(), "UTF-16", 1],
  "Latin-1": [Buffer.from(TEXT, "latin1"), "Latin-1", TEXT.indexOf("é") + 1],
};

for (const [name, [bytes, cause, column]] of Object.entries(ENCODINGS)) {
  test(`a file saved as ${name} is told so`, () => {
    const [error, ...others] = checkNatively(bytes).diagnostics;
    assert.deepEqual([error.code, error.span.column, others], ["E0005", column, []]);
    assert.ok(error.help.includes(`saved as ${cause}`), error.help);
  });
}

test("another language's words are ordinary names", () => {
  const source = "fn def(not: Int, of: Int) -> Int = not--of; let lambda = def(1, 2); println('a'<'b' && lambda > 0);";
  assert.deepEqual(compiler.check(source).diagnostics, []);
});
