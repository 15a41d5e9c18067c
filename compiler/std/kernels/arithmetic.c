// Checked operations that are too long to write out at each use.
#include "std/kernels/internal.h"

ALWAYS_INLINE int64_t truncate(double value, Site site, bool catches) {
  if (!(value >= -0x1p63 && value < 0x1p63)) return FAIL(panic_message, "the Float does not fit in an Int", site);
  return (int64_t)value;
}

int64_t float_to_int(double value, Site site) { return truncate(value, site, false); }
int64_t catching_float_to_int(double value, Site site) { return truncate(value, site, true); }
