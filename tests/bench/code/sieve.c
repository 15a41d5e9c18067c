// The sieve of Eratosthenes, over an array of flags.
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 20 };

static int count_primes(int limit) {
  bool *is_composite = calloc(limit + 1, sizeof(bool));
  int count = 0;
  for (int n = 2; n <= limit; n++) {
    if (is_composite[n]) continue;
    count++;
    for (int multiple = 2 * n; multiple <= limit; multiple += n) is_composite[multiple] = true;
  }
  free(is_composite);
  return count;
}

static int64_t run(int size) {
  int64_t checksum = 0;
  for (int round = 0; round < ROUNDS; round++) checksum += count_primes(size + round);
  return checksum;
}

int main(int argc, char **argv) {
  if (argc != 2) return EXIT_FAILURE;
  printf("%" PRId64 "\n", run(atoi(argv[1])));
  return EXIT_SUCCESS;
}
