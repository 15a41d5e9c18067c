// Answers the questions on standard input, one to a line of output. Both are lists of numbers:
//
//   question = steps wants_an_example count (low high)... count formula... count fact... goal
//   formula  = kind constant count (factor unknown)... | kind left right
//   answer   = verdict steps (unknown value)...
//
// A fact, a goal or an operand is the index of an earlier formula.
#include <stdio.h>

#include "check/prover.h"

static int64_t read_number(void) {
  long long number = 0;
  return scanf("%lld", &number) == 1 ? number : 0;
}

static Formula read_formula(Arena *arena, const Formula *earlier) {
  Formula formula = {.kind = (FormulaKind)read_number()};
  if (formula.kind != FORMULA_AT_LEAST_ZERO && formula.kind != FORMULA_ZERO) {
    formula.left = &earlier[read_number()];
    formula.right = &earlier[read_number()];
    return formula;
  }
  formula.sum.constant = read_number();
  formula.sum.count = read_number();
  Term *terms = arena_array(arena, Term, formula.sum.count);
  for (uint32_t i = 0; i < formula.sum.count; i++) {
    terms[i].factor = read_number();
    terms[i].unknown = read_number();
  }
  formula.sum.terms = terms;
  return formula;
}

static const Interval *read_ranges(Arena *arena) {
  uint32_t count = read_number();
  Interval *ranges = arena_array(arena, Interval, count);
  for (uint32_t i = 0; i < count; i++) {
    ranges[i].low = read_number();
    ranges[i].high = read_number();
  }
  return ranges;
}

// Its steps are zero at the end of the input.
static Question read_question(Arena *arena) {
  Question question = {.steps = read_number()};
  question.wants_an_example = read_number();
  question.ranges = read_ranges(arena);
  uint32_t count = read_number();
  Formula *formulas = arena_array(arena, Formula, count);
  for (uint32_t i = 0; i < count; i++) formulas[i] = read_formula(arena, formulas);
  question.fact_count = read_number();
  const Formula **facts = arena_array(arena, const Formula *, question.fact_count);
  for (uint32_t i = 0; i < question.fact_count; i++) facts[i] = &formulas[read_number()];
  question.facts = facts;
  question.goal = &formulas[read_number()];
  return question;
}

int main(void) {
  Arena arena = {0};
  for (Question question = read_question(&arena); question.steps > 0; question = read_question(&arena)) {
    Answer answer = prove(&arena, &question);
    printf("%d %u", answer.verdict, answer.steps);
    vector_for (assignment, &answer.example) printf(" %u %lld", assignment->unknown, (long long)assignment->value);
    printf("\n");
    arena_free(&arena);
  }
  arena_free(&arena);
  return 0;
}
