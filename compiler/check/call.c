// Calls of functions, constructors, function values and methods.
#include "check/checker.h"

// The arguments of a call that has failed may still hold errors of their own.
static Expression *abandon(Checker *c, const Call *call) {
  for (uint32_t i = call->receiver != NULL; i < argument_count(call); i++)
    infer_expression(c, argument_node(c, call, i), ERROR_TYPE);
  return error_expression(c, call->node);
}

static Expression *reject_count(Checker *c, const Call *call, uint32_t wanted, const Definition *callee) {
  const char *name = call->name ? format_string(c->arena, "`%s`", spelling_of(c, call->name)) : "this function";
  Diagnostic *error = error_at_node(c, ERROR_MISMATCH, call->node, "%s takes %u argument%s, but is given %u", name,
                                    wanted, plural(wanted), argument_count(call));
  if (callee && callee->module == c->module) add_label(error, name_span(c, callee->node), "declared here");
  if (call->receiver) add_note(error, "the value before the dot is the first argument");
  if (callee && callee->module->is_library && strstr(name, "print") && argument_count(call) > wanted) {
    add_help(error, "put the values in one string, as in \"x = ${x}\"");
  }
  if (callee && callee->module->is_library && strstr(name, "`range`"))
    add_help(error, "to count, write `for i in 0..n`");
  return abandon(c, call);
}

// Learning from the expected type first lets it reach the arguments. If it does not fit, the caller will say so.
static void anticipate(Checker *c, const Call *call, TypeId result) {
  if (call->expected == NO_TYPE || !type_has(c->types, result, HAS_VARIABLE)) return;
  if (type_kind(c->types, call->expected) != TYPE_VARIABLE) unify(c, call->node, result, call->expected);
}

static Expression *apply(Checker *c, const Call *call, TypeId function, Expression *callee) {
  TypeId result = function_result(c->types, function);
  uint32_t first = callee != NULL;
  anticipate(c, call, result);
  Expression *expression = new_expression(c, callee ? EXPRESSION_CALL_VALUE : EXPRESSION_CALL, call->node, result,
                                          first + function_arity(c->types, function));
  if (call->name) expression->site = node_token(c->syntax, call->name)->start;
  if (callee) expression->operands[0] = callee;
  if (argument_count(call) < function_arity(c->types, function)) {
    expression->operands[expression->count - 1] = new_string(c, call->node, symbol_for(c, ""));
  }
  uint32_t first_flow = c->body->flows.count;
  check_arguments(c, call, type_at(c->types, function)->arguments, expression->operands + first);
  if (c->analysis->has_generic_effects) infer_effects_of_call(c, call, function_row(c->types, function), first_flow);
  note_loans(c, call, expression, function);
  perform(c, call->node, function_row(c->types, function), call->function);
  return expression;
}

// In the library, a last parameter marked `@optional` is a text that may be left out.
static bool has_optional_text(const Definition *function) {
  const Syntax *syntax = function->module->syntax;
  NodeId parameters = node_child(syntax, function->node, FUNCTION_PARAMETERS);
  NodeId last = node_child(syntax, parameters, node_child_count(syntax, parameters) - 1);
  return function->module->is_library && node_child(syntax, last, PARAMETER_ATTRIBUTES) != NO_NODE;
}

static Expression *call_function(Checker *c, const Call *call, Definition *function) {
  uint32_t arity = function_arity(c->types, function->type);
  uint32_t given = argument_count(call);
  if (given != arity && !(given + 1 == arity && has_optional_text(function)))
    return reject_count(c, call, arity, function);
  TypeId self = !function->parent ? NO_TYPE
                : call->receiver  ? follow_references(c, call->receiver)->type
                                  : qualifying_type(c, call->name);
  Instance instance = instance_with_self(c, call->node, function, self);
  TypeId type = instantiate(c, call->node, instance);
  if (type == ERROR_TYPE) return abandon(c, call);
  Call direct = *call;
  direct.function = function;
  Expression *expression = apply(c, &direct, type, NULL);
  add_reference(c, expression, instance);
  if (function->module == c->program->linalg) infer_sizes_from_literals(c, expression, instance);
  if (c->analysis->goals.count > 0) resolve_postponed(c, false);
  return expression;
}

Expression *new_construction(Checker *c, NodeId node, const Definition *variant, TypeId *generics) {
  TypeId type = type_substitute(c->types, owner_of_generics(variant)->type, generics);
  Expression *value = new_expression(c, EXPRESSION_CONSTRUCT, node, type, variant->fields.count);
  value->tag = variant->tag;
  value->tag_generics = variant->is_indexed ? generics : NULL;
  for (uint32_t i = 0; i < variant->generics.count; i++) keep_settled(c, &generics[i]);
  require_bounds_of(c, node, type);
  note_fields(c, type);
  return value;
}

static Expression *call_constructor(Checker *c, const Call *call, const Definition *variant) {
  uint32_t count = variant->fields.count;
  if (argument_count(call) != count) return reject_count(c, call, count, variant);
  TypeId *generics = fresh_generics(c, owner_of_generics(variant));
  Expression *value = new_construction(c, call->node, variant, generics);
  anticipate(c, call, value->type);
  TypeId *parameters = arena_array(c->arena, TypeId, count);
  for (uint32_t i = 0; i < count; i++)
    parameters[i] = type_substitute(c->types, variant->fields.items[i].type, generics);
  check_arguments(c, call, parameters, value->operands);
  return value;
}

