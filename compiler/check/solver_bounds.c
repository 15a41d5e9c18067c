// The first tier: what follows from the assumptions by interval arithmetic, and from disjunctions with one side left.
#include "check/solver.h"

// `x < y` and `y < x` narrow each other by one in every round, so waiting for the bounds to settle could take for ever.
enum { ROUNDS_OF_NARROWING = 2 };

void assume(Solver *solver, Literal literal, Reasons reasons) {
  if (solver->assumed[literal] || solver->conflict) return;
  if (solver->assumed[literal ^ 1]) solver->conflict = reasons | solver->assumed[literal ^ 1];
  solver->assumed[literal] = reasons;
  solver->assumptions.items[solver->assumptions.count++] = literal;
}

static void narrow(Solver *solver, Variable *variable, uint32_t side, Bound bound) {
  Bound *own = &variable->bounds[side];
  const Bound *opposite = &variable->bounds[!side];
  if (bound.least <= own->least || solver->conflict) return;
  if (bound.least > -opposite->least) {
    solver->conflict = bound.reasons | opposite->reasons;
    return;
  }
  // What comes before the first choice is never undone.
  if (solver->choices.count > 0) vector_push(solver->arena, &solver->changes, (BoundChange){own, *own});
  *own = bound;
  solver->has_narrowed = true;
}

// The negation of `v >= t` is `-v >= 1 - t`.
static Wide least_of_gate(const Gate *gate, uint32_t side) {
  return side == LOWER ? gate->threshold : 1 - gate->threshold;
}

static void apply_assumptions(Solver *solver) {
  while (solver->applied_count < solver->assumptions.count && !solver->conflict && spend(solver, 1)) {
    Literal literal = solver->assumptions.items[solver->applied_count++];
    const Gate *gate = &solver->gates.items[literal / 2];
    Reasons reasons = solver->assumed[literal];
    uint32_t side = literal & 1;
    if (!gate->is_conjunction) {
      narrow(solver, &solver->variables.items[gate->variable], side, (Bound){least_of_gate(gate, side), reasons});
    } else if (side == LOWER) {
      assume(solver, gate->left, reasons);
      assume(solver, gate->right, reasons);
    }
  }
}

// The side of a term's unknown that bounds the term on `side`.
static uint32_t side_of_term(Term term, uint32_t side) { return side ^ (term.factor < 0); }

// The bound that a sum has from its terms alone. It has none if that is too large to compute.
static Bound bound_from_terms(const Solver *solver, const Variable *sum, uint32_t side) {
  const uint64_t most_weight = (uint64_t)1 << 60;
  Bound total = {0, GIVEN};
  uint64_t weight = 0;
  for (const Term *term = sum->terms; term < sum->terms + sum->count; term++) {
    const Bound *bound = &solver->variables.items[term->unknown].bounds[side_of_term(*term, side)];
    uint64_t size = factor_size(term->factor);
    weight += size;
    if (weight > most_weight) return (Bound){NO_BOUND, GIVEN};
    total.least += size == 1 ? bound->least : size * bound->least;
    total.reasons |= bound->reasons;
  }
  return total;
}

// If the terms at their least leave the sum only `room` below its limit, no term can rise by more than that.
static void narrow_terms(Solver *solver, Variable *sum, uint32_t side) {
  Bound total = bound_from_terms(solver, sum, side);
  Bound limit = sum->bounds[!side];
  sum->known[side] = total.least > sum->bounds[side].least ? total : sum->bounds[side];
  if (total.least == NO_BOUND || limit.least == NO_BOUND || solver->conflict) return;
  Wide room = -limit.least - total.least;
  Reasons reasons = total.reasons | limit.reasons;
  if (room < 0) solver->conflict = reasons;
  for (const Term *term = sum->terms; term < sum->terms + sum->count; term++) {
    Variable *unknown = &solver->variables.items[term->unknown];
    uint32_t own_side = side_of_term(*term, side);
    Wide most = unknown->bounds[own_side].least + floor_quotient(room, factor_size(term->factor));
    narrow(solver, unknown, !own_side, (Bound){-most, reasons});
  }
}

static void narrow_by_sums(Solver *solver) {
  vector_for (variable, &solver->variables) {
    if (variable->count == 0 || solver->conflict || !spend(solver, 2 * variable->count)) continue;
    narrow_terms(solver, variable, LOWER);
    narrow_terms(solver, variable, UPPER);
  }
}

static Reasons why_implied(const Solver *solver, Literal literal) {
  const Gate *gate = &solver->gates.items[literal / 2];
  uint32_t side = literal & 1;
  if (!gate->is_conjunction) {
    const Variable *variable = &solver->variables.items[gate->variable];
    const Bound *bound = variable->count > 0 ? &variable->known[side] : &variable->bounds[side];
    return bound->least >= least_of_gate(gate, side) ? bound->reasons : 0;
  }
  Reasons left = solver->implied[gate->left ^ side];
  Reasons right = solver->implied[gate->right ^ side];
  if (side == LOWER) return left && right ? left | right : 0;
  // The smaller number rests on earlier choices, and so lets the search jump further back.
  return left && (!right || left < right) ? left : right;
}

static void find_implied(Solver *solver) {
  spend(solver, solver->gates.count);
  for (Literal literal = FALSE_LITERAL + 1; literal < 2 * solver->gates.count; literal++) {
    solver->implied[literal] = solver->assumed[literal] ? solver->assumed[literal] : why_implied(solver, literal);
  }
}

static void narrow_disjunctions(Solver *solver) {
  bool has_looked = false;
  for (uint32_t i = 0; i < solver->applied_count && !solver->conflict; i++) {
    Literal literal = solver->assumptions.items[i];
    if (!is_disjunction(solver, literal)) continue;
    if (!has_looked) find_implied(solver);
    has_looked = true;
    const Gate *gate = &solver->gates.items[literal / 2];
    Reasons left = solver->implied[gate->left];
    Reasons right = solver->implied[gate->right];
    Reasons reasons = solver->assumed[literal] | left | right;
    if (left && right)
      solver->conflict = reasons;
    else if (left || right)
      assume(solver, (left ? gate->right : gate->left) ^ 1, reasons);
    // At once, so that a long chain of disjunctions is followed in this one pass.
    apply_assumptions(solver);
  }
}

void propagate(Solver *solver) {
  for (uint32_t round = 1; !solver->conflict && spend(solver, 1 + solver->assumptions.count / 4); round++) {
    apply_assumptions(solver);
    uint32_t assumption_count = solver->assumptions.count;
    solver->has_narrowed = false;
    narrow_by_sums(solver);
    narrow_disjunctions(solver);
    bool is_settled = !solver->has_narrowed || round >= ROUNDS_OF_NARROWING;
    if (is_settled && assumption_count == solver->assumptions.count) return;
  }
}
