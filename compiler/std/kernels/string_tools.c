// The byte-level loops of the `string` module. Its functions keep every offset in range.
// NOLINTNEXTLINE(bugprone-reserved-identifier): this is how the C library is asked for `memmem`.
#define _GNU_SOURCE
#include <string.h>

#include "std/kernels/internal.h"

int64_t string_search(const Sequence *text, const Sequence *part, int64_t from) {
  const uint8_t *start = text->elements + from;
  uint32_t rest = text->length - (uint32_t)from;
  const uint8_t *found = memmem(start, rest, part->elements, part->length);
  return found ? found - text->elements : -1;
}

Sequence *string_append_byte(Sequence *string, int64_t byte) {
  uint8_t low_bits = (uint8_t)byte;
  return string_append_bytes(string, &low_bits, 1);
}

Sequence *string_append_slice(Sequence *string, const Sequence *source, int64_t from, int64_t to) {
  return string_append_bytes(string, source->elements + from, (uint32_t)(to - from));
}

Sequence *string_swap_case(const Sequence *text, uint32_t first_letter) {
  enum { LETTERS = 26, CASE_BIT = 'a' ^ 'A' };
  Sequence *result = sequence_new(text->cell.header, text->length);
  result->length = text->length;
  for (uint32_t i = 0; i < text->length; i++) {
    uint8_t byte = text->elements[i];
    result->elements[i] = byte - first_letter < LETTERS ? byte ^ CASE_BIT : byte;
  }
  return result;
}
