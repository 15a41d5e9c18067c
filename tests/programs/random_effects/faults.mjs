// Code that may panic, and `try`.
import { declaring, deeper } from "../random/scope.mjs";
import { INT, STRING } from "../random/types.mjs";
import { bracedText } from "../random/values.mjs";
import { borrowable, condition, expression, shallow, told } from "./expressions.mjs";
import { give, panic, within } from "./machine.mjs";
import { acting, applying, asStatement, bindingAll, braced, choice, constant, variantPattern } from "./nodes.mjs";
import { someOf } from "./scope.mjs";
import { block, printing, statementBlock } from "./statements.mjs";

const LARGEST = (1n << 63n) - 1n;
const OPERATORS = { "+": (a, b) => a + b, "-": (a, b) => a - b, "*": (a, b) => a * b, "/": (a, b) => a / b };
const FAULTS = { DivisionByZero: [], Overflow: [], IndexOutOfBounds: [INT, INT], RuntimeError: [STRING] };

export function calculate(operator, a, b) {
  if (operator === "/" && b === 0n) return panic("DivisionByZero");
  const result = OPERATORS[operator](a, b);
  return BigInt.asIntN(64, result) === result ? give(result) : panic("Overflow");
}

export const arithmetic = (operator, left, right) =>
  acting(`(${left.text} ${operator} ${right.text})`, [left, right], ([a, b]) => calculate(operator, a, b));

function remainder(scope, modulus) {
  const number = expression(scope, INT);
  return applying(`(${number.text} % ${modulus})`, [number], (n) => n % modulus);
}

const division = (scope, type) => type === INT && arithmetic("/", expression(scope, INT), remainder(scope, 2n));

function overflow(scope, type) {
  const largest = constant(`${LARGEST}`, LARGEST);
  return type === INT && arithmetic("-", arithmetic("+", remainder(scope, 2n), largest), largest);
}

function element(scope, type) {
  const array = scope.types.find((candidate) => candidate.element === type);
  if (!array) return null;
  const [items, index] = [borrowable(scope, array), remainder(scope, 4n)];
  const fetch = ([values, i]) =>
    i >= 0 && i < values.length ? give(values[i]) : panic("IndexOutOfBounds", i, BigInt(values.length));
  return acting(`copy(${items.text}[${index.text}])`, [items, index], fetch);
}

function explicitPanic(scope) {
  const message = expression(scope, STRING);
  const raising = acting(`panic(${message.text})`, [message], ([text]) => panic("RuntimeError", text));
  return choice(condition(scope), braced([asStatement(raising)]));
}

export const faulty = (scope, type) =>
  scope.features.faults && scope.chance.pick([division, overflow, element])(scope, type);

export function faultyStatement(scope) {
  if (!scope.features.faults) return null;
  const type = scope.chance.pick([INT, ...scope.types.flatMap((array) => array.element ?? [])]);
  const code = scope.chance.oneIn(4) ? null : faulty(scope, type);
  return asStatement(code ? told(scope, type, code) : explicitPanic(scope));
}

function catchArm(scope, type, fault) {
  const bound = (FAULTS[fault] ?? []).map((field) => ({ name: scope.chance.name("c"), type: field }));
  const code = block(declaring(scope, bound), type, { first: [(inside) => printing(inside, bound)] });
  return { fault, bound, code, text: `${variantPattern(fault, bound)} => ${code.text},` };
}

function catching(scope, type, body, faults) {
  const arms = faults.map((fault) => catchArm(shallow(scope), type, fault));
  const run = (environment) => {
    const stop = ({ fault, fields }) => {
      const arm = fault && arms.find((candidate) => [fault, "_"].includes(candidate.fault));
      return arm ? arm.code.run(bindingAll(environment, arm.bound, fields)) : null;
    };
    return within({ stop }, body.run(environment));
  };
  return { text: `${body.text} catch ${bracedText(arms.map(({ text }) => text))}`, run };
}

function finishing(scope, body) {
  const last = statementBlock(deeper(scope), { first: [printing] });
  const run = (environment) => within({ cleanup: () => last.run(environment) }, body.run(environment));
  return { text: `${body.text} finally ${last.text}`, run };
}

const riskyBlock = (scope, type) => block(scope, type, { among: scope.features.faults ? [faultyStatement] : [] });

export function tried(scope, type, body = riskyBlock) {
  const { chance, features } = scope;
  if (!features.catch && !features.finally) return null;
  const catches = features.catch && !(features.finally && chance.oneIn(3));
  let code = body(scope, type);
  if (catches) {
    const faults = someOf(chance, Object.keys(FAULTS));
    const isOpen = faults.length === 0 || (faults.length < Object.keys(FAULTS).length && !chance.oneIn(3));
    code = catching(scope, type, code, isOpen ? [...faults, "_"] : faults);
  }
  if (!catches || (features.finally && chance.oneIn(2))) code = finishing(scope, code);
  return { ...code, text: `(try ${code.text})` };
}
