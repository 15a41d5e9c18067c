// Reading a float from decimal text.
#include <math.h>
#include <stdlib.h>

#include "std/kernels/powers_of_ten.h"

enum { EXACT_BITS = 53, LARGEST_EXACT_POWER = 22, LARGEST_NORMAL_POWER = 307 };

// Seventeen digits tell any two doubles apart.
static const uint64_t TOO_MANY_DIGITS = 100000000000000000;

typedef struct {
  const uint8_t *next, *end;
} Reader;

static bool accept(Reader *reader, uint8_t wanted) {
  if (reader->next == reader->end || *reader->next != wanted) return false;
  reader->next++;
  return true;
}

static bool read_is_negative(Reader *reader) { return !accept(reader, '+') && accept(reader, '-'); }

// Appends digits to a number, which stops growing once it has too many. Returns how many were read.
static int32_t read_digits(Reader *reader, uint64_t *number) {
  const uint8_t *start = reader->next;
  for (; reader->next < reader->end && *reader->next >= '0' && *reader->next <= '9'; reader->next++) {
    if (*number < TOO_MANY_DIGITS) *number = *number * 10 + (*reader->next - '0');
  }
  return reader->next - start;
}

// Both operands are exact, so the one operation rounds correctly.
static double convert_exactly(Decimal decimal) {
  double power = 1;
  for (int32_t i = abs(decimal.exponent); i > 0; i--) power *= 10;
  return decimal.exponent < 0 ? (double)decimal.digits / power : (double)decimal.digits * power;
}

// The leading 128 bits of the product are off by at most one. That settles the rounding unless they are that close
// to halfway between two doubles, in which case this gives NaN.
static double convert_approximately(Decimal decimal) {
  int32_t zeros = __builtin_clzll(decimal.digits);
  Wide product = multiply_upper(power_of_ten(decimal.exponent), decimal.digits << zeros);
  uint64_t half = 1ULL << (63 - EXACT_BITS - __builtin_clzll(product.high));
  uint64_t dropped = product.high & (2 * half - 1);
  if ((dropped == half && product.low <= 1) || (dropped == half - 1 && product.low == UINT64_MAX)) return NAN;
  // The lowest bit stands for the low word, so that the conversion sees no tie.
  return scalbn((double)(product.high | 1), (decimal.exponent * LOG2_OF_10 >> LOG2_SHIFT) + 1 - zeros);
}

// Nearly every number that people write is converted here, in a tenth of the C library's time. The rest give NaN.
static double convert_quickly(uint64_t digits, int64_t exponent) {
  if (digits == 0) return 0;
  if (digits >= TOO_MANY_DIGITS || magnitude_of(exponent) > LARGEST_NORMAL_POWER) return NAN;
  Decimal decimal = {digits, (int32_t)exponent};
  bool is_exact = digits >> EXACT_BITS == 0 && magnitude_of(exponent) <= LARGEST_EXACT_POWER;
  return is_exact ? convert_exactly(decimal) : convert_approximately(decimal);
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
  double magnitude = convert_quickly(digits, exponent);
  if (isnan(magnitude)) return convert_slowly(text);
  return is_negative ? -magnitude : magnitude;
}
