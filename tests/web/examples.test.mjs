// Runs every example from the page's menu, and holds it to the output that its comments state.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readExpectations } from "../programs/support/expectations.mjs";
import { pageTests } from "./browser.mjs";

const pageTest = pageTests();

const examples = readdirSync("examples")
  .filter((file) => file.endsWith(".affine"))
  .map((file) => {
    const source = readFileSync(join("examples", file), "utf8");
    return { file, title: source.slice("// ".length, source.indexOf("\n")), expected: readExpectations(source) };
  });

pageTest("the menu lists every example by its title, and hello is open first", async ({ menu, source }) => {
  const titles = await menu.locator("option").allTextContents();
  assert.ok(titles.length >= 6);
  assert.deepEqual(titles.toSorted(), examples.map(({ title }) => title).sort());
  assert.equal(await menu.inputValue(), "hello.affine");
  assert.ok((await source.textContent()).startsWith(`// ${titles[0]}`));
});

for (const { file, title, expected } of examples) {
  pageTest(`${file} runs in the page`, async (playground) => {
    await playground.menu.selectOption({ label: title });
    assert.equal(await playground.page.locator("#stdin").inputValue(), expected.stdin);
    await playground.runButton.click();
    assert.equal(await playground.result(), expected.stdout);
    assert.match(await playground.status.textContent(), /^Finished/);
  });
}
