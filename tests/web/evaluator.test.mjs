// Tests in Chromium the prompt that evaluates expressions against the open program.
import assert from "node:assert/strict";
import { eventually, pageTests } from "./browser.mjs";

const pageTest = pageTests();

const SOURCE = `effect Ask { fn ask() -> Int; }
fn share(n: Int) -> Int = 12 / n;
println("main ran");`;

pageTest("an expression gives its value, type, output or errors, and changes nothing", async (playground) => {
  const { page } = playground;
  const stored = () => page.evaluate(() => JSON.stringify(localStorage));
  await playground.replaceSource(SOURCE);
  const before = await stored();
  for (const [expression, expected] of [
    ["let n = 4; [share(n)]", "[3] : [Int]"],
    ['print("<b>"); "1"', '<b>"1" : String / IO'],
    ["share", "<function> : (Int) -> Int"],
    ["share(0)", "panic at main.affine:2:30: division by zero\n"],
    ["[1][share(1)]", "panic: index out of bounds: 12 of 1\n"],
    ["share(true)", /^error\[E0301\].*<fragment>:1:7/s],
    ["ask()", /^error\[E060\d\].*Ask/],
  ]) {
    const answer = await playground.evaluate(expression);
    (expected instanceof RegExp ? assert.match : assert.equal)(answer, expected);
  }
  assert.deepEqual([await playground.text(), await stored()], [SOURCE, before]);
  await eventually(() => page.workers().length, 1);
  await playground.assertIdle();
});

pageTest("an evaluation can be stopped, and the arrows go through the history", async (playground) => {
  const { page, expression, evaluations } = playground;
  await playground.evaluate("1");
  for (const stop of [() => playground.button("Stop evaluating").click(), () => page.keyboard.press("Escape")]) {
    await expression.fill("loop {}");
    await expression.press("Enter");
    await eventually(() => page.workers().length, 2);
    await stop();
    await eventually(() => page.workers().length, 1);
  }
  await eventually(() => evaluations.getByText("Stopped.").count(), 2);
  await page.keyboard.type("half");
  const lines = [];
  for (const key of ["ArrowUp", "ArrowUp", "ArrowUp", "ArrowDown", "ArrowDown"]) {
    await page.keyboard.press(key);
    lines.push(await expression.inputValue());
  }
  assert.deepEqual(lines, ["loop {}", "1", "1", "loop {}", "half"]);
  await playground.button("Clear").click();
  assert.equal(await evaluations.count(), 0);
});
