// The manual as the site publishes it.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import axe from "axe-core";
import { launch, PATIENCE_MILLISECONDS, PHONE, SITE } from "../web/browser.mjs";
import { Embed } from "./hosts.mjs";

const FOLDER = join(SITE, "docs");
const PAGES = readdirSync(FOLDER).filter((name) => name.endsWith(".html"));
const read = (name) => readFileSync(join(FOLDER, name), "utf8");

test("every page is in the contents, and every link leads to a file and a heading", () => {
  assert.equal(PAGES.length, readdirSync("docs").filter((name) => name.endsWith(".md")).length + 1);
  for (const page of PAGES) {
    assert.ok(read(page).includes(`<a href="${page}" aria-current`), `the README's table lacks ${page}`);
    for (const [link, file, id] of read(page).matchAll(/<\w+ [^>]*(?:href|src)="(?!https?:)([^"#]*)#?([^"]*)"/g)) {
      assert.ok(existsSync(join(FOLDER, file)), `${page}: ${link}`);
      assert.ok(!id || read(file || page).includes(` id="${id}"`), `${page}: ${link}`);
    }
  }
});

test("the manual's examples run, and its pages fit a phone and satisfy axe", async (t) => {
  const { browser, url, close } = await launch();
  t.after(close);
  const page = await browser.newPage({ ...PHONE, serviceWorkers: "block" });
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  const errors = [];
  page.on("console", (line) => line.type() === "error" && errors.push(line.text()));
  await page.goto(`${url}docs/`);
  assert.equal(await new Embed(page).run(), "Circle(1.0) covers 3.0\nRect(2.0, 3.5) covers 7.0\n");
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
  assert.deepEqual(
    violations.map(({ id, nodes }) => [id, nodes[0].html]),
    [],
  );
  for (const name of ["performance.html", "errors.html"]) {
    await page.goto(`${url}docs/${name}`);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
  }
  assert.match(await new Embed(page).run(), /^error\[E0001\]/);
  assert.deepEqual(errors, []);
});
