// Tests in Chromium what the page downloads, and that it tells of each failure plainly and then works again.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { pageTests, SITE } from "./browser.mjs";

const pageTest = pageTests();

const BUDGET_BYTES = 500_000;

pageTest(
  "all that loads before the first run is at most 500 KB, even after editing",
  async (playground, { url, requests }) => {
    await playground.editAndBeginRun();
    const files = [...new Set(requests)].map((address) => address.slice(url.length) || "index.html");
    assert.ok(files.includes("affinescript.wasm"), "the requests of workers are counted");
    const total = files.reduce((sum, file) => sum + brotliCompressSync(readFileSync(join(SITE, file))).length, 0);
    assert.ok(total <= BUDGET_BYTES, `${total} bytes`);
  },
);

pageTest("running out of stack or memory gets a plain message, and the next run works", async (playground) => {
  const overflow = await playground.run("fn f(n: Int) -> Int { f(n + 1) - f(n + 2) }\nprintln(f(0));");
  assert.match(overflow, /^stack overflow: .*\n$/);
  assert.equal(await playground.run("println(1);"), "1\n");
  const exhaustion = await playground.run("println(len([0; 1000000000 * arg_count()]));");
  assert.match(exhaustion, /out of memory\n$/);
  assert.equal(await playground.run("println(2);"), "2\n");
});

// Each of these breaks the compiler's worker from within, at its next build.
function trapInCompiler() {
  TextEncoder.prototype.encode = () => {
    throw new WebAssembly.RuntimeError("unreachable");
  };
}

function throwInWorker() {
  performance.now = () => reportError(new Error("out of luck"));
}

pageTest("a crash of the compiler's worker gets a plain message, and all works afterwards", async (playground) => {
  for (const [crash, message] of [
    [trapInCompiler, /^The compiler crashed on this program/],
    [throwInWorker, /^The compiler worker failed: .*out of luck/],
  ]) {
    await playground.replaceSource("println(missing);");
    await playground.waitForMarks("cm-lintRange-error", ["missing"]);
    await playground.choose("Hello, world");
    const worker = playground.page.workers().findLast((found) => found.url().endsWith("/compiler.worker.js"));
    await worker.evaluate(crash);
    await playground.runButton.click();
    assert.match(await playground.result(), message);
    assert.equal(await playground.run("println(2);"), "2\n");
  }
  await playground.replaceSource("println(absent);");
  await playground.waitForMarks("cm-lintRange-error", ["absent"]);
});

for (const [file, message] of [
  ["affinescript.wasm", /^The compiler could not be loaded: .*404/],
  ["affinescript-tools.wasm", /^The compiler could not be loaded: .*404/],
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
