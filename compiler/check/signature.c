// What a definition looks like from outside: its generics, and its type or its fields.
#include "check/checker.h"

bool has_written_body(const Definition *definition) {
  return node_child(definition->module->syntax, definition->node,
                    definition->kind == DEFINITION_ALIAS ? ITEM_CONTENTS : FUNCTION_BODY) != NO_NODE;
}

NodeId fields_of_struct(const Checker *c, NodeId item) {
  NodeId contents = child(c, item, ITEM_CONTENTS);
  if (!has_flag(c, contents, FLAG_OWN)) return contents;
  while (kind_of(c, contents) == NODE_TYPE_GROUP || has_flag(c, contents, FLAG_OWN)) contents = child(c, contents, 0);
  return contents;
}

static TypeId without_misplaced_references(Checker *c, NodeId node, TypeId type, const char *obstacle) {
  bool is_misplaced = type_has(c->types, type, HAS_REFERENCE) &&
                      reject_misplaced_reference(c->program, &c->module->diagnostics, span_of(c, node), type, obstacle);
  return is_misplaced ? ERROR_TYPE : type;
}

static void resolve_generics(Checker *c, NodeId where) {
  inherit_generics(c);
  uint32_t first = c->definition->generics.count;
  declare_generics(c);
  resolve_bounds(c, first, where);
}

static TypeId plain_self(Checker *c, NodeId parameter) {
  const Definition *owner = c->definition->parent;
  const Definition *trait = owner->kind == DEFINITION_TRAIT ? owner : owner->parent;
  if (!trait || trait->generics.items[0].arity == 0) return owner->self_type;
  error_at_node(c, ERROR_KIND, parameter,
                "here `Self` is a type constructor, so `self` needs a type, such as `self: F[A]`");
  return ERROR_TYPE;
}

// NO_TYPE if the parameter has neither a mode nor a type.
TypeId resolve_parameter(Checker *c, NodeId parameter) {
  NodeId annotation = child(c, parameter, PARAMETER_TYPE);
  if (annotation != NO_NODE) return with_mode(c, parameter, resolve_parameter_type(c, parameter, annotation));
  NodeId pattern = child(c, parameter, PARAMETER_PATTERN);
  bool is_self = kind_of(c, pattern) == NODE_PATTERN_BINDING && symbol_of(c, pattern) == WORD_SELF;
  if (is_self && !c->body && c->definition->parent && c->definition->parent->self_type)
    return with_mode(c, parameter, plain_self(c, parameter));
  if (c->body) return node_at(c->syntax, parameter)->flags ? with_mode(c, parameter, fresh_variable(c)) : NO_TYPE;
  Diagnostic *error = error_at_node(c, ERROR_ANNOTATION_NEEDED, parameter, "this parameter needs a type");
  add_help(error, "a named function's parameters are written `name: Type`");
  return ERROR_TYPE;
}

// NO_TYPE if there is none. A method in an impl is held to the row that its trait writes, and to its `total`.
static TypeId written_row(Checker *c) {
  const Definition *function = c->definition;
  NodeId written = child(c, function->node, FUNCTION_ROW);
  uint32_t flaws = c->flaw_count;
  TypeId row = written != NO_NODE ? resolve_row(c, written) : NO_TYPE;
  // What a row with a mistake was meant to allow is unknown, so the body is not held to it.
  if (c->flaw_count > flaws) row = NO_TYPE;
  const Definition *trait = function->parent ? function->parent->parent : NULL;
  Definition *declared = trait ? find_member(c->program, trait, function->name) : NULL;
  if (declared) resolve_definition(c->program, declared);
  c->definition->is_total |= declared && declared->is_total;
  if (!declared || declared->kind != DEFINITION_FUNCTION || row == PURE_ROW || !declared->written_row ||
      type_has(c->types, function->parent->type, HAS_ERROR))
    return row;
  if (declared->generics.count - trait->generics.count != function->generics.count - function->parent->generics.count)
    return row;
  const Body nothing = {0};
  TypeId limit =
      evaluate_row(c->program, &nothing,
                   type_substitute(c->types, declared->written_row, generics_in_impl(c, function->parent, declared)));
  if (row != NO_TYPE && row_union(c->types, row, limit) != limit)
    error_at_node(c, ERROR_ROW_EXCEEDED, written, "this row allows `%s`, but `%s` declares this method `%s`",
                  show_type(c, row_without(c->types, row, limit)), name_of(c->program, trait->name),
                  show_type(c, limit));
  return row != NO_TYPE ? row : limit;
}

