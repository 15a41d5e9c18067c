// Finds what the two sides of a disjunction have in common, without choosing between them. After thirty branches that
// each add one to a counter or leave it alone, this gives thirty bounds, where the search would try every path.
#include "check/solver.h"

// Shared parts are looked at once for each way to reach them, so only a few levels are opened.
enum { DEEPEST_LOOK = 4 };

// A bound, or a literal, whose `least` is then unused.
typedef struct {
  bool is_literal;
  uint32_t index;
  Bound bound;
} Finding;

typedef struct {
  Solver *solver;
  Arena *arena;
  Vector(Finding) findings; // a stack, with those of the innermost disjunction on top
} Look;

static void look_from(Look *look, uint32_t first, uint32_t depth);

// Opens a choice, which the caller must undo. Gives the conflict, if the side is impossible.
static Reasons suppose(Look *look, Literal disjunction, Literal side, uint32_t depth) {
  Solver *solver = look->solver;
  uint32_t first = solver->assumptions.count;
  choose(solver, disjunction / 2, side, solver->assumed[disjunction]);
  propagate_nearby(solver, first);
  if (depth < DEEPEST_LOOK) look_from(look, first, depth + 1);
  return solver->conflict;
}

static void note_findings(Look *look) {
  Solver *solver = look->solver;
  Choice choice = vector_last(&solver->choices);
  for (uint32_t i = choice.assumption_count; i < solver->assumptions.count; i++) {
    Literal literal = solver->assumptions.items[i];
    vector_push(look->arena, &look->findings, (Finding){true, literal, {0, solver->assumed[literal]}});
  }
  for (uint32_t i = choice.change_count; i < solver->changes.count; i++) {
    uint32_t index = solver->changes.items[i].index;
    vector_push(look->arena, &look->findings, (Finding){false, index, *bound_at(solver, index)});
  }
}

// Weakens a finding from one side until it is true of the side that is now chosen. If it cannot, no reasons are left.
static void weaken(Solver *solver, Finding *finding) {
  Bound other = finding->is_literal ? (Bound){0, solver->assumed[finding->index]} : *bound_at(solver, finding->index);
  if (other.least < finding->bound.least) finding->bound.least = other.least;
  Reasons reasons = other.reasons ? other.reasons | finding->bound.reasons : 0;
  finding->bound.reasons = without_reason_at(solver->choices.count, reasons);
}

static void keep_finding(Solver *solver, const Finding *finding) {
  if (!spend(solver, 1) || !finding->bound.reasons) return;
  if (finding->is_literal)
    assume(solver, finding->index, finding->bound.reasons);
  else
    narrow(solver, finding->index, finding->bound);
}

static void compare_sides(Look *look, Literal disjunction, uint32_t depth) {
  Solver *solver = look->solver;
  const Gate *gate = &solver->gates.items[disjunction / 2];
  uint32_t first = look->findings.count;
  Literal other = gate->right ^ 1;
  Reasons conflict = suppose(look, disjunction, gate->left ^ 1, depth);
  if (!conflict) {
    note_findings(look);
    undo_choice(solver);
    other = gate->left ^ 1;
    conflict = suppose(look, disjunction, gate->right ^ 1, depth);
    for (uint32_t i = first; i < look->findings.count; i++) weaken(solver, &look->findings.items[i]);
  }
  conflict = without_reason_at(solver->choices.count, conflict);
  undo_choice(solver);
  uint32_t assumption_count = solver->assumptions.count;
  if (conflict) assume(solver, other, conflict);
  for (uint32_t i = first; i < look->findings.count && !conflict; i++) keep_finding(solver, &look->findings.items[i]);
  look->findings.count = first;
  propagate_nearby(solver, assumption_count);
}

static void look_from(Look *look, uint32_t first, uint32_t depth) {
  Solver *solver = look->solver;
  for (uint32_t i = first; i < solver->assumptions.count && !solver->conflict && !solver->gave_up; i++) {
    if (is_open_disjunction(solver, solver->assumptions.items[i]))
      compare_sides(look, solver->assumptions.items[i], depth);
  }
}

bool find_common_ground(Solver *solver) {
  uint64_t memory[1024];
  Arena arena = ARENA_IN(memory);
  uint32_t size = solver->assumptions.count + solver->changes.count;
  look_from(&(Look){.solver = solver, .arena = &arena}, solver->compared_count, 1);
  solver->compared_count = solver->assumptions.count;
  arena_free(&arena);
  return solver->conflict || solver->assumptions.count + solver->changes.count > size;
}
