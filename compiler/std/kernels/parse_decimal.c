// Reading a float from decimal text.
#include <math.h>
#include <stdlib.h>

#include "std/kernels/expansion.h"
#include "std/kernels/powers_of_ten.h"

enum { EXACT_BITS = 53, LARGEST_EXACT_POWER = 22, LARGEST_NORMAL_POWER = 307 };
// A number whose first digit stands for a power of ten beyond these is zero or infinite as a double.
enum { SMALLEST_POWER = -325, LARGEST_POWER = 308 };

// Seventeen digits tell any two doubles apart.
static const uint64_t TOO_MANY_DIGITS = 100000000000000000;

typedef struct {
  const uint8_t *next, *end;
} Reader;

static bool accept(Reader *reader, uint8_t wanted) {
  if (reader->next == reader->end || *reader->next != wanted) return false;
  reader->next++;
  return true;
}

static bool read_is_negative(Reader *reader) { return !accept(reader, '+') && accept(reader, '-'); }

// Appends digits to a number, which stops growing once it has too many. Returns how many were read.
static int32_t read_digits(Reader *reader, uint64_t *number) {
  const uint8_t *start = reader->next;
  for (; reader->next < reader->end && *reader->next >= '0' && *reader->next <= '9'; reader->next++) {
    if (*number < TOO_MANY_DIGITS) *number = *number * 10 + (*reader->next - '0');
  }
  return reader->next - start;
}

// Both operands are exact, so the one operation rounds correctly.
static double convert_exactly(Decimal decimal) {
  double power = 1;
  for (int32_t i = abs(decimal.exponent); i > 0; i--) power *= 10;
  return decimal.exponent < 0 ? (double)decimal.digits / power : (double)decimal.digits * power;
}

// The leading 128 bits of the product are off by at most one. That settles the rounding unless they are that close
// to halfway between two doubles.
static double convert_approximately(Decimal decimal, bool *is_settled) {
  int32_t zeros = __builtin_clzll(decimal.digits);
  Wide product = multiply_upper(power_of_ten(decimal.exponent), decimal.digits << zeros);
  uint64_t half = 1ULL << (63 - EXACT_BITS - __builtin_clzll(product.high));
  uint64_t dropped = product.high & (2 * half - 1);
  if ((dropped == half && product.low <= 1) || (dropped == half - 1 && product.low == UINT64_MAX)) *is_settled = false;
  // The lowest bit stands for the low word, so that the conversion sees no tie.
  return scalbn((double)(product.high | 1), (decimal.exponent * LOG2_OF_10 >> LOG2_SHIFT) + 1 - zeros);
}

// Whether a number is nearer to the double after this one. Its first digit is not zero, and stands for ten to the
// `power`.
static bool lies_beyond(Reader digits, int32_t power, double candidate) {
  Binary binary = split_float(candidate);
  Expansion halfway;
  expand(&halfway, (Binary){2 * binary.significand + 1, binary.exponent - 1});
  int64_t place = power + halfway.fraction;
  if (place != halfway.count - 1) return place >= halfway.count;
  for (; place >= 0 || digits.next < digits.end; place--) {
    accept(&digits, '.');
    uint8_t digit = digits.next < digits.end ? *digits.next++ - '0' : 0;
    if (digit != digit_at(&halfway, place)) return digit > digit_at(&halfway, place);
  }
  return binary.significand % 2 == 1;
}

// Steps up from just below an estimate, which is off by at most three doubles.
static double settle(Reader digits, int32_t power, double estimate) {
  int64_t bits = (int64_t)load_word((const uint8_t *)&estimate) - 3;
  if (bits < 0) bits = 0;
  while (isfinite(float_from_bits(bits)) && lies_beyond(digits, power, float_from_bits(bits))) bits++;
  return float_from_bits(bits);
}

// The text is the digits and the point, and its last digit stands for ten to the `exponent`.
static double convert_slowly(Reader text, uint64_t leading, int64_t exponent) {
  while (*text.next == '0' || *text.next == '.') text.next++;
  int64_t power = exponent - 1;
  for (const uint8_t *next = text.next; next < text.end; next++) power += *next != '.';
  if (power < SMALLEST_POWER || power > LARGEST_POWER) return power < 0 ? 0 : INFINITY;
  Decimal decimal = {leading, (int32_t)power};
  for (uint64_t rest = leading; rest >= 10; rest /= 10) decimal.exponent--;
  // The table of powers stops short of the smallest numbers.
  double scale = 1;
  if (decimal.exponent < -LARGEST_NORMAL_POWER) {
    decimal.exponent += 40;
    scale = 1e-40;
  }
  return settle(text, (int32_t)power, convert_approximately(decimal, &(bool){0}) * scale);
}

// Nearly every number that people write has few enough digits to be settled without a second look at them.
static double convert(Reader text, uint64_t digits, int64_t exponent) {
  if (digits == 0) return 0;
  if (digits < TOO_MANY_DIGITS && magnitude_of(exponent) <= LARGEST_NORMAL_POWER) {
    Decimal decimal = {digits, (int32_t)exponent};
    if (digits >> EXACT_BITS == 0 && magnitude_of(exponent) <= LARGEST_EXACT_POWER) return convert_exactly(decimal);
    bool is_settled = true;
    double value = convert_approximately(decimal, &is_settled);
    if (is_settled) return value;
  }
  return convert_slowly(text, digits, exponent);
}

// number = [sign] (digits ["." [digits]] | "." digits) [("e" | "E") [sign] digits]
double decimal_to_float(const Sequence *text) {
  Reader reader = {text->elements, text->elements + text->length};
  bool is_negative = read_is_negative(&reader);
  const uint8_t *start = reader.next;
  uint64_t digits = 0;
  int32_t whole_count = read_digits(&reader, &digits);
  int32_t fraction_count = accept(&reader, '.') ? read_digits(&reader, &digits) : 0;
  if (whole_count + fraction_count == 0) return NAN;
  Reader written_digits = {start, reader.next};
  int64_t exponent = -fraction_count;
  if (accept(&reader, 'e') || accept(&reader, 'E')) {
    bool is_small = read_is_negative(&reader);
    uint64_t written = 0;
    if (read_digits(&reader, &written) == 0) return NAN;
    exponent += is_small ? -(int64_t)written : (int64_t)written;
  }
  if (reader.next != reader.end) return NAN;
  double magnitude = convert(written_digits, digits, exponent);
  return is_negative ? -magnitude : magnitude;
}
