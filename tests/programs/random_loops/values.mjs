// What this generator adds to the meaning of programs: faults, bytes, and a limit on work.
//
// A String or a Char is a JavaScript string with one character for each byte. A Map is an array of its entries.
import { isUtf8 } from "node:buffer";
import { compare, insist } from "../random/values.mjs";

export const LARGEST = 2n ** 63n - 1n;
export const SMALLEST = -(2n ** 63n);
const LONGEST = 2500;

/** A panic on its way out, as `show` gives it to a `catch` and as it is reported without one. */
export class Fault {
  constructor(shown, message) {
    this.shown = shown;
    this.message = message;
  }
}

export const runtimeError = (message) => new Fault(`RuntimeError("${message}")`, message);

export function outOfBounds(index, { length }, what = `index out of bounds: ${index}`) {
  return new Fault(`IndexOutOfBounds(${index}, ${length})`, `${what} of ${length}`);
}

export function exact(n) {
  if (n < SMALLEST || n > LARGEST) throw new Fault("Overflow", "integer overflow");
  return n;
}

export function divisor(n) {
  if (n === 0n) throw new Fault("DivisionByZero", "division by zero");
  return n;
}

export function shiftCount(n) {
  if (n < 0n || n > 63n) throw runtimeError(`shift count out of range: ${n}`);
  return n;
}

/** The position that a step of a path stands for. A field is a number, and an index is an Int. */
export function position(items, step) {
  if (step < 0 || step >= items.length) throw outOfBounds(step, items);
  return Number(step);
}

export function short(items) {
  insist(items.length < LONGEST);
  return items;
}

export const bytesOf = (text) => Buffer.from(text).toString("latin1");

export function textOf(bytes) {
  const buffer = Buffer.from(bytes, "latin1");
  insist(isUtf8(buffer));
  return buffer.toString();
}

export const charsOf = (bytes) => Array.from(textOf(bytes), bytesOf);

/** The order of `cmp` on scalars, in which NaN comes last. */
export function totalOrder(a, b) {
  const order = compare(a, b);
  return Number.isNaN(order) ? Number.isNaN(a) - Number.isNaN(b) : order;
}

export function spend(frame, fuel = 1) {
  frame.output.fuel -= fuel;
  insist(frame.output.fuel > 0);
}

/** Pays for a visit to every part. Parts may be shared, so a value that was cheap to make can be huge. */
export function weighed(frame, value) {
  if (typeof value !== "object") return value;
  const parts = Array.isArray(value) ? value : value.fields;
  spend(frame, 1 + (parts.length >> 1));
  for (const part of parts) weighed(frame, part);
  return value;
}
