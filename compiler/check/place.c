// Places: what can be assigned to or lent as `mut`, and which arguments of one call may not overlap.
#include "check/checker.h"

static bool is_step(const Expression *place) {
  return place->kind == EXPRESSION_FIELD || place->kind == EXPRESSION_INDEX;
}

static const Expression *root_of(const Expression *place) {
  while (is_step(place)) place = place->operands[0];
  return place;
}

static bool is_parameter(const Checker *c, const Local *local) {
  vector_for (parameter, &c->frame->code->parameters) {
    if (*parameter == local) return true;
  }
  return false;
}

static void check_local_is_mutable(Checker *c, const Expression *place, const Local *local) {
  if (local->type == ERROR_TYPE || (local->is_mutable && local->lambda_depth == c->frame->depth)) return;
  const char *name = name_of(c->program, local->name);
  bool is_captured = local->lambda_depth < c->frame->depth;
  Diagnostic *error =
      error_at(c, ERROR_NOT_MUTABLE, span_of(c, place->node),
               is_captured ? "a lambda cannot change `%s`, which it captures" : "`%s` is not mutable", name);
  add_label(error, name_span(c, local->node), "declared here");
  if (is_captured) {
    add_help(error, "a lambda holds its own copy of what it captures; return the new value instead");
  } else if (is_parameter(c, local)) {
    add_help(error, "write `mut %s` to change the caller's value, or `let mut %s = %s;` to change a copy", name, name,
             name);
  } else if (c->syntax->tokens.items[node_at(c->syntax, local->node)->token + 1].kind == TOKEN_IN) {
    add_help(error,
             "a loop's variable is a copy; to change an element, loop over the indices and assign to `items[i]`");
  } else {
    add_help(error, "declare it as `mut %s`", name);
  }
}

static void check_global_is_mutable(Checker *c, const Expression *place, const Definition *global, bool is_lent) {
  const char *name = name_of(c->program, global->name);
  if (!global->is_mutable) {
    add_help(error_at(c, ERROR_NOT_MUTABLE, span_of(c, place->node), "`%s` is a constant", name),
             "a global that can change is declared `const mut`");
  } else if (is_lent || is_step(place)) {
    add_help(error_at(c, ERROR_NOT_MUTABLE, span_of(c, place->node),
                      "the global `%s` can only be read or written whole", name),
             "copy it to a variable, change that, and assign it back");
  }
}

void check_is_mutable(Checker *c, Expression *place, bool is_lent) {
  for (Expression *step = place; is_step(step); step = step->operands[0]) {
    if (step->kind != EXPRESSION_INDEX) continue;
    // Only an array's element is a place, which also tells what a sequence of unknown type is.
    if (unify(c, step->node, step->operands[0]->type, type_around(c->types, TYPE_ARRAY, 0, step->type))) continue;
    if (shallow(c, step->operands[0]->type) != STRING_TYPE) return;
    add_help(error_at(c, ERROR_NOT_MUTABLE, span_of(c, step->node), "a string cannot be changed in place"),
             "build a new one from slices, with `++`");
    return;
  }
  const Expression *root = root_of(place);
  if (root->kind == EXPRESSION_LOCAL) {
    check_local_is_mutable(c, place, root->local);
  } else if (root->kind == EXPRESSION_GLOBAL) {
    check_global_is_mutable(c, place, root->instance.definition, is_lent);
  } else if (root->kind != EXPRESSION_ERROR) {
    error_at(c, ERROR_NOT_MUTABLE, span_of(c, place->node), "this cannot be %s: it is not a variable or a part of one",
             is_lent ? "lent as `mut`" : "assigned to");
  }
}

static TokenKind operator_of_assignment(TokenKind assignment) { return assignment + 1; }
_Static_assert(TOKEN_PLUS_EQUAL + 1 == TOKEN_PLUS && TOKEN_MINUS_EQUAL + 1 == TOKEN_MINUS &&
                   TOKEN_STAR_EQUAL + 1 == TOKEN_STAR && TOKEN_SLASH_EQUAL + 1 == TOKEN_SLASH &&
                   TOKEN_PERCENT_EQUAL + 1 == TOKEN_PERCENT,
               "each compound assignment stands just before its operator");

