// The exact decimal digits of a binary number, by long multiplication.
#pragma once

#include "std/kernels/internal.h"

// A double, or a number halfway between two, has at most 309 digits before the point and 1075 after it, but never more
// than 1076 in all.
enum { MOST_DIGITS = 1076, FACTORS_AT_ONCE = 24 };

// The digits are stored lowest first, and the lowest `fraction` of them come after the point.
typedef struct {
  uint8_t digits[MOST_DIGITS];
  int32_t count, fraction;
} Expansion;

static inline uint8_t digit_at(const Expansion *number, int64_t place) {
  return place >= 0 && place < number->count ? number->digits[place] : 0;
}

// Multiplies the digits from a place upwards by `factor`, and adds `carry` to them.
static inline void multiply_add(Expansion *number, int32_t place, uint64_t factor, uint64_t carry) {
  for (; place < number->count || carry > 0; place++) {
    carry += digit_at(number, place) * factor;
    number->digits[place] = carry % 10;
    carry /= 10;
  }
  number->count = place;
}

// Halving is multiplying by five and moving the point.
static inline void expand(Expansion *number, Binary binary) {
  number->count = 0;
  number->fraction = binary.exponent < 0 ? -binary.exponent : 0;
  multiply_add(number, 0, 1, binary.significand);
  for (uint64_t left = magnitude_of(binary.exponent); left > 0;) {
    uint64_t factor = 1;
    for (uint32_t i = 0; i < FACTORS_AT_ONCE && left > 0; i++, left--) factor *= binary.exponent < 0 ? 5 : 2;
    multiply_add(number, 0, factor, 0);
  }
}
