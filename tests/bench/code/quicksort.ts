// Sorts random 64-bit numbers in place, with Hoare's partition.
const MODULUS = 1_000_000_007;
// biome-ignore lint/correctness/noPrecisionLoss: AssemblyScript reads this as a 64-bit integer.
const MULTIPLIER: i64 = 6364136223846793005;

function quicksort(items: StaticArray<i64>, first: i32, last: i32): void {
  if (first >= last) return;
  const pivot = items[first + (last - first) / 2];
  let low = first;
  let high = last;
  while (low <= high) {
    while (items[low] < pivot) low++;
    while (items[high] > pivot) high--;
    if (low <= high) {
      const held = items[low];
      items[low++] = items[high];
      items[high--] = held;
    }
  }
  quicksort(items, first, high);
  quicksort(items, low, last);
}

export function run(size: i32): i64 {
  const items = new StaticArray<i64>(size);
  let state: i64 = 1;
  for (let i = 0; i < size; i++) {
    state = state * MULTIPLIER + 1;
    items[i] = state;
  }
  quicksort(items, 0, size - 1);
  let checksum: i64 = 0;
  for (let i = 0; i < size; i++) checksum = (checksum * 31 + (items[i] & 0xffff)) % MODULUS;
  return checksum;
}
