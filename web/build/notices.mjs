// Gathers the licences of everything of others' that a build contains.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const IN_THE_COMPILER = "wasm-build/licences";
const RULE = `\n\n${"=".repeat(80)}\n\n`;

/** @param {string} folder */
function noticeOf(folder) {
  const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
  if (files.length === 0) throw new Error(`${folder} is bundled, and has no licence file to pass on`);
  return [`${name} ${version}`, ...files.sort().map((file) => readFileSync(join(folder, file), "utf8").trim())].join(
    "\n\n",
  );
}

/** @param {string[]} paths of the files that were bundled or copied */
export function noticesFor(paths) {
  const folders = new Set(paths.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const libraries = readdirSync(IN_THE_COMPILER).map((file) =>
    readFileSync(join(IN_THE_COMPILER, file), "utf8").trim(),
  );
  const notices = [...libraries.sort(), ...[...folders].sort().map(noticeOf)];
  return `${["This software contains the following work of others.", ...notices].join(RULE)}\n`;
}

/**
 * @param {string} folder
 * @param {import("esbuild").BuildResult[]} bundles built with `metafile`
 * @param {string[]} copied
 */
export function writeNotices(folder, bundles, copied = []) {
  const bundled = bundles.flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {}));
  writeFileSync(join(folder, "licences.txt"), noticesFor([...bundled, ...copied]));
}
