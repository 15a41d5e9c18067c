// The standard library against independent judges: JavaScript's built-ins, Node's digests, and published vectors.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { build } from "./support/compilers.mjs";
import { execute } from "./support/execute.mjs";
import { affinescript, folderWith } from "./support/native.mjs";

/** Runs `body` with each input as `line`, and gives the lines that it prints. Leaks count as failures. */
async function answers(body, inputs, setUp = "") {
  const source = `fn main() { ${setUp} loop { let Ok(line) = read_line() else { break; }; ${body} } }`;
  const { stdout, stderr, exitCode } = await execute(build(source, { debug: true }), `${inputs.join("\n")}\n`);
  assert.deepEqual({ stderr, exitCode }, { stderr: "", exitCode: 0 });
  return stdout.split("\n").slice(0, -1);
}

async function assertAnswers(body, inputs, expected, setUp = "") {
  const actual = await answers(body, inputs, setUp);
  assert.equal(actual.length, inputs.length);
  for (const [index, input] of inputs.entries()) {
    const wanted = expected(input, index);
    if (actual[index] !== wanted) assert.equal(actual[index], wanted, `${input}: ${actual[index]} is not ${wanted}`);
  }
}

/** A seeded source of integers below a limit of at most 2^32. */
function seeded(seed) {
  let state = seed;
  return (limit) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return Math.floor(((state >>> 0) / 2 ** 32) * limit);
  };
}

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

// ---- JSON

// A line of input cannot hold a line end, so two visible signs stand for them.
const REWRITE_JSON = `
  let text = line.replace("␊", "\\n").replace("␍", "\\r");
  println(json::parse(text).map(|value| json::stringify(value)).unwrap_or("refused"));`;
const asLine = (text) => text.replaceAll("\n", "␊").replaceAll("\r", "␍");
const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);

function rewritten(text) {
  try {
    return JSON.stringify(JSON.parse(text));
  } catch {
    return "refused";
  }
}

const assertJson = (texts, expected) => assertAnswers(REWRITE_JSON, texts.map(asLine), (_, i) => expected(texts[i]));

test("json accepts the corners of the grammar", async () => {
  const texts = [
    ...String.raw`null true false 0 -1 0.0 0e0 1E+2 1e-2 1e007 -0.5 123456789012345678901234567890 1e-999 5e-324
      1.7976931348623157e308 "" "\"\\\/\b\f\n\r\t" "\u0000\u001F\u007f" "\u00e9\uFFFF" "\uD83D\ude00" "\uDBFF\uDFFF"
      "\uD7FF\uE000" "é😀" "\\u0041" [] {} [[],{}] {"":0} {"a":1,"b":2,"a":3} {"a":1,"\u0061":2}`.split(/\s+/),
    ' \t\r\n[ 1 ,\n{ "a" : [ ] } ]\r\n',
    '"\x7f\u2028"',
    nested(512),
  ];
  for (const text of texts) assert.notEqual(rewritten(text), "refused", text);
  await assertJson(texts, rewritten);
  // JavaScript drops this sign, so that the text does not read back as the same float.
  await assertJson(["-0"], () => "-0");
});

test("json refuses what the grammar does", async () => {
  const texts = [
    ...String.raw`nul True nulll NaN Infinity - +1 01 -01 1. .5 1.e1 1e 1e+ 0x1 --1 1.2.3 " "a "\ "\" 'a' "\a" "\u12"
      "\u12G4" "\U0041" [ ] [1 [1, [1,] [,1] [,] [1,,2] [1}  [1]] { {"a" {"a": {"a":1 {"a":1,} {,} {"a"} {a:1} {1:1}
      {"a"::1} {"a":1"b":2} {"a":1] []{} /**/1 1//`.split(/\s+/),
    ...["", " ", "1 2", "[1 2]", "- 1", '"\t"', '"\n"', '"\0"', "1\0", "\f1", "\v1", "\u00a01", "\ufeff1"],
  ];
  for (const text of texts) assert.equal(rewritten(text), "refused", text);
  await assertJson(texts, () => "refused");
});

test("json refuses what it cannot represent, and deep nesting", async () => {
  const halves = String.raw`"\uD800" "\uDC00" "\uD800a" "\uD800\n" "\uD800\uD800" "\uDC00\uD800"`.split(" ");
  await assertJson([...halves, "1e309", "-1e309", nested(513), nested(1e6), '{"a":'.repeat(1e6)], () => "refused");
});

