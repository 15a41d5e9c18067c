// Holds the compiler. Each question brings a port for its reply.

import type { BuildOptions, Compiler, Stage } from "../../web/index.js";
import { loadCompiler } from "../../web/load.js";
import { messageOf } from "../../web/wording.js";

type Files = Record<string, string>;

// A report is cut at its end, unlike a program's output, because the first errors are the ones to mend first.
const MOST_REPORT_LINES = 2_000;

function shorten(report: string): string {
  const lines = report.split("\n", MOST_REPORT_LINES + 1);
  if (lines.length <= MOST_REPORT_LINES) return report;
  return `${lines.slice(0, -1).join("\n")}\n\nFurther errors are not shown.`;
}

function answersOf(compiler: Compiler) {
  return {
    serve: async (port: MessagePort) => (await import("../../web/server-port.js")).serveLanguage(port, compiler),
    ownership: (files: Files) => compiler.ownership(files).variables,
    format: (source: string) => compiler.format(source).text,
    checks(files: Files) {
      const { checks, diagnostics } = compiler.checks(files);
      return { checks, hasErrors: diagnostics.some(({ severity }) => severity === "error") };
    },
    listing(stage: Stage, files: Files) {
      const { text, links = [] } = compiler.emit(stage, files, { links: true });
      return { text, links };
    },
    forms: (files: Files) => compiler.compileForms(files).build,
    fragment(files: Files, expression: string) {
      const { diagnostics, ...found } = compiler.compileFragment(expression, files);
      return { ...found, report: found.build ? "" : shorten(compiler.renderDiagnostics()) };
    },
    /** The report is the diagnostics as text. */
    build(files: Files, options: BuildOptions) {
      const start = performance.now();
      const { wasm, sourceMap } = compiler.compile(files, options);
      const milliseconds = performance.now() - start;
      return { wasm, sourceMap, report: wasm ? "" : shorten(compiler.renderDiagnostics()), milliseconds };
    },
  };
}

export type Answers = ReturnType<typeof answersOf>;

export interface Question {
  kind: keyof Answers;
  operands: unknown[];
}

export type Reply = { answer: unknown } | { failure: string };

// A failure to load is kept as a reply, because no question may have come yet to receive it.
const loading = loadCompiler().then(answersOf, (error: unknown) => ({
  failure: `The compiler could not be loaded: ${messageOf(error)}`,
}));

async function replyTo({ kind, operands }: Question): Promise<Reply> {
  const answers = await loading;
  if ("failure" in answers) return answers;
  try {
    return { answer: await Reflect.apply(answers[kind], null, operands) };
  } catch (error) {
    return { failure: messageOf(error) };
  }
}

addEventListener("message", async ({ data: question, ports: [replyPort] }: MessageEvent<Question>) => {
  replyPort?.postMessage(await replyTo(question));
});
