// Tests in Chromium that no amount or pattern of output hangs the page or goes missing unannounced.
import assert from "node:assert/strict";
import { eventually, pageTests } from "./browser.mjs";

const pageTest = pageTests();

const DROPPED = "Earlier output was dropped";
// Far above what a working page needs, and far below the seconds for which a flooded one freezes.
const LONGEST_STALL_SECONDS = 1;

/**
 * Fails if the page's thread goes long without a turn of its timers, until `action` is done. It counts that thread's
 * own time on the processor, to which a busy machine adds nothing.
 */
async function assertResponsive({ page }, action) {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  const timeAtNextTurn = async () => {
    await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 20)));
    return (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime").value;
  };
  const times = [await timeAtNextTurn()];
  let isDone = false;
  const watch = async () => {
    while (!isDone) times.push(await timeAtNextTurn());
  };
  await Promise.all([action().finally(() => (isDone = true)), watch()]);
  const longest = Math.max(...times.slice(1).map((time, index) => time - times[index]));
  assert.ok(longest < LONGEST_STALL_SECONDS, `the page stalled for ${longest} s`);
}

for (const [what, source] of [
  ["lines", "let mut n = 0; loop { println(n); n += 1; }"],
  ["one line", 'loop { print("no end of line in sight "); }'],
  ["alternating streams", 'loop { print("o"); eprint("e"); }'],
  ["megabytes at a time", 'let mut s = "x"; for _ in 0..22 { s = s ++ s; } loop { print(s); }'],
]) {
  pageTest(`printing ${what} without end leaves the page responsive and the log bounded`, async (playground) => {
    await assertResponsive(playground, async () => {
      await playground.start(source);
      await playground.page.getByText(DROPPED).waitFor();
      await playground.replaceSource('println("next");');
      await playground.stopButton.click();
    });
    const output = await playground.result();
    assert.ok(output.length > 0 && output.length <= 200_000, `${output.length} characters`);
    await playground.runButton.click();
    assert.equal(await playground.result(), "next\n");
    assert.equal(await playground.page.getByText(DROPPED).isVisible(), false);
  });
}

const MILLION_LINES = `let mut text = "";
for n in 0..1000000 {
  text = "\${text}\${n}\\n";
  if n % 20 == 19 { print(text); text = ""; }
}
print("last words");
loop {}`;

pageTest(
  "a million lines leave the page responsive, and the last words before a silent loop appear",
  async (playground) => {
    await assertResponsive(playground, async () => {
      await playground.start(MILLION_LINES);
      await playground.waitForOutput("last words");
    });
    const lines = Array.from({ length: 4999 }, (_, index) => `${995_001 + index}\n`);
    assert.equal(await playground.output.textContent(), `${lines.join("")}last words`);
    const hidden = await playground.output.evaluate((log) => log.scrollHeight - log.scrollTop - log.clientHeight);
    assert.ok(hidden < 2, "the log has scrolled to its end");
    assert.equal(await playground.status.textContent(), "Running…");
  },
);

pageTest("Run during a run replaces it", async (playground) => {
  await playground.start('loop { println("old"); }');
  await playground.waitForOutput("old");
  assert.equal(await playground.run('println("new");'), "new\n");
  await eventually(() => playground.page.workers().length, 1);
  assert.equal(await playground.output.textContent(), "new\n");
});

pageTest("the streams keep their order and differ in look, and markup stays text", async (playground) => {
  const { output } = playground;
  const markup = '<img src="x" onerror="alert(1)"><b>a</b>';
  const printed = await playground.run(`print(${JSON.stringify(markup)}); eprint("&amp;"); println("😀");`);
  assert.equal(printed, `${markup}&amp;😀\n`);
  const colourOf = (text) => output.getByText(text).evaluate((span) => getComputedStyle(span).color);
  assert.notEqual(await colourOf("&amp;"), await colourOf("😀"));
  for (const source of [`panic(${JSON.stringify(markup)});`, `let n: Int = ${JSON.stringify(markup)};`]) {
    assert.match(await playground.run(source), /<b>a<\/b>/);
    assert.equal(await output.locator("img, b").count(), 0);
  }
});

pageTest("ten thousand errors leave the page responsive, with the first ones shown", async (playground) => {
  await playground.replaceSource("println(missing);\n".repeat(10_000));
  await assertResponsive(playground, async () => {
    await playground.tab("main.affine has errors").waitFor();
    await playground.runButton.click();
    await playground.result();
  });
  const output = await playground.result();
  assert.match(output, /^error\[E0201\].*\n +--> main\.affine:1:9\n/);
  assert.ok(output.split("\n").length < 2100);
  assert.equal(await playground.run("println(1);"), "1\n");
});
