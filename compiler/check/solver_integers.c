// The second tier: decides whether a conjunction of linear inequalities has a solution in integers.
//
// The variables take values one after another, each as near zero as its rows allow. When a lower and an upper bound
// leave no value, adding them so that the variable cancels gives a new row, which an earlier variable must now obey
// (Korovin, Tsiskaridze and Voronkov, "Conflict Resolution", 2009). Rows that never get in the way, such as the ends
// of 64 bits, are never combined. When the bounds leave room for a fraction but no integer, the problem is split into
// the cases of the Omega test (Pugh, 1991).
#include "check/solver.h"

// Splits nest by recursion.
enum { DEEPEST_SPLIT = 100 };

typedef Vector(Row) Rows;

// A row is filed under the last of its variables to take a value, which is the one that it bounds.
typedef struct Entry {
  Row row;
  int64_t factor; // of that variable
  struct Entry *next;
} Entry;

typedef struct {
  uint64_t largest_factor;
  uint32_t turn; // its place in the order
  Entry *entries;
} Column;

typedef struct {
  Solver *solver;
  Arena *arena;
  uint32_t depth; // of the choices and splits around it
  Rows rows;
  Column *columns; // by variable
  Indices order;
} System;

static Reasons solve_system(System *system);

// A variable whose factors are all 1 or -1 cancels without leaving fractions, so such variables go last.
static void choose_order(System *system) {
  Solver *solver = system->solver;
  Column *columns = system->columns = arena_array(system->arena, Column, solver->variables.count);
  vector_for (row, &system->rows) {
    spend(solver, row->count);
    for (const Term *term = row->terms; term < row->terms + row->count; term++) {
      uint64_t *largest = &columns[term->unknown].largest_factor;
      if (factor_size(term->factor) > *largest) *largest = factor_size(term->factor);
    }
  }
  vector_reserve(system->arena, &system->order, solver->variables.count);
  uint32_t *order = system->order.items;
  for (uint32_t variable = 0; variable < solver->variables.count && spend(solver, 1); variable++) {
    uint64_t largest = columns[variable].largest_factor;
    if (largest == 0) continue;
    uint32_t turn = system->order.count++;
    for (; turn > 0 && columns[order[turn - 1]].largest_factor < largest; turn--) order[turn] = order[turn - 1];
    order[turn] = variable;
    spend(solver, (system->order.count - turn) / 4);
  }
  for (uint32_t turn = 0; turn < system->order.count; turn++) columns[order[turn]].turn = turn;
}

// Gives the turn of the variable that the row bounds.
static uint32_t file_row(System *system, const Row *row) {
  const Term *last = row->terms;
  for (const Term *term = last + 1; term < row->terms + row->count; term++) {
    if (system->columns[term->unknown].turn > system->columns[last->unknown].turn) last = term;
  }
  Column *column = &system->columns[last->unknown];
  Entry *entry = arena_allocate(system->arena, sizeof(Entry));
  *entry = (Entry){*row, last->factor, column->entries};
  column->entries = entry;
  return column->turn;
}

// Gives the variable the value nearest zero that its rows allow. If there is none, `tightest` holds two that clash.
static bool assign_variable(System *system, uint32_t variable, const Entry *tightest[2]) {
  Solver *solver = system->solver;
  Wide least[2] = {NO_BOUND, NO_BOUND};
  solver->values[variable] = 0;
  for (const Entry *entry = system->columns[variable].entries; entry; entry = entry->next) {
    Wide rest = entry->row.count == 1 ? entry->row.constant : value_of_row(solver, &entry->row);
    Wide bound = -floor_quotient(rest, factor_size(entry->factor));
    uint32_t side = entry->factor < 0;
    spend(solver, 1);
    if (bound <= least[side]) continue;
    least[side] = bound;
    tightest[side] = entry;
  }
  if (tightest[LOWER] && tightest[UPPER] && least[LOWER] > -least[UPPER]) return false;
  solver->values[variable] = least[LOWER] > 0 ? least[LOWER] : least[UPPER] > 0 ? -least[UPPER] : 0;
  return true;
}

// A change of variable: the old value is the new one plus the shift.
typedef struct {
  uint32_t variable;
  Row shift;
} Substitution;

