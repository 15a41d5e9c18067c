// Tests the gallery and the tour in Chromium. tests/programs/ holds each of their programs to all that it states.
import assert from "node:assert/strict";
import { readExamples, readLessons } from "../../web/catalogue.mjs";
import { readExpectations } from "../programs/support/expectations.mjs";
import { eventually, pageTests } from "./browser.mjs";

const pageTest = pageTests();
const examples = readExamples();
const lessons = readLessons();

pageTest("the gallery lists every example, hello first, and can be searched", async (playground) => {
  const titles = () => playground.dialog.locator("strong").allTextContents();
  assert.ok(examples.length >= 20);
  assert.equal(await playground.text(), examples[0].source);
  await playground.programs.click();
  await eventually(
    titles,
    examples.map(({ title }) => title),
  );
  await playground.dialog.getByRole("searchbox").fill("SUDOKU");
  assert.deepEqual(await titles(), ["A Sudoku solver"]);
});

function countColours(canvas) {
  return new Set(new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer))
    .size;
}

pageTest("every example runs in the page", async (playground) => {
  const canvas = playground.page.getByRole("img", { name: "Canvas" });
  for (const { title, source, category } of examples) {
    await playground.choose(title);
    await playground.page.keyboard.press("Control+Enter");
    if (/canvas::/.test(source)) {
      await canvas.waitFor();
      await eventually(async () => (await canvas.evaluate(countColours)) > 2, true);
    } else if (category === "Games") {
      await playground.prompt.waitFor();
    } else {
      assert.equal(await playground.result(), readExpectations(source).stdout, title);
    }
  }
});

pageTest("the tour checks each answer, and remembers the answers and the progress", async (playground) => {
  const { page } = playground;
  const lesson = page.getByRole("region", { name: "Lesson" });
  await playground.replaceSource("// before the tour");
  await playground.button("Tour").click();
  await lesson.getByRole("heading", { name: lessons[0].title }).waitFor();
  assert.equal(await playground.text(), lessons[0].starter);
  await playground.runButton.click();
  await lesson.getByText("Not yet: the program did not compile").waitFor();
  await playground.run('println("a guess");');
  await lesson.getByText(/^Line 1 should be .*, but is a guess\.$/).waitFor();
  await playground.button("Show a solution").click();
  await playground.dialog.getByText("let mut apples").waitFor();
  await page.keyboard.press("Escape");

  for (const [index, { title, solution }] of lessons.entries()) {
    await lesson.getByRole("heading", { name: title }).waitFor();
    await playground.replaceSource(solution);
    await page.keyboard.press("Control+Enter");
    if (index < lessons.length - 1) await playground.button("Continue").press("Enter");
  }
  await lesson.getByText("Solved, and that is the end of the tour.").waitFor();
  await playground.button("Leave the tour").click();
  assert.equal(await playground.text(), "// before the tour");

  await playground.reload();
  await playground.button("Tour").click();
  await playground.waitForText(lessons[0].solution);
  await lesson.getByRole("button", { name: "Lesson 1 of" }).click();
  assert.equal(await playground.dialog.getByText("solved", { exact: true }).count(), lessons.length);
});
