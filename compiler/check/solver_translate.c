// Turns formulas into gates. Afterwards there are only conjunctions, negation and bounds on single variables.
#include "check/solver.h"

static Literal add_gate(Solver *solver, Gate gate) {
  vector_push(solver->arena, &solver->gates, gate);
  return (solver->gates.count - 1) * 2;
}

static Literal both(Solver *solver, Literal left, Literal right) {
  return add_gate(solver, (Gate){.is_conjunction = true, .left = left, .right = right});
}

static Literal at_least(Solver *solver, uint32_t variable, Wide threshold) {
  return add_gate(solver, (Gate){.variable = variable, .threshold = threshold});
}

void start_translation(Solver *solver) {
  enum { USUAL_COUNT = 16 };
  vector_reserve(solver->arena, &solver->variables, USUAL_COUNT);
  vector_reserve(solver->arena, &solver->gates, USUAL_COUNT);
  vector_reserve(solver->arena, &solver->comparisons, USUAL_COUNT);
  // The first gate stands for truth, and is never evaluated.
  both(solver, TRUE_LITERAL, TRUE_LITERAL);
}

static uint32_t variable_of_unknown(Solver *solver, Unknown unknown) {
  uint32_t *slot = map_slot(solver->arena, &solver->translated, unknown_key(unknown));
  if (*slot == 0) {
    Interval range = solver->ranges[unknown];
    Wide upper = has_no_end(range) ? NO_BOUND : -(Wide)range.high;
    if (range.low > -upper) solver->conflict = GIVEN;
    vector_push(solver->arena, &solver->variables,
                (Variable){.unknown = unknown, .bounds = {{range.low, GIVEN}, {upper, GIVEN}}});
    *slot = solver->variables.count;
  }
  return *slot - 1;
}

static bool has_terms(const Variable *variable, const Term *terms, uint32_t count) {
  if (variable->count != count) return false;
  for (uint32_t i = 0; i < count; i++) {
    if (variable->terms[i].unknown != terms[i].unknown || variable->terms[i].factor != terms[i].factor) return false;
  }
  return true;
}

static uint32_t variable_of_terms(Solver *solver, const Term *terms, uint32_t count) {
  if (count == 1) return terms[0].unknown;
  uint64_t hash = 0;
  for (uint32_t i = 0; i < count; i++) hash = hash_step(hash + terms[i].unknown, terms[i].factor);
  for (;; hash++) {
    uint32_t *slot = map_slot(solver->arena, &solver->sums, hash);
    if (*slot == 0) {
      vector_push(solver->arena, &solver->variables,
                  (Variable){terms, count, .bounds = {{NO_BOUND, GIVEN}, {NO_BOUND, GIVEN}}});
      *slot = solver->variables.count;
    }
    if (has_terms(&solver->variables.items[*slot - 1], terms, count)) return *slot - 1;
  }
}

// The terms over variables, in order, with each factor divided by `divisor` and the first made positive.
static Term *normal_terms(Solver *solver, Sum sum, uint64_t divisor) {
  Term *terms = arena_allocate(solver->arena, sum.count * sizeof(Term));
  for (uint32_t i = 0; i < sum.count; i++) {
    Wide factor = floor_quotient(sum.terms[i].factor, divisor);
    if (sum.terms[0].factor < 0) factor = -factor;
    if (factor > INT64_MAX || factor < -INT64_MAX) solver->gave_up = true;
    uint32_t variable = variable_of_unknown(solver, sum.terms[i].unknown);
    uint32_t place = i;
    for (; place > 0 && terms[place - 1].unknown > variable && spend(solver, 1); place--)
      terms[place] = terms[place - 1];
    terms[place] = (Term){(int64_t)factor, variable};
  }
  return terms;
}

static bool comparison_holds(const Formula *formula, Wide value) {
  return formula->kind == FORMULA_ZERO ? value == 0 : value >= 0;
}

