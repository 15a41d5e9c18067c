// Inserts random keys into a red-black tree.
const MODULUS = 1_000_000_007;

class Node {
  left: Node | null = null;
  right: Node | null = null;
  isRed: bool = true;

  constructor(
    public parent: Node | null,
    public key: i32,
  ) {}
}

let root: Node | null = null;

function parentOf(node: Node): Node {
  return node.parent as Node;
}

function isRed(node: Node | null): bool {
  return node ? node.isRed : false;
}

function isRight(node: Node): bool {
  return node === parentOf(node).right;
}

function attach(parent: Node | null, onRight: bool, child: Node | null): void {
  if (!parent) root = child;
  else if (onRight) parent.right = child;
  else parent.left = child;
  if (child) child.parent = parent;
}

// Lifts a node above its parent.
function rotateUp(node: Node): void {
  const parent = parentOf(node);
  const onRight = isRight(node);
  attach(parent.parent, parent !== root && isRight(parent), node);
  attach(parent, onRight, onRight ? node.left : node.right);
  attach(node, !onRight, parent);
}

function rebalance(inserted: Node): void {
  let node = inserted;
  while (isRed(node.parent)) {
    const parent = parentOf(node);
    const grandparent = parentOf(parent);
    const uncle = isRight(parent) ? grandparent.left : grandparent.right;
    grandparent.isRed = true;
    if (!isRed(uncle)) {
      const middle = isRight(node) === isRight(parent) ? parent : node;
      if (middle === node) rotateUp(node);
      rotateUp(middle);
      middle.isRed = false;
      break;
    }
    parent.isRed = false;
    (uncle as Node).isRed = false;
    node = grandparent;
  }
  (root as Node).isRed = false;
}

function insert(key: i32): void {
  let parent: Node | null = null;
  let next = root;
  while (next) {
    if (key === next.key) return;
    parent = next;
    next = key > next.key ? next.right : next.left;
  }
  const node = new Node(parent, key);
  attach(parent, parent !== null && key > parent.key, node);
  rebalance(node);
}

function digest(node: Node | null, start: i64): i64 {
  return node ? digest(node.right, (digest(node.left, start) * 31 + node.key) % MODULUS) : start;
}

export function run(size: i32): i64 {
  let state: i64 = 1;
  for (let i = 0; i < size; i++) {
    state = (state * 48271) % 2147483647;
    insert(i32(state));
  }
  return digest(root, 0);
}
