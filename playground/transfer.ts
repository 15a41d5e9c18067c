// Import and export of a program's files. Several files travel as a zip archive.
import { unzipSync, zipSync } from "fflate";
import { isFileName } from "../web/share.js";
import { requireText } from "../web/text.js";
import { saveFile } from "./dom.js";
import { editProgram, MAIN, openAsDraft, type Program } from "./programs.js";
import type { Store } from "./store.js";

type Entry = [name: string, text: string];

const MOST_BYTES = 16 * 1024 * 1024;
const EXTENSION = ".affine";

function decode(name: string, bytes: Uint8Array): Entry {
  return [name, requireText(name, bytes)];
}

// An archive that was made from a folder has that folder's name before every file's.
function withoutOuterFolder(entries: Entry[]): Entry[] {
  const roots = entries.map(([name]) => name).filter((name) => `/${name}`.endsWith(`/${MAIN}`));
  const folder = roots.sort((a, b) => a.length - b.length)[0]?.slice(0, -MAIN.length) ?? "";
  return entries.map(([name, text]) => [name.startsWith(folder) ? name.slice(folder.length) : name, text]);
}

function readArchive(bytes: Uint8Array): Entry[] {
  let size = 0;
  const contents = unzipSync(bytes, {
    filter({ name, originalSize }) {
      // macOS adds a hidden twin of each file.
      if (!name.endsWith(EXTENSION) || /(^|\/)\./.test(name)) return false;
      size += originalSize;
      if (size > MOST_BYTES) throw new Error("The archive is too large.");
      return true;
    },
  });
  return withoutOuterFolder(Object.entries(contents).map(([name, content]) => decode(name, content)));
}

async function readFile(file: File): Promise<Entry[]> {
  if (file.size > MOST_BYTES) throw new Error(`${file.name} is too large.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  return /\.zip$/i.test(file.name) ? readArchive(bytes) : [decode(file.name, bytes)];
}

async function readAll(chosen: File[]): Promise<[Entry, ...Entry[]]> {
  const [first, ...others] = (await Promise.all(chosen.map(readFile))).flat();
  if (!first) throw new Error(`There is no ${EXTENSION} file in it.`);
  return [first, ...others];
}

function stemOf(name: string): string {
  return name.replace(/\.[^./]*$/, "");
}

// No file is refused for its name, and none replaces another.
function withEntries(files: Program["files"], entries: Entry[]): Program["files"] {
  const result = { ...files };
  for (const [name, text] of entries) {
    const plain = stemOf(name).replace(/\P{XID_Continue}/gu, "_");
    const stem = [stemOf(name), plain].find((choice) => isFileName(choice + EXTENSION)) ?? `_${plain}`;
    let free = stem + EXTENSION;
    for (let number = 2; Object.hasOwn(result, free); number++) free = `${stem}_${number}${EXTENSION}`;
    result[free] = text;
  }
  return result;
}

/** Opens the files as a new draft. If none is `main.affine`, the first takes that name. */
export async function importProgram(store: Store, chosen: File[]): Promise<void> {
  const entries = await readAll(chosen);
  const root = entries.find(([name]) => name === MAIN) ?? entries[0];
  const others = entries.filter((entry) => entry !== root);
  openAsDraft(store, stemOf(chosen[0]?.name ?? MAIN), withEntries({ [MAIN]: root[1] }, others));
}

export async function addFiles(store: Store, chosen: File[]): Promise<void> {
  const entries = await readAll(chosen);
  const files = withEntries(store.state.program.files, entries);
  editProgram(store, { files }, { file: Object.keys(files).at(-1) ?? MAIN });
}

export function exportProgram({ title, files }: Program): void {
  const entries = Object.entries(files).map(([name, text]) => [name, new TextEncoder().encode(text)] as const);
  if (entries.length === 1) saveFile(MAIN, files[MAIN] ?? "");
  else saveFile(`${title}.zip`, zipSync(Object.fromEntries(entries)).slice());
}