Expression *infer_assignment(Checker *c, NodeId node) {
  NodeId target = child(c, node, 0);
  TokenKind operation = node_token(c->syntax, node)->kind;
  Local *whole = kind_of(c, target) == NODE_NAME ? find_local(c, symbol_of(c, target)) : NULL;
  bool stays_unused = whole && !whole->is_used && whole->mode != MODE_MUT && operation == TOKEN_EQUAL;
  Expression *place = infer_expression(c, target, NO_TYPE);
  if (stays_unused) whole->is_used = false;
  check_is_mutable(c, place, false);
  Expression *assignment = new_binary(c, EXPRESSION_ASSIGN, node, UNIT_TYPE, place, NULL);
  uint32_t flaws = c->flaw_count;
  if (operation != TOKEN_EQUAL) {
    assignment->operation = (uint8_t)operator_of_assignment(operation);
    require(c, assignment, place->type, NEED_NUMBER);
  }
  assignment->operands[1] = check_expression(c, child(c, node, 1), c->flaw_count == flaws ? place->type : ERROR_TYPE);
  return assignment;
}

// A `ref` or `mut` parameter is followed by itself, so `*` on one only says so outright.
Expression *infer_dereference(Checker *c, NodeId node) {
  Expression *operand = infer_expression(c, child(c, node, 0), NO_TYPE);
  if (operand->kind == EXPRESSION_LOCAL && operand->local->mode != MODE_VALUE) return operand;
  if (shallow(c, operand->type) != ERROR_TYPE) {
    error_at(c, ERROR_MISMATCH, span_of(c, node), "`*` follows a reference, but this is `%s`",
             show_type(c, operand->type));
  }
  return error_expression(c, node);
}

Expression *lend(Checker *c, Expression *place) {
  check_is_mutable(c, place, true);
  return new_unary(c, EXPRESSION_LEND, place->node, place->type, place);
}

static uint32_t step_count(const Expression *place) {
  uint32_t count = 0;
  for (; is_step(place); place = place->operands[0]) count++;
  return count;
}

// Two elements of one array may be the same one; two different fields cannot be.
static bool overlap(const Expression *a, const Expression *b) {
  for (uint32_t extra = step_count(a); extra > step_count(b); extra--) a = a->operands[0];
  for (uint32_t extra = step_count(b); extra > step_count(a); extra--) b = b->operands[0];
  for (; is_step(a); a = a->operands[0], b = b->operands[0]) {
    if (a->kind == EXPRESSION_FIELD && b->kind == EXPRESSION_FIELD && a->bits != b->bits) return false;
  }
  return a->kind == EXPRESSION_LOCAL && b->kind == EXPRESSION_LOCAL && a->local == b->local;
}

// A copy does no harm if it is taken before the loan starts.
static const Expression *place_in_use(const Checker *c, const Expression *argument, TypeId parameter,
                                      bool is_during_loan) {
  if (argument->kind == EXPRESSION_LEND) return argument->operands[0];
  return parameter_mode(c->types, parameter) == MODE_REF || is_during_loan ? argument : NULL;
}

// A method's receiver is lent after its other arguments are evaluated.
void check_loans(Checker *c, const Expression *call, TypeId function, bool has_receiver) {
  uint32_t arity = function_arity(c->types, function);
  Expression *const *arguments = call->operands + (call->count - arity);
  for (uint32_t lent = 0; lent < arity; lent++) {
    for (uint32_t other = 0; other < arity && arguments[lent]->kind == EXPRESSION_LEND; other++) {
      bool is_during_loan = other > lent && !(has_receiver && lent == 0);
      const Expression *place =
          place_in_use(c, arguments[other], type_argument(c->types, function, other), is_during_loan);
      if (other == lent || !place || !overlap(arguments[lent]->operands[0], place)) continue;
      Diagnostic *error =
          error_at(c, ERROR_CONFLICTING_BORROW, span_of(c, arguments[lent > other ? lent : other]->node),
                   "`%s` is used twice in this call, once as `mut`", name_of(c->program, root_of(place)->local->name));
      add_label(error, span_of(c, arguments[lent > other ? other : lent]->node), "first used here");
      add_help(error, "a `mut` argument is lent exclusively; copy the other one into a variable first");
      return;
    }
  }
}
