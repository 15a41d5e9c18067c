// A static file server with no special headers, like any host that the site may be copied to.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, resolve, sep } from "node:path";

/** @type {Record<string, string>} */
const CONTENT_TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".png": "image/png",
  ".txt": "text/plain; charset=utf-8",
  ".webmanifest": "application/manifest+json",
};

/**
 * Throws for an address that is malformed or lies outside the site.
 * @param {string} root
 * @param {string} prefix
 * @param {string} url
 */
function fileAt(root, prefix, url) {
  const path = decodeURIComponent(new URL(url, "http://localhost").pathname);
  const file = join(root, path.slice(prefix.length), path.endsWith("/") ? "index.html" : "");
  if (!path.startsWith(prefix) || !file.startsWith(root + sep)) throw new Error(`${url} is outside the site`);
  return file;
}

/**
 * Serves a folder to this machine alone. Port 0 takes any free port.
 * @param {string} folder
 * @param {{ port: number, prefix?: string, sharesAcrossOrigins?: boolean }} options The prefix starts and ends with a
 * slash. Sharing lets a page from another origin load embed.js.
 */
export async function serveFolder(folder, { port, prefix = "/", sharesAcrossOrigins = false }) {
  const server = createServer(async (request, response) => {
    if (sharesAcrossOrigins) response.setHeader("Access-Control-Allow-Origin", "*");
    try {
      const file = fileAt(resolve(folder), prefix, request.url ?? "");
      const body = await readFile(file);
      response.writeHead(200, { "Content-Type": CONTENT_TYPES[extname(file)] ?? "application/octet-stream" }).end(body);
    } catch {
      response.writeHead(404, { "Content-Type": "text/plain" }).end("Not found\n");
    }
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { server, url: `http://localhost:${address.port}${prefix}` };
}
