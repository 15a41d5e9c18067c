// Tests in Chromium that no amount or pattern of output hangs the page or goes missing unannounced.
import assert from "node:assert/strict";
import { pageTests } from "./browser.mjs";

const pageTest = pageTests();

const DROPPED = "Earlier output was dropped";
// Far above what an idle machine shows, and far below the seconds for which a flooded page freezes.
const LONGEST_STALL_MILLISECONDS = 1000;

function longestStall(page) {
  return page.evaluate(async () => {
    let longest = 0;
    for (const end = performance.now() + 2000; performance.now() < end; ) {
      const start = performance.now();
      await new Promise((resolve) => setTimeout(resolve, 10));
      longest = Math.max(longest, performance.now() - start);
    }
    return longest;
  });
}

for (const [what, source] of [
  ["lines", "let mut n = 0; loop { println(n); n += 1; }"],
  ["one line", 'loop { print("no end of line in sight "); }'],
  ["alternating streams", 'loop { print("o"); eprint("e"); }'],
  ["megabytes at a time", 'let mut s = "x"; for _ in 0..22 { s = s ++ s; } loop { print(s); }'],
]) {
  pageTest(`printing ${what} without end leaves the page responsive and the log bounded`, async (playground) => {
    await playground.start(source);
    await playground.page.getByText(DROPPED).waitFor();
    const stall = await longestStall(playground.page);
    assert.ok(stall < LONGEST_STALL_MILLISECONDS, `the page stalled for ${stall} ms`);

    await playground.replaceSource('println("next");');
    await playground.stopButton.click();
    const output = await playground.result();
    assert.ok(output.length > 0 && output.length <= 200_000, `${output.length} characters`);
    await playground.runButton.click();
    assert.equal(await playground.result(), "next\n");
    assert.equal(await playground.page.getByText(DROPPED).isVisible(), false);
  });
}

pageTest("the last words before a silent endless loop appear, even after a burst", async (playground) => {
  await playground.start('for n in 0..100000 { println(n); } print("last words"); loop {}');
  await playground.waitForOutput("last words");
  const lines = Array.from({ length: 4999 }, (_, index) => `${95001 + index}\n`);
  assert.equal(await playground.output.textContent(), `${lines.join("")}last words`);
  const hidden = await playground.output.evaluate((log) => log.scrollHeight - log.scrollTop - log.clientHeight);
  assert.ok(hidden < 2, "the log has scrolled to its end");
  assert.equal(await playground.status.textContent(), "Running…");
});

pageTest("Run during a run replaces it", async (playground) => {
  await playground.start('loop { println("old"); }');
  await playground.waitForOutput("old");
  assert.equal(await playground.run('println("new");'), "new\n");
  await playground.page.waitForTimeout(200);
  assert.equal(await playground.output.textContent(), "new\n");
});

pageTest("the streams keep their order and differ in look, and markup stays text", async (playground) => {
  const output = await playground.run('print("<b>a</b>"); eprint("&amp;"); println("😀");');
  assert.equal(output, "<b>a</b>&amp;😀\n");
  const colourOf = (text) => playground.output.getByText(text).evaluate((span) => getComputedStyle(span).color);
  assert.notEqual(await colourOf("&amp;"), await colourOf("😀"));
});

pageTest("ten thousand errors are cut short, with the first ones kept", async (playground) => {
  const output = await playground.run("println(missing);\n".repeat(10_000));
  assert.match(output, /^error\[E0201\].*\n +--> main\.affine:1:9\n/);
  assert.ok(output.split("\n").length < 2100);
});
