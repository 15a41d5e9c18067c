// Each thing that the page can show, and how to get there. The test of accessibility and the screenshots share them.

const TESTS = `fn double(n: Int) -> Int = n * 2;

@test
fn doubles_two() { assert_eq(double(2), 4); }

@test
fn doubles_three() { println("trying 3"); assert_eq(double(3), 9); }
`;

const PANIC = `fn share(total: Int, people: [String]) -> Int = total / len(people);

fn main() {
  for people in [["Ada", "Grace"], []] { println(share(100, people)); }
}
`;

const MOVED = `type File = own { fd: Int }
fn close(_file: File) {}

fn main() {
  let file = File { fd: 3 };
  close(file);
  println(file.fd);
}
`;

const FORMS = `struct Item { name: String, price: Int where (self >= 0 && self <= 999), gift: Bool }
enum Post { Collect, Courier(miles: Nat) }

pub fn bill(items: [Item], post: Post) -> [Item] = match post {
  Collect => items,
  Courier(miles) => items ++ [Item { name: "Post", price: if miles > 9 { 8 } else { 3 }, gift: false }],
};

pub fn double(n: Int where (self % 2 == 1)) -> Int = n * 2;
`;

async function openView(playground, example, view) {
  await playground.choose(example);
  await playground.tab(view).click();
}

async function closing(playground, show) {
  await show();
  await playground.page.keyboard.press("Escape");
}

/** They run in this order, in one page. Each calls `show` when it is to be looked at. */
export const SCENES = {
  async start(_, show) {
    await show();
  },
  async gallery(playground, show) {
    await playground.replaceSource(PANIC);
    await playground.programs.click();
    await playground.dialog.getByRole("heading", { name: "Graphics" }).waitFor();
    await closing(playground, show);
  },
  async panic(playground, show) {
    await playground.run(PANIC);
    await show();
  },
  async errors(playground, show) {
    await playground.run(MOVED);
    await playground.hoverOver("ile.fd", playground.page.locator(".cm-tooltip .diagnostic"));
    await show();
  },
  async explanation(playground, show) {
    await playground.output.getByRole("button", { name: "E0501" }).press("Enter");
    await playground.dialog.waitFor();
    await closing(playground, show);
  },
  async completion(playground, show) {
    await playground.replaceSource("let word = 1;\n");
    await playground.page.keyboard.type("prin");
    await playground.page.keyboard.press("Control+Space");
    await playground.page.getByRole("option").first().waitFor();
    await closing(playground, show);
  },
  async tools(playground, show) {
    await playground.replaceSource(PANIC);
    for (const [name, keys, part] of [
      ["references", "Shift+F12", ".cm-lsp-reference-panel"],
      ["new-name", "F2", ".cm-dialog"],
      ["search", "ControlOrMeta+F", ".cm-search"],
      ["outline", "ControlOrMeta+Shift+O", "dialog"],
    ]) {
      await playground.clickOn("hare(100");
      await playground.page.keyboard.press(keys);
      await playground.page.locator(part).waitFor();
      await closing(playground, () => show(name));
    }
  },
  async files(playground, show) {
    await playground.addFile("shapes", "pub fn area(side: Int) -> Int = side * side;\n");
    await playground.fillInput({ args: "one two" });
    await show();
    await playground.button("Rename file").click();
    await playground.giveName("no good");
    await closing(playground, () => show("rename"));
  },
  async share(playground, show) {
    await playground.share();
    await closing(playground, show);
  },
  async menu(playground, show) {
    await playground.button("More").click();
    await show();
    await playground.button("Keyboard shortcuts").click();
    await playground.dialog.waitFor();
    await closing(playground, () => show("keys"));
  },
  async prompt(playground, show) {
    await playground.choose("Guess the number");
    await playground.runButton.click();
    await playground.answer("0");
    await playground.waitForOutput(/\b0\n./);
    await show();
  },
  async canvas(playground, show) {
    await playground.choose("Conway's Game of Life");
    await playground.runButton.click();
    await playground.page.getByRole("img", { name: "Canvas" }).waitFor();
    await playground.stopButton.click();
    await show();
  },
  async forms(playground, show) {
    await playground.replaceSource(FORMS);
    await playground.tab("Try").click();
    await playground.view.getByLabel("name String").fill("Tea");
    await playground.view.getByLabel("post Post").selectOption("Courier");
    await show();
    await playground.button("Call bill").click();
    await playground.view.getByRole("table").waitFor();
    await playground.button("Call double").click();
    await playground.alert.waitFor();
    await show("form-results");
  },
  async evaluations(playground, show) {
    await playground.run(TESTS);
    for (const expression of ["double(true)", "[1, 2].map(double)"]) await playground.evaluate(expression);
    await show();
  },
  async tests(playground, show) {
    await playground.replaceSource(TESTS);
    await playground.tab("Tests").click();
    await playground.button("Run tests").click();
    await playground.view.getByText("1 of 2 tests passed").waitFor();
    await show();
  },
  async ownership(playground, show) {
    await openView(playground, "Resources and drops", "Ownership");
    await playground.view.getByRole("button", { name: "primary" }).click();
    await playground.view.getByRole("heading", { name: "primary: Connection" }).waitFor();
    await show();
  },
  async effects(playground, show) {
    await openView(playground, "Effects: state", "Effects");
    await playground.button("Trace a run").click();
    await playground.view.getByRole("button", { name: "State[Int].put(2)" }).click();
    await show();
  },
  async checks(playground, show) {
    await openView(playground, "A binary search with proved indices", "Checks");
    await playground.view.getByRole("heading", { name: "Proved away" }).waitFor();
    await show();
  },
  async compiler(playground, show) {
    await openView(playground, "Hello, world", "Compiler");
    await playground.clickOn("println(greet");
    const stages = { Tokens: "Tokens", Tree: "Syntax tree", Types: "Types", IR: "Intermediate", WAT: "WebAssembly" };
    for (const [stage, name] of Object.entries(stages)) {
      await playground.view.getByRole("tab", { name: stage }).click();
      await playground.view.getByRole("textbox", { name }).waitFor();
      await show(stage.toLowerCase());
    }
  },
  async binaryen(playground, show) {
    await playground.button("Optimise with Binaryen").click();
    await playground.dialog.getByRole("textbox", { name: "Difference" }).waitFor({ timeout: 120_000 });
    await closing(playground, show);
  },
  async tour(playground, show) {
    await playground.button("Tour").click();
    await playground.page.getByRole("button", { name: "Lesson 1 of" }).waitFor();
    await show();
    await playground.runButton.click();
    await playground.result();
    await show("verdict");
  },
  async notice(playground, show) {
    await playground.button("Leave the tour").click();
    await playground.page.evaluate(() => location.assign("#code=1.AAAA"));
    await playground.alert.waitFor();
    await show();
  },
};
