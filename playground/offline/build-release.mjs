// Makes the site installable, and writes the service worker that lists its files. It must come after all of them.
import { createHash } from "node:crypto";
import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const SERVICE_WORKER = "service.worker.js";
// Each of these is about as large as all the rest.
const LAZY_FILES = ["binaryen.js", "offline.html"];

/** @param {Buffer | string} content */
const hashOf = (content) => createHash("sha256").update(content).digest("base64");

/**
 * @param {string} site
 * @returns {string[]}
 */
function pathsIn(site, folder = "") {
  return readdirSync(join(site, folder), { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? pathsIn(site, `${folder}${entry.name}/`) : [folder + entry.name],
  );
}

/**
 * @param {string} site
 * @returns {import("./service.worker.js").Release}
 */
function describeRelease(site) {
  const paths = pathsIn(site).filter((path) => path !== SERVICE_WORKER);
  const entries = paths.sort().map((path) => {
    return [path, { integrity: `sha256-${hashOf(readFileSync(join(site, path)))}`, lazy: LAZY_FILES.includes(path) }];
  });
  return { id: hashOf(JSON.stringify(entries)), files: Object.fromEntries(entries) };
}

/** @param {string} site */
export async function buildRelease(site) {
  const common = { outdir: site, bundle: true, minify: true, target: "es2022" };
  for (const name of ["manifest.webmanifest", "icon-192.png", "icon-512.png"]) {
    copyFileSync(join("playground/offline", name), join(site, name));
  }
  await build({ ...common, entryPoints: ["playground/offline/register.ts"], format: "esm" });
  await build({
    ...common,
    entryPoints: ["playground/offline/service.worker.ts"],
    define: { RELEASE: JSON.stringify(describeRelease(site)) },
  });
}
