// Carries values between JavaScript and a program, by the types that the compiler wrote into the module.

/** The shapes that compiler/ir/lower_host.c writes. */
export type HostType = "Int" | "Float" | "Bool" | "String" | "Unit" | "Never" | "Handle" | ArrayType;

interface ArrayType {
  header: number;
  stride: number;
  element: HostType;
}

/** What wasm takes and gives. A `()` is no value at all. */
export type Raw = number | bigint | undefined;

/** A value that has passed its check, and has nothing left to refuse. */
type Checked = Raw | Uint8Array | Checked[];

export interface Heap {
  memory: WebAssembly.Memory;
  "affine.new"(header: number, capacity: number): number;
  "affine.drop"(cell: number): void;
}

/** A value does not fit its type. The message continues a sentence that names the value. */
export class Mismatch extends Error {}

// From compiler/std/cell.h.
const LENGTH_OFFSET = 8;
const ELEMENTS_OFFSET = 16;
const STRING_HEADER = 0;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

const EXPECTATIONS = {
  Int: "an Int (a safe integer, or a bigint of 64 bits)",
  Float: "a Float (a number)",
  Bool: "a Bool (true or false)",
  String: "a String (a string without lone surrogates)",
  Handle: "a handle (anything but null and undefined)",
  Never: "no value, since its type is Never",
};

function describe(value: unknown): string {
  if (typeof value === "bigint") return `${value}n`;
  if (value === null || value === undefined || typeof value === "number" || typeof value === "boolean") {
    return String(value);
  }
  if (Array.isArray(value)) return "an array";
  return typeof value === "object" ? "an object" : `a ${typeof value}`;
}

function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && !(value instanceof DataView));
}

function decode(bytes: Uint8Array): string {
  try {
    return decoder.decode(bytes);
  } catch (error) {
    throw error instanceof TypeError ? new Mismatch("holds a String that is not UTF-8") : error;
  }
}

export class Values {
  readonly #heap: () => Heap;
  readonly #handles = new Map<bigint, unknown>();
  readonly #handleNumbers = new Map<unknown, bigint>();
  #lastHandle = 0n;

  /** The heap comes through a function because it exists only once the imports have made an instance. */
  constructor(heap: () => Heap) {
    this.#heap = heap;
  }

  /** Checking is a step of its own, so that a mismatch leaves nothing half made in the program's memory. */
  check(type: HostType, value: unknown): Checked {
    if (type === "Unit") return undefined;
    if (typeof type === "object") return this.#checkArray(type, value);
    if (type === "Int" && typeof value === "number" && Number.isSafeInteger(value)) return BigInt(value);
    if (type === "Int" && typeof value === "bigint" && BigInt.asIntN(64, value) === value) return value;
    if (type === "Float" && typeof value === "number") return value;
    if (type === "Bool" && typeof value === "boolean") return Number(value);
    if (type === "String" && typeof value === "string" && !/\p{Surrogate}/u.test(value)) return encoder.encode(value);
    if (type === "Handle" && value !== null && value !== undefined) return this.#handleFor(value);
    throw new Mismatch(`must be ${EXPECTATIONS[type]}, but is ${describe(value)}`);
  }

  /** Makes the value in the program's memory, with one reference that the program takes over. */
  write(type: HostType, value: Checked): Raw {
    if (value instanceof Uint8Array) {
      const string = this.#newSequence(STRING_HEADER, value.length);
      new Uint8Array(this.#heap().memory.buffer).set(value, string + ELEMENTS_OFFSET);
      return string;
    }
    if (!Array.isArray(value)) return value;
    const { header, stride, element } = type as ArrayType;
    // Making the elements may grow the memory, which would leave an earlier view of it empty.
    const elements = value.map((item) => this.write(element, item));
    const array = this.#newSequence(header, value.length);
    const view = new DataView(this.#heap().memory.buffer, array + ELEMENTS_OFFSET);
    for (let i = 0; i < elements.length; i++) storeElement(view, i * stride, element, elements[i]);
    return array;
  }

  /** Copies a value out of the program, which keeps its reference. */
  read(type: HostType, raw: Raw): unknown {
    if (type === "Bool") return raw !== 0;
    if (type === "Handle") return this.#valueOfHandle(raw as bigint);
    if (type !== "String" && typeof type !== "object") return raw;
    const { buffer } = this.#heap().memory;
    const start = ((raw as number) >>> 0) + ELEMENTS_OFFSET;
    const view = new DataView(buffer);
    const length = view.getUint32(start - ELEMENTS_OFFSET + LENGTH_OFFSET, true);
    if (type === "String") return decode(new Uint8Array(buffer, start, length));
    const items = [];
    for (let i = 0; i < length; i++) {
      items.push(this.read(type.element, loadElement(view, start + i * type.stride, type.element)));
    }
    return items;
  }

  drop(type: HostType, raw: Raw): void {
    if (type === "String" || typeof type === "object") this.#heap()["affine.drop"](raw as number);
  }

  /** Numbers are never reused, so a handle that the program kept cannot come to mean something else. */
  release(value: unknown): void {
    const handle = this.#handleNumbers.get(value);
    if (handle !== undefined) this.#handles.delete(handle);
    this.#handleNumbers.delete(value);
  }

  #checkArray(type: ArrayType, value: unknown): Checked[] {
    if (!isList(value)) throw new Mismatch(`must be an array, but is ${describe(value)}`);
    const items: Checked[] = [];
    try {
      while (items.length < value.length) items.push(this.check(type.element, value[items.length]));
    } catch (error) {
      throw error instanceof Mismatch ? new Mismatch(`at index ${items.length} ${error.message}`) : error;
    }
    return items;
  }

  #newSequence(header: number, length: number): number {
    const heap = this.#heap();
    const sequence = heap["affine.new"](header, length) >>> 0;
    new DataView(heap.memory.buffer).setUint32(sequence + LENGTH_OFFSET, length, true);
    return sequence;
  }

  #handleFor(value: unknown): bigint {
    const handle = this.#handleNumbers.get(value) ?? ++this.#lastHandle;
    this.#handleNumbers.set(value, handle);
    this.#handles.set(handle, value);
    return handle;
  }

  #valueOfHandle(handle: bigint): unknown {
    if (!this.#handles.has(handle)) throw new Mismatch("holds a handle that the host has released");
    return this.#handles.get(handle);
  }
}

function storeElement(view: DataView, offset: number, type: HostType, raw: Raw): void {
  if (raw === undefined) return;
  if (typeof raw === "bigint") view.setBigInt64(offset, raw, true);
  else if (type === "Float") view.setFloat64(offset, raw, true);
  else if (type === "Bool") view.setUint8(offset, raw);
  else view.setUint32(offset, raw, true);
}

function loadElement(view: DataView, offset: number, type: HostType): Raw {
  if (type === "Unit") return undefined;
  if (type === "Int" || type === "Handle") return view.getBigInt64(offset, true);
  if (type === "Float") return view.getFloat64(offset, true);
  return type === "Bool" ? view.getUint8(offset) : view.getUint32(offset, true);
}
