// Joins a module's `extern fn`s and `pub fn`s to plain JavaScript functions.

import { type Heap, type HostType, Mismatch, type Raw, Values } from "./values.js";
import { formatCount } from "./wording.js";

/** The functions behind a program's `extern fn`s, by name. */
export type Imports = Record<string, (...values: never[]) => unknown>;

export interface Signature {
  name: string;
  /** Where it is declared, as `file:line:column`. */
  site: string;
  parameters: HostType[];
  result: HostType;
}

type RawFunction = (...raws: Raw[]) => Raw;

/** The program calls `extern fn`s that `imports` does not have. */
export class MissingImports extends Error {
  override name = "MissingImports";
  readonly names: string[];

  constructor(names: string[]) {
    super(
      `The program needs ${names.map((name) => `\`${name}\``).join(", ")} from its host, which has no such function.`,
    );
    this.names = names;
  }
}

/** What a bridge needs of the running program. */
export interface Supervisor {
  /** Runs code that enters the program. If it throws, the program has ended. */
  enter<T>(action: () => T): T;
  /** Makes a call to one of the host's functions, which a program that is being replayed must not make again. */
  callHost<T>(call: () => T): T;
  throwIfEnded(): void;
  panic(site: string, message: string): never;
}

function readSignatures(module: WebAssembly.Module): { imports: Signature[]; exports: Signature[] } {
  const [section] = WebAssembly.Module.customSections(module, "affine.host");
  return section ? JSON.parse(new TextDecoder().decode(section)) : { imports: [], exports: [] };
}

// Every object inherits a `toString` and a few more, and none of those was meant as an import.
function isSupplied(imports: Imports, name: string): boolean {
  return typeof imports[name] === "function" && imports[name] !== Reflect.get(Object.prototype, name);
}

export class Bridge {
  readonly #signatures: ReturnType<typeof readSignatures>;
  readonly #supervisor: Supervisor;
  readonly #exports: () => WebAssembly.Exports;
  readonly values: Values;

  constructor(module: WebAssembly.Module, supervisor: Supervisor, exports: () => WebAssembly.Exports) {
    this.#signatures = readSignatures(module);
    this.#supervisor = supervisor;
    this.#exports = exports;
    this.values = new Values(() => exports() as unknown as Heap);
  }

  /**
   * A generic function is imported under one name for each of its types. WebAssembly reads the imports once each and
   * in order, so a getter can give each its own function. `builtIn` has those that the standard library declares.
   */
  environment(supplied: Imports, builtIn: Imports, defersMissing = false): WebAssembly.ModuleImports {
    const names = [...new Set(this.#signatures.imports.map(({ name }) => name))];
    const missing = names.filter((name) => !isSupplied(supplied, name) && !isSupplied(builtIn, name));
    if (missing.length > 0 && !defersMissing) throw new MissingImports(missing);
    const environment = Object.create(null);
    for (const name of names) {
      const waiting = this.#signatures.imports.filter((signature) => signature.name === name);
      const functions = waiting.map((signature) =>
        missing.includes(name)
          ? () => {
              throw new MissingImports([name]);
            }
          : this.#wrapImport(signature, isSupplied(builtIn, name) ? builtIn : supplied),
      );
      Object.defineProperty(environment, name, { get: () => functions.shift() });
    }
    return environment;
  }

  exportedFunctions(): Record<string, (...values: unknown[]) => unknown> {
    return Object.fromEntries(
      this.#signatures.exports.map((signature) => [signature.name, this.#wrapExport(signature)]),
    );
  }

  #wrapImport({ name, site, parameters, result }: Signature, imports: Imports): RawFunction {
    const { values } = this;
    const supplied = imports[name] as (...values: unknown[]) => unknown;
    return (...raws) => {
      const read = () => parameters.map((type) => values.read(type, type === "Unit" ? undefined : raws.shift()));
      const operands = this.#orPanic(site, `an argument of \`${name}\``, read);
      const returned = this.#supervisor.callHost(() => supplied.apply(imports, operands));
      // The function may have called back into the program, and caught its panic.
      this.#supervisor.throwIfEnded();
      const checked = this.#orPanic(site, `the result of \`${name}\``, () => values.check(result, returned));
      return values.write(result, checked);
    };
  }

  #wrapExport(signature: Signature): (...values: unknown[]) => unknown {
    const { values } = this;
    const { name, site, parameters, result } = signature;
    const exported = this.#exports()[name] as RawFunction;
    return (...given) => {
      const checked = this.#checkArguments(signature, given);
      return this.#supervisor.enter(() => {
        const raws = parameters.map((type, index) => values.write(type, checked[index]));
        const raw = exported(...raws.filter((value) => value !== undefined));
        const value = this.#orPanic(site, `the result of \`${name}\``, () => values.read(result, raw));
        values.drop(result, raw);
        return value;
      });
    };
  }

  // A wrong argument never reaches the program, which can therefore carry on.
  #checkArguments({ name, parameters }: Signature, given: unknown[]) {
    if (given.length !== parameters.length) {
      const expected = formatCount(parameters.length, "argument");
      throw new TypeError(`\`${name}\` takes ${expected}, but was given ${given.length}.`);
    }
    return parameters.map((type, index) => {
      try {
        return this.values.check(type, given[index]);
      } catch (error) {
        throw error instanceof Mismatch
          ? new TypeError(`Argument ${index + 1} of \`${name}\` ${error.message}.`)
          : error;
      }
    });
  }

  #orPanic<T>(site: string, subject: string, convert: () => T): T {
    try {
      return convert();
    } catch (error) {
      if (error instanceof Mismatch) this.#supervisor.panic(site, `${subject} ${error.message}`);
      throw error;
    }
  }
}
