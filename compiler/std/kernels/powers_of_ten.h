// Scaling by powers of ten in 128 bits, for printing floats and for reading them.
#pragma once

#include "std/kernels/internal.h"

// Defines FIRST_POWER, POWER_STRIDE, STORED_POWERS and POWER_CORRECTIONS.
#include "generated/powers_of_ten.inc"

// Logarithms in fixed point, precise enough to give the exact floor over the range of a double.
enum { LOG10_OF_2 = 1262611, LOG10_OF_FOUR_THIRDS = 524031, LOG10_SHIFT = 22, LOG2_OF_10 = 1741647, LOG2_SHIFT = 19 };

// The upper 128 bits of a 192-bit product.
static inline Wide multiply_upper(Wide a, uint64_t b) {
  Wide product = multiply_wide(a.high, b);
  uint64_t carried = multiply_wide(a.low, b).high;
  product.low += carried;
  product.high += product.low < carried;
  return product;
}

// The leading 128 bits of ten to the `exponent`, plus one. A full table would add 10 KB to a program, so a power is
// rebuilt from a stored one below it, and two stored bits make up for what truncation lost.
static inline Wide power_of_ten(int32_t exponent) {
  uint32_t index = exponent - FIRST_POWER;
  uint64_t factor = 1;
  for (uint32_t i = index % POWER_STRIDE; i > 0; i--) factor *= 5;
  Wide power = multiply_upper(STORED_POWERS[index / POWER_STRIDE], factor << __builtin_clzll(factor));
  if (power.high >> 63 == 0) power = (Wide){power.high << 1 | power.low >> 63, power.low << 1};
  uint64_t correction = 1 + (POWER_CORRECTIONS[index / 4] >> (index % 4 * 2) & 3);
  power.low += correction;
  power.high += power.low < correction;
  return power;
}
