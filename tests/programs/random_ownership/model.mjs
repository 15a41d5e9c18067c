// The reference model: it runs one path of a program, and stops at the first thing that ownership forbids.
//
// A cell holds a value, or MOVED. A value is a number, a string, `{ type, variant, cells }`, a closure
// `{ captured, copies }`, or a reference `{ chain, loans }`: the cells from a variable down to its target, and the
// loans that it rests on.
import assert from "node:assert/strict";
import { variantText } from "../random/types.mjs";
import { Jump, listed } from "../random/values.mjs";
import { FOLLOW } from "./places.mjs";
import { fieldsText, RESOURCE } from "./types.mjs";

export class Violation extends Error {}

const MOVED = Symbol("moved");

function forbid(condition, what) {
  if (condition) throw new Violation(what);
}

export const compound = (type, values, variant) => ({ type, variant, cells: values.map((value) => ({ value })) });

export function show(value) {
  if (!value.cells) return JSON.stringify(value);
  const parts = value.cells.map((cell) => ({ text: show(cell.value) }));
  if (value.variant) return variantText(value.variant, parts);
  if (value.type.kind === "struct") return fieldsText(value.type, parts);
  return value.type.kind === "array" ? `[${listed(parts)}]` : `(${listed(parts)})`;
}

function copy(value) {
  if (value.copies) value.copies++;
  return value.cells ? { ...value, cells: value.cells.map((cell) => ({ value: copy(cell.value) })) } : value;
}

const isWhole = (value) => value !== MOVED && (value.cells ?? []).every((cell) => isWhole(cell.value));

export class Model {
  lines = [];
  coin = 1;
  #made = 0;
  #undropped = new Set();
  // No function calls itself and no two variables share a name, so one table does for all.
  #variables = new Map();
  #declared = [];
  #loans = new Set();

  make(value) {
    const name = `r${++this.#made}`;
    this.#undropped.add(name);
    return compound(RESOURCE, [name, value]);
  }

  #drop(value) {
    if (value.copies && --value.copies === 0) this.#drop(value.captured);
    if (value.type?.hasDrop) this.lines.push(`drop ${show(value)}`);
    if (value.type === RESOURCE) assert.ok(this.#undropped.delete(value.cells[0].value), "the model dropped twice");
    for (const cell of value.cells ?? []) this.#drop(cell.value);
  }

  assertAllDropped() {
    assert.deepEqual([...this.#undropped], [], "the model leaked");
  }

  #locate({ root, steps }) {
    let found = { chain: [this.#variables.get(root)], loans: [] };
    for (const step of steps) {
      const { value } = found.chain.at(-1);
      forbid(value === MOVED, `${root} is used after a move`);
      found = step === FOLLOW ? value : { ...found, chain: [...found.chain, value.cells[step]] };
      forbid(!found.loans.every((loan) => this.#loans.has(loan)), `${root} is used after its loan ended`);
    }
    return found;
  }

  // An access ends each loan that it conflicts with, but for those that it is made through.
  #access({ chain, loans }, reads) {
    for (const loan of this.#loans) {
      const overlaps = chain.includes(loan.chain.at(-1)) || loan.chain.includes(chain.at(-1));
      if (overlaps && (loan.exclusive || !reads) && !loans.includes(loan)) this.#loans.delete(loan);
    }
    return chain.at(-1);
  }

  #whole(place, reads) {
    const cell = this.#access(this.#locate(place), reads);
    forbid(!isWhole(cell.value), `${place.text} is used after a move`);
    return cell;
  }

  /** The value itself, which the caller must not keep. */
  peek(place) {
    return this.#whole(place, true).value;
  }

  /** The value, for its constructor or its length, whatever has become of its parts. */
  glance(place) {
    const { value } = this.#locate(place).chain.at(-1);
    forbid(value === MOVED, `${place.text} is used after a move`);
    return value;
  }

  copy(place) {
    return copy(this.peek(place));
  }

  move(place) {
    forbid(place.pinned, `${place.text} cannot be moved out`);
    return this.exchange(this.#whole(place, false), MOVED);
  }

  borrow(place, exclusive) {
    this.#whole(place, !exclusive);
    const { chain, loans } = this.#locate(place);
    const loan = { chain, exclusive };
    this.#loans.add(loan);
    return { chain, loans: [...loans, loan] };
  }

  /** The cell that a built-in function reaches through an argument. */
  follow(reference) {
    forbid(!reference.loans.every((loan) => this.#loans.has(loan)), "an argument is used after its loan ended");
    return reference.chain.at(-1);
  }

  exchange(cell, value) {
    const old = cell.value;
    cell.value = value;
    return old;
  }

  assign(place, value) {
    this.#drop(this.exchange(this.#access(this.#locate(place), false), value));
  }

  declare(place, value) {
    const cell = { value };
    this.#variables.set(place.root, cell);
    if (!place.lasts) this.#declared.push(cell);
  }

  #end(first) {
    for (const cell of this.#declared.splice(first).reverse()) {
      this.#drop(this.#access({ chain: [cell], loans: [] }, false).value);
    }
  }

  scoped(body) {
    const first = this.#declared.length;
    try {
      const value = body();
      this.#end(first);
      return value;
    } catch (error) {
      if (error instanceof Jump) this.#end(first);
      throw error;
    }
  }
}
