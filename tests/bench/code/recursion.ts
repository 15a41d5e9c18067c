// Calls and almost nothing else: Fibonacci's and Takeuchi's functions.
function fibonacci(n: i32): i32 {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

function takeuchi(x: i32, y: i32, z: i32): i32 {
  if (y >= x) return z;
  return takeuchi(takeuchi(x - 1, y, z), takeuchi(y - 1, z, x), takeuchi(z - 1, x, y));
}

export function run(size: i32): i64 {
  const step = size / 4;
  return fibonacci(size) + takeuchi(3 * step, 2 * step, step);
}
