// Each lesson's starter fails in the way that it states, and its solution passes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { buildOptionsFor, findFault, readPassages, run } from "affinescript-playground";
import { readLessons } from "../../web/catalogue.mjs";
import { recordingCanvas } from "./support/canvas.mjs";
import { build, compiler } from "./support/compilers.mjs";

const lessons = readLessons();

async function howItFails(source, check) {
  const { wasm, diagnostics } = compiler.compile(source, buildOptionsFor(check));
  if (wasm) return (await findFault(check, wasm)) && check.kind;
  const codes = diagnostics.filter(({ severity }) => severity === "error").map(({ code }) => code);
  return [...new Set(codes)].sort().join(" ");
}

for (const { id, prose, starter, solution, check, starterFails } of lessons) {
  test(`${id}: the starter fails, and the solution passes`, async () => {
    assert.equal(await howItFails(starter, check), starterFails);
    assert.equal(await howItFails(solution, check), null);
    assert.deepEqual(compiler.check(solution).diagnostics, []);
    assert.doesNotMatch(starter + solution, /\/\/ (starter|solution|out)\b/);
  });

  test(`${id}: the programs in the prose run`, async () => {
    const programs = readPassages(prose).filter(({ kind }) => kind === "code");
    assert.ok(programs.length > 0);
    for (const { text } of programs) {
      const { stderr, exitCode } = await run(build(text, { debug: true }), { canvas: recordingCanvas() });
      assert.deepEqual({ stderr, exitCode }, { stderr: "", exitCode: 0 });
      assert.deepEqual(compiler.check(text).diagnostics, []);
    }
  });
}

test("a wrong answer is told the first thing that is wrong with it", async () => {
  const faultOf = (check, source) => findFault(check, build(source, buildOptionsFor(check)));
  const output = { kind: "output", expected: "1\n2\n" };
  assert.equal(await faultOf(output, "println(1); println(3);"), "Line 2 should be `2`, but is `3`.");
  assert.equal(await faultOf(output, "println(1);"), "The output ends too soon: `2` should come next.");
  assert.equal(await faultOf(output, "for n in 1..4 { println(n); }"), "The output should end before `3`.");
  assert.match(await faultOf(output, 'println("1\\n2"); panic("oh");'), /^The program stopped early: panic at .*oh$/);
  const tests = { kind: "tests", names: ["adds"] };
  assert.equal(await faultOf(tests, "@test fn other() {}"), "The test `adds` is missing.");
  assert.match(await faultOf(tests, "@test fn adds() { assert_eq(1, 2); }"), /^The test `adds` fails: .*1 != 2$/);
});
