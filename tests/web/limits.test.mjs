// The limits of the library's `run`, in Node. tests/package/install.test.mjs tries them in a browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import { MissingImports, run } from "affinescript-playground";
import { execute } from "../package/support.mjs";
import { build, compiler } from "../programs/support/compilers.mjs";

const MEGABYTE = 1024 * 1024;
const AMPLE = { timeLimit: 600_000 };
const PLACES = { "on the calling thread": {}, "in a worker": AMPLE };

test("the time limit ends a loop", async () => {
  assert.deepEqual(await run(build("loop {}"), { timeLimit: 50 }), {
    stdout: "",
    stderr: "stopped: the program ran for more than its limit of 50 ms\n",
    exitCode: 124,
    limit: "time",
  });
});

test("a signal ends a run with its reason, before or after the start, and no output follows", async () => {
  const wasm = build('loop { println("y"); }');
  const reason = new Error("enough");
  await assert.rejects(run(wasm, { signal: AbortSignal.abort(reason), onOutput: assert.fail }), reason);
  const controller = new AbortController();
  let writes = 0;
  const onOutput = () => {
    writes++;
    controller.abort(reason);
  };
  await assert.rejects(run(wasm, { ...AMPLE, signal: controller.signal, onOutput }), reason);
  assert.equal(writes, 1);
});

test("a run in a worker gives what one on the calling thread does", async () => {
  const source = `use system;
    effect Ask { fn ask() -> Int; }
    println(handle ask() { ask() => resume(1) });
    println((system::arg_at(system::arg_count() - 1), read_line(), read_line(), read_line()));
    panic("the end");`;
  const { wasm, sourceMap } = compiler.compile(source, { trace: true, sourceMap: true });
  const outcomes = [];
  for (const place of Object.values(PLACES)) {
    const [events, lines] = [[], ["typed\n", null]];
    const options = {
      stdin: "given\n",
      args: ["a"],
      sourceMap,
      onTrace: (event) => events.push(event),
      onInput: async () => lines.shift(),
    };
    outcomes.push({ ...(await run(wasm, { ...place, ...options })), events });
  }
  assert.match(outcomes[0].stdout, /^1\n.*"a".*given.*typed.*Err/);
  assert.equal(outcomes[0].events.length, 3);
  assert.equal(outcomes[0].stack.length, 1);
  assert.deepEqual(outcomes[1], outcomes[0]);
});

for (const [name, place] of Object.entries(PLACES)) {
  test(`${name}, the output limit counts bytes of both streams, and splits no character`, async () => {
    const wasm = build('eprint("ab"); print("éé");');
    assert.deepEqual(await run(wasm, { ...place, outputLimit: 6 }), { stdout: "éé", stderr: "ab", exitCode: 0 });
    const { stdout, exitCode, limit } = await run(wasm, { ...place, outputLimit: 5 });
    assert.deepEqual([stdout, exitCode, limit], ["é", 124, "output"]);
    const endless = await run(build('loop { print("y"); }'), { ...place, outputLimit: 1000 });
    assert.equal(endless.stdout, "y".repeat(1000));
  });

  test(`${name}, a program that passes the memory limit panics`, async () => {
    const wasm = build(
      "let Ok(line) = read_line() else { exit(1) };\nlet n = len(line);\nlet items = [n; n * 1000000];\nprintln(items[n]);",
    );
    const within = (memoryLimit) => run(wasm, { ...place, stdin: "four", memoryLimit });
    assert.equal((await within(40 * MEGABYTE)).stdout, "4\n");
    assert.equal((await within(Infinity)).stdout, "4\n");
    const { exitCode, stderr } = await within(24 * MEGABYTE);
    assert.equal(exitCode, 101);
    assert.match(stderr, /out of memory/);
    await assert.rejects(within(10), /less than the \d+ bytes/);
  });

  test(`${name}, a missing import, a missing module and the caller's own error reject`, async () => {
    await assert.rejects(run(build("extern fn beep() / IO;\nbeep();"), place), MissingImports);
    await assert.rejects(run(null, { ...place, memoryLimit: MEGABYTE }), /There is no module/);
    await assert.rejects(run(build("println(1);"), { ...place, onOutput: () => assert.fail("mine") }), /mine/);
  });
}

test("limits that make no sense are refused", async () => {
  const wasm = build("println(1);");
  for (const options of [{ timeLimit: -1 }, { memoryLimit: NaN }, { outputLimit: "5" }]) {
    await assert.rejects(run(wasm, options), RangeError);
  }
  await assert.rejects(run(wasm, { ...AMPLE, imports: { beep() {} } }), /cannot call `imports`/);
  assert.equal((await run(wasm, { timeLimit: Infinity })).stdout, "1\n");
});

test("no worker or timer keeps Node alive after a run", () => {
  const script = `import { loadCompiler, run } from "affinescript-playground";
    const compiler = await loadCompiler();
    await run(compiler.compile("loop {}").wasm, { timeLimit: 1 });
    console.log((await run(compiler.compile("print(1);").wasm, { timeLimit: 1e9 })).stdout);`;
  assert.equal(execute(process.execPath, ["--input-type=module", "-e", script], { timeout: 120_000 }).stdout, "1\n");
});
