// The page's side of compiler.worker.ts.
import type { Answers, Question, Reply } from "./compiler.worker.js";
import { startWorker } from "./start.js";

type Answer<Kind extends keyof Answers> = Awaited<ReturnType<Answers[Kind]>>;

export class CompilerClient {
  #worker: Worker | null = null;
  readonly #rejections = new Set<(error: Error) => void>();
  #onLost: (() => void) | null = null;

  /** Rejects if the compiler cannot be loaded, crashes or is interrupted. The next question starts a new one. */
  ask<Kind extends keyof Answers>(kind: Kind, ...operands: Parameters<Answers[Kind]>): Promise<Answer<Kind>> {
    const worker = this.start();
    const { port1, port2 } = new MessageChannel();
    return new Promise((resolve, reject) => {
      this.#rejections.add(reject);
      port1.onmessage = ({ data: reply }: MessageEvent<Reply>) => {
        port1.close();
        if (worker !== this.#worker) return;
        if ("failure" in reply) return this.#abandon(new Error(reply.failure));
        this.#rejections.delete(reject);
        resolve(reply.answer as Answer<Kind>);
      };
      worker.postMessage({ kind, operands } satisfies Question, [
        port2,
        ...operands.filter((operand) => operand instanceof MessagePort),
      ]);
    });
  }

  /** Gives a port to a new language server. It lasts until the worker ends, which `onLost` tells of. */
  openLanguagePort(onLost: () => void): MessagePort {
    const { port1, port2 } = new MessageChannel();
    this.#onLost = onLost;
    // A failure ends the worker, and so is told in the same way.
    this.ask("serve", port2).catch(() => {});
    return port1;
  }

  /** Begins to load the compiler, unless that has been done. */
  start(): Worker {
    this.#worker ??= startWorker("compiler", (error) => this.#abandon(error));
    return this.#worker;
  }

  /** Ends whatever the compiler is working on. */
  interrupt(): void {
    if (this.#rejections.size > 0) this.#abandon(new Error("The compiler was stopped."));
  }

  #abandon(error: Error): void {
    this.#worker?.terminate();
    this.#worker = null;
    for (const reject of this.#rejections) reject(error);
    this.#rejections.clear();
    this.#onLost?.();
    this.#onLost = null;
  }
}
