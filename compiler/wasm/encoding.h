// The numbers of the WebAssembly binary format.
#pragma once

#include "base/base.h"

enum { WASM_I32 = 0x7F, WASM_I64 = 0x7E, WASM_F32 = 0x7D, WASM_F64 = 0x7C, WASM_NO_RESULT = 0x40 };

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
