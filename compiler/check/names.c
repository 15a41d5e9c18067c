// What a name in an expression, a pattern or a type refers to.
#include "check/checker.h"

Symbol symbol_for(Checker *c, const char *text) { return symbol_intern(c->program->symbols, text_of(text)); }

static Definition *resolve_in_module(Checker *c, NodeId name, Module *module, Namespace namespace) {
  Definition *member = find_member_of_module(c->program, module, namespace, symbol_of(c, name));
  return is_usable_member(c, name, module, member, namespace) ? member : NULL;
}

static Definition *resolve_unqualified(Checker *c, NodeId name, Namespace namespace) {
  Definition *definition = find_definition(c, namespace, symbol_of(c, name));
  if (definition) reject_ambiguous_import(c, name, namespace, definition);
  if (!definition && namespace == NAMESPACE_VALUE) definition = find_any_trait_method(c, name, NO_TYPE);
  if (!definition && namespace == NAMESPACE_VALUE) definition = find_unsafe_operation(c, name);
  if (!definition && symbol_of(c, name) == WORD_RESUME)
    report_stray_resume(c, name);
  else if (!definition)
    report_unknown_name(c, name, namespace);
  return definition;
}

Definition *resolve_type_name(Checker *c, NodeId name) {
  Scope scope = child(c, name, 0) != NO_NODE ? resolve_qualifier(c, name) : (Scope){0};
  if (is_scope(scope) && !scope.module)
    error_at_name(c, ERROR_UNKNOWN_TYPE, name, "no trait gives this type an associated type `%s`",
                  spelling_of(c, name));
  if (child(c, name, 0) != NO_NODE && !scope.module) return NULL;
  Definition *definition = scope.module ? resolve_in_module(c, name, scope.module, NAMESPACE_TYPE)
                                        : resolve_unqualified(c, name, NAMESPACE_TYPE);
  if (!definition) return NULL;
  if (definition->is_resolving) {
    Diagnostic *error = error_at_name(c, ERROR_TYPE_APPLICATION, name, "the alias `%s` is defined in terms of itself",
                                      spelling_of(c, name));
    add_help(error, "a type that contains itself must be a `struct` or an `enum`");
    return NULL;
  }
  resolve_definition(c->program, definition);
  return definition->kind == DEFINITION_BROKEN ? NULL : definition;
}

static Definition *variant_named(const Checker *c, TypeId type, Symbol name) {
  const Definition *parent = type_definition(c->program, type);
  Definition *variant = parent && parent->kind == DEFINITION_ENUM ? find_member(c->program, parent, name) : NULL;
  return variant && variant->module->is_library && !is_visible_from(c->module, variant) ? NULL : variant;
}

static Definition *resolve_in_type(Checker *c, NodeId name, Scope scope) {
  Symbol symbol = symbol_of(c, name);
  TypeId type = qualifying_type(c, name);
  Definition *found =
      type == NO_TYPE ? find_member(c->program, scope.definition, symbol) : variant_named(c, type, symbol);
  if (!found && type == NO_TYPE) found = restated_io_function(c, scope.definition, symbol);
  if (!found && type != NO_TYPE) found = find_inherent_method(c, type, symbol);
  if (!found && type != NO_TYPE) found = find_any_trait_method(c, name, type);
  if (found && found->kind != DEFINITION_ALIAS)
    return found->kind == DEFINITION_VARIANT || is_usable_member(c, name, found->module, found, NAMESPACE_MEMBER)
               ? found
               : NULL;
  if (is_doubtful(c, name)) return NULL;
  const Definition *owner = scope.definition;
  Suggestion suggestion = suggestion_for(spelling_of(c, name));
  if (owner)
    suggest_from_module(c, &suggestion, owner->module,
                        node_token(c->syntax, name)->is_capitalised ? NAMESPACE_VALUE : NAMESPACE_MEMBER);
  Diagnostic *error = error_at_name(
      c, ERROR_UNKNOWN_VALUE, name, "`%s` has no %s `%s`", spelling_of(c, child(c, name, 0)),
      owner && owner->kind == DEFINITION_EFFECT ? "operation" : "constructor or method", spelling_of(c, name));
  if (type == STRING_TYPE) add_help(error, "text in quotes, even \"\", is already a `String`");
  suggest(error, suggestion);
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
  report_namesakes(c, name, other, variant);
  return NULL;
}

