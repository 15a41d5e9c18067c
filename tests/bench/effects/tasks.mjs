// The programs of this folder, each with what it prints for a small and for a large input.
import { readFileSync } from "node:fs";

const task = (small, large) => ({
  small: { input: String(small[0]), result: String(small[1]) },
  large: { input: String(large[0]), result: String(large[1]) },
});

/** The tasks of the public suite effect-handlers/effect-handlers-bench. */
export const EFFECT_TASKS = {
  countdown: task([5, 0], [200_000_000, 0]),
  fibonacci_recursive: task([5, 5], [42, 267_914_296]),
  product_early: task([5, 0], [100_000, 0]),
  iterator: task([5, 15], [40_000_000, 800_000_020_000_000]),
  nqueens: task([5, 10], [12, 14_200]),
  generator: task([5, 57], [25, 67_108_837]),
  tree_explore: task([5, 946], [16, 1005]),
  triples: task([10, 779_312], [300, 460_212_934]),
  parsing_dollars: task([10, 55], [20_000, 200_010_000]),
  resume_nontail: task([5, 37], [10_000, 860]),
  handler_sieve: task([10, 17], [60_000, 171_848_738]),
};

/** Handlers that stand in for a construct which needs none. The results are those of the versions without one. */
export const RESUME_TASKS = {
  resume_last: task([10, 1_920_556], [200_000_000, 2_511_836]),
  resume_each: task([10, 6_042_273], [50_000_000, 7_009_121]),
  resume_kept: task([10, 6_042_273], [50_000_000, 7_009_121]),
  generator: task([5, 57], [20, 2_097_130]),
};

export function sourceOf(name) {
  return readFileSync(new URL(`${name}.affine`, import.meta.url), "utf8");
}
