// What a definition looks like from outside: its generics, and its type or its fields.
#include "check/checker.h"

static void add_bounds(Checker *c, Generic *generic, NodeId bounds) {
  for (uint32_t i = 0; i < child_count(c, bounds); i++) {
    NodeId bound = child(c, bounds, i);
    bool is_name = kind_of(c, bound) == NODE_TYPE_NAME;
    if (is_name && is_spelled(c, bound, "Type")) continue;
    if (!is_name || is_spelled(c, bound, "Nat") || is_spelled(c, bound, "Effect")) {
      reject_construct(c, span_of(c, bound), "type parameters of the kinds `Nat`, `Effect` and `Type -> Type`");
      generic->name = 0;
    } else if (find_definition(c, NAMESPACE_TYPE, symbol_of(c, bound))) {
      if (find_definition(c, NAMESPACE_TYPE, symbol_of(c, bound))->kind == DEFINITION_BROKEN) continue;
      error_at(c, ERROR_KIND, span_of(c, bound), "`%s` is a type, and a bound must be a trait", spelling_of(c, bound));
    } else if (need_named(c, bound) && child_count(c, bound) == 1 && child(c, bound, 0) == NO_NODE) {
      generic->needs |= need_named(c, bound);
    } else {
      report_unknown_name(c, bound, NAMESPACE_TYPE);
    }
  }
}

static void resolve_generics(Checker *c) {
  NodeId list = child(c, c->definition->node, ITEM_GENERICS);
  Map seen = {0};
  for (uint32_t i = 0; i < child_count(c, list); i++) {
    NodeId node = child(c, list, i);
    Generic generic = {.name = symbol_of(c, node)};
    NodeId *earlier = map_slot(c->arena, &seen, generic.name);
    if (*earlier) report_duplicate(c, ERROR_DUPLICATE, node, *earlier);
    *earlier = node;
    if (has_flag(c, node, FLAG_ROW)) reject_construct(c, span_of(c, node), "row parameters");
    add_bounds(c, &generic, child(c, node, 0));
    if (!generic.name) doubt_names(c, node);
    vector_push(c->arena, &c->definition->generics, generic);
  }
}

static void resolve_where_clause(Checker *c, NodeId clause) {
  for (uint32_t i = 0; i < child_count(c, clause); i++) {
    NodeId constraint = child(c, clause, i);
    const Type *subject = type_at(c->types, resolve_type(c, child(c, constraint, 0)));
    if (subject->kind == TYPE_PARAMETER) {
      add_bounds(c, &c->definition->generics.items[subject->value], child(c, constraint, 1));
    } else if (subject->kind != TYPE_ERROR) {
      reject_construct(c, span_of(c, constraint), "bounds on anything but a type parameter");
    }
  }
}

// NO_TYPE if the parameter has neither a mode nor a type.
TypeId resolve_parameter(Checker *c, NodeId parameter) {
  NodeId annotation = child(c, parameter, PARAMETER_TYPE);
  reject_attributes(c, child(c, parameter, PARAMETER_ATTRIBUTES));
  if (annotation != NO_NODE) return with_mode(c, parameter, resolve_parameter_type(c, annotation));
  if (c->body) return node_at(c->syntax, parameter)->flags ? with_mode(c, parameter, fresh_variable(c)) : NO_TYPE;
  Diagnostic *error = error_at(c, ERROR_ANNOTATION_NEEDED, span_of(c, parameter), "this parameter needs a type");
  add_help(error, "a named function's parameters are written `name: Type`");
  return ERROR_TYPE;
}

// Calling a function parameter adds its effects to the caller's, so even a written row may have more to it.
static TypeId resolve_function_row(Checker *c, NodeId written, bool has_row_generics) {
  if (written == NO_NODE) return has_flag(c, c->definition->node, FLAG_EXTERN) ? PURE_ROW : new_row_slot(c, NO_TYPE);
  return has_row_generics ? new_row_slot(c, resolve_row(c, written)) : resolve_row(c, written);
}

static TypeId resolve_function(Checker *c, NodeId node) {
  resolve_generics(c);
  resolve_where_clause(c, child(c, node, FUNCTION_WHERE));
  uint32_t written_generics = c->definition->generics.count;
  uint32_t height = c->types->stack.count;
  NodeId parameters = child(c, node, FUNCTION_PARAMETERS);
  for (uint32_t i = 0; i < child_count(c, parameters); i++) {
    type_push(c->types, fill_rows(c, resolve_parameter(c, child(c, parameters, i)), ROWS_ARE_GENERIC));
  }
  NodeId result = child(c, node, FUNCTION_RESULT);
  type_push(c->types, result != NO_NODE ? fill_rows(c, resolve_type(c, result), ROWS_ARE_SLOTS) : UNIT_TYPE);
  type_push(c->types,
            resolve_function_row(c, child(c, node, FUNCTION_ROW), c->definition->generics.count > written_generics));
  return type_finish(c->types, height, TYPE_FUNCTION, 0);
}

