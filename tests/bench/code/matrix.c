// The product of two square matrices, each an array of rows.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static double **zeros(int size) {
  double **matrix = malloc(size * sizeof(double *));
  for (int i = 0; i < size; i++) matrix[i] = calloc(size, sizeof(double));
  return matrix;
}

static void free_matrix(double **matrix, int size) {
  for (int i = 0; i < size; i++) free(matrix[i]);
  free(matrix);
}

static double **patterned(int size, int period) {
  double **matrix = zeros(size);
  for (int i = 0; i < size; i++) {
    for (int j = 0; j < size; j++) matrix[i][j] = ((i + 2 * j) % period) / 4.0;
  }
  return matrix;
}

static double **multiply(double **a, double **b, int size) {
  double **result = zeros(size);
  for (int i = 0; i < size; i++) {
    for (int j = 0; j < size; j++) {
      double cell = 0.0;
      for (int k = 0; k < size; k++) cell += a[i][k] * b[k][j];
      result[i][j] = cell;
    }
  }
  return result;
}

static int64_t run(int size) {
  double **a = patterned(size, 7);
  double **b = patterned(size, 11);
  double **result = multiply(a, b, size);
  double checksum = 0.0;
  for (int i = 0; i < size; i++) {
    for (int j = 0; j < size; j++) checksum += result[i][j];
  }
  free_matrix(a, size);
  free_matrix(b, size);
  free_matrix(result, size);
  return (int64_t)(checksum * 16.0);
}

int main(int argc, char **argv) {
  if (argc != 2) return EXIT_FAILURE;
  printf("%" PRId64 "\n", run(atoi(argv[1])));
  return EXIT_SUCCESS;
}
