// Tests in Chromium how the page runs programs: files, arguments, input, errors, panics and the canvas.
import assert from "node:assert/strict";
import { loadCompiler, run } from "affinescript-playground";
import { eventually, pageTests } from "./browser.mjs";

const pageTest = pageTests();
const compiler = await loadCompiler();

const COLLATZ = `fn steps(n: Int) -> Int {
if n == 1 { 0 } else { 1 + steps(if n % 2 == 0 { n / 2 } else { 3 * n + 1 }) }
}
fn main() {
println("27 takes \${steps(27)} steps");
}`;

pageTest("a typed program runs, and an endless loop is stopped", async (playground) => {
  const { page, source, status } = playground;
  await source.click();
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.type(COLLATZ);
  await page.keyboard.press("Control+Enter");
  assert.equal(await playground.result(), "27 takes 111 steps\n");
  assert.match(await status.textContent(), /^Finished in [\d.]+ m?s$/);
  assert.deepEqual(
    (await playground.text()).split("\n").map((line) => line.search(/\S/)),
    [0, 2, 0, 0, 2, 0],
    "the editor indents, and the shortcut adds no line",
  );

  await playground.start('println("spinning"); loop {}');
  await playground.waitForOutput("spinning");
  await playground.stopButton.click();
  assert.equal(await playground.result(), "spinning\n");
  assert.equal(await status.textContent(), "Stopped");
  await eventually(() => page.workers().length, 1);

  await playground.replaceSource("println(6 * 7);");
  await playground.programs.press("Meta+Enter");
  assert.equal(await playground.result(), "42\n", "Cmd+Enter runs too, from anywhere in the page");
});

pageTest("files are added, renamed and deleted, and each has its own history", async (playground) => {
  const { dialog, source } = playground;
  await playground.replaceSource("use shapes::{area};\nprintln(area(3));");
  await playground.addFile("shapes", "pub fn area(side: Int) -> Int = side * side;");
  await playground.runButton.click();
  assert.equal(await playground.result(), "9\n");
  await source.press("ControlOrMeta+Z");
  await source.press("ControlOrMeta+Z");
  assert.equal(await playground.text(), "");
  await playground.replaceSource("pub fn area(side: Int) -> Int = side;");

  await playground.button("Rename file").click();
  await playground.giveName("main");
  assert.equal(await dialog.getByRole("alert").textContent(), "There is a main.affine already.");
  await playground.giveName("../up");
  assert.match(await dialog.getByRole("alert").textContent(), /^Use letters/);
  await playground.giveName("plane/figures");
  await playground.tab("main.affine has errors").click();
  assert.equal(await playground.run("use plane::figures::{area};\nprintln(area(4));"), "4\n");

  await playground.tab("plane/figures.affine").click();
  await playground.button("Delete file").click();
  await playground.button("Delete").click();
  await playground.waitForText("use plane::figures::{area};\nprintln(area(4));");
  await playground.runButton.click();
  assert.match(await playground.result(), /^error\[E02/);
});

pageTest("the program gets the arguments and the input that were typed beforehand", async (playground) => {
  await playground.fillInput({ args: `one "two words" '' 語`, stdin: "Ada 😀\nGrace" });
  const output = await playground.run(
    "for n in 1..arg_count() { println([arg_at(n)]); } for _ in 0..3 { println(read_line()); }",
  );
  assert.equal(output, '["one"]\n["two words"]\n[""]\n["語"]\nOk("Ada 😀")\nOk("Grace")\nErr("end of input")\n');
});

async function playGuessingGame(playground) {
  await playground.choose("Guess the number");
  await playground.runButton.click();
  let [low, high, reply] = [1, 100, ""];
  while (!reply.startsWith("Yes")) {
    const guess = (low + high) >> 1;
    const exchange = new RegExp(`\\n${guess}\\n(.+)\\n$`);
    await playground.answer(String(guess));
    await playground.waitForOutput(exchange);
    [, reply] = exchange.exec(await playground.output.textContent());
    assert.match(reply, /too low|too high|^Yes/);
    if (reply.includes("low")) low = guess + 1;
    else high = guess - 1;
  }
  assert.equal((await playground.result()).split("I am thinking").length, 2, "nothing is printed twice");
  assert.equal(await playground.prompt.isVisible(), false);
}

pageTest(
  "read_line prompts, so the guessing game can be won, and input can be ended or stopped",
  async (playground) => {
    await playGuessingGame(playground);
    await playground.start('print("Name? "); println(read_line());');
    await playground.button("End input").click();
    assert.equal(await playground.result(), 'Name? Err("end of input")\n');
    await playground.runButton.click();
    await playground.prompt.waitFor();
    await playground.stopButton.click();
    assert.equal(await playground.result(), "Name? ");
  },
);

function withoutJspi(context) {
  return context.route("**/program.worker.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `delete WebAssembly.Suspending;${await response.text()}` });
  });
}

pageTest("the guessing game can be won in a browser without JSPI", playGuessingGame, { prepare: withoutJspi });