// If the equation has a factor of 1 or -1, the substitution solves for that variable. Otherwise it leaves the other
// factors as their remainders by the smallest, and like Euclid's algorithm, repeating that soon gives a 1.
static Substitution substitution_for(System *system, const Row *equation) {
  Term smallest = equation->terms[0];
  for (const Term *term = equation->terms; term < equation->terms + equation->count; term++) {
    if (factor_size(term->factor) <= factor_size(smallest.factor)) smallest = *term;
  }
  bool solves = factor_size(smallest.factor) == 1;
  Term *terms = arena_allocate(system->arena, equation->count * sizeof(Term));
  Wide constant = floor_quotient(equation->constant, factor_size(smallest.factor));
  Row shift = {smallest.factor < 0 ? constant : -constant, terms, 0, solves ? equation->reasons : GIVEN};
  for (const Term *term = equation->terms; term < equation->terms + equation->count; term++) {
    int64_t quotient = term->factor / smallest.factor;
    if (solves || term->unknown != smallest.unknown) terms[shift.count++] = (Term){-quotient, term->unknown};
  }
  return (Substitution){smallest.unknown, shift};
}

static void substitute(System *system, const Substitution *substitution, Row *row) {
  int64_t factor = factor_in_row(row, substitution->variable);
  if (!spend(system->solver, 1 + row->count) || factor == 0) return;
  *row = combine_rows(system->solver, system->arena, 1, row, factor, &substitution->shift);
  reduce_row(row);
}

static Reasons solve_with_equation(System *system, Row equation) {
  Solver *solver = system->solver;
  Vector(Substitution) substitutions = {0};
  while (equation.count > 0 && !solver->gave_up) {
    vector_push(system->arena, &substitutions, substitution_for(system, &equation));
    substitute(system, &vector_last(&substitutions), &equation);
    vector_for (row, &system->rows) substitute(system, &vector_last(&substitutions), row);
  }
  Reasons conflict = solve_system(system);
  while (!conflict && substitutions.count > 0) {
    const Substitution *undone = &vector_pop(&substitutions);
    Wide *value = &solver->values[undone->variable];
    *value = plus_product(solver, *value, 1, value_of_row(solver, &undone->shift));
  }
  return conflict;
}

// Solves the system together with one more row, or with the equation that the row is exactly zero.
static Reasons solve_case(const System *outer, Row row, bool is_equation) {
  Arena arena = {0};
  System system = {.solver = outer->solver, .arena = &arena, .depth = outer->depth + 1};
  if (system.depth > outer->solver->choices.count + DEEPEST_SPLIT) outer->solver->gave_up = true;
  if (!spend(outer->solver, outer->rows.count)) return GIVEN;
  vector_reserve(&arena, &system.rows, outer->rows.count + 1);
  vector_for (own, &outer->rows) vector_push(&arena, &system.rows, *own);
  row.reasons = GIVEN | reason_at(system.depth);
  if (!is_equation) vector_push(&arena, &system.rows, row);
  Reasons conflict = is_equation ? solve_with_equation(&system, row) : solve_system(&system);
  arena_free(&arena);
  return conflict;
}

// Cases in which a row is exactly 0, 1 and so on up to `last`.
typedef struct {
  const Row *row;
  Wide last;
  Reasons reasons; // why there are no others
} Slices;

static Reasons solve_slices(const System *system, Slices slices) {
  Row equation = *slices.row;
  for (Wide value = 0; value <= slices.last && !system->solver->gave_up; value++, equation.constant--) {
    Reasons conflict = solve_case(system, equation, true);
    if (!(conflict & reason_at(system->depth + 1))) return conflict;
    slices.reasons |= conflict;
  }
  return without_reason_at(system->depth + 1, slices.reasons);
}

static bool are_opposite(const Row *a, const Row *b) {
  if (a->count != b->count) return false;
  for (uint32_t i = 0; i < a->count; i++) {
    if (a->terms[i].unknown != b->terms[i].unknown || a->terms[i].factor != -b->terms[i].factor) return false;
  }
  return true;
}

