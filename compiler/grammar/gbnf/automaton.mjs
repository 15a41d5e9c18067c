// Tree-sitter's rules as automata over tokens, in which recursion has become a loop or a call of another automaton.
import { fromToken } from "./tokens.mjs";

/**
 * @typedef {import("./tokens.mjs").Rule} Rule
 * @typedef {"word" | "brace" | "mark"} Ending what a token or a call ends with
 * @typedef {{ text: string, startsWord: boolean, ending: Ending }} Token
 * @typedef {{ start: State, ending: Ending }} Callee
 * @typedef {{ id: number, isFinal: boolean, free: State[], afterBrace: State[], tokens: [Token, State][],
 *   calls: [Callee, State][] }} State
 * @typedef {{ entry: State, exit: State }} Instance
 * @typedef {{ name: string, exit: State, open: Map<string, Instance>, leftmost: string[] }} Place
 *   the innermost rule and its exit, the rules being expanded, and those of them that have taken no token yet
 */

/**
 * The rules that are called rather than expanded, besides those in brackets: the recursive ones, and large ones that
 * stand in many places. Each has what it ends with, which is taken to be a word if it may be one.
 * @type {Record<string, Ending>}
 */
const CALLED = {
  _expression: "word",
  _head_expression: "word",
  _type: "word",
  _pattern: "word",
  _single_pattern: "word",
  _signature: "word",
  _lambda_signature: "word",
  _definition: "word",
  _block_like: "brace",
  _body: "mark",
  _let_target: "mark",
  lambda_parameters: "mark",
};
// These need to know whether their expression ended in a brace, which a call cannot tell them.
const EXPANDS_EXPRESSION = ["_unterminated", "_arm_body", "_body"];
// `_brace_end` covers all that `_block_end` does.
const DEAD_ENDS = ["_never", "_block_end"];
const ONLY_LOOK_AHEAD = ["_continues", "_body_ahead", "_size_ahead", "_generics_ahead"];
/** @type {Record<string, [startsWord: boolean, ending: Ending]>} */
export const NAMED_TOKENS = {
  identifier: [true, "word"],
  capitalized_identifier: [true, "word"],
  integer: [true, "word"],
  float: [true, "word"],
  char: [false, "mark"],
  string: [false, "mark"],
  _plain_string: [false, "mark"],
  _named_hole: [false, "word"],
};

/** @param {string} name */
export const gbnfName = (name) => name.replace(/^_/, "").replaceAll("_", "-");

/** @param {string} text */
function literal(text) {
  const startsWord = /^[\p{L}_]/u.test(text);
  /** @type {Ending} */
  const ending = startsWord ? "word" : text === "}" ? "brace" : "mark";
  return { text: JSON.stringify(text), startsWord, ending };
}

/** @type {(rule: Rule) => Rule} */
const bare = (rule) => (/^(PREC|FIELD)/.test(rule.type) ? bare(rule.content) : rule);

