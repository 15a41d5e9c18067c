// Tests in Chromium the views beside the editor: tests, ownership, effects, checks and the compiler's stages.
import assert from "node:assert/strict";
import { loadCompiler, run } from "affinescript-playground";
import { eventually, pageTests } from "./browser.mjs";

const pageTest = pageTests();
const compiler = await loadCompiler();

function waitForRows({ view }, texts) {
  const rows = async () => (await view.getByRole("listitem").allTextContents()).map((row) => row.replace(/ +/g, " "));
  return eventually(rows, texts);
}

pageTest("each test is shown as it ends, and a failure leads to its line", async (playground) => {
  await playground.replaceSource(`@test fn adds() { assert_eq(1 + 1, 2); }
@test fn halves() { println("<i>trying</i>"); assert_eq(7 / 2, 4); }
@test fn spins() { loop {} }`);
  await playground.tab("Tests").click();
  await playground.button("Run tests").click();
  const failure = "failed halves<i>trying</i>\npanic at main.affine:2:47: assertion failed: 3 != 4\n";
  await waitForRows(playground, ["passed adds", failure]);
  await playground.stopButton.click();
  await playground.view.getByText("1 of 2 tests passed").waitFor();
  await playground.view.getByRole("button", { name: "main.affine:2:47" }).click();
  await playground.waitForCursorOn("fn halves");
});

const OWNERS = `type File = own { fd: Int }
fn peek(file: ref File) -> Int = file.fd;
fn close(_file: File) {}
pub fn work() {
  let (_, first) = ("😀", File { fd: 3 });
  let second = File { fd: 4 };
  println(peek(first));
  close(first);
  println(second.fd);
}`;

pageTest(
  "the ownership view shows in the source where a variable lives, is lent, moves and drops",
  async (playground) => {
    const { source, view } = playground;
    const labels = () => source.locator(".tag").evaluateAll((tags) => tags.map(({ dataset }) => dataset.label));
    await playground.addFile("files", OWNERS);
    await playground.tab("Ownership").click();
    await playground.clickOn("irst));");
    await view.getByRole("heading", { name: "first: File" }).waitFor();
    const steps = ["created first", "borrowed first", "moved first", "scope ends first"];
    await waitForRows(
      playground,
      [5, 7, 8, 10].map((line, index) => `${steps[index]} files.affine:${line}`),
    );
    assert.deepEqual(await labels(), ["created", "borrowed", "moved", "scope ends"]);
    for (const kind of ["create", "borrow", "move"]) await playground.waitForMarks(`mark-${kind}`, ["first"]);
    assert.equal(await source.locator(".mark-life").count(), 6);

    await view.getByRole("button", { name: "second", exact: true }).click();
    await eventually(labels, ["created", "borrowed", "dropped"]);
    await playground.tab("Output").click();
    assert.deepEqual(await labels(), [], "the marks go with the view");
  },
);

const HANDLERS = `effect Ask { fn ask(question: String) -> Int; }
effect Quit { fn quit() -> Int; }
handle {
  handle { println(ask("😀?") + quit()); } {
    ask(_) => resume(42),
  }
} {
  quit() => println("gone"),
};`;

pageTest(
  "the trace has each operation, its handler and what it resumed with, linked to the source",
  async (playground) => {
    const { view } = playground;
    await playground.replaceSource(HANDLERS);
    await playground.tab("Effects").click();
    await playground.button("Trace a run").click();
    const cells = ["1", 'Ask.ask("😀?")', "line 5", "42", "2", "Quit.quit()", "line 8", ""];
    await eventually(() => view.getByRole("cell").allTextContents(), cells);
    await view.getByRole("button", { name: "42" }).click();
    await playground.waitForMarks("mark-perform", ['ask("😀?")']);
    await playground.waitForMarks("mark-resume", ["resume(42)"]);
    await view.getByRole("button", { name: "line 8" }).click();
    await playground.waitForMarks("mark-handle", ['quit() => println("gone"),']);

    await playground.replaceSource("effect Tick { fn tick(); }\nhandle { loop { tick(); } } { tick() => resume() };");
    await view.getByText("2 operations, from before your last edit").waitFor();
    await playground.button("Trace a run").click();
    await view.getByText("The first 1,000 operations").waitFor();
    await playground.stopButton.click();
  },
);

