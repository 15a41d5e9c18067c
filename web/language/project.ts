// Which files make up which program. Imports are looked for beside a program's root file, so a file in a folder below
// can only be checked as part of a program that starts further up.

/** A file that is not UTF-8 stays bytes, for the compiler to say so. */
export type Content = string | Uint8Array;

/** Where a language service gets its files. Folders are separated by `/` in their names. */
export interface Workspace {
  /** Undefined if there is no such file. */
  read(name: string): Content | undefined;
  /** The whole names of the source files directly in a folder, and of its folders. A folder's name ends in `/`. */
  list(folder: string): Iterable<string>;
}

/** For each `use` in a file, the files that it may mean, in order of preference. */
export type ImportFinder = (name: string, text: Content) => string[][];

// A workspace may be a whole home folder, which is not worth searching for an import.
const MOST_FOLDERS_SEARCHED = 100;

export function folderOf(name: string): string {
  return name.slice(0, name.lastIndexOf("/") + 1);
}

/** What a folder holds, of a set of files. It is sorted, so that no answer depends on which was opened first. */
export function entriesIn(folder: string, names: Iterable<string>): Set<string> {
  const inside = [...names].filter((name) => name.startsWith(folder)).sort();
  return new Set(inside.map((name) => name.slice(0, name.indexOf("/", folder.length) + 1 || undefined)));
}

// Outermost first, and ending with its own.
function foldersAround(name: string): string[] {
  return ["", ...[...name.matchAll(/\//g)].map((slash) => name.slice(0, slash.index + 1))];
}

export class Project {
  readonly #workspace: Workspace;
  readonly #findImports: ImportFinder;
  readonly #imports = new Map<string, { text: Content; uses: string[][] }>();

  constructor(workspace: Workspace, findImports: ImportFinder) {
    this.#workspace = workspace;
    this.#findImports = findImports;
  }

  /** The texts of the files that are reached from `start`, in a program whose root file is `root`. */
  filesOf(root: string, start = root): Map<string, Content> {
    const files = new Map<string, Content>();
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
  rootOf(name: string): string {
    const above = foldersAround(name).slice(0, -1);
    return above.flatMap((folder) => this.filesIn(folder)).find((root) => this.filesOf(root).has(name)) ?? name;
  }

  /** The roots of the programs that have this file, but for those that are part of another. */
  rootsWith(name: string): string[] {
    const covered = new Set<string>();
    const roots: string[] = [];
    for (const folder of foldersAround(name)) {
      const programs = this.filesIn(folder).map((root) => ({ root, files: this.filesOf(root) }));
      for (const { root, files } of programs.sort((a, b) => b.files.size - a.files.size)) {
        if (covered.has(root) || !files.has(name)) continue;
        roots.push(root);
        for (const file of files.keys()) covered.add(file);
      }
    }
    return roots;
  }

  /** The texts of the files that this one could import without making a cycle. */
  importable(root: string, name: string): Map<string, Content> {
    const found = new Map<string, Content>();
    const folders = [folderOf(root)];
    for (const folder of folders) {
      for (const entry of this.#workspace.list(folder)) {
        if (entry.endsWith("/") && folders.length < MOST_FOLDERS_SEARCHED) folders.push(entry);
        const files = entry.endsWith("/") ? undefined : this.filesOf(root, entry);
        if (files && !files.has(name)) found.set(entry, files.get(entry) ?? "");
      }
    }
    return found;
  }

  filesIn(folder: string): string[] {
    return [...this.#workspace.list(folder)].filter((entry) => !entry.endsWith("/"));
  }

  #usesIn(name: string, text: Content): string[][] {
    const known = this.#imports.get(name);
    if (known?.text === text) return known.uses;
    const uses = this.#findImports(name, text);
    this.#imports.set(name, { text, uses });
    return uses;
  }
}
