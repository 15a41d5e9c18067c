// Where paths meet. A variable that differs between them gets a new value, which a close proof knows to be the one or
// the other.
#include "check/proof.h"

enum { DEEPEST_MERGE = 3 };

// A new unknown, and what it is on each side.
typedef struct {
  Sum merged, sides[2];
} Pairing;

typedef struct {
  const Local *local;
  Symbolic *sides[2];
} Difference;

typedef struct {
  Proof *p;
  const Formula *known[2];
  Vector(Pairing) pairings;
  Vector(Difference) differences;
} Meeting;

void add_outcome(Proof *p, Outcomes *outcomes, Typed result, const Expression *source) {
  if (!p->here->is_impossible) vector_push(p->arena, outcomes, (Outcome){p->here, result, source});
}

// The opposite of a bound is stated as a bound, which the facts can be searched for.
static const Formula *opposite(Proof *p, const Formula *condition) {
  Sum sum;
  bool is_bound =
      condition->kind == FORMULA_AT_LEAST_ZERO && add_scaled(p->arena, constant_sum(-1), -1, condition->sum, &sum);
  return is_bound ? at_least_zero(p->arena, sum) : negation(p->arena, condition);
}

void split(Proof *p, const Formula *condition, Outcomes *otherwise) {
  Point before = p->here;
  if (condition) assume_fact(p, opposite(p, condition));
  add_outcome(p, otherwise, (Typed){0}, NULL);
  go_to(p, before);
  if (condition) assume_fact(p, condition->kind == FORMULA_NOT ? opposite(p, condition->left) : condition);
}

static Symbolic *merge(Meeting *meeting, Symbolic *a, Symbolic *b, uint32_t depth);

static void merge_members(Meeting *meeting, Symbolic *merged, Symbolic *a, Symbolic *b, const Member *list,
                          uint32_t depth) {
  Proof *p = meeting->p;
  for (; list; list = list->next) {
    const Member *done = merged->members;
    while (done && done->key != list->key) done = done->next;
    if (done) continue;
    Symbolic *first = member_of(p, a, list->key);
    set_member(p, merged, list->key, merge(meeting, first, member_of(p, b, list->key), depth));
  }
}

// Changed copies of one value still share its other members.
static void merge_parts(Meeting *meeting, Symbolic *merged, Symbolic *a, Symbolic *b, uint32_t depth) {
  Symbolic *bases[] = {a->base ? a->base : a, b->base ? b->base : b};
  bool are_copies = bases[0] == bases[1];
  if (depth == 0) return;
  if (are_copies) merged->base = bases[0];
  if (a->base) merge_members(meeting, merged, a, b, a->members, depth - 1);
  if (b->base) merge_members(meeting, merged, a, b, b->members, depth - 1);
  for (int side = 0; side < 2 && !are_copies; side++)
    merge_members(meeting, merged, a, b, bases[side]->members, depth - 1);
}

static Symbolic *merge(Meeting *meeting, Symbolic *a, Symbolic *b, uint32_t depth) {
  Proof *p = meeting->p;
  if (a == b) return a;
  Symbolic *merged = new_symbolic(p);
  if (a->origin == b->origin) *merged = (Symbolic){.origin = a->origin, .is_smaller = a->is_smaller && b->is_smaller};
  if (a->truth || b->truth) {
    for (int side = 0; side < 2 && p->is_close; side++)
      meeting->known[side] =
          conjunction(p->arena, meeting->known[side], compare_truths(p, TOKEN_EQUAL_EQUAL, merged, side ? b : a));
  } else if (a->has_number || b->has_number) {
    Pairing pairing = {.merged = number_of(p, merged)};
    for (int side = 0; side < 2; side++) pairing.sides[side] = number_of(p, side ? b : a);
    vector_push(p->arena, &meeting->pairings, pairing);
  } else {
    merge_parts(meeting, merged, a, b, depth);
  }
  return merged;
}

static Symbolic *merge_as(Meeting *meeting, Symbolic *a, Symbolic *b, TypeId type) {
  Proof *p = meeting->p;
  if (type == INT_TYPE) number_of(p, a);
  if (type == BOOL_TYPE && p->is_close) truth_of(p, a);
  if (has_length(p, type)) length_in(p, a);
  return merge(meeting, a, b, DEEPEST_MERGE);
}

