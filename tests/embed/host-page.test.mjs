// What examples cost the page around them, and what that page cannot do to them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test as plainTest } from "node:test";
import { gzipSync } from "node:zlib";
import axe from "axe-core";
import { readKeywords } from "../../web/build/token-table.mjs";
import { PHONE, SITE } from "../web/browser.mjs";
import { embedTests, example } from "./hosts.mjs";

const test = embedTests();
const HELLO = 'println("hello");';
const POLICIES = readFileSync("docs/embedding.md", "utf8").match(/(?<=^Content-Security-Policy: ).*/gm);

plainTest("embed.js is at most 10 KB compressed", () => {
  assert.ok(gzipSync(readFileSync(join(SITE, "embed.js"))).length <= 10_000);
});

test("the compiler's keywords are highlighted, except in comments, strings and names", async (open) => {
  const keywords = [...readKeywords("KEYWORD"), ...readKeywords("CONTEXTUAL")];
  const [all, mixed] = await open(
    example(`${keywords.join(" ")} name`) +
      example('/* fn /* if */ let */ total = f("if \\" ${ {T} } // in", \'"\', 0x1F); // for'),
  );
  await mixed.listing.locator(".comment").first().waitFor();
  assert.deepEqual(await all.listing.locator(".keyword").allTextContents(), keywords);
  const pieces = await mixed.listing
    .locator("span")
    .evaluateAll((spans) => spans.map((s) => `${s.className} ${s.textContent}`));
  assert.deepEqual(pieces, [
    "comment /* fn /* if */ let */",
    "function f",
    'string "if \\" ',
    "escape ${",
    "type T",
    "escape }",
    'string  // in"',
    "string '\"'",
    "number 0x1F",
    "comment // for",
  ]);
});

test("100 examples load one file, do no work out of sight, and share one compiler", async (open, { page, hosted }) => {
  const embeds = await open(Array.from({ length: 100 }, (_, index) => example(`println(${index});`)).join(""));
  await embeds[0].listing.locator(".number").waitFor();
  assert.deepEqual([hosted.requests, page.workers()], [["embed.js"], []]);
  assert.equal(await embeds[99].listing.locator("span").count(), 0);
  const height = () => page.evaluate(() => document.documentElement.scrollHeight);
  const before = await height();
  await embeds[99].frame.scrollIntoViewIfNeeded();
  await embeds[99].listing.locator(".number").waitFor();
  assert.equal(await height(), before, "scrolling moves nothing");

  for (const index of [99, 0, 50]) assert.equal(await embeds[index].run(), `${index}\n`);
  const forRunning = [
    "embed.js",
    "embed-runner.js",
    "embed-compiler.worker.js",
    "affinescript.wasm",
    "isolated.worker.js",
  ];
  assert.deepEqual(hosted.requests, forRunning);
  for (const index of [0, 1]) await embeds[index].edit("1");
  assert.deepEqual(hosted.requests, [...forRunning, "embed-editor.js"]);
});

test(
  "without JavaScript, the code still reads",
  async (open, { page }) => {
    await open(example(HELLO));
    assert.equal(await page.locator("main").innerText(), HELLO);
  },
  { javaScriptEnabled: false },
);

for (const [index, sameOrigin] of [true, false].entries()) {
  test(`the documented policy is enough for ${sameOrigin ? "the same" : "another"} origin`, async (open) => {
    const policy = `default-src 'none'; ${POLICIES[index]}`;
    assert.doesNotMatch(policy, /'unsafe-/);
    const [embed] = await open(example(HELLO), { policy, sameOrigin });
    await embed.edit("println(6 * 7);");
    assert.equal(await embed.run(), "42\n");
    assert.equal(await embed.source.evaluate((editor) => getComputedStyle(editor).whiteSpace), "pre");
  });
}

test("a policy that forbids the workers gives a message", async (open, { faults }) => {
  const [embed] = await open(example(HELLO), { policy: "worker-src 'none'" });
  await embed.run();
  assert.match(await embed.status.textContent(), /^Could not run: The worker .* could not be started/);
  faults.length = 0;
});

test("the page's styles change nothing inside an example", async (open) => {
  const hostile = `<style>
    html { font-size: 5px; direction: rtl }
    * { font: italic 900 3em/4 fantasy !important; letter-spacing: 1em; text-transform: uppercase; text-align: right;
        white-space: nowrap; text-shadow: 2px 2px red; text-indent: 3em; --surface: red; --mono: 50px serif }
    pre, code, button, a, span { display: none !important } .frame, .bar { padding: 50px !important }</style>`;
  const styles = [];
  for (const head of ["", hostile]) {
    const [embed] = await open(example(HELLO), { head });
    await embed.run();
    const describe = (element) => {
      const style = getComputedStyle(element);
      const names = Array.from(style).filter((name) => !name.startsWith("--"));
      return names.map((name) => `${element.localName} ${name}: ${style.getPropertyValue(name)}`);
    };
    styles.push(await Promise.all((await embed.frame.locator("*").all()).map((part) => part.evaluate(describe))));
  }
  assert.deepEqual(styles[1], styles[0]);
});

test("an example follows the page from light to dark, however the page does it", async (open, { page }) => {
  const head = `<style>.night { color: oklch(0.9 0.02 250); background: #111 } .auto { color-scheme: light dark }</style>`;
  const [embed, fixed] = await open(example(HELLO) + example(HELLO, 'theme="light"'), { head });
  const waitForScheme = async ({ frame }, scheme) =>
    page.waitForFunction(
      ([element, wanted]) => getComputedStyle(element).colorScheme === wanted,
      [await frame.elementHandle(), scheme],
    );
  const setClass = (name) => page.evaluate((chosen) => document.documentElement.setAttribute("class", chosen), name);
  await setClass("night");
  await waitForScheme(embed, "dark");
  await waitForScheme(fixed, "light");
  // A page that has no dark mode stays light, whatever the system prefers.
  await page.emulateMedia({ colorScheme: "dark" });
  await setClass("");
  await waitForScheme(embed, "light");
  await setClass("auto");
  await waitForScheme(embed, "dark");
  await page.emulateMedia({ colorScheme: "light" });
  await waitForScheme(embed, "light");
});

test(
  "examples fit a phone, and axe finds nothing, light or dark",
  async (open, { page }) => {
    const [embed] = await open(`<h1>Docs</h1>${example(`${HELLO} // ${"long ".repeat(40)}`, 'stdin="x"')}`);
    await embed.button("Edit").click();
    await embed.source.waitFor();
    await embed.run();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
    await page.evaluate(axe.source);
    for (const theme of ["light", "dark"]) {
      await page.locator("affine-example").evaluate((element, name) => element.setAttribute("theme", name), theme);
      const { violations } = await page.evaluate(() => window.axe.run());
      assert.deepEqual(
        violations.map(({ id, nodes }) => [id, nodes[0].html]),
        [],
      );
    }
  },
  PHONE,
);
