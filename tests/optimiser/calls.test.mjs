// The passes that change calls and cells. A function that is to stay in the listing is recursive, or has a loop.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { count, innermostLoops, optimised } from "./support.mjs";

const LIST = `enum List { Nil, Cons(Int, List) }
  fn list(n: Int) -> List { let mut xs = Nil; for i in 0..n { xs = Cons(i, xs); } xs }
  fn total(xs: ref List, sum: Int) -> Int = match xs { Nil => sum, Cons(x, rest) => total(rest, sum + x) };`;
const summing = (term) => `fn f(n: Int) -> Int { let mut sum = 0; for i in 0..n { sum += ${term}; } sum }`;

describe("inline", () => {
  const long = `fn g(x: Int) -> Int { let mut y = x; ${"y = y * 3 % 11 + x;".repeat(12)} y }`;

  test("a call in a loop takes in a callee that a call outside one would not", async () => {
    assert.equal(count(await optimised(long + summing("g(i)"), "f(n)", { 3: "6" }), "call g"), 0);
    const once = `${long} fn f(n: Int) -> Int { for _ in 0..n { print(""); } g(n) }`;
    assert.equal(count(await optimised(once, "f(n)", { 2: "4" }), "call g"), 1);
  });

  test("a recursive function leaves a callee's loop where the engine can optimise it", async () => {
    const items = `fn g(n: Int) -> Int { let mut sum = 0; for i in 0..n { sum += i; } sum }
      fn f(n: Int) -> Int = if n < 2 { 0 } else { f(n / 2) + f(n / 3) + g(n) };`;
    assert.ok(count(await optimised(items, "f(n)", { 4: "7" }), "call g") > 0);
  });

  test("a small recursive function takes in itself", async () => {
    const fibonacci = "fn f(n: Int) -> Int = if n < 2 { n } else { f(n - 1) + f(n - 2) };";
    assert.equal(count(await optimised(fibonacci, "f(n)", { 1: "1", 2: "1", 20: "6765" }), "call f"), 8);
  });

  test("a generator is fused with the loop that consumes it", async () => {
    const items = `enum Stream { Finished, Item(Int, () -> Stream / Pure) }
      effect Yield { fn yield(item: Int); }
      fn count_to(n: Int) -> () / Yield { for i in 1..=n { yield(i); } }
      fn stream(n: Int) -> Stream = handle count_to(n) { yield(i) => Item(i, || resume(())), return(_) => Finished };
      fn f(n: Int) -> Int {
        let (mut next, mut sum) = (stream(n), 0);
        loop { let Item(item, rest) = next else { return sum; }; sum += item; next = rest(); }
      }`;
    const consumer = (await optimised(items, "f(n)", { 0: "0", 2000: "2001000" })).split("\nfn ").at(-1);
    assert.doesNotMatch(consumer, /call_slot|call (handle|lambda)#/);
  });

  test("a function with very many callers is not copied into each", async () => {
    const calls = Array.from({ length: 30 }, (_, i) => `g(n + ${i})`).join(" + ");
    const items = `${long} fn f(n: Int) -> Int = if n == 0 { 0 } else { f(n - 1) + (${calls}) * 0 };`;
    assert.equal(count(await optimised(items, "f(n)", { 2: "0" }), "call g"), 30);
  });
});

describe("specialise", () => {
  test("each function that is passed gets a copy of the callee that calls it directly", async () => {
    const items = "fn f(g: Int -> Int, n: Int) -> Int = if n == 0 { 0 } else { g(n) + f(g, n - 1) };";
    const code = await optimised(items, "(f(|x| x * 3, n), f(|x| x - n, n))", { 4: "(30, -6)" });
    assert.equal(count(code, "fn f#"), 2);
    assert.equal(count(code, "call_slot"), 0);
  });
});

describe("unbox", () => {
  test("a closure that is only called is never made", async () => {
    const code = await optimised(summing("(|x: Int| x * i + n)(2)"), "f(n)", { 4: "28" });
    assert.equal(count(code, "new\\[|call lambda|call_slot"), 0);
  });
});

describe("tail_loops", () => {
  test("a call of itself under a constructor needs no stack", async () => {
    const items = `${LIST} fn f(xs: List) -> List = match xs { Nil => Nil, Cons(x, rest) => Cons(x + 1, f(rest)) };`;
    const code = await optimised(items, "total(f(list(n)), 0)", { 0: "0", 1: "1", 100: "5050" });
    assert.equal(count(code, "call f"), 0);
  });

  test("arguments that change places are all read first", async () => {
    const items = `fn f(a: Int, b: Int, n: Int) -> Int = if n == 0 { a * 10 + b } else { f(b, a, n - 1) };`;
    assert.equal(innermostLoops(await optimised(items, "f(1, 2, n)", { 3: "21", 5000: "12" })).length > 0, true);
  });
});

describe("borrow_parameters", () => {
  test("a parameter that is only looked at is lent, and one that is kept is not", async () => {
    const items = `fn f(seen: [Int], kept: [Int], n: Int) -> [Int] =
      if n == 0 { kept } else { f(seen, kept, n - 1) ++ [seen[n % 2]] };`;
    const code = await optimised(items, "f([n, 7], [n], n)", { 2: "[2, 7, 2]" });
    assert.match(code, /^fn f#\d+\(%1: borrowed cell, %2: cell,/);
  });
});

describe("reuse", () => {
  const items = `${LIST} fn f(xs: List, done: List) -> List =
    match xs { Nil => done, Cons(x, rest) => f(rest, Cons(x * 2, done)) };`;

  test("a cell that is taken apart becomes the next one", async () => {
    assert.match(await optimised(items, "total(f(list(n), Nil), 0)", { 10: "90" }), /new\[20\] \d+, [$%]\d+/);
  });

  test("but not while something else holds it", async () => {
    await optimised(items, "{ let xs = list(n); (total(f(xs, Nil), 0), total(xs, 0)) }", { 10: "(90, 45)" });
  });
});

describe("outline", () => {
  test("a loop in code that runs once calls itself afresh, and loses nothing on the way", async () => {
    const items = `fn f(n: Int) -> (Int, String) {
      let mut text = "";
      for i in 0..n { if i % 3000 == 0 { text = text ++ show(i); } if i == 7000 { return (i, text); } }
      (-1, text)
    }`;
    const expected = { 1023: '(-1, "0")', 3001: '(-1, "03000")', 9000: '(7000, "030006000")' };
    assert.match(await optimised(items, "f(n)", expected), /tail_call f#/);
  });
});
