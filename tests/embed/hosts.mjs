// Someone else's docs, on one origin, with examples that load the built site from another.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, before, test } from "node:test";
import { launch, PATIENCE_MILLISECONDS, SITE } from "../web/browser.mjs";

const PREFIX = "/vendor/affine/";
// Like many hosts, this one knows nothing of `.wasm`.
const TYPES = { ".html": "text/html; charset=utf-8", ".js": "text/javascript", ".css": "text/css" };

/** `answer` takes a path, and gives `{ body, headers }` or nothing. */
export async function listen(answer) {
  const server = createServer((request, response) => {
    const path = new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html");
    const found = answer(path);
    const headers = { "Content-Type": TYPES[extname(path)] ?? "text/plain", "Cache-Control": "no-store" };
    response.writeHead(found ? 200 : 404, { ...headers, ...found?.headers }).end(found?.body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { origin: `http://localhost:${server.address().port}`, close };
}

function siteFile(path, headers) {
  const file = join(SITE, path.slice(PREFIX.length));
  return path.startsWith(PREFIX) && existsSync(file) ? { body: readFileSync(file), headers } : null;
}

export const escapeHtml = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

export function example(code, attributes = "") {
  return `<affine-example ${attributes}><pre><code>${escapeHtml(code)}</code></pre></affine-example>`;
}

/** One example, by the roles and names that a user of a screen reader would hear. */
export class Embed {
  constructor(page, index = 0) {
    this.page = page;
    this.frame = page.getByRole("group", { name: "Example" }).nth(index);
    this.listing = this.frame.locator("code");
    this.source = this.frame.getByRole("textbox", { name: "Source" });
    this.output = this.frame.getByRole("log", { name: "Output" });
    this.status = this.frame.getByRole("status");
    this.link = this.frame.getByRole("link", { name: "Open in playground" });
  }

  button(name) {
    return this.frame.getByRole("button", { name, exact: true });
  }

  waitForStatus(text) {
    return this.status.filter({ hasText: text }).waitFor();
  }

  /** Waits for the run to end, and gives what is in the log. */
  async result() {
    await this.frame.getByRole("button", { name: "Stop", disabled: true }).waitFor();
    return (await this.output.allTextContents()).join("");
  }

  async run() {
    await this.button("Run").click();
    return this.result();
  }

  async edit(text) {
    await this.button("Edit").click();
    await this.source.press("ControlOrMeta+A");
    await this.page.keyboard.insertText(text);
  }
}

/**
 * Gives a `test` whose body gets `open(html, settings)`, which shows a page with that body and gives its examples. Each
 * such test also fails if the page throws, or breaks its policy.
 */
export function embedTests() {
  const hosted = { pages: new Map(), requests: [], isDown: () => false };
  let session, cdn, docs;
  before(async () => {
    session = await launch();
    cdn = await listen((path) => {
      hosted.requests.push(path.slice(PREFIX.length));
      return hosted.isDown(path) ? null : siteFile(path, { "Access-Control-Allow-Origin": "*" });
    });
    docs = await listen((path) => hosted.pages.get(path) ?? siteFile(path, hosted.pages.get("/page.html").headers));
  });
  after(async () => {
    await session.close();
    for (const server of [cdn, docs]) server.close();
  });

  async function open(page, body, { head = "", script = "", policy, sameOrigin = false } = {}) {
    const origin = sameOrigin ? docs.origin : cdn.origin;
    hosted.pages.set("/page.html", {
      body: `<!doctype html><html lang="en"><title>Docs</title><meta name="viewport" content="width=device-width">
        ${head}<script type="module" src="${origin}${PREFIX}embed.js" ${script}></script><main>${body}</main>`,
      headers: policy && { "Content-Security-Policy": policy.replaceAll("https://example.org", cdn.origin) },
    });
    await page.goto(`${docs.origin}/page.html`);
    return Array.from({ length: 100 }, (_, index) => new Embed(page, index));
  }

  return (name, body, options = {}) =>
    test(name, async (t) => {
      const context = await session.browser.newContext({ serviceWorkers: "block", ...options });
      t.after(() => context.close());
      context.setDefaultTimeout(PATIENCE_MILLISECONDS);
      Object.assign(hosted, { requests: [], isDown: () => false });
      const page = await context.newPage();
      const faults = [];
      page.on("pageerror", (error) => faults.push(error));
      page.on("console", (line) => /Content.Security.Policy/.test(line.text()) && faults.push(line.text()));
      await body((...operands) => open(page, ...operands), { page, context, hosted, faults });
      assert.deepEqual(faults, []);
    });
}
