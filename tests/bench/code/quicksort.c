// Sorts random 64-bit numbers in place, with Hoare's partition.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MODULUS = 1000000007 };

static void quicksort(int64_t *items, int first, int last) {
  if (first >= last) return;
  int64_t pivot = items[first + (last - first) / 2];
  int low = first;
  int high = last;
  while (low <= high) {
    while (items[low] < pivot) low++;
    while (items[high] > pivot) high--;
    if (low <= high) {
      int64_t held = items[low];
      items[low++] = items[high];
      items[high--] = held;
    }
  }
  quicksort(items, first, high);
  quicksort(items, low, last);
}

static int64_t run(int size) {
  int64_t *items = malloc(size * sizeof(int64_t));
  uint64_t state = 1;
  for (int i = 0; i < size; i++) {
    state = state * 6364136223846793005 + 1;
    items[i] = (int64_t)state;
  }
  quicksort(items, 0, size - 1);
  int64_t checksum = 0;
  for (int i = 0; i < size; i++) checksum = (checksum * 31 + (items[i] & 0xFFFF)) % MODULUS;
  free(items);
  return checksum;
}

int main(int argc, char **argv) {
  if (argc != 2) return EXIT_FAILURE;
  printf("%" PRId64 "\n", run(atoi(argv[1])));
  return EXIT_SUCCESS;
}