// The node is a name, or a member that continues a path.
Definition *resolve_value(Checker *c, NodeId name, TypeId expected) {
  Definition *definition = NULL;
  Scope scope = child(c, name, 0) != NO_NODE ? resolve_qualifier(c, name) : (Scope){0};
  if (is_scope(scope)) {
    definition =
        scope.module ? resolve_in_module(c, name, scope.module, NAMESPACE_VALUE) : resolve_in_type(c, name, scope);
  } else if (child(c, name, 0) == NO_NODE) {
    definition = resolve_unqualified(c, name, NAMESPACE_VALUE);
  }
  bool is_chosen = is_scope(scope) && !scope.module;
  if (definition && definition->kind == DEFINITION_VARIANT && !is_chosen)
    definition = choose_variant(c, name, definition, expected);
  if (definition && is_operation(definition) && !is_chosen) definition = choose_operation(c, name, definition);
  note_meaning(c, name, definition, NO_TYPE);
  if (definition) resolve_definition(c->program, definition);
  if (definition && definition->kind == DEFINITION_VARIANT) require_fields(c->program, definition->parent);
  if (definition && definition->kind != DEFINITION_BROKEN) return definition;
  c->flaw_count++;
  return NULL;
}

static void reject_named_drop(Checker *c, NodeId node) {
  Diagnostic *error = error_at_node(c, ERROR_IMMOVABLE, node, "`drop` cannot be called by name");
  add_note(error, "it runs by itself, once, when its value goes out of scope");
  add_help(error, "to drop `x` early, move it into a statement of its own: `x;`");
}

void add_reference(Checker *c, Expression *expression, Instance instance) {
  const Definition *owner = instance.definition->parent;
  if (owner && is_drop_trait(c->program, owner->parent ? owner->parent : owner)) reject_named_drop(c, expression->node);
  expression->instance = instance;
  c->body->is_refined |= instance.definition->refined != NO_TYPE;
  for (uint32_t i = 0; i < instance.definition->generics.count; i++) keep_settled(c, &instance.generics[i]);
  require_body(c->program, instance.definition);
  uint32_t callee = instance.definition->body->index;
  uint32_t rank = instance.definition->module->is_library ? 0 : instance.definition->body->rank;
  if (rank > c->body->last_callee_rank) c->body->last_callee_rank = rank;
  if (callee >= c->analysis->bodies_summarised)
    vector_push(c->arena, c->body->is_early ? &c->body->early_callees : &c->analysis->references.targets,
                callee - c->analysis->bodies_summarised);
  c->analysis->has_dispatch |= instance.definition->bounds.count > 0;
  // Only a generic, a bounded or a host function asks anything of its caller once the types agree.
  if (instance.generics || instance.definition->bounds.count > 0 || is_host_function(instance.definition))
    vector_push(c->arena, &c->body->references, expression);
}

Expression *use_definition(Checker *c, NodeId node, Definition *definition, TypeId expected) {
  if (definition->kind == DEFINITION_VARIANT) {
    bool is_as_expected = type_definition(c->program, expected) == definition->parent && !definition->is_indexed;
    TypeId *generics = is_as_expected ? (TypeId *)type_at(c->types, expected)->arguments
                                      : fresh_generics(c, owner_of_generics(definition));
    return (definition->fields.count > 0 ? constructor_as_function : new_construction)(c, node, definition, generics);
  }
  Instance instance = instance_with_self(c, node, definition, definition->parent ? qualifying_type(c, node) : NO_TYPE);
  ExpressionKind kind = definition->kind == DEFINITION_FUNCTION ? EXPRESSION_FUNCTION : EXPRESSION_GLOBAL;
  Expression *value = new_expression(c, kind, node, instantiate(c, node, instance), 0);
  add_reference(c, value, instance);
  if (definition->is_mutable) perform(c, node, IO_ROW, NULL);
  return value;
}

Expression *infer_name(Checker *c, NodeId node, TypeId expected) {
  Local *local = child(c, node, 0) == NO_NODE ? find_local(c, symbol_of(c, node)) : NULL;
  if (local) return is_resumption(c, local) ? resume_as_function(c, node, local) : use_local(c, node, local);
  if (names_unreachable(c, node)) return infer_unreachable(c, node);
  Definition *definition = resolve_value(c, node, expected);
  if (definition && is_unsafe_operation(definition)) return reject_unsafe_value(c, node);
  return definition ? use_definition(c, node, definition, expected) : error_expression(c, node);
}
