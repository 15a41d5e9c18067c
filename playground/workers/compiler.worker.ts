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

const loading = loadCompiler().catch((error: unknown) => {
  throw new Error(`The compiler could not be loaded: ${messageOf(error)}`);
});

addEventListener("message", async ({ data: { kind, source }, ports: [replyPort] }: MessageEvent<Question>) => {
  const reply: Reply = await loading
    .then((compiler) => ({ answer: handlers[kind](compiler, source) }))
    .catch((error: unknown) => ({ failure: messageOf(error) }));
  replyPort?.postMessage(reply);
});
