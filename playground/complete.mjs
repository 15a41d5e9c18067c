// Adds to a built playground the rest of the site: the embed, the manual, and what offline use needs.
//
//   complete.mjs FOLDER
import { build } from "esbuild";
import { buildEmbed } from "../web/build/embed.mjs";
import { writeNotices } from "../web/build/notices.mjs";
import { FOR_TREE_SITTER } from "./bundling.mjs";
import { buildManual } from "./manual/build.mjs";
import { buildRelease } from "./offline/build-release.mjs";
import { buildOfflinePage, buildPlayerPage } from "./offline/build-single-files.mjs";

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("usage: complete.mjs FOLDER");

// This writes nothing. It finds the packages that the page is made of.
const page = await build({
  entryPoints: ["playground/main.ts", "playground/workers/*.worker.ts"],
  outdir: folder,
  bundle: true,
  format: "esm",
  platform: "browser",
  ...FOR_TREE_SITTER,
  logLevel: "error",
  metafile: true,
  write: false,
});
writeNotices(folder, [page, ...(await buildEmbed(folder))], ["node_modules/binaryen/index.js"]);
buildManual(folder);
await buildPlayerPage(folder);
await buildOfflinePage(folder);
await buildRelease(folder);
