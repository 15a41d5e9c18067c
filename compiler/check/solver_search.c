// The search through disjunctions. It solves the bounds alone, and splits a disjunction only if the values that it
// found make it false. So one that has nothing to do with the goal is seldom split, and if it is, a conflict that does
// not rest on the choice jumps back over it without trying the other side.
#include "check/solver.h"

enum { CONFLICTS_BEFORE_RESTART = 8 };

// Reverses the latest choice that the conflict rests on. False if it rests on none.
static bool jump_back(Solver *solver) {
  Reasons conflict = solver->conflict;
  for (uint32_t depth = solver->choices.count; depth > 0; depth--) {
    uint32_t gate = undo_choice(solver);
    if (!(conflict & reason_at(depth))) continue;
    solver->blame[gate]++;
    assume(solver, solver->gates.items[gate].left, without_reason_at(depth, conflict));
    return true;
  }
  return false;
}

static void evaluate_gates(Solver *solver) {
  for (uint32_t i = 0; i < solver->variables.count; i++) {
    const Variable *sum = &solver->variables.items[i];
    if (sum->count > 0) solver->values[i] = value_of_row(solver, &(Row){.terms = sum->terms, .count = sum->count});
  }
  spend(solver, solver->gates.count);
  for (uint32_t i = 1; i < solver->gates.count; i++) {
    const Gate *gate = &solver->gates.items[i];
    solver->holds[i] = gate->is_conjunction ? literal_holds(solver, gate->left) && literal_holds(solver, gate->right)
                                            : solver->values[gate->variable] >= gate->threshold;
  }
}

// Zero if there is none. The most blamed is the likeliest to matter. Among equals, taking the latest starts from the
// goal, and finishes one nest of disjunctions before the next.
static uint32_t broken_disjunction(const Solver *solver) {
  uint32_t best = 0;
  for (uint32_t i = solver->assumptions.count; i-- > 0;) {
    Literal literal = solver->assumptions.items[i];
    if (literal_holds(solver, literal) || !is_open_disjunction(solver, literal)) continue;
    if (best == 0 || solver->blame[literal / 2] > solver->blame[best]) best = literal / 2;
  }
  return best;
}

static void start_search(Solver *solver) {
  uint32_t literal_count = 2 * solver->gates.count;
  vector_reserve(solver->arena, &solver->assumptions, literal_count);
  solver->assumed = arena_array(solver->arena, Reasons, literal_count);
  solver->implied = arena_array(solver->arena, Reasons, literal_count);
  solver->values = arena_array(solver->arena, Wide, solver->variables.count);
  solver->holds = arena_array(solver->arena, bool, solver->gates.count);
  solver->blame = arena_array(solver->arena, uint32_t, solver->gates.count);
  solver->assumed[TRUE_LITERAL] = solver->implied[TRUE_LITERAL] = GIVEN;
  solver->holds[0] = true;
}

bool find_values(Solver *solver, const Literal *literals, uint32_t count) {
  start_search(solver);
  for (uint32_t i = 0; i < count; i++) assume(solver, literals[i], GIVEN);
  for (uint32_t conflicts = 0, restart = CONFLICTS_BEFORE_RESTART; !solver->gave_up;) {
    propagate(solver);
    if (!solver->conflict) solver->conflict = solve_bounds(solver);
    if (solver->conflict) {
      if (!jump_back(solver)) return false;
      if (++conflicts < restart) continue;
      // Starting again puts the blamed choices first. Each run is longer than the last, so one of them finishes.
      while (solver->choices.count > 0) undo_choice(solver);
      restart *= 4;
      continue;
    }
    evaluate_gates(solver);
    uint32_t broken = broken_disjunction(solver);
    if (!broken) return true;
    if (!find_common_ground(solver)) choose(solver, broken, solver->gates.items[broken].left ^ 1, GIVEN);
  }
  return false;
}
