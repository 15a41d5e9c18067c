// Passing arguments: by value, or lent as the parameter's mode says.
#include "check/checker.h"

// `&x` only says outright what a `ref` or `mut` parameter does anyway.
static Expression *lent_place(Checker *c, Expression *argument, Mode mode, TypeId type) {
  if (argument->kind == EXPRESSION_BORROW) {
    if (mode == MODE_MUT && reference_mode(c->types, argument->type) != MODE_MUT) {
      error_at_node(c, ERROR_MISMATCH, argument->node, "this lends the value for reading, but the parameter is `mut`");
    }
    argument = argument->operands[0];
  }
  return coerce(c, shallow_mode(c, type) ? argument : follow_references(c, argument), type);
}

// A type parameter comes to stand for a reference, unless its bounds are to be met by what that points to.
static bool has_bounded_type(const Checker *c, const Call *call, uint32_t index) {
  if (!call->function) return false;
  const Type *declared =
      type_at(c->types, without_mode(c->types, type_argument(c->types, call->function->type, index)));
  if (declared->kind != TYPE_PARAMETER) return false;
  return call->function->generics.items[declared->value].is_bounded ||
         (declared->value == 0 && is_trait_member(call->function));
}

static Expression *passed_value(Checker *c, Expression *argument, TypeId type, bool follows) {
  if (follows && shallow_kind(c, type) == TYPE_VARIABLE) argument = follow_references(c, argument);
  TypeKind given = shallow_kind(c, argument->type);
  if (shallow_mode(c, type) == MODE_REF && given > TYPE_NEVER && given != TYPE_REFERENCE && given != TYPE_VARIABLE)
    argument = new_borrow(c, argument->node, MODE_REF, argument);
  return coerce(c, argument, type);
}

static Expression *check_argument(Checker *c, const Call *call, uint32_t index, TypeId parameter) {
  Mode mode = parameter_mode(c->types, parameter);
  TypeId type = without_mode(c->types, parameter);
  NodeId node = argument_node(c, call, index);
  NodeKind kind = kind_of(c, node);
  bool chooses_place = mode == MODE_MUT && (kind == NODE_IF || kind == NODE_MATCH || kind == NODE_HOLE);
  Expression *argument =
      node == NO_NODE
          ? call->receiver
          : infer_expression(c, node, chooses_place ? type_around(c->types, TYPE_REFERENCE, mode, type) : type);
  c->body->is_tracked |= mode == MODE_OWN;
  if (mode < MODE_REF) return passed_value(c, argument, type, has_bounded_type(c, call, index));
  bool is_checked = argument->kind == EXPRESSION_BORROW;
  argument = lent_place(c, argument, mode, type);
  if (mode == MODE_REF) return argument;
  // What the callee puts there comes back.
  if (type_has(c->types, settled(c, type), HAS_FUNCTION)) unify(c, argument->node, type, argument->type);
  if (!is_checked) check_is_mutable(c, argument, true);
  c->body->lends = true;
  return new_unary(c, EXPRESSION_LEND, node != NO_NODE ? node : argument->node, argument->type, argument);
}

static bool waits_for_types(const Checker *c, NodeId argument) {
  return kind_of(c, argument) == NODE_LAMBDA || kind_of(c, argument) == NODE_SECTION;
}

// Lambdas come last, since the other arguments often tell the types of their parameters.
void check_arguments(Checker *c, const Call *call, const TypeId *parameters, Expression **arguments) {
  for (int round = 0; round < 2; round++) {
    for (uint32_t i = 0; i < argument_count(call); i++) {
      if (round > 0 && c->analysis->goals.count > 0) resolve_postponed(c, false);
      if (waits_for_types(c, argument_node(c, call, i)) == round)
        arguments[i] = check_argument(c, call, i, parameters[i]);
    }
  }
}

static bool may_change_during_call(Checker *c, const Expression *argument) {
  const Expression *root = root_of(argument->kind == EXPRESSION_LEND ? argument->operands[0] : argument);
  if (root->kind != EXPRESSION_LOCAL || root->local->last_mention == node_at(c->syntax, root->node)->end_token)
    return false;
  return root->local->is_mutable || type_has(c->types, settled(c, root->type), HAS_REFERENCE);
}

// A loan for one call can only conflict with another mention of its variable in that call. Most have none, and so most
// bodies need no tracking.
void note_loans(Checker *c, const Call *call, Expression *expression, TypeId function) {
  uint32_t arity = function_arity(c->types, function);
  Expression **arguments = expression->operands + (expression->count - arity);
  for (uint32_t i = 0; i < arity; i++) {
    Mode mode = parameter_mode(c->types, type_argument(c->types, function, i));
    bool is_receiver = i == 0 && call->receiver;
    if (mode == MODE_MUT && is_receiver) expression->operation = TOKEN_DOT;
    if (mode < MODE_REF || !may_change_during_call(c, arguments[i])) continue;
    c->body->is_tracked = true;
    if (mode == MODE_MUT || !is_receiver || arity == 1) continue;
    expression->operation = TOKEN_DOT;
    fix_indices(c, arguments[i]);
  }
}
