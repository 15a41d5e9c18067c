// Builds, walks and frees many short-lived trees, while one large tree stays alive.
class Tree {
  constructor(
    public left: Tree | null,
    public right: Tree | null,
  ) {}
}

function build(depth: i32): Tree | null {
  return depth === 0 ? null : new Tree(build(depth - 1), build(depth - 1));
}

function countNodes(tree: Tree | null): i32 {
  return tree ? 1 + countNodes(tree.left) + countNodes(tree.right) : 0;
}

export function run(size: i32): i64 {
  const lasting = build(size);
  let checksum: i64 = 0;
  for (let depth = 4; depth <= size; depth++) {
    for (let round = 0; round < 1 << (size - depth + 1); round++) checksum += countNodes(build(depth));
  }
  return checksum + countNodes(lasting);
}
