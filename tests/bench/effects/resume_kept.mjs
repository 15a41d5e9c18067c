// resume_kept.affine with a JavaScript generator. The mask keeps every number among the engine's small integers.
function* produce(count) {
  let item = 1;
  for (let turn = 0; turn < count; turn++) {
    item = ((item * 33) ^ (item >> 7) ^ turn) & 0xffffff;
    yield item;
  }
}

function checksum(count) {
  let total = 0;
  for (const item of produce(count)) total = (total * 31 + item) & 0xffffff;
  return total;
}

export function main() {
  console.log(String(checksum(Number(process.argv[2]))));
}
