// Building sums and formulas, and the interval that a sum lies in.
#include "check/prover.h"

const Formula TRUE_FORMULA = {.kind = FORMULA_AT_LEAST_ZERO};
const Formula FALSE_FORMULA = {.kind = FORMULA_AT_LEAST_ZERO, .sum = {.constant = -1}};

Sum unknown_sum(Arena *arena, Unknown unknown) {
  Term *term = arena_allocate(arena, sizeof(Term));
  *term = (Term){1, unknown};
  return (Sum){.count = 1, .terms = term};
}

// Without a 128-bit product, which WebAssembly would have to call a routine for.
static bool multiply_fits(int64_t a, int64_t b, int64_t *product) {
  bool is_small = a == (int32_t)a && b == (int32_t)b;
  if (!is_small && a != 1 && b != 1) return !__builtin_mul_overflow(a, b, product);
  *product = a * b;
  return true;
}

static bool add_product(int64_t a, int64_t factor, int64_t b, int64_t *result) {
  return factor == -1 ? !__builtin_sub_overflow(a, b, result)
                      : multiply_fits(factor, b, &b) && !__builtin_add_overflow(a, b, result);
}

bool add_scaled(Arena *arena, Sum a, int64_t factor, Sum b, Sum *result) {
  if (!add_product(a.constant, factor, b.constant, &a.constant)) return false;
  if (b.count == 0) {
    *result = a;
    return true;
  }
  Term *terms = arena_allocate(arena, (a.count + b.count) * sizeof(Term));
  uint32_t count = 0;
  for (uint32_t i = 0, j = 0; i < a.count || j < b.count;) {
    bool is_in_a = j == b.count || (i < a.count && a.terms[i].unknown <= b.terms[j].unknown);
    Term term = is_in_a ? a.terms[i++] : (Term){0, b.terms[j].unknown};
    if (j < b.count && b.terms[j].unknown == term.unknown &&
        !add_product(term.factor, factor, b.terms[j++].factor, &term.factor))
      return false;
    if (term.factor != 0) terms[count++] = term;
  }
  *result = (Sum){a.constant, count, terms};
  return true;
}

// An end that has left 64 bits stays lost, even if a later term would bring it back.
bool range_of_sum(Sum sum, const Interval *ranges, Interval *range) {
  Interval total = {sum.constant, sum.constant};
  bool has_low = true;
  bool has_high = true;
  for (const Term *term = sum.terms; term && term < sum.terms + sum.count; term++) {
    Interval own = ranges[term->unknown];
    if (has_no_end(own)) *(term->factor > 0 ? &has_high : &has_low) = false;
    has_low = has_low && add_product(total.low, term->factor, term->factor > 0 ? own.low : own.high, &total.low);
    has_high = has_high && add_product(total.high, term->factor, term->factor > 0 ? own.high : own.low, &total.high);
  }
  *range = (Interval){has_low ? total.low : INT64_MIN, has_high ? total.high : INT64_MAX};
  return has_low && has_high;
}

bool range_of_product(Interval left, Interval right, Interval *range) {
  Interval other;
  bool fits = range_of_sum((Sum){0, 1, &(Term){left.low, 0}}, &right, range);
  fits &= range_of_sum((Sum){0, 1, &(Term){left.high, 0}}, &right, &other);
  if (other.low < range->low) range->low = other.low;
  if (other.high > range->high) range->high = other.high;
  return fits;
}

static const Formula *new_formula(Arena *arena, Formula formula) { return arena_copy(arena, &formula, sizeof formula); }
static const Formula *truth(bool is_true) { return is_true ? &TRUE_FORMULA : &FALSE_FORMULA; }

const Formula *at_least_zero(Arena *arena, Sum sum) {
  return sum.count == 0 ? truth(sum.constant >= 0) : new_formula(arena, (Formula){FORMULA_AT_LEAST_ZERO, .sum = sum});
}

const Formula *is_zero_sum(Arena *arena, Sum sum) {
  return sum.count == 0 ? truth(sum.constant == 0) : new_formula(arena, (Formula){FORMULA_ZERO, .sum = sum});
}

const Formula *negation(Arena *arena, const Formula *formula) {
  if (formula == &TRUE_FORMULA || formula == &FALSE_FORMULA) return truth(formula == &FALSE_FORMULA);
  return formula->kind == FORMULA_NOT ? formula->left : new_formula(arena, (Formula){FORMULA_NOT, .left = formula});
}

static const Formula *connect(Arena *arena, FormulaKind kind, const Formula *left, const Formula *right) {
  const Formula *neutral = truth(kind == FORMULA_AND);
  const Formula *deciding = truth(kind != FORMULA_AND);
  if (left == neutral || right == deciding) return right;
  if (right == neutral || left == deciding) return left;
  return new_formula(arena, (Formula){kind, .left = left, .right = right});
}

const Formula *conjunction(Arena *arena, const Formula *left, const Formula *right) {
  return connect(arena, FORMULA_AND, left, right);
}

const Formula *disjunction(Arena *arena, const Formula *left, const Formula *right) {
  return connect(arena, FORMULA_OR, left, right);
}
