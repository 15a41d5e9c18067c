// The functions that every program may call, and what each does in the model.
import { compound, show } from "./model.mjs";
import { SHORTEST_ARRAY } from "./places.mjs";
import { ARRAYS, array, DATA, INT, OPTIONS, RESOURCE, reference } from "./types.mjs";

// Names and tosses come from globals, so that the optimiser knows neither.
export const LIBRARY_TEXT = `const mut MADE: Int = 0;
const mut COIN: Int = 1;
fn make(value: Int) -> Resource { MADE += 1; Resource { name: "r\${MADE}", value } }
fn toss() -> Bool { COIN = COIN * 75 % 65537; COIN / 8 % 2 == 0 }
fn look[T](item: ref T) -> Int { println(item); 1 }
fn consume[T](_item: T) -> Int = 2;
fn either[T](one: T, other: T) -> T = if toss() { one } else { other };
fn last[T](items: mut [T]) -> mut T { let index = len(items) - 1; &mut items[index] }
fn shorten[T](items: mut [T]) -> Option[T] = if len(items) > ${SHORTEST_ARRAY} { pop(items) } else { None };`;

export function toss(model) {
  model.coin = (model.coin * 75) % 65537;
  return (model.coin >> 3) % 2 === 0;
}

export function look(model, value) {
  model.lines.push(show(value));
  return 1;
}

function consume(model, value) {
  model.scoped(() => model.declare({ root: "_item" }, value));
  return 2;
}

function either(model, one, other) {
  const [kept, dropped] = toss(model) ? [one, other] : [other, one];
  consume(model, dropped);
  return kept;
}

function last(model, items) {
  return { ...items, chain: [...items.chain, model.follow(items).value.cells.at(-1)] };
}

function shorten(model, items, type) {
  const { cells } = model.follow(items).value;
  return cells.length > SHORTEST_ARRAY ? compound(type, [cells.pop().value], "Some") : compound(type, [], "None");
}

const lent = (type, exclusive) => ({ type: reference(type, exclusive) });
const entry = (name, parameters, result, run) => ({ name, parameters, result, run });

export const MAKE = entry("make", [{ type: INT }], RESOURCE, (model, value) => model.make(value));

const onData = (type) => [
  entry("look", [lent(type, false)], INT, (model, item) => look(model, model.follow(item).value)),
  entry("consume", [{ type }], INT, consume),
  entry("either", [{ type }, { type }], type, either),
  entry("core::replace", [lent(type, true), { type }], type, (model, to, value) =>
    model.exchange(model.follow(to), value),
  ),
];

export const LIBRARY = [
  ...[...new Set(DATA)].flatMap(onData),
  ...ARRAYS.map((type) => entry("last", [lent(type, true)], reference(type.element, true), last)),
  ...OPTIONS.map((type) =>
    entry("shorten", [lent(array(type.payload), true)], type, (model, items) => shorten(model, items, type)),
  ),
];
