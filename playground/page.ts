// What each panel is handed, and how it tells of a failure.
import { messageOf } from "../web/wording.js";
import type { Commands } from "./commands.js";
import type { Editor } from "./panels/editor.js";
import type { Store } from "./store.js";
import type { CompilerClient } from "./workers/compiler-client.js";

/** What the panels share. */
export interface Page {
  store: Store;
  compiler: CompilerClient;
  editor: Editor;
  commands: Commands;
}

/** Carries out something that the user asked for. If it fails, the page says so, after these words. */
export async function orNotify(store: Store, failure: string, action: () => Promise<unknown>): Promise<void> {
  try {
    await action();
  } catch (error) {
    store.update({ notice: `${failure}: ${messageOf(error)}` });
  }
}
