// Tests the page in Chromium: editing, running, errors, the WAT view and the download.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { brotliCompressSync } from "node:zlib";
import { loadCompiler, run } from "affinescript-playground";
import { pageTests, SITE } from "./browser.mjs";

const pageTest = pageTests();
const compiler = await loadCompiler();

const COLLATZ = `fn steps(n: Int) -> Int {
if n == 1 { 0 } else { 1 + steps(if n % 2 == 0 { n / 2 } else { 3 * n + 1 }) }
}
fn main() {
println("27 takes \${steps(27)} steps");
}`;

pageTest("a typed program runs, and an endless loop is stopped", async (playground, { requests }) => {
  const { page, source, status } = playground;
  await source.click();
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.type(COLLATZ);
  await page.keyboard.press("Control+Enter");
  assert.equal(await playground.result(), "27 takes 111 steps\n");
  assert.match(await status.textContent(), /^Finished in [\d.]+ m?s$/);
  await page.getByText(/^Compiled to [\d.]+ (bytes|kB) in [\d.]+ ms$/).waitFor();
  const lines = await source.locator(".cm-line").allTextContents();
  assert.deepEqual(
    lines.map((line) => line.search(/\S/)),
    [0, 2, 0, 0, 2, 0],
    "the editor indents, and the shortcut adds no line",
  );

  await playground.start('println("spinning"); loop {}');
  await playground.waitForOutput("spinning");
  assert.equal(page.workers().length, 3);
  await playground.stopButton.click();
  assert.equal(await playground.result(), "spinning\n");
  assert.equal(await status.textContent(), "Stopped");
  while (page.workers().length > 1) await Promise.race(page.workers().map((worker) => worker.waitForEvent("close")));

  assert.equal(await playground.run("println(6 * 7);"), "42\n");
  assert.ok(
    requests.some((url) => url.endsWith("/some/sub-path/affinescript.wasm")),
    "the check on requests sees those of workers",
  );
});

pageTest("a host function that the page does not have is named", async (playground) => {
  assert.match(
    await playground.run('extern fn alert(text: String) / IO;\nalert("hi");'),
    /needs `alert` from its host/,
  );
  assert.equal(await playground.status.textContent(), "Could not run");
});

pageTest("Cmd+Enter runs too, from anywhere in the page", async (playground) => {
  await playground.replaceSource("println(1);");
  await playground.menu.press("Meta+Enter");
  assert.equal(await playground.result(), "1\n");
});

pageTest("errors are underlined as one types, rightly after emoji, until they are mended", async (playground) => {
  const underline = playground.source.locator(".cm-lintRange-error");
  await playground.replaceSource('// 😀\nlet text = "😀😀 語" ++ missing;\nprintln(text);');
  assert.equal(await underline.textContent(), "missing");
  await underline.hover();
  await playground.page.locator(".cm-tooltip").getByText("E0201").waitFor();

  await playground.replaceSource("\uFEFFprintln(absent);");
  await underline.filter({ hasText: /^absent$/ }).waitFor();

  await playground.source.press("End");
  await playground.page.keyboard.insertText("\nfn absent() {}\nfn spare() { let idle = 1; }");
  await playground.source.locator(".cm-lintRange-warning", { hasText: /^idle$/ }).waitFor();
  assert.equal(await underline.filter({ hasText: /^absent$/ }).count(), 0);
});

pageTest("a failed Run shows the compiler's own diagnostics", async (playground) => {
  const source = "fn main() {\n  let count: Int = true;\n  println(cuont);\n}";
  compiler.check(source);
  assert.equal((await playground.run(source)).trimEnd(), compiler.renderDiagnostics().trimEnd());
  assert.equal(await playground.status.textContent(), "Did not compile");
});

pageTest("panics, stack overflows and libraries get plain messages", async (playground) => {
  const panic = await playground.run('println("before");\nprintln(1 / (len([1]) - 1));');
  assert.match(panic, /^before\npanic at main\.affine:2:\d+: division by zero\n$/);
  assert.match(await playground.status.textContent(), /^Exited with status 101/);
  const overflow = await playground.run("fn f(n: Int) -> Int { print(n); f(n + 1) - f(n + 2) }\nprintln(f(0));");
  assert.match(overflow, /^012.*stack overflow: .*\n$/);
  assert.match(await playground.run("pub fn one() -> Int = 1;"), /^nothing to run/);
});

