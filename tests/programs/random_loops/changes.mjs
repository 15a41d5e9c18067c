// Statements that change a place, and those that print.
import { applying, expression, operands } from "../random/expressions.mjs";
import { declaring, freezing, showable } from "../random/scope.mjs";
import { block, braced, printing } from "../random/statements.mjs";
import { INT, variantText } from "../random/types.mjs";
import { insist, runAll } from "../random/values.mjs";
import { entryIn, isSequence } from "./collections.mjs";
import { combining, named, number, OPERATORS } from "./numbers.mjs";
import { findMutablePlace, locate, placeValue, valueAt, without } from "./places.mjs";
import { short, weighed } from "./values.mjs";

const MOST_LINES = 150;

// The indices are evaluated first, then the parts, and only then is the place checked.
function changing(text, place, parts, change) {
  const run = (frame) => {
    const located = locate(place, frame);
    const values = runAll(parts, frame);
    located.change((old) => change(old, ...values));
  };
  return { text, run };
}

export const assigning = (place, value) =>
  changing(`${place.whole} = ${value.text};`, place, [value], (_, next) => next);
export const pushing = (place, item) =>
  changing(`${place.text}.push(${item.text});`, place, [item], (items, last) => short(items.concat([last])));

function withPlace(test, make) {
  return (scope) => {
    const place = findMutablePlace(scope, test);
    return place && make(scope, place);
  };
}

export function assignment(scope) {
  const type = scope.chance.oneIn(2) ? INT : scope.chance.pick(scope.types);
  const place = findMutablePlace(scope, (found) => found === type);
  return place && assigning(place, expression(scope, type));
}

export function copy(scope) {
  const type = scope.chance.pick(scope.types.filter((one) => one !== INT));
  const place = findMutablePlace(scope, (found) => found === type);
  return place && assigning(place, placeValue(scope, type));
}

const isInt = (type) => type === INT;
const isArray = ({ element }) => element;

export const update = withPlace(isInt, (scope, place) => {
  const operator = scope.chance.pick([..."++++++--*/%"]);
  const amount = expression(freezing(scope), INT);
  return changing(`${place.whole} ${operator}= ${amount.text};`, place, [amount], OPERATORS[operator]);
});

/** Keeps a trace of every value that it sees, and seldom overflows. */
export const checksum = withPlace(isInt, (scope, place) => {
  const mixed = combining(combining(valueAt(place), "*", number(31)), "+", expression(scope, INT));
  return assigning(place, combining(mixed, "%", number(1000003)));
});

export const push = withPlace(isArray, (scope, place) =>
  pushing(place, expression(freezing(scope), place.type.element)),
);

export const pop = withPlace(isArray, (scope, place) => {
  const name = scope.chance.name("v");
  const fallback = expression({ ...freezing(scope), depth: 0 }, place.type.element);
  const run = (frame) => {
    const located = locate(place, frame);
    const last = located.read().at(-1);
    located.change((items) => items.slice(0, -1));
    frame.variables[name] = last ?? fallback.run(frame);
  };
  const text = `let ${name} = match pop(${place.text}) { Some(last) => last, None => ${fallback.text} };`;
  return { text, run, declares: [{ name, type: place.type.element }] };
});

export const append = withPlace(isSequence, (scope, place) => {
  const parts = [valueAt(place), expression(scope, place.type)];
  return assigning(
    place,
    applying(`${place.whole} ++ ${parts[1].text}`, parts, (a, b) => short(a.concat(b))),
  );
});

export function swap(scope) {
  const type = scope.chance.pick(scope.types);
  const [first, second] = [0, 1].map(() => findMutablePlace(scope, (found) => found === type));
  if (!first) return null;
  const name = scope.chance.name("held");
  const hold = (frame) => {
    frame.variables[name] = valueAt(first).run(frame);
  };
  const holding = { text: `let ${name} = ${first.whole};`, run: hold };
  return braced([holding, assigning(first, valueAt(second)), assigning(second, named(name))]);
}

/** Puts a node on top of a list or a tree. */
export function linking(scope, place) {
  const { variants } = place.type;
  const tag = 1 + scope.chance.below(variants.length - 1);
  const { name, fields } = variants[tag];
  const link = fields.lastIndexOf(place.type);
  const parts = fields.map((type, i) => (i === link ? valueAt(place) : expression({ ...scope, depth: 0 }, type)));
  const text = variantText(name, parts);
  return assigning(
    place,
    applying(text, parts, (...values) => ({ tag, fields: values })),
  );
}

export const link = withPlace(({ isLinked }) => isLinked, linking);

export const mapChange = withPlace(
  ({ key }) => key,
  (scope, place) => {
    const [key, item] = operands(freezing(scope), [place.type.key, place.type.item]);
    const remove = (entries, k) => entries.filter((_, i) => i !== entryIn(entries, k));
    if (scope.chance.oneIn(4)) return changing(`${place.text}.remove(${key.text});`, place, [key], remove);
    return changing(`${place.text}.insert(${key.text}, ${item.text});`, place, [key, item], (entries, k, v) => {
      const at = entryIn(entries, k);
      insist(entries.length < 100);
      return at < 0 ? [...entries, [k, v]] : entries.with(at, [entries[at][0], v]);
    });
  },
);

/** A block that reaches a place only through `&mut`. What it wrote stays, however it is left. */
export const borrow = withPlace(
  () => true,
  (scope, place) => {
    const name = scope.chance.name("r");
    const inside = declaring(
      without(scope, (other) => other.name === place.root),
      [{ name, type: place.type, mutable: true, lent: true }],
    );
    const body = block({ ...inside, depth: scope.depth + scope.chance.below(2) }, null);
    const run = (frame) => {
      const located = locate(place, frame);
      frame.variables[name] = located.read();
      try {
        body.run(frame);
      } finally {
        located.change(() => frame.variables[name]);
      }
    };
    return { text: `let ${name} = &mut ${place.whole};\n${body.text}`, run };
  },
);

export function report(type, value) {
  const run = (frame) => {
    insist(frame.output.lines.length < MOST_LINES);
    return weighed(frame, value.run(frame));
  };
  return printing(type, { text: value.text, run });
}

export function print(scope) {
  const type = showable(scope);
  return scope.chance.oneIn(3) && report(type, expression(scope, type));
}
