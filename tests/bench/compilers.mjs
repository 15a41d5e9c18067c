// The two compilers behind one interface. Each is imported only when it is loaded, so that loading can be timed.
import { fileURLToPath } from "node:url";

const SEED = 12345;
export const STDIN = `${SEED}\n`;
export const NATIVE_COMPILER = fileURLToPath(new URL("../../build/affinescript", import.meta.url));

async function loadAffineScript() {
  // This folder is a package of its own, so the library cannot be reached by name.
  const { loadCompiler, run } = await import("../../build/package/index.js");
  const compiler = await loadCompiler();
  return {
    compile(source) {
      const { wasm } = compiler.compile(source);
      if (!wasm) throw new Error(compiler.renderDiagnostics());
      return wasm;
    },
    check(source) {
      const { diagnostics } = compiler.check(source);
      if (diagnostics.some(({ severity }) => severity === "error")) throw new Error(compiler.renderDiagnostics());
    },
    emit(stage, source) {
      const { text } = compiler.emit(stage, source);
      if (text === null) throw new Error(compiler.renderDiagnostics());
      return text;
    },
    async resultOf(wasm, options = { stdin: STDIN }) {
      const { stdout, stderr, exitCode } = await run(wasm, options);
      if (exitCode !== 0) throw new Error(stderr);
      return stdout.trim();
    },
  };
}

// `asc.compileString` would also print the module as text, which is work that our side does not do.
async function loadAssemblyScript() {
  const asc = await import("assemblyscript/asc");
  return {
    async compile(source) {
      let wasm;
      const { error, stderr } = await asc.main(["main.ts", "-O0", "--outFile", "main.wasm"], {
        readFile: (name) => (name === "main.ts" ? source : null),
        writeFile: (_, contents) => {
          wasm = contents;
        },
        listFiles: () => [],
      });
      if (error) throw new Error(`${error.message}\n${stderr}`);
      return wasm;
    },
    async resultOf(wasm) {
      const abort = () => {
        throw new Error("the AssemblyScript program aborted");
      };
      const { instance } = await WebAssembly.instantiate(wasm, { env: { abort } });
      return String(instance.exports.main(BigInt(SEED)));
    },
  };
}

export const COMPILERS = {
  affine: { load: loadAffineScript, hello: 'fn main() {\n  println("Hello, world!");\n}\n' },
  assembly: { load: loadAssemblyScript, hello: 'console.log("Hello, world!");\n' },
};
