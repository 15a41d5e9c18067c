// Inserts random keys into a red-black tree, with Okasaki's balancing. Nodes are changed in place.
const MODULUS = 1_000_000_007;

class Node {
  left: Node | null = null;
  right: Node | null = null;
  isRed: bool = true;

  constructor(public key: i32) {}

  child(onRight: bool): Node | null {
    return onRight ? this.right : this.left;
  }

  attach(onRight: bool, child: Node | null): void {
    if (onRight) this.right = child;
    else this.left = child;
  }
}

function isRed(node: Node | null): bool {
  return node ? node.isRed : false;
}

// Lifts the child on that side above the node.
function rotate(node: Node, onRight: bool): Node {
  const child = node.child(onRight) as Node;
  node.attach(onRight, child.child(!onRight));
  child.attach(!onRight, node);
  return child;
}

function balance(node: Node, onRight: bool): Node {
  const child = node.child(onRight) as Node;
  if (node.isRed || !child.isRed || !(isRed(child.left) || isRed(child.right))) return node;
  if (isRed(child.child(!onRight))) node.attach(onRight, rotate(child, !onRight));
  const top = rotate(node, onRight);
  (top.child(onRight) as Node).isRed = false;
  return top;
}

function insertBelow(node: Node | null, key: i32): Node {
  if (!node) return new Node(key);
  if (key === node.key) return node;
  const onRight = key > node.key;
  node.attach(onRight, insertBelow(node.child(onRight), key));
  return balance(node, onRight);
}

function digest(node: Node | null, start: i64): i64 {
  return node ? digest(node.right, (digest(node.left, start) * 31 + node.key) % MODULUS) : start;
}

export function run(size: i32): i64 {
  let root: Node | null = null;
  let state: i64 = 1;
  for (let i = 0; i < size; i++) {
    state = (state * 48271) % 2147483647;
    root = insertBelow(root, i32(state));
    root.isRed = false;
  }
  return digest(root, 0);
}
