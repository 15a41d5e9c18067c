// "Export as a web page": saves player.html with a compiled program inside.
import { fetchAsset } from "../assets.js";
import { saveFile } from "../dom.js";

export interface ExportedProgram {
  title: string;
  files: Record<string, string>;
  stdin: string;
  args: string[];
  /** In base 64. */
  wasm: string;
}

const PLACE = /(?<=<script type="application\/json" id="program">)null/;

export async function savePage(program: Omit<ExportedProgram, "wasm">, module: Uint8Array): Promise<void> {
  const wasm = btoa(Array.from(module, (byte) => String.fromCharCode(byte)).join(""));
  // With no `<` in it, no text of the user's can end the element.
  const json = JSON.stringify({ ...program, wasm }).replaceAll("<", "\\u003C");
  const page = await (await fetchAsset("player.html")).text();
  saveFile(
    `${program.title}.html`,
    page.replace(PLACE, () => json),
  );
}
