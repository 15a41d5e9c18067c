// Builds the two pages that are one file each, from the site's own files: offline.html, and player.html, from which
// "Export as a web page" makes its pages.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { EMBED_CONSTANTS } from "../../web/build/embed.mjs";
import { noticesFor } from "../../web/build/notices.mjs";
import { FOR_TREE_SITTER } from "../bundling.mjs";

const COMPILER_FILES = ["affinescript.wasm", "affinescript-tools.wasm"];
// Binaryen would make the file several times as large, and the embed is not in it. The isolated worker is fetched.
const WORKERS_LEFT_OUT = /^(binaryen|embed-compiler|isolated)\./;

/**
 * Bundles a script together with the files that it loads.
 * @param {string} entry
 * @param {"esm" | "iife"} format
 * @param {import("./carried.js").Carried} carried
 */
export async function bundle(entry, format, carried) {
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    format,
    target: "es2022",
    inject: ["playground/offline/carried.ts"],
    // esbuild cannot define an object for a file that it injects.
    banner: { js: `const CARRIED = ${JSON.stringify(carried).replaceAll("</", "<\\/")};` },
    // No host has this name, so nothing can reach the network by mistake.
    define: { ...EMBED_CONSTANTS, "import.meta.url": '"https://offline.invalid/"' },
    ...FOR_TREE_SITTER,
    write: false,
  });
  // esbuild escapes `</script`. The start of a comment could also keep a script element from ending.
  return outputFiles.map(({ text }) => text.replaceAll("<!--", "\\x3C!--")).join("");
}

/** @param {string | Uint8Array} content */
export function packed(content) {
  return gzipSync(content).toString("base64");
}

/**
 * @param {string} site
 * @param {string[]} names
 */
function pack(site, names) {
  return Object.fromEntries(names.map((name) => [name, packed(readFileSync(join(site, name)))]));
}

/** @param {string[]} scripts */
export function policyFor(scripts) {
  const hashes = scripts.map((script) => `'sha256-${createHash("sha256").update(script).digest("base64")}'`);
  return `default-src 'none'; script-src ${hashes.join(" ")} 'wasm-unsafe-eval'; worker-src blob:; style-src 'unsafe-inline'; img-src data:`;
}

/** @param {string} notices */
export function noticesElement(notices) {
  return `<script type="text/plain" id="licences">\n${notices.replaceAll("<", "‹")}</script>\n`;
}

/**
 * Each pattern must match, or the page has changed in a way that this script does not know. What is put in is never
 * searched again.
 * @param {string} html
 * @param {[RegExp, string][]} replacements
 */
export function rewrite(html, replacements) {
  const missing = replacements.find(([pattern]) => !pattern.test(html));
  if (missing) throw new Error(`the page has nothing like ${missing[0]}`);
  const any = new RegExp(replacements.map(([pattern]) => pattern.source).join("|"), "g");
  return html.replace(any, (found) => replacements.find(([pattern]) => pattern.test(found))?.[1] ?? found);
}

/** @param {string} site */
async function bundlePlayground(site) {
  const names = readdirSync(site);
  const workerNames = names.filter((name) => name.endsWith(".worker.js") && !WORKERS_LEFT_OUT.test(name));
  const workers = await Promise.all(
    workerNames.map(async (name) => {
      const files = pack(site, name === "compiler.worker.js" ? COMPILER_FILES : []);
      return [name, await bundle(join(site, name), "iife", { files, workers: {} })];
    }),
  );
  const fetched = names.filter((name) => /\.(wasm|json|md)$/.test(name) && !COMPILER_FILES.includes(name));
  const files = pack(site, [...fetched, "player.html", "isolated.worker.js"]);
  return bundle(join(site, "main.js"), "esm", { files, workers: Object.fromEntries(workers) });
}

/** @param {string} site */
export async function buildOfflinePage(site) {
  const read = (/** @type {string} */ name) => readFileSync(join(site, name), "utf8");
  const [appearance, main] = [read("appearance.js"), await bundlePlayground(site)];
  const html = rewrite(read("index.html"), [
    [/content="default-src [^"]*"/, `content="${policyFor([appearance, main])}"`],
    [/"icon\.svg"/, `"data:image/svg+xml;base64,${btoa(read("icon.svg"))}"`],
    [/<script src="appearance\.js">/, `<script>${appearance}`],
    [/<link rel="stylesheet" href="style\.css">/, `<style>${read("style.css")}</style>`],
    [/<script type="module" src="main\.js">/, `<script type="module">${main}`],
    // Each line that is marked so has one element, which needs the rest of the site.
    [/.* data-on-site[ >].*\n/, ""],
    [/<\/body>/, `${noticesElement(read("licences.txt"))}</body>`],
  ]);
  writeFileSync(join(site, "offline.html"), html);
}

/** @param {string} site */
export async function buildPlayerPage(site) {
  const carried = { files: pack(site, ["isolated.worker.js"]), workers: {} };
  const script = await bundle("playground/offline/player.ts", "esm", carried);
  const html = rewrite(readFileSync("playground/offline/player.html", "utf8"), [
    [/@POLICY@/, policyFor([script])],
    [/<script type="module">/, `<script type="module">${script}`],
    [/<\/body>/, `${noticesElement(noticesFor([]))}</body>`],
  ]);
  writeFileSync(join(site, "player.html"), html);
}
