// The last step of `make serve`.
//
//   serve.mjs FOLDER PORT
import { serveFolder } from "./server.mjs";

const [folder, port] = process.argv.slice(2);
if (!folder || !port) throw new Error("usage: serve.mjs FOLDER PORT");

try {
  const { url } = await serveFolder(folder, { port: Number(port), sharesAcrossOrigins: true });
  console.log(`The playground is at ${url} (Ctrl+C stops it)`);
} catch (error) {
  console.error(`Cannot serve on port ${port}: ${error instanceof Error ? error.message : error}`);
  console.error("Choose another port with: make serve PORT=NUMBER");
  process.exitCode = 1;
}
