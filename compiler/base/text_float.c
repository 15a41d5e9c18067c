// Floats in decimal, by long multiplication. Only listings print them, so this is exact and small rather than fast.
#include <math.h>

#include "base/text.h"

// The longest expansion of a double has 767 digits, and rounding may carry into one more.
enum { MOST_DIGITS = 768, SMALLEST_PLAIN_EXPONENT = -4 };

// The digits, least significant first, times ten to the `exponent`.
typedef struct {
  uint8_t digits[MOST_DIGITS];
  int count, exponent;
} Decimal;

// Multiplies the digits from `first` on by `factor`, and adds `carry` to them.
static void multiply_and_add(Decimal *decimal, int first, uint64_t factor, uint64_t carry) {
  for (int i = first; i < decimal->count || carry > 0; i++) {
    if (i == decimal->count) decimal->digits[decimal->count++] = 0;
    carry += decimal->digits[i] * factor;
    decimal->digits[i] = (uint8_t)(carry % 10);
    carry /= 10;
  }
}

// A positive float is a whole number times a power of two, and to halve is to multiply by five tenths.
static void expand(Decimal *decimal, double value) {
  int twos = 0;
  for (; value >= 0x1p53; twos++) value /= 2;
  for (; value != floor(value); twos--) value *= 2;
  multiply_and_add(decimal, 0, 1, (uint64_t)value);
  for (; twos > 0; twos--) multiply_and_add(decimal, 0, 2, 0);
  for (; decimal->exponent > twos; decimal->exponent--) multiply_and_add(decimal, 0, 5, 0);
}

static int skip_zeros(const Decimal *decimal, int index) {
  while (decimal->digits[index] == 0) index++;
  return index;
}

// Rounds half to even. Gives the index of the last digit that is worth printing.
static int round_to(Decimal *decimal, int precision) {
  int kept = decimal->count - precision;
  if (kept <= 0) return skip_zeros(decimal, 0);
  int dropped = decimal->digits[kept - 1];
  bool is_tie = dropped == 5 && skip_zeros(decimal, 0) == kept - 1;
  multiply_and_add(decimal, kept, 1, is_tie ? decimal->digits[kept] % 2 : dropped >= 5);
  return skip_zeros(decimal, kept);
}

// The point follows the digit at index `units`, which may lie beyond either end.
static void append_with_point(Buffer *out, const Decimal *decimal, int last, int units) {
  for (int i = units >= decimal->count ? units : decimal->count - 1; i >= last || i >= units; i--) {
    if (i == units - 1) buffer_byte(out, '.');
    buffer_byte(out, (uint8_t)('0' + (i >= last && i < decimal->count ? decimal->digits[i] : 0)));
  }
}

static void append_positive(Buffer *out, double value, int precision) {
  Decimal decimal = {0};
  expand(&decimal, value);
  int last = round_to(&decimal, precision);
  int exponent = decimal.count - 1 + decimal.exponent;
  bool is_plain = exponent >= SMALLEST_PLAIN_EXPONENT && exponent < precision;
  append_with_point(out, &decimal, last, is_plain ? -decimal.exponent : decimal.count - 1);
  if (!is_plain) buffer_format(out, "e%c%02d", exponent < 0 ? '-' : '+', exponent < 0 ? -exponent : exponent);
}

void buffer_float(Buffer *buffer, double value, int precision) {
  if (signbit(value)) buffer_byte(buffer, '-');
  if (isfinite(value) && value != 0) {
    append_positive(buffer, fabs(value), precision > 0 ? precision : 1);
  } else {
    buffer_string(buffer, value == 0 ? "0" : isnan(value) ? "nan" : "inf");
  }
}