pageTest("read_line reads the standard-input box", async (playground) => {
  await playground.page.getByText("Standard input").click();
  await playground.stdin.fill("Ada 😀\nGrace");
  const output = await playground.run("for _ in 0..2 { println(read_line()); }");
  assert.equal(output, 'Ok("Ada 😀")\nOk("Grace")\n');
});

pageTest("the WAT view follows the source", async (playground) => {
  const { page } = playground;
  const wat = page.getByRole("textbox", { name: "WebAssembly text" });
  await page.getByRole("tab", { name: "Output" }).press("ArrowRight");
  await wat.filter({ hasText: /^\(module/ }).waitFor();
  await playground.replaceSource("pub fn mask(n: Int) -> Int = n & 123456789;");
  await wat.filter({ hasText: "i64.const 123456789" }).waitFor();
  await playground.replaceSource("pub fn (");
  await wat.filter({ hasText: "The program has errors" }).waitFor();
  await playground.runButton.click();
  await playground.waitForOutput("error[E01");
  assert.equal(await wat.isVisible(), false);
});

pageTest("the download is the module of what is in the editor now", async (playground) => {
  const button = playground.page.getByRole("button", { name: "Download .wasm" });
  await playground.run("println(1);");
  await playground.replaceSource(COLLATZ);
  const [download] = await Promise.all([playground.page.waitForEvent("download"), button.click()]);
  const wasm = new Uint8Array(readFileSync(await download.path()));
  assert.equal(download.suggestedFilename(), "main.wasm");
  assert.deepEqual(wasm, compiler.compile(COLLATZ).wasm);
  assert.equal((await run(wasm)).stdout, "27 takes 111 steps\n");

  await playground.replaceSource("println(missing);");
  await button.click();
  await playground.waitForOutput("error[E0201]");
});

pageTest(
  "keywords, strings and comments are coloured, each as far as it reaches",
  async ({ source, ...playground }) => {
    await source.fill('/* a /* b */ c */ let total = "x${[1]}y"; total fn');
    await playground.page.getByText("total fn").waitFor();
    const coloured = await source.locator(".cm-line").evaluate((line) => {
      const walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
      const textByColour = {};
      while (walker.nextNode()) {
        const { color } = getComputedStyle(walker.currentNode.parentElement);
        textByColour[color] = (textByColour[color] ?? "") + walker.currentNode.data.replaceAll(" ", "");
      }
      return Object.values(textByColour).filter(Boolean);
    });
    assert.deepEqual(coloured, ["/*a/*b*/c*/", "total=[];", "let${}totalfn", '"xy"', "1"]);
  },
);

for (const [file, message] of [
  ["affinescript.wasm", /^The compiler could not be loaded: .*404/],
  ["compiler.worker.js", /^The compiler worker failed/],
  ["program.worker.js", /^The program worker failed/],
]) {
  const prepare = (context) => context.route(`**/${file}`, (route) => route.fulfill({ status: 404 }));
  pageTest(
    `if ${file} cannot be loaded the page says so, and tries again on the next Run`,
    async (playground, { context }) => {
      assert.match(await playground.run("println(1);"), message);
      await context.unrouteAll({ behavior: "wait" });
      assert.equal(await playground.run("println(2);"), "2\n");
    },
    { prepare },
  );
}

pageTest(
  "at 360 px everything fits on the screen",
  async (playground) => {
    const { page, runButton, stopButton, menu, output, status } = playground;
    await page.getByText("Standard input").click();
    await playground.run(`println("${"wide ".repeat(50)}");`);
    for (const part of [runButton, stopButton, menu, output, status, playground.stdin, page.getByText("Download")]) {
      const { x, y, width, height } = await part.boundingBox();
      assert.ok(x >= 0 && y >= 0 && x + width <= 360 && y + height <= 640 && height >= 16, String(part));
    }
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);

    await page.getByRole("tab", { name: "WAT" }).tap();
    await page.getByText("(module").waitFor();
    const { y, height } = await status.boundingBox();
    assert.ok(y + height <= 640, "the listing does not push the status off the screen");
  },
  { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true },
);

test("the whole site is at most 500 KB under brotli", () => {
  const sizes = readdirSync(SITE).map((file) => brotliCompressSync(readFileSync(join(SITE, file))).length);
  const total = sizes.reduce((sum, size) => sum + size);
  assert.ok(total <= 500_000, `${total} bytes`);
});
