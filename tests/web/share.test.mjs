// Tests in Chromium how programs leave the page and come back: as links, and as files.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { BadLink, decodeShare, encodeShare } from "affinescript-playground";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { Playground, pageTests } from "./browser.mjs";

const pageTest = pageTests();

const UNICODE = "😀 語 é e\u0301 \u202Eשלום %20 #&= </script>";
const STEPS = Array.from({ length: 1000 }, (_, n) => `pub fn step_${n}(x: Int) -> Int = x + ${n * n};`).join("\n");
const FILES = {
  "main.affine": `use 歩み::{step_999};\nprintln("${UNICODE}");\nprintln((step_999(1), arg_at(1), read_line()));`,
  "歩み.affine": STEPS,
};

const packed = (version, value) => `#code=${version}.${deflateSync(JSON.stringify(value)).toString("base64url")}`;

pageTest(
  "a link holds every file, compressed, and opens elsewhere without running",
  async (author, { context, url }) => {
    await author.replaceSource(FILES["main.affine"]);
    await author.addFile("歩み", STEPS);
    await author.fillInput({ args: "'a b'", stdin: "😀" });
    const link = await author.share();
    assert.match(link.slice(url.length), /^#code=1\.[\w-]+$/);
    assert.ok(link.length < STEPS.length / 3, `${link.length} characters`);
    assert.deepEqual(await decodeShare(new URL(link).hash), { files: FILES, stdin: "😀", args: "'a b'" });

    const elsewhere = await context.browser().newContext();
    const reader = await Playground.open(elsewhere, link);
    assert.equal(await reader.tab("歩み.affine").count(), 1);
    await reader.assertIdle();
    await reader.runButton.click();
    assert.equal(await reader.result(), `${UNICODE}\n(998002, "a b", Ok("😀"))\n`);
    await reader.replaceSource("// edited");
    assert.equal(reader.page.url(), url, "the address no longer stands for what is in the editor");
    await reader.reload();
    assert.equal(await reader.text(), "// edited");
    await elsewhere.close();
  },
);

pageTest("opening a link keeps the draft, and so does a damaged one, which says so", async (playground, { url }) => {
  const { page, alert } = playground;
  const fragment = await encodeShare({ files: { "main.affine": 'println("theirs");' } });
  await playground.replaceSource("// mine");
  await page.goto(url + fragment);
  await playground.waitForText('println("theirs");');
  await playground.assertIdle();
  await playground.replaceSource("// theirs, edited");
  await playground.choose("Hello, world (draft 1)");
  assert.equal(await playground.text(), "// mine");

  await page.goto("about:blank");
  await page.goto(url + fragment.slice(0, -5));
  await alert.getByText("This link is damaged").waitFor();
  await playground.waitForText("// mine");
  await page.goto(url + fragment.replace("=1.", "=2."));
  await alert.getByText("made by a newer version").waitFor();
  assert.deepEqual(await playground.draftTitles(), ["Shared program (draft 1)", "Hello, world (draft 1)"]);
});

test("a link of version 1 opens, with or without its optional parts", async () => {
  const files = { "main.affine": "\0\uD800\r\n\uFEFF", "a/b.affine": "" };
  assert.deepEqual(await decodeShare(packed(1, { files })), { files, stdin: "", args: "" });
  assert.deepEqual((await decodeShare(await encodeShare({ files }))).files, files);
  assert.equal(await decodeShare("#section"), null);
});

test("a link that is cut anywhere, altered, or not of a program is refused", async () => {
  const whole = await encodeShare({ files: { "main.affine": "println(1);" } });
  const start = "#code=".length;
  const cuts = Array.from(whole.slice(start), (_, length) => whole.slice(0, start + length));
  const altered = whole.slice(0, 30) + (whole[30] === "A" ? "B" : "A") + whole.slice(31);
  const strangers = [
    null,
    { files: {} },
    { files: { "main.affine": 1 } },
    { files: { "main.affine": "", "../x.affine": "" } },
    { files: { "main.affine": "" }, stdin: [] },
    { files: { "main.affine": " ".repeat(17 * 1024 * 1024) } },
  ].map((value) => packed(1, value));
  for (const fragment of [...cuts, altered, ...strangers]) await assert.rejects(decodeShare(fragment), BadLink);
});

test("no link is made that a browser could not open", async () => {
  const noise = createHash("shake128", { outputLength: 800_000 }).digest("base64");
  await assert.rejects(encodeShare({ files: { "main.affine": noise } }), /too large for a link/);
});

async function importFiles(playground, command, contents) {
  const [chooser] = await Promise.all([playground.page.waitForEvent("filechooser"), playground.fromMenu(command)]);
  const file = ([name, content]) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
  await chooser.setFiles(Object.entries(contents).map(file));
}

pageTest("files are imported and exported whole, and replace nothing", async (playground) => {
  const exported = () => playground.saved(() => playground.fromMenu("Export the source"));
  await playground.replaceSource("// mine 😀");
  assert.deepEqual(await exported(), { name: "main.affine", bytes: strToU8("// mine 😀") });

  const inFolder = Object.entries(FILES).map(([name, text]) => [`project/${name}`, strToU8(text)]);
  await importFiles(playground, "Import a program…", { "project.zip": zipSync(Object.fromEntries(inFolder)) });
  await playground.tab("歩み.affine").waitFor();
  await playground.assertIdle();
  await importFiles(playground, "Add files to this program…", {
    "main.affine": "\uFEFF// two",
    "my notes.txt": "// three",
  });
  await playground.waitForText("// three");
  const entries = Object.entries(unzipSync((await exported()).bytes)).map(([name, bytes]) => [name, strFromU8(bytes)]);
  assert.deepEqual(Object.fromEntries(entries), { ...FILES, "main_2.affine": "// two", "my_notes.affine": "// three" });

  await playground.source.evaluate((editor) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["// dropped"], "dropped.affine"));
    editor.dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
  });
  await playground.waitForText("// dropped");

  await importFiles(playground, "Import a program…", { "picture.affine": [0xff, 0xd8] });
  await playground.alert.getByText("picture.affine is not UTF-8 text").waitFor();
  await importFiles(playground, "Import a program…", { "wide.affine": Buffer.from("println(1);", "utf16le") });
  await playground.alert.getByText("wide.affine is not UTF-8 text. If it was saved as UTF-16").waitFor();
  assert.deepEqual(await playground.draftTitles(), [
    "dropped (draft 1)",
    "project (draft 1)",
    "Hello, world (draft 1)",
  ]);
});
