// Connects the editor with the language server in the compiler's worker.
import { acceptCompletion } from "@codemirror/autocomplete";
import { lintKeymap } from "@codemirror/lint";
import {
  findReferencesKeymap,
  jumpToDefinition,
  jumpToDefinitionKeymap,
  LSPClient,
  renameKeymap,
  serverCompletion,
  type Transport,
} from "@codemirror/lsp-client";
import { searchKeymap } from "@codemirror/search";
import { Prec } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import type { Location } from "vscode-languageserver-protocol";
import { cursorAt } from "../editor/positions.js";
import type { Editor } from "../panels/editor.js";
import type { Cursor, Store } from "../store.js";
import type { CompilerClient } from "../workers/compiler-client.js";
import { showDiagnostics } from "./diagnostics.js";
import { fixKeymap } from "./fixes.js";
import { hover } from "./hover.js";
import { inlayHints } from "./inlay-hints.js";
import { showOutline } from "./outline.js";
import { offsetAt, positionAt, request } from "./requests.js";
import { signature } from "./signature.js";
import { fileOf, ProgramWorkspace, uriOf } from "./workspace.js";

const TYPING_PAUSE_MILLISECONDS = 200;
// The first request waits for the compiler's download.
const TIMEOUT_MILLISECONDS = 120_000;

// The client library turns Markdown into HTML, with any tags in it, but escapes plain text.
function asPlainText(key: string, value: unknown): unknown {
  return key === "kind" && value === "markdown" ? "plaintext" : value;
}

function transportOver(port: MessagePort): Transport {
  return {
    send: (message) => port.postMessage(JSON.parse(message)),
    subscribe(handler) {
      port.onmessage = ({ data }) => handler(JSON.stringify(data, asPlainText));
    },
    unsubscribe: () => port.close(),
  };
}

const clickToDefinition = EditorView.domEventHandlers({
  click: ({ ctrlKey, metaKey }, view) => (ctrlKey || metaKey) && jumpToDefinition(view),
});

const FEATURES = [
  hover,
  serverCompletion({ override: true }),
  signature,
  inlayHints,
  fixKeymap,
  clickToDefinition,
  Prec.high(keymap.of([{ key: "Tab", run: acceptCompletion }])),
  keymap.of([...renameKeymap, ...jumpToDefinitionKeymap, ...findReferencesKeymap, ...lintKeymap, ...searchKeymap]),
];

export class Language {
  readonly showOutline = showOutline;
  readonly #compiler: CompilerClient;
  readonly #client: LSPClient;
  #isConnected = false;

  constructor(store: Store, compiler: CompilerClient, editor: Editor) {
    this.#compiler = compiler;
    this.#client = new LSPClient({
      timeout: TIMEOUT_MILLISECONDS,
      workspace: (client) => new ProgramWorkspace(client, store),
      extensions: FEATURES,
      notificationHandlers: {
        "textDocument/publishDiagnostics"(client, published) {
          showDiagnostics(store, client, published);
          return true;
        },
      },
    });
    editor.extend((_, file) => this.#client.plugin(uriOf(file), "affinescript"));
    this.#connect();

    // A lost server comes back at the next edit. Starting one at once might only lose it again on the same text.
    let timer: number | undefined;
    store.watch(["program"], () => {
      clearTimeout(timer);
      timer = window.setTimeout(() => this.#connect().sync(), TYPING_PAUSE_MILLISECONDS);
    });
  }

  /** Where the name at the cursor is declared. */
  async definitionAtCursor(view: EditorView): Promise<Cursor | null> {
    this.#connect();
    const position = positionAt(view.state.doc, view.state.selection.main.head);
    const [found] = [await request<Location | Location[]>(view, "definition", { position })].flat();
    const doc = found && this.#client.workspace.getFile(found.uri)?.doc;
    return found && doc ? cursorAt(fileOf(found.uri), doc, offsetAt(doc, found.range.start)) : null;
  }

  #connect(): LSPClient {
    const client = this.#client;
    if (this.#isConnected) return client;
    this.#isConnected = true;
    const port = this.#compiler.openLanguagePort(() => {
      this.#isConnected = false;
      client.disconnect();
    });
    // The new server is sent each file whole, so no change may be left to follow.
    client.workspace.syncFiles();
    client.connect(transportOver(port)).initializing.catch(() => {});
    return client;
  }
}
