// Builds the page that `emit ui` fills in. It needs nothing of the compiler's, so that the compiler can hold it.
//
//   build-page.mjs OUT.html
import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { WORKER_OPTIONS } from "../../web/build/embed.mjs";
import { noticesFor } from "../../web/build/notices.mjs";
import { bundle, noticesElement, packed, policyFor, rewrite } from "../offline/build-single-files.mjs";

/** @param {import("esbuild").BuildOptions} options */
async function textOf(options) {
  const { outputFiles } = await build({ ...options, outdir: ".", write: false });
  return outputFiles.map(({ text }) => text).join("");
}

const [path] = process.argv.slice(2);
if (!path) throw new Error("usage: build-page.mjs OUT.html");

const worker = await textOf({ ...WORKER_OPTIONS, entryPoints: ["web/isolated.worker.ts"] });
const styles = await textOf({
  minify: true,
  entryPoints: ["playground/styles/base.css", "playground/styles/forms.css"],
});
const files = { "isolated.worker.js": packed(worker) };
const script = await bundle("playground/forms/page.ts", "esm", { files, workers: {} });
const html = rewrite(readFileSync("playground/forms/page.html", "utf8"), [
  [/@POLICY@/, policyFor([script])],
  [/<style>/, `<style>${styles}`],
  [/<script type="module">/, `<script type="module">${script}`],
  [/<\/body>/, `${noticesElement(noticesFor([]))}</body>`],
]);
writeFileSync(path, html);
