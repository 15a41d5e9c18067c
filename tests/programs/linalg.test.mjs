// `linalg` against plain JavaScript, and the shape of the code for small sizes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { buildWithBoth, compiler } from "./support/compilers.mjs";
import { execute } from "./support/execute.mjs";

const SEED = Number(process.env.SEED ?? 1);
const SIZES = [0, 1, 2, 3, 4, 5, 6];
const SPECIAL = [0, -0, Infinity, -Infinity, NaN, 1e308, 5e-324];

// A matrix is its rows, with the number of columns beside them in case there are none. A vector is one column.
const upTo = (count) => Array.from({ length: count }, (_, index) => index);
const table = (r, c, element) => ({ r, c, rows: upTo(r).map((i) => upTo(c).map((j) => element(i, j))) });
const mapped = (m, change) => table(m.r, m.c, (i, j) => change(m.rows[i][j], i, j));
const transposed = (m) => table(m.c, m.r, (i, j) => m.rows[j][i]);
const sum = (terms) => (terms.length > 0 ? terms.reduce((total, term) => total + term) : 0);
const product = (a, b) => table(a.r, b.c, (i, j) => sum(a.rows[i].map((x, k) => x * b.rows[k][j])));
const dot = (u, v) => product(transposed(u), v).rows[0][0];

function byCofactors([first, ...rest]) {
  if (rest.length === 0) return first ? first[0] : 1;
  const without = (column) => rest.map((row) => row.toSpliced(column, 1));
  return sum(first.map((x, j) => (j % 2 === 0 ? x : -x) * byCofactors(without(j))));
}

function seeded(seed) {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  return (limit) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % limit;
  };
}

// Each is an expression in `a` and `b` (r×k), `m` (k×c), `s` (k×k), `u` and `v` (k) and `x`, and what it should be.
const OPERATIONS = [
  ["a + b", ({ a, b }) => mapped(a, (y, i, j) => y + b.rows[i][j])],
  ["a - b", ({ a, b }) => mapped(a, (y, i, j) => y - b.rows[i][j])],
  ["-a", ({ a }) => mapped(a, (y) => -y)],
  ["x * a", ({ a, x }) => mapped(a, (y) => x * y)],
  ["a / x", ({ a, x }) => mapped(a, (y) => y / x)],
  ["a * m", ({ a, m }) => product(a, m)],
  ["a * v", ({ a, v }) => product(a, v)],
  ["transpose(a)", ({ a }) => transposed(a)],
  ["u - v * x", ({ u, v, x }) => mapped(u, (y, i) => y - v.rows[i][0] * x)],
  ["dot(u, v)", ({ u, v }) => dot(u, v)],
  ["norm(v)", ({ v }) => Math.sqrt(dot(v, v))],
  ["if a == a { 1.0 } else { 0.0 }", ({ a }) => Number(!a.rows.flat().some(Number.isNaN))],
  ["det(s)", ({ s }) => byCofactors(s.rows) + 0],
];

// The numbers are read as the program runs, so that the compiler cannot fold the arithmetic away.
function programFor(r, k, c) {
  const report = (name, generics, [rows, inner, columns]) => `
    fn ${name}${generics}(a: Matrix[${rows}, ${inner}], b: Matrix[${rows}, ${inner}], m: Matrix[${inner}, ${columns}],
        s: Matrix[${inner}, ${inner}], u: Vector[${inner}], v: Vector[${inner}], x: Float) {
      ${OPERATIONS.map(([expression]) => `println(${expression});`).join("\n")}
    }`;
  const row = (length) => `[${upTo(length).map(() => "next()")}]`;
  const literal = (rows, columns) =>
    rows > 0 ? `matrix([${upTo(rows).map(() => row(columns))}])` : `zeros(0, ${columns})`;
  return `use linalg::*;
    fn next() -> Float = match read_line().unwrap() {
      "NaN" => 0.0 / 0.0, "Infinity" => 1.0 / 0.0, "-Infinity" => -1.0 / 0.0, text => parse_float(text).unwrap()
    };
    ${report("known", "", [r, k, c])}
    ${report("generic", "[r: Nat, k: Nat, c: Nat]", ["r", "k", "c"])}
    fn main() {
      for _ in 0..int(next()) {
        let a = ${literal(r, k)};
        let b = matrix_of(${r}, ${k}, |_, _| next());
        let m = ${literal(k, c)};
        let s = ${literal(k, k)};
        let u = vector(${row(k)});
        let v = vector_of(${k}, |_| next());
        let x = next();
        known(a, b, m, s, u, v, x);
        generic(a, b, m, s, u, v, x);
      }
    }`;
}

