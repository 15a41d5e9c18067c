// Programs of any length, written line for line in AffineScript and in AssemblyScript.
//
// A shape has `shared` declarations and a `unit` that is repeated. Unit `n` defines `unit<n>`, from a number below
// MODULUS to another, and mentions the constant `k`. Every unit is reached from `main`, whose seed arrives at run time,
// so neither compiler can drop or fold any of it.
import { handlersShape } from "./effects/shape.mjs";

const MODULUS = 1_000_003;
const UNITS_PER_GROUP = 20;

const arithmetic = {
  affine: {
    unit: (n, k) => `
fn unit${n}(x: Int) -> Int {
  let mut sum = x + ${k};
  let mut i = 0;
  while i < x % 7 + 2 {
    if sum % 2 == 0 {
      sum = sum / 2 + i * ${k};
    } else {
      sum = (sum * 3 + ${n}) % ${MODULUS};
    }
    i += 1;
  }
  (sum ^ (x >> 3)) % ${MODULUS}
}`,
  },
  assembly: {
    unit: (n, k) => `
function unit${n}(x: i64): i64 {
  let sum = x + ${k};
  let i: i64 = 0;
  while (i < x % 7 + 2) {
    if (sum % 2 == 0) {
      sum = sum / 2 + i * ${k};
    } else {
      sum = (sum * 3 + ${n}) % ${MODULUS};
    }
    i += 1;
  }
  return (sum ^ (x >> 3)) % ${MODULUS};
}`,
  },
};

const generics = {
  affine: {
    shared: `
struct Pair[A, B] { first: A, second: B }
fn pair[A, B](first: A, second: B) -> Pair[A, B] = Pair #{ first, second };
fn apply[T](f: T -> T, value: T) -> T = f(value);`,
    unit: (n, k) => `
fn choose${n}[T](x: Int, a: T, b: T) -> T {
  if (x + ${k}) % 3 == 0 { a } else { b }
}
fn flip${n}[A, B](both: Pair[A, B]) -> Pair[B, A] {
  pair(both.second, both.first)
}
fn unit${n}(x: Int) -> Int {
  let number = choose${n}(x, x + ${k}, x * 2);
  let real = choose${n}(number, 1.5, float(x));
  let both = flip${n}(pair(number, real));
  let scaled = apply(|v: Int| v * 3 + ${n}, both.second);
  (scaled + int(both.first)) % ${MODULUS}
}`,
  },
  assembly: {
    shared: `
class Pair<A, B> { constructor(public first: A, public second: B) {} }
function pair<A, B>(first: A, second: B): Pair<A, B> { return new Pair<A, B>(first, second); }
function apply<T>(f: (value: T) => T, value: T): T { return f(value); }`,
    unit: (n, k) => `
function choose${n}<T>(x: i64, a: T, b: T): T {
  return (x + ${k}) % 3 == 0 ? a : b;
}
function flip${n}<A, B>(both: Pair<A, B>): Pair<B, A> {
  return pair<B, A>(both.second, both.first);
}
function unit${n}(x: i64): i64 {
  const number = choose${n}<i64>(x, x + ${k}, x * 2);
  const real = choose${n}<f64>(number, 1.5, f64(x));
  const both = flip${n}<i64, f64>(pair<i64, f64>(number, real));
  const scaled = apply<i64>((v: i64): i64 => v * 3 + ${n}, both.second);
  return (scaled + i64(both.first)) % ${MODULUS};
}`,
  },
};

// AssemblyScript's enums carry nothing, so there one class holds a tag and the payload.
const matches = {
  affine: {
    unit: (n, k) => `
enum Step${n} { Stay${n}, Add${n}(Int), Mix${n}(Int, Int) }
fn decode${n}(x: Int) -> Step${n} {
  match x % 5 {
    0 => Stay${n},
    1 | 2 => Add${n}(x % 100),
    _ => Mix${n}(x % 3, ${k}),
  }
}
fn unit${n}(x: Int) -> Int {
  match decode${n}(x) {
    Stay${n} => (x + 1) % ${MODULUS},
    Add${n}(a) if a > 50 => (x * a) % ${MODULUS},
    Add${n}(a) | Mix${n}(0, a) => (x + a) % ${MODULUS},
    Mix${n}(a, b) => (x * a + b) % ${MODULUS},
  }
}`,
  },
  assembly: {
    shared: `
class Step { constructor(public tag: i32, public a: i64, public b: i64) {} }`,
    unit: (n, k) => `
enum Step${n} { Stay, Add, Mix }
function decode${n}(x: i64): Step {
  switch (i32(x % 5)) {
    case 0: return new Step(Step${n}.Stay, 0, 0);
    case 1: case 2: return new Step(Step${n}.Add, x % 100, 0);
    default: return new Step(Step${n}.Mix, x % 3, ${k});
  }
}
function unit${n}(x: i64): i64 {
  const step = decode${n}(x);
  switch (step.tag) {
    case Step${n}.Stay: return (x + 1) % ${MODULUS};
    case Step${n}.Add: return (step.a > 50 ? x * step.a : x + step.a) % ${MODULUS};
    default: return (step.a == 0 ? x + step.b : x * step.a + step.b) % ${MODULUS};
  }
}`,
  },
};

