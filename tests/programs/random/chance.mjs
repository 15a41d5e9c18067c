// Seeded choices: one seed always gives one program.
import { createHash } from "node:crypto";

export class Chance {
  #state;
  #names = 0;

  constructor(seed) {
    this.#state = BigInt(seed);
  }

  /** The first choices of nearby seeds are alike, and those decide a program's features, so the seed is hashed. */
  static scattered(seed) {
    return new Chance(createHash("sha256").update(String(seed)).digest().readBigUInt64BE());
  }

  // Knuth's linear congruential generator for MMIX, of which only the high bits are good.
  below(bound) {
    this.#state = BigInt.asUintN(64, this.#state * 6364136223846793005n + 1442695040888963407n);
    return Number(this.#state >> 33n) % bound;
  }

  oneIn(odds) {
    return this.below(odds) === 0;
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  several(fewest, most, make) {
    return Array.from({ length: fewest + this.below(most - fewest + 1) }, (_, index) => make(index));
  }

  /** Tries makers at random until one applies, which it shows by returning something. */
  attempt(makers, ...args) {
    for (;;) {
      const made = this.pick(makers)(...args);
      if (made) return made;
    }
  }

  name(prefix) {
    return `${prefix}${this.#names++}`;
  }
}
