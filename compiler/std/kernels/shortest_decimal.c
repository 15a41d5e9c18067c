// The Schubfach method, after Raffaello Giulietti. Scale the interval of reals that round to the float by a power of
// ten that leaves it at least 1 and less than 10 wide. It then holds at most one multiple of ten, which is the
// shortest answer, and at least one of the two integers around the float.
#include "std/kernels/powers_of_ten.h"

// The product's whole part, made odd if there is a fraction, so that comparing it with an even number is exact.
OUT_OF_LINE static uint64_t scale(uint64_t power_high, uint64_t power_low, uint64_t value) {
  Wide product = multiply_upper((Wide){power_high, power_low}, value);
  return product.high | (product.low > 1);
}

// The three arguments count quarters, and both bounds are inside the interval.
static uint64_t shortest_between(uint64_t lower, uint64_t middle, uint64_t upper) {
  uint64_t below = middle / 4;
  uint64_t tens = below / 10 * 10;
  if (tens > 0 && lower <= 4 * tens) return tens;
  if (tens > 0 && 4 * (tens + 10) <= upper) return tens + 10;
  if (4 * below < lower) return below + 1;
  if (4 * (below + 1) > upper) return below;
  uint64_t halfway = 4 * below + 2;
  return below + (middle > halfway || (middle == halfway && below % 2 == 1));
}

Decimal shortest_decimal(double value) {
  Binary binary = split_float(value);
  uint64_t quarters = 4 * binary.significand;
  int32_t binary_exponent = binary.exponent;

  // Below a power of two, the floats are twice as dense.
  bool is_lopsided = binary.significand == 1ULL << FRACTION_BITS && binary_exponent > 1 - EXPONENT_BIAS;
  int32_t exponent = (binary_exponent * LOG10_OF_2 - (is_lopsided ? LOG10_OF_FOUR_THIRDS : 0)) >> LOG10_SHIFT;
  int32_t shift = binary_exponent + (-exponent * LOG2_OF_10 >> LOG2_SHIFT) + 1;
  Wide power = power_of_ten(-exponent);

  // A tie reads back as the even float, so an odd one does not own the ends of its interval.
  uint64_t is_odd = binary.significand % 2;
  uint64_t lower = scale(power.high, power.low, (quarters - 2 + is_lopsided) << shift) + is_odd;
  uint64_t middle = scale(power.high, power.low, quarters << shift);
  uint64_t upper = scale(power.high, power.low, (quarters + 2) << shift) - is_odd;
  return (Decimal){shortest_between(lower, middle, upper), exponent};
}
