// What is measured of the playground, in Chromium.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { launch, Playground, SITE } from "../web/browser.mjs";

// The page checks a program soon after an edit. This lets that check end, so that a run does not queue behind it.
const SETTLING_MILLISECONDS = 1500;

/** Opens the page with an empty cache. The action gets it, and the names of the files that it has asked for so far. */
async function withPlayground(action) {
  const { browser, url, close } = await launch();
  try {
    const context = await browser.newContext({ serviceWorkers: "block" });
    const files = new Set();
    context.on("request", (request) => files.add(request.url().slice(url.length) || "index.html"));
    return await action(await Playground.open(context, url), files);
  } finally {
    await close();
  }
}

/** The contents of every file that the page and its workers load to edit a program and run it. */
export function filesOfFirstRun() {
  return withPlayground(async (playground, files) => {
    await playground.editAndBeginRun();
    return Array.from(files, (file) => readFileSync(join(SITE, file)));
  });
}

// This runs in the page, so that the time leaves out the messages that drive the browser.
function pressAndAwaitOutput(button, log) {
  return new Promise((resolve) => {
    const start = performance.now();
    const observer = new MutationObserver(() => {
      if (log.textContent === "") return;
      observer.disconnect();
      resolve(performance.now() - start);
    });
    observer.observe(log, { childList: true });
    button.click();
  });
}

async function timeRun(playground, source) {
  await playground.replaceSource(source);
  await setTimeout(SETTLING_MILLISECONDS);
  const milliseconds = await playground.runButton.evaluate(
    pressAndAwaitOutput,
    await playground.output.elementHandle(),
  );
  return { milliseconds, output: await playground.result() };
}

/** For each source, its output and the milliseconds from pressing Run until that appears. */
export function runsInPage(sources, stdin) {
  return withPlayground(async (playground) => {
    await playground.fillInput({ stdin });
    const runs = [];
    for (const source of sources) runs.push(await timeRun(playground, source));
    return runs;
  });
}
