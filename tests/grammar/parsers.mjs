// The two parsers, each reduced to a list of its items and expressions with their places.
import { resolve } from "node:path";
import { Language, Parser } from "web-tree-sitter";
import { compiler } from "../programs/support/compilers.mjs";
import { REPOSITORY } from "../programs/support/native.mjs";
import { indexer } from "./corpus.mjs";

await Parser.init();
export const language = await Language.load(
  resolve(REPOSITORY, process.env.BUILD ?? "build", "tree-sitter-affinescript.wasm"),
);
export const parser = new Parser().setLanguage(language);

// The only errors that a grammar may miss. Each is about a value or a size, not about the order of tokens.
const BEYOND_A_GRAMMAR = [
  /does not fit in an `Int`|too large for a `Float`/,
  /invalid Unicode escape/,
  /than the limit of/,
  /not valid UTF-8/,
];

/** Whether the compiler's parser accepts the text, or undefined if all that it finds is beyond a grammar. */
export function verdictOf({ text, diagnostics }) {
  if (text !== null) return true;
  const isExcused = ({ message }) => BEYOND_A_GRAMMAR.some((kind) => kind.test(message));
  return diagnostics.every(isExcused) ? undefined : false;
}

// A kind of `emit ast`, or several, and the types of node that stand for it.
const COUNTERPARTS = {
  MODULE: "module_header",
  USE: "use_item",
  FUNCTION: "function_item",
  "ALIAS ENUM": "type_item enum_item",
  STRUCT: "struct_item",
  CONST: "const_item",
  TRAIT: "trait_item",
  IMPL: "impl_item",
  EFFECT: "effect_item",
  NAME: "name_expression",
  "LITERAL INTERPOLATION": "integer float char boolean string",
  HOLE: "hole",
  GROUP: "parenthesized_expression",
  OPERATORS: "binary_expression",
  BLOCK: "block",
  LET_IN: "let_expression",
};
const SAME_NAME =
  `TUPLE ARRAY REPEAT RECORD UNARY BORROW RANGE SECTION CALL MEMBER INDEX SLICE PROPAGATE REMOVE TRANSMUTE
  LAMBDA IF MATCH WHILE LOOP FOR BREAK CONTINUE RETURN HANDLE TRY UNSAFE`.split(/\s+/);
for (const kind of SAME_NAME) COUNTERPARTS[kind] = `${kind.toLowerCase()}_expression`;
COUNTERPARTS.ASSIGN = "assignment_expression";

const LABELS = new Map(
  Object.entries(COUNTERPARTS).flatMap(([kinds, types]) => `${kinds} ${types}`.split(" ").map((name) => [name, kinds])),
);

function readTree(listing, indexOf) {
  const nodes = [];
  const open = [];
  for (const [, indent, kind, ...place] of listing.matchAll(/^( *)(\w+)[^\n]* @(\d+):(\d+)-(\d+):(\d+)$/gm)) {
    const [line, column, endLine, endColumn] = place.map(Number);
    const depth = indent.length / 2;
    const node = { kind, start: indexOf(line, column), end: indexOf(endLine, endColumn), children: [] };
    node.parent = open[depth - 1];
    node.parent?.children.push(node);
    open[depth] = node;
    nodes.push(node);
  }
  return nodes;
}

// The compiler uses the nodes of expressions for some things that are none.
function isMerePart(node) {
  const { kind, parent } = node;
  if (parent.kind.startsWith("PATTERN_") || (parent.kind === "UNARY" && isMerePart(parent))) return true;
  if (parent.kind === "INTERPOLATION") return parent.children.indexOf(node) % 2 === 0;
  if (kind === "BORROW") return parent.kind === "BORROW" && parent.start === node.start;
  if (kind !== "NAME") return false;
  if (parent.kind === "REST") return parent.parent.kind === "TYPE_RECORD";
  if (parent.kind === "FIELD" || parent.kind === "HANDLER_ARM") return parent.start === node.start;
  return ["NAME", "TYPE_NAME", "USE", "IMPORT", "MODULE", "RECORD"].includes(parent.kind);
}

// A run of operators is one node to the compiler, and a node for each operator to the grammar.
function placesOfNode({ kind, start, end, children }) {
  const ends = kind === "OPERATORS" ? children.slice(1).map((operand) => operand.end) : [end];
  return ends.map((each) => `${LABELS.get(kind)} ${start}-${each}`);
}

function compilerPlaces(listing, source) {
  const nodes = readTree(listing, indexer(source));
  return nodes.filter((node) => LABELS.has(node.kind) && !isMerePart(node)).flatMap(placesOfNode);
}

// The compiler has no node for an `else if`, for the number in `t.0` or `x:1`, or for the brackets of a `where`.
const WITHOUT_COUNTERPART = /^(if_expression alternative|member_expression member|(quantity|refined_type) null)$/;

function hasCounterpart(type, parent, field) {
  if (!LABELS.has(type)) return false;
  if (field === "pattern" || /pattern|binding|negative/.test(parent)) return false;
  return type === "block" || !WITHOUT_COUNTERPART.test(`${parent} ${field}`);
}

function collectPlaces(cursor, places) {
  const parent = cursor.nodeType;
  if (!cursor.gotoFirstChild()) return places;
  do {
    const type = cursor.nodeType;
    if (cursor.nodeIsNamed && hasCounterpart(type, parent, cursor.currentFieldName)) {
      places.push(`${LABELS.get(type)} ${cursor.startIndex}-${cursor.endIndex}`);
    }
    collectPlaces(cursor, places);
  } while (cursor.gotoNextSibling());
  cursor.gotoParent();
  return places;
}

function grammarPlaces(tree) {
  const cursor = tree.walk();
  const places = collectPlaces(cursor, []);
  cursor.delete();
  return places;
}

function difference(tree, source) {
  const emitted = compiler.emit("ast", source);
  const verdict = verdictOf(emitted);
  if (verdict === false && !tree.rootNode.hasError) return `only the compiler says: ${emitted.diagnostics[0].message}`;
  if (verdict !== true) return null;
  if (tree.rootNode.hasError) return "only the grammar finds an error";
  const [expected, actual] = [new Set(compilerPlaces(emitted.text, source)), new Set(grammarPlaces(tree))];
  const missing = [...expected].find((place) => !actual.has(place));
  if (missing) return `only the compiler has ${missing}`;
  const extra = [...actual].find((place) => !expected.has(place));
  return extra ? `only the grammar has ${extra}` : null;
}

/** A line for each text on which the two parsers disagree. */
export function disagreements(texts) {
  const found = [];
  for (const { name, source } of texts) {
    const tree = parser.parse(source);
    const reason = difference(tree, source);
    tree.delete();
    if (reason) found.push(`${name}: ${reason}`);
  }
  return found;
}
