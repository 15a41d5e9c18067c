// The kernels of this folder. Each is NAME.affine, NAME.c and NAME.ts, which take a size and give one checksum.
import { fileURLToPath } from "node:url";

/** `size` is timed. The tests run `small`, and expect `checksum`, which is what the C version prints for it. */
export const KERNELS = {
  recursion: { size: 39, small: 20, checksum: "6775" },
  sieve: { size: 3_000_000, small: 1000, checksum: "3379" },
  nbody: { size: 3_000_000, small: 1000, checksum: "198962663488" },
  matrix: { size: 650, small: 20, checksum: "120482" },
  spectral_norm: { size: 3000, small: 50, checksum: "1274193836983" },
  fannkuch: { size: 10, small: 7, checksum: "1850816" },
  binary_trees: { size: 19, small: 8, checksum: "2753" },
  red_black: { size: 600_000, small: 1000, checksum: "728047719" },
  hash_map: { size: 300_000, small: 200, checksum: "203926629" },
  quicksort: { size: 2_500_000, small: 1000, checksum: "336620404" },
  strings: { size: 200_000, small: 100, checksum: "121243" },
  closures: { size: 280_000, small: 100, checksum: "115844392" },
  interpreter: { size: 12_000_000, small: 1000, checksum: "622229023244" },
};

export const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));
