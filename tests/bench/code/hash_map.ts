// Counts how often each 64-bit key is drawn, in a hash table that starts empty.
const DRAWS_PER_KEY = 50;
const KEY_SPACING = 1_000_000_007;

export function run(size: i32): i64 {
  const counts = new Map<i64, i32>();
  let state: i64 = 1;
  for (let i = 0; i < size * DRAWS_PER_KEY; i++) {
    state = (state * 48271) % 2147483647;
    const key = (state % size) * KEY_SPACING;
    counts.set(key, counts.has(key) ? counts.get(key) + 1 : 1);
  }
  const keys = counts.keys();
  const values = counts.values();
  let checksum: i64 = 0;
  for (let i = 0; i < keys.length; i++) checksum += (keys[i] % 1000) * values[i] * values[i];
  return checksum;
}
