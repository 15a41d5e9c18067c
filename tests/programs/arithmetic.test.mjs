// Every Int operator on every pair of edge values, against BigInt. Each operand is tried as a constant and as a value
// read at run time, since the optimiser treats those differently.
import assert from "node:assert/strict";
import { test } from "node:test";
import { run } from "affinescript-playground";
import { build } from "./support/compilers.mjs";

const LOWEST = -(2n ** 63n);
const HIGHEST = 2n ** 63n - 1n;
const EDGES = [LOWEST, -(2n ** 32n), -7n, -2n, -1n, 0n, 1n, 2n, 63n, 64n, 2n ** 31n, 2n ** 32n, 3037000500n, HIGHEST];

// An operation gives its result, or the words of its panic.
const checked = (value) => (value < LOWEST || value > HIGHEST ? "integer overflow" : value);
const dividing = (divide) => (a, b) => (b === 0n ? "division by zero" : checked(divide(a, b)));
const shifting = (shift) => (a, b) => (b < 0n || b > 63n ? "shift" : BigInt.asIntN(64, shift(a, b)));

const OPERATIONS = {
  "A + B": (a, b) => checked(a + b),
  "A - B": (a, b) => checked(a - b),
  "A * B": (a, b) => checked(a * b),
  "A / B": dividing((a, b) => a / b),
  "A % B": dividing((a, b) => a % b),
  "A << B": shifting((a, b) => a << b),
  "A >> B": shifting((a, b) => a >> b),
  "A & B": (a, b) => a & b,
  "A | B": (a, b) => a | b,
  "A ^ B": (a, b) => a ^ b,
  "A < B": (a, b) => a < b,
  "A >= B": (a, b) => a >= b,
  "A == B": (a, b) => a === b,
  "-A & B": (a, b) => (a === LOWEST ? "integer overflow" : -a & b),
  "wrapping_mul(A, B)": (a, b) => BigInt.asIntN(64, a * b),
};

// The program reads `a`, `b` and which of the expressions to print.
function programOf(expressions) {
  return `
    fn read() -> Int {
      let Ok(line) = read_line() else { panic("no input") };
      let Some(n) = parse_int(line) else { panic("no number") };
      n
    }
    let a = read();
    let b = read();
    match read() {
      ${expressions.map((expression, index) => `${index} => println(${expression}),`).join("\n")}
      _ => {}
    }`;
}

async function assertGives(wasm, stdin, expected, description) {
  const { stdout, stderr, exitCode } = await run(wasm, { stdin });
  const panics = typeof expected === "string";
  const holds = panics ? exitCode === 101 && stderr.includes(expected) : exitCode === 0 && stdout === `${expected}\n`;
  assert.ok(holds, `${description} should give ${expected}, not ${stdout}${stderr}`);
}

for (const [template, operate] of Object.entries(OPERATIONS)) {
  const spell = (left, right) => template.replace("A", `(${left})`).replace("B", `(${right})`);
  test(template, async () => {
    for (const a of EDGES) {
      const forms = (b) => [spell("a", "b"), spell(a, "b"), spell("a", b), spell(a, b)];
      const cases = EDGES.flatMap((b) => forms(b).map((expression) => ({ b, expression })));
      const wasm = build(programOf(cases.map(({ expression }) => expression)));
      for (const [index, { b, expression }] of cases.entries()) {
        await assertGives(wasm, `${a}\n${b}\n${index}\n`, operate(a, b), `${expression} with a = ${a}, b = ${b}`);
      }
    }
  });
}
