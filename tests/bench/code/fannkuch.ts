// Flips pancakes in every permutation of a stack: short loops that swap the elements of small arrays.
function exchange(items: StaticArray<i32>, i: i32, j: i32): void {
  const held = items[i];
  items[i] = items[j];
  items[j] = held;
}

function reverseBetween(items: StaticArray<i32>, first: i32, last: i32): void {
  for (let low = first, high = last; low < high; low++, high--) exchange(items, low, high);
}

function countFlips(order: StaticArray<i32>, stack: StaticArray<i32>): i32 {
  for (let i = 0; i < order.length; i++) stack[i] = order[i];
  let flips = 0;
  for (; stack[0] !== 0; flips++) reverseBetween(stack, 0, stack[0]);
  return flips;
}

// Steps to the next permutation in dictionary order, unless this is the last.
function permute(order: StaticArray<i32>): bool {
  const last = order.length - 1;
  let pivot = last - 1;
  while (pivot >= 0 && order[pivot] > order[pivot + 1]) pivot--;
  if (pivot < 0) return false;
  let successor = last;
  while (order[successor] < order[pivot]) successor--;
  exchange(order, pivot, successor);
  reverseBetween(order, pivot + 1, last);
  return true;
}

export function run(size: i32): i64 {
  const order = new StaticArray<i32>(size);
  const stack = new StaticArray<i32>(size);
  for (let i = 0; i < size; i++) order[i] = i;
  let allFlips: i64 = 0;
  let mostFlips = 0;
  do {
    const flips = countFlips(order, stack);
    allFlips += flips;
    mostFlips = max(mostFlips, flips);
  } while (permute(order));
  return allFlips * 100 + mostFlips;
}
