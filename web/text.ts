// From a file's bytes to its text.

/** Null unless the bytes are UTF-8. A byte-order mark is dropped, as an editor neither shows nor counts it. */
export function textOf(bytes: Uint8Array): string | null {
  // UTF-16 without a byte-order mark passes for UTF-8, but for the zero bytes.
  if (bytes[0] === 0 || bytes[1] === 0) return null;
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return null;
  }
}

export function requireText(name: string, bytes: Uint8Array): string {
  const text = textOf(bytes);
  if (text === null)
    throw new Error(`${name} is not UTF-8 text. If it was saved as UTF-16 or Latin-1, save it as UTF-8.`);
  return text;
}