// Gives the last point that the two paths share.
static Point compare_paths(Meeting *meeting, Point a, Point b) {
  Proof *p = meeting->p;
  Point ends[] = {a, b};
  Map seen = {0};
  while (ends[0] != ends[1]) {
    int side = ends[1]->depth > ends[0]->depth;
    Point step = ends[side];
    ends[side] = step->before;
    if (step->kind == STEP_FACT && p->is_close)
      meeting->known[side] = conjunction(p->arena, step->fact, meeting->known[side]);
    if (step->kind == STEP_ASSIGNMENT && (*map_slot(p->arena, &seen, step->variable))++ == 0)
      vector_push(p->arena, &meeting->differences, (Difference){.local = p->c->body->locals.items[step->variable]});
  }
  return ends[0];
}

static void read_side(Meeting *meeting, int side) {
  vector_for (difference, &meeting->differences)
    difference->sides[side] = meeting->p->slots[difference->local->index].value;
}

// The first side to be measured sets the range, and the second widens it.
static void measure_side(Meeting *meeting, int side, bool is_first) {
  Proof *p = meeting->p;
  vector_for (pairing, &meeting->pairings) {
    Interval own = range_of(p, pairing->sides[side]);
    Interval *range = &p->ranges.items[pairing->merged.terms[0].unknown];
    if (is_first || own.low < range->low) range->low = own.low;
    if (is_first || own.high > range->high) range->high = own.high;
    if (p->is_close)
      meeting->known[side] = conjunction(p->arena, meeting->known[side],
                                         compare(p, TOKEN_EQUAL_EQUAL, pairing->merged, pairing->sides[side]));
  }
}

static Symbolic *meet(Proof *p, Outcome a, Outcome b, TypeId type) {
  Meeting meeting = {.p = p, .known = {&TRUE_FORMULA, &TRUE_FORMULA}};
  Point fork = compare_paths(&meeting, a.point, b.point);
  go_to(p, a.point);
  read_side(&meeting, 0);
  go_to(p, b.point);
  read_side(&meeting, 1);
  vector_for (difference, &meeting.differences) {
    bool has_both = difference->sides[0] && difference->sides[1];
    difference->sides[0] =
        has_both ? merge_as(&meeting, difference->sides[0], difference->sides[1], difference->local->type) : NULL;
  }
  Symbolic *result = type != NO_TYPE ? merge_as(&meeting, a.result.value, b.result.value, type) : NULL;
  measure_side(&meeting, 1, true);
  if (meeting.pairings.count > 0) go_to(p, a.point);
  measure_side(&meeting, 0, false);
  go_to(p, fork);
  vector_for (difference, &meeting.differences) assign_variable(p, difference->local, difference->sides[0]);
  assume_fact(p, disjunction(p->arena, meeting.known[0], meeting.known[1]));
  return result;
}

Wish wish_after(Proof *p, const Outcomes *outcomes, Wish wish) {
  if (wish.type != NO_TYPE || outcomes->count == 0 || !is_refined(p, outcomes->items[0].result.type)) return wish;
  return (Wish){.type = weakened(p, outcomes->items[0].result.type)};
}

static TypeId agree_on_type(Proof *p, const Outcomes *outcomes, TypeId plain) {
  bool has_refined = false;
  vector_for (outcome, outcomes) has_refined |= is_refined(p, outcome->result.type);
  if (!has_refined) return plain;
  TypeId type = NO_TYPE;
  vector_for (outcome, outcomes) type = shared_type(p, type, outcome->result.type);
  vector_for (outcome, outcomes) {
    go_to(p, outcome->point);
    require_type(p, outcome->result, type, outcome->source);
  }
  return type;
}

// From the last, since each outcome of a chain of tests forks off after those before it.
Typed join(Proof *p, Outcomes *outcomes, TypeId type) {
  if (outcomes->count == 0) {
    end_path(p);
    return (Typed){new_symbolic(p), type};
  }
  TypeId agreed = type > UNIT_TYPE ? agree_on_type(p, outcomes, type) : type;
  Outcome met = vector_pop(outcomes);
  while (outcomes->count > 0) {
    met.result.value = meet(p, vector_pop(outcomes), met, type == UNIT_TYPE ? NO_TYPE : type);
    met.point = p->here;
  }
  go_to(p, met.point);
  return (Typed){met.result.value ? met.result.value : new_symbolic(p), agreed};
}
