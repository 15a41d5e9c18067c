// Drives `affinescript lsp`, and the page's server, with the protocol's own client library.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import { TextDocument } from "vscode-languageserver-textdocument";
import { BIN, startBin, startPort } from "./client.mjs";
import { compiler, outputOf } from "./marked.mjs";

const at = (line, character) => ({ line, character });
const range = (line, start, end) => ({ start: at(line, start), end: at(line, end) });
const applied = (text, edits) => TextDocument.applyEdits(TextDocument.create("", "", 0, text), edits);

test("imports come from the disk, unless they are open", async (t) => {
  const client = await startBin(t, { "util.affine": "\uFEFFpub fn one() -> Int = true;" });
  const saved = await client.diagnosticsAfter("util.affine", () =>
    client.open("main.affine", "use util;\nutil::one();"),
  );
  assert.deepEqual([saved.diagnostics[0].code, saved.diagnostics[0].range], ["E0301", range(0, 22, 26)]);
  const unsaved = await client.diagnosticsAfter("util.affine", () => client.open("util.affine", "\npub fn one() {}"));
  assert.deepEqual([unsaved.version, unsaved.diagnostics], [1, []]);
  assert.deepEqual(await client.ask("definition", "main.affine", { position: at(1, 7) }), {
    uri: client.uri("util.affine"),
    range: range(1, 7, 10),
  });
  assert.equal((await client.diagnosticsAfter("util.affine", () => client.close("util.affine"))).diagnostics.length, 1);
  assert.deepEqual((await client.diagnosticsAfter("util.affine", () => client.close("main.affine"))).diagnostics, []);
  await client.connection.sendRequest("shutdown");
  await client.connection.sendNotification("exit");
  assert.deepEqual(await once(client.server, "exit"), [0, null]);
});

test("an import that is not UTF-8 is reported as the command line would", async (t) => {
  const text = 'pub fn one() -> String = "café";';
  const files = { "latin.affine": Buffer.from(text, "latin1"), "wide.affine": Buffer.from(`\uFEFF${text}`, "utf16le") };
  const client = await startBin(t, files);
  for (const name of ["latin", "wide"]) {
    const open = () => client.open(`uses_${name}.affine`, `use ${name};\n${name}::one();`);
    const { diagnostics } = await client.diagnosticsAfter(`${name}.affine`, open);
    assert.deepEqual(
      diagnostics.map(({ code }) => code),
      ["E0005"],
    );
  }
});

test("10,000 places on one line are each found, among wide characters", async (t) => {
  const client = await startBin(t);
  const term = ' + len("😀") * n';
  await client.open("main.affine", `// 😀\nlet n = 1;\nn${term.repeat(10_000)};`);
  const found = await client.ask("references", "main.affine", {
    position: at(1, 4),
    context: { includeDeclaration: false },
  });
  assert.deepEqual(
    found.map((location) => location.range),
    Array.from({ length: 10_001 }, (_, i) => range(2, i * term.length, i * term.length + 1)),
  );
});

test("positions count UTF-16 units, whatever ends the lines", async (t) => {
  const client = await startBin(t);
  for (const [mark, lineEnd] of [
    ["", "\n"],
    ["\uFEFF", "\r\n"],
    ["", "\r"],
  ]) {
    const lines = [`${mark}let 名前 = "𐐀😀"; let 𐐨 = 名前;`, 'print("漢😀" ++ 𐐨 ++ missing);'];
    const spot = (line, word) =>
      range(line, lines[line].lastIndexOf(word), lines[line].lastIndexOf(word) + word.length);
    const { diagnostics } = await client.diagnosticsAfter("a.affine", () =>
      client.open("a.affine", lines.join(lineEnd)),
    );
    assert.deepEqual(diagnostics[0].range, spot(1, "missing"));
    const hover = await client.ask("hover", "a.affine", { position: spot(0, "名前").start });
    assert.deepEqual([hover.contents.value, hover.range], ["```affinescript\n名前: String\n```", spot(0, "名前")]);
    const context = { includeDeclaration: true };
    const references = await client.ask("references", "a.affine", { position: spot(1, "𐐨").end, context });
    assert.deepEqual(
      references.map((found) => found.range),
      [spot(0, "𐐨"), spot(1, "𐐨")],
    );
    const edit = () => client.change("a.affine", 2, { range: spot(1, "missing"), text: "名前" });
    assert.deepEqual((await client.diagnosticsAfter("a.affine", edit)).diagnostics, []);
  }
});

test("a rename edits files that are not open, and says why it refuses", async (t) => {
  const files = {
    "main.affine": 'use parts::inner;\nuse util::{twice};\nprint("😀${twice(inner::f())}");',
    "parts/inner.affine": "use util;\npub fn f() -> Int = util::twice(1);",
    "util.affine": "pub fn twice(n: Int) -> Int = n * 2;",
  };
  const client = await startBin(t, files);
  await client.open("parts/inner.affine", files["parts/inner.affine"]);
  const ask = (method, newName) => client.ask(method, "parts/inner.affine", { position: at(1, 27), newName });
  assert.deepEqual(await ask("prepareRename"), range(1, 26, 31));
  const { changes } = await ask("rename", "double");
  const edited = Object.entries(files).map(([name, text]) => [name, applied(text, changes[client.uri(name)])]);
  assert.equal(await outputOf(Object.fromEntries(edited)), "😀4");
  await assert.rejects(ask("rename", "no good"), { code: -32803, message: /cannot be a name/ });
});

