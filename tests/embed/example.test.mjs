// What a reader can do with an example, and each of its options. Every page here loads embed.js from another origin,
// under a sub-path, from a host that serves `.wasm` as plain text.
import assert from "node:assert/strict";
import { Playground } from "../web/browser.mjs";
import { embedTests, escapeHtml, example } from "./hosts.mjs";

const test = embedTests();
const HELLO = 'println("hello <b>");';
const FAR_DOWN = '<div style="height: 500vh"></div>';

test("Run shows output as text, and Stop ends a loop and keeps its output", async (open) => {
  const [hello, endless, flood] = await open(
    example(HELLO) +
      example('println("started");\nloop {}') +
      example('loop { print("a".repeat(10)); eprintln("b".repeat(9)); }'),
  );
  assert.equal(await hello.run(), "hello <b>\n");
  await endless.button("Run").click();
  await endless.output.waitFor();
  assert.equal(await hello.run(), "hello <b>\n");
  await endless.button("Stop").click();
  assert.equal(await endless.result(), "started\n");
  assert.equal(await endless.status.textContent(), "Stopped");
  assert.match((await flood.run()).slice(100_000), /^stopped: .* limit of 100000 bytes\n$/);
  assert.ok((await flood.output.locator("span").count()) < 5_000, "a change of stream need not cost an element");
});

test("an edit runs, survives a reload, belongs to one example, and is undone by Reset", async (open, { page }) => {
  const [first, twin] = await open(example(HELLO) + example(HELLO));
  await twin.edit('println("é😀");');
  await twin.source.press("ControlOrMeta+Enter");
  assert.equal(await twin.result(), "é😀\n");

  const [, , moved] = await open(example("println(0);") + example(HELLO) + example(HELLO));
  assert.deepEqual(await page.locator(".frame code").allTextContents(), ["println(0);", HELLO, 'println("é😀");']);
  assert.equal(await moved.run(), "é😀\n");
  await moved.button("Reset").click();
  assert.deepEqual([await moved.listing.textContent(), await moved.output.count()], [HELLO, 0]);
  assert.equal(await page.evaluate(() => localStorage.length), 0);

  await first.edit("println(1);");
  await first.button("Reset").click();
  await first.source.press("ControlOrMeta+Z");
  assert.equal(await first.run(), "1\n");
});

test("blocked storage is reported, and the edit still runs", async (open, { page }) => {
  await page.addInitScript(() => Object.defineProperty(window, "localStorage", { get: () => null.blocked }));
  const [embed] = await open(example(HELLO));
  await embed.edit("println(1);");
  await embed.waitForStatus("Could not keep your edits");
  assert.equal(await embed.run(), "1\n");
});

test("the editor lets Tab out, and keeps keys from the page's shortcuts", async (open, { page }) => {
  const [embed] = await open(example(HELLO));
  await page.evaluate(() => addEventListener("keydown", (event) => event.preventDefault()));
  await embed.edit("println(");
  await page.keyboard.type("8 / 2);");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  assert.equal(await embed.frame.locator(":focus").textContent(), "Run");
  assert.equal(await embed.run(), "4\n");
});

