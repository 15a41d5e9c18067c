// Prints the linker's flags that make a module export all that a shared library imports from it.
//
//   export-flags.mjs LIBRARY.wasm
import { readFileSync } from "node:fs";

// Every module exports its memory and its table, and the loader chooses where the library goes in them.
const ALWAYS_GIVEN = ["memory", "__indirect_function_table", "__memory_base", "__table_base"];

const [library] = process.argv.slice(2);
if (!library) throw new Error("usage: export-flags.mjs LIBRARY.wasm");

for (const { name } of WebAssembly.Module.imports(new WebAssembly.Module(readFileSync(library)))) {
  if (!ALWAYS_GIVEN.includes(name)) console.log(`-Wl,--export=${name}`);
}
