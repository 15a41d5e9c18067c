// Inference variables, and making two types agree. Rows are not unified: where two meet, one flows into the other.
#include "check/checker.h"

TypeId fresh_variable(Checker *c) {
  Analysis *analysis = c->analysis;
  uint32_t index = analysis->bindings.count;
  vector_push(c->arena, &analysis->bindings, NO_TYPE);
  if (index == analysis->variable_types.count) {
    vector_push(c->arena, &analysis->variable_types, type_leaf(c->types, TYPE_VARIABLE, index));
  }
  return analysis->variable_types.items[index];
}

TypeId fresh_row(Checker *c) {
  vector_push(c->arena, &c->analysis->row_variables, (RowVariable){.first_flow = c->body->flows.count});
  return type_leaf(c->types, TYPE_ROW_VARIABLE, c->body->row_variable_count++);
}

TypeId *fresh_generics(Checker *c, const Definition *definition) {
  if (definition->generics.count == 0) return NULL;
  TypeId *generics = arena_array(c->arena, TypeId, definition->generics.count);
  for (uint32_t i = 0; i < definition->generics.count; i++) {
    generics[i] = definition->generics.items[i].is_row ? fresh_row(c) : fresh_variable(c);
    if (definition->generics.items[i].is_size) generics[i] = as_size(c->types, generics[i]);
  }
  return generics;
}

static TypeId *binding_of(Checker *c, TypeId variable) {
  return &c->analysis->bindings.items[type_at(c->types, variable)->value];
}

void set_binding(Checker *c, TypeId variable, TypeId type) {
  vector_push(c->arena, &c->analysis->trail, variable);
  vector_push(c->arena, &c->analysis->trail, *binding_of(c, variable));
  *binding_of(c, variable) = type;
}

static TypeId followed(Checker *c, TypeId type) {
  while (type_kind(c->types, type) == TYPE_VARIABLE && *binding_of(c, type) != NO_TYPE) type = *binding_of(c, type);
  return type;
}

static TypeId with_variables_settled(Checker *c, TypeId type);

// Remembering the result keeps a type that shares its parts through variables from being walked once per path.
static TypeId settle_variable(void *context, TypeId type) {
  Checker *c = context;
  if (type_kind(c->types, type) != TYPE_VARIABLE) return type;
  TypeId bound = followed(c, type);
  if (type_kind(c->types, bound) != TYPE_VARIABLE) bound = with_variables_settled(c, bound);
  if (bound != type && bound != *binding_of(c, type)) set_binding(c, type, bound);
  return bound;
}

static TypeId with_variables_settled(Checker *c, TypeId type) {
  if (!type_has(c->types, type, HAS_VARIABLE)) return type;
  return with_projections_resolved(c->program, type_map(c->types, type, HAS_VARIABLE, settle_variable, c));
}

TypeId settled(Checker *c, TypeId type) {
  type = with_variables_settled(c, type);
  return c->equalities.count > 0
             ? with_projections_resolved(c->program, with_equalities(c->types, type, &c->equalities))
             : type;
}

TypeId shallow(Checker *c, TypeId type) {
  if (!type_has(c->types, type, c->unsettled_contents)) return type;
  if (c->equalities.count > 0) return settled(c, type);
  type = followed(c, type);
  TypeKind kind = type_kind(c->types, type);
  return kind == TYPE_OPEN_RECORD || kind == TYPE_APPLY || kind == TYPE_PROJECTION || kind == TYPE_PART
             ? settled(c, type)
             : type;
}

static TypeId default_variable(void *context, TypeId type) {
  Checker *c = context;
  if (type_kind(c->types, type) != TYPE_VARIABLE) return type;
  // After an error, what is unknown may be unknown because of it.
  return *binding_of(c, type) = c->flaw_count > 0 ? ERROR_TYPE : UNIT_TYPE;
}

TypeId settled_with_defaults(Checker *c, TypeId type) {
  return type_map(c->types, settled(c, type), HAS_VARIABLE, default_variable, c);
}

