// Literals of tuples, arrays, records and structs, and records made from other records.
#include "check/checker.h"

// An element that never yields a value takes the type that its place expects.
static Expression *infer_element(Checker *c, NodeId node, TypeId expected) {
  return expected != NO_TYPE ? check_expression(c, node, expected) : infer_operand(c, node, NO_TYPE);
}

Expression *infer_tuple(Checker *c, NodeId node, TypeId expected) {
  uint32_t count = child_count(c, node);
  bool is_as_expected = type_kind(c->types, expected) == TYPE_TUPLE && type_at(c->types, expected)->count == count;
  uint32_t operands = operand_height(c);
  uint32_t height = c->types->stack.count;
  for (uint32_t i = 0; i < count; i++) {
    Expression *element =
        infer_element(c, child(c, node, i), is_as_expected ? type_argument(c->types, expected, i) : NO_TYPE);
    push_operand(c, element);
    type_push(c->types, with_room_for_effects(c, node, element->type));
  }
  return finish_expression(c, operands, EXPRESSION_CONSTRUCT, node, type_finish(c->types, height, TYPE_TUPLE, 0));
}

Expression *infer_array(Checker *c, NodeId node, TypeId expected) {
  TypeId element =
      type_kind(c->types, expected) == TYPE_ARRAY ? type_argument(c->types, expected, 0) : fresh_variable(c);
  bool is_repeat = kind_of(c, node) == NODE_REPEAT;
  uint32_t height = operand_height(c);
  for (uint32_t i = 0; i < child_count(c, node); i++) {
    push_operand(c, check_expression(c, child(c, node, i), is_repeat && i == 1 ? INT_TYPE : element));
    element = shallow(c, element);
  }
  TypeId type = type_around(c->types, TYPE_ARRAY, 0, element);
  return finish_expression(c, height, is_repeat ? EXPRESSION_REPEAT : EXPRESSION_ARRAY, node, type);
}

bool has_named_fields(const Checker *c, TypeId type) {
  const Definition *definition = type_definition(c->program, type);
  return definition ? definition->kind == DEFINITION_STRUCT
                    : type_kind(c->types, type) == TYPE_RECORD || type_kind(c->types, type) == TYPE_OPEN_RECORD;
}

TypeId instantiate_record_name(Checker *c, NodeId name) {
  TypeId own = child(c, name, 0) == NO_NODE ? find_own_type(c, symbol_of(c, name)) : NO_TYPE;
  if (own == ERROR_TYPE || has_named_fields(c, own)) return own;
  const Definition *definition = resolve_type_name(c, name);
  if (!definition || definition->type == ERROR_TYPE) return ERROR_TYPE;
  if (has_named_fields(c, definition->type)) {
    const TypeId *generics = fresh_generics(c, definition);
    if (definition->kind == DEFINITION_ALIAS)
      require_bounds(c, name, c->program->definitions.items[definition->id], generics);
    return fill_rows(c, type_substitute(c->types, definition->type, generics), ROWS_ARE_INFERRED);
  }
  error_at_node(c, ERROR_MISMATCH, name, "`%s` is not a struct or a record", spelling_of(c, name));
  return ERROR_TYPE;
}

typedef struct {
  NodeId node;
  TypeId guide;  // the struct or record whose fields are expected, or NO_TYPE
  bool is_fixed; // the literal must be of exactly that type
  Expression *record, *base;
  Map given; // by name: the field's node
} Literal;

static Expression *infer_base(Checker *c, NodeId node) {
  Expression *base = follow_references(c, infer_expression(c, node, NO_TYPE));
  TypeId type = known_type(c, base->type);
  reject_private_fields(c, node, type);
  if (has_named_fields(c, type)) return base;
  if (type_kind(c->types, type) == TYPE_VARIABLE) {
    error_at_node(c, ERROR_ANNOTATION_NEEDED, node, "the type of this record must be known here");
  } else if (type != ERROR_TYPE) {
    error_at_node(c, ERROR_MISMATCH, node, "expected a record or a struct, found `%s`", show_type(c, type));
  }
  return error_expression(c, node);
}

