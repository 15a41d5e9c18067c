// The formatter's style, and its promises on every program at hand. UPDATE=1 rewrites the golden results.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { randomProgram as plainProgram } from "../programs/random/program.mjs";
import { randomProgram as programWithEffects } from "../programs/random_effects/program.mjs";
import { randomProgram as programWithResources } from "../programs/random_ownership/program.mjs";
import { compiler } from "../programs/support/compilers.mjs";
import { affinescript, folderWith, REPOSITORY } from "../programs/support/native.mjs";
import { testSeeds } from "../programs/support/seeds.mjs";
import { disturb } from "./disturb.mjs";
import { allPrograms, assertFormatsFaithfully, format } from "./properties.mjs";

const GOLDEN = join(REPOSITORY, "tests/format/golden");
const DISTURBANCES = 4;
const PROGRAMS = allPrograms();

function assertNativeAgrees(sources) {
  const folder = folderWith({ ...sources });
  const names = Object.keys(sources);
  assert.deepEqual(affinescript(folder, ["fmt", ...names]), { status: 0, stdout: "", stderr: "" });
  for (const name of names) assert.equal(readFileSync(join(folder, name), "utf8"), format(sources[name]));
}

for (const name of readdirSync(GOLDEN).filter((name) => name.endsWith(".before.affine"))) {
  test(`the style of ${name}`, () => {
    const formatted = format(readFileSync(join(GOLDEN, name), "utf8"));
    const result = join(GOLDEN, name.replace(".before.", ".after."));
    if (process.env.UPDATE) writeFileSync(result, formatted);
    assert.equal(formatted, readFileSync(result, "utf8"));
  });
}

PROGRAMS.forEach(({ name, source }, index) => {
  test(`formatting keeps ${name}`, () => {
    const formatted = assertFormatsFaithfully(source);
    for (const variant of [`\uFEFF${source}`, source.replaceAll("\n", "\r\n"), source.trimEnd()]) {
      assert.equal(format(variant), formatted);
    }
    for (let round = 0; round < DISTURBANCES; round++) {
      assertFormatsFaithfully(disturb(source, index * DISTURBANCES + round));
    }
  });
});

test("the native compiler formats every program as the wasm one does", () => {
  assertNativeAgrees(PROGRAMS.flatMap(({ source }, index) => [source, disturb(source, index)]));
});

for (const [name, generate] of Object.entries({ plainProgram, programWithEffects, programWithResources })) {
  const withDisturbed = (seed) => {
    const { source } = generate(seed);
    return { original: source, source: disturb(source, seed) };
  };
  testSeeds(`formatting keeps each ${name}`, withDisturbed, ({ original, source }, { sanitized }) => {
    assertFormatsFaithfully(original);
    assertFormatsFaithfully(source);
    if (sanitized) assertNativeAgrees([original, source]);
  });
}

const SMALL_CASES = {
  "an empty file": ["", ""],
  "a zero byte that becomes the second": ['\n"\0"', '"\0"\n'],
  "a field of a number that starts a chain": ["1 .0().n()", "1 .0().n()\n"],
  "only white space": [" \n\t\n", ""],
  "only a comment": ["\n\n  // alone  ", "// alone\n"],
  tabs: ["fn f()\t{\n\tg(\t1);\t// one\t\n}", "fn f() {\n  g(1); // one\n}\n"],
  "CRLF in a string and a comment": ['/* a\r\nb */ f("c\r\nd");', '/* a\nb */ f("c\nd");\n'],
  "a string that holds a CR before its line end": ['f("a\r\r\nb");', 'f("a\r\r\nb");\n'],
  "a line of exactly 100 characters": [`f(${"é".repeat(96)});`, `f(${"é".repeat(96)});\n`],
  "a line of 101": [`f(${"é".repeat(97)});`, `f(\n  ${"é".repeat(97)},\n);\n`],
  "a lambda that the closing bracket pushes over": [
    `f(|| { ${"x".repeat(90)} });`,
    `f(|| {\n  ${"x".repeat(90)}\n});\n`,
  ],
};

for (const [name, [source, expected]] of Object.entries(SMALL_CASES)) {
  test(`formatting ${name}`, () => {
    assert.equal(format(source), expected);
    assert.equal(format(expected), expected);
  });
}

test("a syntax error gives no text, and a type error does not matter", () => {
  const { text, diagnostics } = compiler.format("fn main() { let = 1; }");
  assert.deepEqual([text, diagnostics.map(({ code }) => code)], [null, ["E0101"]]);
  assert.deepEqual(compiler.format("use absent;1+true"), { text: "use absent;\n1 + true\n", diagnostics: [] });
});

// To the parser a lone CR ends a comment but not the line, so the last subtracts. After a line feed it would not.
test("a line that ends in CR alone is refused by name", () => {
  for (const source of ["fn f() {\r  g();\r}\r", "f();\r", "x = if a { 1 } else { 2 } // note\r- 1;\n"]) {
    const { text, diagnostics } = compiler.format(source);
    assert.deepEqual([text, diagnostics.map(({ code }) => code)], [null, ["E0001"]]);
    assert.match(diagnostics[0].message, /carriage return/);
  }
});
