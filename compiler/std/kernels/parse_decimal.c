// Reading a float from decimal text.
#include <math.h>
#include <stdlib.h>

#include "std/kernels/internal.h"

enum { EXACT_BITS = 53, LARGEST_EXACT_POWER = 22 };

typedef struct {
  const uint8_t *next, *end;
} Reader;

static bool accept(Reader *reader, uint8_t wanted) {
  if (reader->next == reader->end || *reader->next != wanted) return false;
  reader->next++;
  return true;
}

static bool read_is_negative(Reader *reader) { return !accept(reader, '+') && accept(reader, '-'); }

// Appends digits to a number, which stops growing once no double holds it exactly. Returns how many there were.
static int32_t read_digits(Reader *reader, uint64_t *number) {
  const uint8_t *start = reader->next;
  for (; reader->next < reader->end && *reader->next >= '0' && *reader->next <= '9'; reader->next++) {
    if (*number >> EXACT_BITS == 0) *number = *number * 10 + (*reader->next - '0');
  }
  return reader->next - start;
}

static double convert_slowly(const Sequence *text) {
  Sequence *copy = sequence_new(text->cell.header, text->length + 1);
  copy_bytes(copy->elements, text->elements, text->length);
  copy->elements[text->length] = '\0';
  double value = strtod((const char *)copy->elements, NULL);
  cell_drop(&copy->cell);
  return value;
}

// number = [sign] (digits ["." [digits]] | "." digits) [("e" | "E") [sign] digits]
double decimal_to_float(const Sequence *text) {
  Reader reader = {text->elements, text->elements + text->length};
  bool is_negative = read_is_negative(&reader);
  uint64_t digits = 0;
  int32_t whole_count = read_digits(&reader, &digits);
  int32_t fraction_count = accept(&reader, '.') ? read_digits(&reader, &digits) : 0;
  if (whole_count + fraction_count == 0) return NAN;
  int64_t exponent = -fraction_count;
  if (accept(&reader, 'e') || accept(&reader, 'E')) {
    bool is_small = read_is_negative(&reader);
    uint64_t written = 0;
    if (read_digits(&reader, &written) == 0) return NAN;
    exponent += is_small ? -(int64_t)written : (int64_t)written;
  }
  if (reader.next != reader.end) return NAN;
  if (digits >> EXACT_BITS != 0 || magnitude_of(exponent) > LARGEST_EXACT_POWER) return convert_slowly(text);

  // Both operands are exact, so the one operation rounds correctly. The C library takes many times as long.
  double power = 1;
  for (uint64_t i = magnitude_of(exponent); i > 0; i--) power *= 10;
  double magnitude = exponent < 0 ? (double)digits / power : (double)digits * power;
  return is_negative ? -magnitude : magnitude;
}
