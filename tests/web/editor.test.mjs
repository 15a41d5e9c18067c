// Tests the editor in Chromium, with the language server and the grammar behind it.
import assert from "node:assert/strict";
import { eventually, pageTests } from "./browser.mjs";

const pageTest = pageTests();

const SHAPES = `/// The room inside a square. <img src="x"> stays text.
pub fn area(side: Int, count: Int) -> Int = side * side * count;`;

// Its last line has an error, in spite of which everything must work.
const MAIN = `use shapes::{area};
fn report() { let wide = ("😀語", area(2, 1)); println(wide); }
fn broken() { let = ; }`;

async function openTwoFiles(playground) {
  await playground.addFile("shapes", SHAPES);
  await playground.tab("main.affine").click();
  await playground.replaceSource(MAIN);
  await playground.tab("main.affine has errors").waitFor();
}

pageTest("errors are underlined as one types, rightly after emoji, until they are mended", async (playground) => {
  const { page, source } = playground;
  await playground.replaceSource('// 😀\nlet text = "😀😀 語" ++ missing;\nprintln(text);');
  await playground.waitForMarks("cm-lintRange-error", ["missing"]);
  const code = page.locator(".cm-tooltip").getByRole("button", { name: "E0201" });
  await playground.hoverOver("ssing", code);
  await code.press("Enter");
  await playground.dialog.getByRole("heading", { name: /^E0201: / }).waitFor();
  await page.keyboard.press("Escape");

  await playground.replaceSource("\uFEFFprintln(absent);");
  await playground.waitForMarks("cm-lintRange-error", ["absent"]);
  await page.keyboard.insertText("\nconst absent: Int = 1;\nfn spare() { let idle = 1; }");
  await source.locator(".cm-lintRange-warning", { hasText: /^idle$/ }).waitFor();
  await playground.waitForMarks("cm-lintRange-error", []);
});

pageTest("hover, hints, completion and signatures work in a file with errors", async (playground) => {
  const { page, source } = playground;
  const tooltip = page.locator(".cm-tooltip");
  await openTwoFiles(playground);
  const hints = () => source.locator(".inlay").evaluateAll((all) => all.map(({ dataset }) => dataset.label.trim()));
  await eventually(hints, ["/ IO", ": (String, Int)"]);

  await playground.hoverOver("rea(2", tooltip.getByText("fn area(side: Int, count: Int) -> Int / Pure"));
  await tooltip.getByText('The room inside a square. <img src="x"> stays text.').waitFor();

  await source.press("ControlOrMeta+End");
  await page.keyboard.type("\nfn more() -> Int = are");
  await page.getByRole("option", { name: /^area/, selected: true }).waitFor();
  await page.locator(".cm-completionInfo", { hasText: '<img src="x">' }).waitFor();
  await page.getByRole("option", { name: /^area/ }).click();
  await page.keyboard.type("(3, ");
  await playground.waitForCursorOn("fn more() -> Int = area(3,");
  await tooltip.locator(".cm-lsp-active-parameter", { hasText: "count: Int" }).waitFor();
  assert.equal(await tooltip.locator("img").count(), 0);
});

pageTest("definition, references, rename and the outline reach across files", async (playground) => {
  const { page, dialog } = playground;
  await openTwoFiles(playground);
  await playground.clickOn("rea(2");
  await page.keyboard.press("F12");
  await playground.waitForCursorOn("pub fn area");

  await page.keyboard.press("Shift+F12");
  const references = page.locator(".cm-lsp-reference");
  await eventually(() => references.count(), 3);
  await references.filter({ hasText: "area(2" }).click();
  await playground.waitForCursorOn("let wide");

  await page.keyboard.press("F2");
  await page.getByRole("textbox", { name: "New name" }).fill("surface");
  await page.keyboard.press("Enter");
  await playground.waitForText(MAIN.replaceAll("area", "surface"));

  await playground.button("Outline").click();
  await dialog.waitFor();
  assert.deepEqual(await dialog.getByRole("listitem").allTextContents(), ["report line 2", "broken line 3"]);
  await dialog.getByRole("button", { name: "broken" }).click();
  await playground.waitForCursorOn("fn broken");

  await playground.reload();
  await playground.tab("shapes.affine").click();
  assert.equal(await playground.text(), SHAPES.replace("area", "surface"), "the file out of view was saved too");
});

