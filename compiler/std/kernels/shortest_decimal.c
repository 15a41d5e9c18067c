// The Schubfach method, after Raffaello Giulietti. Scale the interval of reals that round to the float by a power of
// ten that leaves it at least 1 and less than 10 wide. It then holds at most one multiple of ten, which is the
// shortest answer, and at least one of the two integers around the float.
#include "std/kernels/internal.h"

// Defines FIRST_POWER, POWER_STRIDE, STORED_POWERS and POWER_CORRECTIONS.
#include "generated/powers_of_ten.inc"

// Logarithms in fixed point, precise enough to give the exact floor over the range of a double.
enum { LOG10_OF_2 = 1262611, LOG10_OF_FOUR_THIRDS = 524031, LOG10_SHIFT = 22, LOG2_OF_10 = 1741647, LOG2_SHIFT = 19 };

// The upper 128 bits of a 192-bit product.
static Wide multiply_upper(Wide a, uint64_t b) {
  Wide product = multiply_wide(a.high, b);
  uint64_t carried = multiply_wide(a.low, b).high;
  product.low += carried;
  product.high += product.low < carried;
  return product;
}

// The leading 128 bits of ten to the `exponent`, plus one. A full table would add 10 KB to a program, so a power is
// rebuilt from a stored one below it, and two stored bits make up for what truncation lost.
static Wide power_of_ten(int32_t exponent) {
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
