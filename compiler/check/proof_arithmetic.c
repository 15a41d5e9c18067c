// What is known of the result of an operation on Ints. One that would overflow panics, so any result is exact.
#include "check/proof.h"

enum { MOST_TERMS = 4, MOST_TERMS_WHEN_CLOSE = 32, BITS = 64 };

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t greatest(int64_t a, int64_t b) { return a > b ? a : b; }

// A constant that would not fit stays exact, as an unknown that has only one value. Nothing can be done for a factor.
Sum plus(Proof *p, Sum a, int64_t factor, Sum b) {
  if (add_scaled(p->arena, a, factor, b, &a)) return a;
  Sum constant = add_unknown(p, (Interval){b.constant, b.constant});
  b.constant = 0;
  if (add_scaled(p->arena, a, factor, b, &a) && add_scaled(p->arena, a, factor, constant, &a)) return a;
  p->lost_sums++;
  return new_unknown(p, ANY_INTEGER);
}

const Formula *compare(Proof *p, TokenKind comparison, Sum a, Sum b) {
  bool is_less = comparison == TOKEN_LESS || comparison == TOKEN_LESS_EQUAL;
  uint32_t lost_sums = p->lost_sums;
  Sum difference = plus(p, is_less ? b : a, -1, is_less ? a : b);
  if (comparison == TOKEN_LESS || comparison == TOKEN_GREATER) difference = plus(p, difference, -1, constant_sum(1));
  if (p->lost_sums != lost_sums) return truth_of(p, new_symbolic(p));
  if (comparison == TOKEN_EQUAL_EQUAL) return is_zero_sum(p->arena, difference);
  return comparison == TOKEN_BANG_EQUAL ? negation(p->arena, is_zero_sum(p->arena, difference))
                                        : at_least_zero(p->arena, difference);
}

const Formula *is_between(Proof *p, Sum low, Sum value, Sum high) {
  const Formula *is_above = compare(p, TOKEN_LESS_EQUAL, low, value);
  return conjunction(p->arena, is_above, compare(p, TOKEN_LESS_EQUAL, value, high));
}

static const Formula *implication(Proof *p, const Formula *a, const Formula *b) {
  return disjunction(p->arena, negation(p->arena, a), b);
}

// `false` is less than `true`.
const Formula *compare_truths(Proof *p, TokenKind comparison, Symbolic *left, Symbolic *right) {
  const Formula *a = truth_of(p, left);
  const Formula *b = truth_of(p, right);
  if (comparison == TOKEN_EQUAL_EQUAL || comparison == TOKEN_BANG_EQUAL) {
    const Formula *are_equal = conjunction(p->arena, implication(p, a, b), implication(p, b, a));
    return comparison == TOKEN_EQUAL_EQUAL ? are_equal : negation(p->arena, are_equal);
  }
  bool is_less = comparison == TOKEN_LESS || comparison == TOKEN_LESS_EQUAL;
  bool is_strict = comparison == TOKEN_LESS || comparison == TOKEN_GREATER;
  return (is_strict ? conjunction : disjunction)(p->arena, negation(p->arena, is_less ? a : b), is_less ? b : a);
}

static Sum linear_result(Proof *p, Sum a, int64_t factor, Sum b, bool *cannot_fail) {
  uint32_t lost_sums = p->lost_sums;
  Sum sum = plus(p, a, factor, b);
  Interval range;
  *cannot_fail = range_of_sum(sum, p->ranges.items, &range) && p->lost_sums == lost_sums;
  if (sum.count <= (p->is_close ? MOST_TERMS_WHEN_CLOSE : MOST_TERMS)) return sum;
  Sum result = new_unknown(p, range);
  if (p->is_close) assume_fact(p, compare(p, TOKEN_EQUAL_EQUAL, result, sum));
  return result;
}