static Expression *check_entry(Checker *c, Literal *literal, NodeId entry) {
  if (kind_of(c, entry) == NODE_REST) {
    if (literal->base)
      error_at_node(c, ERROR_DUPLICATE_FIELD, entry, "a record takes its other fields from only one base");
    return literal->base = infer_base(c, child(c, entry, 0));
  }
  is_repeated_field(c, &literal->given, entry);
  uint32_t index = literal->guide != NO_TYPE ? find_field(c->program, literal->guide, symbol_of(c, entry)) : NO_FIELD;
  if (index == NO_FIELD && literal->is_fixed) report_no_field(c, entry, literal->guide);
  return infer_element(c, child(c, entry, 0),
                       index != NO_FIELD ? field_at(c->program, literal->guide, 0, index).type : NO_TYPE);
}

// The fields that the literal does not give must come from its base.
static void check_is_complete(Checker *c, const Literal *literal, TypeId type) {
  TypeId base = literal->base ? shallow(c, literal->base->type) : NO_TYPE;
  if (base != NO_TYPE && type_definition(c->program, base) &&
      type_definition(c->program, base) == type_definition(c->program, type)) {
    unify(c, literal->node, base, type);
  }
  for (uint32_t i = 0; i < field_count(c->program, type, 0); i++) {
    Field field = field_at(c->program, type, 0, i);
    if (map_get(&literal->given, field.name)) continue;
    uint32_t index = literal->base ? find_field(c->program, base, field.name) : NO_FIELD;
    if (!literal->base || index == NO_FIELD) {
      error_at_node(c, ERROR_MISMATCH, literal->node, "this `%s` is missing its field `%s`", show_type(c, type),
                    name_of(c->program, field.name));
      return;
    }
    if (!expect_type(c, literal->base->node, field_at(c->program, base, 0, index).type, field.type)) return;
  }
  if (tail_of(c, base) && type_kind(c->types, tail_of(c, base)) != TYPE_ORIGIN)
    report_mismatch(c, literal->node, base, type);
  for (uint32_t i = 0; base != NO_TYPE && i < field_count(c->program, base, 0); i++) {
    if (find_field(c->program, type, field_at(c->program, base, 0, i).name) != NO_FIELD) continue;
    report_mismatch(c, literal->base->node, base, type);
    return;
  }
}

// Replacing a struct's fields with values of their own types gives the same struct.
static bool keeps_struct(Checker *c, const Literal *literal, TypeId base) {
  if (!type_definition(c->program, base)) return false;
  for (uint32_t i = 0; i < literal->record->count; i++) {
    if (!literal->record->names[i]) continue;
    uint32_t index = find_field(c->program, base, literal->record->names[i]);
    const Expression *value = literal->record->operands[i];
    if (index == NO_FIELD || !unify(c, value->node, value->type, field_at(c->program, base, 0, index).type))
      return false;
  }
  return true;
}

static void flow_from_base(Checker *c, NodeId node, TypeId whole, TypeId base, const Map *given) {
  for (uint32_t i = 0; type_definition(c->program, whole) && i < field_count(c->program, base, 0); i++) {
    Field field = field_at(c->program, base, 0, i);
    if (!map_get(given, field.name) && find_field(c->program, whole, field.name) != NO_FIELD)
      flow_into_struct(c, node, whole, field.name, field.type);
  }
}

