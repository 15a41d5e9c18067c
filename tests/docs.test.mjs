// Holds every `affine` example in the README and the manual to the expectations in its comments.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { bin } from "./package/support.mjs";
import { buildWithBoth, compiler } from "./programs/support/compilers.mjs";
import { assertDiagnostics, readExpectations } from "./programs/support/expectations.mjs";
import { checkModule } from "./programs/support/module.mjs";
import { REPOSITORY } from "./programs/support/native.mjs";

const MANUAL = readdirSync(join(REPOSITORY, "docs")).filter((name) => name.endsWith(".md"));
const PAGES = ["README.md", ...MANUAL.map((name) => `docs/${name}`)];

const read = (page) => readFileSync(join(REPOSITORY, page), "utf8");

// A block that is only quoted, inside a longer fence, is no example.
const withoutQuotations = (text) => text.replace(/^````.*?^````$/gms, (quoted) => quoted.replace(/./g, ""));

function examplesIn(page) {
  const text = withoutQuotations(read(page));
  return [...text.matchAll(/^```affine\n(.*?)^```$/gms)].map((found) => ({
    name: `${page}:${text.slice(0, found.index).split("\n").length}`,
    source: found[1],
  }));
}

async function checkExample(source) {
  const expected = readExpectations(source);
  const { diagnostics } = compiler.check(source);
  assertDiagnostics(diagnostics, expected);
  assert.equal(diagnostics.length, expected.errors.length + expected.warnings.length, "a warning is not marked");
  if (expected.errors.length > 0) return;
  await checkModule(buildWithBoth(source, { debug: true }), expected);
}

const examples = PAGES.flatMap(examplesIn);
for (const { name, source } of examples) test(name, () => checkExample(source));

test("`affinescript docs` finds the same examples, and passes them all", () => {
  assert.deepEqual(bin(REPOSITORY, ["docs", "--strict", "--time-limit", "300", ...PAGES]), {
    status: 0,
    stdout: `${examples.length} passed, 0 failed\n`,
    stderr: "",
  });
});

test("links lead to files that exist", () => {
  for (const page of PAGES) {
    for (const [, target] of read(page).matchAll(/\]\(([\w./-]+)(?:#[\w-]+)?\)/g)) {
      assert.ok(existsSync(join(REPOSITORY, dirname(page), target)), `${page} links to ${target}`);
    }
  }
});