static void let_flow(Checker *c, NodeId node, TypeId source, TypeId target) {
  add_flow(c, (Flow){.source = source, .target = target, .node = node});
}

// Whatever will hold this function may come to hold others that do more.
TypeId with_room_for_effects(Checker *c, NodeId node, TypeId type) {
  type = shallow(c, type);
  if (type_kind(c->types, type) != TYPE_FUNCTION) return type;
  TypeId row = fresh_row(c);
  let_flow(c, node, function_row(c->types, type), row);
  return function_with_row(c->types, type, row);
}

static bool bind(Checker *c, NodeId node, TypeId variable, TypeId type, bool receives) {
  type = settled(c, type);
  if (type_mentions(c->types, type, variable)) return false;
  set_binding(c, variable, receives ? with_room_for_effects(c, node, type) : type);
  return true;
}

// `F[A]` agrees with `Option[Int]` part by part.
static bool unify_applications(Checker *c, NodeId node, TypeId a, TypeId b) {
  Type left = *type_at(c->types, a);
  Type right = *type_at(c->types, b);
  uint32_t count = left.count - (left.kind == TYPE_APPLY);
  TypeId heads[] = {constructor_applied(c->types, a), constructor_applied(c->types, b)};
  if (!heads[0] || !heads[1] || count != right.count - (right.kind == TYPE_APPLY)) return false;
  for (uint32_t i = 1; i <= count; i++) {
    if (type_kind(c->types, left.arguments[left.count - i]) == TYPE_SIZE ||
        type_kind(c->types, right.arguments[right.count - i]) == TYPE_SIZE)
      return false;
    if (!unify_in(c, node, left.arguments[left.count - i], right.arguments[right.count - i], BOTH_WAYS)) return false;
  }
  return unify_in(c, node, heads[0], heads[1], BOTH_WAYS);
}

// A type parameter that stands for a `ref` makes a parameter that is lent.
static TypeId as_parameter(Checker *c, TypeId type) {
  type = shallow(c, type);
  bool is_shared = reference_mode(c->types, type) == MODE_REF;
  return is_shared ? type_around(c->types, TYPE_MODE, MODE_REF, type_argument(c->types, type, 0)) : type;
}

// To a caller of a function value, `ref` is the same as passing by value, unless the type turns out to be a resource.
static bool unify_parameters(Checker *c, NodeId node, TypeId a, TypeId b, Direction direction) {
  if (parameter_mode(c->types, a) == MODE_REF)
    b = as_parameter(c, b);
  else if (parameter_mode(c->types, b) == MODE_REF)
    a = as_parameter(c, a);
  bool is_lent = parameter_mode(c->types, a) == MODE_MUT;
  if (is_lent != (parameter_mode(c->types, b) == MODE_MUT)) return false;
  TypeId type = without_mode(c->types, a);
  if ((parameter_mode(c->types, a) == MODE_REF) != (parameter_mode(c->types, b) == MODE_REF) &&
      shallow(c, type) > UNIT_TYPE)
    vector_push(c->arena, &c->body->conversions, (Conversion){type, node});
  return unify_in(c, node, type, without_mode(c->types, b),
                  is_lent || direction == BOTH_WAYS ? BOTH_WAYS : direction ^ BOTH_WAYS);
}

static void join_rows(Checker *c, NodeId node, TypeId a, TypeId b, Direction direction) {
  if (direction & FORWARD) let_flow(c, node, a, b);
  if (direction & BACKWARD) let_flow(c, node, b, a);
}

static bool unify_functions(Checker *c, NodeId node, TypeId a, TypeId b, Direction direction) {
  const Types *types = c->types;
  for (uint32_t i = 0; i < function_arity(types, a); i++) {
    if (!unify_parameters(c, node, type_argument(types, a, i), type_argument(types, b, i), direction)) return false;
  }
  join_rows(c, node, function_row(types, a), function_row(types, b), direction);
  return unify_in(c, node, function_result(types, a), function_result(types, b), direction);
}

