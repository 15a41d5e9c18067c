// A program is a row of cases that share nothing, and the runs that it is put through.
import { Chance } from "../random/chance.mjs";
import { bracedText } from "../random/values.mjs";
import { BRIEF, FULL, randomCase } from "./cases.mjs";
import { CONTROL_LIBRARY } from "./control.mjs";
import { GENERIC_LIBRARY } from "./library.mjs";
import { edge } from "./numbers.mjs";
import { PROOF_LIBRARY } from "./proofs.mjs";
import { RANKED_LIBRARY } from "./ranked.mjs";
import { TYPE_LIBRARY } from "./types.mjs";

const TOOLKIT = [
  "pub fn read_number() -> Int = parse_int(read_line().unwrap()).unwrap();",
  CONTROL_LIBRARY,
  GENERIC_LIBRARY,
  PROOF_LIBRARY,
  RANKED_LIBRARY,
  TYPE_LIBRARY,
].join("\n\n");

// Each gives a way to import a case from its module, and what the case is then called.
const IMPORTS = [
  (module, name) => [`use ${module};`, `${module}::${name}`],
  (module, name) => [`use ${module} as ${name}_module;`, `${name}_module.${name}`],
  (module, name) => [`use ${module}::{${name} as run_${name}};`, `run_${name}`],
  (module, name) => [`use ${module}::*;`, name],
];

const fileText = (items) => `use toolkit::*;\n\n${items.join("\n\n")}\n`;

// The input gives `zero`, `seed`, and a bit for each case to run. Cases that are called in a loop are compiled as hot.
function mainText(names, isHot) {
  const calls = names.map((name, i) => `if (chosen & ${1 << i}) != 0 { ${name}(zero, seed); }`);
  return `fn main() ${bracedText([
    ...["zero", "seed", "chosen"].map((name) => `let ${name} = read_number();`),
    ...(isHot ? [`for _ in 0..min(chosen, 1) ${bracedText(calls)}`] : calls),
  ])}`;
}

// Some cases are modules of their own. Their names have the seed, so that programs can be bundled.
function filesOf(chance, seed, cases) {
  const modules = { "toolkit.affine": TOOLKIT };
  const [imports, names, rootItems] = [[], [], []];
  for (const { name, items } of cases) {
    if (chance.oneIn(5)) {
      const module = `seed${seed}_${name}`;
      const [line, calledAs] = chance.pick(IMPORTS)(module, name);
      modules[`${module}.affine`] = fileText(items);
      imports.push(line);
      names.push(calledAs);
    } else {
      rootItems.push(...items);
      names.push(name);
    }
  }
  return { source: fileText([...imports, ...rootItems, mainText(names, chance.oneIn(3))]), modules };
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
function randomInputs(chance, size) {
  const pushing = [
    [chance.pick([1n, -1n, 2n, 5n]), chance.pick([0n, 1n])],
    [0n, chance.pick([-1n, -2n, -4n, 3n, 9n])],
    [0n, edge(chance)],
  ];
  return [[0n, 0n], ...(size === BRIEF ? [chance.pick(pushing)] : pushing)];
}

function programOf(seed, count, size) {
  const chance = Chance.scattered(seed);
  // A `try` or a handler anywhere changes how a whole program is compiled.
  const features = { hasTry: chance.oneIn(3), hasHandlers: chance.oneIn(4) };
  const cases = Array.from({ length: count }, () => randomCase(chance, features, size));
  const runs = randomInputs(chance, size).flatMap((inputs) => runsWith(cases, inputs));
  return { ...filesOf(chance, seed, cases), runs };
}

export const randomProgram = (seed) => programOf(seed, 10, FULL);

/** One case with one step of work, which is cheap enough to check by the hundred thousand. */
export const briefProgram = (seed) => programOf(seed, 1, BRIEF);