const data = {
  affine: {
    unit: (n, k) => `
struct Log${n} { name: String, values: [Int] }
fn record${n}(log: mut Log${n}, value: Int) {
  log.values.push(value % 1000);
  log.name = log.name ++ show(value % 100);
}
fn unit${n}(x: Int) -> Int {
  let mut log = Log${n} #{ name: "log ${n}", values: [x, ${k}] };
  for i in 0..x % 4 + 1 {
    record${n}(log, x + i);
  }
  log.values[1] += len(log.name);
  let mut sum = 0;
  for value in log.values {
    sum += value;
  }
  sum % ${MODULUS}
}`,
  },
  assembly: {
    unit: (n, k) => `
class Log${n} { constructor(public name: string, public values: i64[]) {} }
function record${n}(log: Log${n}, value: i64): void {
  log.values.push(value % 1000);
  log.name = log.name + (value % 100).toString();
}
function unit${n}(x: i64): i64 {
  const log = new Log${n}("log ${n}", [x, ${k}]);
  for (let i: i64 = 0; i < x % 4 + 1; i++) {
    record${n}(log, x + i);
  }
  log.values[1] += log.name.length;
  let sum: i64 = 0;
  for (let i = 0; i < log.values.length; i++) {
    sum += log.values[i];
  }
  return sum % ${MODULUS};
}`,
  },
};

// AssemblyScript has neither references nor drops. There an object is shared, and is closed by a call on each way out.
const borrows = {
  affine: {
    shared: `
const mut CLOSED: Int = 0;
struct Account { id: Int, balance: Int }
impl Drop for Account { fn drop(mut self) { CLOSED = (CLOSED * 3 + self.id) % ${MODULUS}; } }
fn settle(account: Account) -> Int = account.balance;`,
    unit: (n, k) => `
fn richer${n}(a: mut Account, b: mut Account) -> mut Account {
  if a.balance > b.balance { &mut a } else { &mut b }
}
fn unit${n}(x: Int) -> Int {
  let mut first = Account #{ id: ${n}, balance: x % 1000 };
  let mut second = Account #{ id: ${k}, balance: x % 777 };
  let chosen = richer${n}(first, second);
  chosen.balance += ${k};
  let mut seen = &first;
  if x % 3 == 0 { seen = &second; }
  let sum = x + seen.balance + CLOSED;
  if sum % 2 == 0 { return (sum + settle(first)) % ${MODULUS}; }
  second = first;
  (sum + second.balance) % ${MODULUS}
}`,
  },
  assembly: {
    shared: `
let CLOSED: i64 = 0;
class Account { constructor(public id: i64, public balance: i64) {} }
function close(account: Account): void { CLOSED = (CLOSED * 3 + account.id) % ${MODULUS}; }
function settle(account: Account): i64 { close(account); return account.balance; }`,
    unit: (n, k) => `
function richer${n}(a: Account, b: Account): Account {
  return a.balance > b.balance ? a : b;
}
function unit${n}(x: i64): i64 {
  const first = new Account(${n}, x % 1000);
  let second = new Account(${k}, x % 777);
  const chosen = richer${n}(first, second);
  chosen.balance += ${k};
  let seen = first;
  if (x % 3 == 0) { seen = second; }
  const sum = x + seen.balance + CLOSED;
  if (sum % 2 == 0) { const rest = settle(first); close(second); return (sum + rest) % ${MODULUS}; }
  close(second); second = first;
  close(second); return (sum + second.balance) % ${MODULUS};
}`,
  },
};

export const SHAPES = { arithmetic, generics, matches, data, borrows, handlers: handlersShape(MODULUS) };

const steps = (callees) => callees.map((callee) => `  x = ${callee}(x);\n`).join("");

const LANGUAGES = {
  affine: {
    group: (name, callees) => `\nfn ${name}(seed: Int) -> Int {\n  let mut x = seed;\n${steps(callees)}  x\n}`,
    main: (callee) => `
fn main() {
  let Ok(line) = read_line() else { return; };
  let Some(seed) = parse_int(line) else { return; };
  println(${callee}(seed));
}`,
  },
  assembly: {
    group: (name, callees) => `\nfunction ${name}(seed: i64): i64 {\n  let x = seed;\n${steps(callees)}  return x;\n}`,
    main: (callee) => `
export function main(seed: i64): i64 {
  return ${callee}(seed);
}`,
  },
};

// Calls form a shallow tree: one long chain would overflow AssemblyScript's stack.
function write(language, shape, units, edition) {
  const { shared = "", unit } = shape[language];
  const parts = [shared];
  let callees = [];
  for (let n = 0; n < units; n++) {
    parts.push(unit(n, 11 + ((n * 7 + edition) % 9973)));
    callees.push(`unit${n}`);
  }
  while (callees.length > 1) {
    const groups = [];
    for (let first = 0; first < callees.length; first += UNITS_PER_GROUP) {
      groups.push(`group${parts.length}`);
      parts.push(LANGUAGES[language].group(groups.at(-1), callees.slice(first, first + UNITS_PER_GROUP)));
    }
    callees = groups;
  }
  return `${parts.join("")}${LANGUAGES[language].main(callees[0])}\n`.trimStart();
}

const lineCount = (text) => text.split("\n").length - 1;

/** A program of about this many lines. Each edition differs from the last in every unit, so no cache can help. */
export function generate(shapeName, language, lines, edition = 0) {
  const shape = SHAPES[shapeName];
  const linesWith = (units) => lineCount(write("affine", shape, units, 0));
  const linesPerUnit = (linesWith(2 * UNITS_PER_GROUP + 2) - linesWith(2)) / (2 * UNITS_PER_GROUP);
  return write(language, shape, 2 + Math.round((lines - linesWith(2)) / linesPerUnit), edition);
}

/** Like `generate`, but the editions differ in one line only, which is inside a function halfway down. */
export function generateWithOneEdit(shapeName, language, lines, edition) {
  const linesOf = (chosen) => generate(shapeName, language, lines, chosen).split("\n");
  const [original, next] = [linesOf(0), linesOf(1)];
  const edited = original.findIndex((line, index) => index >= lines / 2 && line !== next[index]);
  return original.with(edited, linesOf(edition)[edited]).join("\n");
}
