// `affinescript fmt`, and what it does to files.
import assert from "node:assert/strict";
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { affinescript, folderWith } from "../programs/support/native.mjs";

const TIDY = "fn main() { println(1); }\n";
const FILES = { tidy: TIDY, untidy: "fn main(){println(1);}", marked: `\uFEFF${TIDY}`, broken: "fn main( {" };
const SILENT = { status: 0, stdout: "", stderr: "" };

function contentsOf(folder) {
  return Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]));
}

test("fmt rewrites only the files that change, and leaves nothing else behind", () => {
  const folder = folderWith(FILES);
  const before = statSync(join(folder, "tidy"));
  assert.deepEqual(affinescript(folder, ["fmt", "tidy", "untidy", "marked"]), SILENT);
  const after = statSync(join(folder, "tidy"));
  assert.deepEqual([after.ino, after.mtimeMs], [before.ino, before.mtimeMs]);
  assert.deepEqual(contentsOf(folder), { ...FILES, untidy: TIDY, marked: TIDY });
});

test("fmt keeps a file's permissions, and a symbolic link", () => {
  const folder = folderWith(FILES);
  chmodSync(join(folder, "untidy"), 0o751);
  symlinkSync("untidy", join(folder, "link"));
  assert.deepEqual(affinescript(folder, ["fmt", "link"]), SILENT);
  assert.ok(lstatSync(join(folder, "link")).isSymbolicLink());
  assert.equal(statSync(join(folder, "untidy")).mode & 0o777, 0o751);
  assert.equal(contentsOf(folder).untidy, TIDY);
});

test("fmt --check names the files that differ, and changes none", () => {
  const folder = folderWith(FILES);
  assert.deepEqual(affinescript(folder, ["fmt", "--check", "tidy"]), SILENT);
  const result = affinescript(folder, ["fmt", "untidy", "tidy", "--check", "marked"]);
  assert.deepEqual(result, { status: 1, stdout: "untidy\nmarked\n", stderr: "" });
  assert.deepEqual(contentsOf(folder), FILES);
});

for (const [name, expected, message] of [
  ["broken", 1, /^error\[E0101\]: .*\n {2}--> broken:1:/],
  ["absent", 2, /^affinescript: cannot read `absent`/],
]) {
  test(`fmt reports a file that is ${name}, and goes on to the next`, () => {
    const folder = folderWith(FILES);
    const { status, stderr } = affinescript(folder, ["fmt", name, "untidy"]);
    assert.equal(status, expected);
    assert.match(stderr, message);
    assert.deepEqual(contentsOf(folder), { ...FILES, untidy: TIDY });
  });
}

test("fmt - is a filter", () => {
  const folder = folderWith({});
  assert.deepEqual(affinescript(folder, ["fmt", "-"], FILES.untidy), { ...SILENT, stdout: TIDY });
  assert.deepEqual(affinescript(folder, ["fmt", "-"], TIDY), { ...SILENT, stdout: TIDY });
  assert.deepEqual(affinescript(folder, ["fmt", "--check", "-"], FILES.untidy), {
    status: 1,
    stdout: "-\n",
    stderr: "",
  });
  const { status, stdout } = affinescript(folder, ["fmt", "-"], FILES.broken);
  assert.deepEqual({ status, stdout }, { status: 1, stdout: "" });
});

test("fmt changes nothing after bad usage", () => {
  const folder = folderWith(FILES);
  for (const args of [[], ["--check"], ["untidy", "--chek"]]) {
    const { status, stderr } = affinescript(folder, ["fmt", ...args]);
    assert.equal(status, 2);
    assert.match(stderr, /usage:/);
  }
  assert.deepEqual(contentsOf(folder), FILES);
});
