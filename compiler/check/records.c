// Making an open record agree with another record or a struct: what one lacks goes into its tail.
#include "check/checker.h"

void push_record_field(Types *types, Symbol name, TypeId type) {
  type_push(types, type_around(types, TYPE_FIELD, name, type));
}

void push_record_fields(Program *program, TypeId from, TypeId except) {
  for (uint32_t i = 0; i < field_count(program, from, 0); i++) {
    Field field = field_at(program, from, 0, i);
    if (find_field(program, except, field.name) == NO_FIELD) push_record_field(&program->types, field.name, field.type);
  }
}

TypeId struct_as_record(void *context, TypeId type) {
  Program *program = context;
  uint32_t height = program->types.stack.count;
  push_record_fields(program, type, NO_TYPE);
  return type_finish_record(&program->types, height, NO_TYPE);
}

// NO_TYPE unless it is an open record.
TypeId tail_of(const Checker *c, TypeId id) {
  const Type *type = type_at(c->types, id);
  return type->kind == TYPE_OPEN_RECORD ? type->arguments[type->count - 1] : NO_TYPE;
}

// What the tail of `other` has to be.
static TypeId rest_for(Checker *c, TypeId from, TypeId other, TypeId tail) {
  uint32_t height = c->types->stack.count;
  push_record_fields(c->program, from, other);
  return type_finish_record(c->types, height, tail);
}

static bool has_more_fields(Checker *c, TypeId type, TypeId other) {
  for (uint32_t i = 0; i < field_count(c->program, type, 0); i++) {
    if (find_field(c->program, other, field_at(c->program, type, 0, i).name) == NO_FIELD) return true;
  }
  return false;
}

// A record that can never become its struct again is laid out like any other, so where it came from does not matter.
static bool is_plain(Checker *c, TypeId record, TypeId tail) {
  if (type_kind(c->types, tail) != TYPE_ORIGIN) return tail == NO_TYPE;
  TypeId whole = type_argument(c->types, tail, 0);
  return has_more_fields(c, record, whole) || has_more_fields(c, whole, record) ||
         (record != whole && !type_has(c->types, record, HAS_VARIABLE | HAS_PARAMETER));
}

static bool unify_tails(Checker *c, NodeId node, TypeId a, TypeId b) {
  TypeId tail_a = type_definition(c->program, a) ? type_around(c->types, TYPE_ORIGIN, 0, a) : tail_of(c, a);
  TypeId tail_b = type_definition(c->program, b) ? type_around(c->types, TYPE_ORIGIN, 0, b) : tail_of(c, b);
  bool a_has_more = has_more_fields(c, a, b);
  bool b_has_more = has_more_fields(c, b, a);
  bool a_can_grow = type_kind(c->types, tail_a) == TYPE_VARIABLE;
  bool b_can_grow = type_kind(c->types, tail_b) == TYPE_VARIABLE;
  if (tail_a == tail_b || (!a_can_grow && !b_can_grow)) {
    if (a_has_more || b_has_more) return false;
    return (is_plain(c, a, tail_a) && is_plain(c, b, tail_b)) ||
           (tail_a && tail_b && unify_in(c, node, tail_a, tail_b, BOTH_WAYS));
  }
  if (b_can_grow && !b_has_more) return unify_in(c, node, rest_for(c, a, b, tail_a), tail_b, BOTH_WAYS);
  if (a_can_grow && !a_has_more) return unify_in(c, node, rest_for(c, b, a, tail_b), tail_a, BOTH_WAYS);
  if (!a_can_grow || !b_can_grow) return false;
  TypeId shared = fresh_variable(c);
  return unify_in(c, node, rest_for(c, a, b, shared), tail_b, BOTH_WAYS) &&
         unify_in(c, node, rest_for(c, b, a, shared), tail_a, BOTH_WAYS);
}

