// Random branches and loops. Given a type, a branch has a value of it; given none, it is a statement.
import { bracedText, catching } from "../random/values.mjs";
import { condition, deeper, expression, givenAway, TOSS } from "./expressions.mjs";
import { look, toss } from "./library.mjs";
import { bind, borrow, choice, jump, NOTHING, scoped, sequence, take, temporary } from "./nodes.mjs";
import { binding, lentSubject, pattern, subject } from "./patterns.mjs";
import { declaring, element, variable } from "./places.mjs";
import { block } from "./statements.mjs";
import { ARRAYS } from "./types.mjs";
import { after } from "./vetting.mjs";

const ending = (type) => type && ((scope) => scoped(expression(scope, type)));

export function conditional(outer, type) {
  const test = condition(outer);
  const scope = after(outer, test);
  const yes = block(scope, ending(type));
  if (!type && outer.chance.oneIn(2)) return choice(`if ${test.text} ${yes.text}`, test, yes, NOTHING);
  const no = block(scope, ending(type));
  return choice(`if ${test.text} ${yes.text} else ${no.text}`, test, yes, no);
}

function leaving(scope) {
  if (scope.inLoop && !scope.chance.oneIn(4)) return jump(scope.chance.pick(["break", "continue"]));
  return scoped(jump("return", scope.returns ? expression(scope, scope.returns) : NOTHING));
}

export function earlyExit(scope) {
  if (scope.isMain && !scope.inLoop && !scope.chance.oneIn(4)) return null;
  const test = condition(scope);
  const body = block(after(scope, test), leaving);
  return choice(`if ${test.text} ${body.text}`, test, body, NOTHING);
}

// A guard sees a variable of the pattern before anything has moved.
function guard({ chance }, bindings) {
  const seen = bindings.find(({ source }) => !source.type.lends);
  if (!seen || chance.oneIn(3)) return TOSS;
  const run = (model) => look(model, model.peek(seen.source)) && toss(model);
  return { text: `look(${seen.text}) == 1 && toss()`, run };
}

function blockWith(outer, bindings, type) {
  const variables = bindings.map(({ place }) => place);
  return scoped(sequence([...bindings, block(declaring(after(outer, ...bindings), variables), ending(type))]));
}

function arm(scope, matched, variant, isGuarded, type) {
  const { text, bindings } = pattern(scope.chance, matched, variant);
  const test = isGuarded ? guard(scope, bindings) : null;
  const body = blockWith(scope, bindings, type);
  const applies = (model) => model.glance(matched.place).variant === variant.name && (!test || test.run(model));
  return { text: `${text}${test ? ` if ${test.text}` : ""} => ${body.text},`, applies, body };
}

export function match(outer, type) {
  const matched = subject(deeper(outer), ({ kind }) => kind === "enum");
  const scope = after(outer, matched.filled);
  const arms = matched.place.type.variants.flatMap((variant) =>
    (scope.chance.oneIn(3) ? [true, false] : [false]).map((isGuarded) => arm(scope, matched, variant, isGuarded, type)),
  );
  const check = (judge) => {
    judge.use(matched.place, "read");
    return judge.either(arms.map(({ body }) => body.check.bind(body, judge)));
  };
  const run = (model) => arms.find(({ applies }) => applies(model)).body.run(model);
  return sequence(
    [matched.filled, { check, run }],
    `match ${matched.text} ${bracedText(arms.map(({ text }) => text))}`,
  );
}

/** `goesOn` and `body` are given the number of the turn, so that they can reach its element. */
function repeated(text, goesOn, body) {
  const check = (judge) =>
    judge.loop(() => {
      goesOn.check(judge);
      judge.mayJump("break");
      body(0).check(judge);
    });
  const turns = (model) => {
    for (let turn = 0; goesOn.run(model, turn); turn++) catching("continue", body(turn), model);
  };
  return { text, check, run: (model) => catching("break", { run: turns }, model) };
}

const looping = (scope) => ({ ...scope, inLoop: true });

export function countedLoop(scope) {
  const count = scope.chance.below(4);
  const body = block(looping(scope));
  return repeated(`for _ in 0..${count} ${body.text}`, { ...NOTHING, run: (_, turn) => turn < count }, () => body);
}

// Each turn starts with a toss, so the loop ends.
export function openLoop(scope) {
  const rest = condition({ ...scope, inLoop: false });
  const test = choice(`toss() && (${rest.text})`, TOSS, rest, { ...NOTHING, run: () => false });
  const body = block(looping(after(scope, test)));
  const text = scope.chance.oneIn(2)
    ? `while ${test.text} ${body.text}`
    : `loop {\n  if !(${test.text}) { break; }${body.text.slice(1)}`;
  return repeated(text, test, () => body);
}

const holdsResources = (type) => type.kind === "array" && type.moves;

export function lendingLoop(scope) {
  const { text, place, filled, lent } = lentSubject(scope, holdsResources);
  const first = binding(scope.chance, { lent }, element(place, 0));
  const body = block(looping(declaring(after(scope, filled, first), [first.place])));
  const itemAt = (turn) => bind(first.place, borrow(element(place, turn), lent.exclusive));
  const goesOn = { ...take(place, false), run: (model, turn) => turn < model.glance(place).cells.length };
  const turnAt = (turn) => scoped(sequence([itemAt(turn), body]));
  return sequence([filled, repeated(`for ${first.text} in ${text} ${body.text}`, goesOn, turnAt)]);
}

export function consumingLoop(scope) {
  const type = scope.chance.pick(ARRAYS.filter(holdsResources));
  const { place, filled } = temporary(scope.chance, type, givenAway(deeper(scope), type));
  const item = variable(scope.chance.name("b"), type.element);
  const body = block(looping(declaring(after(scope, filled), [item])));
  const itemAt = (turn) => ({ ...NOTHING, run: (model) => model.move({ ...element(place, turn), pinned: false }) });
  const goesOn = { ...NOTHING, run: (model, turn) => turn < model.glance(place).cells.length };
  const turnAt = (turn) => scoped(sequence([bind(item, itemAt(turn)), body]));
  return sequence([filled, repeated(`for ${item.text} in ${place.base} ${body.text}`, goesOn, turnAt)]);
}
