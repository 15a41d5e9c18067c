// Mistakes with open records that show only once a caller has chosen the row, and so only in a build.
import assert from "node:assert/strict";
import { test } from "node:test";
import { buildNatively } from "./support/native.mjs";

const UNDO = "total fn undo(a: {..r}) -> {..r} = #{ t: 2, ..a } \\ t;";
const SECOND_FIELD = /E0308.*a second field `t`/;

for (const [name, source, words] of [
  ["a removed field does not come back from the row", `${UNDO} println(undo(#{ t: 1 }));`, SECOND_FIELD],
  ["nor does it in a constant", `${UNDO} const T: Int = undo(#{ t: 1 }).t; println(T);`, SECOND_FIELD],
  [
    "a struct's own impl does not show what is left of it",
    `struct Task { id: Int, run: () -> () }
     impl Show for Task { fn show(ref self) -> String = ""; }
     fn log(item: {id: Int, ..r}) { println(item \\ id); }
     log(Task { id: 1, run: || () });`,
    /E0401/,
  ],
]) {
  test(name, () => {
    const { wasm, stderr } = buildNatively(source);
    assert.equal(wasm, null);
    assert.match(stderr, words);
  });
}
