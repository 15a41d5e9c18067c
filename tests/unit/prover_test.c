// Tests of the prover. tests/prover/ compares it with Z3, on questions too large to try every value.
#include "check/prover.h"
#include "test.h"

enum { X, Y, Z, W, UNKNOWNS = 30000, PLENTY = 1000000 };

static Arena arena;
static Interval ranges[UNKNOWNS];
static Vector(const Formula *) facts;

static void start_question(void) {
  for (uint32_t i = 0; i < UNKNOWNS; i++) ranges[i] = ANY_INTEGER;
  facts.count = 0;
}

static void given(const Formula *fact) { vector_push(&arena, &facts, fact); }

static Sum plus(Sum sum, int64_t factor, Unknown unknown) {
  CHECK(add_scaled(&arena, sum, factor, unknown_sum(&arena, unknown), &sum));
  return sum;
}

static Sum linear(int64_t a, Unknown x, int64_t b, Unknown y, int64_t constant) {
  return plus(plus(constant_sum(constant), a, x), b, y);
}

static const Formula *less(Unknown x, Unknown y) { return at_least_zero(&arena, linear(1, y, -1, x, -1)); }
static const Formula *at_least(Unknown x, int64_t low) { return at_least_zero(&arena, linear(1, x, 0, x, -low)); }
static const Formula *equals(Unknown x, int64_t value) { return is_zero_sum(&arena, linear(1, x, 0, x, -value)); }
static const Formula *exceeds_by(Unknown x, Unknown y, int64_t difference) {
  return is_zero_sum(&arena, linear(1, x, -1, y, -difference));
}

static Answer ask_within(const Formula *goal, uint32_t steps, bool wants_an_example) {
  Answer answer = prove(&arena, &(Question){ranges, facts.items, facts.count, goal, steps, wants_an_example});
  CHECK(answer.steps <= steps);
  return answer;
}

static Answer ask(const Formula *goal) { return ask_within(goal, PLENTY, true); }

static bool holds(const Formula *formula, const int64_t *values) {
  if (formula->kind == FORMULA_NOT) return !holds(formula->left, values);
  if (formula->kind == FORMULA_AND) return holds(formula->left, values) && holds(formula->right, values);
  if (formula->kind == FORMULA_OR) return holds(formula->left, values) || holds(formula->right, values);
  int64_t total = formula->sum.constant;
  for (uint32_t i = 0; i < formula->sum.count; i++) {
    total += formula->sum.terms[i].factor * values[formula->sum.terms[i].unknown];
  }
  return formula->kind == FORMULA_ZERO ? total == 0 : total >= 0;
}

static bool refutes(const Formula *goal, const int64_t *values) {
  vector_for (fact, &facts) {
    if (!holds(*fact, values)) return false;
  }
  return !holds(goal, values);
}

static Interval random_range(Random *random) {
  int64_t low = (int64_t)random_below(random, 9) - 6;
  return (Interval){low, low + random_below(random, 8)};
}

static const Formula *random_formula(Random *random, uint32_t depth) {
  uint32_t kind = random_below(random, depth > 0 ? 8 : 4);
  if (kind < 4) {
    Sum sum = constant_sum((int64_t)random_below(random, 21) - 8);
    for (Unknown unknown = X; unknown <= W; unknown++) {
      if (random_below(random, 2)) sum = plus(sum, (int64_t)random_below(random, 15) - 7, unknown);
    }
    return kind == 0 ? is_zero_sum(&arena, sum) : at_least_zero(&arena, sum);
  }
  const Formula *left = random_formula(random, depth - 1);
  if (kind == 4) return negation(&arena, left);
  return (kind == 5 ? conjunction : disjunction)(&arena, left, random_formula(random, depth - 1));
}

static bool some_values_refute(const Formula *goal, int64_t *values, Unknown next) {
  if (next > W) return refutes(goal, values);
  for (values[next] = ranges[next].low; values[next] <= ranges[next].high; values[next]++) {
    if (some_values_refute(goal, values, next + 1)) return true;
  }
  return false;
}

