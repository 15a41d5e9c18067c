// What the programs in effects/ cannot say of themselves: traces, tests, exports, and the cost to other code.
import assert from "node:assert/strict";
import { test } from "node:test";
import { run } from "affinescript-playground";
import { build, compiler } from "./support/compilers.mjs";
import { affinescript, folderWith } from "./support/native.mjs";

const GREETER = `effect Ask { fn ask(key: String, tries: Int) -> [String]; }
fn greet() -> String = ask("name", 2)[0];
println(handle greet() {
  ask(key, _) => resume([key ++ "!"]),
});
`;

async function traceOf(source, options = { trace: true, debug: true }) {
  const events = [];
  const { stdout, stderr, exitCode } = await run(build(source, options), { onTrace: (event) => events.push(event) });
  assert.deepEqual({ stderr, exitCode }, { stderr: "", exitCode: 0 });
  return { events, stdout };
}

function summarise({ event, number, span, operation, arguments: values, value }) {
  const detail = { perform: ` ${operation}(${values?.join(", ")})`, handle: "", resume: ` ${value}` }[event];
  return `${number} ${event}${detail} @${span.line}`;
}

test("a trace gives the operation, its arguments, the arm and the value resumed with", async () => {
  const { events, stdout } = await traceOf(GREETER);
  assert.equal(stdout, "name!\n");
  assert.deepEqual(
    events.map(({ span, ...event }) => ({ ...event, at: `${span.file}:${span.line}:${span.column}` })),
    [
      {
        event: "perform",
        number: 1,
        effect: "Ask",
        operation: "ask",
        arguments: ['"name"', "2"],
        at: "main.affine:2:24",
      },
      { event: "handle", number: 1, at: "main.affine:4:3" },
      { event: "resume", number: 1, value: '["name!"]', at: "main.affine:4:18" },
    ],
  );
});

for (const [name, source, expected] of [
  ["never resumes", "handle ask() { ask() => 0 };", ["1 perform ask() @2", "1 handle @2"]],
  [
    "resumes twice",
    "handle ask() { ask() => resume(1) + resume(2) };",
    ["1 perform ask() @2", "1 handle @2", "1 resume 1 @2", "1 resume 2 @2"],
  ],
  [
    "forwards",
    "handle (handle ask() {\n ask() => resume(ask() + 1) }) {\n ask() => resume(5) };",
    ["1 perform ask() @2", "1 handle @3", "2 perform ask() @3", "2 handle @4", "2 resume 5 @4", "1 resume 6 @3"],
  ],
  [
    "resumes later",
    `enum Task { Done, Paused(Int -> Task) }
     fn start() -> Task = handle { ask(); Done } { ask() => Paused(|n| resume(n)) };
     match (start(), start()) { (Paused(first), Paused(second)) => { second(20); first(10); }, _ => () }`,
    ["1 perform ask() @3", "1 handle @3", "2 perform ask() @3", "2 handle @3", "2 resume 20 @3", "1 resume 10 @3"],
  ],
]) {
  test(`the trace of an arm that ${name}`, async () => {
    const { events } = await traceOf(`effect Ask { fn ask() -> Int; }\n${source}`);
    assert.deepEqual(events.map(summarise), expected);
  });
}

test("a trace copes with any text, with functions and with resources", async () => {
  const { events, stdout } = await traceOf(`effect Send[T] { fn send(value: T); }
    struct Guard { id: Int }
    impl Drop for Guard { fn drop(mut self) { println("dropped"); } }
    fn quietly[T](value: T) = handle send(value) { send(_) => resume() };
    quietly(["a\\"\\n\\\\é\\0"]); quietly(|| 1); quietly(Guard { id: 1 }); quietly(string_from_char_code(255));`);
  const shown = events.filter(({ event }) => event === "perform").map((event) => event.arguments[0]);
  assert.equal(stdout, "dropped\n");
  assert.equal(shown.length, 4);
  assert.equal(shown[0], '["a\\"\\n\\\\é\\0"]');
  assert.equal(shown[2], "Guard { id: 1 }");
});

test("a `show` that the trace calls may have a handler of its own", async () => {
  const { events } = await traceOf(`effect Ask { fn ask() -> Int; } effect Send { fn send(value: Odd); }
    struct Odd { n: Int }
    impl Show for Odd { fn show(ref self) -> String = handle show(ask()) { ask() => resume(self.n) ++ "!" }; }
    handle send(Odd { n: 1 }) { send(_) => resume() };`);
  assert.deepEqual(events.slice(-3).map(summarise), ["2 perform send(1!) @4", "2 handle @4", "2 resume () @4"]);
});

