// Huge code in the places where the optimiser works. Each shape is statements that change `t`, given `n`.

export const each = (count, piece, separator = "\n") =>
  Array.from({ length: count }, (_, i) => piece(i)).join(separator);

// The program reads `one` from its input, so that the optimiser cannot work out the answer.
export const READ_ONE = "let one = match read_line() { Ok(line) => len(line), Err(_) => 0 };";

const arms = (count, result) => `match n {\n${each(count, (i) => `${i * 7} => ${result(i)},`)}`;

/** By name: the size at which it is huge, and the code for a size. */
export const SHAPES = {
  "chained functions": [
    50_000,
    (size) => ({
      items: `${each(size, (i) => `fn f${i}(n: Int) -> Int = f${i + 1}(n + ${i % 3});`)}\nfn f${size}(n: Int) -> Int = n;`,
      body: "t += f0(n);",
    }),
  ],
  "arms of a match": [10_000, (size) => ({ body: `t += ${arms(size, (i) => i + 1)} _ => -1 };` })],
  "arms that give options": [
    10_000,
    (size) => ({
      body: `let found = ${arms(size, (i) => `Some(${i + 1})`)} _ => None };\nt += match found { Some(v) => v, None => 2 };`,
    }),
  ],
  "terms of a sum": [10_000, (size) => ({ body: `t += ${each(size, (i) => `n * ${i}`, " + ")};` })],
  "branches of else if": [
    5000,
    (size) => ({ body: `t += ${each(size, (i) => `if n == ${i} { ${i * 2} } else`)} { -1 };` }),
  ],
  "elements of a literal": [
    100_000,
    (size) => ({ body: `let items = [${each(size, (i) => i * 3, ", ")}];\nt += items[n];` }),
  ],
  loops: [3000, (size) => ({ body: each(size, (i) => `for j in 0..n { t += j + ${i}; }`) })],
  "nested blocks": [
    3000,
    (size) => ({ body: each(size, (i) => `{ let x = t + n + ${i}; { if x > 5 { t = x % 7; } } }`) }),
  ],
  lambdas: [3000, (size) => ({ body: each(size, (i) => `let g${i} = |x: Int| x + n + ${i}; t = g${i}(t);`) })],
};

const program = (items, work) => `${items}\n${work}\nfn main() {\n${READ_ONE}\nprintln(work(one * 3));\n}\n`;

/** Both run the shape for `n` from 0 to 2. */
export const PLACES = {
  "in a loop": ({ items = "", body }) =>
    program(items, `fn work(count: Int) -> Int {\nlet mut t = 0;\nfor n in 0..count {\n${body}\n}\nt\n}`),
  "in a recursive function": ({ items = "", body }) =>
    program(
      items,
      `fn work(count: Int) -> Int {\nif count == 0 { return 0; }\nlet n = count - 1;\nlet mut t = work(n);\n${body}\nt\n}`,
    ),
};
