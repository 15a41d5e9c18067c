// Tree-sitter's tokens as GBNF expressions.

/** @typedef {{ type: string, name: string, value: string, content: Rule, members: Rule[] }} Rule */

const ASCII_END = 0x80;
const UNICODE_END = 0x110000;
const REGEX_PIECE = /\[(?:\\.|[^\]])*\]|\\p\{\w+\}|\{\d+,\d+\}|\\?./g;

/**
 * The part of each character class that is beyond ASCII, with the name of its rule. These are long, so they are shared.
 * @type {Map<string, string>}
 */
const wideClasses = new Map();

/** @param {number} code */
function spell(code) {
  const character = String.fromCodePoint(code);
  if (/\w/.test(character)) return character;
  const [letter, width] = code < 0x100 ? ["x", 2] : code < 0x10000 ? ["u", 4] : ["U", 8];
  return `\\${letter}${code.toString(16).padStart(width, "0")}`;
}

/** @type {(isMember: (character: string) => boolean, from: number, to: number) => string} */
function rangesOf(isMember, from, to) {
  let ranges = "";
  for (let code = from; code < to; code++) {
    if (!isMember(String.fromCodePoint(code))) continue;
    const first = code;
    while (code + 1 < to && isMember(String.fromCodePoint(code + 1))) code++;
    ranges += first === code ? spell(code) : `${spell(first)}-${spell(code)}`;
  }
  return ranges;
}

/**
 * In Rust's syntax, `[a--b]` is `a` without `b`.
 * @param {string} piece
 */
function membership(piece) {
  const [first, ...removed] = piece.includes("--")
    ? piece
        .slice(1, -1)
        .split("--")
        .map((set) => `[${set}]`)
    : [piece];
  const pattern = new RegExp(`^${removed.map((set) => `(?!${set})`).join("")}${first}$`, "u");
  return (/** @type {string} */ character) => pattern.test(character);
}

/** @param {string} piece */
function wideClass(piece) {
  if (!/\\[pu]|^\[\^/.test(piece)) return [];
  if (!wideClasses.has(piece)) wideClasses.set(piece, `unicode-${wideClasses.size}`);
  return [wideClasses.get(piece)];
}

export function wideClassRules() {
  return [...wideClasses].map(
    ([piece, name]) => `${name} ::= [${rangesOf(membership(piece), ASCII_END, UNICODE_END)}]`,
  );
}

/** @type {(piece: string, except?: string[]) => string} */
function characterClass(piece, except = []) {
  const isMember = membership(piece);
  const ascii = `[${rangesOf((character) => isMember(character) && !except.includes(character), 0, ASCII_END)}]`;
  return anyOf([ascii, ...wideClass(piece)]);
}

/** @param {unknown[]} choices */
export const anyOf = (choices) => (choices.length === 1 ? `${choices[0]}` : `(${choices.join(" | ")})`);

/**
 * The two notations have the same groups and repetitions, so only what matches a character needs rewriting.
 * @param {string} source
 */
function fromRegex(source) {
  const pieces = source.match(REGEX_PIECE) ?? [];
  return pieces
    .map((piece) => (/^[()|*+?{]/.test(piece) ? piece : ` ${characterClass(piece)}`))
    .join("")
    .trim();
}

/**
 * @param {Rule} rule
 * @returns {string}
 */
export function fromToken(rule) {
  if (rule.type === "STRING") return JSON.stringify(rule.value);
  if (rule.type === "PATTERN") return fromRegex(rule.value);
  if (rule.type === "SEQ") return rule.members.map(fromToken).join(" ");
  if (rule.type !== "CHOICE") return fromToken(rule.content);
  const written = rule.members.filter((member) => member.type !== "BLANK").map(fromToken);
  return `(${written.join(" | ")})${written.length < rule.members.length ? "?" : ""}`;
}

/**
 * GBNF cannot subtract, so a name either leaves the tree of reserved words at some letter, or stops short of one.
 * @param {Rule} identifier a first character, and a repeated one
 * @param {string[]} reserved
 */
export function unreservedName(identifier, reserved) {
  const [first = "", further = ""] = identifier.value.match(REGEX_PIECE) ?? [];
  /** @type {(prefix: string) => string} */
  const after = (prefix) => {
    const longer = reserved.filter((word) => word.startsWith(prefix) && word !== prefix);
    const letters = [...new Set(longer.map((word) => word.charAt(prefix.length)))];
    const leaving = `${characterClass(prefix ? further : first, letters)} name-rest`;
    const choices = [leaving, ...letters.map((letter) => `"${letter}" ${after(prefix + letter)}`)];
    return `(${choices.join(" | ")})${prefix && !reserved.includes(prefix) ? "?" : ""}`;
  };
  return [`identifier ::= ${after("")}`, `name-rest ::= ${characterClass(further)}*`];
}