test(
  "hidden lines run unseen, and only the playground gets them",
  async (open, { page, context }) => {
    const code = "fn main() { // hidden\nlet a = 1;\nlet b = 2; // hidden\nprintln(a + b);\n} // hidden\n";
    const [embed] = await open(example(code, 'stdin="a line"'));
    assert.equal(await embed.listing.textContent(), "let a = 1;\nprintln(a + b);");
    assert.equal(await embed.run(), "3\n");
    await embed.button("Copy").click();
    await embed.waitForStatus("Copied");
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "let a = 1;\nprintln(a + b);\n");

    await embed.edit("println(absent);");
    assert.match(await embed.run(), /main\.affine:2:9/);
    assert.equal(await embed.frame.locator(".cm-gutterElement").last().textContent(), "2");

    const [opened] = await Promise.all([context.waitForEvent("page"), embed.link.click()]);
    const playground = new Playground(opened);
    await playground.source.filter({ hasText: "absent" }).waitFor();
    assert.equal((await playground.text()).trim(), "fn main() { // hidden\nprintln(absent);\n} // hidden");
    assert.equal(await opened.locator("#stdin").inputValue(), "a line\n");
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

test("readonly and ignore take buttons away, as attributes or in a comment", async (open) => {
  const [attribute, comment, fragment, plain] = await open(
    example(HELLO, "readonly") + example(`// example: readonly\n${HELLO}`) + example("x +", "ignore") + example(HELLO),
  );
  const buttonsOf = (embed) => embed.frame.getByRole("button").allTextContents();
  assert.equal(await comment.listing.textContent(), HELLO);
  assert.deepEqual(await buttonsOf(attribute), ["Run", "Stop", "Copy"]);
  assert.deepEqual(await buttonsOf(comment), ["Run", "Stop", "Copy"]);
  assert.deepEqual(await buttonsOf(fragment), ["Copy"]);
  assert.deepEqual(await buttonsOf(plain), ["Run", "Stop", "Edit", "Reset", "Copy"]);
});

test("autorun waits until the example is seen, and never runs a restored edit", async (open, { page, hosted }) => {
  const [top, embed] = await open(example(HELLO) + FAR_DOWN + example("println(7);", "autorun"));
  await top.listing.locator(".string").waitFor();
  assert.deepEqual(hosted.requests, ["embed.js"]);
  await embed.frame.scrollIntoViewIfNeeded();
  await embed.waitForStatus("Finished");
  assert.equal(await embed.output.textContent(), "7\n");

  await embed.edit("loop {}");
  await page.reload();
  await embed.frame.scrollIntoViewIfNeeded();
  await embed.listing.locator(".keyword").waitFor();
  assert.equal(await embed.status.textContent(), "Edited");
});

test("input comes from the attribute, from comments, or else from the reader", async (open) => {
  const echo = "println(read_line());\nprintln(read_line());";
  const [attribute, comments, asks] = await open(
    example(echo, 'stdin="one"') + example(`${echo}\n// stdin: a\n// stdin: b`) + example(echo),
  );
  assert.match(await attribute.run(), /^Ok\("one"\)\nErr/);
  await attribute.frame.getByRole("textbox", { name: "Standard input" }).fill("x\ny");
  assert.equal(await attribute.run(), 'Ok("x")\nOk("y")\n');
  assert.equal(await comments.run(), 'Ok("a")\nOk("b")\n');
  await asks.button("Run").click();
  await asks.frame.getByRole("textbox", { name: "Input for the program" }).fill("typed");
  await asks.page.keyboard.press("Enter");
  await asks.output.filter({ hasText: "Ok" }).waitFor();
  await asks.button("End input").click();
  assert.match(await asks.result(), /^typed\nOk\("typed"\)\nErr/);
});

test("an example that is meant to fail says so, before and after", async (open) => {
  const [marked, panics, broken] = await open(
    example("println(x); // error: E0201") + example('panic("no");', "fails") + example("println(x);"),
  );
  for (const embed of [marked, panics]) assert.equal(await embed.status.textContent(), "This example is meant to fail");
  assert.match(await marked.run(), /^error\[E0201\]/);
  assert.equal(await marked.status.textContent(), "Did not compile, as intended");
  assert.match(await panics.run(), /^panic at main\.affine:1:1: no/);
  assert.equal(await panics.status.textContent(), "Exited with status 101, as intended");
  await broken.run();
  assert.equal(await broken.status.textContent(), "Did not compile");
});

test("an example extends an earlier one, with the reader's edits of it", async (open) => {
  const [base, , last, orphan] = await open(
    example("fn f() -> Int = 1;", 'name="base"') +
      example("// example: name=middle extends=base\nlet x = f() + 10;") +
      example("println(x);", 'extends="middle"') +
      example(HELLO, 'name="self" extends="self"'),
  );
  assert.equal(await last.run(), "11\n");
  await base.edit("pub fn f() -> Int = 2;");
  assert.equal(await last.run(), "12\n");
  await base.run();
  assert.equal(await base.status.textContent(), "Compiled, with nothing to run");
  await orphan.run();
  assert.match(await orphan.status.textContent(), /no earlier example has the name `self`/);
});

test("an animation draws, takes keys, and keeps its last frame after Stop", async (open, { page }) => {
  const [embed] = await open(
    example(`use canvas::{Frame};
fn step(seen: Bool, frame: Frame) -> Bool {
  if seen { println("drawn"); }
  canvas::clear(if frame.keys.contains("g") { 0x00FF00 } else { 0xFF0000 });
  frame.keys.contains("g")
}
canvas::run(false, step);`),
  );
  await embed.button("Run").click();
  const canvas = embed.frame.locator("canvas:focus");
  await canvas.waitFor();
  await page.keyboard.down("g");
  await embed.output.waitFor();
  await embed.button("Stop").click();
  const pixel = (element) => [...element.getContext("2d").getImageData(5, 5, 1, 1).data];
  assert.deepEqual(await embed.frame.locator("canvas").evaluate(pixel), [0, 255, 0, 255]);
});

test("Markdown's blocks become examples only if asked, also when they come later", async (open, { page }) => {
  const code = escapeHtml(HELLO);
  const blocks = `<pre><code class="language-affine">${code}\n</code></pre>
    <div class="language-affine"><button>copy</button><pre><code><span>let x = 2; // two</span><br>println(x);</code></pre></div>
    <pre><code class="language-js">1</code></pre>`;
  await open(blocks);
  assert.equal(await page.getByRole("group").count(), 0);
  const [bare, wrapped, later] = await open(blocks, { script: "data-markdown" });
  assert.equal(await page.getByRole("group").count(), 2);
  assert.deepEqual([await bare.run(), await wrapped.run()], ["hello <b>\n", "2\n"]);
  const more = '<pre><code class="language-affine">println(3);</code></pre>';
  await page.evaluate((html) => document.body.insertAdjacentHTML("beforeend", html), more);
  assert.equal(await later.run(), "3\n");
  await page.evaluate(() => document.querySelector("body > affine-example code").append("println(4);"));
  assert.equal(await later.run(), "3\n4\n");
});

test("data-playground says where the link leads", async (open) => {
  const [embed] = await open(example(HELLO), { script: 'data-playground="/elsewhere/"' });
  await embed.link.focus();
  await embed.link.and(embed.page.locator('[href*="/elsewhere/#code=1."]')).waitFor();
});

test("a compiler that cannot be loaded is reported, and the next Run tries again", async (open, { hosted }) => {
  const [embed] = await open(example(HELLO));
  for (const file of ["embed-compiler.worker.js", "affinescript.wasm", "isolated.worker.js"]) {
    hosted.isDown = (path) => path.endsWith(file);
    await embed.run();
    assert.match(await embed.status.textContent(), new RegExp(`^Could not run: .*${file} could not be fetched`));
  }
  hosted.isDown = () => false;
  assert.equal(await embed.run(), "hello <b>\n");
});