static TypeId type_of_bare_literal(Checker *c, const Literal *literal) {
  TypeId base = literal->base ? shallow(c, literal->base->type) : NO_TYPE;
  if (base != NO_TYPE && type_kind(c->types, literal->guide) != TYPE_RECORD && keeps_struct(c, literal, base))
    return base;
  uint32_t height = c->types->stack.count;
  for (uint32_t i = 0; i < literal->record->count; i++) {
    Symbol name = literal->record->names[i];
    if (!name) continue;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): no operand is null, though `base` is when there is none.
    TypeId type = literal->record->operands[i]->type;
    push_record_field(c->types, name, with_room_for_effects(c, literal->node, type));
  }
  // Of two fields with one name, the record keeps the first.
  if (base != NO_TYPE) push_record_fields(c->program, base, NO_TYPE);
  TypeId whole = shallow(c, type_finish_record(c->types, height, tail_of(c, base)));
  if (!tail_of(c, base)) return whole;
  for (uint32_t i = 0; i < literal->record->count; i++) {
    const Expression *value = literal->record->operands[i];
    if (literal->record->names[i]) flow_into_struct(c, value->node, whole, literal->record->names[i], value->type);
  }
  flow_from_base(c, literal->node, whole, base, &literal->given);
  return whole;
}

Expression *infer_record(Checker *c, NodeId node, TypeId expected) {
  NodeId name = child(c, node, 0);
  uint32_t flaws = c->flaw_count;
  TypeId type = name != NO_NODE ? instantiate_record_name(c, name) : expected;
  if (name != NO_NODE && expected != NO_TYPE) unify(c, node, type, expected);
  Literal literal = {.node = node, .guide = has_named_fields(c, type) ? type : NO_TYPE};
  literal.is_fixed = literal.guide != NO_TYPE && type_kind(c->types, type) != TYPE_OPEN_RECORD &&
                     (name != NO_NODE || type_definition(c->program, type));
  Expression *record = literal.record =
      new_expression(c, EXPRESSION_RECORD, node, ERROR_TYPE, child_count(c, node) - 1);
  record->names = arena_array(c->arena, Symbol, record->count);
  for (uint32_t i = 0; i < record->count; i++) {
    NodeId entry = child(c, node, i + 1);
    if (kind_of(c, entry) == NODE_FIELD) record->names[i] = symbol_of(c, entry);
    record->operands[i] = check_entry(c, &literal, entry);
  }
  bool is_flawed = c->flaw_count != flaws || type == ERROR_TYPE ||
                   (literal.base && !has_named_fields(c, shallow(c, literal.base->type)));
  note_meaning(c, node, NULL, literal.guide);
  if (is_flawed && !literal.is_fixed) return error_expression(c, node);
  if (!is_flawed && literal.is_fixed) check_is_complete(c, &literal, type);
  record->type = literal.is_fixed ? type : type_of_bare_literal(c, &literal);
  keep_settled(c, &record->type);
  if (!literal.base) reject_private_fields(c, node, record->type);
  require_bounds_of(c, node, record->type);
  note_fields(c, record->type);
  note_meaning(c, node, NULL, record->type);
  if (literal.base) note_fields(c, shallow(c, literal.base->type));
  return record;
}

bool removes_field(const Program *program, const Expression *record, Symbol name) {
  return !record->names[0] && find_field(program, record->operands[0]->type, name) != NO_FIELD &&
         find_field(program, record->type, name) == NO_FIELD;
}

Expression *infer_removal(Checker *c, NodeId node) {
  Expression *base = infer_base(c, child(c, node, 0));
  TypeId type = shallow(c, base->type);
  note_meaning(c, node, NULL, type);
  if (type == ERROR_TYPE || find_field(c->program, type, symbol_of(c, node)) == NO_FIELD) {
    report_no_field(c, node, type);
    return error_expression(c, node);
  }
  note_fields(c, type);
  uint32_t height = c->types->stack.count;
  push_record_field(c->types, symbol_of(c, node), UNIT_TYPE);
  TypeId removed_part = type_finish_record(c->types, height, NO_TYPE);
  push_record_fields(c->program, type, removed_part);
  Expression *record =
      new_unary(c, EXPRESSION_RECORD, node, type_finish_record(c->types, height, tail_of(c, type)), base);
  record->names = arena_new(c->arena, Symbol);
  flow_from_base(c, node, record->type, type, &(Map){0});
  return record;
}
