// What handling, performing and resuming mean. A program is unsuitable where the language leaves the outcome open.
//
// Beyond what the machine knows of, a frame may be marked with:
//   arms         it is a handler, with `{ effect, operation, mentionsResume, isKept, run }` for each arm
//   isResource   it holds a resource, unless its value is null
//   loan         it lends the variable with this id exclusively, or a part of it if `lendsPart`
//   resumption   it holds this `resume`, and its value says whether that has been called
//   copiedAt     it has been part of a continuation, at whose capture this many `resume`s had been kept
//   isBarrier    the frames above it are being abandoned
import { insist } from "../random/values.mjs";
import { chain, give, panic, store, unwind, withCell, within } from "./machine.mjs";

const RESUMED_TWICE = "cannot resume twice: that would copy a resource, a linear value or a `mut` borrow";

const isWaiting = ({ resumption, value }) => resumption && !value;
const holdsResource = ({ isResource, value }) => isResource && value !== null;

function needsCleanup(frame) {
  if (frame.resumption) return isWaiting(frame) && frame.resumption.hasCleanup;
  return frame.isResource ? holdsResource(frame) : Boolean(frame.cleanup);
}

const lendsOwnVariable = (frames) => frames.some(({ loan }) => loan && frames.some(({ id }) => id === loan));

// A waiting arm may stand on top of its computation, so a copy of the arm may be a copy of that too.
const withWaiting = (frames) =>
  frames.flatMap((frame) => (isWaiting(frame) ? [frame, ...withWaiting(frame.resumption.frames)] : [frame]));

export const handling = (arms, body, returned) => () => {
  const handler = Symbol();
  const stop = ({ target, arm, values }) => (target === handler ? arm.run(values) : null);
  return within({ handler, arms, next: returned, stop }, body);
};

/** Unwinds a continuation that was never resumed. Its cleanups may not reach outside it, nor end the unwinding. */
export const abandon = (resumption) => (machine) => {
  if (!resumption.hasCleanup) return give();
  resumption.isSettled = true;
  const stop = ({ target }) => {
    insist(target === resumption);
    return give();
  };
  machine.stack.push({ stop }, { isBarrier: true, next: () => insist(false) }, ...resumption.frames.slice(1));
  return unwind({ target: resumption });
};

export const resume = (resumption, value) => (machine) => {
  const { frames, isSettled, moment } = resumption;
  insist(!machine.stack.some(({ handler }) => handler === frames[0].handler));
  if (isSettled) {
    if (frames.some(holdsResource)) return panic("RuntimeError", RESUMED_TWICE);
    const copied = withWaiting(frames);
    insist(!copied.some(holdsResource) && !lendsOwnVariable(copied) && !copied.some(({ lendsPart }) => lendsPart));
  }
  resumption.isSettled = true;
  machine.stack.push(...frames.map((frame) => ({ ...frame, copiedAt: moment })));
  return give(value);
};

// Unless it is kept, `resume` goes at the end of its arm. Each copy of the arm has its own.
function runHolding(resumption, arm, values) {
  const cleanup = (frame) => (isWaiting(frame) ? abandon(resumption) : give());
  return withCell({ resumption, value: false, cleanup }, (called) =>
    arm.run(values, { call: (value) => chain(store(called, true), () => resume(resumption, value)) }),
  );
}

export const perform = (effect, operation, values) => (machine) => {
  const matches = (arm) => arm.effect === effect && arm.operation === operation;
  const index = machine.stack.findLastIndex(({ arms, isBarrier }) => isBarrier || arms?.some(matches));
  const { handler, arms } = machine.stack[index];
  insist(handler);
  const arm = arms.find(matches);
  if (!arm.mentionsResume) return unwind({ target: handler, arm, values });
  const frames = machine.stack.splice(index);
  const moment = machine.kept.length;
  const resumption = { frames, moment, hasCleanup: frames.some(needsCleanup), isSettled: false };
  if (!arm.isKept) return runHolding(resumption, arm, values);
  machine.kept.push(resumption);
  return arm.run(values, { resumption, call: (value) => resume(resumption, value) });
};