test("a trace is only made on request, and may go unread", async () => {
  assert.deepEqual(await traceOf(GREETER, {}), { events: [], stdout: "name!\n" });
  const { stdout, stderr } = await run(build(GREETER, { trace: true }));
  assert.deepEqual({ stdout, stderr }, { stdout: "name!\n", stderr: "" });
});

test("the command line writes the same trace to standard error", async () => {
  const folder = folderWith({ "main.affine": GREETER });
  const { status, stdout, stderr } = affinescript(folder, ["run", "main.affine", "--trace"]);
  assert.deepEqual({ status, stdout }, { status: 0, stdout: "name!\n" });
  const lines = stderr.trimEnd().split("\n");
  assert.deepEqual(
    lines.map((line) => JSON.parse(line)),
    (await traceOf(GREETER)).events,
  );
});

test("a test may use handlers and `try`", () => {
  const source = `effect Ask { fn ask() -> Int; }
@test fn handles() { assert_eq(handle [ask()] { ask() => resume(1) ++ resume(2) }, [1, 2]); }
@test fn catches() { assert(try { assert(false); false } catch { _ => true }); }
@test fn fails() { handle assert(ask() == 1, "second") { ask() => { resume(1); resume(2) } } }`;
  const { status, stdout } = affinescript(folderWith({ "main.affine": source }), ["test", "main.affine", "--debug"]);
  assert.equal(status, 1);
  assert.match(
    stdout,
    /^ok +handles\nok +catches\nFAILED fails\n +panic at main.affine:4:.*second\n2 passed, 1 failed\n$/,
  );
});

test("a function is exported only if it handles its effects", () => {
  const wasm = build(`pub effect Ask { fn ask() -> Int; }
    pub fn asks() -> Int = ask();
    pub fn answered(n: Int) -> Int = handle asks() { ask() => resume(n) + resume(1) };`);
  const names = WebAssembly.Module.exports(new WebAssembly.Module(wasm)).map(({ name }) => name);
  assert.deepEqual([names.includes("answered"), names.includes("asks")], [true, false]);
});

const BYSTANDER = `fn bystander(words: [String], total: mut Int, depth: Int) -> String {
  if depth == 0 { return ""; }
  let mut text = bystander(words, total, depth - 1);
  for word in words { total += len(word) / depth; text = text ++ word; }
  text ++ bystander(words, total, depth - 1)
}
let mut total = 0;
println(bystander([show(arg_count())], total, arg_count()));
`;

function irOfBystander(source) {
  const found = /^fn bystander\b.*?^(?=fn |$(?![\s\S]))/ms.exec(compiler.emit("ir", source).text);
  assert.ok(found, "`bystander` is not in the IR");
  return found[0].trimEnd().replace(/#\d+/g, "");
}

for (const [name, arm] of Object.entries({
  "resumes last": "resume(1)",
  "never resumes": "0",
  "resumes twice": "resume(1) + resume(2)",
  "keeps `resume`": "(|| resume(1))()",
})) {
  test(`a handler elsewhere that ${name} changes nothing in a function without effects`, () => {
    const handler = `effect Ask { fn ask() -> Int; }\nprintln(handle ask() { ask() => ${arm} });`;
    assert.equal(irOfBystander(BYSTANDER + handler), irOfBystander(BYSTANDER));
  });
}

test("an instance whose effects differ only in erased sizes is not built", () => {
  const source = `type Vec[n: Nat, T] = | Nil : Vec[0, T] | Cons(head: T, tail: Vec[n, T]) : Vec[n + 1, T]
effect Ask[T] { fn ask() -> T; }

fn asked[T](_like: T) -> T / Ask[T] = ask();
fn given[T, R](value: T, action: () -> R / Ask[T] + e) -> R / e = handle action() { ask() => resume(value) };
fn both[A, B](a: A, b: B) -> (A, B) = given(a, || given(b, || (asked(a), asked(b))));

let none: Vec[0, Int] = Nil;
let (Cons(head, _), _) = both(Cons(1, Nil), none);
println(head);
`;
  const { status, stderr } = affinescript(folderWith({ "main.affine": source }), [
    "build",
    "main.affine",
    "-o",
    "main.wasm",
  ]);
  assert.equal(status, 1);
  assert.match(stderr, /E0603.*`Ask\[A\]` has to pass a handler of `Ask\[B\]`/);
});
