// The command line, built with sanitizers, and scratch folders to run it in.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const REPOSITORY = fileURLToPath(new URL("../../..", import.meta.url));
const TOOL = resolve(REPOSITORY, process.env.BUILD ?? "build", process.env.TESTED ?? "sanitized", "affinescript");

// A sanitizer's usual status is 1, which would pass for "the program has errors".
const SANITIZER_STATUS = 86;
const SANITIZER_OPTIONS = `exitcode=${SANITIZER_STATUS}`;

const scratch = mkdtempSync(join(tmpdir(), "affinescript-test-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** A new folder that holds these files, and lasts until the tests end. */
export function folderWith(files) {
  const folder = mkdtempSync(join(scratch, "case-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** Runs the command line in a folder. A crash, a hang or a sanitizer's report fails the test. */
export function affinescript(folder, args, input = "") {
  const { status, stdout, stderr, error } = spawnSync(TOOL, args, {
    cwd: folder,
    input,
    encoding: "utf8",
    timeout: 120_000,
    maxBuffer: 1 << 28,
    env: { ...process.env, ASAN_OPTIONS: SANITIZER_OPTIONS, UBSAN_OPTIONS: SANITIZER_OPTIONS },
  });
  assert.ifError(error);
  assert.ok(status !== null && status !== SANITIZER_STATUS, `affinescript ${args.join(" ")} crashed:\n${stderr}`);
  return { status, stdout, stderr };
}

/** The module built from the source, or null if it has errors. The file has the name that the library gives it. */
export function buildNatively(source, { debug = false } = {}) {
  const folder = folderWith({ "main.affine": source });
  const flags = debug ? ["--debug"] : [];
  const { status, stderr } = affinescript(folder, ["build", "main.affine", "-o", "main.wasm", ...flags]);
  assert.ok(status === 0 || status === 1, `build ended with status ${status}:\n${stderr}`);
  return { wasm: status === 0 ? readFileSync(join(folder, "main.wasm")) : null, stderr };
}

export function checkNatively(source) {
  const { status, stdout } = affinescript(folderWith({ "main.affine": source }), ["check", "main.affine", "--json"]);
  return { status, diagnostics: JSON.parse(stdout).diagnostics };
}
