// Looks at the optimised IR of a program, and holds what it does to the unoptimised build's.
import assert from "node:assert/strict";
import { run } from "affinescript-playground";
import { build, compiler } from "../programs/support/compilers.mjs";

// The program reads `n` when it runs, so nothing about it can be folded.
const programOf = (items, call) => `${items}\nfn main() { let n = parse_int(arg_at(1)).unwrap(); println(${call}); }`;

async function outcomeOf(source, n, options) {
  const { stdout, stderr } = await run(build(source, { debug: true, ...options }), { args: [String(n)] });
  return (stdout + stderr.replace(/^panic at \S+ /, "")).trim();
}

/**
 * Checks what `call` prints for each `n`, in both builds. Gives the IR of the functions named `f`, which includes the
 * loops that were taken out of it.
 */
export async function optimised(items, call, expected) {
  const source = programOf(items, call);
  for (const [n, printed] of Object.entries(expected)) {
    for (const unoptimised of [true, false]) assert.equal(await outcomeOf(source, n, { unoptimised }), printed);
  }
  return functionsOf(source, "f");
}

export function functionsOf(source, name) {
  const listed = compiler.emit("ir", source).text.split("\n\n");
  const found = listed.filter((code) => code.startsWith(`fn ${name}#`) && !code.includes(' export "'));
  assert.ok(found.length > 0, `the listing has no \`${name}\``);
  return found.join("\n");
}

export const count = (code, pattern) => code.match(new RegExp(pattern, "g"))?.length ?? 0;

/** The bodies of the loops that have no other inside. */
export function innermostLoops(code) {
  const loops = [...code.matchAll(/^( +)loop L\d+\n(?=(.*?)^\1end$)/gms)].map((found) => found[2]);
  return loops.filter((body) => !body.includes("loop L"));
}
