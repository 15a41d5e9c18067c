// Programs are valid by construction because each statement is kept only if the judge finds no fault in it.
// A program's `mischief` names one kind of fault that is wanted, and the one fault that was then let through.
import { firstSuitable, insist } from "../random/values.mjs";

const TRIES = 12;

/** Like `Chance.attempt`, but there may be nothing to make, as when no variable is left to borrow. */
export function attempt(scope, makers, ...args) {
  return firstSuitable(() => scope.chance.pick(makers)(scope, ...args), TRIES);
}

function tolerates({ chance, mischief }, fault) {
  if (mischief.wanted && fault.startsWith(mischief.wanted) && chance.oneIn(3)) {
    Object.assign(mischief, { wanted: null, allowed: fault });
  }
  return fault === mischief.allowed;
}

/** The scope with the facts that hold after these nodes. */
export function after(scope, ...nodes) {
  const judge = scope.judge.fork();
  for (const node of nodes) node.check(judge);
  return { ...scope, judge };
}

/** A node from one of the makers, and the scope after it. */
export function vetted(outer, makers) {
  const vet = (make) => () => {
    const node = make(outer);
    insist(node);
    const scope = after(outer, node);
    return [...scope.judge.faults].every((fault) => tolerates(outer, fault)) && { node, scope };
  };
  return attempt(outer, makers.map(vet));
}
