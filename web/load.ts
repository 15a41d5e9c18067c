// Finds and compiles the wasm compiler, in Node or in a browser.
import { Compiler } from "./compiler.js";
import { download } from "./download.js";

// Node's `fetch` refuses files. Its file system is reached without an import, which bundlers would try to resolve.
function compileFile(url: URL): WebAssembly.Module {
  return new WebAssembly.Module(process.getBuiltinModule("fs").readFileSync(url));
}

// Compiling from the response itself would fail on the many hosts that serve `.wasm` with the wrong type.
async function compileDownload(url: URL): Promise<WebAssembly.Module> {
  return WebAssembly.compile(await (await download(url)).arrayBuffer());
}

function load(url: URL): WebAssembly.Module | Promise<WebAssembly.Module> {
  return url.protocol === "file:" ? compileFile(url) : compileDownload(url);
}

export interface LoadOptions {
  /** Where `affinescript-tools.wasm` is, if not beside this module. With `false`, only `compile` works. */
  tools?: URL | false;
}

/** Loads the compiler, which is the file `affinescript.wasm` beside this module unless `url` says otherwise. */
export async function loadCompiler(
  url = new URL("./affinescript.wasm", import.meta.url),
  { tools: toolsUrl = new URL("./affinescript-tools.wasm", import.meta.url) }: LoadOptions = {},
): Promise<Compiler> {
  const [compiler, tools] = await Promise.all([load(url), toolsUrl && load(toolsUrl)]);
  return new Compiler({ compiler, ...(tools && { tools }) });
}
