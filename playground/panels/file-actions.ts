// Adds, renames and deletes the files of a program, after asking.
import { isFileName } from "../../web/share.js";
import type { Page } from "../page.js";
import { editProgram, MAIN } from "../programs.js";
import type { Store } from "../store.js";
import { askForName, confirmDeletion } from "./questions.js";

function withExtension(name: string): string {
  return name.endsWith(".affine") ? name : `${name}.affine`;
}

async function askForFileName(store: Store, title: string, action: string, value: string): Promise<string | null> {
  const name = await askForName({ title, action, value }, (typed) => {
    const file = withExtension(typed);
    if (!isFileName(file)) return "Use letters, digits and underscores, as in shapes or shapes/circle.";
    return file !== value && Object.hasOwn(store.state.program.files, file) ? `There is a ${file} already.` : null;
  });
  return name === null ? null : withExtension(name);
}

export async function addFile({ store, editor }: Page): Promise<void> {
  const file = await askForFileName(store, "New file", "Add", "");
  if (file === null) return;
  editProgram(store, { files: { ...store.state.program.files, [file]: "" } }, { file });
  editor.view.focus();
}

export async function renameFile({ store }: Page): Promise<void> {
  const old = store.state.file;
  const file = await askForFileName(store, `Rename ${old}`, "Rename", old);
  if (file === null || file === old) return;
  const entries = Object.entries(store.state.program.files).map(([name, text]) => [name === old ? file : name, text]);
  editProgram(store, { files: Object.fromEntries(entries) }, { file });
}

export async function deleteFile({ store, editor }: Page): Promise<void> {
  const { file } = store.state;
  if (!(await confirmDeletion(file))) return;
  const { [file]: _deleted, ...files } = store.state.program.files;
  editProgram(store, { files }, { file: MAIN });
  editor.view.focus();
}
