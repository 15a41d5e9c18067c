// The passes that copy loops or change what they carry.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { count, functionsOf, innermostLoops, optimised } from "./support.mjs";

const outOfBounds = (index, length) => `index out of bounds: ${index} of ${length}`;
const summing = (parameters, loops) => `fn f(${parameters}) -> Int { let mut sum = 0; ${loops} sum }`;

describe("peel", () => {
  const items = summing("a: Int, n: Int", "let mut i = n; while i > 0 { sum += 60 / a + i; i -= 2; }");

  test("what does not change is computed before the loop", async () => {
    const [loop] = innermostLoops(await optimised(items, "f(n - 1, n)", { 4: "46" }));
    assert.doesNotMatch(loop, /divide/);
  });

  test("a row that is read beside one that is changed is loaded before the loop, even if they are one", async () => {
    const rows = `fn f(rows: mut [[Int]], n: Int) { for k in 1..len(rows[0]) { rows[0][k] += rows[n][k - 1]; } }`;
    const call = "{ let mut rows = [range(1, 9); 2]; f(rows, n); rows[0] }";
    const code = await optimised(rows, call, { 0: "[1, 3, 6, 10, 15, 21, 28, 36]", 1: "[1, 3, 5, 7, 9, 11, 13, 15]" });
    for (const loop of innermostLoops(code)) assert.doesNotMatch(loop, /cell = /);
  });

  test("and not at all if the loop is never entered", async () => {
    await optimised(items, "f(0, n)", { 0: "0", 1: "division by zero" });
  });
});

describe("unique_rows", () => {
  const items = `fn f(rows: mut [[Int]], n: Int) {
    for i in 0..len(rows) { for j in 1..n { if rows[0][j - 1] > rows[i][j] { rows[i][j] = rows[0][j - 1] + i; } } }
  }`;
  const call = "{ let before = [[5, 1, 9, 2]; 2]; let mut rows = before; f(rows, n); (rows, before[1]) }";

  test("a loop that seldom writes to a row loads no row, and leaves a shared one as it was", async () => {
    const code = await optimised(items, call, {
      4: "([[5, 5, 9, 9], [5, 6, 9, 10]], [5, 1, 9, 2])",
      5: outOfBounds(4, 4),
    });
    assert.ok(innermostLoops(code).some((loop) => loop.includes("store") && !loop.includes("cell = ")));
  });

  test("a turn that has printed is not started again", async () => {
    await optimised(items.replace("if rows", "print(j); if rows"), call, {
      3: "1212([[5, 5, 9, 2], [5, 6, 9, 2]], [5, 1, 9, 2])",
    });
  });
});

describe("in_place", () => {
  test("an array is asked once whether it is shared", async () => {
    const items = `fn f(xs: [Int], n: Int) -> [Int] { let mut ys = xs; for i in 0..n { ys[i % 3] += i; } ys }`;
    const code = await optimised(items, "{ let xs = [n, 0, 0]; (f(xs, n), xs) }", { 5: "([8, 5, 2], [5, 0, 0])" });
    for (const loop of innermostLoops(code)) assert.doesNotMatch(loop, /unshare/);
  });
});

describe("batch", () => {
  const items = summing("xs: [Int], from: Int, n: Int", "for i in 0..n { sum += xs[i + from]; }");

  test("four turns at a time need no bounds check", async () => {
    const code = await optimised(items, "f(range(0, 20), n - n, n)", { 0: "0", 4: "6", 7: "21", 20: "190" });
    const [batched] = innermostLoops(code);
    assert.equal(count(batched, "= load\\["), 4);
    assert.equal(count(batched, "= index\\["), 0);
  });

  test("the turn that goes out of bounds still fails", async () => {
    await optimised(items, "f(range(0, 20), n, 12)", { 8: "162", 9: outOfBounds(20, 20), "-1": outOfBounds(-1, 20) });
  });

  test("the neighbours of an element need no checks either, until one is missing", async () => {
    const loop = "for i in 0..len(xs) - 12 { let at = from + i; sum += xs[at - n] + xs[at + n]; }";
    const around = summing("xs: [Int], from: Int, n: Int", loop);
    const code = await optimised(around, "f(range(0, 20), 5 + n - n, n)", {
      5: "136",
      "-5": "136",
      6: outOfBounds(-1, 20),
    });
    assert.equal(count(innermostLoops(code)[0], "= index\\["), 0);
    await optimised(around, "f(range(0, 20), n, 3)", { 9: "200", 10: outOfBounds(20, 20) });
  });

  test("a short row stops a walk down a column", async () => {
    const column = summing("rows: ref [[Int]], n: Int", "for i in 0..len(rows) { sum += rows[i][n]; }");
    const rows = "range(0, 12).map(|i| range(0, if i == 9 { 2 } else { 3 }))";
    await optimised(column, `f(${rows}, n)`, { 1: "12", 2: outOfBounds(2, 2) });
  });
});