/** @type {(rule: Rule) => boolean} */
const opensList = ({ type, value }) => type === "STRING" && /^[([{<]$/.test(value);

/** @type {(rule: Rule) => string | undefined} */
function openingBracket(rule) {
  const { type, value, members } = bare(rule);
  if (opensList(bare(rule))) return value;
  const starts = type === "SEQ" ? members.slice(0, 1) : type === "CHOICE" ? members : [];
  return starts.every(openingBracket) ? starts.map(openingBracket)[0] : undefined;
}

export class Automata {
  #rules;
  #stateCount = 0;
  /** @type {Map<string, Callee>} */
  #callees = new Map();
  /** @type {Map<string, Instance>} */
  #instances = new Map();

  /** @param {Record<string, Rule>} rules */
  constructor(rules) {
    this.#rules = rules;
  }

  /** @param {string} name */
  callee(name) {
    const known = this.#callees.get(name);
    if (known) return known;
    const bracket = openingBracket(this.#rule(name));
    /** @type {Callee} */
    const callee = { start: this.#state(), ending: CALLED[name] ?? (bracket === "{" ? "brace" : "mark") };
    this.#callees.set(name, callee);
    const exit = { ...this.#state(), isFinal: true };
    this.#expand(name, callee.start, exit, { name, exit, open: new Map(), leftmost: [] });
    return callee;
  }

  /** @param {string} name */
  #rule(name) {
    const rule = this.#rules[name];
    if (!rule) throw new Error(`The GBNF generator does not know the token ${name}.`);
    return rule;
  }

  /** @returns {State} */
  #state() {
    return { id: this.#stateCount++, isFinal: false, free: [], afterBrace: [], tokens: [], calls: [] };
  }

  /**
   * Uses that go on to the same state share an instance. Otherwise each level of precedence would double the next.
   * @type {(name: string, from: State, to: State, place: Place) => void}
   */
  #expand = (name, from, to, place) => {
    const known = this.#instances.get(`${name} ${to.id}`);
    const instance = known ?? { entry: this.#state(), exit: this.#state() };
    from.free.push(instance.entry);
    if (known) return;
    this.#instances.set(`${name} ${to.id}`, instance);
    instance.exit.free.push(to);
    const open = new Map(place.open).set(name, instance);
    const inner = { name, exit: instance.exit, open, leftmost: [...place.leftmost, name] };
    this.#connect(this.#rule(name), instance.entry, instance.exit, inner);
  };

  /** @type {(name: string, from: State, to: State, place: Place) => unknown} */
  #refer = (name, from, to, place) => {
    const [token, open] = [NAMED_TOKENS[name], place.open.get(name)];
    if (token) return from.tokens.push([{ text: gbnfName(name), startsWord: token[0], ending: token[1] }, to]);
    if (name === "_brace_end") return from.afterBrace.push(to);
    if (ONLY_LOOK_AHEAD.includes(name)) return from.free.push(to);
    // Recursion on the left goes on from the rule's end, and on the right starts it again.
    if (open && place.leftmost.includes(name)) return open.exit.free.push(to);
    if (open && to === place.exit) return from.free.push(open.entry);
    // A section starts like any expression in parentheses, and has to be read as one until its operator.
    if (place.name === "_section") return from.calls.push([this.callee("_expression"), to]);
    const isExpanded = name === "_expression" && EXPANDS_EXPRESSION.includes(place.name);
    const isCalled = name in CALLED || place.name === "size" || openingBracket(this.#rule(name));
    return isCalled && !isExpanded ? from.calls.push([this.callee(name), to]) : this.#expand(name, from, to, place);
  };

  /** @type {(members: Rule[], from: State, to: State, place: Place) => void} */
  #sequence = (members, from, to, place) => {
    if (members.some((member) => DEAD_ENDS.includes(member.name))) return;
    // What stands between brackets is at the right end of no rule outside them.
    const later = { ...place, leftmost: [], open: members.some(opensList) ? new Map() : place.open };
    let state = from;
    for (const [index, member] of members.entries()) {
      const next = index === members.length - 1 ? to : this.#state();
      this.#connect(member, state, next, index === 0 ? place : later);
      state = next;
    }
  };

  /** @type {(content: Rule, from: State, to: State, place: Place) => void} */
  #repeat = (content, from, to, place) => {
    const [start, end] = [this.#state(), this.#state()];
    from.free.push(start);
    end.free.push(start, to);
    this.#connect(content, start, end, { ...place, leftmost: [] });
  };

  /** @type {(alias: Rule, from: State, to: State, place: Place) => unknown} */
  #rename = ({ content, value }, from, to, place) => {
    if (content.type !== "SYMBOL" || content.name in NAMED_TOKENS) return this.#connect(content, from, to, place);
    // The scanner's keywords are spelt by their aliases.
    const rule = this.#rules[content.name];
    if (!rule) return from.tokens.push([literal(value), to]);
    return this.#connect(openingBracket(rule) ? content : rule, from, to, place);
  };

  /** @type {(rule: Rule, from: State, to: State, place: Place) => unknown} */
  #connect = (wrapped, from, to, place) => {
    const rule = bare(wrapped);
    if (rule.type === "BLANK" || rule.type === "REPEAT") from.free.push(to);
    if (rule.type === "STRING") from.tokens.push([literal(rule.value), to]);
    if (rule.type === "PATTERN") from.tokens.push([{ text: fromToken(rule), startsWord: false, ending: "mark" }, to]);
    if (rule.type === "SYMBOL") this.#refer(rule.name, from, to, place);
    if (rule.type === "ALIAS") this.#rename(rule, from, to, place);
    if (rule.type === "SEQ") this.#sequence(rule.members, from, to, place);
    if (rule.type === "CHOICE") for (const member of rule.members) this.#connect(member, from, to, place);
    if (rule.type.startsWith("REPEAT")) this.#repeat(rule.content, from, to, place);
  };
}