// An operand lies within 64 bits even where its sum seems not to.
static Sum sum_of_values(Proof *p, Sum a, int64_t sign, Sum b, bool *cannot_fail) {
  Sum result = linear_result(p, a, sign, b, cannot_fail);
  if (*cannot_fail) return result;
  Interval ranges[] = {range_of(p, a), range_of(p, b)};
  Interval range;
  *cannot_fail = range_of_sum((Sum){0, 2, (Term[]){{1, 0}, {sign, 1}}}, ranges, &range);
  return result;
}

static Sum product(Proof *p, Sum a, Sum b, bool *cannot_fail) {
  if (a.count == 0 || b.count == 0)
    return linear_result(p, constant_sum(0), (a.count == 0 ? a : b).constant, a.count == 0 ? b : a, cannot_fail);
  Interval range;
  *cannot_fail = range_of_product(range_of(p, a), range_of(p, b), &range);
  if (a.terms == b.terms && a.constant == b.constant) range.low = greatest(range.low, 0);
  return new_unknown(p, range);
}

// The remainder has the sign of what is divided.
static const Formula *is_remainder_of(Proof *p, Sum remainder, Sum a, Sum largest) {
  const Sum zero = constant_sum(0);
  const Formula *upwards = is_between(p, zero, remainder, largest);
  if (range_of(p, a).low >= 0) return upwards;
  const Formula *is_natural = at_least_zero(p->arena, a);
  return disjunction(p->arena, conjunction(p->arena, is_natural, upwards),
                     conjunction(p->arena, negation(p->arena, is_natural),
                                 is_between(p, plus(p, zero, -1, largest), remainder, zero)));
}

// The quotient of a sum beyond 64 bits may be beyond them too, in either direction.
static Sum wide_quotient(Proof *p, Interval dividend) {
  Sum quotient = add_unknown(p, ANY_NATURAL);
  return dividend.low >= 0 ? quotient : plus(p, quotient, -1, add_unknown(p, ANY_NATURAL));
}

static Sum divide_by_constant(Proof *p, Sum a, int64_t divisor, bool is_remainder, bool is_wide) {
  Interval range = range_of(p, a);
  if (a.count == 0) return constant_sum(is_remainder ? a.constant % divisor : a.constant / divisor);
  Interval remainders = {greatest(least(range.low, 0), 1 - divisor), least(greatest(range.high, 0), divisor - 1)};
  if (is_remainder && !p->is_close) return new_unknown(p, remainders);
  Sum quotient =
      is_wide ? wide_quotient(p, range) : new_unknown(p, (Interval){range.low / divisor, range.high / divisor});
  Sum rest = plus(p, a, -divisor, quotient);
  if (p->is_close || range.low >= 0) assume_fact(p, is_remainder_of(p, rest, a, constant_sum(divisor - 1)));
  if (!is_remainder) return quotient;
  Sum remainder = new_unknown(p, remainders);
  assume_fact(p, compare(p, TOKEN_EQUAL_EQUAL, remainder, rest));
  return remainder;
}

Sum divide_exactly(Proof *p, Sum a, int64_t divisor, bool is_remainder) {
  return divide_by_constant(p, a, divisor, is_remainder, !range_of_sum(a, p->ranges.items, &(Interval){0}));
}

static Sum divide_by_variable(Proof *p, Sum a, Sum b, bool is_remainder) {
  Interval left = range_of(p, a);
  Interval right = range_of(p, b);
  bool is_natural = left.low >= 0 && (is_remainder || right.low > 0);
  Sum result = new_unknown(p, is_natural ? (Interval){0, left.high} : ANY_INTEGER);
  if (is_natural && !is_remainder) assume_fact(p, compare(p, TOKEN_LESS_EQUAL, result, a));
  if (is_remainder && (p->is_close || (is_natural && right.low > 0)))
    assume_fact(p, implication(p, right.low > 0 ? &TRUE_FORMULA : at_least_zero(p->arena, b),
                               is_remainder_of(p, result, a, plus(p, b, -1, constant_sum(1)))));
  return result;
}

