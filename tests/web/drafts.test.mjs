// Tests in Chromium that the user's work is not lost.
import assert from "node:assert/strict";
import { Playground, pageTests } from "./browser.mjs";

const pageTest = pageTests();

async function sourceOf(playground, title) {
  await playground.choose(title);
  return playground.text();
}

function store({ page }, records) {
  return page.evaluate((all) => {
    for (const area of [localStorage, sessionStorage]) area.clear();
    Object.assign(localStorage, all);
  }, records);
}

const stored = ({ page }) => page.evaluate(() => ({ ...localStorage }));

pageTest(
  "a draft survives a reload, a crash and a closed tab, and does not run unasked",
  async (first, { context, url }) => {
    await first.replaceSource('println("mine 😀");');
    await first.addFile("util", "// helps");
    await first.fillInput({ stdin: "my input", args: "my arguments" });
    await first.reload();
    assert.equal(await first.text(), "// helps");
    assert.equal(await first.stdin.inputValue(), "my input");
    assert.equal(await first.page.getByRole("textbox", { name: "Arguments" }).inputValue(), "my arguments");
    await first.assertIdle();

    // A crash, like the discarding of a tab, ends the page with no event in which it could save.
    await first.replaceSource("// just before the crash");
    const crashed = first.page.waitForEvent("crash");
    (await context.newCDPSession(first.page)).send("Page.crash").catch(() => {});
    await crashed;
    const second = await Playground.open(context, url);
    assert.equal(await second.text(), "// just before the crash");

    await second.replaceSource("// just before the tab goes");
    await second.page.close({ runBeforeUnload: false });
    const third = await Playground.open(context, url);
    assert.equal(await third.text(), "// just before the tab goes");
    await third.tab("main.affine").click();
    assert.equal(await third.text(), 'println("mine 😀");');
    await third.assertIdle();
  },
);

pageTest("choosing an example, and even editing it, keeps the earlier draft", async (playground) => {
  const hello = await playground.text();
  await playground.replaceSource("// first");
  assert.equal(await sourceOf(playground, "Hello, world"), hello);
  await playground.source.press("ControlOrMeta+Z");
  assert.equal(await playground.text(), hello, "Undo does not reach into another program");
  await playground.replaceSource("// second");
  await playground.fromMenu("New program");

  const titles = ["Untitled (draft 1)", "Hello, world (draft 2)", "Hello, world (draft 1)"];
  assert.deepEqual(await playground.draftTitles(), titles);
  assert.equal(await sourceOf(playground, "Hello, world (draft 1)"), "// first");
  assert.equal(await sourceOf(playground, "Hello, world (draft 2)"), "// second");
});

pageTest("a draft can be renamed, and is deleted only when the user confirms", async (playground) => {
  await playground.replaceSource("// doomed");
  await playground.programs.click();
  await playground.button("Rename Hello, world (draft 1)").click();
  await playground.giveName("<b>Doomed</b>");
  await playground.button("Delete <b>Doomed</b>").click();
  await playground.button("Cancel").click();
  assert.equal(await playground.text(), "// doomed");
  await playground.button("Delete <b>Doomed</b>").click();
  await playground.button("Delete").click();
  await playground.source.getByText("// Hello, world").waitFor();
  await playground.reload();
  assert.deepEqual(await playground.draftTitles(), []);
});

pageTest("two tabs that edit one draft both keep their work, and their places", async (first, { context, url }) => {
  await first.replaceSource("// shared");
  const second = await Playground.open(context, url);
  assert.equal(await second.text(), "// shared");
  await second.replaceSource("// from the second tab");
  await first.page.waitForFunction(() => JSON.stringify(localStorage).includes("second tab"), null, { polling: 20 });
  await first.replaceSource("// from the first tab");

  await Promise.all([first.reload(), second.reload()]);
  assert.deepEqual([await first.text(), await second.text()], ["// from the first tab", "// from the second tab"]);
  assert.deepEqual(await first.draftTitles(), ["Hello, world (draft 2)", "Hello, world (draft 1)"]);
});

