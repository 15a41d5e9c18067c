import { Compiler } from "./compiler.js";

// Node's `fetch` refuses files. Its file system is reached without an import, which bundlers would try to resolve.
function compileFile(url: URL): WebAssembly.Module {
  return new WebAssembly.Module(process.getBuiltinModule("fs").readFileSync(url));
}

// Compiling from the response itself would fail on the many hosts that serve `.wasm` with the wrong type.
async function compileDownload(url: URL): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered with status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** Loads the compiler, which is the file `affinescript.wasm` beside this module. */
export async function loadCompiler(): Promise<Compiler> {
  const url = new URL("./affinescript.wasm", import.meta.url);
  return new Compiler(url.protocol === "file:" ? compileFile(url) : await compileDownload(url));
}
