// Tests in Chromium the forms of `pub fn`s: in the Try view, and in the page that `emit ui` prints.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { folderWith } from "../programs/support/native.mjs";
import { eventually, PHONE, pageTests, SITE } from "./browser.mjs";

const pageTest = pageTests();

/** One function's form, by the roles and names of its controls. */
function formOf(page, name) {
  const form = page.getByRole("form", { name, exact: true });
  const outcome = form.locator(".form-outcome");
  const call = () => form.getByRole("button", { name: `Call ${name}` }).click();
  return {
    form,
    outcome,
    call,
    field: (label) => form.getByLabel(new RegExp(`^${label}\\b`)),
    press: (label) => form.getByRole("button", { name: label, exact: true }).click(),
    async gives(...texts) {
      await call();
      await eventually(() => outcome.locator("pre, th, td").allTextContents(), texts);
    },
    async refuses(message) {
      await call();
      await eventually(() => form.getByRole("alert").allTextContents(), [message]);
    },
  };
}

async function tryOut(playground, source) {
  await playground.replaceSource(source);
  await playground.tab("Try").click();
  return (name) => formOf(playground.page, name);
}

pageTest("each kind of value reaches the function exactly, and tables come back", async (playground) => {
  const form = await tryOut(
    playground,
    `struct Row { name: String, size: Int }
enum Sum { Add(left: Sum, right: Sum), Number(Int) }
pub fn echo(n: Int, x: Float, yes: Bool, c: Char, text: ref String) -> String = "\${(n, x, yes, c, text)}";
pub fn rows(items: mut [Row]) -> [[Int]] { print("<b>hi</b>"); push(items, Row { name: "z", size: 9 }); [[1], [2, 3]] }
pub fn shown(sum: Sum) -> Sum = sum;
fn hidden() {}`,
  );
  const echo = form("echo");
  await echo.field("n").fill("-9223372036854775807");
  await echo.field("x").fill("2.5E-3");
  await echo.field("yes").check();
  await echo.field("c").fill("😀");
  await echo.field("text").fill("\n<i>é\n");
  await echo.gives(String.raw`(-9223372036854775807, 0.0025, true, '😀', "\n<i>é\n")`);
  await echo.field("c").fill("ab");
  await echo.refuses("Enter one character.");

  const rows = form("rows");
  await rows.press("Add an item");
  await playground.page.keyboard.type("second");
  await rows.press("Remove item 1");
  await rows.gives("<b>hi</b>", "0", "1", "1", "", "2", "3", "name", "size", "second", "0", "z", "9");

  const shown = form("shown");
  await shown.refuses("Choose one.");
  for (const side of ["left", "right"]) await shown.field(side).selectOption("Number");
  await shown.field("Part 1").last().fill("7");
  await shown.gives("Add(Number(0), Number(7))");
  assert.equal(await playground.view.getByRole("form").count(), 3);
});

pageTest("no value that breaks a refinement gets in, and the field says so", async (playground) => {
  const form = await tryOut(
    playground,
    `type Range = { from: Nat, to: Int } where (self.from < self.to)
pub fn pick(xs: [Int] where (len(self) >= 2), i: Nat where (i < len(xs)), by: Int where (0 < by && by <= 10)) -> Int =
  xs[i] + by;
pub fn width(range: Option[Range]) -> Int = match range { Some(r) => r.to - r.from, None => -1 };`,
  );
  const pick = form("pick");
  const by = pick.field("by");
  assert.deepEqual(await by.evaluate(({ min, max, value }) => [min, max, value]), ["1", "10", "1"]);
  assert.ok(await pick.form.getByRole("button", { name: "Remove item 2" }).isDisabled());
  await by.fill("11");
  await pick.refuses("Enter a whole number from 1 to 10.");
  await by.fill("10");
  await pick.field("i").fill("2");
  await pick.refuses("This breaks the rule self < len(xs).");
  assert.ok(await pick.field("i").evaluate((box) => box.matches(":focus[aria-invalid]")));
  await pick.press("Add an item");
  await pick.gives("10");

  const width = form("width");
  await width.gives("-1");
  await width.field("range").selectOption("Some");
  await width.refuses("This breaks the rule self.from < self.to.");
  await width.field("to").fill("4");
  await width.gives("4");
});

pageTest("a call can fail or be stopped, and an edit keeps what was entered", async (playground) => {
  const source = `extern fn outside() -> Int;
pub fn divide(n: Int) -> Int = 12 / n;
pub fn spin() { print("begun"); loop {} }
pub fn host() -> Int = outside();
pub fn same[T](x: T) -> T = x;
pub fn lookup(map: Map[Int, Int]) {}`;
  const form = await tryOut(playground, source);
  const divide = form("divide");
  await divide.gives("panic at main.affine:2:35: division by zero\n");
  await form("spin").call();
  await form("spin").press("Stop spin");
  await form("spin").outcome.getByText("Stopped.").waitFor();
  await form("host").call();
  await form("host").outcome.getByText("outside").waitFor();
  await form("lookup").refuses("The function cannot be called with this.");
  await playground.view.getByText("It has no form").waitFor();

  await divide.field("n").fill("4");
  await playground.replaceSource("pub fn divide(");
  await playground.view.getByText("The program has errors").waitFor();
  await playground.replaceSource("pub fn first(x: Option[Int]) {}\npub fn divide(n: Int) -> Int = 20 / n;");
  await divide.gives("5");
  await eventually(() => playground.page.workers().length, 1);
});

pageTest("the page of `emit ui` works alone, by keyboard, on a phone", async (_, { context }) => {
  const name = "<!--<script>.affine";
  const folder = folderWith({
    [name]: "use units::*;\npub fn twice(n: Small, unit: Unit2) -> { n: Int, unit: Unit2 } = #{ n: n * 2, unit };",
    "units.affine": "pub type Small = Int where (self < 100)\npub enum Unit2 { Metre, Second }",
  });
  const path = join(folder, "page.html");
  writeFileSync(path, execFileSync(join(SITE, "..", "affinescript"), ["emit", "ui", join(folder, name)]));
  // The test's own context would take the file for a request outside the site.
  const alone = await context.browser().newContext({ ...PHONE, offline: true });
  const page = await alone.newPage();
  await page.goto(pathToFileURL(path).href);
  assert.equal(await page.getByRole("heading", { level: 1 }).textContent(), name);
  for (const key of ["Tab", "2", "1", "Tab", "ArrowDown", "Tab", "Enter"]) await page.keyboard.press(key);
  await eventually(() => page.getByRole("table").locator("th, td").allTextContents(), ["n", "unit", "42", "Second"]);
  await page.evaluate(axe.source);
  assert.deepEqual(await page.evaluate(async () => (await window.axe.run()).violations.map(({ id }) => id)), []);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
  await alone.close();
});
