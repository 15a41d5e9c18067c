// What a name in an expression, a pattern or a type refers to.
#include "check/checker.h"

// Only an enum qualifies a name. Anything else before `::` would be a module.
static Definition *resolve_qualifier(Checker *c, NodeId name) {
  bool is_lower_case = !node_token(c->syntax, name)->is_capitalised;
  bool is_known =
      find_definition(c, NAMESPACE_TYPE, symbol_of(c, name)) || map_get(&c->module->doubtful_names, symbol_of(c, name));
  if (child(c, name, 0) != NO_NODE || is_known || !is_lower_case) return resolve_type_name(c, name);
  if (!reject_library_name(c, name, NAMESPACE_TYPE)) {
    error_at(c, ERROR_UNKNOWN_MODULE, name_span(c, name), "unknown module `%s`", spelling_of(c, name));
  }
  return NULL;
}

Definition *resolve_type_name(Checker *c, NodeId name) {
  NodeId qualifier = child(c, name, 0);
  if (qualifier != NO_NODE) {
    if (resolve_qualifier(c, qualifier)) reject_construct(c, span_of(c, name), "associated types");
    return NULL;
  }
  Definition *definition = find_definition(c, NAMESPACE_TYPE, symbol_of(c, name));
  if (!definition) {
    report_unknown_name(c, name, NAMESPACE_TYPE);
    return NULL;
  }
  if (definition->is_resolving) {
    Diagnostic *error = error_at(c, ERROR_TYPE_APPLICATION, name_span(c, name),
                                 "the alias `%s` is defined in terms of itself", spelling_of(c, name));
    add_help(error, "a type that contains itself must be a `struct` or an `enum`");
    return NULL;
  }
  resolve_definition(c->program, definition);
  return definition->kind == DEFINITION_BROKEN ? NULL : definition;
}

static Definition *variant_named(const Checker *c, TypeId type, Symbol name) {
  const Definition *parent = type_definition(c->program, type);
  uint32_t found =
      parent && parent->kind == DEFINITION_ENUM ? map_get(&c->program->members, pair_key(parent->id, name)) : 0;
  return found > 0 ? parent->variants.items[found - 1] : NULL;
}

static Definition *resolve_qualified_value(Checker *c, NodeId name) {
  const Definition *owner = resolve_qualifier(c, child(c, name, 0));
  if (!owner || owner->type == ERROR_TYPE) return NULL;
  Definition *variant = variant_named(c, owner->type, symbol_of(c, name));
  if (variant || map_get(&c->module->doubtful_names, symbol_of(c, name))) return variant;
  Suggestion suggestion = suggestion_for(spelling_of(c, name));
  vector_for (other, &owner->variants) suggestion_consider(&suggestion, name_of(c->program, (*other)->name));
  suggest(error_at(c, ERROR_UNKNOWN_VALUE, name_span(c, name), "`%s` has no constructor `%s`",
                   name_of(c->program, owner->name), spelling_of(c, name)),
          suggestion);
  return NULL;
}

// Where enums share a constructor's name, the expected type decides: even between the file's and the prelude's.
static Definition *choose_variant(Checker *c, NodeId name, Definition *variant, TypeId expected) {
  expected = shallow(c, expected);
  if (type_kind(c->types, expected) == TYPE_FUNCTION) expected = shallow(c, function_result(c->types, expected));
  Definition *wanted = variant_named(c, expected, variant->name);
  const Definition *other = first_in_module(variant->namesake, variant->module, NAMESPACE_VALUE);
  if (wanted || !other || other->kind != DEFINITION_VARIANT) return wanted ? wanted : variant;
  if (expected == ERROR_TYPE) return NULL;
  const char *first = name_of(c->program, other->parent->name);
  const char *second = name_of(c->program, variant->parent->name);
  Diagnostic *error = error_at(c, ERROR_CANNOT_INFER, name_span(c, name), "`%s` could belong to `%s` or to `%s`",
                               spelling_of(c, name), first, second);
  add_help(error, "say which, as in `%s::%s`", first, spelling_of(c, name));
  return NULL;
}

static Definition *resolve_plain_value(Checker *c, NodeId name, TypeId expected) {
  Definition *definition = find_definition(c, NAMESPACE_VALUE, symbol_of(c, name));
  if (!definition) {
    report_unknown_name(c, name, NAMESPACE_VALUE);
    return NULL;
  }
  if (definition->kind == DEFINITION_VARIANT) return choose_variant(c, name, definition, expected);
  resolve_definition(c->program, definition);
  return definition->kind == DEFINITION_BROKEN ? NULL : definition;
}

// The node is a name, or the member in `x.f(a)`.
Definition *resolve_value(Checker *c, NodeId name, TypeId expected) {
  bool is_qualified = kind_of(c, name) == NODE_NAME && child(c, name, 0) != NO_NODE;
  Definition *definition = is_qualified ? resolve_qualified_value(c, name) : resolve_plain_value(c, name, expected);
  c->flaw_count += !definition;
  return definition;
}

void add_reference(Checker *c, Expression *expression, Instance instance) {
  expression->instance = instance;
  for (uint32_t i = 0; i < instance.definition->generics.count; i++) keep_settled(c, &instance.generics[i]);
  require_body(c->program, instance.definition);
  vector_push(c->arena, &c->body->references, expression);
}

Expression *use_definition(Checker *c, NodeId node, Definition *definition, TypeId expected) {
  if (definition->kind == DEFINITION_VARIANT) {
    const Definition *parent = definition->parent;
    bool is_as_expected = type_definition(c->program, expected) == parent;
    TypeId type = is_as_expected ? expected : type_substitute(c->types, parent->type, fresh_generics(c, parent));
    if (definition->fields.count > 0) return constructor_as_function(c, node, definition, type);
    Expression *value = new_expression(c, EXPRESSION_CONSTRUCT, node, type, 0);
    value->tag = definition->tag;
    return value;
  }
  Instance instance = {definition, fresh_generics(c, definition)};
  ExpressionKind kind = definition->kind == DEFINITION_FUNCTION ? EXPRESSION_FUNCTION : EXPRESSION_GLOBAL;
  Expression *value = new_expression(c, kind, node, type_substitute(c->types, definition->type, instance.generics), 0);
  add_reference(c, value, instance);
  if (definition->is_mutable) perform(c, node, IO_ROW);
  return value;
}

Expression *infer_name(Checker *c, NodeId node, TypeId expected) {
  Local *local = child(c, node, 0) == NO_NODE ? find_local(c, symbol_of(c, node)) : NULL;
  if (local) return use_local(c, node, local);
  Definition *definition = resolve_value(c, node, expected);
  return definition ? use_definition(c, node, definition, expected) : error_expression(c, node);
}