static void verdicts_agree_with_trying_every_value(void) {
  Random random = {1};
  for (uint32_t round = 0; round < 5000; round++) {
    facts.count = 0;
    for (Unknown unknown = X; unknown <= W; unknown++) ranges[unknown] = random_range(&random);
    for (uint32_t count = random_below(&random, 6); count > 0; count--) given(random_formula(&random, 2));
    const Formula *goal = random_formula(&random, 2);
    int64_t values[W + 1];
    Verdict expected = some_values_refute(goal, values, X) ? REFUTED : PROVED;
    Answer answer = ask(goal);
    CHECK_EQUAL(answer.verdict, expected);
    vector_for (assignment, &answer.example) values[assignment->unknown] = assignment->value;
    if (expected == REFUTED) CHECK(refutes(goal, values));
    // Running out of steps at any point must not change a verdict into the other.
    Verdict hurried = ask_within(goal, random_below(&random, answer.steps + 1), true).verdict;
    CHECK(hurried == expected || hurried == UNDECIDED);
    CHECK_EQUAL(ask_within(goal, answer.steps, true).verdict, expected);
  }
}

static void a_cycle_over_all_integers_is_cheap(void) {
  start_question();
  given(less(X, Y));
  given(less(Y, Z));
  CHECK_EQUAL(ask_within(less(X, Z), 200, false).verdict, PROVED);
}

static void integers_are_not_fractions(void) {
  start_question();
  given(is_zero_sum(&arena, linear(1, X, -2, Y, 0)));
  CHECK_EQUAL(ask(negation(&arena, is_zero_sum(&arena, linear(1, X, -2, Z, -1)))).verdict, PROVED);
  // Pugh's example: 27 <= 11x + 13y <= 45 and -10 <= 7x - 9y <= 4.
  start_question();
  given(at_least_zero(&arena, linear(11, X, 13, Y, -27)));
  given(at_least_zero(&arena, linear(-11, X, -13, Y, 45)));
  given(at_least_zero(&arena, linear(7, X, -9, Y, 10)));
  given(at_least_zero(&arena, linear(-7, X, 9, Y, 4)));
  CHECK_EQUAL(ask(&FALSE_FORMULA).verdict, PROVED);
}

static void the_ends_of_64_bits_are_exact(void) {
  start_question();
  const Formula *is_largest = at_least(X, INT64_MAX);
  Answer answer = ask(negation(&arena, is_largest));
  if (CHECK_EQUAL(answer.example.count, 1)) CHECK_EQUAL(answer.example.items[0].value, INT64_MAX);
  given(less(X, Y));
  CHECK_EQUAL(ask(negation(&arena, is_largest)).verdict, PROVED);
  CHECK_EQUAL(ask(at_least(Y, INT64_MIN + 1)).verdict, PROVED);
  CHECK(ask(at_least_zero(&arena, linear(INT64_MIN, X, INT64_MAX, Y, INT64_MIN))).verdict != PROVED);
}

static void examples_are_small(void) {
  start_question();
  given(negation(&arena, equals(W, 0)));
  given(at_least(Y, 0));
  given(negation(&arena, less(Y, X)));
  Answer answer = ask(less(X, Y));
  if (!CHECK_EQUAL(answer.example.count, 3)) return;
  const int64_t expected[] = {[X] = 0, [Y] = 0, [W] = 1};
  vector_for (assignment, &answer.example) CHECK_EQUAL(assignment->value, expected[assignment->unknown]);
}

static void unlinked_facts_count_only_for_an_example(void) {
  start_question();
  given(less(Y, Z));
  given(less(Z, Y));
  CHECK_EQUAL(ask(at_least(X, 0)).verdict, PROVED);
  CHECK_EQUAL(ask(&FALSE_FORMULA).verdict, PROVED);
  Answer answer = ask_within(at_least(X, 0), PLENTY, false);
  CHECK_EQUAL(answer.verdict, REFUTED);
  CHECK_EQUAL(answer.example.count, 0);
  given(&FALSE_FORMULA);
  CHECK_EQUAL(ask_within(at_least(X, 0), PLENTY, false).verdict, PROVED);
}

