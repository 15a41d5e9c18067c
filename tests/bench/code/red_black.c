// Inserts random keys into a red-black tree.
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { MODULUS = 1000000007 };
enum { LEFT, RIGHT };

typedef struct Node {
  struct Node *parent, *children[2];
  int key;
  bool is_red;
} Node;

static bool is_red(const Node *node) { return node && node->is_red; }
static int side_of(const Node *node) { return node == node->parent->children[RIGHT]; }

// Lifts a node above its parent.
static void rotate_up(Node **root, Node *node) {
  Node *parent = node->parent;
  int side = side_of(node);
  Node *inner = node->children[!side];
  *(parent->parent ? &parent->parent->children[side_of(parent)] : root) = node;
  node->parent = parent->parent;
  node->children[!side] = parent;
  parent->parent = node;
  parent->children[side] = inner;
  if (inner) inner->parent = parent;
}

static void rebalance(Node **root, Node *node) {
  while (is_red(node->parent)) {
    Node *parent = node->parent;
    Node *grandparent = parent->parent;
    Node *uncle = grandparent->children[!side_of(parent)];
    grandparent->is_red = true;
    if (!is_red(uncle)) {
      Node *middle = side_of(node) == side_of(parent) ? parent : node;
      if (middle == node) rotate_up(root, node);
      rotate_up(root, middle);
      middle->is_red = false;
      break;
    }
    parent->is_red = uncle->is_red = false;
    node = grandparent;
  }
  (*root)->is_red = false;
}

static void insert(Node **root, int key) {
  Node *parent = NULL;
  Node **link = root;
  while (*link) {
    parent = *link;
    if (key == parent->key) return;
    link = &parent->children[key > parent->key];
  }
  *link = malloc(sizeof(Node));
  **link = (Node){.parent = parent, .key = key, .is_red = true};
  rebalance(root, *link);
}

static int64_t digest(const Node *node, int64_t start) {
  if (!node) return start;
  return digest(node->children[RIGHT], (digest(node->children[LEFT], start) * 31 + node->key) % MODULUS);
}

static void free_tree(Node *node) {
  if (!node) return;
  free_tree(node->children[LEFT]);
  free_tree(node->children[RIGHT]);
  free(node);
}

static int64_t run(int size) {
  Node *root = NULL;
  int64_t state = 1;
  for (int i = 0; i < size; i++) {
    state = state * 48271 % 2147483647;
    insert(&root, (int)state);
  }
  int64_t checksum = digest(root, 0);
  free_tree(root);
  return checksum;
}

int main(int argc, char **argv) {
  if (argc != 2) return EXIT_FAILURE;
  printf("%" PRId64 "\n", run(atoi(argv[1])));
  return EXIT_SUCCESS;
}
