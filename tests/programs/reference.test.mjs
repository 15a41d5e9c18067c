// The library's reference is generated, and must keep up with the library.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { REPOSITORY } from "./support/native.mjs";

const SCRIPT = "compiler/std/generate-reference.mjs";
const REFERENCE = "docs/library.md";

test("the library's reference matches its doc comments", () => {
  const generated = execFileSync(process.execPath, [SCRIPT], { cwd: REPOSITORY, encoding: "utf8" });
  assert.ok(generated === readFileSync(join(REPOSITORY, REFERENCE), "utf8"), `run: node ${SCRIPT} > ${REFERENCE}`);
});