// `6x - 4y + 3 >= 0` becomes `v >= -1`, where v is `3x - 2y`.
static Literal translate_comparison(Solver *solver, const Formula *formula) {
  Sum sum = formula->sum;
  if (sum.count == 0) return comparison_holds(formula, sum.constant) ? TRUE_LITERAL : FALSE_LITERAL;
  spend(solver, sum.count);
  uint64_t divisor = common_divisor(sum.terms, sum.count);
  uint32_t variable = variable_of_terms(solver, normal_terms(solver, sum, divisor), sum.count);
  Wide constant = floor_quotient(sum.constant, divisor);
  bool is_negated = sum.terms[0].factor < 0;
  if (formula->kind == FORMULA_AT_LEAST_ZERO) {
    return at_least(solver, variable, is_negated ? constant + 1 : -constant) ^ is_negated;
  }
  if (divisor != 1 && factor_size(sum.constant) % divisor != 0) return FALSE_LITERAL;
  // Other things being equal the search breaks the left side, so that the example for `x != 0` is 1 rather than -1.
  Wide value = is_negated ? constant : -constant;
  Literal at_most = at_least(solver, variable, value + 1) ^ 1;
  return both(solver, at_most, at_least(solver, variable, value));
}

static Literal translate_connective(Solver *solver, const Formula *formula, Indices *operands) {
  Literal last = vector_pop(operands);
  if (formula->kind == FORMULA_NOT) return last ^ 1;
  bool is_or = formula->kind == FORMULA_OR;
  return both(solver, vector_pop(operands) ^ is_or, last ^ is_or) ^ is_or;
}

static Literal record_comparison(Solver *solver, const Formula *formula) {
  Literal literal = translate_comparison(solver, formula);
  vector_push(solver->arena, &solver->comparisons, (Comparison){formula, literal});
  return literal;
}

// A formula may be too deep for recursion, so the walk keeps its own stack.
Literal translate_formula(Solver *solver, const Formula *formula) {
  typedef struct {
    const Formula *formula;
    bool has_operands;
  } Visit;
  Visit first_visits[32] = {{formula, false}};
  Literal first_results[32];
  Vector(Visit) visits = {first_visits, 1, COUNT_OF(first_visits)};
  Indices results = {first_results, 0, COUNT_OF(first_results)};
  while (visits.count > 0) {
    if (!spend(solver, 1)) return TRUE_LITERAL;
    Visit visit = vector_pop(&visits);
    if (is_comparison(visit.formula)) {
      vector_push(solver->arena, &results, record_comparison(solver, visit.formula));
    } else if (visit.has_operands) {
      vector_push(solver->arena, &results, translate_connective(solver, visit.formula, &results));
      *map_slot(solver->arena, &solver->translated, (uintptr_t)visit.formula) = vector_last(&results) + 1;
    } else {
      uint32_t known = map_get(&solver->translated, (uintptr_t)visit.formula);
      if (known) {
        vector_push(solver->arena, &results, known - 1);
        continue;
      }
      vector_push(solver->arena, &visits, (Visit){visit.formula, true});
      if (visit.formula->kind != FORMULA_NOT) vector_push(solver->arena, &visits, (Visit){visit.formula->right, false});
      vector_push(solver->arena, &visits, (Visit){visit.formula->left, false});
    }
  }
  return results.items[0];
}

// Evaluates each comparison as the question wrote it, so that a slip in the solver cannot give a false example.
// An example has no room for a value beyond 64 bits.
bool translation_holds(Solver *solver) {
  vector_for (comparison, &solver->comparisons) {
    Sum sum = comparison->formula->sum;
    Wide total = sum.constant;
    for (uint32_t i = 0; i < sum.count; i++) {
      Wide value = solver->values[variable_of_unknown(solver, sum.terms[i].unknown)];
      Interval range = within_64_bits(solver->ranges[sum.terms[i].unknown]);
      if (value < range.low || value > range.high) return false;
      total = plus_product(solver, total, sum.terms[i].factor, value);
    }
    if (comparison_holds(comparison->formula, total) != literal_holds(solver, comparison->literal)) return false;
  }
  return true;
}
