// What a `match` or a `let` takes apart, and the patterns that do it.
import { variantText } from "../random/types.mjs";
import { listed } from "../random/values.mjs";
import { fresh } from "./expressions.mjs";
import { bind, borrow, NOTHING, take, temporary } from "./nodes.mjs";
import { findPlace, part, target, variable } from "./places.mjs";
import { DATA, fieldsText, reference } from "./types.mjs";
import { attempt } from "./vetting.mjs";

export function ownedSubject(scope, suits) {
  const place = findPlace(scope, ({ type, pinned }) => suits(type) && !pinned);
  return { text: place.text, place, filled: NOTHING };
}

function temporarySubject(scope, suits) {
  const type = scope.chance.pick(DATA.filter(suits));
  const { place, filled } = temporary(scope.chance, type, fresh(scope, type));
  return { text: place.base, place, filled };
}

export function lentSubject(scope, suits) {
  const owner = findPlace(scope, ({ type }) => suits(type) && !type.lends);
  const exclusive = owner.writable && scope.chance.oneIn(2);
  const { place, filled } = temporary(scope.chance, reference(owner.type, exclusive), borrow(owner, exclusive));
  return { text: place.text, place: target(place), filled, lent: { exclusive } };
}

export const subject = (scope, suits) =>
  attempt(scope, [ownedSubject, ownedSubject, lentSubject, lentSubject, temporarySubject], suits);

/** A variable for a part of the subject, which is moved or lent as the subject is. */
export function binding(chance, { lent }, source) {
  const type = lent ? reference(source.type, lent.exclusive) : source.type;
  const place = variable(chance.name("b"), type);
  return { ...bind(place, lent ? borrow(source, lent.exclusive) : take(source)), text: place.text, place, source };
}

/** A pattern for one variant of an enum, or for a tuple or a struct. */
export function pattern(chance, matched, variant) {
  const { type } = matched.place;
  const parts = (variant ?? type).parts.map((inner, index) => {
    if (!(inner.moves || inner.lends) || chance.oneIn(4)) return { text: "_" };
    return binding(chance, matched, part(matched.place, index, inner, variant && `${variant.name}${index}`));
  });
  const spell = { enum: () => variantText(variant.name, parts), struct: () => fieldsText(type, parts) };
  const text = spell[type.kind]?.() ?? `(${listed(parts)})`;
  return { text, bindings: parts.filter(({ place }) => place) };
}
