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

void choose(Solver *solver, uint32_t gate, Literal side, Reasons reasons) {
  vector_push(solver->arena, &solver->choices, (Choice){gate, side, solver->assumptions.count, solver->changes.count});
  assume(solver, side, reasons | reason_at(solver->choices.count));
}

Choice undo_choice(Solver *solver) {
  Choice choice = vector_pop(&solver->choices);
  while (solver->assumptions.count > choice.assumption_count) solver->assumed[vector_pop(&solver->assumptions)] = 0;
  while (solver->changes.count > choice.change_count) {
    const BoundChange *change = &vector_pop(&solver->changes);
    *bound_at(solver, change->index) = change->before;
  }
  solver->applied_count = solver->compared_count = choice.assumption_count;
  solver->conflict = 0;
  return choice;
}

void narrow(Solver *solver, uint32_t index, Bound bound) {
  Bound *own = bound_at(solver, index);
  const Bound *opposite = bound_at(solver, index ^ 1);
  if (bound.least <= own->least || solver->conflict) return;
  if (bound.least > -opposite->least) {
    solver->conflict = bound.reasons | opposite->reasons;
    return;
  }
  vector_push(solver->arena, &solver->changes, (BoundChange){index, *own});
  *own = bound;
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
      narrow(solver, 2 * gate->variable + side, (Bound){least_of_gate(gate, side), reasons});
    } else if (side == LOWER) {
      assume(solver, gate->left, reasons);
      assume(solver, gate->right, reasons);
    }
  }
}

// The index of the bound on a term's unknown that bounds the term on `side`.
static uint32_t bound_of_term(Term term, uint32_t side) { return 2 * term.unknown + (side ^ (term.factor < 0)); }

// The bound that a sum has from its terms alone. It has none if that is too large to compute.
static Bound bound_from_terms(const Solver *solver, const Variable *sum, uint32_t side) {
  const uint64_t most_weight = (uint64_t)1 << 60;
  const Wide largest = (Wide)1 << 64;
  Bound total = {0, GIVEN};
  uint64_t weight = 0;
  for (const Term *term = sum->terms; term < sum->terms + sum->count; term++) {
    const Bound *bound = bound_at(solver, bound_of_term(*term, side));
    uint64_t size = factor_size(term->factor);
    weight += size;
    if (weight > most_weight || bound->least < -largest || bound->least > largest) return (Bound){NO_BOUND, GIVEN};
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
    uint32_t index = bound_of_term(*term, side);
    Wide most = bound_at(solver, index)->least + floor_quotient(room, factor_size(term->factor));
    narrow(solver, index ^ 1, (Bound){-most, reasons});
  }
}

static void narrow_by_sum(Solver *solver, Variable *variable) {
  if (variable->count == 0 || solver->conflict || !spend(solver, 2 * variable->count)) return;
  narrow_terms(solver, variable, LOWER);
  narrow_terms(solver, variable, UPPER);
}

void propagate_nearby(Solver *solver, uint32_t first) {
  apply_assumptions(solver);
  for (uint32_t i = first; i < solver->assumptions.count; i++) {
    const Gate *gate = &solver->gates.items[solver->assumptions.items[i] / 2];
    if (!gate->is_conjunction) narrow_by_sum(solver, &solver->variables.items[gate->variable]);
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
    uint32_t change_count = solver->changes.count;
    vector_for (variable, &solver->variables) narrow_by_sum(solver, variable);
    narrow_disjunctions(solver);
    bool is_settled = change_count == solver->changes.count || round >= ROUNDS_OF_NARROWING;
    if (is_settled && assumption_count == solver->assumptions.count) return;
  }
}
