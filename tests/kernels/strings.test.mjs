import assert from "node:assert/strict";
import { test } from "node:test";
import { Program, SITE, seeded } from "./host.mjs";

const program = new Program();
const { kernels } = program;

test("strings compare bytewise", () => {
  const random = seeded(4);
  for (let round = 0; round < 5000; round++) {
    const common = Array(random.below(20)).fill(97);
    const [a, b] = [0, 1].map(() => [
      ...common,
      ...Array.from({ length: random.below(3) }, () => random.pick([0, 255])),
    ]);
    const order = Buffer.compare(Buffer.from(a), Buffer.from(b));
    assert.equal(kernels.string_compare(program.string(a), program.string(b)), order);
    assert.equal(kernels.string_equal(program.string(a), program.string(b)), Number(order === 0));
  }
});

test("every scalar value is encoded and decoded", () => {
  const scalars = Array.from({ length: 0x110000 }, (_, code) => code).filter((code) => code >> 11 !== 0xd800 >> 11);
  const string = scalars.reduce((grown, code) => kernels.string_append_char(grown, code), program.string());
  let [offset, expected] = [0, ""];
  for (const code of scalars) {
    assert.equal(kernels.string_decode(string, BigInt(offset), SITE), code);
    offset += Buffer.byteLength(String.fromCodePoint(code));
    expected += String.fromCodePoint(code);
  }
  assert.ok(program.take(string) === expected);
});

test("decoding panics on a bad offset and on bytes that are not UTF-8", () => {
  for (const offset of [-1n, 2n, 2n ** 32n]) {
    const decode = () => kernels.string_decode(program.string("ab"), offset, SITE);
    program.assertPanics(decode, `index out of bounds: ${offset} of 2`);
  }
  const [stray, truncated] = [
    ["80", "bf80", "ff", "f888808080"],
    ["c3", "e282", "f09f98", "c328", "e228a1"],
  ];
  const [overlong, notScalar] = [
    ["c080", "c1bf", "e09fbf", "f08fbfbf"],
    ["eda080", "edbfbf", "f4908080"],
  ];
  for (const hex of [...stray, ...truncated, ...overlong, ...notScalar]) {
    program.assertPanics(
      () => kernels.string_decode(program.string(Buffer.from(hex, "hex")), 0n, SITE),
      "invalid UTF-8",
    );
  }
});

test("a quoted string has the escapes that make it read back", () => {
  const quoted = (text, encoding) =>
    program.take(kernels.string_append_quoted(program.string(), program.string(text)), encoding);
  assert.equal(quoted(""), '""');
  assert.equal(quoted("\n\r\t\0\\\"'"), String.raw`"\n\r\t\0\\\"'"`);
  assert.equal(quoted("$ ${x} $${ {$"), '"$ \\${x} $\\${ {$"');
  assert.equal(quoted("\x01\x1b\x7f\x80\x9f\xa0é😀"), '"\\u{1}\\u{1b}\\u{7f}\\u{80}\\u{9f}\xa0é😀"');
  assert.equal(quoted([0x85, 0xc2, 0x0a, 0xc2], "latin1"), '"\x85\xc2\\n\xc2"');
});

test("a quoted character escapes its own quote only", () => {
  const cases = { x: "'x'", "'": "'\\''", '"': "'\"'", $: "'$'", "\n": "'\\n'", "\x85": "'\\u{85}'", "😀": "'😀'" };
  for (const [character, expected] of Object.entries(cases)) {
    assert.equal(program.take(kernels.string_append_quoted_char(program.string(), character.codePointAt(0))), expected);
  }
});

test("a string can be appended to itself, and reversed", () => {
  const fresh = new Program();
  const withItself = (name) => {
    const string = fresh.string("abcdefghi");
    return fresh.take(fresh.kernels[name](string, string));
  };
  assert.equal(withItself("sequence_concat"), "abcdefghiabcdefghi");
  assert.equal(withItself("string_append_reversed"), "abcdefghiihgfedcba");
  assert.equal(withItself("string_append_quoted"), 'abcdefghi"abcdefghi"');
  fresh.kernels.check_for_leaks();
  assert.equal(fresh.take(fresh.kernels.string_append_reversed(fresh.string("ab"), fresh.string("123"))), "ab321");
});

test("appending to a shared string leaves it as it was, even if it has room", () => {
  const shared = kernels.sequence_reserve(program.string("n="), 100);
  program.setWord(shared, 2);
  assert.equal(program.take(kernels.string_append_int(shared, 5n)), "n=5");
  assert.equal(program.word(shared), 1);
  assert.equal(program.take(shared), "n=");
});
