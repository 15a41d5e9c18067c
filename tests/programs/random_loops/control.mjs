// `try`, drops and handlers around code. Each arm resumes at most once, so plain calls and exceptions model them.
import { expression } from "../random/expressions.mjs";
import { declaring, deeper } from "../random/scope.mjs";
import { block, braced } from "../random/statements.mjs";
import { BOOL, INT } from "../random/types.mjs";
import { bracedText, catching, Jump, Unsuitable } from "../random/values.mjs";
import { loop } from "./loops.mjs";
import { without } from "./places.mjs";
import { Fault } from "./values.mjs";

export const CONTROL_LIBRARY = `pub effect Exchange { fn exchange(n: Int) -> Int; }

pub struct Guard { id: Int }

impl Drop for Guard {
  fn drop(mut self) { println(self.id); }
}`;

/** Runs the code, and then the clean-up on every way out that the program has. */
function finishing(frame, code, cleanUp) {
  try {
    code.run(frame);
  } catch (signal) {
    if (!(signal instanceof Unsuitable)) cleanUp(signal);
    throw signal;
  }
  cleanUp(null);
}

export function caught(body) {
  const run = (frame) => {
    try {
      body.run(frame);
    } catch (fault) {
      if (!(fault instanceof Fault)) throw fault;
      frame.output.lines.push(fault.shown);
    }
  };
  return { text: `try ${body.text} catch { fault => { println(fault); } }`, run };
}

const contents = (scope) => (scope.chance.oneIn(2) ? block(scope, null) : braced([loop(deeper(scope))]));

export function tried(scope) {
  if (!scope.hasTry) return null;
  const body = contents(scope);
  if (!scope.chance.oneIn(3)) return caught(body);
  const last = block({ ...scope, depth: 0, inLoop: false, returns: null, performs: false }, null);
  return {
    text: `try ${body.text} finally ${last.text}`,
    run: (frame) => finishing(frame, body, () => last.run(frame)),
  };
}

// A panic that nothing catches does not promise to run drops, so it remembers that it has passed one.
export function guarded(scope) {
  const id = expression({ ...scope, depth: 0 }, INT);
  const body = contents(scope);
  const run = (frame) => {
    const line = String(id.run(frame));
    finishing(frame, body, (signal) => {
      if (signal instanceof Fault) frame.output.hasDroppedInPanic = true;
      frame.output.lines.push(line);
    });
  };
  return { text: `{\n  let _guard = Guard { id: ${id.text} };${body.text.slice(1)}`, run };
}

export function performing(scope) {
  if (!scope.performs) return null;
  const argument = expression(scope, INT);
  return { text: `exchange(${argument.text})`, run: (frame) => frame.output.handler(argument.run(frame)) };
}

// An arm runs its statements, may give up, resumes with a reply, and may have more to do once that returns.
function armOf(scope) {
  const { chance } = scope;
  const name = chance.name("n");
  const inside = { ...declaring(scope, [{ name, type: INT }]), depth: 0, inLoop: false, returns: null };
  const before = block(inside, null);
  const givesUp = chance.oneIn(3) ? expression({ ...inside, depth: 1 }, BOOL) : null;
  const reply = expression(inside, INT);
  const after = chance.oneIn(3) ? block(inside, null) : null;
  const resuming = `resume(${reply.text})${after ? `; ${after.text}` : ""}`;
  const ending = givesUp ? `if (!${givesUp.text}) { ${resuming} }` : resuming;
  const text = `exchange(${name}) => ${bracedText([before.text, ending])}`;
  return { name, before, givesUp, reply, after, text };
}

// An arm runs outside its handler. Faults in arms are left to the generator of programs with effects.
function answering(arm, frame, outer, { label, pending }) {
  return (argument) => {
    const inner = frame.output.handler;
    frame.output.handler = outer;
    frame.variables[arm.name] = argument;
    try {
      arm.before.run(frame);
      if (arm.givesUp?.run(frame)) throw new Jump(label);
      const reply = arm.reply.run(frame);
      pending.push(argument);
      return reply;
    } catch (signal) {
      if (signal instanceof Fault) throw new Unsuitable();
      throw signal;
    } finally {
      frame.output.handler = inner;
    }
  };
}

// The arm and the body change different variables, so that no borrow in one conflicts with the other.
export function handled(scope) {
  if (!scope.hasHandlers) return null;
  const arms = new Set(scope.variables.filter(({ mutable }) => mutable && scope.chance.oneIn(3)));
  const arm = armOf(without(scope, (other) => (other.mutable ? !arms.has(other) : other.lent)));
  const inside = { ...without(scope, (other) => arms.has(other)), performs: true };
  const body = braced([loop({ ...inside, inLoop: false, returns: arm.after ? null : scope.returns })]);
  const run = (frame) => {
    const outer = frame.output.handler;
    const state = { label: Symbol(), pending: [] };
    frame.output.handler = answering(arm, frame, outer, state);
    try {
      catching(state.label, body, frame);
    } finally {
      frame.output.handler = outer;
    }
    for (const argument of state.pending.reverse()) {
      frame.variables[arm.name] = argument;
      arm.after?.run(frame);
    }
  };
  return { text: `handle (${body.text}) ${bracedText([arm.text])};`, run };
}