// An error spreads to whatever would have been learnt from the type that it stands for.
static TypeId poison_variable(void *context, TypeId type) {
  Checker *c = context;
  if (type_kind(c->types, type) == TYPE_VARIABLE && *binding_of(c, type) == NO_TYPE) set_binding(c, type, ERROR_TYPE);
  return type;
}

bool unify_in(Checker *c, NodeId node, TypeId a, TypeId b, Direction direction) {
  a = shallow(c, a);
  b = shallow(c, b);
  if (a == b) return true;
  Type left = *type_at(c->types, a);
  Type right = *type_at(c->types, b);
  if (right.kind == TYPE_VARIABLE) return bind(c, node, b, a, direction == FORWARD);
  if (left.kind == TYPE_VARIABLE) return bind(c, node, a, b, direction == BACKWARD);
  if (left.kind == TYPE_ERROR || right.kind == TYPE_ERROR) {
    type_map(c->types, settled(c, left.kind == TYPE_ERROR ? b : a), HAS_VARIABLE, poison_variable, c);
    return true;
  }
  if (left.kind == TYPE_SIZE || right.kind == TYPE_SIZE) return unify_sizes(c, node, a, b);
  if (is_row(c->types, a) || is_row(c->types, b)) {
    join_rows(c, node, a, b, BOTH_WAYS);
    return true;
  }
  if (left.kind == TYPE_OPEN_RECORD || right.kind == TYPE_OPEN_RECORD) return unify_records(c, node, a, b, direction);
  if (left.kind == TYPE_APPLY || right.kind == TYPE_APPLY) return unify_applications(c, node, a, b);
  if (left.kind != right.kind || left.value != right.value || left.count != right.count) return false;
  // In an arm that has learnt what the wholes are made of, comparing them would lead back to these parts.
  if (left.kind == TYPE_PART && c->equalities.count > 0 && !((left.contents | right.contents) & HAS_VARIABLE))
    return false;
  if (left.kind == TYPE_FUNCTION) return unify_functions(c, node, a, b, direction);
  // A declared type may take its arguments in as well as give them out, but only through a function.
  if (left.kind == TYPE_NAMED && c->program->definitions.items[left.value]->holds_function) direction = BOTH_WAYS;
  // So may one that shows two types to be equal, since a match on it turns either into the other.
  if (left.kind == TYPE_NAMED && direction != BOTH_WAYS &&
      (left.contents & HAS_FUNCTION || right.contents & HAS_FUNCTION) && holds_equality(c, c->arena, a, &(Map){0}))
    direction = BOTH_WAYS;
  if (left.kind == TYPE_EFFECT || (left.kind == TYPE_REFERENCE && left.value == MODE_MUT)) direction = BOTH_WAYS;
  for (uint32_t i = 0; i < left.count; i++) {
    if (!unify_in(c, node, left.arguments[i], right.arguments[i], direction)) return false;
  }
  return true;
}

bool unify(Checker *c, NodeId node, TypeId actual, TypeId expected) {
  Indices *trail = &c->analysis->trail;
  uint32_t flows = c->body->flows.count;
  uint32_t conversions = c->body->conversions.count;
  uint32_t claims = c->body->claims.count;
  trail->count = 0;
  if (unify_in(c, node, actual, expected, FORWARD)) {
    for (; claims < c->body->claims.count; claims++) {
      c->body->claims.items[claims].actual = actual;
      c->body->claims.items[claims].expected = expected;
    }
    return true;
  }
  c->body->claims.count = claims;
  c->body->flows.count = flows;
  c->body->conversions.count = conversions;
  while (trail->count > 0) {
    TypeId previous = vector_pop(trail);
    *binding_of(c, vector_pop(trail)) = previous;
  }
  return false;
}

bool expect_type(Checker *c, NodeId node, TypeId actual, TypeId expected) {
  if (unify(c, node, actual, expected)) return true;
  report_mismatch(c, node, actual, expected);
  unify(c, node, ERROR_TYPE, expected);
  unify(c, node, ERROR_TYPE, actual);
  return false;
}