describe("flatten", () => {
  const inEachTurn = (loops) => summing("n: Int", `for turn in 0..n { ${loops} }`);

  test("short loops over constants leave only the loop around them", async () => {
    const items = inEachTurn(
      "for y in -1..=1 { for (x, weight) in [(0, 10), (2, 100)] { sum += turn + x * y + weight; } }",
    );
    const code = await optimised(items, "f(n)", { 1: "330", 2: "666" });
    assert.equal(count(code, "= load\\[|= multiply "), 0);
  });

  test("a function that looks at a cell's neighbours joins its one caller's loop", async () => {
    const neighbours = `fn neighbours(grid: ref [[Bool]], row: Int, column: Int) -> Int {
      let mut found = 0;
      for down in -1..=1 { for right in -1..=1 {
        let (y, x) = (row + down, column + right);
        if (down != 0 || right != 0) && y >= 0 && y < len(grid) && x >= 0 && x < len(grid) && grid[y][x] { found += 1; }
      } }
      found
    }`;
    const items = summing("grid: ref [[Bool]]", "for x in 0..len(grid) { sum += neighbours(grid, 1, x); }");
    const code = await optimised(neighbours + items, "f([[true; n]; n])", { 2: "6", 3: "18" });
    assert.equal(count(code, "call neighbours"), 0);
    assert.equal(innermostLoops(code).length, count(code, "loop L"));
  });

  test("so does one from a variable to a little further, with its exits", async () => {
    const items = inEachTurn("for i in turn..turn + 3 { if i == 2 { continue; } if i == 5 { break; } sum += i; }");
    const code = await optimised(items, "f(n)", { 1: "1", 4: "19", 6: "23" });
    assert.equal(innermostLoops(code).length, count(code, "loop L"));
  });

  test("a loop that may go round without a step is left alone", async () => {
    const items = inEachTurn("let mut i = 0; while i < 2 { sum += 1; if sum % 3 != 0 { continue; } i += 1; }");
    await optimised(items, "f(n)", { 2: "12" });
  });
});

describe("lengths", () => {
  test("a stack's length is not read from memory, and is written there only on the way out", async () => {
    const items = `fn f(n: Int) -> [Int] {
      let mut stack = [n];
      for i in 0..n { if i % 3 == 2 { stack.pop(); } else { stack.push(i); } }
      stack
    }`;
    const code = await optimised(items, "f(n)", { 7: "[7, 0, 3, 6]" });
    for (const loop of innermostLoops(code))
      assert.doesNotMatch(loop, /= length |set_length .*\n(?! *(tail_call|return))/);
  });

  test("it follows the variable to another array", async () => {
    const items = summing(
      "n: Int",
      "let mut xs = [n]; for i in 0..n { xs.push(i); if i == 2 { xs = xs[2:]; } sum += len(xs); }",
    );
    await optimised(items, "f(n)", { 5: "14" });
  });

  test("a copy, a call, a panic's message and a drop each see the length as it is then", async () => {
    const items = `fn f(n: Int) -> [[String]] {
      let mut copies = [];
      let mut words = ["a"];
      for i in 0..n {
        words.push(show(i));
        if i % 4 == 1 { copies.push(words); words.pop(); }
        if i == 3 { print(words); }
        if i == 6 { words.pop(); panic(show(words)); }
      }
      copies
    }`;
    await optimised(items, "f(n).map(|words| len(words))", {
      3: "[3]",
      6: '["a", "0", "2", "3"][3, 6]',
      7: '["a", "0", "2", "3"]["a", "0", "2", "3", "4"]',
    });
  });

  test("so does a `catch`", async () => {
    const items = `fn f(n: Int) -> [Int] {
      let mut xs = [];
      try { for i in 0..9 { xs.push(i); xs.push(12 / (n - i)); } } catch { _ => () }
      xs
    }`;
    await optimised(items, "f(n)", { 2: "[0, 6, 1, 12, 2]" });
  });
});

describe("stores", () => {
  const replacing = (between) => `fn f(xs: mut [Int], n: Int) {
    for i in 0..n { let old = core::replace(xs[i % 3], 0); ${between} xs[i % 3] = old + i; }
  }`;
  const call = "{ let mut xs = [1, 2, 3]; f(xs, n); xs }";

  test("a store that is overwritten at once is left out", async () => {
    const code = await optimised(replacing(""), call, { 5: "[4, 7, 5]" });
    assert.match(code, /store/);
    assert.doesNotMatch(code, /store.*, 0$/m);
  });

  test("one that may be read first is kept", async () => {
    await optimised(replacing("let old = old + xs[n % 3];"), call, { 1: "[3, 2, 3]", 3: "[1, 4, 6]" });
  });
});

describe("a loop round a `match`", () => {
  const items = `enum Step { Up(Int), Double, Clear, Skip, Stop }
  fn f(steps: [Step]) -> Int {
    let mut value = 0;
    let mut next = 0;
    while next < len(steps) {
      next += 1;
      match steps[next - 1] {
        Up(amount) => { value += amount; }
        Double => { value *= 2; }
        Clear => { value = 0; }
        Skip => { next += 1; continue; }
        Stop => { return -value; }
      }
    }
    value
  }`;

  test("takes two turns for each that it counts, and can leave from either", async () => {
    const call = "f([Up(3), Double, Skip, Stop, Up(1), Double, Stop][n:])";
    const code = await optimised(items, call, { 0: "-14", 1: "-2", 3: "0", 7: "0" });
    for (const loop of innermostLoops(code)) assert.equal(count(loop, "switch"), 2);
    await optimised(items, "f([Up(2); n])", { 1: "2", 2: "4", 5001: "10002" });
  });
});

test("of very many loops that are entered once, only the first are copied", () => {
  const one = (name) => `fn ${name}(xs: [Int]) { for x in xs { if x < 0 { exit(1); } } }`;
  const names = Array.from({ length: 200 }, (_, index) => `f${index}`);
  const source = `${names.map(one).join("\n")} fn main() { ${names.map((name) => `${name}([]);`).join("")} }`;
  assert.equal(count(functionsOf(source, "f0"), "loop L"), 2);
  assert.equal(count(functionsOf(source, "f199"), "loop L"), 1);
});
