// Statements that make any number of borrows in one function, and what they print if the variable `one` is 1.
const each = (count, piece) => Array.from({ length: count }, (_, i) => piece(i)).join("\n");
const sumBelow = (count) => (count * (count - 1)) / 2;

export const BORROWS = {
  "in sequence": (count) => ({
    body: `let mut total = 0;
      ${each(count, (i) => `let r${i} = &mut total; *r${i} += one * ${i};`)}
      println(total);`,
    prints: `${sumBelow(count)}`,
  }),
  "across branches": (count) => ({
    body: `let mut total = 0;
      ${each(count, (i) => `let r${i} = &mut total; if one > 0 { *r${i} += ${i}; } else { total = 0; }`)}
      println(total);`,
    prints: `${sumBelow(count)}`,
  }),
  "all live at once": (count) => ({
    body: `${each(count, (i) => `let mut v${i} = one; let r${i} = &mut v${i};`)}
      let mut total = 0;
      ${each(count, (i) => `*r${i} *= ${i}; total += v${i};`)}
      println(total);`,
    prints: `${sumBelow(count)}`,
  }),
  "in a chain": (count) => ({
    body: `let mut total = 0; let r0 = &mut total;
      ${each(count, (i) => `let r${i + 1} = &mut *r${i}; *r${i + 1} += one * ${i};`)}
      *r0 += one;
      println(total);`,
    prints: `${sumBelow(count) + 1}`,
  }),
  "by one variable": (count) => ({
    body: `let mut total = 0; let mut r = &one;
      ${each(count, (i) => `let v${i} = *r + 1; r = &v${i}; total += *r;`)}
      println(total);`,
    prints: `${sumBelow(count) + 2 * count}`,
  }),
};
