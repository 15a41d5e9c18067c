// Which files make up which program. Imports are looked for beside a program's root file, so a file in a folder below
// can only be checked as part of a program that starts further up.

/** Where a language service gets its files. Folders are separated by `/` in their names. */
export interface Workspace {
  /** Undefined if there is no such file. */
  read(name: string): string | undefined;
  /** The names of the files that may have to do with this one. */
  list(near: string): Iterable<string>;
}

/** For each `use` in a file, the files that it may mean, in order of preference. */
export type ImportFinder = (name: string, text: string) => string[][];

export function folderOf(name: string): string {
  return name.slice(0, name.lastIndexOf("/") + 1);
}

export class Project {
  readonly #workspace: Workspace;
  readonly #findImports: ImportFinder;
  readonly #imports = new Map<string, { text: string; uses: string[][] }>();

  constructor(workspace: Workspace, findImports: ImportFinder) {
    this.#workspace = workspace;
    this.#findImports = findImports;
  }

  /** The texts of the files that are reached from `start`, in a program whose root file is `root`. */
  filesOf(root: string, start = root): Map<string, string> {
    const files = new Map<string, string>();
    const add = (name: string) => {
      const text = files.get(name) ?? this.#workspace.read(name);
      if (text !== undefined) files.set(name, text);
      return text !== undefined;
    };
    add(start);
    // A map's iterator also visits what is added on the way.
    for (const [name, text] of files) {
      for (const paths of this.#usesIn(name, text)) paths.some((path) => add(folderOf(root) + path));
    }
    return files;
  }

  /** The file from which this one is to be checked: the topmost in a folder above that imports it, or else itself. */
  rootOf(name: string, candidates: Iterable<string> = this.#workspace.list(name)): string {
    const folder = folderOf(name);
    const above = [...candidates].filter((other) => folderOf(other) !== folder && folder.startsWith(folderOf(other)));
    above.sort((a, b) => folderOf(a).length - folderOf(b).length);
    return above.find((root) => this.filesOf(root).has(name)) ?? name;
  }

  #usesIn(name: string, text: string): string[][] {
    const known = this.#imports.get(name);
    if (known?.text === text) return known.uses;
    const uses = this.#findImports(name, text);
    this.#imports.set(name, { text, uses });
    return uses;
  }
}