static TypeId fresh_function(Checker *c, uint32_t arity) {
  uint32_t height = c->types->stack.count;
  for (uint32_t i = 0; i <= arity; i++) type_push(c->types, fresh_variable(c));
  type_push(c->types, fresh_row(c));
  return type_finish(c->types, height, TYPE_FUNCTION, 0);
}

static Expression *call_value(Checker *c, const Call *call, Expression *callee) {
  callee = follow_references(c, callee);
  if (type_kind(c->types, known_type(c, callee->type)) == TYPE_VARIABLE) {
    unify(c, callee->node, callee->type, fresh_function(c, argument_count(call)));
  }
  TypeId type = shallow(c, callee->type);
  if (type_kind(c->types, type) != TYPE_FUNCTION) {
    if (type != ERROR_TYPE)
      error_at_node(c, ERROR_MISMATCH, callee->node, "this is `%s`, not a function", show_type(c, type));
    return abandon(c, call);
  }
  if (argument_count(call) != function_arity(c->types, type))
    return reject_count(c, call, function_arity(c->types, type), NULL);
  return apply(c, call, type, callee);
}

static Expression *call_definition(Checker *c, const Call *call, Definition *definition) {
  if (definition) resolve_definition(c->program, definition);
  if (!definition || definition->kind == DEFINITION_BROKEN) return abandon(c, call);
  if (call->name && is_unsafe_operation(definition)) require_unsafe(c, call->name);
  if (definition->kind == DEFINITION_FUNCTION) return call_function(c, call, definition);
  if (definition->kind == DEFINITION_VARIANT) return call_constructor(c, call, definition);
  return call_value(c, call, use_definition(c, call->name, definition, NO_TYPE));
}

Expression *call_on(Checker *c, NodeId node, Definition *method, Expression *receiver) {
  return call_definition(c, &(Call){.node = node, .receiver = receiver}, method);
}

static Expression *call_named(Checker *c, const Call *call) {
  Local *local = child(c, call->name, 0) != NO_NODE ? NULL : find_local(c, symbol_of(c, call->name));
  if (local && is_resumption(c, local)) return infer_resume(c, call->node, local);
  if (local) return call_value(c, call, use_local(c, call->name, local));
  return call_definition(c, call, resolve_value(c, call->name, call->expected));
}

static bool may_be_function(Checker *c, TypeId type) {
  TypeKind kind = shallow_kind(c, type);
  return kind == TYPE_FUNCTION || kind == TYPE_VARIABLE || kind == TYPE_ERROR;
}

// `x.f(a)` calls the field `f` if there is one, and otherwise passes `x` to a method or a function.
static Expression *call_method(Checker *c, Call *call, NodeId member) {
  Expression *receiver = infer_operand(c, child(c, member, 0), NO_TYPE);
  known_type(c, receiver->type);
  TypeId type = settled(c, follow_references(c, receiver)->type);
  if (type == ERROR_TYPE) return abandon(c, call);
  Symbol name = symbol_of(c, member);
  bool is_position = node_token(c->syntax, member)->kind == TOKEN_INTEGER;
  uint32_t field = is_position ? NO_FIELD : find_field(c->program, type, name);
  bool is_field = is_position || field != NO_FIELD;
  // A field that is no function gives way to a method of its name.
  bool calls_field = is_position || (is_field && may_be_function(c, field_at(c->program, type, 0, field).type));
  Definition *method = calls_field ? NULL : find_method_for(c, member, type);
  note_meaning(c, member, method, type);
  Local *local = is_field || method || name == WORD_RESUME ? NULL : find_local(c, name);
  bool is_unknown = type_kind(c->types, type) == TYPE_VARIABLE;
  if (!method && !local && (is_field || is_unknown)) return call_value(c, call, infer_member(c, member, receiver));
  if (is_unknown) vector_push(c->arena, &c->analysis->guesses, (Guess){member, type, method});
  call->name = member;
  call->receiver = receiver;
  if (local) return call_value(c, call, use_local(c, member, local));
  if (method && !is_usable_member(c, member, method->module, method, NAMESPACE_MEMBER)) return abandon(c, call);
  if (!method) method = find_unsafe_operation(c, member);
  if (!method) report_no_method(c, member, type);
  return call_definition(c, call, method);
}

void check_guesses(Checker *c) {
  vector_for (guess, &c->analysis->guesses) {
    TypeId type = settled(c, guess->receiver);
    if (c->flaw_count > 0 || type_kind(c->types, type) == TYPE_VARIABLE) continue;
    if (find_field(c->program, type, symbol_of(c, guess->member)) == NO_FIELD &&
        find_method_for(c, guess->member, type) == guess->method)
      continue;
    Diagnostic *error =
        error_at_name(c, ERROR_ANNOTATION_NEEDED, guess->member,
                      "`%s` could be a field, a method or a function, and the type before the dot is not known here",
                      spelling_of(c, guess->member));
    add_help(error, "give its variable the type `%s`", show_type(c, guess->receiver));
  }
  c->analysis->guesses.count = 0;
}

Expression *infer_call(Checker *c, NodeId node, TypeId expected) {
  Call call = {.node = node, .expected = expected, .written = child_count(c, node) - 1};
  NodeId callee = child(c, node, 0);
  if (kind_of(c, callee) == NODE_TRANSMUTE) return infer_transmute(c, node);
  bool is_member = kind_of(c, callee) == NODE_MEMBER;
  uint32_t height = operand_height(c);
  if (is_member && !is_scope(scope_before_dot(c, callee)))
    return finish_block(c, height, call_method(c, &call, callee));
  if (!is_member && kind_of(c, callee) != NODE_NAME) return call_value(c, &call, infer_operand(c, callee, NO_TYPE));
  call.name = callee;
  return call_named(c, &call);
}
