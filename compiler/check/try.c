// `try`, and the ways out of it and of handlers. Neither can be left by a plain jump: a `finally` has to run first, and
// a handler's parts may be functions of their own. So the jump becomes one of the boundary's exits, which stands
// outside it, and its place inside is taken by a LEAVE.
#include "check/checker.h"

Expression *leave_boundaries(Checker *c, Expression *jump, const Boundary *from, const Boundary *to) {
  if (from == to) return jump;
  Expression *value = jump->count > 0 ? jump->operands[0] : new_unit(c, jump->node);
  Local *carried = new_local(c, jump->node, 0, value->type);
  if (jump->count > 0) jump->operands[0] = use_local(c, value->node, carried);
  vector_push(c->arena, &from->handler->exits, (Exit){carried, leave_boundaries(c, jump, from->outer, to)});
  Expression *leave = new_unary(c, EXPRESSION_LEAVE, jump->node, NEVER_TYPE, value);
  leave->handler = from->handler;
  leave->part = from->handler->exits.count - 1;
  c->body->leaves_handler |= from->handler->arms.count > 0;
  return leave;
}

// A fault that no arm matches travels on.
static Expression *check_catch(Checker *c, NodeId node, Expression *body, Join *join) {
  NodeId arms = child(c, node, 1);
  Local *fault = new_local(c, arms, 0, library_definition(c->program, "system", NAMESPACE_TYPE, "Fault")->type);
  Expression *value = use_local(c, arms, fault);
  Match *match = check_arms(c, arms, 0, value, false, join);
  Arm rest = {.pattern = new_pattern(c, PATTERN_ANY, arms, fault->type, 0),
              .body = new_expression(c, EXPRESSION_RETHROW, arms, NEVER_TYPE, 0),
              .is_implied = true};
  vector_push(c->arena, &match->arms, rest);
  TypeId type = join->type != NO_TYPE ? join->type : NEVER_TYPE;
  Expression *caught =
      new_binary(c, EXPRESSION_CATCH, node, type, body, new_match(c, EXPRESSION_MATCH, arms, type, value, match));
  caught->local = fault;
  return caught;
}

Expression *infer_try(Checker *c, NodeId node, TypeId expected) {
  NodeId final = child(c, node, 2);
  bool diverged = c->diverges;
  Join join = start_join(c, expected);
  Boundary boundary = {arena_new(c->arena, Handler), c->frame->boundary};
  if (final != NO_NODE) c->frame->boundary = &boundary;
  Expression *body = check_branch(c, &join, child(c, node, 0));
  if (child(c, node, 1) != NO_NODE) body = check_catch(c, node, body, &join);
  c->frame->boundary = boundary.outer;
  c->body->has_try |= final != NO_NODE || child(c, node, 1) != NO_NODE;
  TypeId type = finish_join(c, &join, diverged);
  if (final == NO_NODE) return body;
  c->module->has_finally = true;
  diverged = c->diverges;
  c->diverges = false;
  Expression *finally = new_binary(c, EXPRESSION_FINALLY, node, type, body, infer_discarded(c, final));
  finally->handler = boundary.handler;
  c->diverges |= diverged;
  return finally;
}
