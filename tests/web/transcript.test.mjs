// Tests the bounded tail of output that the relay keeps, against the whole output.
import assert from "node:assert/strict";
import { test } from "node:test";
import { buildSync } from "esbuild";

const [{ text: script }] = buildSync({ entryPoints: ["playground/workers/transcript.ts"], write: false }).outputFiles;
const { Transcript } = await import(`data:text/javascript,${encodeURIComponent(script)}`);

/** Writes the texts, alternating among the streams, and gives what a view shows that takes every `interval`th update. */
function view(texts, { streams = ["stdout"], interval = 1000 } = {}) {
  const transcript = new Transcript();
  let shown = "";
  let start = 0;
  for (const [index, text] of texts.entries()) {
    transcript.append({ stream: streams[index % streams.length], text });
    if (index % interval !== 0 && index !== texts.length - 1) continue;
    const update = transcript.takeUpdate();
    shown = shown.slice(update.start - start) + update.pieces.map((piece) => piece.text).join("");
    start = update.start;
    assert.equal(transcript.hasNews, false);
  }
  assert.ok(shown === texts.join("").slice(start), "the view is the end of the output");
  return shown;
}

const times = (count, text) => Array.from({ length: count }, (_, index) => text(index));

test("output within the limits is kept whole", () => {
  const lines = times(5000, (index) => (index % 3 ? `${index}\n` : "\n"));
  assert.equal(view(lines, { interval: 7 }), lines.join(""));
});

test("the last 5,000 lines are kept, however often the view looks", () => {
  const lines = times(100_000, (index) => `${index}\n`);
  for (const interval of [999, 30_000, 1e9]) assert.equal(view(lines, { interval }), lines.slice(-5000).join(""));
  assert.equal(view([lines.join("")]), lines.slice(-5000).join(""));
});

test("long lines are dropped whole, to keep within 200,000 characters", () => {
  const lines = times(1000, (index) => `${index}`.padEnd(2999, ".").concat("\n"));
  assert.equal(view(lines, { interval: 50 }), lines.slice(-66).join(""));
});

test("one endless line is cut between characters", () => {
  assert.equal(view(["😀".repeat(300_000), "!"]), `${"😀".repeat(99_999)}!`);
});

test("changes of stream are limited like lines", () => {
  const texts = times(20_000, () => "x");
  assert.equal(view(texts, { streams: ["stdout", "stderr"] }).length, 5000);
});
