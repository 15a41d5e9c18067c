// Files as people save them, through both command lines.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folderWith } from "../programs/support/native.mjs";
import { built, runLimited } from "../programs/support/plain.mjs";
import { BIN, bin, execute } from "./support.mjs";

const PROGRAM = 'fn main() {\n  // A café.\n  println(len("é\nb")); // out: 4\n}\n';
const PAGE = `\`\`\`affine\n${PROGRAM}\`\`\`\n`;
const COMMAND_LINES = { native: [built("affinescript")], npm: [process.execPath, BIN] };

const HARMLESS = {
  "a byte-order mark": (text) => `\uFEFF${text}`,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  tabs: (text) => text.replaceAll("  ", "\t"),
  "no final newline": (text) => text.trimEnd(),
};

const OTHER_ENCODINGS = {
  "UTF-16": (text) => Buffer.from(`\uFEFF${text}`, "utf16le"),
  "UTF-16 with the high byte first": (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
  "UTF-16 without a mark": (text) => Buffer.from(text.replaceAll("é", "e"), "utf16le"),
  "Latin-1": (text) => Buffer.from(text, "latin1"),
};

for (const [name, save] of Object.entries(HARMLESS)) {
  test(`${name} and a path beyond ASCII change nothing`, () => {
    const path = "café 个/é.affine";
    for (const [program, ...words] of Object.values(COMMAND_LINES)) {
      const cwd = folderWith({ [path]: save(PROGRAM) });
      assert.deepEqual(execute(program, [...words, "run", path], { cwd }), { status: 0, stdout: "4\n", stderr: "" });
      assert.equal(execute(program, [...words, "fmt", path], { cwd }).status, 0);
      assert.equal(readFileSync(join(cwd, path), "utf8"), PROGRAM);
    }
    assert.equal(bin(folderWith({ "é.md": save(PAGE) }), ["docs", "é.md"]).stdout, "1 passed, 0 failed\n");
  });
}

for (const [name, save] of Object.entries(OTHER_ENCODINGS)) {
  test(`${name} is refused by name`, () => {
    const folder = folderWith({ "a.affine": save(PROGRAM), "a.md": save(PAGE) });
    for (const args of [
      ["check", "a.affine"],
      ["fmt", "a.affine"],
      ["docs", "a.md"],
    ]) {
      const { status, stderr } = bin(folder, args);
      assert.notEqual(status, 0);
      assert.match(stderr, new RegExp(`saved as .*${name.split(" ")[0]}`));
    }
  });
}

for (const [name, command] of Object.entries(COMMAND_LINES)) {
  test(`a module that cannot be written in full leaves the old one whole: ${name}`, () => {
    const folder = folderWith({ "a.affine": "println((1.5, read_line()));", "a.wasm": "old" });
    const { status, stderr } = runLimited(folder, "-f 1", [...command, "build", "a.affine", "-o", "a.wasm"]);
    assert.equal(status, 2, stderr);
    assert.match(stderr, /cannot write `a.wasm`/);
    assert.equal(readFileSync(join(folder, "a.wasm"), "utf8"), "old");
    assert.deepEqual(readdirSync(folder).sort(), ["a.affine", "a.wasm"]);
  });
}
