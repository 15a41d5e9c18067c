// A program is a row of cases that share nothing, and the runs that it is put through.
import { Chance } from "../random/chance.mjs";
import { bracedText } from "../random_effects/nodes.mjs";
import { randomCase } from "./cases.mjs";
import { CONTROL_LIBRARY } from "./control.mjs";
import { edge } from "./numbers.mjs";

const CASES = 10;

// The input gives `zero`, `seed`, and a bit for each case to run. Cases that are called in a loop are compiled as hot code.
function mainText(cases, isHot) {
  const calls = cases.map(({ name }, i) => `if (chosen & ${1 << i}) != 0 { ${name}(zero, seed); }`);
  return `fn main() ${bracedText([
    ...["zero", "seed", "chosen"].map((name) => `let ${name} = parse_int(read_line().unwrap()).unwrap();`),
    ...(isHot ? [`for _ in 0..min(chosen, 1) ${bracedText(calls)}`] : calls),
  ])}`;
}

// A run takes cases until one panics, so that a panic hides none of the others.
function runsWith(cases, [zero, seed]) {
  const runs = [];
  for (const [i, one] of cases.entries()) {
    const outcome = one.outcome({ zero, seed });
    if (!outcome) continue;
    const { chosen, stdout } = runs.length > 0 && !runs.at(-1).panic ? runs.pop() : { chosen: 0, stdout: "" };
    runs.push({ chosen: chosen | (1 << i), stdout: stdout + outcome.stdout, panic: outcome.panic });
  }
  return runs.map(({ chosen, ...expected }) => ({ stdin: `${zero}\n${seed}\n${chosen}\n`, ...expected }));
}

// All but the first push some of the indices and sums in a case over their limits.
function randomInputs(chance) {
  return [
    [0n, 0n],
    [chance.pick([1n, -1n, 2n, 5n]), chance.pick([0n, 1n])],
    [0n, chance.pick([-1n, -2n, -4n, 3n, 9n])],
    [0n, edge(chance)],
  ];
}

export function randomProgram(seed) {
  const chance = new Chance(seed);
  // A `try` or a handler anywhere changes how a whole program is compiled.
  const features = { hasTry: chance.oneIn(3), hasHandlers: chance.oneIn(4) };
  const cases = Array.from({ length: CASES }, () => randomCase(chance, features));
  const items = [CONTROL_LIBRARY, ...cases.flatMap((one) => one.items), mainText(cases, chance.oneIn(3))];
  const runs = randomInputs(chance).flatMap((inputs) => runsWith(cases, inputs));
  return { source: `${items.join("\n\n")}\n`, cases, runs };
}
