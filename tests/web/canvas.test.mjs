// The `canvas` module in Chromium: a program in a worker draws on an OffscreenCanvas, and takes the page's events.
import assert from "node:assert/strict";
import { test } from "node:test";
import { serveFolder } from "../../playground/server.mjs";
import { build } from "../programs/support/compilers.mjs";
import { launch, SITE } from "./browser.mjs";

const PROGRAM = `
  use canvas::*;
  size(200, 100);
  run((), |_, frame| {
    clear(0x0000FF);
    circle(50.0, 50.0, 20.0, 0xFF0000);
    pixels(199, 99, 1, [0x010203]);
    for event in frame.events {
      match event { PointerMove(_, _) => {}, KeyUp("q") => stop(), _ => println(event) }
    }
  });`;

function runInWorker() {
  const events = [];
  self.onmessage = async ({ data }) => {
    if (!data.wasm) return events.push(data);
    const { run } = await import(data.library);
    const context = data.offscreen.getContext("2d");
    const canvas = { context, nextFrame: () => new Promise(requestAnimationFrame), takeEvents: () => events.splice(0) };
    const result = await run(data.wasm, { canvas });
    const colours = [
      [0, 0],
      [50, 50],
      [199, 99],
    ].map(([x, y]) => context.getImageData(x, y, 1, 1).data.join());
    postMessage({ ...result, colours });
  };
}

async function startInPage({ bytes, library, script }) {
  document.body.innerHTML = `<canvas style="position: fixed; left: 0; top: 0; width: 400px; height: 200px"></canvas>`;
  const element = document.querySelector("canvas");
  const worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
  const offscreen = element.transferControlToOffscreen();
  (await import(library)).watchCanvas(element, (event) => worker.postMessage(event));
  worker.postMessage({ wasm: new Uint8Array(bytes), library, offscreen }, [offscreen]);
  window.ending = new Promise((resolve) => worker.addEventListener("message", ({ data }) => resolve(data)));
}

test("a program in a worker draws, and hears the pointer and the keys of a stretched canvas", async (t) => {
  const { browser, close } = await launch();
  const { server, url } = await serveFolder(`${SITE}/../package`, { port: 0 });
  t.after(() => close().then(() => server.close()));
  const page = await browser.newPage();
  const library = `${url}index.js`;
  await page.goto(library);
  const bytes = [...build(PROGRAM, { debug: true })];
  await page.evaluate(startInPage, { bytes, library, script: `(${runInWorker})()` });
  await page.waitForFunction(() => document.querySelector("canvas").width === 200);
  await page.mouse.click(100, 40);
  await page.keyboard.press("ArrowUp");
  await page.keyboard.down("q");
  await page.evaluate(() => document.activeElement.blur());
  assert.deepEqual(await page.evaluate(() => window.ending), {
    stdout: 'PointerDown(50.0, 20.0)\nPointerUp(50.0, 20.0)\nKeyDown("ArrowUp")\nKeyUp("ArrowUp")\nKeyDown("q")\n',
    stderr: "",
    exitCode: 0,
    colours: ["0,0,255,255", "255,0,0,255", "1,2,3,255"],
  });
});
