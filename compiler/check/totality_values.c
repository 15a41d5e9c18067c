// Which function values total code may call or pass on. Types do not say whether a function is total, so it has to be
// plain where the value comes from. Data is never trusted: a function stored in it can be given itself, and loop
// without any recursion by name.
#include "check/totality.h"

static TypeId without_references(const Types *types, TypeId type) {
  type = without_mode(types, type);
  while (type_kind(types, type) == TYPE_REFERENCE) type = type_argument(types, type, 0);
  return type;
}

static bool is_function(const Types *types, TypeId type) {
  return type_kind(types, without_references(types, type)) == TYPE_FUNCTION;
}

static bool takes_function_at(const Types *types, TypeId function, uint32_t index) {
  function = without_references(types, function);
  return type_kind(types, function) == TYPE_FUNCTION && index < function_arity(types, function) &&
         is_function(types, type_argument(types, function, index));
}

static bool can_change(const Types *types, const Local *local) {
  bool can = local->is_mutable;
  for (TypeId type = local->type; reference_mode(types, type); type = type_argument(types, type, 0))
    can |= reference_mode(types, type) == MODE_MUT;
  return can;
}

static void trust(Totality *t, const Local *local) {
  if (!can_change(t->types, local)) *map_slot(t->arena, &t->total_locals, (uintptr_t)local) = true;
}

// A generic caller sees only the trait's signature, and vouches for nothing that is a mere `Self` or `T` there.
void trust_parameters(Totality *t) {
  const Definition *function = current_definition(t);
  const Definition *owner = function->parent;
  const Definition *declared = owner && owner->kind == DEFINITION_IMPL && owner->parent
                                   ? find_member(t->program, owner->parent, function->name)
                                   : NULL;
  for (uint32_t i = 0; i < function->code.parameters.count; i++) {
    if (takes_function_at(t->types, (declared ? declared : function)->type, i))
      trust(t, function->code.parameters.items[i]);
  }
}

static const Expression *doubtful_source(const Totality *t, const Expression *value);

static const Expression *doubtful_branch(const Totality *t, const Expression *choice) {
  const Expression *found = NULL;
  if (choice->kind == EXPRESSION_MATCH) {
    vector_for (arm, &choice->match->arms) {
      if (!found && arm->body) found = doubtful_source(t, arm->body);
    }
    return found;
  }
  for (uint32_t i = 1; i < choice->count && !found; i += 2) found = doubtful_source(t, choice->operands[i]);
  return found ? found : doubtful_source(t, choice->operands[choice->count - 1]);
}

// Where the value may come from that is not known to be total, or NULL. A lambda or a named function answers for itself
// where it is written.
static const Expression *doubtful_source(const Totality *t, const Expression *value) {
  ExpressionKind kind = value->kind;
  if (kind == EXPRESSION_LAMBDA || kind == EXPRESSION_FUNCTION || kind == EXPRESSION_FROM_NEVER ||
      value->type == NEVER_TYPE)
    return NULL;
  if (kind == EXPRESSION_LOCAL) return map_get(&t->total_locals, (uintptr_t)value->local) ? NULL : value;
  if (kind == EXPRESSION_IF || kind == EXPRESSION_MATCH) return doubtful_branch(t, value);
  if (kind == EXPRESSION_BLOCK || kind == EXPRESSION_BORROW || kind == EXPRESSION_FOLLOW || kind == EXPRESSION_LEND)
    return value->count > 0 ? doubtful_source(t, value->operands[value->count - 1]) : NULL;
  return value;
}

void trust_if_total(Totality *t, const Local *local, const Expression *value) {
  if (is_function(t->types, local->type) && !doubtful_source(t, value)) trust(t, local);
}

static const char *describe_source(const Totality *t, const Expression *source) {
  if (is_call(source)) return "a function that a call returned";
  if (source->kind == EXPRESSION_GLOBAL) return "a function that is kept in a constant";
  if (source->kind != EXPRESSION_LOCAL || !source->local->name) return "a function taken out of data";
  const Local *local = source->local;
  const char *why = can_change(t->types, local)                      ? "a variable that can change"
                    : local->is_parameter && local->lambda_depth > 0 ? "the parameter of a lambda"
                                                                     : "a function taken out of data or a result";
  return format_string(t->arena, "`%s`, %s", name_of(t->program, local->name), why);
}

static void require_total_value(Totality *t, const Expression *value, const char *use) {
  const Expression *source = doubtful_source(t, value);
  if (!source) return;
  add_help(refuse_in_total(t, source, "%s %s, which may not end", use, describe_source(t, source)),
           "total code can call and pass on lambdas, `total` functions, and its own immutable function parameters");
}

// A callee that sees only a `T` there would give it functions without looking at where they come from.
static void reject_hidden_function_parameters(Totality *t, const Expression *argument, TypeId declared) {
  if (argument->kind == EXPRESSION_LAMBDA || argument->kind == EXPRESSION_FUNCTION) return;
  for (uint32_t i = 0; i < function_arity(t->types, without_references(t->types, declared)); i++) {
    if (!takes_function_at(t->types, argument->type, i) || takes_function_at(t->types, declared, i)) continue;
    add_help(refuse_in_total(t, argument, "passes on a function that takes functions, which may not be total"),
             "call it directly");
  }
}

void inspect_function_values(Totality *t, const Expression *call) {
  uint32_t first = call->kind == EXPRESSION_CALL_VALUE;
  if (first) require_total_value(t, call->operands[0], "calls");
  if (first && doubtful_source(t, call->operands[0])) return;
  TypeId signature = first ? call->operands[0]->type : call->instance.definition->type;
  for (uint32_t i = first; i < call->count; i++) {
    const Expression *argument = call->operands[i];
    bool is_expected = takes_function_at(t->types, signature, i - first);
    if (is_expected || is_function(t->types, argument->type)) require_total_value(t, argument, "passes on");
    if (is_expected && !first) reject_hidden_function_parameters(t, argument, type_argument(t->types, signature, i));
  }
}

// It trusts its function parameters, and only a call by name is made to give it total ones.
void reject_higher_order_value(Totality *t, const Expression *mention) {
  const Definition *function = mention->instance.definition;
  for (uint32_t i = 0; i < function_arity(t->types, function->type); i++) {
    if (!takes_function_at(t->types, function->type, i)) continue;
    add_help(refuse_in_total(t, mention, "uses `%s` as a value, which ends only if the functions that it takes do",
                             name_of(t->program, function->name)),
             "call it by name, in a lambda if need be");
  }
}
