// The search through disjunctions. It solves the bounds alone, and splits a disjunction only if the values that it
// found make it false. So one that has nothing to do with the goal is seldom split, and if it is, a conflict that does
// not rest on the choice jumps back over it without trying the other side.
#include "check/solver.h"

enum { CONFLICTS_BEFORE_RESTART = 8 };
// A shared part is counted each time that it is used, which could overflow.
enum { MOST_FAULTS = 1 << 20 };

// Reverses the latest choice that the conflict rests on. False if it rests on none.
static bool jump_back(Solver *solver) {
  Reasons conflict = solver->conflict;
  for (uint32_t depth = solver->choices.count; depth > 0; depth--) {
    Choice choice = undo_choice(solver);
    if (!(conflict & reason_at(depth))) continue;
    solver->blame[choice.gate]++;
    assume(solver, choice.side ^ 1, without_reason_at(depth, conflict));
    return true;
  }
  return false;
}

static uint32_t smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }

static void evaluate_gates(Solver *solver) {
  for (uint32_t i = 0; i < solver->variables.count; i++) {
    const Variable *sum = &solver->variables.items[i];
    if (sum->count > 0) solver->values[i] = value_of_row(solver, &(Row){.terms = sum->terms, .count = sum->count});
  }
  spend(solver, solver->gates.count);
  for (uint32_t i = 1; i < solver->gates.count; i++) {
    const Gate *gate = &solver->gates.items[i];
    uint32_t *faults = solver->faults;
    if (gate->is_conjunction) {
      faults[2 * i] = smaller(faults[gate->left] + faults[gate->right], MOST_FAULTS);
      faults[2 * i + 1] = smaller(faults[gate->left ^ 1], faults[gate->right ^ 1]);
    } else {
      faults[2 * i] = solver->values[gate->variable] < gate->threshold;
      faults[2 * i + 1] = !faults[2 * i];
    }
  }
}

// Zero if there is none. The most blamed is the likeliest to matter. Among equals the first gate is taken: that is
// the goal, and then the facts in order, as if running the program.
static uint32_t broken_disjunction(const Solver *solver) {
  uint32_t best = 0;
  for (uint32_t i = solver->assumptions.count; i-- > 0;) {
    Literal literal = solver->assumptions.items[i];
    if (literal_holds(solver, literal) || !is_open_disjunction(solver, literal)) continue;
    uint32_t gate = literal / 2;
    bool wins_a_tie = gate < best;
    if (best == 0 || solver->blame[gate] + wins_a_tie > solver->blame[best]) best = gate;
  }
  return best;
}

// The side that the values come nearer to satisfying disturbs the least of what is already right.
static Literal nearer_side(const Solver *solver, uint32_t disjunction) {
  const Gate *gate = &solver->gates.items[disjunction];
  return (solver->faults[gate->right ^ 1] < solver->faults[gate->left ^ 1] ? gate->right : gate->left) ^ 1;
}

static void start_search(Solver *solver) {
  uint32_t literal_count = 2 * solver->gates.count;
  vector_reserve(solver->arena, &solver->assumptions, literal_count);
  solver->assumed = arena_array(solver->arena, Reasons, literal_count);
  solver->implied = arena_array(solver->arena, Reasons, literal_count);
  solver->values = arena_array(solver->arena, Wide, solver->variables.count);
  solver->faults = arena_array(solver->arena, uint32_t, literal_count);
  solver->blame = arena_array(solver->arena, uint32_t, solver->gates.count);
  solver->assumed[TRUE_LITERAL] = solver->implied[TRUE_LITERAL] = GIVEN;
  solver->faults[FALSE_LITERAL] = MOST_FAULTS;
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
    if (!find_common_ground(solver)) choose(solver, broken, nearer_side(solver, broken), GIVEN);
  }
  return false;
}
