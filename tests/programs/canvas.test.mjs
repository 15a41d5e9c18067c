// The `canvas` module against a recording context. Every build is a debug build, so a leak fails the test.
import assert from "node:assert/strict";
import { test } from "node:test";
import { instantiate, run, runTests } from "affinescript-playground";
import { recordingCanvas } from "./support/canvas.mjs";
import { build, buildWithBoth } from "./support/compilers.mjs";
import { affinescript, folderWith } from "./support/native.mjs";

const buildDrawing = (source) => buildWithBoth(`use canvas::*;\n${source}`, { debug: true });

async function draw(source, script) {
  const canvas = recordingCanvas(script);
  const sizes = [];
  canvas.onResize = (...size) => sizes.push(size);
  const result = await run(buildDrawing(source), { canvas });
  return { ...result, sizes, calls: canvas.calls };
}

async function drawToEnd(source, script) {
  const result = await draw(source, script);
  assert.deepEqual({ stderr: result.stderr, exitCode: result.exitCode }, { stderr: "", exitCode: 0 });
  return result;
}

const linesOf = async (source, script) => (await drawToEnd(source, script)).stdout.trimEnd().split("\n");

test("each shape reaches the context, in its colour", async () => {
  const { calls, sizes } = await drawToEnd(`
    clear(0x102030);
    rectangle(1.0, 2.0, 3.0, 4.0, fade(0xFF0000, 0.5));
    circle(5.0, 6.0, -7.0, rgb(300, -1, 16));
    line(1.0, 2.0, 3.0, 4.0, 5.0, 0);
    line(1.0, 2.0, 3.0, 4.0, 0.0, 0);
    polygon([(0.0, 1.0), (2.0, 3.0)], 0xFFFFFF);
    text("né", 1.0, 2.0, 12.0, 1);
    centred_text("middle", 3.0, 4.0, 9.5, 2);`);
  const painted = calls.filter(({ name }) => name !== "beginPath");
  assert.deepEqual(
    painted.map(({ name, operands }) => `${name}(${operands})`),
    [
      ...["fillRect(0,0,480,360)", "fillRect(1,2,3,4)", `arc(5,6,0,0,${2 * Math.PI})`, "fill()"],
      ...["moveTo(1,2)", "lineTo(3,4)", "stroke()", "lineTo(0,1)", "lineTo(2,3)", "fill()"],
      ...["fillText(né,1,2)", "fillText(middle,3,4)"],
    ],
  );
  const [all, rectangle, circle, , line] = painted;
  assert.deepEqual([all.fillStyle, rectangle.fillStyle, circle.fillStyle], ["#102030ff", "#ff00007f", "#ff0010ff"]);
  assert.deepEqual([line.strokeStyle, line.lineWidth], ["#000000ff", 5]);
  assert.deepEqual([painted.at(-2).textAlign, painted.at(-1).textAlign], ["left", "center"]);
  assert.deepEqual(sizes, [[480, 360]]);
});

test("a block of pixels is one call", async () => {
  const { calls, sizes } = await drawToEnd("size(8, 4); pixels(3, 1, 1, [0x010203, fade(0xFFFEFD, 0.0)]);");
  const [image, ...place] = calls[0].operands;
  assert.deepEqual([calls.length, sizes, place, image.width, image.height], [1, [[8, 4]], [3, 1], 1, 2]);
  assert.deepEqual([...image.data], [1, 2, 3, 255, 255, 254, 253, 0]);
});

test("hsl goes round the colour wheel in both directions", async () => {
  const source = "for hue in [0.0, 60.0, 120.0, 240.0, 480.0, -120.0] { println(hsl(hue, 1.0, 0.5)); }";
  assert.deepEqual((await linesOf(source)).map(Number), [0xff0000, 0xffff00, 0x00ff00, 0x0000ff, 0x00ff00, 0x0000ff]);
});

test("a wrong size or a ragged block panics at the user's call", async () => {
  assert.match((await draw("size(0, 10);")).stderr, /^panic at main.affine:2:1: a canvas cannot be 0 by 10/);
  assert.match((await draw("pixels(0, 0, 2, [1, 2, 3]);")).stderr, /^panic at main.affine:2:1: 3 pixels do not fill/);
});

test("frames follow main, pass the state on, and end with stop", async () => {
  const source = `
    run(["a"], |words, frame| {
      println((words, frame.number, frame.time, frame.delta));
      if frame.number == 2 { stop(); }
      words ++ [show(frame.number)]
    });
    println("main ends");`;
  assert.deepEqual(await linesOf(source), [
    "main ends",
    '(["a"], 0, 0.0, 0.0)',
    '(["a", "0"], 1, 0.02, 0.02)',
    '(["a", "0", "1"], 2, 0.04, 0.02)',
  ]);
});

