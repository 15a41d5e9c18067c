// `@test` functions, run by the command line and by the library.
import assert from "node:assert/strict";
import { test } from "node:test";
import { runTests } from "affinescript-playground";
import { build } from "./support/compilers.mjs";
import { affinescript, folderWith } from "./support/native.mjs";

const SUITE = `const mut SEEN: [String] = [];
fn depth(n: Int) -> Int = depth(n + 1) - depth(n + 2);
@test fn starts_afresh() { assert_eq(len(SEEN), 0); SEEN = [show(1)]; println("hidden"); }
@test fn differs() {
  println("shown");
  assert_eq(["a"], ["b"]);
}
@test fn exits() { exit(0); }
@test fn overflows() { println(depth(0)); }
@test fn has_no_input() { starts_afresh(); assert_eq(read_line(), Err("end of input")); }
fn main() { panic("not a test"); }
`;
const FAILED_ASSERTION = 'panic at main.affine:6:3: assertion failed: ["a"] != ["b"]';

function testNatively(source, ...flags) {
  return affinescript(folderWith({ "main.affine": source }), ["test", "main.affine", ...flags], "input\n");
}

for (const flags of [[], ["--debug"]]) {
  test(`each test runs by itself, and only failures show their output: test ${flags}`, () => {
    const stdout = `ok     starts_afresh
FAILED differs
       shown
       ${FAILED_ASSERTION}
FAILED exits
       the test exited with status 0
FAILED overflows
       stack overflow: the calls are nested too deeply
ok     has_no_input
2 passed, 3 failed
`;
    assert.deepEqual(testNatively(SUITE, ...flags), { status: 1, stdout, stderr: "" });
  });
}

test("the status is 0 when no test fails", () => {
  assert.deepEqual(testNatively("@test fn fine() {}"), {
    status: 0,
    stdout: "ok     fine\n1 passed, 0 failed\n",
    stderr: "",
  });
  assert.deepEqual(testNatively("println(1);"), { status: 0, stdout: "0 passed, 0 failed\n", stderr: "" });
});

test("an error or a missing import stops every test", () => {
  const broken = testNatively("@test fn fine() {}\n@test fn broken() { missing(); }");
  assert.deepEqual([broken.status, broken.stdout], [1, ""]);
  assert.match(broken.stderr, /E0201/);
  const hosted = testNatively("extern fn ring();\n@test fn rings() { ring(); }");
  assert.deepEqual([hosted.status, hosted.stdout], [2, ""]);
  assert.match(hosted.stderr, /needs `ring`/);
});

test("the library gives each test's result", async () => {
  assert.deepEqual(await runTests(build(SUITE, { tests: true, debug: true })), [
    { name: "starts_afresh", passed: true, stdout: "hidden\n", stderr: "" },
    { name: "differs", passed: false, stdout: "shown\n", stderr: `${FAILED_ASSERTION}\n` },
    { name: "exits", passed: false, stdout: "", stderr: "the test exited with status 0\n" },
    { name: "overflows", passed: false, stdout: "", stderr: "stack overflow: the calls are nested too deeply\n" },
    { name: "has_no_input", passed: true, stdout: "hidden\n", stderr: "" },
  ]);
});

test("a test build imports only what its tests call", async () => {
  const source = `extern fn answer() -> Int; extern fn other();
    pub fn exported() { other(); }
    @test fn asks() { assert_eq(answer(), 42); }`;
  const [result] = await runTests(build(source, { tests: true }), { imports: { answer: () => 42 } });
  assert.equal(result.passed, true);
});

test("tests leave no trace in a normal build", () => {
  const program = "fn main() { println([1]); }\n";
  assert.deepEqual(build(`${program}@test pub fn extra() { assert_eq([(1.5, "a")], []); }`), build(program));
});
