// The primitive values of the WebAssembly binary format.

export class Reader {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.offset = 0;
  }

  get isAtEnd() {
    return this.offset >= this.bytes.length;
  }

  byte() {
    return itemAt(this.bytes, this.offset++);
  }

  unsigned() {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.byte();
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }

  signed() {
    const start = this.offset;
    const value = this.unsigned();
    const range = 128 ** (this.offset - start);
    return value >= range / 2 ? value - range : value;
  }

  /** Bytes that follow their own count. */
  sized() {
    const size = this.unsigned();
    this.offset += size;
    return this.bytes.subarray(this.offset - size, this.offset);
  }

  name() {
    return new TextDecoder().decode(this.sized());
  }

  /**
   * @template Item
   * @param {() => Item} readItem
   */
  vector(readItem) {
    return Array.from({ length: this.unsigned() }, readItem);
  }
}

/**
 * @template Item
 * @param {ArrayLike<Item>} items
 * @param {number} index
 */
export function itemAt(items, index) {
  const item = items[index];
  if (item === undefined) throw new Error(`the object refers to item ${index} of ${items.length}`);
  return item;
}