// As the page wrote them when a program was one file.
const VERSION_1 = {
  "affinescript:draft:1798880000000-k3j9x0a1b2":
    '{"version":1,"title":"Hello, world (draft 1)","files":{"main.affine":"// 語\\nprintln(read_line());"},"stdin":"Ada 😀\\n"}',
  "affinescript:draft:1798880000001-p0q8r7s6t5":
    '{"version":1,"title":"A Sudoku solver (draft 1)","files":{"main.affine":""},"stdin":""}',
};

pageTest("drafts of version 1 open whole, where their user left off", async (playground) => {
  await store(playground, { ...VERSION_1, "affinescript:open": Object.keys(VERSION_1)[0] });
  await playground.reload();
  assert.equal(await playground.text(), "// 語\nprintln(read_line());");
  await playground.assertIdle();
  await playground.runButton.click();
  assert.equal(await playground.result(), 'Ok("Ada 😀")\n');
  const records = await stored(playground);
  assert.deepEqual({ ...records, ...VERSION_1 }, records, "opening one does not rewrite it");

  await playground.addFile("util", "// added");
  await playground.reload();
  assert.deepEqual([await playground.text(), await playground.stdin.inputValue()], ["// added", "Ada 😀\n"]);
  assert.deepEqual(await playground.draftTitles(), ["A Sudoku solver (draft 1)", "Hello, world (draft 1)"]);
});

pageTest("records that are damaged or of a later version are left alone", async (playground) => {
  const records = {
    "affinescript:draft:1": "{ damaged",
    "affinescript:draft:2": '{"version":1,"title":"No files"}',
    "affinescript:draft:3": '{"version":3,"title":"Later","files":{"main.affine":""},"stdin":"","args":""}',
    "affinescript:open": "affinescript:draft:3",
    "affinescript:settings": '{"version":2,"theme":"sepia"}',
  };
  await store(playground, records);
  await playground.reload();
  await playground.replaceSource("// new");
  await playground.button("Dark theme").click();
  assert.deepEqual(await playground.draftTitles(), ["Hello, world (draft 1)"]);
  const after = await stored(playground);
  assert.deepEqual({ ...after, ...records }, after);
});

function fillStorage() {
  for (let length = 1 << 22, key = 0; length >= 1; ) {
    try {
      localStorage.setItem(`filler ${key++}`, "x".repeat(length));
    } catch {
      length >>= 1;
    }
  }
}

pageTest(
  "full storage is reported, spares what was saved, and is used again once there is room",
  async (playground) => {
    const { page, alert } = playground;
    const longer = `// ${"more ".repeat(20)}`;
    await playground.replaceSource("// saved");
    await page.evaluate(fillStorage);
    await playground.replaceSource(longer);
    assert.match(await alert.textContent(), /not being saved/);
    assert.ok(await page.evaluate(() => JSON.stringify(localStorage).includes("// saved")));
    const { bytes } = await playground.saved(() => playground.button("Export").click());
    assert.equal(new TextDecoder().decode(bytes), longer);

    await page.evaluate(() => localStorage.removeItem("filler 0"));
    await playground.replaceSource(`${longer}!`);
    assert.equal(await alert.count(), 0);
    await playground.reload();
    assert.equal(await playground.text(), `${longer}!`);
  },
);

function blockStorage() {
  const get = () => {
    throw new DOMException("blocked", "SecurityError");
  };
  for (const area of ["localStorage", "sessionStorage"]) Object.defineProperty(window, area, { get });
}

pageTest(
  "blocked storage is reported, and drafts last as long as the tab",
  async (playground) => {
    assert.equal(await playground.run("println(3);"), "3\n");
    assert.match(await playground.alert.textContent(), /not being saved/);
    await sourceOf(playground, "Hello, world");
    assert.equal(await sourceOf(playground, "Hello, world (draft 1)"), "println(3);");
  },
  { prepare: (context) => context.addInitScript(blockStorage) },
);
