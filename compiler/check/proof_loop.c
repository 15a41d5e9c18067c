// Loops. At its head, a loop forgets whatever it changes. What still holds on every turn is found by guessing (Flanagan
// and Leino, "Houdini", 2001): assume each simple relation that holds on entry, and follow the body again without those
// that turn out not to hold at the end of a turn.
#include "check/proof.h"

enum { MOST_CHANGING = 8, MOST_AMOUNTS = 24 };

// A number that a guess can be about: an Int or a length in a place, the loop's count, or one that stays as it is.
typedef struct {
  const Expression *place;
  bool is_count;
  Sum fixed;
} Amount;

// sign * (left - right) >= margin
typedef struct {
  uint32_t left, right;
  int64_t sign;
  Sum margin;
  uint32_t number;
} Relation;

typedef struct {
  Proof *p;
  const Expression *loop;
  Places changes;
  Vector(Amount) amounts; // the first are those that change
  uint32_t changing, relations_tried;
  Vector(Relation) relations;
  bool has_index;
  Sum count;
} Turning;

static Sum sum_of_amount(Turning *t, Amount amount) {
  if (!amount.place) return amount.is_count ? t->count : amount.fixed;
  Symbolic *value = peek_at(t->p, amount.place);
  return amount.place->type == INT_TYPE ? number_of(t->p, value) : length_in(t->p, value);
}

static bool is_measurable(const Proof *p, const Expression *place) {
  return (place->type == INT_TYPE || has_length(p, place->type)) && is_tracked_place(p, place);
}

static void add_amount(Turning *t, Amount amount) {
  if (t->amounts.count >= MOST_AMOUNTS) return;
  vector_for (known, &t->amounts) {
    bool is_same = amount.place ? known->place && peek_at(t->p, known->place) == peek_at(t->p, amount.place) &&
                                      root_of(known->place)->local == root_of(amount.place)->local
                                : !known->place && !known->is_count && known->fixed.terms == amount.fixed.terms &&
                                      known->fixed.constant == amount.fixed.constant;
    if (is_same && !amount.is_count) return;
  }
  vector_push(t->p->arena, &t->amounts, amount);
}

static void find_mentions(void *context, const Expression *expression) {
  Turning *t = context;
  t->has_index |= expression->kind == EXPRESSION_INDEX;
  if (t->p->relates_all && is_measurable(t->p, expression)) add_amount(t, (Amount){.place = expression});
  if (t->p->relates_all && expression->kind == EXPRESSION_SCALAR && expression->type == INT_TYPE)
    add_amount(t, (Amount){.fixed = constant_sum(expression->bits)});
  if (t->p->relates_all || !t->has_index) for_each_child(expression, find_mentions, t);
}

static const Formula *formula_of(Turning *t, Relation relation) {
  Sum left = sum_of_amount(t, t->amounts.items[relation.left]);
  Sum right = plus(t->p, sum_of_amount(t, t->amounts.items[relation.right]), relation.sign, relation.margin);
  return compare(t->p, relation.sign > 0 ? TOKEN_GREATER_EQUAL : TOKEN_LESS_EQUAL, left, right);
}

static uint64_t key_of_relation(const Turning *t, Relation relation) {
  return pair_key(t->loop->node, relation.number);
}

// A guess goes by its place in the order of trying, which is the same each time that the body is followed.
static bool try_relation(Turning *t, Relation relation, bool is_needed) {
  relation.number = t->relations_tried++;
  if (!is_needed || map_get(&t->p->refuted, key_of_relation(t, relation)) || !holds(t->p, formula_of(t, relation)))
    return false;
  vector_push(t->p->arena, &t->relations, relation);
  return true;
}

// That one is beyond the other, or at least level with it; and of two that change, that they only draw apart.
static void relate(Turning *t, uint32_t left, uint32_t right) {
  Proof *p = t->p;
  for (int64_t sign = -1; sign <= 1; sign += 2) {
    bool is_beyond = try_relation(t, (Relation){left, right, sign, constant_sum(1), 0}, true);
    try_relation(t, (Relation){left, right, sign, constant_sum(0), 0}, !is_beyond);
    if (right >= t->changing) continue;
    Sum first = sum_of_amount(t, t->amounts.items[left]);
    Sum distance = plus(p, constant_sum(0), sign, plus(p, first, -1, sum_of_amount(t, t->amounts.items[right])));
    try_relation(t, (Relation){left, right, sign, distance, 0}, true);
  }
}

// That it never falls below where it started, or never rises above; and likewise for the ends of its range.
static void relate_to_start(Turning *t, uint32_t changing) {
  Proof *p = t->p;
  Sum start = sum_of_amount(t, t->amounts.items[changing]);
  Interval range = range_of(p, start);
  const Sum bounds[] = {start, start, constant_sum(range.low), constant_sum(range.high)};
  for (uint32_t i = 0; i < (p->relates_all ? COUNT_OF(bounds) : 2); i++) {
    vector_push(p->arena, &t->amounts, (Amount){.fixed = bounds[i]});
    try_relation(t, (Relation){changing, t->amounts.count - 1, i % 2 ? -1 : 1, constant_sum(0), 0},
                 i < 2 || (start.count > 0 && bounds[i].constant != (i % 2 ? INT64_MAX : INT64_MIN)));
  }
}

