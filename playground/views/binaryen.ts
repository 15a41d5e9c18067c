// What Binaryen's optimiser makes of the module, as a difference.
import { unifiedMergeView } from "@codemirror/merge";
import { EditorView } from "@codemirror/view";
import { button, fill, make, saveFile } from "../dom.js";
import { watLanguage } from "../editor/listing-language.js";
import { formatDuration, formatSize } from "../format.js";
import type { Page } from "../page.js";
import { openDialog } from "../panels/dialogs.js";
import type { BinaryenReply, Optimised } from "../workers/binaryen.worker.js";
import { startWorker } from "../workers/start.js";
import { labelled, READ_ONLY } from "./listing.js";
import { emptyState, failureState } from "./parts.js";

// After this, the rest of the comparison is coarser.
const COMPARING_MILLISECONDS = 300;

// The worker lives as long as the dialog, since Binaryen never gives its memory back.
function optimise(wasm: Uint8Array, dialog: HTMLDialogElement): Promise<Optimised> {
  return new Promise((resolve, reject) => {
    const worker = startWorker("binaryen", reject);
    dialog.addEventListener("close", () => worker.terminate());
    worker.onmessage = ({ data: reply }: MessageEvent<BinaryenReply>) =>
      "failure" in reply ? reject(new Error(`Binaryen failed: ${reply.failure}`)) : resolve(reply);
    worker.postMessage(wasm);
  });
}

function summaryOf(bytes: number, { wasm, milliseconds }: Optimised): string {
  const percent = (100 * Math.abs(wasm.length - bytes)) / bytes;
  const change =
    percent === 0 ? "the same size" : `${percent.toFixed(1)}% ${wasm.length < bytes ? "smaller" : "larger"}`;
  return `From ${formatSize(bytes)} to ${formatSize(wasm.length)}, ${change}, in ${formatDuration(milliseconds)}`;
}

function difference(parent: HTMLElement, { before, after }: Optimised): EditorView {
  const merge = unifiedMergeView({
    original: before,
    mergeControls: false,
    highlightChanges: false,
    collapseUnchanged: { margin: 3 },
    diffConfig: { scanLimit: 20_000, timeout: COMPARING_MILLISECONDS },
  });
  return new EditorView({ parent, doc: after, extensions: [READ_ONLY, watLanguage, labelled("Difference"), merge] });
}

export async function showOptimised({ store, compiler }: Page): Promise<void> {
  const { wasm } = await compiler.ask("build", store.state.program.files, {});
  if (!wasm) throw new Error("the program has errors.");
  const waiting = emptyState("Optimising…", "Binaryen is a download of about 2 MB the first time.");
  const body = make("div", { className: "panel", ariaLive: "polite" }, waiting);
  const dialog = openDialog("Optimised with Binaryen", "difference", body);
  try {
    const optimised = await optimise(wasm, dialog);
    const download = button("", () => saveFile("main.optimised.wasm", optimised.wasm), "Download");
    const listing = make("div", { className: "listing", ariaLive: "off" });
    fill(body, make("div", "view-bar", make("p", "", summaryOf(wasm.length, optimised)), download), listing);
    const view = difference(listing, optimised);
    dialog.addEventListener("close", () => view.destroy());
  } catch (error) {
    fill(body, failureState(error));
  }
}
