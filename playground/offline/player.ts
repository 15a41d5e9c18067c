// The script of an exported page: runs the program that the page holds.
import { fromBase64 } from "../../web/base64.js";
import { attachStyledShadow, ThemeProbe } from "../../web/embed/appearance.js";
import { Console, statusOf } from "../../web/embed/console.js";
import { RunControls } from "../../web/embed/controls.js";
import { element, make } from "../dom.js";
import type { ExportedProgram } from "./export-page.js";

// The whole output stays in the page, which more than this would slow down.
const MOST_OUTPUT_BYTES = 1_000_000;

function mountPlayer({ wasm, stdin, args }: ExportedProgram): void {
  const module = fromBase64(wasm);
  const results = make("div", "");
  const controls = new RunControls(async (signal, mayTakeFocus) => {
    const job = { stdin, args, signal, mayTakeFocus };
    return statusOf(await new Console(results).run(module, job, { outputLimit: MOST_OUTPUT_BYTES }));
  });
  const bar = make("div", "bar", controls.runButton, controls.stopButton, controls.status);
  const frame = make("div", "frame", bar, results);
  const theme = new ThemeProbe(frame);
  attachStyledShadow(element("player", HTMLDivElement)).append(theme.element, frame);
  theme.apply();
  controls.run(true);
}

function showText({ title, files }: ExportedProgram): void {
  document.title = title;
  document.querySelector("h1")?.replaceChildren(title);
  const listings = Object.entries(files).flatMap(([name, text]) => [make("h2", "", name), make("pre", "", text)]);
  document.querySelector("details")?.append(...listings);
}

const program: ExportedProgram | null = JSON.parse(element("program", HTMLScriptElement).text);
if (program) {
  showText(program);
  mountPlayer(program);
}
