// In a page that is one file, these stand in for the browser's `fetch` and `Worker`, and find the site's files inside
// the script itself. So the code that uses them is the same as on the site.
import { fromBase64 } from "../../web/base64.js";

export interface Carried {
  /** In gzip's format, and then in base 64. */
  files: Record<string, string>;
  /** As text, since a worker must start at once and unpacking takes a moment. */
  workers: Record<string, string>;
}

// build-single-files.mjs gives this.
declare const CARRIED: Carried;

const { files, workers } = CARRIED;
const workerAddresses = new Map<string, string>();

function find(table: Record<string, string>, url: URL | string): string {
  const name = new URL(url).pathname.slice(1);
  const found = table[name];
  if (found === undefined) throw new Error(`${name} is not in this offline copy`);
  return found;
}

export async function fetch(url: URL | string): Promise<Response> {
  const packed = fromBase64(find(files, url));
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip")));
}

function addressOfWorker(url: string): string {
  if (url.startsWith("blob:")) return url;
  const address =
    workerAddresses.get(url) ?? URL.createObjectURL(new Blob([find(workers, url)], { type: "text/javascript" }));
  workerAddresses.set(url, address);
  return address;
}

/** Its workers are classic scripts, because a page from `file:` cannot start a module from a blob. */
export const Worker = function Worker(url: URL | string) {
  return new globalThis.Worker(addressOfWorker(String(url)));
};
