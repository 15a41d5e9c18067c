// Serves the built site under a sub-path, and drives it in the system's Chromium.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, before, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { chromium } from "playwright-core";
import { serveFolder } from "../../playground/server.mjs";

export const SITE = join(process.env.BUILD ?? "build", "site");
export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

// Far longer than any step needs, even on a busy machine. It only turns a hang into a failure.
export const PATIENCE_MILLISECONDS = 90_000;
const HOVER_MILLISECONDS = 800;

/** wasm-build/setup.sh looks in the same places. */
export function findBrowser(variable, names) {
  const folders = process.env.PATH.split(delimiter);
  const candidates = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env[variable] || candidates.find((path) => existsSync(path));
  assert.ok(found, `${names[0]} is missing: put it on PATH, or set ${variable} to its path`);
  return found;
}

/** Asks until the answer is the expected one. */
export async function eventually(ask, expected) {
  const deadline = Date.now() + PATIENCE_MILLISECONDS;
  let answer = await ask();
  while (!isDeepStrictEqual(answer, expected) && Date.now() < deadline) {
    await setTimeout(25);
    answer = await ask();
  }
  assert.deepEqual(answer, expected);
}

export function chromiumOptions() {
  const executablePath = findBrowser("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);
  return { executablePath, args: ["--disable-quic"] };
}

export async function launch() {
  const browser = await chromium.launch(chromiumOptions());
  const { server, url } = await serveFolder(SITE, { port: 0, prefix: "/some/sub-path/" });
  const close = async () => {
    await browser.close();
    server.close();
  };
  return { browser, url, close };
}

/** The page, by the roles and names that a user of a screen reader would hear. */
export class Playground {
  constructor(page) {
    this.page = page;
    this.source = page.getByRole("textbox", { name: "Source" });
    this.stdin = page.getByRole("textbox", { name: "Standard input" });
    this.output = page.getByRole("log", { name: "Output" });
    this.programs = page.getByRole("button", { name: "Examples and drafts" });
    this.dialog = page.getByRole("dialog").last();
    this.alert = page.getByRole("alert");
    this.view = page.getByRole("region", { name: "Results" }).getByRole("tabpanel");
    this.prompt = page.getByRole("textbox", { name: "Input for the program" });
    this.expression = page.getByRole("textbox", { name: "Expression" });
    this.evaluations = page.getByRole("log", { name: "Evaluations" });
    this.status = page.getByRole("status");
    this.runButton = page.getByRole("button", { name: "Run", exact: true });
    this.stopButton = page.getByRole("button", { name: "Stop", exact: true });
  }

  static async open(context, url) {
    const page = await context.newPage();
    const playground = new Playground(page);
    page.setDefaultTimeout(PATIENCE_MILLISECONDS);
    await page.goto(url);
    await playground.source.waitFor();
    return playground;
  }

  async reload() {
    await this.page.reload();
    await this.source.waitFor();
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  tab(name) {
    return this.page.getByRole("tab", { name });
  }

  /** The lines of the file in view, of which the editor draws only those near the screen. */
  async text() {
    return (await this.source.locator(".cm-line").allTextContents()).join("\n");
  }

  /** Opens a draft or an example from the gallery. */
  async choose(title) {
    await this.programs.click();
    await this.dialog.getByText(title, { exact: true }).click();
  }

  async fromMenu(name) {
    await this.button("More").click();
    await this.button(name).click();
  }

  /** The name and the bytes of the file that the action saves. */
  async saved(action) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    return { name: download.suggestedFilename(), bytes: new Uint8Array(readFileSync(await download.path())) };
  }

  /** Newest first. */
  async draftTitles() {
    await this.programs.click();
    await this.dialog.getByRole("heading", { name: "Basics" }).waitFor();
    const titles = await this.dialog.locator("section:has(h3:text('Your drafts')) strong").allTextContents();
    await this.page.keyboard.press("Escape");
    return titles;
  }

  /** Waits until the source's marks of a class cover just these texts. */
  waitForMarks(className, texts) {
    return eventually(() => this.source.locator(`.${className}`).allTextContents(), texts);
  }

  waitForText(text) {
    return eventually(() => this.text(), text);
  }

  /** A program has not run, and is not about to. */
  async assertIdle() {
    assert.deepEqual([await this.status.textContent(), await this.output.textContent()], ["Ready", ""]);
    assert.ok(this.page.workers().every((worker) => worker.url().endsWith("/compiler.worker.js")));
  }

  async fillInput({ stdin = "", args = "" }) {
    if (!(await this.stdin.isVisible())) await this.page.getByText("Arguments and input").click();
    await this.stdin.fill(stdin);
    await this.page.getByRole("textbox", { name: "Arguments" }).fill(args);
  }

  async giveName(name) {
    await this.dialog.getByRole("textbox", { name: "Name" }).fill(name);
    await this.page.keyboard.press("Enter");
  }

  async addFile(name, text) {
    await this.button("New file").click();
    await this.giveName(name);
    await this.tab(name).waitFor();
    await this.replaceSource(text);
  }

  /** The middle of the first character of the first occurrence of `text` in the source. */
  pointOf(text) {
    return this.source.evaluate((editor, wanted) => {
      const walker = document.createTreeWalker(editor, NodeFilter.SHOW_TEXT);
      let index = editor.textContent.indexOf(wanted);
      if (index < 0) throw new Error(`the source does not show ${wanted}`);
      while (walker.nextNode() && index >= walker.currentNode.length) index -= walker.currentNode.length;
      const range = new Range();
      range.setStart(walker.currentNode, index);
      range.setEnd(walker.currentNode, index + 1);
      walker.currentNode.parentElement.scrollIntoView({ block: "nearest", inline: "nearest" });
      const { x, y, width, height } = range.getBoundingClientRect();
      return [x + width / 2 - 1, y + height / 2];
    }, text);
  }

  async clickOn(text) {
    await this.page.mouse.click(...(await this.pointOf(text)));
  }

  /** Rests the pointer on the text until `shown` appears. A hint that arrives may move the text from under it. */
  hoverOver(text, shown) {
    const appears = async () => {
      await this.page.mouse.move(...(await this.pointOf(text)));
      return shown.waitFor({ timeout: HOVER_MILLISECONDS }).then(
        () => true,
        () => false,
      );
    };
    return eventually(appears, true);
  }

  /** Waits until the line with the cursor has this text. */
  waitForCursorOn(text) {
    return this.source.locator(".cm-activeLine", { hasText: text }).waitFor();
  }

  async answer(line) {
    await this.prompt.fill(line);
    await this.prompt.press("Enter");
  }

  /** Gives what the prompt under the output answers. */
  async evaluate(expression) {
    await this.expression.fill(expression);
    await this.expression.press("Enter");
    await this.button("Stop evaluating").waitFor({ state: "hidden" });
    return (await this.evaluations.locator("div:last-child > pre:not(.asked)").allTextContents()).join("");
  }

  async share() {
    await this.button("Share").click();
    return this.page.getByRole("textbox", { name: "Link" }).inputValue();
  }

  /** Pastes, because Chromium takes minutes to insert thousands of lines as if they were typed. */
  async replaceSource(text) {
    await this.source.focus();
    await this.page.keyboard.press("ControlOrMeta+A");
    await this.source.evaluate((editor, pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", pasted);
      editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
    }, text);
  }

  async start(text) {
    await this.replaceSource(text);
    await this.runButton.click();
  }

  /** Loads all that a user can need before a first run, and leaves that run waiting, since more loads at its end. */
  async editAndBeginRun() {
    await this.replaceSource("println(missing);");
    await this.tab("main.affine has errors").waitFor();
    await this.start("println(read_line());");
    await this.prompt.waitFor();
  }

  /** Waits for the run to end, and gives what is in the log. */
  async result() {
    await this.page.getByRole("button", { name: "Stop", disabled: true }).waitFor();
    return this.output.textContent();
  }

  async run(text) {
    await this.start(text);
    return this.result();
  }

  waitForOutput(text) {
    return this.output.filter({ hasText: text }).waitFor();
  }
}

/**
 * Gives a `test` whose body gets the playground, open in a browser profile of its own. Each such test also fails if the
 * page throws, or asks for anything outside the site.
 */
export function pageTests() {
  let session;
  before(async () => {
    session = await launch();
  });
  after(() => session.close());

  return (name, body, { prepare, ...options } = {}) =>
    test(name, async (t) => {
      const context = await session.browser.newContext({ serviceWorkers: "block", ...options });
      t.after(() => context.close());
      const requests = [];
      const errors = [];
      context.on("request", (request) => requests.push(request.url()));
      context.on("weberror", (error) => errors.push(error.error()));
      await prepare?.(context);
      await body(await Playground.open(context, session.url), { context, url: session.url, requests });
      assert.deepEqual(errors, []);
      assert.deepEqual(
        requests.filter((url) => !url.startsWith(session.url)),
        [],
      );
    });
}
