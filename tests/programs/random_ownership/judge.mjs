// Decides, along every path at once, that a piece of program is valid. It may refuse a valid one, never the reverse.
//
// The compiler asks how long a reference is live. This goes forwards instead: a conflicting access spoils whatever
// holds the loan, and the fault is to use that afterwards. Checking an expression gives the loans that its value holds.
import { FOLLOW } from "./places.mjs";

export const FAULTS = ["moved", "conflicting", "dangling", "pinned"];

const overlap = (one, other) => one.startsWith(other) || other.startsWith(one);
const isBehind = (loan, path) => loan.path.startsWith(path) && loan.path.includes(FOLLOW, path.length);
const join = (all) => new Map(all.flatMap((facts) => [...facts]));

export class Judge {
  faults = new Set();
  // What may hold here: that a path is unusable, for a reason among FAULTS, or that a holder has a loan of a path.
  #facts = new Map();
  #jumps = [];
  #declared = [];

  /** A judge that goes on from here without changing this one. */
  fork() {
    const judge = new Judge();
    judge.#facts = new Map(this.#facts);
    return judge;
  }

  #add(fact) {
    this.#facts.set(`${fact.reason} ${fact.holder} ${fact.exclusive} ${fact.path}`, fact);
  }

  #forget(test) {
    for (const [key, fact] of this.#facts) if (test(fact)) this.#facts.delete(key);
  }

  #spoil(path, reads, reason) {
    for (const loan of this.#facts.values()) {
      const conflicts = loan.holder && overlap(loan.path, path) && (loan.exclusive || !reads);
      if (conflicts) this.#add({ reason, path: `${loan.holder}.` });
    }
  }

  // Replacing a reference does nothing to what it pointed to.
  #overwrite(path, reason) {
    this.#forget((fact) => fact.holder && isBehind(fact, path));
    this.#spoil(path, false, reason);
    this.#forget((fact) => (fact.holder ? `${fact.holder}.` === path : fact.path.startsWith(path)));
  }

  /** The fact that forbids this use of the place, if any does. */
  obstacle({ path }, how) {
    for (const fact of this.#facts.values()) {
      if (fact.reason && overlap(fact.path, path) && !(how === "assign" && fact.path.startsWith(path))) return fact;
    }
    return null;
  }

  #insistUsable(place, how) {
    const fact = this.obstacle(place, how);
    if (fact) this.faults.add(`${fact.reason} ${fact.path}`);
  }

  /** `how` is "read", "change" or "move". */
  use(place, how) {
    this.#insistUsable(place, how);
    const loans = [...this.#facts.values()].filter(({ holder }) => holder === place.root);
    this.#spoil(place.path, how === "read", "conflicting");
    if (how === "move" && place.pinned) this.faults.add(`pinned ${place.path}`);
    else if (how === "move") this.#add({ reason: "moved", path: place.path });
    return loans;
  }

  borrow(place, exclusive) {
    const inherited = this.use(place, exclusive ? "change" : "read");
    return place.behindShared ? inherited : [...inherited, { path: place.path, exclusive }];
  }

  assign(place, loans = []) {
    this.#insistUsable(place, "assign");
    this.#overwrite(place.path, "conflicting");
    for (const loan of loans) if (!isBehind(loan, place.path)) this.#add({ ...loan, holder: place.root });
  }

  declare(place, loans) {
    this.#declared.push(place.path);
    this.assign(place, loans);
  }

  #ending(paths, facts) {
    this.#facts = facts;
    for (const path of paths) this.#overwrite(path, "dangling");
    return facts;
  }

  #insistOutlive(loans, ends) {
    for (const { path } of loans) if (ends(path) && !path.includes(FOLLOW)) this.faults.add(`dangling ${path}`);
  }

  scoped(body) {
    const [declared, jumps] = [this.#declared.length, this.#jumps.length];
    const loans = body() ?? [];
    const [paths, facts] = [this.#declared.splice(declared), this.#facts];
    for (const jump of this.#jumps.slice(jumps)) this.#ending(paths, jump.facts);
    this.#ending(paths, facts);
    const ends = (lent) => paths.some((path) => lent.startsWith(path));
    this.#insistOutlive(loans, ends);
    return loans.filter(({ path }) => !ends(path));
  }

  either(bodies) {
    const before = this.#facts;
    const outcomes = bodies.map((body) => {
      this.#facts = new Map(before);
      return { loans: body() ?? [], facts: this.#facts };
    });
    this.#facts = join(outcomes.map(({ facts }) => facts));
    return outcomes.flatMap(({ loans }) => loans);
  }

  jump(kind, loans = []) {
    this.#insistOutlive(loans, () => true);
    this.#jumps.push({ kind, facts: this.#facts });
    this.#facts = new Map();
  }

  mayJump(kind) {
    this.either([() => this.jump(kind), () => {}]);
  }

  /** Repeats a turn until it teaches nothing new. The only way out is a "break". */
  loop(turn) {
    const first = this.#jumps.length;
    for (let known = -1; this.#facts.size > known; ) {
      const before = new Map(this.#facts);
      known = before.size;
      turn();
      this.#facts = join([before, this.#facts, ...this.#arrivals(first, "continue")]);
    }
    this.#facts = join(this.#arrivals(first, "break"));
    this.#jumps.length = first;
  }

  #arrivals(first, kind) {
    return this.#jumps.slice(first).flatMap((jump) => (jump.kind === kind ? [jump.facts] : []));
  }
}
