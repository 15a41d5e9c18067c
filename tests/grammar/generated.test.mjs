// The committed parser was generated from today's grammar.js. Running that file needs only the functions below, which
// build the rules as src/grammar.json records them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { read, spellings } from "./corpus.mjs";

const ADVICE = "compiler/grammar/src/ is out of date: run `make grammar`";
const BLANK = { type: "BLANK" };
const symbols = new Proxy({}, { get: (_, name) => ({ type: "SYMBOL", name }) });

function rule(value) {
  if (typeof value === "string") return { type: "STRING", value };
  if (!(value instanceof RegExp)) return value;
  return { type: "PATTERN", value: value.source, ...(value.flags && { flags: value.flags }) };
}

const wrapper = (type) => (content) => ({ type, content: rule(content) });
const group =
  (type) =>
  (...members) => ({ type, members: members.map(rule) });
const ranked =
  (type) =>
  (...given) => ({ ...wrapper(type)(given.at(-1)), value: given.length > 1 ? given[0] : 0 });

Object.assign(globalThis, {
  grammar: (definition) => definition,
  seq: group("SEQ"),
  choice: group("CHOICE"),
  optional: (content) => group("CHOICE")(content, BLANK),
  repeat: wrapper("REPEAT"),
  repeat1: wrapper("REPEAT1"),
  token: Object.assign(wrapper("TOKEN"), { immediate: wrapper("IMMEDIATE_TOKEN") }),
  prec: Object.assign(ranked("PREC"), { left: ranked("PREC_LEFT"), right: ranked("PREC_RIGHT") }),
  field: (name, content) => ({ ...wrapper("FIELD")(content), name }),
  alias: (content, to) => ({ ...wrapper("ALIAS")(content), named: typeof to !== "string", value: to.name ?? to }),
  RustRegex: class {
    constructor(value) {
      this.type = "PATTERN";
      this.value = value;
    }
  },
});

const { default: written } = await import("../../compiler/grammar/grammar.js");
const generated = JSON.parse(read("compiler/grammar/src/grammar.json"));

test("grammar.json matches grammar.js", () => {
  const expected = {
    word: written.word(symbols).name,
    rules: Object.fromEntries(Object.entries(written.rules).map(([name, build]) => [name, rule(build(symbols))])),
    extras: written.extras(symbols).map(rule),
    externals: written.externals(symbols),
    conflicts: written.conflicts(symbols).map((set) => set.map(({ name }) => name)),
    reserved: { global: written.reserved.global().map(rule) },
  };
  for (const [key, value] of Object.entries(expected)) {
    assert.deepEqual(generated[key], JSON.parse(JSON.stringify(value)), ADVICE);
  }
});

test("the reserved words are the lexer's", () => assert.deepEqual(written.reserved.global(), spellings("KEYWORD")));
