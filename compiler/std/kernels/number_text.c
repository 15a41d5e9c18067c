// Numbers as `show` writes them.
#include "std/kernels/internal.h"

// JavaScript writes no exponent while the decimal point is this near the first digit.
enum { MOST_WHOLE_DIGITS = 21, MOST_LEADING_ZEROS = 5 };

OUT_OF_LINE char *format_int(char *end, int64_t value) {
  uint64_t rest = magnitude_of(value);
  do {
    *--end = (char)('0' + rest % 10);
    rest /= 10;
  } while (rest > 0);
  if (value < 0) *--end = '-';
  return end;
}

// Eight digits at once, with the first in the lowest byte: each step halves the width of the lanes that it divides.
static uint64_t eight_digits(uint32_t number) {
  uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
  uint64_t hundreds = fours * 10486 >> 20 & 0x0000007F0000007F;
  uint64_t pairs = hundreds | (fours - hundreds * 100) << 16;
  uint64_t tens = pairs * 103 >> 10 & 0x000F000F000F000F;
  return tens | (pairs - tens * 10) << 8;
}

OUT_OF_LINE static Sequence *append_any_int(OWN Sequence *string, int64_t value) {
  char text[LONGEST_INT];
  const char *start = format_int(text + LONGEST_INT, value);
  return string_append_bytes(string, start, text + LONGEST_INT - start);
}

OUT_OF_LINE Sequence *string_append_int(Sequence *string, int64_t value) {
  enum { DIGITS = 8, LARGEST = 99999999 };
  if (value <= 0 || value > LARGEST) return append_any_int(string, value);
  string = make_room(string, DIGITS);
  uint64_t digits = eight_digits((uint32_t)value);
  uint32_t leading_zeros = (uint32_t)__builtin_ctzll(digits) / 8;
  store_word(string->elements + string->length, (digits | 0x3030303030303030) >> 8 * leading_zeros);
  string->length += DIGITS - leading_zeros;
  return string;
}

#define APPEND_LITERAL(string, literal) string_append_bytes(string, literal, sizeof(literal) - 1)

static Sequence *append_zeros(OWN Sequence *string, int32_t count) {
  static const char ZEROS[MOST_WHOLE_DIGITS + 1] = "000000000000000000000";
  return string_append_bytes(string, ZEROS, count);
}

// The point goes after `whole` of the digits, unless that is all of them.
static Sequence *append_with_point(OWN Sequence *string, const char *digits, int32_t count, int32_t whole) {
  string = string_append_bytes(string, digits, whole);
  return whole == count ? string : string_append_bytes(APPEND_LITERAL(string, "."), digits + whole, count - whole);
}

static Sequence *append_decimal(OWN Sequence *string, Decimal decimal) {
  char text[LONGEST_INT];
  const char *digits = format_int(text + LONGEST_INT, (int64_t)decimal.digits);
  int32_t count = text + LONGEST_INT - digits;
  int32_t point = count + decimal.exponent;
  while (count > 1 && digits[count - 1] == '0') count--;
  if (point > MOST_WHOLE_DIGITS || point < -MOST_LEADING_ZEROS) {
    string = append_with_point(string, digits, count, 1);
    return string_append_int(string_append_bytes(string, "e+", point > 0 ? 2 : 1), point - 1);
  }
  if (point <= 0) return string_append_bytes(append_zeros(APPEND_LITERAL(string, "0."), -point), digits, count);
  if (point < count) return append_with_point(string, digits, count, point);
  return APPEND_LITERAL(append_zeros(string_append_bytes(string, digits, count), point - count), ".0");
}

Sequence *string_append_float(Sequence *string, double value) {
  if (__builtin_isnan(value)) return APPEND_LITERAL(string, "NaN");
  if (__builtin_signbit(value)) string = APPEND_LITERAL(string, "-");
  if (__builtin_isinf(value)) return APPEND_LITERAL(string, "Infinity");
  if (value == 0) return APPEND_LITERAL(string, "0.0");
  return append_decimal(string, shortest_decimal(__builtin_fabs(value)));
}
