// What programs mean: a machine whose whole state is a stack of frames.
//
// An action is a function that takes the machine and gives the next action. A frame may have:
//   next(value)      the action for a value that comes back to it
//   stop(signal)     the action for a jump or a fault that ends there
//   cleanup(frame)   the action to run on every way out
//   id, value        the identity and contents of a mutable variable
// No frame is ever changed. A continuation is a slice of the stack, so each resumption has its own copy of the
// variables inside it and shares those outside.
import { insist, readPath, replacePath } from "../random/values.mjs";

const FUEL = 40_000;

export const within = (frame, action) => (machine) => {
  machine.stack.push(frame);
  return action;
};

export const chain = (action, next) => within({ next }, action);

export const give = (value) => (machine) => {
  const frame = machine.stack.pop();
  if (frame.cleanup) return chain(frame.cleanup(frame), () => give(value));
  return frame.next ? frame.next(value) : give(value);
};

/** The signal is `{ target, value }` for a jump and `{ fault, fields }` for a panic. */
export const unwind = (signal) => (machine) => {
  const frame = machine.stack.pop();
  if (frame.cleanup) return chain(frame.cleanup(frame), () => unwind(signal));
  return frame.stop?.(signal) ?? unwind(signal);
};

export const panic = (fault, ...fields) => unwind({ fault, fields });

/** Gives the values of the actions, which run in order. */
export function all([first, ...rest]) {
  return first ? chain(first, (value) => chain(all(rest), (values) => give([value, ...values]))) : give([]);
}

/** Runs `body(target)`. A jump to that target ends it with the jump's value. */
export const labelled = (body) => () => {
  const target = Symbol();
  return within({ stop: (signal) => (signal.target === target ? give(signal.value) : null) }, body(target));
};

export const print = (line) => (machine) => {
  machine.lines.push(line);
  return give();
};

/** Runs `body(cell)` with a new mutable variable. A cell is `{ id, path }`, and may stand for a part of one. */
export const withCell = (frame, body) => () => {
  const id = Symbol();
  return within({ ...frame, id }, body({ id, path: [] }));
};

export const partOf = ({ id, path }, steps) => ({ id, path: [...path, ...steps] });

export const load = ({ stack }, { id, path }) => readPath(stack.findLast((frame) => frame.id === id).value, path);

export const store = (cell, value) => (machine) => {
  const index = machine.stack.findLastIndex(({ id }) => id === cell.id);
  const frame = machine.stack[index];
  machine.stack[index] = { ...frame, value: replacePath(frame.value, cell.path, value) };
  return give();
};

/** The lines that the action prints. It must end soon, and not in a panic. */
export function linesOf(start) {
  const machine = { stack: [{ next: () => null, stop: () => insist(false) }], lines: [], kept: [] };
  for (let action = start, fuel = FUEL; action; action = action(machine)) insist(fuel-- > 0);
  // The language does not say exactly when the last copy of a lambda goes, so no cleanup may depend on that.
  insist(machine.kept.every(({ isSettled, hasCleanup }) => isSettled || !hasCleanup));
  return machine.lines;
}
