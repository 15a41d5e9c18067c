// `emit html`, `emit latex` and `emit terminal`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compiler } from "../programs/support/compilers.mjs";
import { affinescript, folderWith } from "../programs/support/native.mjs";
import { allPrograms, format } from "./properties.mjs";

const ESCAPE = "\x1b";
const CONTROLS = /(?![\n\t])[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu;
const ALL_ASCII = String.fromCharCode(...Array(128).keys());
const AWKWARD = `/* ${ALL_ASCII}\n\n\\end{alltt} </pre> &lt; ^^5c */
let ω = "${ESCAPE}[2J\r \u009B \u202E é þ 😀 \${'\\''}";`;

const character = (code) => String.fromCodePoint(Number(code));
const decodeHtml = (text) => text.replace(/&#(\d+);/g, (_, code) => character(code));

// Each gives the text of a listing, and fails on any special character that is not part of known markup.
const READERS = {
  html(listing) {
    const [, body] = /^<style>[^<]*<\/style>\n<pre class="affine"><code>([ -~\n\t]*)<\/code><\/pre>\n$/.exec(listing);
    const text = body.replace(/<span class="affine-[a-z]+">([^<\n]+)<\/span>/g, "$1");
    assert.doesNotMatch(text, /[<>]|&(?!#\d+;)/);
    return decodeHtml(text);
  },
  latex(listing) {
    const [, body] = /\n\\begin\{alltt\}\n(.*)\\end\{alltt\}\n\\endgroup\n$/s.exec(listing);
    const text = body
      .replace(/\\symbol\{(\d+)\}/g, "\0$1;")
      .replace(/\\affineunicode\{(\w+)\}\{.\}/gsu, (_, code) => `\0${Number.parseInt(code, 16)};`)
      .replaceAll("\\textquotesingle{}", "\x0039;")
      .replaceAll("\\textasciigrave{}", "\x0096;")
      .replace(/\\affine[a-z]+\{([^{}\n]+)\}/g, "$1");
    assert.doesNotMatch(text, /[\\{}$&#^_%~"'`þ\u0100-\u{10FFFF}]/u);
    return text.replace(/\0(\d+);/g, (_, code) => character(code));
  },
  terminal: (listing) => listing.replace(new RegExp(`${ESCAPE}\\[\\d+m([^${ESCAPE}\n]+)${ESCAPE}\\[0m`, "g"), "$1"),
};

function withControlsShown(text) {
  return text.replace(CONTROLS, (control) => `\\u{${control.codePointAt(0).toString(16).toUpperCase()}}`);
}

const PROGRAMS = [...allPrograms(), { name: "awkward", source: AWKWARD }, { name: "empty", source: "" }];

for (const [stage, read] of Object.entries(READERS)) {
  test(`without its markup, ${stage} is the formatted text`, () => {
    for (const { name, source } of PROGRAMS) {
      assert.ok(read(compiler.emit(stage, source).text) === withControlsShown(format(source)), name);
    }
  });
}

for (const stage of ["formatted", ...Object.keys(READERS)]) {
  test(`emit ${stage} agrees with the library, and needs the file only to parse`, () => {
    const folder = folderWith({ good: AWKWARD, bad: "fn (" });
    const stdout = compiler.emit(stage, AWKWARD).text;
    assert.deepEqual(affinescript(folder, ["emit", stage, "good"]), { status: 0, stdout, stderr: "" });
    const refusal = affinescript(folder, ["emit", stage, "bad"]);
    assert.deepEqual([refusal.status, refusal.stdout], [1, ""]);
  });
}

function classesIn(source) {
  const classes = new Map();
  for (const [, name, text] of compiler.emit("html", source).text.matchAll(/"affine-(\w+)">([^<]+)/g)) {
    classes.set(name, `${classes.get(name) ?? ""} ${decodeHtml(text)}`.trim());
  }
  return Object.fromEntries(classes);
}

test("a token's class depends on its place", () => {
  const source = `
    effect Ask { fn ask() -> meters; } // why
    @test total fn run<T>(total: List<T>, with: Int) {
      handle total.first(t.0, |effect| 1.5) with { ask() => resume(Shape::Circle(m::area, "a\${with < 2}")) }
    }`;
  assert.deepEqual(classesIn(source), {
    keyword: "effect fn @test total fn handle with resume",
    type: "Ask meters T List T Int Shape",
    constructor: "Circle",
    function: "ask run first ask",
    number: "1.5 2",
    string: `"a\${ }"`,
    comment: "// why",
    operator: "-> => <",
  });
});