test("json agrees with JavaScript on every one-character change to a document", async () => {
  // No change makes a name into a number, which JavaScript would move to the front.
  const original = String.raw`{"ab": [1.5e1, -23, true, null], "c\n": {"de": "\u00e9"}, "fg": []}`;
  const texts = times(original.length, (at) =>
    ["", ...'{}[],:"\\-+.e17 tu'].flatMap((sign) =>
      [at, at + 1].map((rest) => original.slice(0, at) + sign + original.slice(rest)),
    ),
  );
  await assertJson(texts.flat(), rewritten);
});

// ---- SHA-256

const PRINT_DIGEST = "println(hash::sha256(line));";

test("sha256 gives the digests of the standard's examples", async () => {
  const vectors = new Map([
    ["", "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"],
    ["abc", "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"],
    [
      "abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq",
      "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1",
    ],
    ["a".repeat(1e6), "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0"],
  ]);
  await assertAnswers(PRINT_DIGEST, [...vectors.keys()], (text) => vectors.get(text));
});

test("sha256 pads every length as Node does", async () => {
  const texts = times(200, (length) => `${"x".repeat(length)}é`);
  await assertAnswers(PRINT_DIGEST, texts, (text) => createHash("sha256").update(text).digest("hex"));
});

// ---- Floats

const REPRINT_FLOAT = "println(parse_float(line).unwrap());";
const shown = (x) => (Object.is(x, -0) ? "-0.0" : String(x).replace(/^-?\d+$/, "$&.0"));

function anyFloat(below) {
  const [x] = new Float64Array(Uint32Array.of(below(2 ** 32), below(2 ** 32)).buffer);
  return Number.isFinite(x) ? x : anyFloat(below);
}

test("a million floats read and print as in JavaScript", async () => {
  const below = seeded(1);
  const digits = (count) => times(count, () => below(10)).join("");
  const kinds = [
    () => String(anyFloat(below)),
    () => anyFloat(below).toExponential(below(25)),
    () => `${digits(1 + below(9))}.${digits(below(12))}`,
    () => `-${digits(1 + below(18))}e${below(70) - 35}`,
    () => `${digits(1 + below(25))}.${digits(below(25))}e${below(700) - 360}`,
  ];
  for (const kind of kinds) await assertAnswers(REPRINT_FLOAT, times(200_000, kind), (text) => shown(Number(text)));
});

test("a number on or beside the midpoint of two floats is read exactly", async () => {
  const below = seeded(2);
  const texts = times(1000, () => {
    const midpoint = 2n ** 53n + BigInt(below(2 ** 32)) * 2n + 1n;
    const halvings = below(2) === 0 ? below(30) : below(1100);
    const scaled = midpoint * 5n ** BigInt(halvings);
    return [`${scaled}e-${halvings}`, `${scaled}.${"0".repeat(40)}1e-${halvings}`, `${scaled - 1n}.9e-${halvings}`];
  });
  const edges = [
    "2.4703282292062327e-324",
    "2.4703282292062328e-324",
    "1.7976931348623158e308",
    "1.797693134862316e308",
    "1e308",
    "1e309",
    "9.99999e-325",
    "1e-324",
    "4e-324",
    "123456789012345678.",
    `${"0".repeat(400)}.${"0".repeat(400)}1234567890123456789e400`,
    `${"9".repeat(3000)}e-3000`,
  ];
  await assertAnswers(REPRINT_FLOAT, [...texts.flat(), ...edges], (text) => shown(Number(text)));
});

test("format_float rounds as toFixed does, but a tie to even", async () => {
  const below = seeded(3);
  const inputs = times(50_000, () => `${(below(2 ** 32) - 2 ** 31) / (1 + below(10 ** below(10)))} ${below(25)}`);
  const body = `
    let (x, digits) = line.split_once(" ").unwrap();
    println(format_float(parse_float(x).unwrap(), parse_int(digits).unwrap()));`;
  await assertAnswers(body, inputs, (input) => {
    const [x, digits] = input.split(" ").map(Number);
    const exact = x.toFixed(100);
    const cut = exact.length - 100 + digits;
    const kept = exact.slice(0, cut).replace(/\.$/, "");
    return /^50*$/.test(exact.slice(cut)) && /[02468]$/.test(kept) ? kept : x.toFixed(digits);
  });
});

// ---- Collections

const ORDERS = {
  random: (_, size, below) => below(size),
  "few values": (_, __, below) => below(3),
  ascending: (index) => index,
  descending: (index, size) => size - index,
  "up and down": (index, size) => Math.min(index, size - index),
  sawtooth: (index) => index % 17,
};

