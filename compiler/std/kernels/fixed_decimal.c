// Floats with a fixed number of digits after the point, rounded from their exact value.
#include "std/kernels/internal.h"

// A double has at most 309 digits before the point and 1074 after it, but never more than 1075 in all.
enum { MOST_DIGITS = 1076, FACTORS_AT_ONCE = 24 };

// The digits are stored lowest first, and the lowest `fraction` of them come after the point.
typedef struct {
  uint8_t digits[MOST_DIGITS];
  int32_t count, fraction;
} Expansion;

static uint8_t digit_at(const Expansion *number, int64_t place) {
  return place >= 0 && place < number->count ? number->digits[place] : 0;
}

// Multiplies the digits from a place upwards by `factor`, and adds `carry` to them.
static void multiply_add(Expansion *number, int32_t place, uint64_t factor, uint64_t carry) {
  for (; place < number->count || carry > 0; place++) {
    carry += digit_at(number, place) * factor;
    number->digits[place] = carry % 10;
    carry /= 10;
  }
  number->count = place;
}

// Halving is multiplying by five and moving the point.
static void expand(Expansion *number, double value) {
  Binary binary = split_float(value);
  number->count = 0;
  number->fraction = binary.exponent < 0 ? -binary.exponent : 0;
  multiply_add(number, 0, 1, binary.significand);
  for (uint64_t left = magnitude_of(binary.exponent); left > 0;) {
    uint64_t factor = 1;
    for (uint32_t i = 0; i < FACTORS_AT_ONCE && left > 0; i++, left--) factor *= binary.exponent < 0 ? 5 : 2;
    multiply_add(number, 0, factor, 0);
  }
}

// Whether the digits below a place are more than half of it, or exactly half with an odd digit in that place.
static bool rounds_up(const Expansion *number, int32_t place) {
  if (digit_at(number, place - 1) != 5) return digit_at(number, place - 1) > 5;
  for (int32_t lower = 0; lower < place - 1; lower++) {
    if (number->digits[lower] != 0) return true;
  }
  return digit_at(number, place) % 2 == 1;
}

Sequence *string_append_fixed(Sequence *string, double value, int64_t digits, Site site) {
  if (digits < 0) panic_count(digits, site);
  if (digits > INT32_MAX) out_of_memory();
  if (!__builtin_isfinite(value)) return string_append_float(string, value);
  Expansion number;
  expand(&number, __builtin_fabs(value));
  int32_t lowest = number.fraction - (int32_t)digits;
  if (lowest > 0 && rounds_up(&number, lowest)) multiply_add(&number, lowest, 1, 1);
  if (__builtin_signbit(value)) string = string_append_byte(string, '-');
  for (int32_t place = number.count > number.fraction ? number.count - 1 : number.fraction; place >= lowest; place--) {
    if (place == number.fraction - 1) string = string_append_byte(string, '.');
    string = string_append_byte(string, '0' + digit_at(&number, place));
  }
  return string;
}
