// The search by halves, which JavaScript's arrays lack.

/** `holds` must be true of the first items only. */
export function countWhile<T>(items: T[], holds: (item: T, index: number) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(items[middle] as T, middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
