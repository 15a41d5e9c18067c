// A pipeline of map, filter and fold, whose functions capture variables.
const ROUNDS = 500;

// AssemblyScript's functions cannot capture local variables.
let round = 0;
let mask = 0;

export function run(size: i32): i64 {
  const numbers = new Array<i64>(size);
  for (let i = 0; i < size; i++) numbers[i] = i;
  let checksum: i64 = 0;
  for (round = 0; round < ROUNDS; round++) {
    mask = (round % 7) + 1;
    checksum += numbers
      .map<i64>((n) => n * n + round)
      .filter((n) => (n & mask) !== 0)
      .reduce<i64>((sum, n) => sum + (n ^ round), 0);
  }
  return checksum;
}
