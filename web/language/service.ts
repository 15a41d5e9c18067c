// The questions that an editor asks. The compiler answers them; this gives it the right files.
import type { CheckResult, Compiler } from "../compiler.js";
import type { Diagnostic } from "../diagnostic.js";
import { CompilerCrash, Instance } from "../instance.js";
import type { Hover, Place } from "./answers.js";
import { Project, type Workspace } from "./project.js";

/** Reads its files anew for each question. If the compiler fails it throws CompilerCrash, and is ready for the next. */
export class LanguageService {
  readonly #module: WebAssembly.Module;
  readonly #project: Project;
  // Its own, so that building a program neither pays for what editors need nor discards it.
  #instance: Instance | null = null;

  constructor(compiler: Compiler, workspace: Workspace) {
    this.#module = compiler.module;
    this.#project = new Project(workspace, (name, text) =>
      this.#use((instance) => {
        instance.setFile(name, text);
        return instance.ask("imports", name);
      }),
    );
  }

  /** Those of the whole program that the file is part of. */
  diagnostics(file: string): Diagnostic[] {
    const root = this.#project.rootOf(file);
    return this.#withFiles(this.#project.filesOf(root), (instance) => {
      instance.call("affine_compile", root, 0, 0);
      const { diagnostics }: CheckResult = JSON.parse(instance.diagnostics("json"));
      return diagnostics;
    });
  }

  hover(place: Place): Hover | null {
    return this.#ask("hover", place);
  }

  #ask<Answer>(question: string, { file, line, column }: Place): Answer | null {
    const root = this.#project.rootOf(file);
    return this.#withFiles(this.#project.filesOf(root), (instance) => instance.ask(question, root, file, line, column));
  }

  #withFiles<T>(files: Map<string, string>, action: (instance: Instance) => T): T {
    return this.#use((instance) => {
      instance.setFiles(Object.fromEntries(files));
      return action(instance);
    });
  }

  #use<T>(action: (instance: Instance) => T): T {
    try {
      this.#instance ??= new Instance(this.#module);
      return action(this.#instance);
    } catch (cause) {
      this.#instance = null;
      throw new CompilerCrash(cause);
    }
  }
}
