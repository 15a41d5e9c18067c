// Binaryen would use any feature that it is allowed, so these are only those that Node 20 and every current browser
// have. The tests hold the compiler's modules to the same ones.
const FEATURES = /** @type {const} */ ([
  "BulkMemory",
  "BulkMemoryOpt",
  "CallIndirectOverlong",
  "Multivalue",
  "MutableGlobals",
  "NontrappingFPToInt",
  "ReferenceTypes",
  "SignExt",
  "SIMD128",
  "TailCall",
]);

/**
 * The set of them, as `setFeatures` takes it.
 * @param {typeof import("binaryen").default} binaryen
 */
export function portableFeatures({ Features }) {
  return FEATURES.reduce((features, name) => features | Features[name], 0);
}
