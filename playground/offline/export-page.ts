// "Export as a web page": saves player.html with a compiled program inside.
import { toBase64 } from "../../web/base64.js";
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
  // With no `<` in it, no text of the user's can end the element.
  const json = JSON.stringify({ ...program, wasm: toBase64(module) }).replaceAll("<", "\\u003C");
  const page = await (await fetchAsset("player.html")).text();
  saveFile(
    `${program.title}.html`,
    page.replace(PLACE, () => json),
  );
}
