// The questions that an editor asks. The compiler answers them; this gives it the right files.
import type { Compiler } from "../compiler.js";
import type { Diagnostic, Span } from "../diagnostic.js";
import { type Instance, Restarter } from "../instance.js";
import type {
  Completions,
  Edit,
  Fix,
  Hint,
  Hover,
  OutlineEntry,
  Place,
  Reference,
  Refusal,
  Rewrite,
  Signature,
} from "./answers.js";
import { type Content, entriesIn, folderOf, Project, type Workspace } from "./project.js";

// What one program says of a name. Its span is where to ask the others.
type Search<Found> = (Found & { span: Span }) | null;

function distinct<T extends { span: Span }>(found: T[]): T[] {
  const bySpan = new Map(found.map((one) => [JSON.stringify(one.span), one]));
  return [...bySpan.values()].sort(
    ({ span: a }, { span: b }) => a.file.localeCompare(b.file) || a.line - b.line || a.column - b.column,
  );
}

function baseOf(name: string): string {
  return name.slice(folderOf(name).length);
}

/** A workspace of these files, by name. It follows later changes to the object. */
export function workspaceOf(files: Record<string, string>): Workspace {
  return {
    read: (name) => (Object.hasOwn(files, name) ? files[name] : undefined),
    list: (folder) => entriesIn(folder, Object.keys(files)),
  };
}

/** Reads its files anew for each question. If the compiler fails it throws CompilerCrash, and is ready for the next. */
export class LanguageService {
  readonly #project: Project;
  // Its own, so that building a program neither pays for what editors need nor discards it.
  readonly #restarter: Restarter;

  constructor(compiler: Compiler, workspace: Workspace) {
    this.#restarter = new Restarter(compiler.modules);
    this.#project = new Project(workspace, (name, text) =>
      this.#restarter.use(
        (instance) => {
          instance.setFile(name, text);
          return instance.ask("imports", name);
        },
        () => [],
      ),
    );
  }

  /** Those of the whole program that the file is part of. */
  diagnostics(file: string): Diagnostic[] {
    const root = this.#project.rootOf(file);
    const files = Object.fromEntries(this.#project.filesOf(root));
    const check = (instance: Instance) => {
      instance.setFiles(files);
      instance.compile("diagnostics", {}, root);
      return instance.diagnosticList();
    };
    return this.#restarter.use(check, (instance) => instance.diagnosticList(), root);
  }

  hover(place: Place): Hover | null {
    return this.#ask("hover", place);
  }

  completions({ file, line, column }: Place): Completions | null {
    const root = this.#project.rootOf(file);
    // A `use` needs only the names of the files beside the root.
    const neighbours = this.#project.filesIn(folderOf(root)).map((name) => [name, ""] as const);
    return this.#askProgram("completions", root, [file, line, column], neighbours);
  }

  signature(place: Place): Signature | null {
    return this.#ask("signature", place);
  }

  /** Null for a name of the standard library. */
  definition(place: Place): Span | null {
    return this.#ask<{ span: Span }>("definition", place)?.span ?? null;
  }

  references(place: Place): Reference[] {
    const answers = this.#askEverywhere<Search<{ references: Reference[] }>>("references", place);
    return distinct(answers.flatMap((answer) => answer?.references ?? []));
  }

  prepareRename(place: Place): { span: Span } | Refusal | null {
    return this.#ask("prepare_rename", place);
  }

  rename(place: Place, name: string): { edits: Edit[] } | Refusal | null {
    // C would take a NUL for the end of the name.
    const whole = name.replaceAll("\0", " ");
    const edits: Edit[] = [];
    for (const answer of this.#askEverywhere<Search<{ edits: Edit[] }> | Refusal>("rename", place, whole)) {
      if (answer && "refusal" in answer) return answer;
      edits.push(...(answer?.edits ?? []));
    }
    return edits.length > 0 ? { edits: distinct(edits) } : null;
  }

  /** For the errors that touch these lines. */
  fixes(file: string, firstLine: number, lastLine = firstLine): Fix[] {
    const root = this.#project.rootOf(file);
    const isWanted = ({ code, span }: Diagnostic) =>
      code.startsWith("E02") && span.file === file && span.line <= lastLine && span.endLine >= firstLine;
    // Editors ask at every move of the cursor, so other files are only read for a name that is unknown.
    const others = this.diagnostics(file).some(isWanted) ? this.#project.importable(root, file) : null;
    return this.#askProgram("fixes", root, [file, firstLine, lastLine], others ?? []) ?? [];
  }

  /** Defunctionalises the function type at this place, or refunctionalises the enum. Null if there is neither. */
  rewrite({ file, line, column }: Place): Rewrite | null {
    const root = this.#project.rootsWith(file)[0] ?? file;
    const answer = this.#askProgram<Rewrite>("rewrite", root, [file, line, column]);
    if (!answer || "refusal" in answer) return answer;
    // Only one program has been rewritten and checked.
    for (const edited of new Set(answer.edits.map(({ span }) => span.file))) {
      const other = this.#project.rootsWith(edited).find((found) => found !== root);
      if (other)
        return { title: answer.title, refusal: `${baseOf(edited)} is also part of the program ${baseOf(other)}` };
    }
    return answer;
  }

  symbols(file: string): OutlineEntry[] {
    return this.#askProgram("symbols", this.#project.rootOf(file), [file]) ?? [];
  }

  hints(file: string): Hint[] {
    return this.#askProgram("hints", this.#project.rootOf(file), [file]) ?? [];
  }

  #ask<Answer>(question: string, { file, line, column }: Place): Answer | null {
    return this.#askProgram(question, this.#project.rootOf(file), [file, line, column]);
  }

  #askEverywhere<Answer extends Search<object> | Refusal>(question: string, place: Place, ...rest: string[]) {
    const askIn = (root: string, { file, line, column }: Place) =>
      this.#askProgram<Answer>(question, root, [file, line, column, ...rest]);
    const first = askIn(this.#project.rootOf(place.file), place);
    if (!first || !("span" in first)) return [first];
    return [first, ...this.#project.rootsWith(first.span.file).map((root) => askIn(root, first.span))];
  }

  #askProgram<Answer>(
    question: string,
    root: string,
    values: (string | number)[],
    others: Iterable<readonly [string, Content]> = [],
  ): Answer | null {
    const files = new Map([...others, ...this.#project.filesOf(root)]);
    return this.#restarter.use(
      (instance) => {
        instance.setFiles(Object.fromEntries(files));
        return instance.ask<Answer | null>(question, root, ...values);
      },
      () => null,
    );
  }
}