// Only the smallest Int, divided by -1, overflows.
static Sum division(Proof *p, Sum a, Sum b, bool is_remainder, bool *cannot_fail) {
  *cannot_fail = b.count == 0 && b.constant > 0;
  if (*cannot_fail) return divide_by_constant(p, a, b.constant, is_remainder, false);
  const Formula *is_defined = negation(p->arena, is_zero_sum(p->arena, b));
  *cannot_fail =
      holds(p, is_defined) && (is_remainder || range_of(p, a).low > INT64_MIN || holds(p, at_least_zero(p->arena, b)));
  assume_fact(p, is_defined);
  return divide_by_variable(p, a, b, is_remainder);
}

static Sum shift(Proof *p, Sum a, Sum b, bool is_left, bool *cannot_fail) {
  Interval range = range_of(p, a);
  Interval count = range_of(p, b);
  *cannot_fail = count.low >= 0 && count.high < BITS;
  bool is_known = *cannot_fail && b.count == 0 && b.constant < BITS - 1;
  if (is_left) {
    bool loses_nothing = *cannot_fail && range.low >= 0 && range.high <= INT64_MAX >> count.high;
    if (loses_nothing && is_known) return plus(p, constant_sum(0), (int64_t)1 << b.constant, a);
    return new_unknown(p, loses_nothing ? (Interval){range.low << count.low, range.high << count.high} : ANY_INTEGER);
  }
  if (is_known && range.low >= 0) return divide_by_constant(p, a, (int64_t)1 << b.constant, false, false);
  if (is_known) return new_unknown(p, (Interval){range.low >> b.constant, range.high >> b.constant});
  return new_unknown(p, (Interval){least(range.low, 0), greatest(range.high, 0)});
}

static Sum bitwise(Proof *p, Sum a, Sum b, bool is_and) {
  Interval left = range_of(p, a);
  Interval right = range_of(p, b);
  if (is_and && (left.low >= 0 || right.low >= 0)) {
    Sum result = new_unknown(
        p, (Interval){0, least(left.low >= 0 ? left.high : INT64_MAX, right.low >= 0 ? right.high : INT64_MAX)});
    assume_fact(p, compare(p, TOKEN_LESS_EQUAL, result, right.low >= 0 ? b : a));
    return result;
  }
  if (left.low < 0 || right.low < 0) return new_unknown(p, ANY_INTEGER);
  return new_unknown(p,
                     (Interval){0, (int64_t)(UINT64_MAX >> __builtin_clzll((uint64_t)(left.high | right.high | 1)))});
}

Sum calculate(Proof *p, TokenKind operation, Sum a, Sum b, bool *cannot_fail) {
  *cannot_fail = true;
  if (operation == TOKEN_PLUS || operation == TOKEN_MINUS)
    return sum_of_values(p, a, operation == TOKEN_PLUS ? 1 : -1, b, cannot_fail);
  if (operation == TOKEN_STAR) return product(p, a, b, cannot_fail);
  if (operation == TOKEN_SLASH || operation == TOKEN_PERCENT)
    return division(p, a, b, operation == TOKEN_PERCENT, cannot_fail);
  if (operation == TOKEN_LESS_LESS || operation == TOKEN_GREATER_GREATER)
    return shift(p, a, b, operation == TOKEN_LESS_LESS, cannot_fail);
  return bitwise(p, a, b, operation == TOKEN_AMPERSAND);
}

Sum extreme_of(Proof *p, Sum a, Sum b, bool is_largest) {
  int64_t (*choose)(int64_t, int64_t) = is_largest ? greatest : least;
  TokenKind comparison = is_largest ? TOKEN_GREATER_EQUAL : TOKEN_LESS_EQUAL;
  Interval left = range_of(p, a);
  Interval right = range_of(p, b);
  Sum result = new_unknown(p, (Interval){choose(left.low, right.low), choose(left.high, right.high)});
  assume_fact(p, compare(p, comparison, result, a));
  assume_fact(p, compare(p, comparison, result, b));
  if (!p->is_close) return result;
  const Formula *is_first = compare(p, TOKEN_EQUAL_EQUAL, result, a);
  assume_fact(p, disjunction(p->arena, is_first, compare(p, TOKEN_EQUAL_EQUAL, result, b)));
  return result;
}