test("sort is stable, and makes O(n log n) comparisons on every kind of input", async () => {
  const below = seeded(4);
  const arrays = Object.values(ORDERS).flatMap((order) =>
    [...times(70, (size) => size), 1000, 20_000].map((size) => times(size, (index) => order(index, size, below))),
  );
  const body = `
    let pairs = line.words().map(|word| parse_int(word).unwrap()).enumerate();
    println(pairs.sort_by(|a, b| { print("."); a.1.cmp(b.1) }).map(|pair| pair.0));`;
  const lines = await answers(
    body,
    arrays.map((keys) => keys.join(" ")),
  );
  for (const [index, keys] of arrays.entries()) {
    const comparisons = lines[index].indexOf("[");
    assert.deepEqual(
      JSON.parse(lines[index].slice(comparisons)),
      [...keys.keys()].sort((a, b) => keys[a] - keys[b]),
    );
    assert.ok(comparisons <= 1.2 * keys.length * Math.log2(keys.length + 1), `${comparisons} for ${keys.length}`);
  }
});

async function playWithMap(keyType, keyOfLine, showKey) {
  const below = seeded(5);
  const phases = [4, 12, 40, 3000].flatMap((keys) => ["+++-?", "+----?", "+-?"].map((signs) => ({ keys, signs })));
  const commands = phases.flatMap(({ keys, signs }) =>
    times(10_000, (step) => (step % 500 === 499 ? "=" : `${signs[below(signs.length)]}${below(keys)}`)),
  );
  const body = `
    let key = ${keyOfLine};
    match line[0] {
      '+' => { step += 1; table.insert(key, step); println(table.len()); }
      '-' => println(table.remove(key).unwrap_or(0)),
      '?' => println(table.get(key).unwrap_or(0)),
      _ => println(table),
    }`;
  const model = new Map();
  let step = 0;
  const apply = (command) => {
    const key = command.slice(1);
    const value = model.get(key) ?? 0;
    if (command === "=") return `{${Array.from(model, ([name, number]) => `${showKey(name)}: ${number}`).join(", ")}}`;
    if (command[0] === "+") return String(model.set(key, ++step).size);
    if (command[0] === "-") model.delete(key);
    return String(value);
  };
  await assertAnswers(body, commands, apply, `let mut table: Map[${keyType}, Int] = Map::new(); let mut step = 0;`);
}

test("Map behaves as JavaScript's does while it grows and shrinks", () =>
  playWithMap("String", "line[1:]", JSON.stringify));

test("so does one whose entries have no tag", () => playWithMap("Int", "parse_int(line[1:]).unwrap_or(0)", String));

// ---- Failing, and the command line

const PANICS = {
  "math::pow(2, -1)": "negative exponent: -1",
  "math::pow(2, 63)": "integer overflow",
  "math::factorial(-1)": "factorial of a negative number: -1",
  "math::factorial(21)": "integer overflow",
  "math::gcd(-9223372036854775808, 0)": "integer overflow",
  "math::div_floor(1, 0)": "division by zero",
  "sum([9223372036854775807, 1])": "integer overflow",
  'parse_int("x").unwrap()': "`unwrap` of None",
  'parse_int("x").expect("no number")': "no number",
  'parse_int("x").ok_or(7).unwrap()': "`unwrap` of Err: 7",
  'parse_int("x").ok_or(7).expect("code")': "code: 7",
  "format_float(1.0, -1)": "negative count: -1",
  '"a".repeat(-1)': "negative count: -1",
  "repeat(0, -1)": "negative count: -1",
  "[1].take(-1)": "out of bounds",
  "[1].drop(-1)": "out of bounds",
  "string_from_char_code(255).chars()": "invalid UTF-8",
  "json::stringify(json::Json::Number(1.0 / 0.0))": "JSON has no number Infinity",
  "{ let mut source = random::Random::new(1); source.between(2, 2) }": "empty range: 2..2",
  "testing::assert_near(1.0, 2.0, 0.5)": "1.0 is not within 0.5 of 2.0",
  "testing::assert_near(0.0 / 0.0, 2.0, 0.5)": "NaN is not within",
};

for (const [call, words] of Object.entries(PANICS)) {
  test(`${call} panics at the call`, async () => {
    const { stderr, exitCode } = await execute(build(`fn main() {\n  println(${call});\n}`));
    assert.equal(exitCode, 101);
    assert.ok(stderr.startsWith("panic at main.affine:2:") && stderr.includes(words), stderr);
  });
}

test("a program reads its arguments from the command line", () => {
  const folder = folderWith({ "main.affine": "for i in 0..arg_count() { println([arg_at(i)]); }" });
  const { stdout } = affinescript(folder, ["run", "main.affine", "--", "né b", ""]);
  assert.equal(stdout, '["main.affine"]\n["né b"]\n[""]\n');
});
