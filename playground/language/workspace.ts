// The program's files, as the language client sees them. Each is open, in a view of its own.
import { type LSPClient, LSPPlugin, Workspace, type WorkspaceFile } from "@codemirror/lsp-client";
import type { EditorView } from "@codemirror/view";
import type { Store } from "../store.js";

const ROOT = "file:///";

export function uriOf(file: string): string {
  return ROOT + encodeURI(file);
}

export function fileOf(uri: string): string {
  return decodeURI(uri.slice(ROOT.length));
}

export class ProgramWorkspace extends Workspace {
  files: WorkspaceFile[] = [];
  readonly #store: Store;
  // One count for all files, so that what was said of a closed file is never taken for its successor's.
  #version = 0;

  constructor(client: LSPClient, store: Store) {
    super(client);
    this.#store = store;
  }

  openFile(uri: string, languageId: string, view: EditorView): void {
    const file = { uri, languageId, version: ++this.#version, doc: view.state.doc, getView: () => view };
    this.files.push(file);
    this.client.didOpen(file);
  }

  closeFile(uri: string): void {
    this.files = this.files.filter((file) => file.uri !== uri);
    this.client.didClose(uri);
  }

  syncFiles() {
    return this.files.flatMap((file) => {
      const view = file.getView();
      const plugin = view && LSPPlugin.get(view);
      if (!plugin || plugin.unsyncedChanges.empty) return [];
      const update = { file, prevDoc: file.doc, changes: plugin.unsyncedChanges };
      Object.assign(file, { doc: view.state.doc, version: ++this.#version });
      plugin.clear();
      return [update];
    });
  }

  override async displayFile(uri: string): Promise<EditorView | null> {
    const view = this.getFile(uri)?.getView() ?? null;
    if (view) this.#store.update({ file: fileOf(uri) });
    view?.focus();
    return view;
  }
}
