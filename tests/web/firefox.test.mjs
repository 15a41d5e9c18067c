// Takes the main path through the page in Firefox.
import assert from "node:assert/strict";
import { test } from "node:test";
import { serveFolder } from "../../playground/server.mjs";
import { eventually, SITE } from "./browser.mjs";
import { KEYS, launchFirefox } from "./firefox.mjs";

const GREETER =
  'fn ask() -> String = read_line().unwrap_or(""); println("Hi, ${ask()} 語"); println(1 / (arg_count() - 1));';
const PAINTER = "canvas::size(20, 20); canvas::run(0, |n, _| { canvas::clear(min(n, 9)); n + 1 });";

test("in Firefox, a program is typed, checked, run, answered, stopped, shared and kept", async (t) => {
  const { server, url } = await serveFolder(SITE, { port: 0 });
  t.after(() => server.close());
  const tab = await launchFirefox(t);
  const shows = (selector, ...texts) => eventually(() => tab.textsOf(selector), texts);
  const matches = (selector, pattern) => eventually(async () => pattern.test((await tab.textsOf(selector))[0]), true);
  const focusComesTo = (id) => eventually(() => tab.evaluate(() => document.activeElement.id), id);
  const open = async (address) => {
    await tab.open("about:blank");
    await tab.open(address);
    await matches("#page:not([inert]) #status", /^Ready$/);
  };
  const write = async (source) => {
    await tab.click("#editor .cm-content");
    await tab.press(KEYS.control, "a");
    await tab.type(source);
  };

  await open(url);
  await tab.click("#run");
  await shows("#output", "Hello, world!\nHello, AffineScript!\n");
  await shows("#editor .parsed .syntax-function:not(.guess)", "greet", "main", "println", "greet");
  await write("println(missing);");
  await shows(".cm-lintRange-error", "missing");

  await write(GREETER);
  await tab.press(KEYS.control, KEYS.enter);
  await focusComesTo("line");
  await tab.type(`Ada${KEYS.enter}`);
  await matches("#output", /^Ada\nHi, Ada 語\npanic at main\.affine:1:\d+: division by zero\n$/);
  await matches("#stack:not([hidden]) li", /main\.affine:1:/);

  await write("fn f(n: Int) -> Int = f(n + 1) - f(n + 2); println(f(0));");
  await tab.click("#run");
  await matches("#output", /^stack overflow/);

  await write(PAINTER);
  await tab.click("#run");
  const pixel = () => [...document.querySelector("canvas").getContext("2d").getImageData(1, 1, 1, 1).data];
  await eventually(() => tab.evaluate(pixel), [0, 0, 9, 255]);
  await tab.click("#stop");
  await shows("#status", "Stopped");

  await tab.click("#share");
  await focusComesTo("link");
  const link = await tab.evaluate(() => document.querySelector("#link").value);
  await open(url);
  assert.deepEqual(await tab.textsOf("#editor .cm-line"), [PAINTER]);
  await write("// the draft");
  await open(link);
  assert.deepEqual(await tab.textsOf("#title, #editor .cm-line"), ["Shared program", PAINTER]);
});
