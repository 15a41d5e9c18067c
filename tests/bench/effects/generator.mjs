// generator.affine with a JavaScript generator.
function completeTree(height) {
  let tree = null;
  for (let level = 1; level <= height; level++) tree = { left: tree, value: level, right: tree };
  return tree;
}

function* walk(tree) {
  if (tree === null) return;
  yield* walk(tree.left);
  yield tree.value;
  yield* walk(tree.right);
}

export function main() {
  let total = 0;
  for (const item of walk(completeTree(Number(process.argv[2])))) total += item;
  console.log(String(total));
}