// Two opposite rows confine a sum to a band, and an equation is the thinnest band of all.
static Slices thinnest_band(const System *system) {
  Slices best = {.last = -NO_BOUND};
  vector_for (variable, &system->order) {
    for (const Entry *a = system->columns[*variable].entries; a; a = a->next) {
      for (const Entry *b = a->next; b && spend(system->solver, 1); b = b->next) {
        Wide width = a->row.constant + b->row.constant;
        if (a->factor != -b->factor || width >= best.last || !are_opposite(&a->row, &b->row)) continue;
        best = (Slices){&a->row, width, a->row.reasons | b->row.reasons};
      }
    }
  }
  return best;
}

// The rows `a x >= L` and `b x <= U` have a fraction between them, but no integer. Either they are so far apart that
// an integer must fit, `a U - b L >= (a - 1) (b - 1)`, or `a x` is one of the few numbers just above L.
static Reasons split_at_gap(System *system, const Entry *lower, const Entry *upper) {
  Solver *solver = system->solver;
  int64_t a = lower->factor;
  int64_t b = -upper->factor;
  Wide margin = plus_product(solver, 0, a - 1, b - 1);
  // By symmetry either row will do, and the one with the smaller factor has fewer cases.
  Slices near = {a < b ? &lower->row : &upper->row, floor_quotient(margin - 1, a < b ? b : a), 0};
  Slices band = thinnest_band(system);
  if (band.row && band.last <= near.last + 1) return solve_slices(system, band);

  Row apart = combine_rows(solver, system->arena, b, &lower->row, a, &upper->row);
  apart.constant -= margin;
  reduce_row(&apart);
  Reasons conflict = solve_case(system, apart, false);
  if (!(conflict & reason_at(system->depth + 1))) return conflict;
  near.reasons = conflict | apart.reasons;
  return solve_slices(system, near);
}

static Row cancel_variable(System *system, const Entry *lower, const Entry *upper) {
  int64_t divisor = (int64_t)common_divisor((Term[]){{lower->factor, 0}, {upper->factor, 0}}, 2);
  Row row = combine_rows(system->solver, system->arena, -upper->factor / divisor, &lower->row, lower->factor / divisor,
                         &upper->row);
  reduce_row(&row);
  return row;
}

static Reasons solve_system(System *system) {
  Solver *solver = system->solver;
  choose_order(system);
  vector_for (row, &system->rows) {
    if (row->count > 0)
      file_row(system, row);
    else if (row->constant < 0)
      return row->reasons;
  }
  for (uint32_t turn = 0; turn < system->order.count && !solver->gave_up;) {
    const Entry *tightest[2] = {0};
    if (assign_variable(system, system->order.items[turn++], tightest)) continue;
    Row row = cancel_variable(system, tightest[LOWER], tightest[UPPER]);
    if (solver->gave_up) break;
    if (value_of_row(solver, &row) >= 0) return split_at_gap(system, tightest[LOWER], tightest[UPPER]);
    if (row.count == 0) return row.reasons;
    vector_push(system->arena, &system->rows, row);
    turn = file_row(system, &row);
  }
  return solver->gave_up ? GIVEN : 0;
}

static void add_bound(System *system, uint32_t index, uint32_t side) {
  const Variable *variable = &system->solver->variables.items[index];
  Bound bound = variable->bounds[side];
  if (bound.least == NO_BOUND) return;
  uint32_t count = variable->count > 0 ? variable->count : 1;
  Term *terms = arena_allocate(system->arena, count * sizeof(Term));
  for (uint32_t i = 0; i < count; i++) {
    terms[i] = variable->count > 0 ? variable->terms[i] : (Term){1, index};
    if (side == UPPER) terms[i].factor = -terms[i].factor;
  }
  vector_push(system->arena, &system->rows, (Row){-bound.least, terms, count, bound.reasons});
}

Reasons solve_bounds(Solver *solver) {
  if (solver->gave_up) return GIVEN;
  uint64_t memory[2048];
  Arena arena = ARENA_IN(memory);
  System system = {.solver = solver, .arena = &arena, .depth = solver->choices.count};
  vector_reserve(&arena, &system.rows, 2 * solver->variables.count);
  for (uint32_t i = 0; i < 2 * solver->variables.count; i++) add_bound(&system, i / 2, i % 2);
  Reasons conflict = solve_system(&system);
  arena_free(&arena);
  return conflict;
}
