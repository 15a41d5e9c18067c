// The programs that benchmark effect handlers are right on small inputs, and leak nothing.
import assert from "node:assert/strict";
import { test } from "node:test";
import { EFFECT_TASKS, RESUME_TASKS, sourceOf } from "../bench/effects/tasks.mjs";
import { buildWithBoth } from "./support/compilers.mjs";
import { affinescript, folderWith } from "./support/native.mjs";

const TASKS = { ...EFFECT_TASKS, ...RESUME_TASKS, resume_last_by_hand: RESUME_TASKS.resume_last };

for (const [name, { small }] of Object.entries(TASKS)) {
  test(`${name} prints ${small.result} for ${small.input}`, () => {
    const source = sourceOf(name);
    buildWithBoth(source, { debug: true });
    const folder = folderWith({ "main.affine": source });
    const outcome = affinescript(folder, ["run", "main.affine", "--debug", "--", small.input]);
    assert.deepEqual(outcome, { status: 0, stdout: `${small.result}\n`, stderr: "" });
  });
}
