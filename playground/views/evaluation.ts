// Evaluates one expression against the open program, and adds what came of it to the prompt's log.
import { clip, messageOf } from "../../web/wording.js";
import { make } from "../dom.js";
import { callFunction, type Outcome } from "../forms/call.js";
import { MOST_VALUE_CHARACTERS, showOutput } from "../forms/results.js";
import type { Page } from "../page.js";
import { MAIN } from "../programs.js";

const MOST_ENTRIES = 100;

// The expression is built after the end of the root file, so a place in it would name a line that is not there.
function withoutFalsePlace(outcome: Outcome, source: string): Outcome {
  const lineCount = source.split("\n").length;
  const stderr = outcome.stderr.replace(/(?<=panic) at main\.affine:(\d+):\d+/g, (place, line) =>
    Number(line) > lineCount ? "" : place,
  );
  return { ...outcome, stderr };
}

async function answerTo({ store, compiler }: Page, expression: string, signal: AbortSignal): Promise<HTMLElement[]> {
  const { files } = store.state.program;
  const { type, effects, build, report } = await compiler.ask("fragment", files, expression);
  if (!build) return [make("pre", "failed", report.trimEnd())];
  const outcome = await callFunction(build.wasm, [String(build.forms.functions.at(-1)?.index)], signal);
  const value = outcome.answer?.texts[0];
  const typing = make("span", "type", ` : ${type}${effects === "Pure" ? "" : ` / ${effects}`}`);
  const output = showOutput(withoutFalsePlace(outcome, files[MAIN] ?? ""));
  return value === undefined ? output : [...output, make("pre", "", clip(value, MOST_VALUE_CHARACTERS), typing)];
}

export async function evaluate(page: Page, expression: string, log: HTMLElement, signal: AbortSignal): Promise<void> {
  const entry = log.appendChild(make("div", "", make("pre", "asked", `> ${expression}`)));
  if (log.childElementCount > MOST_ENTRIES) log.firstElementChild?.remove();
  log.scrollTop = log.scrollHeight;
  const answer = answerTo(page, expression, signal).catch((error: unknown) => [
    make("pre", "failed", messageOf(error)),
  ]);
  entry.append(...(await answer));
  log.scrollTop = log.scrollHeight;
}
