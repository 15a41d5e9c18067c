// Gives a module's memory a maximum. The engine then refuses to grow it further, and the program panics as it does
// whenever memory runs out.
import { NumberReader } from "./number-reader.js";

const HEADER_LENGTH = 8;
const MEMORY_SECTION = 5;
const HAS_MAXIMUM = 1;
const PAGE_BYTES = 65_536;
const MOST_PAGES = 65_536;

function encode(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...encode(value >>> 7)];
}

function limitedSection(reader: NumberReader, limit: number): number[] {
  const [count, flags, first] = [reader.number(), reader.number(), reader.number()];
  if (count !== 1 || flags > HAS_MAXIMUM) throw new TypeError("`memoryLimit` needs a module with one plain memory.");
  const most = Math.min(Math.floor(limit / PAGE_BYTES), flags === HAS_MAXIMUM ? reader.number() : MOST_PAGES);
  if (most < first)
    throw new RangeError(`\`memoryLimit\` is less than the ${first * PAGE_BYTES} bytes that the program starts with.`);
  const body = [count, HAS_MAXIMUM, ...encode(first), ...encode(most)];
  return [MEMORY_SECTION, body.length, ...body];
}

/** What is not a module comes back as it is, for the engine to refuse. */
export function withMemoryLimit(wasm: BufferSource, limit: number): BufferSource {
  if (!WebAssembly.validate(wasm)) return wasm;
  const bytes = ArrayBuffer.isView(wasm)
    ? new Uint8Array(wasm.buffer, wasm.byteOffset, wasm.byteLength)
    : new Uint8Array(wasm);
  for (const reader = new NumberReader(bytes, HEADER_LENGTH); reader.offset < bytes.length; ) {
    const start = reader.offset;
    const [id, size] = [reader.number(), reader.number()];
    const end = reader.offset + size;
    if (id === MEMORY_SECTION) {
      const section = limitedSection(reader, limit);
      const limited = new Uint8Array(bytes.length - (end - start) + section.length);
      limited.set(bytes.subarray(0, start));
      limited.set(section, start);
      limited.set(bytes.subarray(end), start + section.length);
      return limited;
    }
    reader.offset = end;
  }
  return wasm;
}
