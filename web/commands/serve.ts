// `affinescript serve`: serves the package's copy of the site.
import { fileURLToPath } from "node:url";
import { serveFolder } from "../../playground/server.mjs";
import { BadUsage, readArguments, reasonOf, Trouble, write } from "./streams.js";

const USUAL_PORT = "8000";
const LAST_PORT = 65_535;

export async function runCommand(args: string[]): Promise<void> {
  const { port = USUAL_PORT } = readArguments({ args, options: { port: { type: "string" } } }).values;
  if (!/^\d+$/.test(port) || Number(port) > LAST_PORT) throw new BadUsage(`\`${port}\` is not a port`);
  const site = fileURLToPath(new URL("../site", import.meta.url));
  const { url } = await serveFolder(site, { port: Number(port), sharesAcrossOrigins: true }).catch((error: unknown) => {
    throw new Trouble(`cannot serve on port ${port}: ${reasonOf(error)}. Choose another with \`--port NUMBER\`.`);
  });
  write(1, `The playground is at ${url} (Ctrl+C stops it)\n`);
}
