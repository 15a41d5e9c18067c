// Prints the milliseconds that this fresh process takes to load one compiler and build `hello`. Node's own start is
// not counted.
import { COMPILERS } from "./compilers.mjs";

const { load, hello } = COMPILERS[process.argv[2]];
const start = performance.now();
const compiler = await load();
await compiler.compile(hello);
process.stdout.write(`${performance.now() - start}\n`);
