// Tests in Chromium that the user's work is not lost.
import assert from "node:assert/strict";
import { Playground, pageTests } from "./browser.mjs";

const pageTest = pageTests();

const draftTitles = ({ menu }) => menu.locator('optgroup[label="Your drafts"] option').allTextContents();

async function sourceOf(playground, title) {
  await playground.menu.selectOption({ label: title });
  return playground.source.textContent();
}

pageTest("the source and the input survive a reload, and do not run unasked", async (playground) => {
  await playground.replaceSource('println("mine 😀");');
  await playground.page.getByText("Standard input").click();
  await playground.stdin.fill("my input");
  await playground.page.reload();
  assert.equal(await playground.source.textContent(), 'println("mine 😀");');
  assert.equal(await playground.stdin.inputValue(), "my input");
  assert.equal(await playground.status.textContent(), "Ready");
  assert.equal(await playground.output.textContent(), "");
});

pageTest("choosing an example, and even editing it, keeps the earlier draft", async (playground) => {
  const hello = await playground.source.textContent();
  await playground.replaceSource("// first");
  assert.equal(await sourceOf(playground, "Hello, world"), hello);
  await playground.source.press("ControlOrMeta+Z");
  assert.equal(await playground.source.textContent(), hello, "Undo does not reach into another program");
  await playground.replaceSource("// second");

  await playground.page.reload();
  assert.deepEqual(await draftTitles(playground), ["Hello, world (draft 1)", "Hello, world (draft 2)"]);
  assert.equal(await playground.source.textContent(), "// second");
  assert.equal(await sourceOf(playground, "Hello, world (draft 1)"), "// first");
});

pageTest("a draft is deleted only when the user confirms", async (playground) => {
  const { page } = playground;
  await playground.replaceSource("// doomed");
  page.once("dialog", (dialog) => dialog.dismiss());
  await page.getByRole("button", { name: "Delete draft" }).click();
  assert.equal(await playground.source.textContent(), "// doomed");
  page.once("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Delete draft" }).click();
  assert.match(await playground.source.textContent(), /^\/\/ Hello, world/);
  await page.reload();
  assert.deepEqual(await draftTitles(playground), []);
});

pageTest("two tabs that edit one draft both keep their work", async (first, { context, url }) => {
  await first.replaceSource("// shared");
  const second = await Playground.open(context, url);
  assert.equal(await second.source.textContent(), "// shared");
  await second.replaceSource("// from the second tab");
  await first.page.waitForFunction(() => JSON.stringify(localStorage).includes("second tab"));
  await first.replaceSource("// from the first tab");

  await first.page.reload();
  assert.equal(await sourceOf(first, "Hello, world (draft 1)"), "// from the second tab");
  assert.equal(await sourceOf(first, "Hello, world (draft 2)"), "// from the first tab");
});

pageTest("records that are damaged or of a later version are left alone", async (playground) => {
  const records = {
    "affinescript:draft:1": "{ damaged",
    "affinescript:draft:2": '{"version":1,"title":"No files"}',
    "affinescript:draft:3": '{"version":2,"title":"Later","files":{"main.affine":""},"stdin":""}',
  };
  const { page } = playground;
  await page.evaluate((all) => Object.assign(localStorage, all, { "affinescript:open": Object.keys(all)[2] }), records);
  await page.reload();
  await playground.replaceSource("// new");
  assert.deepEqual(await draftTitles(playground), ["Hello, world (draft 1)"]);
  const stored = await page.evaluate(() => ({ ...localStorage }));
  assert.deepEqual({ ...stored, ...records }, stored);
});

function blockStorage() {
  Object.defineProperty(window, "localStorage", {
    get() {
      throw new DOMException("blocked", "SecurityError");
    },
  });
}

pageTest(
  "blocked storage is reported, and drafts last as long as the tab",
  async (playground) => {
    assert.equal(await playground.run("println(3);"), "3\n");
    assert.match(await playground.page.getByRole("alert").textContent(), /not being saved/);
    await sourceOf(playground, "Hello, world");
    assert.equal(await sourceOf(playground, "Hello, world (draft 1)"), "println(3);");
  },
  { prepare: (context) => context.addInitScript(blockStorage) },
);
