// The programs that benchmark generated code agree with their C versions on small inputs, and leak nothing.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { KERNELS, pathOf } from "../bench/code/kernels.mjs";
import { buildWithBoth } from "./support/compilers.mjs";
import { affinescript, folderWith } from "./support/native.mjs";

for (const [name, { small, checksum }] of Object.entries(KERNELS)) {
  test(`${name} prints ${checksum} for ${small}`, () => {
    const source = readFileSync(pathOf(`${name}.affine`), "utf8");
    buildWithBoth(source, { debug: true });
    const folder = folderWith({ "main.affine": source });
    const outcome = affinescript(folder, ["run", "main.affine", "--debug", "--", String(small)]);
    assert.deepEqual(outcome, { status: 0, stdout: `${checksum}\n`, stderr: "" });
  });
}
