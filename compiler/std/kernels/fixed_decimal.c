// Floats with a fixed number of digits after the point, rounded from their exact value.
#include "std/kernels/expansion.h"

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
  expand(&number, split_float(__builtin_fabs(value)));
  int32_t lowest = number.fraction - (int32_t)digits;
  if (lowest > 0 && rounds_up(&number, lowest)) multiply_add(&number, lowest, 1, 1);
  if (__builtin_signbit(value)) string = string_append_byte(string, '-');
  for (int32_t place = number.count > number.fraction ? number.count - 1 : number.fraction; place >= lowest; place--) {
    if (place == number.fraction - 1) string = string_append_byte(string, '.');
    string = string_append_byte(string, '0' + digit_at(&number, place));
  }
  return string;
}
