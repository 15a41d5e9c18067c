// Every diagnostic code has an explanation with a wrong and a mended program. tests/docs.test.mjs runs those too.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { explain, readExplanations } from "affinescript-playground";
import { compiler } from "./support/compilers.mjs";
import { affinescript, folderWith, REPOSITORY } from "./support/native.mjs";

const read = (path) => readFileSync(join(REPOSITORY, path), "utf8");
const ENUMERATOR = /^ {2}(?:(E)RROR|(W)ARNING)_\w+ = (?:FIRST_WARNING \+ )?(\d+),/gm;
const CODES = Array.from(
  read("compiler/base/diagnostic.h").matchAll(ENUMERATOR),
  ([, error, warning, number]) => (error ?? warning) + number.padStart(4, "0"),
);
const WRONG_ENCODING = "E0005";
const COMPILER_FAULT = "E0999";

// A comment that is just a file's name starts that file.
function codesOf(source, encoding) {
  const files = source.split(/^(?=\/\/ \w+\.affine$)/m).map((text) => {
    const name = /^\/\/ (\w+\.affine)$/m.exec(text)?.[1] ?? "main.affine";
    return [name, Buffer.from(text, encoding)];
  });
  return compiler.compile(Object.fromEntries(files)).diagnostics.map(({ code }) => code);
}

test("there is one explanation for each code, and no other", () => {
  assert.deepEqual(
    readExplanations(read("docs/errors.md")).map(({ code }) => code),
    CODES,
  );
});

for (const code of CODES.filter((code) => code !== COMPILER_FAULT)) {
  test(`the wrong program for ${code} gives just that, and the mended one nothing`, async () => {
    const { passages } = await explain(code);
    assert.equal(passages.map(({ kind }) => kind).join(), "prose,code,prose,code");
    const [, wrong, , mended] = passages.map(({ text }) => text);
    assert.deepEqual(codesOf(wrong, code === WRONG_ENCODING ? "latin1" : "utf8"), [code]);
    assert.deepEqual(codesOf(mended, "utf8"), []);
  });
}

test("the command line gives the same words as the library", async () => {
  const words = (text) => text.trim().split(/\s+/);
  for (const code of [CODES[0], COMPILER_FAULT, CODES.at(-1).toLowerCase()]) {
    const { title, passages } = await explain(code);
    const { status, stdout } = affinescript(REPOSITORY, ["explain", code]);
    const expected = [`${code.toUpperCase()}:`, title, ...passages.map(({ text }) => text)].join(" ");
    assert.deepEqual([status, words(stdout)], [0, words(expected)]);
  }
});

test("an unknown code has no explanation", async () => {
  assert.equal(await explain("E030"), null);
  for (const args of [["E030"], [""], [], ["E0301", "E0302"]]) {
    const { status, stdout, stderr } = affinescript(REPOSITORY, ["explain", ...args]);
    assert.deepEqual({ status, stdout }, { status: 2, stdout: "" });
    assert.match(stderr, /^affinescript: /);
  }
});

test("errors end with a line that points to the first one's explanation, and warnings do not", () => {
  const check = (source) => affinescript(folderWith({ "main.affine": source }), ["check", "main.affine"]).stderr;
  assert.match(check("fn f() { let unused = 1; }\nfn g() { x; }\nfn h(n) {}"), /`affinescript explain E0201`\.\n$/);
  assert.doesNotMatch(check("let unused = 1;"), /explain/);
});
