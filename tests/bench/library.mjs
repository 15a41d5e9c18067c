// The standard library beside JavaScript's built-ins. library.affine does the same tasks on the same input.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { COMPILERS } from "./compilers.mjs";
import { median } from "./measure.mjs";

const SAMPLES = 5;
// A small task is run many times in each sample, so that it outlasts the clock's step and reaches the best tier.
const ITEMS_PER_SAMPLE = 500_000;

const middle = (items) => items[items.length >> 1];
const wordsOf = (numbers) => numbers.map((n) => `k${n}`).join(" ");
const recordsOf = (numbers) => JSON.stringify(numbers.map((n) => ({ id: n, name: `k${n}`, price: (n % 1e5) / 100 })));
const floatsOf = (numbers) => JSON.stringify(numbers.map((n) => n / 7919));

function seededNumbers(count) {
  let state = 1;
  return Array.from({ length: count }, () => {
    state = (state * 48271) % 2147483647;
    return state % 1e9;
  });
}

function exerciseMap(keys) {
  const table = new Map();
  for (let i = 0; i < keys.length; i++) table.set(keys[i], i);
  let total = 0;
  for (const key of keys) total += table.get(key);
  for (const key of keys) {
    total += table.get(key) ?? 0;
    table.delete(key);
  }
  return total;
}

// Reading a character makes the engine finish joining the pieces.
function buildText(numbers) {
  let text = "";
  for (const n of numbers) text += `${n}, `;
  return text.length + text.charCodeAt(text.length >> 1);
}

function splitText(text) {
  const pieces = text.split(" ");
  return pieces.length + middle(pieces).length;
}

function parseJson(text, numberIn) {
  const items = JSON.parse(text);
  return items.length + Math.trunc(numberIn(middle(items)) * 1000);
}

export const TASKS = {
  "Map of Ints": { inputOf: wordsOf, perform: ({ numbers }) => exerciseMap(numbers) },
  "Map of Strings": { inputOf: wordsOf, perform: ({ words }) => exerciseMap(words) },
  "sort Ints": { inputOf: wordsOf, perform: ({ numbers }) => middle(numbers.toSorted((a, b) => a - b)) },
  "sort Strings": { inputOf: wordsOf, perform: ({ words }) => Number(middle(words.toSorted()).slice(1)) },
  "build a string": { inputOf: wordsOf, perform: ({ numbers }) => buildText(numbers) },
  split: { inputOf: wordsOf, perform: ({ input }) => splitText(input) },
  "parse JSON records": { inputOf: recordsOf, perform: ({ input }) => parseJson(input, (item) => item.price) },
  "parse JSON floats": { inputOf: floatsOf, perform: ({ input }) => parseJson(input, (item) => item) },
};

function timeJavaScript(perform, data, runs) {
  const result = perform(data);
  const samples = Array.from({ length: SAMPLES }, () => {
    const start = performance.now();
    for (let run = 0; run < runs; run++) assert.ok(perform(data) >= 0);
    return performance.now() - start;
  });
  return { result, milliseconds: median(samples) / runs };
}

async function timeAffineScript(name, stdin, runs) {
  const compiler = await COMPILERS.affine.load();
  const wasm = compiler.compile(readFileSync(new URL("library.affine", import.meta.url), "utf8"));
  const output = await compiler.resultOf(wasm, { stdin, args: [name, String(SAMPLES), String(runs)] });
  const [result, ...nanoseconds] = output.split("\n").map(Number);
  return { result, milliseconds: median(nanoseconds) / 1e6 / runs };
}

/** The median milliseconds for one run of a task: ours, and then JavaScript's. */
export async function taskTimes(name, size) {
  const { inputOf, perform } = TASKS[name];
  const numbers = seededNumbers(size);
  const input = inputOf(numbers);
  const runs = Math.ceil(ITEMS_PER_SAMPLE / size);
  const ours = await timeAffineScript(name, input, runs);
  const theirs = timeJavaScript(perform, { input, numbers, words: input.split(" ") }, runs);
  assert.equal(ours.result, theirs.result, `${name} at ${size} items gives two results`);
  return [ours.milliseconds, theirs.milliseconds];
}