pageTest("a failed Run shows the compiler's errors, which lead to their lines and explanations", async (playground) => {
  const files = {
    "main.affine": "use util::{half};\nprintln(half(4));",
    "util.affine": '// Halves.\npub fn half(n: Int) -> Int {\n  let _ = ("😀", cuont);\n  n / 2\n}',
  };
  compiler.check(files);
  await playground.addFile("util", files["util.affine"]);
  await playground.tab("main.affine").click();
  assert.equal((await playground.run(files["main.affine"])).trimEnd(), compiler.renderDiagnostics().trimEnd());
  assert.equal(await playground.status.textContent(), "Did not compile");

  await playground.output.getByRole("button", { name: "util.affine:3:17" }).click();
  await playground.page.keyboard.insertText("here_");
  await playground.waitForCursorOn('("😀", here_cuont)');

  await playground.output.getByRole("button", { name: "E0201" }).click();
  await playground.dialog.getByRole("heading", { name: /^E0201: / }).waitFor();
  assert.equal(await playground.dialog.locator("pre").count(), 2, "a wrong program, and the mended one");
});

pageTest("a panic leads to its line, and shows its call stack", async (playground) => {
  const stack = playground.page.getByRole("region", { name: "Call stack" });
  await playground.addFile("util", "pub fn share(total: Int, parts: Int) -> Int {\n  total / parts\n}");
  await playground.tab("main.affine").click();
  const output = await playground.run(`use util::{share};
fn split(parts: Int) -> Int {
  1 + share(100, parts)
}
fn main() {
  println("before");
  println(split(arg_count() - 1));
}`);
  assert.match(output, /^before\npanic at util\.affine:2:\d+: division by zero\n$/);
  assert.match(await playground.status.textContent(), /^Exited with status 101/);
  const calls = (await stack.getByRole("listitem").allTextContents()).map((call) => call.replace(/:\d+$/, ""));
  assert.deepEqual(calls, ["share util.affine:2", "split main.affine:3", "main main.affine:7"]);

  await playground.output.getByRole("button").click();
  await playground.waitForCursorOn("total / parts");
  await stack.getByRole("button", { name: "main.affine:3" }).click();
  await playground.waitForCursorOn("1 + share");

  // The stack of a program that has waited is whole too.
  await playground.start(
    "fn down(n: Int) -> Int = 1 / n + down(n - 1) * down(n);\nlet _ = read_line();\nprintln(down(20));",
  );
  await playground.answer("");
  await playground.result();
  assert.equal(await stack.getByRole("listitem").filter({ hasText: /^down/ }).count(), 21);
  await playground.run("exit(3);");
  assert.equal(await stack.isVisible(), false);
});

pageTest("a library, and a host function that the page lacks, get plain messages", async (playground) => {
  assert.match(await playground.run("pub fn one() -> Int = 1;"), /^nothing to run/);
  const output = await playground.run('extern fn alert(text: String) / IO;\nalert("hi");');
  assert.match(output, /needs `alert` from its host/);
  assert.equal(await playground.status.textContent(), "Could not run");
});

const PAINTER = `use canvas::*;
size(200, 100);
run(0, |frames, frame| {
  clear(0x0000FF);
  rectangle(0.0, 0.0, 10.0, 10.0, frames);
  for event in frame.events {
    match event {
      PointerDown(x, y) => println((int(x) / 20, int(y) / 20)),
      KeyDown(key) => println(key),
      _ => {}
    }
  }
  frames + 1
});`;

pageTest(
  "the canvas animates, hears the pointer and the keys, and keeps its picture after Stop",
  async (playground) => {
    const { page } = playground;
    const canvas = page.getByRole("img", { name: "Canvas" });
    const colourAt = (x, y) =>
      canvas.evaluate((element, place) => [...element.getContext("2d").getImageData(...place, 1, 1).data], [x, y]);
    await playground.start(PAINTER);
    await eventually(async () => (await colourAt(5, 5))[2] > 5, true);
    const { width, height } = await canvas.boundingBox();
    await canvas.click({ position: { x: width * 0.75, y: height * 0.5 } });
    await page.keyboard.press("ArrowUp");
    await eventually(() => playground.output.textContent(), "(7, 2)\nArrowUp\n");

    await playground.stopButton.click();
    const lastFrame = await colourAt(5, 5);
    await eventually(() => page.workers().length, 1);
    assert.deepEqual([await colourAt(5, 5), await colourAt(50, 50)], [lastFrame, [0, 0, 255, 255]]);

    await playground.run("use canvas::*;\nsize(20, 20);\nclear(0x00FF00);");
    assert.deepEqual(await colourAt(5, 5), [0, 255, 0, 255], "a still picture is shown too");
    await playground.run("println(1);");
    assert.equal(await canvas.isVisible(), false);
  },
);

pageTest("the download is the module of what is in the editor now", async (playground) => {
  await playground.run("println(1);");
  await playground.replaceSource(COLLATZ);
  const { name, bytes } = await playground.saved(() => playground.fromMenu("Download .wasm"));
  assert.deepEqual([name, bytes], ["main.wasm", compiler.compile(COLLATZ).wasm]);
  assert.equal((await run(bytes)).stdout, "27 takes 111 steps\n");

  await playground.replaceSource("println(missing);");
  await playground.fromMenu("Download .wasm");
  await playground.waitForOutput("error[E0201]");
});
