// The npm bin, held to the native command line.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folderWith } from "../programs/support/native.mjs";
import { BIN, BUILD, bin, execute } from "./support.mjs";

const FILES = {
  "dir é/main.affine":
    "use system;\nuse util;\nprintln(util::twice(21));\nprintln(read_line());\nprintln(system::arg_at(system::arg_count() - 1));\nexit(3);",
  "dir é/util.affine": "pub fn twice(n: Int) -> Int = n * 2;",
  "wrong.affine": 'let _é: Int = "one";',
  "warns.affine": 'let unused = 1;\nfor i in 0..30000 { println(i); }\npanic("enough");',
  "tests.affine": "@test fn good() {}\n@test fn bad() { assert_eq(1, 2); }",
  "untidy.affine": "fn   main( ){println( 1 );}",
  "latin1.affine": Buffer.from('println("caf\xE9");', "latin1"),
  "empty.affine": "",
};

function contentsOf(folder) {
  const names = readdirSync(folder).filter((name) => statSync(join(folder, name)).isFile());
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name))]));
}

for (const [status, ...args] of [
  [3, "run", "dir é/main.affine", "--", "--json", "é b"],
  [101, "run", "warns.affine"],
  [2, "run", "empty.affine"],
  [1, "test", "tests.affine"],
  [1, "check", "wrong.affine"],
  [1, "check", "latin1.affine", "--json"],
  [2, "check", "absent.affine"],
  [0, "build", "dir é/main.affine", "-o", "out.wasm"],
  [2, "build", "untidy.affine", "-o", "absent/out.wasm"],
  [0, "emit", "wat", "untidy.affine"],
  [0, "emit", "ui", "dir é/main.affine"],
  [1, "fmt", "--check", "untidy.affine"],
  [0, "fmt", "untidy.affine", "-"],
  [0, "explain", "e0301"],
  [0, "help"],
  [2, "frobnicate"],
]) {
  test(`affinescript ${args.join(" ")} does as the native one does`, () => {
    const [ours, theirs] = [folderWith(FILES), folderWith(FILES)];
    const input = "println( 2 );\n";
    const result = bin(ours, args, input);
    assert.equal(result.status, status, result.stderr);
    assert.deepEqual(result, execute(join(BUILD, "affinescript"), args, { cwd: theirs, input }));
    assert.deepEqual(contentsOf(ours), contentsOf(theirs));
  });
}

test("fmt keeps a file's permissions, and a symbolic link", () => {
  const folder = folderWith(FILES);
  chmodSync(join(folder, "untidy.affine"), 0o751);
  symlinkSync("untidy.affine", join(folder, "link.affine"));
  assert.equal(bin(folder, ["fmt", "link.affine"]).status, 0);
  assert.match(readFileSync(join(folder, "untidy.affine"), "utf8"), /^fn main\(\) \{/);
  assert.equal(statSync(join(folder, "untidy.affine")).mode & 0o777, 0o751);
  assert.ok(lstatSync(join(folder, "link.affine")).isSymbolicLink());
});

test("a program stops quietly when its reader has had enough", async () => {
  const cwd = folderWith({ "yes.affine": 'loop { println("y"); }' });
  const child = spawn(process.execPath, [BIN, "run", "yes.affine"], { cwd });
  await once(child.stdout, "data");
  child.stdout.destroy();
  assert.deepEqual(await once(child, "exit"), [141, null]);
});

test("serve gives the site to any origin, and says when its port is taken or is none", async (t) => {
  const server = spawn(process.execPath, [BIN, "serve", "--port", "0"]);
  t.after(() => server.kill());
  const [url, port] = /http:\/\/localhost:(\d+)\//.exec(await once(server.stdout, "data"));
  assert.match(await (await fetch(url)).text(), /<title>AffineScript Playground/);
  assert.equal((await fetch(`${url}embed.js`)).headers.get("access-control-allow-origin"), "*");
  for (const [words, message] of [
    [["--port", port], /already in use.*--port/],
    [["--port", "http"], /not a port\nusage:/],
    [["extra"], /extra.*\nusage:/],
  ]) {
    const { status, stderr } = bin(".", ["serve", ...words]);
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});