static void an_empty_range_proves_anything(void) {
  start_question();
  ranges[X] = (Interval){1, 0};
  CHECK_EQUAL(ask(less(X, Y)).verdict, PROVED);
}

static void unrelated_facts_cost_a_scan(void) {
  enum { FACTS = 5000 };
  start_question();
  for (Unknown i = 1; i <= FACTS; i++) given(less(2 * i, 2 * i + 1));
  given(less(X, Y));
  CHECK_EQUAL(ask_within(negation(&arena, less(Y, X)), 4 * FACTS, false).verdict, PROVED);
  CHECK_EQUAL(ask_within(less(Y, X), 60 * FACTS, true).example.count, 2 * FACTS + 2);
}

static void deep_and_shared_formulas_are_walked_once(void) {
  start_question();
  const Formula *all = &TRUE_FORMULA;
  const Formula *any = &FALSE_FORMULA;
  for (int64_t i = 1; i <= 10000; i++) {
    all = conjunction(&arena, all, at_least(X, i));
    any = disjunction(&arena, equals(Y, i), any);
  }
  const Formula *shared = less(Z, W);
  for (uint32_t i = 0; i < 200; i++) shared = (i % 2 ? conjunction : disjunction)(&arena, shared, shared);
  given(all);
  given(any);
  given(shared);
  CHECK_EQUAL(ask(at_least(X, 10000)).verdict, PROVED);
  CHECK_EQUAL(ask(at_least(Y, 1)).verdict, PROVED);
  CHECK_EQUAL(ask(less(Z, W)).verdict, PROVED);
  CHECK_EQUAL(ask(at_least(Y, 2)).verdict, REFUTED);
  CHECK_EQUAL(ask_within(at_least(X, 1), 1000, false).verdict, UNDECIDED);
}

static void irrelevant_branches_do_not_multiply(void) {
  for (uint32_t place = 0; place < 80; place += 79) {
    start_question();
    for (Unknown i = 0; i < 80; i++) {
      given(disjunction(&arena, exceeds_by(W + 1 + i, X, 1), less(W + 1 + i, Y)));
      if (i == place) given(disjunction(&arena, less(X, Z), exceeds_by(Z, X, 0)));
    }
    given(less(Z, Y));
    CHECK_EQUAL(ask(less(X, Y)).verdict, PROVED);
    CHECK_EQUAL(ask(less(X, Z)).verdict, REFUTED);
  }
}

static void branches_that_agree_are_not_tried_in_turn(void) {
  enum { BRANCHES = 30 };
  start_question();
  const Formula *reached = less(2 * BRANCHES + 1, 2 * BRANCHES + 2);
  const Formula *at_the_start = reached;
  for (Unknown i = 0; i < BRANCHES; i++) {
    given(disjunction(&arena, exceeds_by(i + 1, i, 1), exceeds_by(i + 1, i, 0)));
    const Formula *test = at_least(BRANCHES + 1 + i, 0);
    reached =
        disjunction(&arena, conjunction(&arena, reached, test), conjunction(&arena, reached, negation(&arena, test)));
  }
  given(reached);
  CHECK_EQUAL(ask_within(negation(&arena, less(BRANCHES, 0)), 50000, false).verdict, PROVED);
  CHECK_EQUAL(ask_within(less(0, BRANCHES), 50000, false).verdict, REFUTED);
  CHECK_EQUAL(ask_within(at_the_start, 50000, false).verdict, PROVED);
}

int main(void) {
  RUN(verdicts_agree_with_trying_every_value);
  RUN(a_cycle_over_all_integers_is_cheap);
  RUN(integers_are_not_fractions);
  RUN(the_ends_of_64_bits_are_exact);
  RUN(examples_are_small);
  RUN(unlinked_facts_count_only_for_an_example);
  RUN(an_empty_range_proves_anything);
  RUN(unrelated_facts_cost_a_scan);
  RUN(deep_and_shared_formulas_are_walked_once);
  RUN(irrelevant_branches_do_not_multiply);
  RUN(branches_that_agree_are_not_tried_in_turn);
  arena_free(&arena);
  return test_summary();
}
