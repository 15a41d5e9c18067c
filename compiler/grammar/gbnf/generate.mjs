// Writes the tree-sitter grammar as GBNF: node generate.mjs grammar.json > affinescript.gbnf
//
// llama.cpp follows every alternative at once, each with its own stack, so two that start alike would double its work
// at each level of nesting. Each rule written here is therefore one state of a deterministic automaton.
import { readFileSync } from "node:fs";
import { Automata, gbnfName, NAMED_TOKENS } from "./automaton.mjs";
import { anyOf, fromToken, unreservedName, wideClassRules } from "./tokens.mjs";

/**
 * @typedef {import("./automaton.mjs").State} State
 * @typedef {import("./automaton.mjs").Ending} Ending
 * @typedef {{ states: State[], ending: Ending, name: string, body: string }} Subset
 */

const grammar = JSON.parse(readFileSync(process.argv[2] ?? "", "utf8"));
/** @type {Map<string, Subset>} */
const subsets = new Map();

/** @type {(seeds: State[], ending: Ending) => string} */
function ruleFor(seeds, ending) {
  const reached = new Set(seeds);
  for (const state of reached) {
    for (const next of ending === "brace" ? [...state.free, ...state.afterBrace] : state.free) reached.add(next);
  }
  const states = [...reached].filter(({ isFinal, tokens, calls }) => isFinal || tokens.length + calls.length > 0);
  if (states.every((state) => state.isFinal)) return "";
  const key = `${ending === "word"} ${states.map(({ id }) => id).sort()}`;
  const subset = subsets.get(key) ?? { states, ending, name: `s${subsets.size}`, body: "" };
  subsets.set(key, subset);
  return subset.name;
}

/** @type {<Key, Value>(pairs: [Key, Value][]) => [Key, Value[]][]} */
function grouped(pairs) {
  const groups = new Map();
  for (const [key, value] of pairs) groups.set(key, [...(groups.get(key) ?? []), value]);
  return [...groups];
}

/** @type {(edges: State["tokens"], gap: string) => string[]} */
function tokenChoices(edges, gap) {
  const endings = new Map(edges.map(([token]) => [token.text, token.ending]));
  const targets = grouped(edges.map(([token, to]) => [token.text, to]));
  const byRule = grouped(targets.map(([text, states]) => [ruleFor(states, endings.get(text) ?? "mark"), text]));
  const choices = byRule.map(([rule, texts]) => `${anyOf(texts.sort())} ${rule}`.trim()).sort();
  return choices.length === 0 ? [] : [`${gap} ${anyOf(choices)}`];
}

/**
 * Callees that return to the same state become one, as a tuple, a section and a group do.
 * @type {(edges: State["calls"], ending: Ending) => string[]}
 */
function callChoices(edges, ending) {
  const byRule = grouped(grouped(edges).map(([callee, states]) => [ruleFor(states, callee.ending), callee.start]));
  return byRule.map(([rule, starts]) => `${ruleFor(starts, ending)} ${rule}`.trim()).sort();
}

/** @param {Subset} subset */
function bodyOf({ states, ending }) {
  const tokens = states.flatMap((state) => state.tokens);
  const touching = tokens.filter(([token]) => token.startsWord && ending === "word");
  const others = tokens.filter((edge) => !touching.includes(edge));
  const calls = callChoices(
    states.flatMap((state) => state.calls),
    ending,
  );
  const body = [...tokenChoices(others, "gap"), ...tokenChoices(touching, "space gap"), ...calls].join(" | ");
  return states.some((state) => state.isFinal) ? `(${body})?` : body;
}

/** @type {(text: string, names: Map<string, string>) => string} */
const renamed = (text, names) => text.replace(/\bs\d+\b/g, (name) => names.get(name) ?? name);

// Rules start as all alike, and are told apart by their bodies until that changes nothing.
function minimalNames() {
  let names = new Map([...subsets.values()].map(({ name }) => [name, "s0"]));
  for (let count = 0; ; ) {
    const alike = grouped([...subsets.values()].map(({ name, body }) => [renamed(body, names), name]));
    names = new Map(alike.flatMap(([, group], index) => group.map((name) => [name, `s${index}`])));
    if (alike.length === count) return names;
    count = alike.length;
  }
}

/**
 * What tree-sitter skips between tokens, and the tokens of src/scanner.c that have text.
 * @type {(file: string, expression: string) => string[]}
 */
function lexicalRules(file, expression) {
  const quoted = String.raw`[^"\\$] | escape | "$"+ ([^"\\${"$"}{] | escape)`;
  return [
    String.raw`root ::= "\uFEFF"? ${file} gap line-comment?`,
    "gap ::= space*",
    String.raw`space ::= ${fromToken(grammar.extras[0])} | line-comment [\r\n] | "/*" comment`,
    `comment ::= [^*/] comment | "*" comment-star | "/" comment-slash`,
    `comment-star ::= [^*/] comment | "*" comment-star | "/"`,
    `comment-slash ::= [^*/] comment | "*" comment comment | "/" comment-slash`,
    `plain-string ::= ["] (${quoted})* "$"* ["]`,
    `string ::= ["] (${quoted} | "$"+ "{" ${expression} gap "}")* "$"* ["]`,
    `escape ::= ${fromToken(grammar.rules.escape_sequence)}`,
  ];
}

function tokenRules() {
  const regular = [...Object.keys(NAMED_TOKENS), "line_comment"].filter((name) => !/^identifier$|string$/.test(name));
  const reserved = grammar.reserved.global.map((/** @type {{ value: string }} */ word) => word.value);
  return [
    ...regular.map((name) => `${gbnfName(name)} ::= ${fromToken(grammar.rules[name])}`),
    ...unreservedName(grammar.rules.identifier, reserved),
  ];
}

const automata = new Automata(grammar.rules);
const file = ruleFor([automata.callee("source_file").start], "mark");
const expression = ruleFor([automata.callee("_expression").start], "mark");
// Writing a body adds the subsets that it leads to, which this loop then reaches.
for (const subset of subsets.values()) subset.body = bodyOf(subset);

const rules = [
  ...lexicalRules(file, expression),
  ...[...subsets.values()].map(({ name, body }) => `${name} ::= ${body}`),
];
const lines = new Set(renamed(rules.join("\n"), minimalNames()).split("\n"));
console.log("# AffineScript, generated from its tree-sitter grammar. Do not edit.");
console.log([...lines, ...tokenRules(), ...wideClassRules()].join("\n"));
