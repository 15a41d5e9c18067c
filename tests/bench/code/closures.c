// A pipeline of map, filter and fold, whose functions capture variables.
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 500 };

typedef struct {
  int64_t *items;
  int length;
} Array;

static Array new_array(int length) { return (Array){malloc(length * sizeof(int64_t)), length}; }

static Array map(Array array, int64_t (*function)(const void *, int64_t), const void *context) {
  Array result = new_array(array.length);
  for (int i = 0; i < array.length; i++) result.items[i] = function(context, array.items[i]);
  return result;
}

static Array filter(Array array, bool (*test)(const void *, int64_t), const void *context) {
  Array result = new_array(array.length);
  result.length = 0;
  for (int i = 0; i < array.length; i++) {
    if (test(context, array.items[i])) result.items[result.length++] = array.items[i];
  }
  return result;
}

static int64_t fold(Array array, int64_t start, int64_t (*function)(const void *, int64_t, int64_t),
                    const void *context) {
  int64_t result = start;
  for (int i = 0; i < array.length; i++) result = function(context, result, array.items[i]);
  return result;
}

static int64_t square_and_shift(const void *round, int64_t n) { return n * n + *(const int *)round; }
static bool overlaps(const void *mask, int64_t n) { return (n & *(const int *)mask) != 0; }
static int64_t add_mixed(const void *round, int64_t sum, int64_t n) { return sum + (n ^ *(const int *)round); }

static int64_t run(int size) {
  Array numbers = new_array(size);
  for (int i = 0; i < size; i++) numbers.items[i] = i;
  int64_t checksum = 0;
  for (int round = 0; round < ROUNDS; round++) {
    int mask = round % 7 + 1;
    Array squares = map(numbers, square_and_shift, &round);
    Array kept = filter(squares, overlaps, &mask);
    free(squares.items);
    checksum += fold(kept, 0, add_mixed, &round);
    free(kept.items);
  }
  free(numbers.items);
  return checksum;
}

int main(int argc, char **argv) {
  if (argc != 2) return EXIT_FAILURE;
  printf("%" PRId64 "\n", run(atoi(argv[1])));
  return EXIT_SUCCESS;
}
