// Linear integer arithmetic: sums, formulas over them, and a prover. It knows nothing of programs.
#pragma once

#include "base/base.h"

// Stands for an integer, of 64 bits unless its range has no end. All arithmetic here is exact, and never wraps.
typedef uint32_t Unknown;

// Sums of 64-bit unknowns need more than 64 bits. The alignment is that of an arena.
typedef __int128 Wide __attribute__((aligned(8)));

typedef struct {
  int64_t low, high;
} Interval;

#define ANY_INTEGER ((Interval){INT64_MIN, INT64_MAX})

// A size is erased, so nothing keeps it within 64 bits. Only the range of an unknown can be like this, never a result.
#define ANY_NATURAL ((Interval){0, INT64_MIN})
static inline bool has_no_end(Interval range) { return range.high == INT64_MIN && range.low >= 0; }
static inline Interval within_64_bits(Interval range) {
  return (Interval){range.low, has_no_end(range) ? INT64_MAX : range.high};
}

typedef struct {
  int64_t factor; // never zero
  Unknown unknown;
} Term;

typedef struct {
  int64_t constant;
  uint32_t count;
  const Term *terms; // in order of unknown
} Sum;

typedef enum { FORMULA_AT_LEAST_ZERO, FORMULA_ZERO, FORMULA_NOT, FORMULA_AND, FORMULA_OR } FormulaKind;

// Formulas may share parts. Truth and falsehood are comparisons of constants.
typedef struct Formula {
  FormulaKind kind;
  union {
    Sum sum;
    struct {
      const struct Formula *left, *right; // NOT has only the first
    };
  };
} Formula;

static inline bool is_comparison(const Formula *formula) { return formula->kind <= FORMULA_ZERO; }

// linear.c
extern const Formula TRUE_FORMULA, FALSE_FORMULA;
static inline Sum constant_sum(int64_t constant) { return (Sum){.constant = constant}; }
static inline uint64_t factor_size(int64_t factor) { return factor < 0 ? -(uint64_t)factor : (uint64_t)factor; }
Sum unknown_sum(Arena *arena, Unknown unknown);
// a + factor * b. False if a number in it would not fit.
bool add_scaled(Arena *arena, Sum a, int64_t factor, Sum b, Sum *result);
bool range_of_product(Interval left, Interval right, Interval *range);
// False, with the ends cut off at those of 64 bits, if the sum may lie beyond them.
bool range_of_sum(Sum sum, const Interval *ranges, Interval *range);
// These give one of the two constant formulas wherever their operands decide it.
const Formula *at_least_zero(Arena *arena, Sum sum);
const Formula *is_zero_sum(Arena *arena, Sum sum);
const Formula *negation(Arena *arena, const Formula *formula);
const Formula *conjunction(Arena *arena, const Formula *left, const Formula *right);
const Formula *disjunction(Arena *arena, const Formula *left, const Formula *right);

typedef struct {
  const Interval *ranges; // by unknown. A question costs nothing for those that it does not mention.
  const Formula *const *facts;
  uint32_t fact_count;
  const Formula *goal;
  uint32_t steps;        // how much work it is worth
  bool wants_an_example; // without it, only the facts that are linked to the goal by their unknowns are looked at
} Question;

typedef struct {
  Unknown unknown;
  int64_t value;
} Assignment;

typedef enum { UNDECIDED, PROVED, REFUTED } Verdict;

typedef struct {
  Verdict verdict;
  uint32_t steps; // that it took
  // If it is refuted and one was wanted: a value for each unknown that is mentioned, as near zero as is easy to
  // find, that satisfies the ranges and the facts but not the goal.
  Vector(Assignment) example;
} Answer;

// prover.c: whether the goal follows from the ranges and the facts. Only the example is left in the arena.
Answer prove(Arena *arena, const Question *question);
