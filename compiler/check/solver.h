// What the files of the prover share. A question passes through them in this order:
//
//   prover.c            sorts the facts into groups that share no unknown, and has each group solved alone
//   solver_translate.c  turns a group into a graph of conjunctions whose leaves are bounds on variables
//   solver_search.c     looks for values that make the graph true, trying the sides of disjunctions in turn
//   solver_bounds.c     finds what follows from the choices so far by interval arithmetic, which is often enough
//   solver_sides.c      adds what holds on both sides of a disjunction
//   solver_integers.c   finds integers that satisfy the bounds so far, or shows that there are none
//   solver_rows.c       does the arithmetic
#pragma once

#include "check/prover.h"

// Lower than any number that the solver lets itself compute.
#define NO_BOUND (-((Wide)1 << 126))

// Why something holds: a bit for each choice that it rests on, and always GIVEN. So zero can mean "it does not".
typedef uint64_t Reasons;
enum { GIVEN = 1, LAST_REASON = 63 };

// Deep choices share the last bit. That blames more of them than need be, which costs only time.
static inline Reasons reason_at(uint32_t depth) { return (Reasons)1 << (depth < LAST_REASON ? depth : LAST_REASON); }
static inline Reasons without_reason_at(uint32_t depth, Reasons reasons) {
  return depth <= LAST_REASON ? reasons & ~reason_at(depth) : reasons;
}

// An upper bound is kept as a lower bound on the negated variable, so that one piece of code serves both sides.
enum { LOWER, UPPER };
typedef struct {
  Wide least;
  Reasons reasons;
} Bound;

// An unknown, or a name for a sum of them. Comparisons of the same sum share one, so intervals can relate them.
typedef struct {
  const Term *terms; // over variables that are unknowns
  uint32_t count;    // zero for an unknown
  Unknown unknown;
  Bound bounds[2];
  Bound known[2]; // of a sum: the better of its own bounds and those of its terms
} Variable;

// Twice the index of a gate, plus one to negate it. A disjunction is a negated conjunction of negations.
typedef uint32_t Literal;
enum { TRUE_LITERAL, FALSE_LITERAL };

// Either `left and right`, which are earlier gates, or `variable >= threshold`.
typedef struct {
  bool is_conjunction;
  Literal left, right;
  uint32_t variable;
  Wide threshold;
} Gate;

typedef struct {
  const Formula *formula;
  Literal literal;
} Comparison;

typedef struct {
  uint32_t index; // for `bound_at`
  Bound before;
} BoundChange;

// A disjunction of which one side is being tried, and how much had been assumed and changed before it.
typedef struct {
  uint32_t gate;
  Literal side;
  uint32_t assumption_count, change_count;
} Choice;

typedef struct {
  Arena *arena;
  const Interval *ranges;
  uint32_t steps_left;
  bool gave_up; // Out of steps, or a number grew too large. From then on, every result is meaningless.

  Vector(Variable) variables;
  Vector(Gate) gates;
  Vector(Comparison) comparisons;
  Map translated; // an unknown to its variable, and a formula to its literal, each plus one
  Map sums;       // the hash of a sum to its variable, plus one

  Indices assumptions;    // literals, in the order in which they were assumed
  uint32_t applied_count; // how many of them have been taken apart
  Vector(Choice) choices;
  uint32_t *blame; // by gate: how often a choice of one of its sides has led to a conflict
  Vector(BoundChange) changes;
  uint32_t compared_count; // how many assumptions `find_common_ground` has seen
  Reasons *assumed;        // by literal
  Reasons *implied;        // by literal: assumed, or true of all values within the bounds
  Reasons conflict;        // why the assumptions cannot all hold

  Wide *values;     // by variable
  uint32_t *faults; // by literal: how many comparisons would have to change for those values to make it true
} Solver;

// False once the solver has given up.
static inline bool spend(Solver *solver, uint32_t steps) {
  solver->gave_up |= steps > solver->steps_left;
  solver->steps_left -= steps > solver->steps_left ? solver->steps_left : steps;
  return !solver->gave_up;
}

// Unknowns and formulas can share a map, since no address of a formula is odd.
static inline uint64_t unknown_key(Unknown unknown) { return (uint64_t)unknown * 2 + 1; }

// An arena that starts in a local array, so that a small job never calls malloc.
#define ARENA_IN(array) ((Arena){.next = (char *)(array), .available = sizeof(array)})

// Says that `constant` plus the terms is at least zero. The terms are over variables, and in their order.
typedef struct {
  Wide constant;
  const Term *terms;
  uint32_t count;
  Reasons reasons;
} Row;

// solver_rows.c
Wide plus_product(Solver *solver, Wide start, int64_t factor, Wide value);
Wide floor_quotient(Wide dividend, uint64_t divisor);
uint64_t common_divisor(const Term *terms, uint32_t count);
Wide value_of_row(Solver *solver, const Row *row);
int64_t factor_in_row(const Row *row, uint32_t variable);
// a_factor * a + b_factor * b.
Row combine_rows(Solver *solver, Arena *arena, int64_t a_factor, const Row *a, int64_t b_factor, const Row *b);
// Divides by the common divisor of the factors. Rounding the constant down loses no solution in integers.
void reduce_row(Row *row);

// solver_translate.c
void start_translation(Solver *solver);
Literal translate_formula(Solver *solver, const Formula *formula);
bool translation_holds(Solver *solver);

// solver_bounds.c
static inline bool is_disjunction(const Solver *solver, Literal literal) {
  return (literal & 1) && solver->gates.items[literal / 2].is_conjunction;
}
static inline bool is_open_disjunction(const Solver *solver, Literal literal) {
  const Gate *gate = &solver->gates.items[literal / 2];
  return is_disjunction(solver, literal) && !solver->assumed[gate->left ^ 1] && !solver->assumed[gate->right ^ 1];
}
// The index is twice that of the variable, plus the side.
static inline Bound *bound_at(const Solver *solver, uint32_t index) {
  return &solver->variables.items[index / 2].bounds[index & 1];
}
void assume(Solver *solver, Literal literal, Reasons reasons);
void narrow(Solver *solver, uint32_t index, Bound bound);
// Assumes one side of a disjunction, until it is undone with all that followed from it.
void choose(Solver *solver, uint32_t gate, Literal side, Reasons reasons);
Choice undo_choice(Solver *solver);
void propagate(Solver *solver);
// Looks only at the sums that the assumptions from `first` on mention, so its cost does not grow with the question.
void propagate_nearby(Solver *solver, uint32_t first);

// solver_sides.c: whether it found anything new.
bool find_common_ground(Solver *solver);

// solver_integers.c: sets the values of the unknowns and gives zero, or gives the reasons why there are none.
Reasons solve_bounds(Solver *solver);

// solver_search.c: whether some values make all the literals true.
static inline bool literal_holds(const Solver *solver, Literal literal) { return solver->faults[literal] == 0; }
bool find_values(Solver *solver, const Literal *literals, uint32_t count);