static TypeId resolve_constant(Checker *c, NodeId node) {
  NodeId annotation = child(c, node, CONST_TYPE);
  if (annotation != NO_NODE) {
    return fill_rows(c, resolve_type(c, annotation), c->definition->is_mutable ? ROWS_ARE_IO : ROWS_ARE_SLOTS);
  }
  Diagnostic *error = error_at(c, ERROR_ANNOTATION_NEEDED, name_span(c, node), "this constant needs a type");
  add_help(error, "write it as `const %s: Type = ...;`", spelling_of(c, node));
  return ERROR_TYPE;
}

static TypeId resolve_alias(Checker *c, NodeId node) {
  resolve_generics(c);
  TypeId type = ERROR_TYPE;
  if (++c->analysis->alias_depth > LIMIT_NESTING) {
    c->types->hit_limit = true;
  } else {
    type = resolve_type(c, child(c, node, ITEM_CONTENTS));
  }
  c->analysis->alias_depth--;
  return type;
}

static TypeId resolve_nominal(Checker *c) {
  resolve_generics(c);
  uint32_t height = c->types->stack.count;
  for (uint32_t i = 0; i < c->definition->generics.count; i++)
    type_push(c->types, type_leaf(c->types, TYPE_PARAMETER, i));
  return type_finish(c->types, height, TYPE_NAMED, c->definition->id);
}

void resolve_definition(Program *program, Definition *definition) {
  if (definition->is_resolved) return;
  Checker checker = checker_for(program, definition);
  Checker *c = &checker;
  definition->is_resolving = true;
  // This may be the middle of a body, which reports its own large types.
  bool had_hit_limit = program->types.hit_limit;
  program->types.hit_limit = false;
  switch (definition->kind) {
  case DEFINITION_FUNCTION: definition->type = resolve_function(c, definition->node); break;
  case DEFINITION_CONSTANT: definition->type = resolve_constant(c, definition->node); break;
  case DEFINITION_ALIAS: definition->type = resolve_alias(c, definition->node); break;
  case DEFINITION_STRUCT:
  case DEFINITION_ENUM: definition->type = resolve_nominal(c); break;
  case DEFINITION_VARIANT:
  case DEFINITION_BROKEN: break;
  }
  definition->is_resolving = false;
  definition->is_resolved = true;
  report_large_type(c, definition->node);
  program->types.hit_limit = had_hit_limit;
  if (definition->kind == DEFINITION_FUNCTION && definition->type == ERROR_TYPE) definition->kind = DEFINITION_BROKEN;
}

static void add_fields(Checker *c, Definition *owner, NodeId list) {
  Map seen = {0};
  for (uint32_t i = 0; i < child_count(c, list); i++) {
    NodeId node = child(c, list, i);
    bool is_named = kind_of(c, node) == NODE_FIELD;
    if (is_named && is_repeated_field(c, &seen, node)) continue;
    Field field = {is_named ? symbol_of(c, node) : 0, resolve_type(c, is_named ? child(c, node, 0) : node)};
    field.type = fill_rows(c, field.type, ROWS_ARE_IO);
    vector_push(c->arena, &owner->fields, field);
    if (is_named) *map_slot(c->arena, &c->program->members, pair_key(owner->id, field.name)) = owner->fields.count;
  }
}

// Fields are apart from the rest of a type's signature, so that types may mention each other in any order.
void resolve_fields(Program *program, Definition *definition) {
  if (definition->kind != DEFINITION_STRUCT && definition->kind != DEFINITION_ENUM) return;
  resolve_definition(program, definition);
  if (is_host_type(definition)) return;
  Checker c = checker_for(program, definition);
  if (definition->kind == DEFINITION_STRUCT) add_fields(&c, definition, child(&c, definition->node, ITEM_CONTENTS));
  vector_for (variant, &definition->variants) {
    NodeId result = child(&c, (*variant)->node, 1);
    add_fields(&c, *variant, child(&c, (*variant)->node, 0));
    if (result != NO_NODE) reject_construct(&c, span_of(&c, result), "constructors with a result type");
  }
  report_large_type(&c, definition->node);
}
