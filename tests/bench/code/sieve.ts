// The sieve of Eratosthenes, over an array of flags.
const ROUNDS = 20;

function countPrimes(limit: i32): i32 {
  const isComposite = new StaticArray<bool>(limit + 1);
  let count = 0;
  for (let n = 2; n <= limit; n++) {
    if (isComposite[n]) continue;
    count++;
    for (let multiple = 2 * n; multiple <= limit; multiple += n) isComposite[multiple] = true;
  }
  return count;
}

export function run(size: i32): i64 {
  let checksum: i64 = 0;
  for (let round = 0; round < ROUNDS; round++) checksum += countPrimes(size + round);
  return checksum;
}