test("the host can end the frames, and a later run takes the place of an earlier", async () => {
  const source = `run([1], |list, _| { println(list); run("x", |word, _| { println(word); word ++ "x" }); list });`;
  assert.deepEqual(await linesOf(source, { frames: 3 }), ["[1]", "x", "xx"]);
});

test("a frame has its events, the pointer, and the keys that are held", async () => {
  const events = {
    0: [
      { type: "keydown", key: "A" },
      { type: "keydown", key: "ArrowUp" },
      { type: "pointerdown", x: 1, y: 2 },
    ],
    2: [
      { type: "keyup", key: "a" },
      { type: "pointerup", x: 3, y: 4 },
      { type: "pointermove", x: 5, y: 6 },
    ],
  };
  const source = "run((), |_, frame| println((frame.events, frame.keys, frame.pointer, frame.is_pointer_down)));";
  assert.deepEqual(await linesOf(source, { frames: 3, events }), [
    '([KeyDown("a"), KeyDown("ArrowUp"), PointerDown(1.0, 2.0)], ["a", "ArrowUp"], (1.0, 2.0), true)',
    '([], ["a", "ArrowUp"], (1.0, 2.0), true)',
    '([KeyUp("a"), PointerUp(3.0, 4.0), PointerMove(5.0, 6.0)], ["ArrowUp"], (5.0, 6.0), false)',
  ]);
});

test("a step may handle effects and catch panics", async () => {
  const source = `
    effect Pick { fn pick() -> Int; }
    run([0], |sums, frame| {
      println((sums, try { 6 / frame.number } catch { _ => -1 }));
      handle [pick() + frame.number] { pick() => resume(1) ++ resume(2) }
    });`;
  assert.deepEqual(await linesOf(source, { frames: 2 }), ["([0], -1)", "([1, 2], 6)"]);
});

test("a panic or an exit in a frame ends the program", async () => {
  const { stderr, exitCode } = await draw("run(2, |n, _| n - 1 + 0 / n);");
  assert.match(stderr, /^panic at main.affine:2:\d+: division by zero/);
  assert.equal(exitCode, 101);
  assert.equal((await draw("run((), |_, _| exit(7));")).exitCode, 7);
});

test("a long pause is a short delta", async () => {
  const times = [0, 60_000];
  const canvas = { ...recordingCanvas(), nextFrame: async () => times.shift() ?? null };
  const { stdout } = await run(buildDrawing("run((), |_, frame| println((frame.time, frame.delta)));"), { canvas });
  assert.equal(stdout, "(0.0, 0.0)\n(60.0, 0.1)\n");
});

test("without a canvas, a program runs until it draws, and then says so", async () => {
  const source = `println("before"); canvas::clear(0); println("after");`;
  const folder = folderWith({ "main.affine": source });
  const { status, ...streams } = affinescript(folder, ["run", "main.affine"]);
  for (const { stdout, stderr, exitCode } of [await run(build(source)), { ...streams, exitCode: status }]) {
    assert.deepEqual({ stdout, exitCode }, { stdout: "before\n", exitCode: 2 });
    assert.match(stderr, /draws on a canvas.*run it in the playground\n$/);
  }
});

test("a program that draws can be tested, but a test or an export has no frames", async () => {
  const source = `
    pub fn start() { canvas::run((), |_, _| ()); }
    fn main() { start(); }
    @test fn mixes() { assert_eq(canvas::rgb(0, 1, 2), 258); }
    @test fn animates() { start(); }`;
  const [mixes, animates] = await runTests(build(source, { tests: true, debug: true }), { canvas: recordingCanvas() });
  assert.deepEqual([mixes.passed, animates.passed], [true, false]);
  assert.match(animates.stderr, /needs a `main`/);
  const { exports, output } = await instantiate(build(source), { canvas: recordingCanvas() });
  assert.throws(exports.start, { name: "ProgramEnded" });
  assert.match(output.stderr, /needs a `main`/);
});

test("a user's import may share a name with one of the module's", async () => {
  const wasm = build("extern fn resize(n: Int) -> Int; canvas::size(2, 2); println(resize(20));");
  const { stdout } = await run(wasm, { canvas: recordingCanvas(), imports: { resize: (n) => n + 1n } });
  assert.equal(stdout, "21\n");
});
