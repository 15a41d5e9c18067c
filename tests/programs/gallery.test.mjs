// The gallery as a whole, and its graphical programs under a user's hands. programs.test.mjs checks each one's output.
import assert from "node:assert/strict";
import { test } from "node:test";
import { run } from "affinescript-playground";
import { CATEGORIES, readExamples } from "../../web/catalogue.mjs";
import { recordingCanvas } from "./support/canvas.mjs";
import { build } from "./support/compilers.mjs";

const examples = readExamples();
const exampleNamed = (name) => examples.find(({ id }) => id === `${name}.affine`);
const press = (key) => ({ type: "keydown", key });
const point = (type, x, y) => ({ type, x, y });

async function play({ source }, script) {
  const canvas = recordingCanvas(script);
  const { stderr, exitCode } = await run(build(source, { debug: true }), { canvas });
  assert.deepEqual({ stderr, exitCode }, { stderr: "", exitCode: 0 });
  return canvas.calls;
}

const drawnIn = (calls, frame, name) =>
  calls.filter((call) => call.frame === frame && call.name === name).map(({ operands }) => operands);

test("the gallery starts with hello, and has something in each category", () => {
  assert.ok(examples.length >= 20);
  assert.equal(examples[0].id, "hello.affine");
  assert.deepEqual([...new Set(examples.map(({ category }) => category))], CATEGORIES);
});

test("the guessing game comes without input, and is won by halving", async (t) => {
  const { source, stdin } = exampleNamed("guessing_game");
  assert.equal(stdin, "");
  assert.doesNotMatch(source, /\/\/ (out|stdin|category):/);
  // With the clock stopped, each run has the same secret.
  t.mock.method(Date, "now", () => 1_700_000_000_000);
  const wasm = build(source);
  let [low, high, guesses, stdout] = [1, 100, "", ""];
  while (low <= high && !stdout.includes("Yes")) {
    const guess = (low + high) >> 1;
    guesses += `${guess}\n`;
    ({ stdout } = await run(wasm, { stdin: guesses }));
    if (stdout.includes(`\n${guess} is too low`)) low = guess + 1;
    else high = guess - 1;
  }
  assert.match(stdout, /Yes, \d+! That was guess number [1-7]\.\n$/);
});

for (const example of examples.filter(({ source }) => source.includes("canvas::"))) {
  test(`${example.id} draws, and bears keys and a pointer that leaves the canvas`, async () => {
    const events = {
      2: [point("pointerdown", 100, 100), press("ArrowLeft")],
      4: [point("pointermove", -900, 9000), press(" ")],
      6: [point("pointerup", -900, 9000), press("r")],
    };
    assert.ok((await play(example, { frames: 20, events })).length >= 10);
  });
}

test("the Mandelbrot set is drawn once, and again after a click", async () => {
  const events = { 20: [point("pointerdown", 200, 100)] };
  const calls = await play(exampleNamed("fractal_zoom"), { frames: 21, events });
  const rowsIn = (frame) => drawnIn(calls, frame, "putImageData").map(([image, , y]) => [y, y + image.height]);
  assert.deepEqual([0, 14, 15, 20].map(rowsIn), [[[0, 24]], [[336, 360]], [], [[0, 24]]]);
});

test("Life moves on until it is paused", async () => {
  const calls = await play(exampleNamed("life"), { frames: 30, events: { 15: [press(" ")] } });
  assert.notDeepEqual(drawnIn(calls, 0, "fillRect"), drawnIn(calls, 15, "fillRect"));
  assert.deepEqual(drawnIn(calls, 15, "fillRect"), drawnIn(calls, 29, "fillRect"));
});

test("in Breakout, a served ball breaks a brick, and a missed one costs a life", async () => {
  const calls = await play(exampleNamed("breakout"), { frames: 130, events: { 1: [press(" "), press("ArrowLeft")] } });
  const scoreIn = (frame) => drawnIn(calls, frame, "fillText")[0][0];
  assert.equal(scoreIn(0), "Bricks 50    Lives 3");
  assert.match(scoreIn(129), /^Bricks 4\d +Lives 2$/);
});
