// Tests in Chromium that the page can be used with a screen reader, by keyboard alone, and on a phone.
import assert from "node:assert/strict";
import axe from "axe-core";
import { eventually, PHONE, pageTests } from "./browser.mjs";
import { SCENES } from "./scenes.mjs";

const pageTest = pageTests();

async function findViolations() {
  const { violations } = await window.axe.run({ resultTypes: ["violations"] });
  return violations.flatMap(({ id, nodes }) => nodes.map(({ target, any }) => `${id} at ${target} ${any[0]?.message}`));
}

// What is inside a part that scrolls is within reach, wherever it is now.
function findOverflows() {
  const scrolls = (element) =>
    element && (getComputedStyle(element).overflowX === "auto" || scrolls(element.parentElement));
  const isOutside = ({ left, right, width }) => width > 0 && (left < 0 || right > innerWidth);
  return [...document.querySelectorAll("button, input, textarea, canvas, dialog, .pane, .cm-tooltip")]
    .filter((element) => isOutside(element.getBoundingClientRect()) && !scrolls(element.parentElement))
    .map((element) => `off the screen: ${element.outerHTML.slice(0, 80)}`)
    .concat(document.documentElement.scrollWidth > innerWidth ? "the page scrolls sideways" : []);
}

for (const [where, options] of [
  ["wide and light", { colorScheme: "light" }],
  ["at 360 px and dark", { ...PHONE, colorScheme: "dark" }],
]) {
  const checkEveryScene = async (playground) => {
    const { page } = playground;
    const faults = [];
    await page.evaluate(axe.source);
    for (const [scene, play] of Object.entries(SCENES)) {
      await play(playground, async (name = scene) => {
        const found = [...(await page.evaluate(findViolations)), ...(await page.evaluate(findOverflows))];
        faults.push(...found.map((fault) => `${name}: ${fault}`));
      });
    }
    assert.deepEqual(faults, []);
  };
  pageTest(`every view fits, and axe-core finds no violation, ${where}`, checkEveryScene, options);
}

// Without a program's title or a shortcut, which some buttons show after their names.
function nameOfFocus() {
  const { ariaLabel, textContent } = document.activeElement;
  return (ariaLabel ?? textContent).trim().replace(/(:|Ctrl|⌘).*/s, "");
}

pageTest("the keyboard alone reaches every control, and Tab does not trap it in the editor", async (playground) => {
  const { page } = playground;
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
    return page.evaluate(nameOfFocus);
  };
  const stops = [];
  while (stops.at(-1) !== "Source" && stops.length < 20) stops.push(await press("Tab"));
  const toolbar = ["Examples and drafts", "Tour", "Dark theme", "More", "Share", "Run"];
  assert.deepEqual(stops, [...toolbar, "main.affine", "New file", "Outline", "Format", "Source"]);

  await press("ControlOrMeta+A");
  await page.keyboard.type("println(read_line());");
  await press("Tab");
  assert.equal(await playground.text(), "  println(read_line());");
  assert.equal(await press("Escape", "Tab"), "Width of the editor");
  assert.equal(await press("Tab"), "Output");
  assert.equal(await press("ArrowLeft"), "Compiler");
  await playground.view.getByText("(module").waitFor();

  await press("Control+Enter");
  await eventually(press, "Input for the program");
  await press("h", "i", "Enter");
  assert.equal(await playground.result(), 'hi\nOk("hi")\n');
  assert.equal(await press(), "Run", "the focus is not lost with the prompt");
});

pageTest("passing through the editor by Tab changes nothing", async (playground) => {
  const { page } = playground;
  const before = await playground.text();
  await playground.button("Format").focus();
  for (let count = 0; count < 3; count++) await page.keyboard.press("Tab");
  assert.equal(await page.evaluate(nameOfFocus), "Output");
  for (let count = 0; count < 3; count++) await page.keyboard.press("Shift+Tab");
  assert.equal(await page.evaluate(nameOfFocus), "Format");
  assert.equal(await playground.text(), before);
});

pageTest("the theme follows the system until it is chosen, and the choice is kept", async (playground) => {
  const { page } = playground;
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
  await playground.button("Dark theme").click();
  await playground.reload();
  assert.equal(await background(), light);
});

async function assertOnScreen(page, parts) {
  const screen = page.viewportSize();
  for (const part of parts) {
    const { x, y, width, height } = await part.boundingBox();
    assert.ok(x >= 0 && y >= 0 && x + width <= screen.width && y + height <= screen.height, String(part));
    assert.ok(height >= 24, `${part} is ${height} px high`);
  }
}

pageTest(
  "at 360 px, a program is typed and answered in the room that a touch keyboard leaves",
  async (playground) => {
    const { page, source, runButton, prompt, output } = playground;
    const withKeyboard = { width: 360, height: 340 };
    await source.tap();
    await page.setViewportSize(withKeyboard);
    await output.waitFor({ state: "hidden" });
    await page.keyboard.press("ControlOrMeta+A");
    await page.keyboard.insertText("println(read_line(");
    for (const symbol of "));") await playground.button(symbol).tap();
    assert.equal(await playground.text(), "println(read_line());");
    assert.equal(await page.evaluate(nameOfFocus), "Source", "the keys leave the keyboard open");
    await assertOnScreen(page, [runButton, page.locator("#editor"), playground.button(";")]);
    assert.ok((await page.locator("#editor").boundingBox()).height > withKeyboard.height / 2);

    await runButton.tap();
    await prompt.waitFor();
    await assertOnScreen(page, [playground.stopButton, prompt, output]);
    await playground.answer("語");
    assert.equal(await playground.result(), '語\nOk("語")\n');
  },
  PHONE,
);

pageTest(
  "at 360 px, a deep call stack leaves room for the panic's message, and every tab is wide enough for a finger",
  async (playground) => {
    const { page, output } = playground;
    await playground.run(
      "fn down(n: Int) -> Int = if n == 40 { 1 / (n - 40) } else { 1 - down(n + 1) }; println(down(0));",
    );
    await page.getByText("Further calls are not shown").waitFor();
    const [log, message] = [await output.boundingBox(), await output.locator(".stderr").boundingBox()];
    assert.ok(message.y >= log.y && message.y + message.height <= log.y + log.height, "the whole message is in view");
    for (const tab of await page.getByRole("tablist", { name: "Views" }).getByRole("tab").all()) {
      await tab.tap();
      await assertOnScreen(page, [tab]);
      assert.ok((await tab.boundingBox()).width >= 32, String(tab));
    }
  },
  PHONE,
);
