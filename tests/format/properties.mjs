// What must hold of the formatter on any source that parses.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { compiler } from "../programs/support/compilers.mjs";
import { REPOSITORY } from "../programs/support/native.mjs";

export function format(source) {
  const { text } = compiler.format(source);
  if (text === null) assert.fail(`it cannot be formatted:\n${compiler.renderDiagnostics()}`);
  return text;
}

/** The syntax tree without its positions, or null if there is a syntax error. */
export function treeOf(source) {
  return compiler.emit("ast", source).text?.replace(/ @[\d:-]+$/gm, "") ?? null;
}

/** Every program of the repository that parses. */
export function allPrograms() {
  return ["tests/programs", "tests/format/golden", "examples", "compiler/std"]
    .flatMap((folder) => readdirSync(join(REPOSITORY, folder), { recursive: true }).map((name) => `${folder}/${name}`))
    .filter((name) => name.endsWith(".affine"))
    .sort()
    .map((name) => ({ name, source: readFileSync(join(REPOSITORY, name), "utf8") }))
    .filter(({ source }) => treeOf(source) !== null);
}

function endOfComment(source, start) {
  const marks = source.startsWith("//", start) ? /(?=[\r\n])|$/g : /\/\*|\*\//g;
  marks.lastIndex = start;
  for (let depth = 0; ; ) {
    const [mark] = marks.exec(source);
    depth += { "": 0, "/*": 1, "*/": -1 }[mark];
    if (depth === 0) return marks.lastIndex;
  }
}

/** The tokens and comments, each as its `kind`, its `text` and the white `space` before it. The last is `END`. */
export function piecesOf(source) {
  const pieces = [];
  const whiteSpace = /\s*/y;
  let offset = 0;
  for (const [, tokenKind, quoted] of compiler.emit("tokens", source).text.matchAll(/^\S+ (\w+) ([^\n]*)/gm)) {
    for (let kind; kind !== tokenKind; ) {
      whiteSpace.lastIndex = offset;
      const [space] = whiteSpace.exec(source);
      const start = whiteSpace.lastIndex;
      kind = source.startsWith("//", start) || source.startsWith("/*", start) ? "COMMENT" : tokenKind;
      offset = kind === "COMMENT" ? endOfComment(source, start) : start + JSON.parse(quoted).length;
      pieces.push({ kind, space, text: source.slice(start, offset) });
    }
  }
  return pieces;
}

function withoutCommas(source) {
  const pieces = piecesOf(source);
  return pieces
    .map(({ kind, space, text }, index) => ({
      kind,
      text: text.trimEnd(),
      startsLine: index === 0 || space.includes("\n"),
      endsLine: pieces[index + 1]?.space.includes("\n"),
    }))
    .filter(({ kind }) => kind !== "COMMA");
}

// Each comment lies between the same tokens, and still starts or ends its line if it did.
function assertSameComments(source, formatted) {
  const [before, after] = [source, formatted].map(withoutCommas);
  assert.equal(after.length, before.length);
  before.forEach(({ kind, text, startsLine, endsLine }, index) => {
    assert.equal(after[index].text, text);
    if (kind !== "COMMENT") return;
    assert.ok(!startsLine || after[index].startsLine, `${text} no longer starts its line`);
    assert.ok(!endsLine || after[index].endsLine, `${text} no longer ends its line`);
    assert.ok(!text.startsWith("//") || startsLine === after[index].startsLine, `${text} has left its line`);
  });
}

/** Gives the formatted text. */
export function assertFormatsFaithfully(source) {
  const formatted = format(source);
  assert.equal(treeOf(formatted), treeOf(source));
  assertSameComments(source, formatted);
  assert.equal(format(formatted), formatted);
  return formatted;
}
