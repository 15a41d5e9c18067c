// The queries that editors read.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Query } from "web-tree-sitter";
import { CORNERS, PROGRAMS, read, spellings } from "./corpus.mjs";
import { language, parser } from "./parsers.mjs";

const load = (name) => new Query(language, read(`compiler/grammar/queries/${name}.scm`));
const highlights = load("highlights");

function capturesIn(query, source) {
  const tree = parser.parse(source);
  const captures = query.captures(tree.rootNode).sort((a, b) => a.patternIndex - b.patternIndex);
  const found = captures.map(({ name, node }) => ({ name, text: node.text }));
  tree.delete();
  return found;
}

const textsOf = (query, capture, source) =>
  capturesIn(query, source).flatMap(({ name, text }) => (name === capture ? [text] : []));

const everyOperator = "a *= b <= c; a /= b >= c; a %= d;";
const sources = [everyOperator, ...[...CORNERS, ...PROGRAMS].map(({ source }) => source)];
const captured = sources.flatMap((source) => capturesIn(highlights, source));

function assertHighlighted(texts, kinds) {
  const found = new Set(captured.filter(({ name }) => kinds.test(name)).map(({ text }) => text));
  assert.ok(texts.length > 0);
  assert.deepEqual(
    texts.filter((text) => !found.has(text)),
    [],
  );
}

test("every keyword is highlighted", () => {
  assertHighlighted(spellings("KEYWORD", "CONTEXTUAL"), /^(keyword|boolean|variable\.builtin)$/);
});

test("every operator and mark is highlighted", () => assertHighlighted(spellings("MARK"), /^(operator|punctuation)/));

test("a name is highlighted by its place", () => {
  const source = "@test fn area(shape: Shape) = math::sqrt(shape.side.abs()) + handle + Some(LIMIT);";
  const last = Object.fromEntries(capturesIn(highlights, source).map(({ name, text }) => [text, name]));
  const expected = {
    test: "attribute",
    area: "function",
    shape: "variable.parameter",
    Shape: "type",
    math: "module",
    sqrt: "function.call",
    side: "property",
    abs: "function.method",
    handle: "variable",
    Some: "constructor",
    LIMIT: "constant",
  };
  for (const [text, name] of Object.entries(expected)) assert.equal(last[text], name, text);
});

test("a mistake leaves the rest of the file highlighted", () => {
  assert.deepEqual(textsOf(highlights, "function", "fn a() { let x = ; f(1 +, 2) }\nfn b() {}"), ["a", "b"]);
});

test("bodies fold", () => assert.deepEqual(textsOf(load("folds"), "fold", "fn f() { 1 }"), ["{ 1 }"]));

test("brackets indent", () => {
  assert.deepEqual(textsOf(load("indents"), "indent", "fn f() { [1] }").sort(), ["()", "[1]", "{ [1] }"]);
});