bool unify_records(Checker *c, NodeId node, TypeId a, TypeId b, Direction direction) {
  if (!has_named_fields(c, a) || !has_named_fields(c, b)) return false;
  for (uint32_t i = 0; i < field_count(c->program, a, 0); i++) {
    Field field = field_at(c->program, a, 0, i);
    uint32_t index = find_field(c->program, b, field.name);
    if (index != NO_FIELD && !unify_in(c, node, field.type, field_at(c->program, b, 0, index).type, direction))
      return false;
  }
  if (!unify_tails(c, node, shallow(c, a), shallow(c, b))) return false;
  reject_private_fields(c, node, type_definition(c->program, a) ? a : b);
  return true;
}

// A record becomes its struct again whatever its functions' rows are, so they have to flow into the struct's.
void flow_into_struct(Checker *c, NodeId node, TypeId whole, Symbol name, TypeId given) {
  if (!type_definition(c->program, whole) || !type_has(c->types, settled(c, given), HAS_FUNCTION)) return;
  expect_type(c, node, given, field_at(c->program, whole, 0, find_field(c->program, whole, name)).type);
}

typedef struct {
  Checker *c;
  NodeId node;
  const TypeId *generics; // NULL for a lambda, whose type is in the body's own terms
  Map opened;             // the declared types whose fields have been looked at
} Mention;

static TypeId as_mentioned(const Mention *mention, TypeId type) {
  return mention->generics ? instantiate_type(mention->c->program, type, mention->generics) : type;
}

static bool has_row_generic(const Definition *definition) {
  bool has = false;
  vector_for (generic, &definition->generics) has |= generic->is_fields;
  return has;
}

static TypeId flow_from_open_record(void *context, TypeId type) {
  enum { MOST_OPENINGS = 8 }; // a type may recur with ever larger arguments
  Mention *mention = context;
  Checker *c = mention->c;
  const Definition *declared = type_definition(c->program, type);
  if (declared && has_row_generic(declared) && ++*map_slot(c->arena, &mention->opened, declared->id) <= MOST_OPENINGS) {
    for (uint32_t tag = 0; tag < constructor_count(c->program, type); tag++) {
      for (uint32_t i = 0; i < field_count(c->program, type, tag); i++)
        type_map(c->types, erased_field_at(c->program, type, tag, i).type, HAS_PARAMETER | HAS_VARIABLE,
                 flow_from_open_record, mention);
    }
  }
  if (type_kind(c->types, type) != TYPE_OPEN_RECORD) return type;
  TypeId whole = settled(c, as_mentioned(mention, type));
  for (uint32_t i = 0; i < field_count(c->program, type, 0); i++) {
    Field field = field_at(c->program, type, 0, i);
    flow_into_struct(c, mention->node, whole, field.name, as_mentioned(mention, field.type));
  }
  return type;
}

// A function that leaves a row open may make a struct anywhere in its type, except in a value that it only takes.
static void flow_from_function(Mention *mention, TypeId function) {
  Checker *c = mention->c;
  uint32_t arity = function_arity(c->types, function);
  for (uint32_t i = 0; i <= arity; i++) {
    TypeId part = type_argument(c->types, function, i);
    TypeId value = without_mode(c->types, part);
    bool is_taken = i < arity && parameter_mode(c->types, part) != MODE_MUT &&
                    (tail_of(c, value) || type_definition(c->program, value) || !mention->generics);
    if (!is_taken) type_map(c->types, part, HAS_PARAMETER | HAS_VARIABLE, flow_from_open_record, mention);
  }
}

void flow_into_structs_of(Checker *c, const Expression *reference) {
  const Definition *function = reference->instance.definition;
  if (function->kind == DEFINITION_FUNCTION && has_row_generic(function))
    flow_from_function(&(Mention){c, reference->node, reference->instance.generics, {0}}, function->type);
}

void flow_into_structs_of_lambdas(Checker *c) {
  vector_for (lambda, &c->body->open_lambdas)
    flow_from_function(&(Mention){.c = c, .node = (*lambda)->node}, (*lambda)->type);
}
