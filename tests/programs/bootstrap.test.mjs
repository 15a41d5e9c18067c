// Holds the front end in examples/bootstrap/ to the compiler's own: the same texts pass, with the same listings.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { run } from "affinescript-playground";
import { CORNERS, mutations, PROGRAMS } from "../grammar/corpus.mjs";
import { BOOTSTRAP } from "./support/bootstrap.mjs";
import { assertSameBytes, build, compiler } from "./support/compilers.mjs";
import { affinescript, folderWith } from "./support/native.mjs";
import { assertValidBinary } from "./support/validate.mjs";

const optimised = build(BOOTSTRAP);
const named = (sources) => sources.map((source) => ({ name: JSON.stringify(source.slice(0, 80)), source }));

const LEXICAL_CORNERS = [
  "",
  "// nothing",
  '\uFEFFlet a = 1;\r\nlet b = "x\r\ny";\r\n',
  "a // one\r+ b /* two /* three */\n*/ - c",
  'let (größe, Ωmega, 名前, a·b) = "\t\u0001😀" ++ é;',
  "let ǅ { a } = b;",
  "let a: ω = b;",
  "a😀",
  "·a",
  '"a${ { "b${c}" } }d${#{ e: 1 }}\\${f} $ {" ++ "${g}"',
  "[9223372036854775808, 0x8000_0000_0000_0000, 0b1_, 0o7, 1_0.0_1e+1_0, 1E3, t.0.1, 0..1, 1.e, 1.7e308]",
  ...["9223372036854775809", "0x8000000000000001", "0x", "0b12", "1e", "1a", "1.8e308"],
  ...["'😀'", "'\\''", "'\\u{10FFFF}'", "''", "'ab'", "'a", "'\\u{D800}'", "'\\u{0000001}'", "'\\u{}'", '"\\q"', '"\\'],
];

async function assertAgreement(wasm, stage, texts) {
  for (const { name, source } of texts) {
    const expected = compiler.emit(stage, source).text;
    const { stdout, stderr, exitCode } = await run(wasm, { stdin: source, args: [stage] });
    assert.equal(exitCode, expected === null ? 1 : 0, `${name}: ${stderr || "it should be rejected"}`);
    assert.equal(stdout, expected ?? "", name);
    assert.match(stderr, expected === null ? /^\d+:\d+: [^\n]+\n$/ : /^$/, name);
  }
}

test("it builds without warnings, to the same valid module with both compilers", () => {
  const folder = folderWith(BOOTSTRAP);
  const { status, stderr } = affinescript(folder, ["build", "main.affine", "-o", "main.wasm"]);
  assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
  assertSameBytes(readFileSync(join(folder, "main.wasm")), optimised, "the two compilers give different bytes");
  assertValidBinary(optimised);
});

// Rejections are compared below: the compiler's lexer refuses a stray `#`, which this one leaves to its parser.
test("the tokens of every program", () => {
  const texts = [...PROGRAMS, ...named(LEXICAL_CORNERS)].filter(({ source }) => compiler.emit("tokens", source).text);
  return assertAgreement(optimised, "tokens", texts);
});

test("the tree of every program, its own modules among them", () => {
  assert.ok(Object.values(BOOTSTRAP).every((module) => PROGRAMS.some(({ source }) => source === module)));
  return assertAgreement(optimised, "ast", PROGRAMS);
});

test("the corners of the syntax", () => assertAgreement(optimised, "ast", [...CORNERS, ...named(LEXICAL_CORNERS)]));
test("mutations of the programs", () => assertAgreement(optimised, "ast", mutations([...PROGRAMS, ...CORNERS], 500)));

for (const options of [{ debug: true }, { debug: true, unoptimised: true }]) {
  test(`with ${Object.keys(options).join(" and ")}, it frees everything`, () =>
    assertAgreement(build(BOOTSTRAP, options), "ast", [...named(Object.values(BOOTSTRAP)), ...CORNERS]));
}

test("deep nesting is a mistake, and does not overflow the stack", () => {
  const forms = [
    (depth) => `${"(".repeat(depth)}a${")".repeat(depth)}`,
    (depth) => `${"if a { ".repeat(depth)}${"}".repeat(depth)}`,
    (depth) => `let ${"[".repeat(depth)}a${"]".repeat(depth)} = b;`,
    (depth) => `type A = ${"B[".repeat(depth)}C${"]".repeat(depth)}`,
    (depth) => `${'f(A { b: "${'.repeat(depth / 2)}c${'}" })'.repeat(depth / 2)}`,
    (depth) => `${"match a { _ => ".repeat(depth)}b${"}".repeat(depth)}`,
    (depth) => `${"-".repeat(depth)}a`,
    (depth) => `a${".b".repeat(depth)}`,
  ];
  return assertAgreement(optimised, "ast", named(forms.flatMap((form) => [90, 5000].map(form))));
});

test("a mistake is reported with its place", async () => {
  const reportOn = async (stdin) => (await run(optimised, { stdin, args: ["ast"] })).stderr;
  assert.equal(await reportOn("fn f() {\n  g(é 1)\n}"), "2:7: expected `,` or `)`, found a number\n");
  assert.equal(await reportOn('let a = "b;\n'), "1:9: this string is never closed\n");
});
