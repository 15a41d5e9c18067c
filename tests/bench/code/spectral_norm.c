// The spectral norm of a matrix whose entries are computed as they are needed, by the power method.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 10 };

static double entry(int i, int j) { return 1.0 / ((i + j) * (i + j + 1) / 2 + i + 1); }

static void times(const double *vector, double *result, int size) {
  for (int i = 0; i < size; i++) {
    double cell = 0.0;
    for (int j = 0; j < size; j++) cell += entry(i, j) * vector[j];
    result[i] = cell;
  }
}

static void times_transposed(const double *vector, double *result, int size) {
  for (int i = 0; i < size; i++) {
    double cell = 0.0;
    for (int j = 0; j < size; j++) cell += entry(j, i) * vector[j];
    result[i] = cell;
  }
}

static double dot(const double *a, const double *b, int size) {
  double result = 0.0;
  for (int i = 0; i < size; i++) result += a[i] * b[i];
  return result;
}

static int64_t run(int size) {
  double *vector = malloc(size * sizeof(double));
  double *image = calloc(size, sizeof(double));
  for (int i = 0; i < size; i++) vector[i] = 1.0;
  for (int round = 0; round < ROUNDS; round++) {
    times(vector, image, size);
    times_transposed(image, vector, size);
  }
  double norm = sqrt(dot(vector, vector, size) / dot(image, image, size));
  free(vector);
  free(image);
  return (int64_t)(norm * 1.0e12);
}

int main(int argc, char **argv) {
  if (argc != 2) return EXIT_FAILURE;
  printf("%" PRId64 "\n", run(atoi(argv[1])));
  return EXIT_SUCCESS;
}
