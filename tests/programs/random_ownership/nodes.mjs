// The pieces that programs are built from. Each has its `text`, a `check` for the judge and a `run` for the model.
import { bracedText, Jump } from "../random/values.mjs";
import { variable } from "./places.mjs";

export const constant = (value) => ({ text: JSON.stringify(value), check: () => [], run: () => value });

export function take(place, moves = place.type.moves) {
  const check = (judge) => {
    const loans = judge.use(place, moves ? "move" : "read");
    return place.type.lends ? loans : [];
  };
  return { text: place.text, check, run: (model) => (moves ? model.move(place) : model.copy(place)) };
}

export const borrow = (place, exclusive, text = `${exclusive ? "&mut " : "&"}${place.text}`) => ({
  text,
  check: (judge) => judge.borrow(place, exclusive),
  run: (model) => model.borrow(place, exclusive),
});

export const bind = (place, value) => ({
  check: (judge) => judge.declare(place, value.check(judge)),
  run: (model) => model.declare(place, value.run(model)),
});

/** A variable without a name, spelled as its value. It must be `filled` before it is used. */
export function temporary(chance, type, value) {
  const place = { ...variable(chance.name("temporary"), type, true), text: value.text, base: `(${value.text})` };
  return { place, filled: bind(place, value) };
}

export const sequence = (nodes, text = nodes.at(-1).text) => ({
  text,
  check: (judge) => nodes.map((node) => node.check(judge)).at(-1),
  run: (model) => nodes.map((node) => node.run(model)).at(-1),
});

export const scoped = (node) => ({
  text: node.text,
  check: (judge) => judge.scoped(() => node.check(judge)),
  run: (model) => model.scoped(() => node.run(model)),
});

/** Each operand waits in a temporary for the rest, which may spoil its loans or leave early and drop it. */
export function operation(chance, text, operands, combine, lends = false) {
  const waiting = operands.map((operand) => temporary(chance, null, operand));
  const check = (judge) => {
    for (const { filled } of waiting) filled.check(judge);
    const loans = waiting.flatMap(({ place }) => judge.use(place, "read"));
    return lends ? loans : [];
  };
  const run = (model) => {
    for (const { filled } of waiting) filled.run(model);
    return combine(model, ...waiting.map(({ place }) => model.move(place)));
  };
  return { text, check, run };
}

export const NOTHING = { text: "", check: () => [], run: () => {} };

export const choice = (text, condition, yes, no) => ({
  text,
  check: (judge) => {
    condition.check(judge);
    return judge.either([() => yes.check(judge), () => no.check(judge)]);
  },
  run: (model) => (condition.run(model) ? yes : no).run(model),
});

export const jump = (kind, value = NOTHING) => ({
  text: `${`${kind} ${value.text}`.trim()};`,
  check: (judge) => judge.jump(kind, value.check(judge)),
  run: (model) => {
    throw new Jump(kind, value.run(model));
  },
});

export const braced = (nodes) => scoped(sequence(nodes, bracedText(nodes.map(({ text }) => text))));
