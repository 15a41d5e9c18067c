// Decoding UTF-8. string.c and catching.c each compile this once: as two calls of one inline function, it would come
// out differently for the programs that have no `try`.
#pragma once

#include "std/kernels/internal.h"

#ifndef DECODER
#define DECODER string_decode
#define REFUSE(panic, ...) panic(__VA_ARGS__)
#endif

enum { LONGEST_CHARACTER = 4, CONTINUATION = 0x80, CONTINUATION_BITS = 6, CONTINUATION_MASK = 0x3F };

static uint32_t encoded_width(uint32_t character) {
  return 1 + (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
}

__attribute__((unused)) static _Noreturn void panic_encoding(Site site) { panic_message(ENCODING_TEXT, site); }
static inline void catching_panic_encoding(Site site) { catching_panic_message(ENCODING_TEXT, site); }

uint32_t DECODER(const Sequence *string, int64_t offset, Site site) {
  if ((uint64_t)offset >= string->length) REFUSE(panic_index, offset, string->length, site);
  const uint8_t *bytes = string->elements + offset;
  if (bytes[0] < CONTINUATION) return bytes[0];
  // A character has as many bytes as its first has leading ones.
  uint32_t width = __builtin_clz(~((uint32_t)bytes[0] << 24));
  if (width == 1 || width > LONGEST_CHARACTER || width > string->length - (uint32_t)offset)
    REFUSE(panic_encoding, site);
  uint32_t character = bytes[0] & (0x7FU >> width);
  for (uint32_t i = 1; i < width; i++) {
    if ((bytes[i] & ~CONTINUATION_MASK) != CONTINUATION) REFUSE(panic_encoding, site);
    character = character << CONTINUATION_BITS | (bytes[i] & CONTINUATION_MASK);
  }
  bool is_scalar = character < 0xD800 || (character > 0xDFFF && character <= 0x10FFFF);
  if (!is_scalar || encoded_width(character) != width) REFUSE(panic_encoding, site);
  return character;
}
