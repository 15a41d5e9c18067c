// `affinescript docs`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { folderWith } from "../programs/support/native.mjs";
import { bin } from "./support.mjs";

const fenced = (...lines) => ["```affine", ...lines, "```"];

function docs(lines, ...options) {
  const { status, stdout, stderr } = bin(folderWith({ "a.md": lines.flat().join("\n") }), ["docs", "a.md", ...options]);
  assert.equal(stderr, "");
  return { status, report: stdout.trimEnd().split("\n") };
}

test("examples that do as they state pass", () => {
  const page = [
    fenced('println("// out: no mark"); // out: // out: no mark', 'print("end ");', "// out: end "),
    fenced("println(read_line());", "// stdin: a", '// out: Ok("a")'),
    fenced('eprint("oh\\n"); // err: oh', "exit(3); // exit: 3"),
    fenced("println(1); // out: 1", 'panic("too far"); // panic: far'),
    fenced("println(x); // error: E0201 unknown name"),
    fenced("let x = 1; // warning: W0001"),
    fenced("pub fn f() -> Int = 1; // exports: f"),
    fenced("// example: fails", "println(x);"),
    fenced("// example: fails", "exit(1);"),
    fenced("// example: name=base", "let n = 2; // hidden"),
    fenced("// example: extends=base", "println(n); // out: 2"),
    fenced(
      "use canvas::{Frame};",
      "fn step(n: Int, _f: Frame) -> Int { canvas::clear(0); n }",
      "canvas::run(0, step);",
    ),
    fenced("let unstated = 1;", "println(2);"),
    fenced("// example: ignore", "not a program"),
    ["```js", "not ours", "```"],
  ];
  assert.deepEqual(docs(page), { status: 0, report: ["13 passed, 0 failed"] });
});

test("each fault is reported at its line of the file", () => {
  // A line that ends in `<-` and a message is where that message must point.
  const page = [
    fenced("println(1);", "println(3);", "// out: 1", '// out: 2 <- line 2 of the output should be "2", but is "3"'),
    fenced("println(1);", "println(2);", '// out: 1 <- line 2 of the output should be nothing more, but is "2"'),
    fenced("// example: readonly", "", "println(x); <- error[E0201]: unknown name `x`"),
    fenced("println(1); // error: E0201 <- the stated error `E0201` does not occur here"),
    fenced("println(1); // warning: W0001 <- the stated warning `W0001` does not occur here"),
    fenced("println(1); // panic: oh <- the stated panic `oh` does not occur here"),
    fenced("println(1);", 'panic("oh"); <- the program panics: oh'),
    fenced("exit(2); // exit: 3 <- the program exits with status 2"),
    fenced("// example: fails", "println(1); <- the example is meant to fail, but succeeds"),
    fenced("pub fn f() {} // out: 1 <- the example compiles, and has nothing to run"),
    fenced("pub fn f() {} // exports: g <- `g` is not exported"),
    fenced("// example: name=base", "fn share(n: Int) -> Int = 6 / n; <- the program panics: division by zero"),
    fenced("// example: extends=base", "println(share(0));"),
    fenced("// example: extends=later", "1 <- no earlier example has the name `later`, which this one extends"),
    fenced('loop { print("x".repeat(100000)); } <- the program writes too much'),
  ].flat();
  const faults = page.flatMap((line, index) =>
    line.includes(" <- ") ? [`a.md:${index + 1}: ${line.split(" <- ")[1]}`] : [],
  );
  const lines = page.map((line) => line.split(" <- ")[0]);
  assert.deepEqual(docs(lines, "--time-limit", "600"), { status: 1, report: [...faults, "1 passed, 14 failed"] });
});

test("examples are found wherever a reader would see one, and nowhere else", () => {
  const page = [
    ["---", "title: T", "---", "- A list", "", "  ```affine", "  a;", "  ```", ""],
    ["> ~~~affinescript title=x", "> b;", "> ~~~", ""],
    ["```affine,noplayground", "c;", "```", ""],
    ["<affine-example>", "<pre><code>", "  let _ = 1 &lt; 2;", "  d;", "</code></pre></affine-example>", ""],
    ['<affine-example fails stdin="x">', "", ...fenced("fails;"), "", "</affine-example>", ""],
    ["Text", "<affine-example><pre><code>e;</code></pre></affine-example>", ""],
    ["````markdown", ...fenced("quoted;"), "````", "", "<!--", ...fenced("unseen;"), "-->", "`<affine-example>`"],
  ].flat();
  const faults = [..."abcde"].map((name) => {
    const line = page.findIndex((text) => new RegExp(`(^|[ >])${name};`).test(text)) + 1;
    return `a.md:${line}: error[E0201]: unknown name \`${name}\``;
  });
  assert.deepEqual(docs(page.map((line) => `${line}\r`)).report, [...faults, "1 passed, 5 failed"]);
});

test("--strict wants all warnings and output stated, and a misspelt option is never passed over", () => {
  const { report } = docs([fenced("let x = 1;", "println(2);"), fenced("// example: redonly", "1;")], "--strict");
  assert.match(
    report.join("\n"),
    /^a.md:2: warning\[W0001\].*\na.md:2: line 1 .* but is "2"\na.md:7: .*`redonly`.*\n0 passed, 2/,
  );
});

test("an example that never ends is stopped, and the next is still tried", () => {
  const { report } = docs([fenced("loop {}"), fenced("loop {}")], "--time-limit", "0.2");
  const message = "the example is still running after 0.2 s";
  assert.deepEqual(report, [`a.md:2: ${message}`, `a.md:5: ${message}`, "0 passed, 2 failed"]);
});

test("bad usage and an unreadable file give status 2", () => {
  for (const [words, message] of [
    [[], /which file\?\nusage:/],
    [["a.md", "--time-limit", "soon"], /takes seconds/],
    [["absent.md"], /cannot read `absent.md`: No such file/],
  ]) {
    const { status, stdout, stderr } = bin(folderWith({}), ["docs", ...words]);
    assert.deepEqual({ status, stdout }, { status: 2, stdout: "" });
    assert.match(stderr, message);
  }
});
