// What every bundle of the page's code needs.

/**
 * web-tree-sitter imports these only in Node, and calls `eval` only for C that embeds JavaScript, as no grammar does.
 * @type {import("esbuild").BuildOptions}
 */
export const FOR_TREE_SITTER = { external: ["fs/promises", "module"], logOverride: { "direct-eval": "silent" } };
