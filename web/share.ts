// Programs as links. The fragment is `#code=VERSION.DATA`, and DATA is the program as JSON, in zlib's format and then
// in URL-safe base 64. zlib ends with a checksum, so a link that was cut or altered is found out.
import { fromBase64, toBase64 } from "./base64.js";

export interface SharedProgram {
  /** The text of each file by name, with `main.affine` among them. */
  files: Record<string, string>;
  stdin?: string;
  /** The arguments as they would be typed in a shell. */
  args?: string;
}

const PREFIX = "#code=";
const VERSION = 1;
// A short link can unpack to gigabytes.
const MOST_BYTES = 16 * 1024 * 1024;
// Firefox refuses an address of more than 2^20 characters, and the site's own address needs some of those.
const MOST_LINK_CHARACTERS = 1_000_000;
const FILE_NAME = /^(?:[\p{XID_Start}_]\p{XID_Continue}*\/)*[\p{XID_Start}_]\p{XID_Continue}*\.affine$/u;
const DAMAGED = "This link is damaged. It may have been cut short when it was copied.";

/** The message says what is wrong with the link, in words for whoever opened it. */
export class BadLink extends Error {
  override name = "BadLink";
}

/** Whether `use` could name a file of this name, such as `shapes/circle.affine`. */
export function isFileName(name: string): boolean {
  return FILE_NAME.test(name);
}

export function isFiles(value: unknown): value is Record<string, string> {
  if (typeof value !== "object" || value === null || !Object.hasOwn(value, "main.affine")) return false;
  return Object.entries(value).every(([name, text]) => isFileName(name) && typeof text === "string");
}

function toUrlSafe(bytes: Uint8Array): string {
  return toBase64(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function fromUrlSafe(text: string): Uint8Array<ArrayBuffer> {
  return fromBase64(text.replaceAll("-", "+").replaceAll("_", "/"));
}

async function unpack(data: string): Promise<string> {
  const reader = new Blob([fromUrlSafe(data)]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > MOST_BYTES) throw new BadLink("This link holds a program that is too large to open.");
    chunks.push(next.value);
  }
  return new Blob(chunks).text();
}

/** Gives the fragment, with its `#`, that opens the program when it is added to the playground's address. */
export async function encodeShare({ files, stdin = "", args = "" }: SharedProgram): Promise<string> {
  const json = new Blob([JSON.stringify({ files, stdin, args })]);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const data = toUrlSafe(new Uint8Array(packed));
  if (json.size > MOST_BYTES || data.length > MOST_LINK_CHARACTERS) {
    throw new BadLink("This program is too large for a link.");
  }
  return `${PREFIX}${VERSION}.${data}`;
}

/** Gives null for a fragment that is not meant as a program, and rejects with BadLink if it cannot be read. */
export async function decodeShare(fragment: string): Promise<Required<SharedProgram> | null> {
  if (!fragment.startsWith(PREFIX)) return null;
  const [, version, data = ""] = /^(\d+)\.(.*)$/.exec(fragment.slice(PREFIX.length)) ?? [];
  if (Number(version) > VERSION) throw new BadLink("This link was made by a newer version of the playground.");
  try {
    const { files, stdin = "", args = "" } = JSON.parse(await unpack(data));
    if (isFiles(files) && typeof stdin === "string" && typeof args === "string") return { files, stdin, args };
  } catch (error) {
    if (error instanceof BadLink) throw error;
  }
  throw new BadLink(DAMAGED);
}