static TypeId row_of_operation(Checker *c) {
  NodeId written = child(c, c->definition->node, FUNCTION_ROW);
  TypeId row = row_with(c->types, PURE_ROW, c->definition->parent->type);
  if (written != NO_NODE && resolve_row(c, written) != row)
    error_at_node(c, ERROR_MISPLACED, written, "an operation's row is its effect, and is not written");
  return c->definition->own_row = row;
}

// Calling a function parameter or a bound's method adds its effects to the caller's, so even a written row may have
// more to it.
static TypeId resolve_function_row(Checker *c) {
  Definition *function = c->definition;
  TypeId written = function->written_row;
  bool is_open = function->bounds.count > 0;
  vector_for (generic, &function->generics) is_open |= generic->is_row;
  if (written == NO_TYPE && has_flag(c, function->node, FLAG_EXTERN)) written = PURE_ROW;
  function->own_row = written == NO_TYPE || is_open ? new_row_slot(c, written) : written;
  return is_trait_member(function) && !function->parent->own_needs ? new_dispatched_row(c) : function->own_row;
}

// What an operation is given may be kept in a resumption, long after any loan has ended, so it cannot even be lent.
static TypeId vetted(Checker *c, NodeId node, TypeId type) {
  if (!is_operation(c->definition)) return without_misplaced_references(c, node, type, NULL);
  Mode mode = parameter_mode(c->types, type);
  if (mode >= MODE_REF) type = type_around(c->types, TYPE_REFERENCE, mode, without_mode(c->types, type));
  return without_misplaced_references(c, node, type, "in an operation's type");
}

static TypeId resolve_function(Checker *c, NodeId node) {
  const Definition *owner = c->definition->parent;
  bool is_of_effect = owner && owner->kind == DEFINITION_EFFECT;
  resolve_generics(c, child(c, node, FUNCTION_WHERE));
  NodeId parameters = child(c, node, FUNCTION_PARAMETERS);
  Signature signature;
  enter_signature(c, &signature, parameters);
  for (uint32_t i = 0; i < child_count(c, parameters); i++) {
    NodeId parameter = child(c, parameters, i);
    if (child(c, node, FUNCTION_BODY) == NO_NODE) read_quantity(c, child(c, parameter, PARAMETER_ATTRIBUTES), NO_NODE);
    push_parameter(c, fill_rows(c, vetted(c, parameter, resolve_parameter(c, parameter)),
                                is_of_effect ? ROWS_ARE_IO : ROWS_ARE_GENERIC));
  }
  NodeId result = child(c, node, FUNCTION_RESULT);
  TypeId returned = result != NO_NODE ? vetted(c, result, resolve_refined_type(c, result)) : UNIT_TYPE;
  // A row may declare a variable, and a slot has to know them all.
  if (!is_of_effect) c->definition->written_row = written_row(c);
  // No one body decides what a trait's method returns.
  MissingRows meaning = owner && (owner->kind != DEFINITION_IMPL || owner->parent) ? ROWS_ARE_IO : ROWS_ARE_SLOTS;
  type_push(c->types, fill_rows(c, returned, meaning));
  type_push(c->types, is_of_effect ? row_of_operation(c) : resolve_function_row(c));
  return finish_signature(c);
}

static TypeId resolve_constant(Checker *c, NodeId node) {
  NodeId annotation = child(c, node, CONST_TYPE);
  if (annotation != NO_NODE) {
    TypeId type = without_misplaced_references(c, annotation, resolve_refined_type(c, annotation), "in a global");
    return fill_rows(c, type, c->definition->is_mutable ? ROWS_ARE_IO : ROWS_ARE_SLOTS);
  }
  Diagnostic *error = error_at_name(c, ERROR_ANNOTATION_NEEDED, node, "this constant needs a type");
  add_help(error, "write it as `const %s: Type = ...;`", spelling_of(c, node));
  return ERROR_TYPE;
}