test("the other requests have the protocol's shapes", async (t) => {
  const client = await startBin(t);
  const text = "fn add(a: Int, b: Int) {\n  let n = a;\n  n  += b; print(n);\n}\nadd(1, 2);\n";
  const { diagnostics } = await client.diagnosticsAfter("a.affine", () => client.open("a.affine", text));
  const ask = (method, rest) => client.ask(method, "a.affine", rest);
  const { items } = await ask("completion", { position: at(4, 2) });
  assert.deepEqual(items.find((item) => item.label === "add").textEdit, { range: range(4, 0, 2), newText: "add" });
  assert.deepEqual((await ask("completion", { position: at(0, 9), context: { triggerCharacter: ":" } })).items, []);
  const { signatures, activeParameter } = await ask("signatureHelp", { position: at(4, 7) });
  assert.equal(signatures[0].label.slice(...signatures[0].parameters[activeParameter].label), "b: Int");
  const [symbol] = await ask("documentSymbol");
  assert.deepEqual([symbol.name, symbol.selectionRange, symbol.range.end], ["add", range(0, 3, 6), at(3, 1)]);
  const hints = await ask("inlayHint", { range: range(1, 0, 12) });
  assert.deepEqual(
    hints.map(({ position, label }) => [position, label]),
    [[at(1, 7), ": Int"]],
  );
  const [fix] = await ask("codeAction", { range: diagnostics[0].range, context: { diagnostics } });
  assert.deepEqual(fix.diagnostics, [diagnostics[0]]);
  assert.equal(await outputOf(applied(text, fix.edit.changes[client.uri("a.affine")])), "3");
  const layout = await ask("formatting", { options: { tabSize: 2, insertSpaces: true } });
  assert.equal(applied(text, layout), compiler.format(text).text);
  await client.change("a.affine", 2, { text: "fn (" });
  assert.equal(await ask("formatting", {}), null);
  assert.equal(await client.ask("hover", "absent.affine", { position: at(5, 5) }), null);
  await assert.rejects(ask("hover", {}));
  assert.ok(await ask("completion", { position: at(0, 0) }));
});

test("a rewrite is a code action, which is disabled only for a client that can show that", async (t) => {
  const text = 'fn twice(f: Int -> Int) -> Int = f(f(1));\nfn keep[T](f: T -> T) {}\nprint(("😀", twice(|n| n * 3)));';
  for (const disabledSupport of [true, false]) {
    const client = await startBin(t, {}, { textDocument: { codeAction: { disabledSupport } } });
    await client.open("a.affine", text);
    const actions = (line, only) =>
      client.ask("codeAction", "a.affine", { range: range(line, 16, 16), context: { diagnostics: [], only } });
    const [action] = await actions(0, ["refactor"]);
    assert.equal(action.kind, "refactor.rewrite");
    const rewritten = applied(text, action.edit.changes[client.uri("a.affine")]);
    assert.doesNotMatch(rewritten, /\|/);
    assert.equal(await outputOf(rewritten), '("😀", 9)');
    assert.deepEqual(await actions(0, ["quickfix", "refactor.re"]), []);
    const disabled = { reason: "the type depends on a type parameter" };
    const shown = [{ title: "Defunctionalise `T -> T`", kind: "refactor.rewrite", disabled }];
    assert.deepEqual(await actions(1), disabledSupport ? shown : []);
  }
});

test("the page's server has its files in memory, and outlives a crash of the compiler", async (t) => {
  const client = await startPort(t);
  const decode = t.mock.method(TextDecoder.prototype, "decode", () => {
    throw new WebAssembly.RuntimeError("unreachable");
  });
  const open = () => client.open("main.affine", "use util;\nutil::one();");
  assert.match((await client.diagnosticsAfter("main.affine", open)).diagnostics[0].message, /compiler crashed/);
  await assert.rejects(client.ask("hover", "main.affine", { position: at(1, 7) }), /compiler crashed/);
  decode.mock.restore();
  const mended = await client.diagnosticsAfter("main.affine", () => client.open("util.affine", "pub fn one() {}"));
  assert.deepEqual(mended.diagnostics, []);
  assert.equal((await client.ask("definition", "main.affine", { position: at(1, 7) })).uri, "file:///util.affine");
  const refused = client.ask("rename", "main.affine", { position: at(1, 0), newName: "other" });
  await assert.rejects(refused, { code: -32803 });
});

test("a position outside the text means its nearest end", async (t) => {
  const client = await startPort(t);
  const replaced = async (position) =>
    (await client.ask("completion", "main.affine", { position })).items[0].textEdit.range;
  client.open("main.affine", "\uFEFFpri");
  assert.deepEqual(await replaced(at(0, 0)), range(0, 0, 0));
  assert.deepEqual(await replaced(at(5, 9)), range(0, 1, 4));
  client.change("main.affine", 2, { range: { start: at(1, 0), end: at(2, 0) }, text: "ntln(1);\nlet n = 1; n;" });
  assert.deepEqual((await client.ask("definition", "main.affine", { position: at(1, 11) }))?.range, range(1, 4, 5));
});

test("each command line says what it lacks", () => {
  for (const command of ["lsp", "docs", "serve"]) {
    const { status, stderr } = spawnSync(join(process.env.BUILD ?? "build", "affinescript"), [command], {
      encoding: "utf8",
    });
    assert.equal(status, 2);
    assert.match(stderr, /npm package/);
  }
  for (const words of [[], ["unknown"], ["lsp", "--unknown"]]) {
    const { status, stderr } = spawnSync(process.execPath, [BIN, ...words], { encoding: "utf8" });
    assert.equal(status, 2);
    assert.match(stderr, /usage: affinescript/);
  }
});
