// Exact arithmetic on wide numbers and on rows. A result that does not fit makes the solver give up.
#include "check/solver.h"

// Numbers stay below 2 to this power, so that adding two of them cannot overflow.
enum { WIDEST = 125 };

static uint32_t bit_length(Wide value) {
  if (value < 0) value = -value;
  uint64_t high = (uint64_t)(value >> 64);
  return high ? 128 - __builtin_clzll(high) : 64 - __builtin_clzll((uint64_t)value | 1);
}

Wide plus_product(Solver *solver, Wide start, int64_t factor, Wide value) {
  // WebAssembly calls a routine for a wide product, so the usual cases do without one.
  if (factor == (int32_t)factor && value == (int32_t)value) return start + factor * (int64_t)value;
  if (bit_length(start) < WIDEST && bit_length(factor) + bit_length(value) < WIDEST) return start + factor * value;
  solver->gave_up = true;
  return 0;
}

Wide floor_quotient(Wide dividend, uint64_t divisor) {
  if (divisor == 1) return dividend;
  // Complementing a negative number before and after makes the division round down.
  unsigned __int128 size = dividend < 0 ? ~dividend : dividend;
  Wide quotient = size >> 64 ? (Wide)(size / divisor) : (Wide)((uint64_t)size / divisor);
  return dividend < 0 ? ~quotient : quotient;
}

uint64_t common_divisor(const Term *terms, uint32_t count) {
  uint64_t divisor = count > 0 ? factor_size(terms[0].factor) : 1;
  for (uint32_t i = 1; i < count && divisor != 1; i++) {
    for (uint64_t other = factor_size(terms[i].factor); other != 0;) {
      uint64_t remainder = divisor % other;
      divisor = other;
      other = remainder;
    }
  }
  return divisor;
}

Wide value_of_row(Solver *solver, const Row *row) {
  Wide total = row->constant;
  spend(solver, row->count);
  for (uint32_t i = 0; i < row->count; i++) {
    total = plus_product(solver, total, row->terms[i].factor, solver->values[row->terms[i].unknown]);
  }
  return total;
}

int64_t factor_in_row(const Row *row, uint32_t variable) {
  for (uint32_t i = 0; i < row->count; i++) {
    if (row->terms[i].unknown == variable) return row->terms[i].factor;
  }
  return 0;
}

Row combine_rows(Solver *solver, Arena *arena, int64_t a_factor, const Row *a, int64_t b_factor, const Row *b) {
  Term *terms = arena_allocate(arena, (a->count + b->count) * sizeof(Term));
  Row row = {.terms = terms, .reasons = a->reasons | b->reasons};
  row.constant = plus_product(solver, plus_product(solver, 0, a_factor, a->constant), b_factor, b->constant);
  spend(solver, 1 + a->count + b->count);
  for (uint32_t i = 0, j = 0; i < a->count || j < b->count;) {
    uint32_t next_in_a = i < a->count ? a->terms[i].unknown : UINT32_MAX;
    uint32_t next_in_b = j < b->count ? b->terms[j].unknown : UINT32_MAX;
    Wide factor = 0;
    if (next_in_a <= next_in_b) factor = plus_product(solver, factor, a_factor, a->terms[i++].factor);
    if (next_in_b <= next_in_a) factor = plus_product(solver, factor, b_factor, b->terms[j++].factor);
    // Every factor must be safe to negate.
    if (factor > INT64_MAX || factor < -INT64_MAX)
      solver->gave_up = true;
    else if (factor != 0)
      terms[row.count++] = (Term){(int64_t)factor, next_in_a < next_in_b ? next_in_a : next_in_b};
  }
  return row;
}

// The row must own its terms, as one from `combine_rows` does.
void reduce_row(Row *row) {
  uint64_t divisor = common_divisor(row->terms, row->count);
  if (divisor == 1) return;
  for (uint32_t i = 0; i < row->count; i++) ((Term *)row->terms)[i].factor /= (int64_t)divisor;
  row->constant = floor_quotient(row->constant, divisor);
}
