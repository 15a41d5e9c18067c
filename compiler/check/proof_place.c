// Places: reading, assigning and lending them, and finding those that some code may change.
//
// Nothing is known of an array's elements but their type, so changing one leaves the array's length known.
#include "check/proof.h"

static uint32_t index_of_field(const Proof *p, const Expression *access, TypeId base) {
  return access->name ? find_field(p->c->program, base, access->name) : access->position;
}

static uint64_t key_of_field(const Proof *p, const Expression *access) {
  return access->name ? member_key(access->name, 0)
                      : key_at(p, access->operands[0]->type, access->variant, access->position);
}

// Its type is as it is declared, and has not been assumed.
Typed follow_field(Proof *p, const Expression *access, Typed base) {
  if (access->kind == EXPRESSION_FOLLOW)
    return (Typed){base.value, is_refined(p, base.type) ? type_argument(p->types, base.type, 0) : access->type};
  Symbolic *value = member_of(p, base.value, key_of_field(p, access));
  TypeId type = p->is_close
                    ? declared_field_type(p, base.type, access->variant, index_of_field(p, access, base.type), NULL)
                    : NO_TYPE;
  return (Typed){value, is_refined(p, type) ? type : access->type};
}

static void follow_steps(Proof *p, const Expression *place, Opening *opening) {
  if (is_step(place))
    follow_steps(p, place->operands[0], opening);
  else if (place->kind != EXPRESSION_LOCAL)
    opening->root = follow(p, place, NO_WISH);
  if (place->kind == EXPRESSION_GLOBAL && place->instance.definition->refined)
    opening->root.type = place->instance.definition->refined;
  if (place->kind == EXPRESSION_INDEX) vector_push(p->arena, &opening->indices, follow_number(p, place->operands[1]));
}

Opening follow_indices(Proof *p, const Expression *place) {
  Opening opening = {.place = place};
  follow_steps(p, place, &opening);
  return opening;
}

static Typed variable_at(Proof *p, const Expression *mention) {
  Slot *slot = &p->slots[mention->local->index];
  if (!slot->value) slot->value = new_symbolic(p);
  return (Typed){slot->value, is_refined(p, slot->type) ? slot->type : mention->type};
}

// Without a place among the indices, it makes no checks. Only what starts from no variable needs the opening.
static Typed reach(Proof *p, const Expression *place, const Opening *opening, uint32_t *next_index) {
  if (!is_step(place)) return place->kind == EXPRESSION_LOCAL ? variable_at(p, place) : opening->root;
  Typed base = reach(p, place->operands[0], opening, next_index);
  base = with_type(p, base.value, base.type);
  if (place->kind != EXPRESSION_INDEX) return follow_field(p, place, base);
  if (next_index) check_index(p, place, base.value, opening->indices.items[(*next_index)++]);
  return (Typed){part_inside(p, base.value),
                 is_refined(p, base.type) ? type_argument(p->types, base.type, 0) : place->type};
}

Typed open_symbolic_place(Proof *p, const Opening *opening) {
  Typed found = reach(p, opening->place, opening, &(uint32_t){0});
  with_type(p, found.value, found.type);
  return found;
}

TypeId type_without_checks(Proof *p, const Opening *opening) { return reach(p, opening->place, opening, NULL).type; }

bool is_tracked_place(const Proof *p, const Expression *place) {
  while (place->kind == EXPRESSION_FIELD || place->kind == EXPRESSION_FOLLOW) place = place->operands[0];
  return place->kind == EXPRESSION_LOCAL && p->slots[place->local->index].value;
}

Symbolic *peek_at(Proof *p, const Expression *place) {
  if (place->kind == EXPRESSION_LOCAL) return p->slots[place->local->index].value;
  Symbolic *base = peek_at(p, place->operands[0]);
  return place->kind == EXPRESSION_FOLLOW ? base : member_of(p, base, key_of_field(p, place));
}

