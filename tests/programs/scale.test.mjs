// Very large programs compile and run, and those past a stated limit are refused without a crash.
import assert from "node:assert/strict";
import { test } from "node:test";
import { BORROWS } from "./support/borrows.mjs";
import { buildWithBoth, compiler } from "./support/compilers.mjs";
import { execute } from "./support/execute.mjs";
import { buildNatively } from "./support/native.mjs";
import { each, READ_ONE } from "./support/shapes.mjs";

const LARGE = {
  "50,000 chained functions": () => ({
    items: `${each(50_000, (i) => `fn f${i}(n: Int) -> Int = f${i + 1}(n + ${i % 3});`)}
      fn f50000(n: Int) -> Int = n;`,
    body: "println(f0(one));",
    prints: "50000",
  }),
  "a match of 10,000 numbers": () => ({
    items: `fn f(n: Int) -> Int = match n {\n${each(10_000, (i) => `${i * 7} => ${i},`)}\n_ => -1 };`,
    body: "println([f(one - 1), f(one), f(one * 35_000), f(one * 69_993)]);",
    prints: "[0, -1, 5000, 9999]",
  }),
  "a match of 10,000 constructors": () => ({
    items: `enum Big { ${each(10_000, (i) => `V${i}(Int),`)} }
      fn f(big: Big) -> Int = match big {\n${each(10_000, (i) => `V${i}(n) => n + ${i},`)} };`,
    body: "let all = [V0(1), V9999(one)]; println((f(all[one]), all[one]));",
    prints: "(10000, V9999(1))",
  }),
  "a match of 10,000 strings": () => ({
    items: `fn f(text: String) -> Int = match text {\n${each(10_000, (i) => `"${i}" => ${i},`)}\n_ => -1 };`,
    body: "println([f(show(one * 9999)), f(show(-one))]);",
    prints: "[9999, -1]",
  }),
  "a sum of 10,000 terms": () => ({
    body: `println(${each(10_000, (i) => `one * ${i}`, " + ")});`,
    prints: "49995000",
  }),
  "5,000 branches of else if": () => ({
    items: `fn f(n: Int) -> Int { ${each(5000, (i) => `if n == ${i} { ${i * 2} } else`)} { -1 } }`,
    body: "println([f(one), f(one * 4999), f(one * 5000)]);",
    prints: "[2, 9998, -1]",
  }),
  "a literal of 100,000 elements": () => ({
    body: `let items = [${each(100_000, (i) => i * 3, ", ")}];\nprintln((len(items), items[one * 99_999]));`,
    prints: "(100000, 299997)",
  }),
  "10,000 statements in one function": () => ({
    body: `let s0 = show(one);\n${each(10_000, (i) => `let s${i + 1} = s${i} ++ "x";`)}\nprintln(len(s10000));`,
    prints: "10001",
  }),
  "5,000 strings that are live across 5,000 branches": () => ({
    body: `${each(5000, (i) => `let s${i} = show(one * ${i}); if one > 1 { print("never"); }`)}
      println([${each(5000, (i) => `s${i}`, ", ")}][one * 4999]);`,
    prints: "4999",
  }),
  "constants that each use the two before": () => ({
    items: `const F0: Int = int(0.0);\nconst F1: Int = int(1.0);
      ${each(89, (i) => `const F${i + 2}: Int = F${i + 1} + F${i};`)}`,
    body: "println(F90 * one);",
    prints: "2880067194370816120",
  }),
  "5,000 borrows in sequence": () => BORROWS["in sequence"](5000),
  "5,000 borrows across branches": () => BORROWS["across branches"](5000),
  "5,000 borrows in a chain": () => BORROWS["in a chain"](5000),
  "5,000 borrows by one variable": () => BORROWS["by one variable"](5000),
  // With 5,000, Node takes gigabytes to load the module.
  "1,000 borrows all live at once": () => BORROWS["all live at once"](1000),
};

for (const [name, generate] of Object.entries(LARGE)) {
  test(name, async () => {
    const { items = "", body, prints } = generate();
    const wasm = buildWithBoth(`${items}\nfn main() {\n${READ_ONE}\n${body}\n}\n`);
    assert.deepEqual(await execute(wasm, "x\n"), { stdout: `${prints}\n`, stderr: "", exitCode: 0 });
  });
}

const nested = (open, inside, close) => `${open.repeat(100_000)}${inside}${close.repeat(100_000)}`;

const TOO_LARGE = {
  "100,000 open parentheses": () => `let x = ${nested("(", "", "")}`,
  "100,000 nested blocks": () => `fn main() ${nested("{", "", "}")}`,
  "100,000 prefix operators": () => `println(${nested("!", "true", "")});`,
  "100,000 nested array types": () => `fn f(_x: ${nested("[", "Int", "]")}) {}`,
  "100,000 nested patterns": () => `let ${nested("Some(", "_", ")")} = None;`,
  "100,000 nested interpolations": () => `println(${nested('"${', "1", '}"')});`,
  "a type that doubles with each let": () =>
    `let t0 = 1;\n${each(60, (i) => `let t${i + 1} = (t${i}, t${i});`)}\nprintln(t60);`,
  "a type that doubles with each call": () =>
    `${each(60, (i) => `fn f${i}[T](x: T) { f${i + 1}((x, x)); }`)}\nfn f60[T](x: T) { println(x); }\nf0(1);`,
  "polymorphic recursion": () =>
    "fn depth[T](x: T, n: Int) -> Int = if n == 0 { 0 } else { 1 + depth([x], n - 1) };\nprintln(depth(1, 3));",
};

for (const [name, generate] of Object.entries(TOO_LARGE)) {
  test(`${name} exceeds a limit`, () => {
    const source = generate();
    const native = buildNatively(source);
    assert.equal(native.wasm, null);
    assert.match(native.stderr, /error\[E0902\]/);
    const errors = compiler.compile(source).diagnostics.filter(({ severity }) => severity === "error");
    assert.deepEqual(
      errors.map(({ code }) => code),
      ["E0902"],
    );
  });
}

test("a limit that is met inside the prelude is reported in the user's file", () => {
  const lets = each(14, (i) => `let t${i + 1} = (t${i}, t${i});`);
  const { diagnostics } = compiler.compile(`fn main() {\nlet t0 = (1, 1);\n${lets}\nprintln(len([t14]));\n}`);
  assert.deepEqual(
    diagnostics.map(({ code, span }) => [code, span.file]),
    [["E0902", "main.affine"]],
  );
});

test("10,000 types, each with a method and an impl of one trait", async () => {
  const types = each(
    10_000,
    (i) => `struct S${i} { n: Int } impl S${i} { fn new() -> Self = Self { n: ${i} }; }
      impl Size for S${i} { fn size(self) -> Int = self.n; } fn use${i}() -> Int = S${i}::new().size();`,
  );
  const source = `trait Size { fn size(self) -> Int; }\n${types}\nprintln(use7() + use9999());`;
  assert.equal((await execute(compiler.compile(source).wasm)).stdout, "10006\n");
});
