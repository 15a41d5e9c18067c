// Starts the wasm compiler, and joins its tools to it. They are a shared library, by the rules of
// https://github.com/WebAssembly/tool-conventions/blob/main/DynamicLinking.md.
import { NumberReader } from "./number-reader.js";

export interface Modules {
  compiler: WebAssembly.Module;
  /** All that a plain build does not need: the language server, the formatter, listings, forms and the verifier. */
  tools?: WebAssembly.Module;
}

/** What the loader itself needs of the compiler. */
export interface Runtime {
  memory: WebAssembly.Memory;
  __indirect_function_table: WebAssembly.Table;
  _initialize(): void;
  malloc(size: number): number;
}

export class MissingTools extends Error {
  override name = "MissingTools";

  constructor() {
    super("This call needs the compiler's tools. Leave `tools: false` out of `loadCompiler`.");
  }
}

/** Every export that the compiler lacks is one of the tools'. */
export function callExport(exports: WebAssembly.Exports, name: string, parameters: unknown[]): number {
  const exported = exports[name];
  if (typeof exported !== "function") throw new MissingTools();
  return exported(...parameters);
}

// The section starts with a part that gives the library's needs, after that part's kind and length.
function needsOf(library: WebAssembly.Module): { bytes: number; alignment: number; slots: number } {
  const reader = new NumberReader(new Uint8Array(WebAssembly.Module.customSections(library, "dylink.0")[0] ?? []), 1);
  reader.number();
  return { bytes: reader.number(), alignment: 2 ** reader.number(), slots: reader.number() };
}

function linkTools(tools: WebAssembly.Module, exports: WebAssembly.Exports): WebAssembly.Exports {
  const { malloc, __indirect_function_table: table } = exports as unknown as Runtime;
  const { bytes, alignment, slots } = needsOf(tools);
  const bases = {
    __memory_base: Math.ceil(malloc(bytes + alignment) / alignment) * alignment,
    __table_base: table.grow(slots),
  };
  // The addresses of the compiler's data, which a library takes as variables.
  const addresses = Object.entries(exports).flatMap(([name, address]) =>
    address instanceof WebAssembly.Global
      ? [[name, new WebAssembly.Global({ value: "i32", mutable: true }, address.value)]]
      : [],
  );
  const imports = { env: { ...exports, ...bases }, "GOT.mem": Object.fromEntries(addresses) };
  const linked = new WebAssembly.Instance(tools, imports).exports;
  for (const name of ["__wasm_apply_data_relocs", "__wasm_call_ctors"]) if (linked[name]) callExport(linked, name, []);
  return linked;
}

/** The exports of a new instance of the compiler, and of its tools. */
export function link({ compiler, tools }: Modules): WebAssembly.Exports {
  const exports: WebAssembly.Exports = {};
  const runtime = exports as unknown as Runtime;
  const env: WebAssembly.ModuleImports = {};
  // The tools need the compiler's memory, so they do not exist yet.
  for (const { name } of WebAssembly.Module.imports(compiler)) {
    env[name] = (...parameters: unknown[]) => callExport(exports, name, parameters);
  }
  env.host_read_float = (bytes: number, length: number) =>
    Number(new TextDecoder().decode(new Uint8Array(runtime.memory.buffer, bytes, length)));
  Object.assign(exports, new WebAssembly.Instance(compiler, { env }).exports);
  runtime._initialize();
  return Object.assign(exports, tools && linkTools(tools, exports));
}
