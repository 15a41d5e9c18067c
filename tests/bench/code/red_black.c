// Inserts random keys into a red-black tree, with Okasaki's balancing. Nodes are changed in place.
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { MODULUS = 1000000007 };
enum { LEFT, RIGHT };

typedef struct Node {
  struct Node *children[2];
  int key;
  bool is_red;
} Node;

static bool is_red(const Node *node) { return node && node->is_red; }

// Lifts the child on that side above the node.
static Node *rotate(Node *node, int side) {
  Node *child = node->children[side];
  node->children[side] = child->children[!side];
  child->children[!side] = node;
  return child;
}

static Node *balance(Node *node, int side) {
  Node *child = node->children[side];
  if (node->is_red || !child->is_red || !(is_red(child->children[LEFT]) || is_red(child->children[RIGHT]))) return node;
  if (is_red(child->children[!side])) node->children[side] = rotate(child, !side);
  Node *top = rotate(node, side);
  top->children[side]->is_red = false;
  return top;
}

static Node *insert_below(Node *node, int key) {
  if (!node) {
    node = malloc(sizeof(Node));
    *node = (Node){.key = key, .is_red = true};
    return node;
  }
  if (key == node->key) return node;
  int side = key > node->key;
  node->children[side] = insert_below(node->children[side], key);
  return balance(node, side);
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
    root = insert_below(root, (int)state);
    root->is_red = false;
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