// What the place is a part of has to keep to its own refinement. That is proved once, where the change is made.
static void store(Proof *p, const Expression *place, Symbolic *value, const Expression *change) {
  if (place->kind == EXPRESSION_LOCAL) assign_variable(p, place->local, value);
  if (!is_step(place) || !is_place(place)) return;
  const Expression *whole = place->operands[0];
  bool is_element = place->kind == EXPRESSION_INDEX;
  if (!p->is_close && (is_element || !is_tracked_place(p, whole))) return;
  Typed old = reach(p, whole, NULL, NULL);
  if (place->kind != EXPRESSION_FOLLOW)
    value = is_element ? changed_copy(p, old.value, LENGTH_KEY, member_of(p, old.value, LENGTH_KEY))
                       : changed_copy(p, old.value, key_of_field(p, place), value);
  if (change && !is_element && old.type != peeled(p, old.type))
    require_type(p, (Typed){value, peeled(p, old.type)}, old.type, whole);
  with_type(p, value, old.type);
  store(p, whole, value, change);
}

static void replace_with_any(Proof *p, const Expression *place, const Expression *change) {
  if (!is_place(place) || !p->slots[root_of(place)->local->index].value) return;
  TypeId type = p->is_close ? reach(p, place, NULL, NULL).type : place->type;
  store(p, place, with_type(p, new_symbolic(p), type).value, change);
}

void lend_place(Proof *p, const Expression *place) { replace_with_any(p, place, place); }

void store_in_place(Proof *p, const Expression *place, Symbolic *value) { store(p, place, value, place); }

void forget_places(Proof *p, const Places *places) {
  vector_for (place, places) replace_with_any(p, *place, NULL);
}

typedef struct {
  Proof *p;
  Places *changes;
  Map seen;
} Finder;

static void find_in(void *context, const Expression *expression) {
  Finder *finder = context;
  ExpressionKind kind = expression->kind;
  bool is_change = kind == EXPRESSION_ASSIGN || kind == EXPRESSION_LEND ||
                   (kind == EXPRESSION_BORROW && reference_mode(finder->p->types, expression->type) == MODE_MUT);
  const Expression *place = is_change ? expression->operands[0] : NULL;
  bool is_repeated = place && place->kind == EXPRESSION_LOCAL &&
                     (*map_slot(finder->p->arena, &finder->seen, place->local->index))++ > 0;
  if (place && !is_repeated) vector_push(finder->p->arena, finder->changes, place);
  if (kind != EXPRESSION_LAMBDA) for_each_child(expression, find_in, finder);
}

void find_changes(Proof *p, const Expression *expression, Places *changes) {
  find_in(&(Finder){.p = p, .changes = changes}, expression);
}

// The indices come first, then the right side, and only then is the place checked.
void follow_assignment(Proof *p, const Expression *assignment) {
  const Expression *place = assignment->operands[0];
  Opening opening = follow_indices(p, place);
  bool is_compound = assignment->operation != TOKEN_END;
  TypeId declared = p->is_close ? type_without_checks(p, &opening) : NO_TYPE;
  Symbolic *value = follow(p, assignment->operands[1], demand(is_compound ? place->type : declared)).value;
  Typed old = open_symbolic_place(p, &opening);
  if (is_compound && place->type == INT_TYPE) {
    Sum left = number_of(p, old.value);
    value = follow_arithmetic(p, assignment, left, number_of(p, value));
  } else if (is_compound) {
    value = new_symbolic(p);
  }
  if (is_compound && p->is_close) require_type(p, (Typed){value, place->type}, declared, assignment);
  store_in_place(p, place, with_type(p, value, declared).value);
}

// While a `mut` borrow lasts, its place cannot be looked at. So it is enough to forget the place when the borrow
// starts.
Typed follow_borrow(Proof *p, const Expression *borrow, Wish wish) {
  const Expression *place = borrow->operands[0];
  Mode mode = reference_mode(p->types, borrow->type);
  Typed referent;
  if (mode == MODE_MUT) {
    Opening opening = follow_indices(p, place);
    referent = open_symbolic_place(p, &opening);
    lend_place(p, place);
  } else {
    referent =
        follow(p, place,
               (Wish){.type = reference_mode(p->types, wish.type) ? type_argument(p->types, wish.type, 0) : NO_TYPE});
  }
  return (Typed){referent.value, is_refined(p, referent.type)
                                     ? type_around(p->types, TYPE_REFERENCE, mode, referent.type)
                                     : borrow->type};
}
