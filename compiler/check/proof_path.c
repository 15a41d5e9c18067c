// The current point on a path: the facts that hold there, the range of each unknown, and the value of each variable.
// Moving to another point undoes and redoes the steps between them.
#include "check/proof.h"

enum { MOST_NARROWED_TERMS = 6, DEEPEST_LOOK = 32, LATEST_FACTS = 24, STEPS_FOR_A_CHECK = 400 };

static void apply_step(Proof *p, Point step, bool is_forwards) {
  if (step->kind == STEP_NARROWING) p->ranges.items[step->unknown] = step->ranges[is_forwards];
  if (step->kind == STEP_ASSIGNMENT) p->slots[step->variable].value = step->values[is_forwards];
}

void go_to(Proof *p, Point point) {
  p->route.count = 0;
  for (Point target = point; p->here != target;) {
    if (p->here->depth >= target->depth) {
      apply_step(p, p->here, false);
      p->here = p->here->before;
    } else {
      vector_push(p->arena, &p->route, target);
      target = target->before;
    }
  }
  while (p->route.count > 0) apply_step(p, vector_pop(&p->route), true);
  p->here = point;
}

static PathStep *add_step(Proof *p, StepKind kind) {
  PathStep *step = arena_allocate(p->arena, sizeof(PathStep));
  step->before = p->here;
  step->latest_fact = kind == STEP_FACT ? step : p->here->latest_fact;
  step->depth = p->here->depth + 1;
  step->kind = (uint8_t)kind;
  step->is_impossible = p->here->is_impossible || kind == STEP_END;
  p->here = step;
  return step;
}

void end_path(Proof *p) {
  if (!p->here->is_impossible) add_step(p, STEP_END);
}

void assign_variable(Proof *p, const Local *local, Symbolic *value) {
  PathStep *step = add_step(p, STEP_ASSIGNMENT);
  step->variable = local->index;
  step->values[0] = p->slots[local->index].value;
  step->values[1] = p->slots[local->index].value = value;
}

Interval range_of(const Proof *p, Sum sum) {
  Interval range;
  range_of_sum(sum, p->ranges.items, &range);
  return range;
}

static void narrow(Proof *p, Unknown unknown, Interval range) {
  Interval before = p->ranges.items[unknown];
  Interval old = within_64_bits(before);
  if (range.low <= old.low && range.high >= old.high) return;
  range = (Interval){range.low > old.low ? range.low : old.low, range.high < old.high ? range.high : old.high};
  if (range.low > range.high) {
    end_path(p);
    return;
  }
  if (range.high == INT64_MAX) range.high = before.high;
  PathStep *step = add_step(p, STEP_NARROWING);
  step->unknown = unknown;
  step->ranges[0] = before;
  step->ranges[1] = p->ranges.items[unknown] = range;
}

static int64_t divide_downwards(int64_t a, int64_t divisor) { return a / divisor - (a % divisor < 0); }

// If the sum is at least zero, each term is at least what the others cannot make up for.
static void narrow_terms(Proof *p, Sum sum) {
  Term others[MOST_NARROWED_TERMS];
  for (uint32_t i = 0; i < sum.count && sum.count <= MOST_NARROWED_TERMS; i++) {
    Term term = sum.terms[i];
    for (uint32_t j = 0; j + 1 < sum.count; j++) others[j] = sum.terms[j + (j >= i)];
    int64_t most = range_of(p, (Sum){sum.constant, sum.count - 1, others}).high;
    if (most == INT64_MAX || most == INT64_MIN || term.factor == INT64_MIN) continue;
    int64_t bound = divide_downwards(most, term.factor > 0 ? term.factor : -term.factor);
    narrow(p, term.unknown, term.factor > 0 ? (Interval){-bound, INT64_MAX} : (Interval){INT64_MIN, bound});
  }
}

// For `sign * sum >= less`.
static void narrow_by(Proof *p, Sum sum, int64_t sign, int64_t less) {
  if ((sign == 1 && less == 0) || add_scaled(p->arena, constant_sum(-less), sign, sum, &sum)) narrow_terms(p, sum);
}

static void narrow_by_formula(Proof *p, const Formula *formula, bool is_true, uint32_t depth) {
  if (formula->kind == FORMULA_AT_LEAST_ZERO) {
    narrow_by(p, formula->sum, is_true ? 1 : -1, !is_true);
  } else if (formula->kind == FORMULA_ZERO) {
    Interval range = range_of(p, formula->sum);
    if (is_true || range.low == 0) narrow_by(p, formula->sum, 1, !is_true);
    if (is_true || range.high == 0) narrow_by(p, formula->sum, -1, !is_true);
  } else if (formula->kind == FORMULA_NOT) {
    narrow_by_formula(p, formula->left, !is_true, depth);
  } else if (is_true == (formula->kind == FORMULA_AND) && depth > 1) {
    narrow_by_formula(p, formula->left, is_true, depth / 2);
    narrow_by_formula(p, formula->right, is_true, depth / 2);
  }
}