function inputsFor(r, k, c, number) {
  const shapes = { a: [r, k], b: [r, k], m: [k, c], s: [k, k], u: [k, 1], v: [k, 1] };
  const entries = Object.entries(shapes).map(([name, shape]) => [name, table(...shape, number)]);
  return { ...Object.fromEntries(entries), x: number() };
}

const numbersOf = (value) => (typeof value === "number" ? [value] : value.rows.flat());
const spelt = (number) => (Object.is(number, -0) ? "-0.0" : String(number));
const numbersIn = (line) => (line.match(/[^[\], ]+/g) ?? []).map((word) => Number(word.replace(/inf$/, "Infinity")));

// Elimination rounds differently from cofactors, and treats infinities differently too.
function assertRound(lines, inputs) {
  assert.deepEqual(lines.slice(OPERATIONS.length), lines.slice(0, OPERATIONS.length), "the two paths differ");
  for (const [index, [expression, compute]] of OPERATIONS.entries()) {
    const [actual, expected] = [numbersIn(lines[index]), numbersOf(compute(inputs))];
    if (expression !== "det(s)" || inputs.s.r <= 4) assert.deepEqual(actual, expected, expression);
    else if (numbersOf(inputs.s).every((x) => Math.abs(x) < 10))
      assert.ok(Math.abs(actual[0] - expected[0]) < 1e-6, `det(s) is ${actual}, not ${expected}`);
  }
}

async function compareSizes(r, k, c, random) {
  const plain = () => (random(2001) - 1000) / 301;
  const sometimesSpecial = () => (random(6) === 0 ? SPECIAL[random(SPECIAL.length)] : plain());
  const kinds = [plain, sometimesSpecial, () => random(3) - 1];
  const rounds = upTo(12).map((round) => inputsFor(r, k, c, kinds[round % kinds.length]));
  const numbers = [rounds.length, ...rounds.flatMap((inputs) => Object.values(inputs).flatMap(numbersOf))];
  const wasm = buildWithBoth(programFor(r, k, c), { debug: true });
  const { stdout, stderr, exitCode } = await execute(wasm, `${numbers.map(spelt).join("\n")}\n`);
  assert.deepEqual({ stderr, exitCode }, { stderr: "", exitCode: 0 });
  const lines = stdout.split("\n");
  for (const inputs of rounds) assertRound(lines.splice(0, 2 * OPERATIONS.length), inputs);
}

for (const k of SIZES) {
  test(`linalg agrees with JavaScript where the inner size is ${k}`, async () => {
    const random = seeded(SEED * SIZES.length + k);
    for (const r of SIZES) await compareSizes(r, k, r === k ? k : random(SIZES.length), random);
  });
}

// The name of each instruction in the IR of a function.
function operationsOf(parameters, body) {
  const source = `use linalg::*; pub fn measured(${parameters}) -> Float { ${body} }`;
  const { text } = compiler.emit("ir", source);
  assert.ok(text, compiler.renderDiagnostics());
  const lines = /^fn measured.*\n((?: .*\n)+)/m.exec(text)[1].trimEnd().split("\n");
  return lines.map((line) => /^ *(?:.* = )?(\S+)/.exec(line)[1]);
}

for (const n of [1, 2, 3, 4]) {
  test(`linalg of size ${n} is nothing but arithmetic`, () => {
    const row = (i) => `[${upTo(n).map((j) => `x * ${i * n + j}.5`)}]`;
    const operations = operationsOf(
      "x: Float",
      `let mut m = matrix([${upTo(n).map(row)}]);
       let mut v = vector(${row(n)});
       m *= transpose(m) + identity(${n}) - zeros(${n}, ${n}) / x;
       m.set(0, 0, x);
       v += -(m * v) * x + m.row(0) - m.column(0);
       m.set(0, 0, v.get(0));
       let w = cross(vector([x, 1.0, 2.0]), vector([3.0, x, 4.0]));
       det(m * m) + dot(v, v) + norm(w) + m.get(0, ${n - 1})`,
    );
    assert.deepEqual([...new Set(operations.filter((name) => !/^(f64\.|move|return)/.test(name)))], []);
    assert.ok(operations.filter((name) => name === "f64.mul").length >= 2 * n ** 3);
  });
}