// Each has the wrong program, the fix's title and its result. Those with a place to point at are chosen by pointer.
const FIXES = [
  ["let count = 1;\ncount += 1;", /mut/, /let mut count/, "ount +="],
  ["fn greet() / Pure { println(1); }", /IO/, /greet\(\) \/ IO/],
  ["fn sign(x: Option[Int]) -> Int = match x { Some(n) => n };", /arm/, /None =>/, "atch x"],
  ["println(area(1, 2));", /shapes/, /^use shapes/],
];

pageTest("quick fixes add mut, an effect, the missing arms and an import", async (playground) => {
  const { page } = playground;
  await playground.addFile("shapes", SHAPES);
  await playground.tab("main.affine").click();
  for (const [wrong, title, mended, place] of FIXES) {
    await playground.replaceSource(wrong);
    await playground.tab("main.affine has errors").waitFor();
    const fix = page.locator(".fixes, dialog").getByRole("button", { name: title }).first();
    await (place ? playground.hoverOver(place, fix) : page.keyboard.press("ControlOrMeta+."));
    await fix.click();
    assert.match(await playground.text(), mended);
    await playground.tab("main.affine has errors").waitFor({ state: "detached" });
  }
});

pageTest("the list of fixes defunctionalises and refunctionalises, or says why not", async (playground) => {
  const { page, dialog } = playground;
  const choose = async (place, name) => {
    await playground.clickOn(place);
    await page.keyboard.press("ControlOrMeta+.");
    await dialog.getByRole("button", { name }).click();
  };
  const generic = "fn keep[T](_f: T -> T) {}";
  await playground.replaceSource(
    `type Step = Int -> Int;\nlet triple: Step = |n| n * 3;\nprint(triple(1));\n${generic}`,
  );
  await choose("-> T", /Not possible: the type depends on a type parameter/);
  await choose("-> Int", "Defunctionalise Int -> Int");
  await eventually(async () => /^enum Step .*print\(apply\(triple, 1\)\);/s.test(await playground.text()), true);
  await choose("tep {", "Refunctionalise Step");
  await playground.waitForText(
    `type Step = (Int) -> Int;\n\nlet triple: Step = |n| n * 3;\nprint(triple(1));\n${generic}`,
  );
});

pageTest("Format keeps the cursor's place, can be undone, and leaves a syntax error alone", async (playground) => {
  const { page, status } = playground;
  const messy = "fn  main( ){let x=1;   // one\nprintln( x+2 ) ;}";
  await playground.replaceSource(messy);
  await playground.clickOn("+2");
  await page.keyboard.press("Shift+Alt+F");
  await playground.waitForText("fn main() {\n  let x = 1; // one\n  println(x + 2);\n}\n");
  await playground.waitForCursorOn("println(x + 2);");
  await page.keyboard.press("ControlOrMeta+Z");
  assert.equal(await playground.text(), messy);

  await playground.replaceSource("fn  main( {");
  await playground.button("Format").click();
  await status.getByText("Not formatted: the file has a syntax error").waitFor();
  assert.equal(await playground.text(), "fn  main( {");
});

function textsByColour(editor) {
  const walker = document.createTreeWalker(editor, NodeFilter.SHOW_TEXT);
  const texts = {};
  while (walker.nextNode()) {
    const { color } = getComputedStyle(walker.currentNode.parentElement);
    texts[color] = (texts[color] ?? "") + walker.currentNode.data.replaceAll(" ", "");
  }
  return Object.values(texts).filter(Boolean);
}

pageTest("colours are guessed at first, and then come from tree-sitter, which also folds", async (playground) => {
  const { page, source } = playground;
  const colours = () => source.evaluate(textsByColour);
  // Only a parser can tell that `same` is a function here, since no parenthesis follows it.
  await playground.replaceSource('/* a /* 😀 */ c */ fn same[T](x: T) {\n  let total = "x${[1]}y";\n}');
  await eventually(colours, ["/*a/*😀*/c*/", "same[](x:){total=[];}", "fnlet${}", "TT", '"xy"', "1"]);
  await playground.runButton.click();
  await eventually(colours, ["/*a/*😀*/c*/", "[](x:){total=[];}", "fnlet${}", "same", "TT", '"xy"', "1"]);

  await source.press("ControlOrMeta+End");
  await page.keyboard.insertText("\nfn other[U]() {}");
  await playground.waitForMarks("syntax-function:not(.guess)", ["same", "other"]);
  await page.getByTitle("Fold", { exact: true }).last().click();
  assert.match(await playground.text(), /\(x: T\) \{…\}\nfn other/);
});
