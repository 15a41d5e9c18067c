// Builds, walks and frees many short-lived trees, while one large tree stays alive.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Tree {
  struct Tree *left, *right;
} Tree;

static Tree *build(int depth) {
  if (depth == 0) return NULL;
  Tree *tree = malloc(sizeof(Tree));
  tree->left = build(depth - 1);
  tree->right = build(depth - 1);
  return tree;
}

static void free_tree(Tree *tree) {
  if (!tree) return;
  free_tree(tree->left);
  free_tree(tree->right);
  free(tree);
}

static int count_nodes(const Tree *tree) { return tree ? 1 + count_nodes(tree->left) + count_nodes(tree->right) : 0; }

static int64_t run(int size) {
  Tree *lasting = build(size);
  int64_t checksum = 0;
  for (int depth = 4; depth <= size; depth++) {
    for (int round = 0; round < 1 << (size - depth + 1); round++) {
      Tree *tree = build(depth);
      checksum += count_nodes(tree);
      free_tree(tree);
    }
  }
  checksum += count_nodes(lasting);
  free_tree(lasting);
  return checksum;
}

int main(int argc, char **argv) {
  if (argc != 2) return EXIT_FAILURE;
  printf("%" PRId64 "\n", run(atoi(argv[1])));
  return EXIT_SUCCESS;
}
