// offline.html, and the pages that "Export as a web page" saves, each alone in a folder and opened as a file.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { folderWith } from "../programs/support/native.mjs";
import { launch, PATIENCE_MILLISECONDS, Playground, SITE } from "../web/browser.mjs";

const OFFLINE = readFileSync(join(SITE, "offline.html"));

let session;
before(async () => {
  session = await launch();
});
after(() => session.close());

/** Fails the test if the page throws, breaks its policy, or asks for any other file. */
async function openFile(t, html) {
  const url = pathToFileURL(join(folderWith({ "page.html": html }), "page.html")).href;
  const context = await session.browser.newContext({ offline: true });
  const faults = [];
  context.on("weberror", (error) => faults.push(error.error()));
  context.on("console", (line) => line.type() === "error" && faults.push(line.text()));
  context.on(
    "request",
    (request) => request.url() === url || /^(blob|data):/.test(request.url()) || faults.push(request.url()),
  );
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  const page = await context.newPage();
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  await page.goto(url);
  return new Playground(page);
}

async function exportPage(playground) {
  const [download] = await Promise.all([
    playground.page.waitForEvent("download"),
    playground.fromMenu("Export as a web page"),
  ]);
  assert.match(download.suggestedFilename(), /\.html$/);
  return readFileSync(await download.path());
}

test("offline.html is at most 3 MB, and has the licences", () => {
  assert.ok(OFFLINE.length <= 3_000_000, `${OFFLINE.length} bytes`);
  assert.match(String(OFFLINE), /^@codemirror\/view [\d.]+$/m);
});

test("offline.html runs, checks as one types, explains, keeps drafts, and has the gallery and the tour", async (t) => {
  const playground = await openFile(t, OFFLINE);
  const { page } = playground;
  assert.match(await playground.run("println(absent);"), /E0201/);
  await page.locator(".cm-editor.parsed .cm-lintRange-error").waitFor();
  await playground.output.getByRole("button", { name: "E0201" }).click();
  await playground.dialog.getByRole("heading", { name: /^E0201: / }).waitFor();
  await page.keyboard.press("Escape");
  assert.equal(await playground.run("println(6 * 7);"), "42\n");
  assert.equal(await playground.evaluate("6 * 7"), "42 : Int");
  await playground.reload();
  assert.equal(await playground.text(), "println(6 * 7);");
  await playground.choose(/^\/\/ (.+)/.exec(readFileSync("examples/sudoku.affine", "utf8"))[1]);
  await playground.source.filter({ hasText: "udoku" }).waitFor();
  await playground.button("Tour").click();
  await page.getByRole("region", { name: "Lesson" }).getByRole("heading").first().waitFor();
});

test("an exported page runs by itself with its files and arguments, asks for input, and keeps text as text", async (t) => {
  const text = "</script><!--<script> $& é😀";
  const playground = await Playground.open(await session.browser.newContext({ serviceWorkers: "block" }), session.url);
  await playground.replaceSource(
    "use system;\nuse words;\nprintln(words::text());\nprintln((system::arg_at(system::arg_count() - 1), read_line()));",
  );
  await playground.addFile("words.affine", `pub fn text() -> String = "${text}";`);
  await playground.fillInput({ args: '"two words"' });

  const exported = await openFile(t, await exportPage(playground));
  await exported.answer("typed");
  assert.equal(await exported.result(), `${text}\ntyped\n("two words", Ok("typed"))\n`);
  assert.ok((await exported.page.locator("details").textContent()).includes(text));

  await playground.replaceSource("fn");
  await playground.fromMenu("Export as a web page");
  await playground.waitForOutput("error[");
});

test("offline.html exports too, and an exported animation draws and stops", async (t) => {
  const playground = await openFile(t, OFFLINE);
  await playground.replaceSource(`use canvas::{Frame};
fn step(n: Int, _frame: Frame) -> Int { canvas::clear(0x0000FF); if n == 1 { println("drawn"); } n + 1 }
canvas::run(0, step);`);
  const exported = await openFile(t, await exportPage(playground));
  await exported.waitForOutput("drawn");
  await exported.stopButton.click();
  const pixel = (canvas) => [...canvas.getContext("2d").getImageData(5, 5, 1, 1).data];
  assert.deepEqual(await exported.page.locator("canvas").evaluate(pixel), [0, 0, 255, 255]);
});
