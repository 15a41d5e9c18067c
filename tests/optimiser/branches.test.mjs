// The passes that remove branches, and what is already known.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { count, innermostLoops, optimised } from "./support.mjs";

const MOST = 2n ** 63n - 1n;
const OVERFLOW = "integer overflow";

// The recursion is never taken. It makes `f` worth optimising, and too long to be inlined into itself.
function busy(parameters, body) {
  const call = `f(${parameters.replace(/: [^,]+/g, "")})`;
  const again = `if n == 123456789 { return ${Array(8).fill(call).join(" ^ ")}; }`;
  return `fn f(${parameters}) -> Int { ${again} ${body} }`;
}

describe("thread", () => {
  test("an inlined function's Option leaves no tag to test", async () => {
    const items = `fn half(n: Int) -> Option[Int] = if n % 2 == 0 { Some(n / 2) } else { None };
      ${busy("n: Int", "match half(n) { Some(h) => { print(h); 1 } None => 2 }")}`;
    assert.doesNotMatch(await optimised(items, "f(n)", { 8: "41", 7: "2" }), /\$\d+: byte/);
  });

  test("nor does a chain of conditions", async () => {
    const items = busy("n: Int", 'if n > 2 && n < 9 || n == 20 { print("in"); } 0');
    const expected = { 2: "0", 3: "in0", 9: "0", 20: "in0" };
    assert.doesNotMatch(await optimised(items, "f(n)", expected), /\$\d+: byte/);
  });
});

describe("straighten", () => {
  test("no jump leads to another that only goes further out", async () => {
    const items = `fn sign(n: Int) -> Int { if n < 0 { return -n; } if n > 0 { return n * n; } 7 }
      fn outer(n: Int) -> Int { if n == 5 { return n + n; } sign(n) }
      ${busy("n: Int", "outer(n) + n")}`;
    const code = await optimised(items, "f(n)", { "-2": "0", 0: "7", 3: "12", 5: "15" });
    assert.ok(count(code, "block L") <= 2, code);
  });
});

describe("select", () => {
  test("the larger of two numbers needs no branch", async () => {
    const code = await optimised(busy("n: Int", "max(n, 5) + min(n, 3)"), "f(n)", { 1: "6", 4: "8", 9: "12" });
    assert.equal(count(code, "= select "), 2);
  });

  test("a count goes up without one, and only overflows if it does go up", async () => {
    const items = busy("n: Int", "let mut count = n; if n % 2 == 0 { count += 2; } count");
    const code = await optimised(items, "f(n)", { 4: "6", 5: "5", [MOST]: `${MOST}`, [MOST - 1n]: OVERFLOW });
    assert.match(code, /= select 2, 0,/);
  });

  test("an arm that may fail stays an arm", async () => {
    const code = await optimised(busy("n: Int", "let q = if n == 0 { 0 } else { 12 / n }; q + 1"), "f(n)", { 0: "1" });
    assert.equal(count(code, "= select "), 0);
  });
});

describe("number", () => {
  test("an element is checked and loaded once", async () => {
    const items = busy("xs: [Int], n: Int", "xs[n] * 2 + xs[n]");
    const code = await optimised(items, "f([n, 5], n)", { 1: "15", 2: "index out of bounds: 2 of 2" });
    assert.equal(count(code, "= index\\["), 1);
    assert.equal(count(code, "= load\\["), 1);
  });

  for (const [below, beyond] of [
    ["i < len(xs)", "0"],
    ["len(xs) > i", "0"],
    ["!(i >= len(xs))", "0"],
    ["!(len(xs) <= i)", "0"],
    ["i <= len(xs)", "index out of bounds: 2 of 2"],
  ]) {
    test(`after \`${below}\`, an index is checked only if it may still be too large`, async () => {
      const items = busy("xs: [Int], n: Int", `let i = n & 3 ^ 1; if ${below} { xs[i] } else { 0 }`);
      const code = await optimised(items, "f([n, 5], n)", { 0: "5", 2: "0", 3: beyond });
      assert.equal(count(code, "= index\\["), beyond === "0" ? 0 : 1);
    });
  }

  test("an element is loaded again after a store that may be to the same place", async () => {
    const items = busy("xs: [Int], n: Int", "let mut ys = xs; let old = ys[1]; ys[n] = 9; old * 10 + ys[1]");
    await optimised(items, "f([n, 5], n)", { 0: "55", 1: "59" });
  });
});

describe("intervals", () => {
  test("a check that another has made needless goes", async () => {
    const items = `fn next(i: Int) -> Int = i + 1; ${busy("xs: [Int], n: Int", "xs[n] % 10 * 7 + next(n)")}`;
    assert.equal(count(await optimised(items, "f([n, 15], n)", { 1: "37" }), "= (multiply|remainder) "), 0);
  });

  test("a check on numbers that are not negative is still exact at the edge", async () => {
    const guarded = (body) => busy("n: Int", `if n < 0 { return 0; } ${body}`);
    await optimised(guarded("n * n"), "f(n)", {
      3037000499: "9223372030926249001",
      3037000500: OVERFLOW,
      4294967296: OVERFLOW,
    });
    await optimised(guarded("n * 3"), "f(n)", { [MOST / 3n]: `${MOST - 1n}`, [MOST / 3n + 1n]: OVERFLOW });
    await optimised(guarded("n + n"), "f(n)", { [MOST / 2n]: `${MOST - 1n}`, [MOST / 2n + 1n]: OVERFLOW });
    await optimised(guarded("-2 - n"), "f(n)", { [MOST - 1n]: `${-MOST - 1n}`, [MOST]: OVERFLOW });
  });
});

describe("signs", () => {
  const halving = (step) => `fn f(n: Int) -> Int {
    let mut sum = 0; let mut i = 1;
    for _ in 0..n { sum += i / 2; i ${step} 3; }
    sum
  }`;

  test("a variable that only goes up is divided without a sign", async () => {
    const [loop] = innermostLoops(await optimised(halving("+="), "f(n)", { 3: "5" }));
    assert.match(loop, /div_unsigned/);
  });

  test("and one that goes down is not", async () => {
    assert.doesNotMatch(await optimised(halving("-="), "f(n)", { 3: "-3" }), /div_unsigned/);
  });
});

describe("literal arrays", () => {
  test("a table is read where it lies", async () => {
    const items = `const SQUARES: [Int] = [0, 1, 4, 9]; ${busy("n: Int", "SQUARES[n] + [(1, -2.5), (3, 0.5)][1].0")}`;
    const code = await optimised(items, "f(n)", { 3: "12", 4: "index out of bounds: 4 of 4" });
    assert.equal(count(code, "sequence_new"), 0);
    assert.equal(count(code, "= load\\["), 1);
  });

  test("changing one leaves the literal as it was", async () => {
    const items = `fn f(n: Int) -> [[Bool]] {
      let mut all = [];
      for i in 0..n { let mut flags = [false, true]; flags[i] = i == 0; flags.push(true); all.push(flags); }
      all
    }`;
    await optimised(items, "f(n)", { 2: "[[true, true, true], [false, false, true]]" });
  });
});
