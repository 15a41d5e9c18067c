// A trait with a supertrait, an associated type and a default method; its impls, one of them for every array of a type
// that has it; and generic functions that have it as a bound.
import { block } from "../random/statements.mjs";
import { INT } from "../random/types.mjs";
import { bracedText, listed } from "../random/values.mjs";
import { invoke } from "./calls.mjs";
import { arrayType } from "./types.mjs";

const byValue = (type) => [
  { name: "self", type },
  { name: "amount", type: INT },
];
const byLoan = (type) => [{ name: "self", type, lent: true, mutable: true }];

// A method whose receiver is lent has no other argument, so nothing comes between its indices and the borrow.
function method(name, parameters, result, body) {
  const spell = ([receiver, ...rest]) => `(${receiver.text}).${name}(${listed(rest)})`;
  return { name, parameters, result, body, spell };
}

function generated(scope, name, parameters, result) {
  const body = block({ ...scope, variables: parameters, returns: result, depth: 1 }, result);
  const head = parameters[0].lent ? "mut self" : "self, amount: Int";
  return { ...method(name, parameters, result, body), text: `fn ${name}(${head}) -> ${result.text} ${body.text}` };
}

function defaultBoost(names, type, score) {
  const run = ({ variables: { self, amount }, output }) =>
    invoke(score, [self, invoke(score, [self, amount], output) % 100n], output);
  return method(names.boost, byValue(type), INT, { run });
}

function implFor(scope, names, type) {
  const part = scope.chance.pick([INT, ...scope.types]);
  const score = generated(scope, names.score, byValue(type), INT);
  const step = generated(scope, names.step, byLoan(type), part);
  const overrides = scope.chance.oneIn(4);
  const boost = overrides ? generated(scope, names.boost, byValue(type), INT) : defaultBoost(names, type, score);
  const items = [`type Part = ${part.text};`, ...[score, step, boost].flatMap(({ text }) => text ?? [])];
  return { type, score, step, boost, text: `impl ${names.trait} for ${type.text} ${bracedText(items)}` };
}

function arrayImpl(names, element) {
  const type = arrayType(element.type);
  const scoring = ({ variables: { self, amount }, output }) =>
    self.reduce((sum, item) => invoke(element.boost, [item, sum], output), amount);
  const shortening = ({ variables }) => {
    variables.self = variables.self.slice(0, -1);
    return BigInt(variables.self.length);
  };
  const score = method(names.score, byValue(type), INT, { run: scoring });
  const step = method(names.step, byLoan(type), INT, { run: shortening });
  return { score, step, boost: defaultBoost(names, type, score) };
}

const declarations = ({ trait, score, boost, step }) => `trait ${trait}: Show {
  type Part;
  fn ${score}(self, amount: Int) -> Int;
  fn ${step}(mut self) -> Part;
  fn ${boost}(self, amount: Int) -> Int { self.${score}(self.${score}(amount) % 100) }
}
impl[T: ${trait}] ${trait} for [T] {
  type Part = Int;
  fn ${score}(self, amount: Int) -> Int = fold(self, amount, |sum, item| (*item).${boost}(sum));
  fn ${step}(mut self) -> Int { let _ = pop(self); len(self) }
}
fn any_${boost}[T: ${trait}](item: T, amount: Int) -> Int = item.${boost}(amount);
fn any_${step}[T](item: mut T) -> T::Part where T: ${trait} = item.${step}();`;

const throughBound = (callee) => ({ ...callee, name: `any_${callee.name}`, spell: null });

export function randomTrait(scope) {
  const { chance } = scope;
  const [trait, score, boost, step] = ["Trait", "score", "boost", "step"].map((prefix) => chance.name(prefix));
  const names = { trait, score, boost, step };
  const others = scope.types.filter((type) => type.show && !type.element && type !== INT);
  const types = others.length > 0 ? [chance.pick(others), ...chance.several(0, 1, () => INT)] : [INT];
  const impls = types.map((type) => implFor(scope, names, type));
  const callees = [...impls, ...impls.map((impl) => arrayImpl(names, impl))].flatMap((impl) => [
    impl.score,
    impl.boost,
    impl.step,
    throughBound(impl.boost),
    throughBound(impl.step),
  ]);
  return { text: [declarations(names), ...impls.map(({ text }) => text)].join("\n"), callees };
}
