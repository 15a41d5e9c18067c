// Holds every test program and example to the expectations in its comments (see support/expectations.mjs).
// To run some of them: node --test --test-name-pattern=patterns/ tests/programs/programs.test.mjs
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertSameBytes, build, buildWithBoth, compiler } from "./support/compilers.mjs";
import { assertDiagnostics, readExpectations } from "./support/expectations.mjs";
import { checkModule } from "./support/module.mjs";
import { buildNatively, checkNatively, REPOSITORY } from "./support/native.mjs";
import { assertValidText } from "./support/validate.mjs";

function programsIn(folder) {
  return readdirSync(join(REPOSITORY, folder), { recursive: true })
    .filter((name) => name.endsWith(".affine"))
    .sort()
    .map((name) => ({ name: `${folder}/${name}`, source: readFileSync(join(REPOSITORY, folder, name), "utf8") }));
}

// These move no line or column, so they must not change one byte of the result.
function encodingsOf(source) {
  return Object.entries({
    "a byte-order mark": `\uFEFF${source}`,
    "CRLF line ends": source.replaceAll("\n", "\r\n"),
    "no final newline": source.trimEnd(),
  });
}

function withTabs(source) {
  return source.replace(/^( {2})+/gm, (indent) => "\t".repeat(indent.length / 2));
}

function checkDiagnostics(source, expected) {
  const native = checkNatively(source);
  assertDiagnostics(native.diagnostics, expected);
  assert.equal(native.status, expected.errors.length > 0 ? 1 : 0);
  assert.deepEqual(compiler.compile(source).diagnostics, native.diagnostics);
  for (const variant of [withTabs(source), ...encodingsOf(source).map(([, text]) => text)]) {
    assertDiagnostics(compiler.check(variant).diagnostics, expected);
  }
}

function checkRejected(source) {
  assert.equal(buildNatively(source).wasm, null);
  assert.equal(compiler.compile(source).wasm, null);
}

async function checkAccepted(source, expected) {
  await checkModule(buildWithBoth(source, { debug: true }), expected);
  const wasm = buildWithBoth(source);
  await checkModule(wasm, expected);
  await checkModule(build(source, { keepChecks: true }), expected);
  await checkModule(build(source, { unoptimised: true, debug: true }), expected);
  assertValidText(compiler.emit("wat", source).text);
  for (const [change, variant] of encodingsOf(source)) {
    assertSameBytes(build(variant), wasm, `the module is different with ${change}`);
  }
  await checkModule(build(withTabs(source)), expected);
}

async function checkProgram(source) {
  const expected = readExpectations(source);
  checkDiagnostics(source, expected);
  await (expected.errors.length > 0 ? checkRejected(source) : checkAccepted(source, expected));
}

for (const { name, source } of programsIn("tests/programs")) test(name, () => checkProgram(source));

// The files of the front end are modules of one program, which bootstrap.test.mjs builds.
const examples = programsIn("examples").filter(({ name }) => !name.startsWith("examples/bootstrap/"));

for (const { name, source } of examples) {
  test(name, async () => {
    await checkProgram(source);
    assert.match(source, /^\/\/ [A-Z]/, "an example starts with its title");
    assert.deepEqual(compiler.check(source).diagnostics, [], "an example has no warnings");
  });
}
