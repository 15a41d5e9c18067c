// What ownership leaves in the IR, and the facts that the command line gives.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compiler } from "./support/compilers.mjs";
import { affinescript, folderWith } from "./support/native.mjs";

const LOCK = `struct Lock { id: Int }
impl Drop for Lock { fn drop(mut self) { println(self.id); } }
`;

// These programs have no `Bool` variable, so a variable of one byte can only be a flag.
function flagsIn(body) {
  const { text } = compiler.emit("ir", `${LOCK}pub fn work(n: Int, a: Int) { let mut a = Lock { id: a }; ${body} }`);
  const work = text.split(/^fn /m).find((code) => code.startsWith("work#"));
  return new Set(work.match(/\$\d+: byte/g)).size;
}

for (const [name, body, flags] of [
  ["is never moved", "println(n);", 0],
  ["is always moved", "a; println(n);", 0],
  ["is moved on both branches", "if n > 0 { a; } else { println(1); a; } println(n);", 0],
  ["is moved on a branch that returns", "if n > 0 { a; return; } println(n);", 0],
  ["is moved on one of the last branches", "if n > 0 { a; } else { println(n); }", 0],
  ["is moved and revived on each turn", "for id in 0..n { a; a = Lock { id }; } println(n);", 0],
  ["is moved on one branch", "if n > 0 { a; } println(n);", 1],
  ["is moved on one branch beside another", "let _b = Lock { id: 2 }; if n > 0 { a; } println(n);", 1],
  ["has one field moved on one branch", "let t = (a, Lock { id: 2 }); if n > 0 { t.1; } println(n);", 1],
]) {
  test(`a variable that ${name} has ${flags ? "a" : "no"} drop flag`, () => assert.equal(flagsIn(body), flags));
}

test("`emit ownership` gives the library's facts", () => {
  const source = `${LOCK}fn main() { let a = Lock { id: 1 }; let r = &a; if r.id > 0 { a; } println(2); }`;
  const { status, stdout } = affinescript(folderWith({ "main.affine": source }), ["emit", "ownership", "main.affine"]);
  assert.equal(status, 0);
  const { variables } = JSON.parse(stdout);
  assert.deepEqual(variables, compiler.ownership(source).variables);
  assert.deepEqual(
    variables.map((variable) => `${variable.function} ${variable.name}`),
    ["drop self", "main a", "main r"],
  );
});
