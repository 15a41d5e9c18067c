// Holds the tree-sitter grammar to the compiler's parser: the same texts pass, with the same items and expressions.
import assert from "node:assert/strict";
import { test } from "node:test";
import { CORNERS, mutations, PROGRAMS } from "./corpus.mjs";
import { disagreements } from "./parsers.mjs";

function assertAgreement(texts) {
  const found = disagreements(texts);
  assert.ok(found.length === 0, found.join("\n"));
}

test("every program and example", () => assertAgreement(PROGRAMS));
test("the corners of the syntax", () => assertAgreement(CORNERS));
test("mutations of the programs", () => assertAgreement(mutations(PROGRAMS, 3000)));
