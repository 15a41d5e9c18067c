// Checked operations that are too long to write out at each use.
#include "std/kernels/internal.h"

ALWAYS_INLINE int64_t multiply(int64_t a, int64_t b, Site site, bool catches) {
  Wide product = multiply_wide(magnitude_of(a), magnitude_of(b));
  uint64_t largest = (uint64_t)INT64_MAX + ((a < 0) != (b < 0));
  if (product.high != 0 || product.low > largest) return FAIL(panic_overflow, site);
  return a * b;
}

int64_t multiply_checked(int64_t a, int64_t b, Site site) { return multiply(a, b, site, false); }
int64_t catching_multiply_checked(int64_t a, int64_t b, Site site) { return multiply(a, b, site, true); }

ALWAYS_INLINE int64_t truncate(double value, Site site, bool catches) {
  if (!(value >= -0x1p63 && value < 0x1p63)) return FAIL(panic_message, "the Float does not fit in an Int", site);
  return (int64_t)value;
}

int64_t float_to_int(double value, Site site) { return truncate(value, site, false); }
int64_t catching_float_to_int(double value, Site site) { return truncate(value, site, true); }
