// The site with its host gone, and its move from one release to the next.
import assert from "node:assert/strict";
import { appendFileSync, cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";
import { buildRelease } from "../../playground/offline/build-release.mjs";
import { Embed, listen } from "../embed/hosts.mjs";
import { folderWith } from "../programs/support/native.mjs";
import { chromiumOptions, eventually, PATIENCE_MILLISECONDS, Playground, SITE } from "../web/browser.mjs";

const PREFIX = "/some/sub-path/";

// Chromium installs nothing from a private profile, which is the only kind that `launch` gives.
let context;
before(async () => {
  context = await chromium.launchPersistentContext(folderWith({}), chromiumOptions());
  context.setDefaultTimeout(PATIENCE_MILLISECONDS);
});
after(() => context.close());

/** A host on an origin of its own. `folderOf(file)` says from which release a file comes. */
async function openHost(t) {
  const host = { folderOf: () => SITE, requests: [] };
  const { origin, close } = await listen((path) => {
    const name = path.slice(PREFIX.length);
    const file = join(host.folderOf(name), name);
    host.requests.push(name);
    return path.startsWith(PREFIX) && existsSync(file) ? { body: readFileSync(file) } : null;
  });
  t.after(close);
  return Object.assign(host, { url: origin + PREFIX, close });
}

const waitForControl = (page) => page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");

test("after one visit the site is installable, and works with its host gone", async (t) => {
  const host = await openHost(t);
  const first = await Playground.open(context, host.url);
  await waitForControl(first.page);
  const devtools = await context.newCDPSession(first.page);
  assert.deepEqual(await devtools.send("Page.getInstallabilityErrors"), { installabilityErrors: [] });
  assert.ok(!host.requests.includes("binaryen.js"));
  await first.page.close();
  host.close();

  const playground = await Playground.open(context, `${host.url}?from=home-screen`);
  assert.equal(await playground.run("println(6 * 7);"), "42\n");
  await playground.button("Tour").click();
  await playground.page.getByRole("region", { name: "Lesson" }).getByRole("heading").first().waitFor();
  await playground.page.goto(`${host.url}docs/`);
  await playground.page.getByRole("navigation").getByRole("link", { name: "Effects" }).click();
  await playground.page.waitForURL(/effects/);
  const embed = new Embed(playground.page);
  await embed.edit("println(7);");
  assert.equal(await embed.run(), "7\n");
  await playground.page.close();
});

async function nextRelease() {
  const folder = folderWith({});
  cpSync(SITE, folder, { recursive: true });
  rmSync(join(folder, "binaryen.js"));
  appendFileSync(join(folder, "main.js"), ";window.isNew = true;");
  appendFileSync(join(folder, "errors.md"), "new");
  await buildRelease(folder);
  return folder;
}

// Whether the running script is of the next release, and whether a file that it loads now is.
function releasesOf({ page }) {
  return page.evaluate(async () => [!!window.isNew, (await (await fetch("errors.md")).text()).endsWith("new")]);
}

// Has the browser look for a release, and gives the state in which its installation ends.
function lookForRelease({ page }) {
  return page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    await registration.update();
    const worker = registration.installing ?? registration.waiting;
    while (worker?.state === "installing") await new Promise((resolve) => (worker.onstatechange = resolve));
    return worker?.state ?? "redundant";
  });
}

test("a new release replaces the old one whole, when no other page uses it, and keeps drafts", async (t) => {
  const [host, next] = [await openHost(t), await nextRelease()];
  const working = await Playground.open(context, host.url);
  await waitForControl(working.page);
  await working.replaceSource('println("my draft");');

  host.folderOf = (file) => (file === "errors.md" ? SITE : next);
  assert.equal(await lookForRelease(working), "redundant", "a release that is half uploaded is refused");
  host.folderOf = () => next;
  assert.equal(await lookForRelease(working), "installed");

  const other = await Playground.open(context, host.url);
  await other.runButton.click();
  assert.equal(await other.result(), "my draft\n");
  for (const tab of [working, other]) assert.deepEqual(await releasesOf(tab), [false, false]);
  await other.page.close();

  await working.page.evaluate(() => location.reload());
  await working.page.waitForFunction(() => window.isNew);
  host.close();
  assert.deepEqual(await releasesOf(working), [true, true]);
  await working.runButton.click();
  assert.equal(await working.result(), "my draft\n");

  // With no page left, the new worker takes the old one's place, and deletes its files.
  await working.page.route("**/outside", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await working.page.goto(new URL("/outside", host.url).href);
  await eventually(async () => (await working.page.evaluate(() => caches.keys())).length, 2);
  assert.deepEqual(await releasesOf(await Playground.open(context, host.url)), [true, true]);
});
