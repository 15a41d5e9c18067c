// Flips pancakes in every permutation of a stack: short loops that swap the elements of small arrays.
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static void exchange(int *items, int i, int j) {
  int held = items[i];
  items[i] = items[j];
  items[j] = held;
}

static void reverse_between(int *items, int first, int last) {
  for (int low = first, high = last; low < high; low++, high--) exchange(items, low, high);
}

static int count_flips(const int *order, int *stack, int size) {
  for (int i = 0; i < size; i++) stack[i] = order[i];
  int flips = 0;
  for (; stack[0] != 0; flips++) reverse_between(stack, 0, stack[0]);
  return flips;
}

// Steps to the next permutation in dictionary order, unless this is the last.
static bool permute(int *order, int size) {
  int last = size - 1;
  int pivot = last - 1;
  while (pivot >= 0 && order[pivot] > order[pivot + 1]) pivot--;
  if (pivot < 0) return false;
  int successor = last;
  while (order[successor] < order[pivot]) successor--;
  exchange(order, pivot, successor);
  reverse_between(order, pivot + 1, last);
  return true;
}

static int64_t run(int size) {
  int *order = malloc(size * sizeof(int));
  int *stack = calloc(size, sizeof(int));
  for (int i = 0; i < size; i++) order[i] = i;
  int64_t all_flips = 0;
  int most_flips = 0;
  do {
    int flips = count_flips(order, stack, size);
    all_flips += flips;
    if (flips > most_flips) most_flips = flips;
  } while (permute(order, size));
  free(order);
  free(stack);
  return all_flips * 100 + most_flips;
}

int main(int argc, char **argv) {
  if (argc != 2) return EXIT_FAILURE;
  printf("%" PRId64 "\n", run(atoi(argv[1])));
  return EXIT_SUCCESS;
}
