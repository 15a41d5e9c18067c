// The bits of a float that the compiler has computed.
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

// Machines disagree on the bits of a NaN, and the output must not depend on the machine that compiles it.
static inline int64_t portable_bits(double value) {
  int64_t bits = 0x7FF8000000000000;
  if (!isnan(value)) memcpy(&bits, &value, sizeof bits);
  return bits;
}