// By the ranges alone.
static bool is_evidently(const Proof *p, const Formula *formula, bool is_true, uint32_t depth) {
  if (formula->kind == FORMULA_NOT) return is_evidently(p, formula->left, !is_true, depth);
  if (!is_comparison(formula)) {
    if (depth <= 1) return false;
    bool needs_both = is_true == (formula->kind == FORMULA_AND);
    bool left = is_evidently(p, formula->left, is_true, depth / 2);
    return left == needs_both ? is_evidently(p, formula->right, is_true, depth / 2) : left;
  }
  Interval range = range_of(p, formula->sum);
  if (formula->kind == FORMULA_AT_LEAST_ZERO) return is_true ? range.low >= 0 : range.high < 0;
  return is_true ? range.low == 0 && range.high == 0 : range.low > 0 || range.high < 0;
}

// A bound on one unknown is all in its range. Only a close proof needs it again, where its path meets another.
static bool is_just_a_bound(const Formula *fact) {
  const Formula *atom = fact->kind == FORMULA_NOT ? fact->left : fact;
  return (atom->kind == FORMULA_AT_LEAST_ZERO || fact->kind == FORMULA_ZERO) && atom->sum.count == 1;
}

void assume_fact(Proof *p, const Formula *fact) {
  if (p->here->is_impossible || fact == &TRUE_FORMULA || is_evidently(p, fact, true, DEEPEST_LOOK)) return;
  if (is_evidently(p, fact, false, DEEPEST_LOOK)) {
    end_path(p);
    return;
  }
  if (p->is_close || !is_just_a_bound(fact)) add_step(p, STEP_FACT)->fact = fact;
  narrow_by_formula(p, fact, true, DEEPEST_LOOK);
}

static Answer put_question(Proof *p, const Formula *goal, bool wants_an_example) {
  Vector(const Formula *) facts = {0};
  for (Point step = p->here->latest_fact; step && (p->is_close || facts.count < LATEST_FACTS);
       step = step->before->latest_fact)
    vector_push(p->arena, &facts, step->fact);
  // The prover splits cases in the order of the facts, which goes best in the order of the program.
  for (uint32_t i = 0; i < facts.count / 2; i++) {
    const Formula *later = facts.items[i];
    facts.items[i] = facts.items[facts.count - 1 - i];
    facts.items[facts.count - 1 - i] = later;
  }
  uint32_t steps = wants_an_example ? LIMIT_PROOF_STEPS : p->is_close ? LIMIT_PROOF_STEPS / 100 : STEPS_FOR_A_CHECK;
  return prove(p->arena, &(Question){p->ranges.items, facts.items, facts.count, goal, steps, wants_an_example});
}

Answer ask(Proof *p, const Formula *goal) {
  if (p->here->is_impossible || is_evidently(p, goal, true, DEEPEST_LOOK)) return (Answer){.verdict = PROVED};
  return put_question(p, goal, true);
}

static bool shares_unknown(Sum sum, const Formula *formula, uint32_t depth) {
  if (formula->kind == FORMULA_NOT) return shares_unknown(sum, formula->left, depth);
  if (!is_comparison(formula))
    return depth <= 1 || shares_unknown(sum, formula->left, depth / 2) ||
           shares_unknown(sum, formula->right, depth / 2);
  for (uint32_t i = 0; i < sum.count; i++) {
    for (uint32_t j = 0; j < formula->sum.count; j++) {
      if (sum.terms[i].unknown == formula->sum.terms[j].unknown) return true;
    }
  }
  return false;
}

// Most goals are a recent fact give or take a constant, or have no fact about them at all.
static Verdict look_among_latest_facts(Proof *p, const Formula *goal) {
  Sum sum = goal->kind == FORMULA_NOT ? goal->left->sum : goal->sum;
  Verdict verdict = REFUTED;
  Point step = p->here->latest_fact;
  for (uint32_t count = 0; step && count < LATEST_FACTS; count++, step = step->before->latest_fact) {
    if (!shares_unknown(sum, step->fact, DEEPEST_LOOK)) continue;
    Sum margin;
    if (goal->kind == FORMULA_AT_LEAST_ZERO && step->fact->kind == FORMULA_AT_LEAST_ZERO &&
        add_scaled(p->arena, sum, -1, step->fact->sum, &margin) && range_of(p, margin).low >= 0)
      return PROVED;
    verdict = UNDECIDED;
  }
  return step && p->is_close ? UNDECIDED : verdict;
}

bool holds(Proof *p, const Formula *goal) {
  if (p->here->is_impossible || is_evidently(p, goal, true, DEEPEST_LOOK)) return true;
  if (goal->kind == FORMULA_AND) return holds(p, goal->left) && holds(p, goal->right);
  bool is_atom = is_comparison(goal->kind == FORMULA_NOT ? goal->left : goal);
  Verdict verdict = is_atom ? look_among_latest_facts(p, goal) : UNDECIDED;
  return (verdict == UNDECIDED ? put_question(p, goal, false).verdict : verdict) == PROVED;
}
