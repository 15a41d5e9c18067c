// The formatter on very long and very deep programs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compiler } from "../programs/support/compilers.mjs";
import { affinescript, folderWith } from "../programs/support/native.mjs";
import { format, treeOf } from "./properties.mjs";

const many = (count, piece, separator) => Array.from({ length: count }, (_, index) => piece(index)).join(separator);

const LONG = {
  numbers: (count) => `const A = [${many(count, (i) => i, ",")}];`,
  records: (count) => `const A = [${many(count, (i) => `#{x:${i}}`, ",")}];`,
  operands: (count) => `let a = ${many(count, (i) => i, "+")};`,
  statements: (count) => `fn f() {${many(count, (i) => `g(${i});`, "")}}`,
  arms: (count) => `match a {${many(count, (i) => `${i}=>${i}`, ",")}}`,
  branches: (count) => many(count, (i) => `if a {${i}}`, " else "),
  comments: (count) => `f(${many(count, (i) => `/*${i}*/`, "")});`,
  interpolations: (count) => `"${many(count, (i) => `\${f(${i})}`, "")}"`,
};

function bestTime(source) {
  const times = [0, 1, 2].map(() => {
    const start = performance.now();
    format(source);
    return performance.now() - start;
  });
  return Math.min(...times);
}

for (const [name, make] of Object.entries(LONG)) {
  test(`100,000 ${name} are formatted in linear time`, () => {
    const formatted = format(make(100_000));
    assert.ok(format(formatted) === formatted);
    // Quadratic time would give 400. The margin over 20 is for a busy machine.
    assert.ok(bestTime(make(100_000)) < 120 * bestTime(make(5_000)));
  });
}

test("short literals fill their lines", () => {
  const lines = format(LONG.numbers(100_000)).split("\n").slice(1, -3);
  assert.ok(lines.every(({ length }) => length > 92 && length <= 100));
});

const DEEP = {
  calls: (depth) => `${"f(".repeat(depth)}1${")".repeat(depth)}`,
  arrays: (depth) => `${"[0, ".repeat(depth)}1${"]".repeat(depth)}`,
  blocks: (depth) => `${"{ ".repeat(depth)}1${"; }".repeat(depth)}`,
  lambdas: (depth) => `${"f(|| {".repeat(depth)}1${"})".repeat(depth)}`,
  methods: (depth) => `a${".f()".repeat(depth)}`,
  patterns: (depth) => `let ${"A(".repeat(depth)}a${")".repeat(depth)} = 1;`,
  types: (depth) => `type A = ${"A<".repeat(depth)}B${">".repeat(depth)};`,
};

for (const [name, make] of Object.entries(DEEP)) {
  test(`${name} are formatted as deep as they parse`, () => {
    let depth = 400;
    while (treeOf(make(depth)) === null) depth--;
    const formatted = format(make(depth));
    assert.equal(format(formatted), formatted);
    assert.equal(affinescript(folderWith({}), ["fmt", "-"], make(depth)).stdout, formatted);
  });
}

test("a result that would be too large to compile is refused", () => {
  const { text, diagnostics } = compiler.format(`${"[".repeat(300)}${"a,".repeat(100_000)}${"]".repeat(300)}`);
  assert.deepEqual([text, diagnostics.map(({ code }) => code)], [null, ["E0902"]]);
});