static TypeId resolve_alias(Checker *c, NodeId node) {
  Definition *alias = c->definition;
  resolve_generics(c, NO_NODE);
  if (is_trait_member(alias))
    return type_intern(c->types, TYPE_PROJECTION, alias->id, identity_generics(c, alias->generics.count),
                       alias->generics.count);
  if (!has_written_body(alias)) return ERROR_TYPE;
  TypeId type = ERROR_TYPE;
  if (++c->analysis->alias_depth > LIMIT_NESTING) {
    c->types->hit_limit = true;
  } else {
    type = (alias->parent ? resolve_type : resolve_refined_type)(c, child(c, node, ITEM_CONTENTS));
  }
  c->analysis->alias_depth--;
  alias->is_own_alias = is_written_own(c, child(c, node, ITEM_CONTENTS));
  c->analysis->has_own_aliases |= alias->is_own_alias;
  c->analysis->has_resources |= alias->parent && type_has(c->types, type, HAS_REFERENCE);
  return alias->parent ? fill_rows(c, type, ROWS_ARE_IO) : type;
}

// A type or an effect is usable before its bounds are read, since they may mention it.
static void resolve_nominal(Checker *c, TypeKind kind) {
  Definition *type = c->definition;
  declare_generics(c);
  uint32_t count = type->generics.count;
  bool is_io = kind == TYPE_EFFECT && type->is_from_host;
  type->type = is_io ? IO_EFFECT : type_intern(c->types, kind, type->id, identity_generics(c, count), count);
  type->is_resolving = false;
  type->is_resolved = true;
  resolve_bounds(c, 0, kind_of(c, type->node) == NODE_ALIAS ? NO_NODE : child(c, type->node, DATA_WHERE));
}

void resolve_definition(Program *program, Definition *definition) {
  if (definition->is_resolving && program->sizes_under_way > 0) reject_use_in_own_signature(program, definition);
  if (definition->is_resolved || definition->is_resolving) return;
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
  case DEFINITION_ENUM: resolve_nominal(c, TYPE_NAMED); break;
  case DEFINITION_TRAIT: resolve_trait(c); break;
  case DEFINITION_IMPL: resolve_impl(c); break;
  case DEFINITION_EFFECT: resolve_nominal(c, TYPE_EFFECT); break;
  case DEFINITION_VARIANT:
  case DEFINITION_BROKEN: break;
  }
  if (type_has(c->types, definition->type, HAS_REFINEMENT)) definition->refined = definition->type;
  definition->type = without_refinements(c->types, definition->type);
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
    if (!is_named && owner->kind == DEFINITION_STRUCT) {
      add_help(error_at_node(c, ERROR_MISPLACED, node, "a declared type must list all its fields"),
               "an open record cannot be `own`, or contain itself");
      continue;
    }
    TypeId type = resolve_declared_type(c, node, is_named ? child(c, node, 0) : node);
    type = fill_rows(c, without_misplaced_references(c, node, type, "in a declared type's field"), ROWS_ARE_IO);
    Field field = {is_named ? symbol_of(c, node) : 0, without_refinements(c->types, type), type};
    Definition *whole = owner->kind == DEFINITION_VARIANT ? owner->parent : owner;
    c->analysis->has_refined_fields |= whole->has_refined_fields |= field.type != type;
    if (is_written_own(c, node)) mark_resource(c->program, whole, 0);
    vector_push(c->arena, &owner->fields, field);
    if (is_named) *map_slot(c->arena, &c->program->members, pair_key(owner->id, field.name)) = owner->fields.count;
  }
}

static void resolve_variant(Checker *c, Definition *variant) {
  NodeId result = child(c, variant->node, 1);
  Checker inside = checker_for(c->program, result != NO_NODE ? variant : c->definition);
  if (result != NO_NODE) {
    variant->is_indexed = variant->parent->has_refined_fields = c->module->sees_indexed_types = true;
    vector_assign(c->arena, &variant->generics, &variant->parent->generics);
  }
  add_fields(&inside, variant, child(c, variant->node, 0));
  if (result != NO_NODE) resolve_result_of_variant(&inside, result);
}

// Fields are apart from the rest of a type's signature, so that types may mention each other in any order.
void resolve_fields(Program *program, Definition *definition) {
  resolve_definition(program, definition);
  if (definition->is_begun || is_host_type(definition)) return;
  definition->is_begun = definition->is_resolving_fields = true;
  Checker c = checker_for(program, definition);
  NodeId fields = fields_of_struct(&c, definition->node);
  if (fields != child(&c, definition->node, ITEM_CONTENTS)) mark_resource(program, definition, 0);
  if (definition->kind == DEFINITION_STRUCT) add_fields(&c, definition, fields);
  vector_for (variant, &definition->members) resolve_variant(&c, *variant);
  report_large_type(&c, definition->node);
  definition->is_resolving_fields = false;
}
