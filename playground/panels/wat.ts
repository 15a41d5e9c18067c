// The program as WebAssembly text. It is an editor, read-only, because an editor draws only the lines in view.
import { standardKeymap } from "@codemirror/commands";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { element } from "../dom.js";
import { theme } from "../editor/theme.js";
import { watLanguage } from "../editor/wat-language.js";
import { messageOf } from "../format.js";
import type { Store } from "../store.js";
import type { CompilerClient } from "../workers/compiler-client.js";

const TYPING_PAUSE_MILLISECONDS = 250;

async function watOf(compiler: CompilerClient, source: string): Promise<string> {
  try {
    return (await compiler.ask("wat", source)) ?? ";; The program has errors. Run it to see them.";
  } catch (error) {
    return `;; ${messageOf(error)}`;
  }
}

export function mountWat(store: Store, compiler: CompilerClient): void {
  const view = new EditorView({
    parent: element("wat-panel", HTMLDivElement),
    extensions: [
      theme,
      watLanguage,
      keymap.of(standardKeymap),
      EditorState.readOnly.of(true),
      EditorView.contentAttributes.of({ "aria-label": "WebAssembly text", inputmode: "none" }),
    ],
  });

  async function refresh(): Promise<void> {
    if (store.state.view !== "wat") return;
    const { source } = store.state.program;
    const text = await watOf(compiler, source);
    if (source !== store.state.program.source) return;
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
  }

  let timer: number | undefined;
  store.watch(["view"], refresh);
  store.watch(["program"], () => {
    clearTimeout(timer);
    timer = window.setTimeout(refresh, TYPING_PAUSE_MILLISECONDS);
  });
}
