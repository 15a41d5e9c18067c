// What programs mean. No value is ever changed, so nothing here can share the compiler's mistakes about aliasing.
//
// An Int is a BigInt, an array, tuple or struct is a JavaScript array, and an enum's value is `{ tag, fields }`.
// Generated code is `{ text, run }`, where `run` takes a frame: `{ variables, output }`.

/** The program would panic or grow too large, so another takes its place. An Error would be far slower to make. */
export class Unsuitable {}

/** A `return`, `break` or `continue` on its way out. */
export class Jump {
  constructor(kind, value) {
    this.kind = kind;
    this.value = value;
  }
}

export function insist(condition) {
  if (!condition) throw new Unsuitable();
}

/** What the function gives, or nothing if that is unsuitable. */
export function suitable(make) {
  try {
    return make();
  } catch (error) {
    if (!(error instanceof Unsuitable)) throw error;
  }
}

/** Makes things until one is suitable. */
export function firstSuitable(make, tries = Infinity) {
  for (let tried = 0; tried < tries; tried++) {
    const made = suitable(make);
    if (made) return made;
  }
  throw new Unsuitable();
}

export function bounded(value) {
  insist(typeof value === "bigint" ? BigInt.asIntN(64, value) === value : value.length < 200);
  return value;
}

/** Runs the code. If it ends with a jump of this kind, gives what the jump carries. */
export function catching(kind, code, frame) {
  try {
    return code.run(frame);
  } catch (jump) {
    if (jump instanceof Jump && jump.kind === kind) return jump.value;
    throw jump;
  }
}

export const runAll = (codes, frame) => codes.map((code) => code.run(frame));
export const listed = (codes) => codes.map(({ text }) => text).join(", ");

export const bracedText = (texts) => `{\n${texts.join("\n").replace(/^/gm, "  ")}\n}`;
export const printed = (lines) => lines.map((line) => `${line}\n`).join("");

export function readPath(value, path) {
  for (const step of path) {
    insist(step < value.length);
    value = value[step];
  }
  return value;
}

export function replacePath(value, [step, ...rest], replacement) {
  if (step === undefined) return replacement;
  return value.with(step, replacePath(readPath(value, [step]), rest, replacement));
}

/** Negative, zero or positive, or NaN where a Float is unordered. A type with an order of its own has a `rank`. */
export function compare(a, b) {
  if (typeof a !== "object") return a === b ? 0 : Number(a > b) - Number(a < b) || Number.NaN;
  if ("rank" in a) return compare(a.rank, b.rank);
  if (!Array.isArray(a)) return a.tag - b.tag || compare(a.fields, b.fields);
  for (let i = 0; i < Math.min(a.length, b.length); i++) {
    const order = compare(a[i], b[i]);
    if (order !== 0) return order;
  }
  return a.length - b.length;
}
