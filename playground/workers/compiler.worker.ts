// Holds the compiler. Each question brings a port for its reply.
import { type Compiler, type Diagnostic, loadCompiler } from "../../web/index.js";
import { messageOf } from "../format.js";

export interface Answers {
  check: Diagnostic[];
  /** The report is the diagnostics as text. */
  build: { wasm: Uint8Array<ArrayBuffer> | null; report: string; milliseconds: number };
  wat: string | null;
}

export interface Question {
  kind: keyof Answers;
  source: string;
}

export type Reply = { answer: Answers[keyof Answers] } | { failure: string };

const handlers: { [Kind in keyof Answers]: (compiler: Compiler, source: string) => Answers[Kind] } = {
  check: (compiler, source) => compiler.check(source).diagnostics,
  wat: (compiler, source) => compiler.emit("wat", source).text,
  build(compiler, source) {
    const start = performance.now();
    const { wasm } = compiler.compile(source);
    const milliseconds = performance.now() - start;
    return { wasm, report: compiler.renderDiagnostics(), milliseconds };
  },
};

// A failure to load is kept as a reply, because no question may have come yet to receive it.
const loading = loadCompiler().catch((error: unknown) => ({
  failure: `The compiler could not be loaded: ${messageOf(error)}`,
}));

async function replyTo({ kind, source }: Question): Promise<Reply> {
  const compiler = await loading;
  if ("failure" in compiler) return compiler;
  try {
    return { answer: handlers[kind](compiler, source) };
  } catch (error) {
    return { failure: messageOf(error) };
  }
}

addEventListener("message", async ({ data: question, ports: [replyPort] }: MessageEvent<Question>) => {
  replyPort?.postMessage(await replyTo(question));
});