pageTest("checks are marked as proved or remaining, and follow the edits", async (playground) => {
  await playground.replaceSource("pub fn pick(xs: [Int], i: Int) -> Int = if len(xs) > 0 { xs[0] } else { xs[i] };");
  await playground.tab("Checks").click();
  await playground.view.getByText("1 of 2 checks proved away").waitFor();
  await waitForRows(playground, ["bounds xs[i] line 1", "bounds xs[0] line 1"]);
  await playground.waitForMarks("mark-proved", ["xs[0]"]);
  await playground.waitForMarks("mark-kept", ["xs[i]"]);

  await playground.replaceSource("pub fn pick(xs: [Int]) -> Int = xs[0];");
  await playground.waitForMarks("mark-kept", ["xs[0]"]);
  await playground.replaceSource("pub fn pick(");
  await playground.view.getByText("The program has errors").waitFor();
});

const MASK = `pub fn mask(n: Int) -> Int {
  let low = n & 123456789;
  low ^ 987654321
}`;

// Each has a line that comes from the source's second line, and one that does not.
const STAGES = [
  ["Tokens", "Tokens", "123456789", "987654321", 3],
  ["Tree", "Syntax tree", "123456789", "987654321", 3],
  ["Types", "Types", "low: Int", "fn mask", 1],
  ["IR", "Intermediate code", "123456789", "987654321", 3],
  ["WAT", "WebAssembly text", "123456789", "987654321", 3],
];

pageTest("every stage is linked both ways with the source, beside the compile time and size", async (playground) => {
  const { page, view, source } = playground;
  await playground.replaceSource(MASK);
  await playground.tab("Compiler").click();
  const size = compiler.compile(MASK).wasm.length;
  await page.getByText(new RegExp(`^Compiled to ${size} bytes in [\\d.]+ m?s$`)).waitFor();
  for (const [stage, name, ofSecondLine, ofOtherLine, otherLine] of STAGES) {
    const listing = view.getByRole("textbox", { name });
    await view.getByRole("tab", { name: stage, exact: true }).click();
    await listing.waitFor();
    await playground.clickOn("let low");
    await listing.locator(".mark-linked", { hasText: ofSecondLine }).waitFor();
    assert.equal(await listing.locator(".mark-linked", { hasText: ofOtherLine }).count(), 0, stage);
    await listing.locator(".cm-line", { hasText: ofOtherLine }).click();
    await playground.waitForMarks("mark-linked", [MASK.split("\n")[otherLine - 1]]);
    await source.press("ControlOrMeta+End");
  }

  await playground.replaceSource("pub fn (");
  await view.getByText("The program has errors").waitFor();
  await view.getByRole("tab", { name: "Tokens" }).click();
  await view.getByRole("textbox", { name: "Tokens" }).getByText("LEFT_PAREN").waitFor();
});

pageTest(
  "Binaryen loads on demand, shows the difference and gives a module that works",
  async (playground, { requests }) => {
    const { dialog } = playground;
    await playground.tab("Compiler").click();
    await playground.view.getByText("(module").waitFor();
    assert.ok(!requests.some((url) => url.includes("binaryen")));
    await playground.button("Optimise with Binaryen").click();
    await dialog.getByText(/^From [\d.]+ \w+ to [\d.]+ \w+, [\d.]+% smaller/).waitFor();
    await dialog.locator(".cm-deletedChunk").first().waitFor();
    const { bytes } = await playground.saved(() => playground.button("Download").click());
    assert.equal((await run(bytes)).stdout, "Hello, world!\nHello, AffineScript!\n");
  },
);