static void add_parameters(Turning *t) {
  Proof *p = t->p;
  vector_for (parameter, &p->c->definition->code.parameters) {
    Symbolic *value = p->slots[(*parameter)->index].value;
    if ((*parameter)->type == INT_TYPE) add_amount(t, (Amount){.fixed = number_of(p, value)});
    if (has_length(p, (*parameter)->type)) add_amount(t, (Amount){.fixed = length_in(p, value)});
  }
}

// Only an index makes it worth following a body again just to remove checks.
static void guess(Turning *t) {
  Proof *p = t->p;
  vector_for (change, &t->changes) {
    if (t->amounts.count < MOST_CHANGING && is_measurable(p, *change) &&
        (p->relates_all || (*change)->type == INT_TYPE))
      add_amount(t, (Amount){.place = *change});
  }
  uint32_t variables = t->amounts.count;
  if (variables == 0) return;
  if (p->relates_all && t->loop->kind != EXPRESSION_LOOP) add_amount(t, (Amount){.is_count = true});
  t->changing = t->amounts.count;
  if (p->relates_all) add_amount(t, (Amount){.fixed = constant_sum(0)});
  find_mentions(t, t->loop);
  if (p->relates_all) add_parameters(t);
  uint32_t others = p->relates_all ? t->amounts.count : 0;
  for (uint32_t left = 0; left < variables && (p->relates_all || (t->has_index && t->loop->kind == EXPRESSION_LOOP));
       left++) {
    relate_to_start(t, left);
    for (uint32_t right = left + 1; right < others; right++) relate(t, left, right);
  }
}

static void assume_guesses(Turning *t, bool are_about_count) {
  vector_for (relation, &t->relations) {
    if (t->amounts.items[relation->right].is_count == are_about_count) assume_fact(t->p, formula_of(t, *relation));
  }
}

static void test_guesses(Turning *t) {
  Proof *p = t->p;
  vector_for (relation, &t->relations) {
    if (holds(p, formula_of(t, *relation))) continue;
    *map_slot(p->arena, &p->refuted, key_of_relation(t, *relation)) = true;
    p->has_refuted = true;
  }
}

// What a `for` counts through. The end is not among them unless the range says so.
typedef struct {
  Sum start, end;
  Typed sequence;
} Course;

static Course follow_course(Proof *p, const Expression *loop) {
  Course course = {0};
  if (loop->kind == EXPRESSION_FOR_RANGE) {
    course.start = follow_number(p, loop->operands[1]);
    course.end = follow_number(p, loop->operands[2]);
  } else if (loop->kind == EXPRESSION_FOR_EACH) {
    course.sequence = follow(p, loop->operands[1], NO_WISH);
    bool counts = type_kind(p->types, course.sequence.type) == TYPE_ARRAY;
    course.end = counts ? length_in(p, course.sequence.value) : new_unknown(p, (Interval){0, UINT32_MAX});
  }
  return course;
}

// After the last turn, the count is the first that the range leaves out, which may be beyond the largest Int. If there
// was no turn, it is still at the start.
static Sum final_count(Proof *p, Course course, bool is_inclusive) {
  Sum extra = constant_sum(is_inclusive);
  return plus(p, extreme_of(p, plus(p, course.start, -1, extra), course.end, true), 1, extra);
}

static void start_turn(Turning *t, Course course, LoopExits *exits) {
  Proof *p = t->p;
  bool is_inclusive = t->loop->operation == TOKEN_DOT_DOT_EQUAL;
  Point head = p->here;
  if (p->is_close) t->count = final_count(p, course, is_inclusive);
  assume_guesses(t, true);
  add_outcome(p, &exits->breaks, (Typed){new_symbolic(p), UNIT_TYPE}, t->loop);
  go_to(p, head);
  t->count = new_unknown(p, ANY_INTEGER);
  assume_guesses(t, true);
  assume_fact(p, compare(p, TOKEN_GREATER_EQUAL, t->count, course.start));
  assume_fact(p, compare(p, is_inclusive ? TOKEN_LESS_EQUAL : TOKEN_LESS, t->count, course.end));
  declare_variable(p, t->loop->local,
                   course.sequence.value ? element_in(p, course.sequence)
                                         : (Typed){from_number(p, t->count), INT_TYPE});
}

Typed follow_loop(Proof *p, const Expression *loop, Wish wish) {
  Course course = follow_course(p, loop);
  Turning t = {.p = p, .loop = loop, .count = course.start};
  LoopExits exits = {.wish = loop->kind == EXPRESSION_LOOP ? wish : NO_WISH};
  vector_assign(p->arena, &t.changes, &p->shared);
  find_changes(p, loop->operands[0], &t.changes);
  if (p->guesses) guess(&t);
  forget_places(p, &t.changes);
  assume_guesses(&t, false);
  if (loop->kind != EXPRESSION_LOOP) start_turn(&t, course, &exits);
  LoopExits *outer = p->loop;
  p->loop = &exits;
  follow(p, loop->operands[0], NO_WISH);
  p->loop = outer;
  add_outcome(p, &exits.continues, (Typed){0}, NULL);
  t.count = plus(p, t.count, 1, constant_sum(1));
  for (uint32_t i = 0; i < exits.continues.count && t.relations.count > 0; i++) {
    go_to(p, exits.continues.items[i].point);
    test_guesses(&t);
  }
  return join(p, &exits.breaks, loop->type);
}
