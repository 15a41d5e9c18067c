// The numbers of the WebAssembly binary format.
#pragma once

#include "base/base.h"

enum { WASM_I32 = 0x7F, WASM_I64 = 0x7E, WASM_F32 = 0x7D, WASM_F64 = 0x7C, WASM_NO_RESULT = 0x40 };

typedef enum {
  SECTION_CUSTOM = 0,
  SECTION_TYPE = 1,
  SECTION_IMPORT = 2,
  SECTION_FUNCTION = 3,
  SECTION_TABLE = 4,
  SECTION_MEMORY = 5,
  SECTION_GLOBAL = 6,
  SECTION_EXPORT = 7,
  SECTION_ELEMENT = 9,
  SECTION_CODE = 10,
  SECTION_DATA = 11,
} WasmSection;

// The magic number and the version.
#define WASM_PREAMBLE "\0asm\1\0\0\0"
enum { WASM_PREAMBLE_SIZE = sizeof(WASM_PREAMBLE) - 1, WASM_PAGE_SIZE = 65536 };

enum { WASM_FUNCTION_TYPE = 0x60, WASM_FUNCTION_REFERENCE = 0x70, WASM_MUTABLE = 1 };
enum { WASM_EXTERNAL_FUNCTION = 0, WASM_EXTERNAL_MEMORY = 2 };
enum { WASM_MINIMUM_ONLY = 0, WASM_MINIMUM_AND_MAXIMUM = 1 };

enum { LONGEST_LEB128 = 10 };

static inline void encode_unsigned(Buffer *out, uint32_t value) {
  vector_reserve(out->arena, out, LONGEST_LEB128);
  char *next = out->items + out->count;
  for (; value >= 0x80; value >>= 7) *next++ = (char)(value | 0x80);
  *next++ = (char)value;
  out->count = (uint32_t)(next - out->items);
}

static inline void encode_signed(Buffer *out, int64_t value) {
  vector_reserve(out->arena, out, LONGEST_LEB128);
  char *next = out->items + out->count;
  for (; value < -0x40 || value >= 0x40; value >>= 7) *next++ = (char)(value | 0x80);
  *next++ = (char)(value & 0x7F);
  out->count = (uint32_t)(next - out->items);
}

// Bytes after their count, as names and vectors of value types are written.
static inline void encode_sized(Buffer *out, Text bytes) {
  encode_unsigned(out, bytes.length);
  buffer_bytes(out, bytes.bytes, bytes.length);
}
