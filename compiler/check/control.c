// Branches, loops, and the ways out of them.
#include "check/checker.h"

// Checks one of several branches. Each starts from the state before them all, which the caller restores.
Expression *check_branch(Checker *c, Join *join, NodeId node) {
  c->diverges = false;
  Expression *branch = infer_expression(c, node, join->type);
  join->can_end |= !c->diverges;
  if (shallow(c, branch->type) == NEVER_TYPE) return branch;
  if (join->type != NO_TYPE) return coerce(c, branch, join->type);
  join->type = with_room_for_effects(c, node, branch->type);
  return branch;
}

Join start_join(const Checker *c, TypeId expected) {
  return (Join){.type = type_kind(c->types, expected) == TYPE_VARIABLE ? NO_TYPE : expected};
}

TypeId finish_join(Checker *c, const Join *join, bool diverged_before) {
  c->diverges = diverged_before || !join->can_end;
  return join->type != NO_TYPE ? join->type : NEVER_TYPE;
}

static Expression *reject_missing_else(Checker *c, NodeId node, TypeId type) {
  if (type_has(c->types, settled(c, type), HAS_ERROR)) return error_expression(c, node);
  Diagnostic *error = error_at_name(
      c, ERROR_MISMATCH, node, "this `if` has no `else`, so it cannot have a value of type `%s`", show_type(c, type));
  add_help(error, "add an `else`, or end its block with `;` if no value is meant");
  return error_expression(c, node);
}

Expression *infer_if(Checker *c, NodeId node, TypeId expected) {
  uint32_t count = child_count(c, node);
  uint32_t height = operand_height(c);
  Join join = start_join(c, expected);
  bool diverged = false;
  uint32_t flaws = c->flaw_count;
  for (uint32_t i = 0; i + 1 < count; i += 2) {
    push_operand(c, check_expression(c, child(c, node, i), BOOL_TYPE));
    if (i == 0) diverged = c->diverges;
    push_operand(c, check_branch(c, &join, child(c, node, i + 1)));
    c->diverges = false;
  }
  if (count % 2 == 1) {
    push_operand(c, check_branch(c, &join, child(c, node, count - 1)));
  } else {
    if (join.type == NO_TYPE) join.type = UNIT_TYPE;
    join.can_end = true;
    push_operand(c, new_unit(c, node));
  }
  Expression *expression = finish_expression(c, height, EXPRESSION_IF, node, finish_join(c, &join, diverged));
  if (count % 2 == 1 || unify(c, node, UNIT_TYPE, join.type)) return expression;
  return c->flaw_count == flaws ? reject_missing_else(c, node, join.type) : error_expression(c, node);
}

Match *check_arms(Checker *c, NodeId node, uint32_t first, Expression *value, bool is_exclusive, Join *join) {
  Match *match = arena_new(c->arena, Match);
  vector_reserve(c->arena, &match->arms, child_count(c, node) - first);
  for (uint32_t i = first; i < child_count(c, node); i++) {
    NodeId written = child(c, node, i);
    uint32_t scope = open_scope(c);
    Arm arm = check_pattern(c, child(c, written, ARM_PATTERN), value, false);
    Lessons outer = enter_arm_with_equalities(c, &arm);
    c->diverges = false;
    if (child(c, written, ARM_GUARD) != NO_NODE)
      arm.guard = check_expression(c, child(c, written, ARM_GUARD), BOOL_TYPE);
    uint32_t height = operand_height(c);
    if (is_exclusive) lend_parts_as_mut(c, arm.pattern, value);
    arm.body = finish_block(c, height, check_branch(c, join, child(c, written, ARM_BODY)));
    leave_arm_with_equalities(c, outer);
    close_scope(c, scope);
    vector_push(c->arena, &match->arms, arm);
  }
  return match;
}

Expression *infer_match(Checker *c, NodeId node, TypeId expected) {
  Expression *value = infer_operand(c, child(c, node, 0), NO_TYPE);
  uint32_t outside = operand_height(c);
  bool is_exclusive = lends_parts_as_mut(c, value);
  if (is_exclusive) value = hold_subject(c, value);
  bool diverged = c->diverges;
  Join join = start_join(c, expected);
  Match *match = check_arms(c, node, 1, value, is_exclusive, &join);
  return finish_block(c, outside, new_match(c, EXPRESSION_MATCH, node, finish_join(c, &join, diverged), value, match));
}

Loop *enter_loop(Checker *c, Loop *loop) {
  Loop *outer = c->frame->loop;
  c->frame->loop = loop;
  loop->boundary = c->frame->boundary;
  return outer;
}

Expression *infer_loop(Checker *c, NodeId node, TypeId expected) {
  Loop loop = {.exits = start_join(c, expected), .takes_value = true};
  Loop *outer = enter_loop(c, &loop);
  bool diverged = c->diverges;
  Expression *body = infer_discarded(c, child(c, node, 0));
  c->frame->loop = outer;
  if (shallow(c, body->type) == ERROR_TYPE) return error_expression(c, node);
  if (!loop.exits.can_end) loop.exits.type = NO_TYPE;
  return new_unary(c, EXPRESSION_LOOP, node, finish_join(c, &loop.exits, diverged), body);
}

// `while c { b }` is `loop { if c { b } else { break } }`.
Expression *infer_while(Checker *c, NodeId node) {
  Loop loop = {.exits = {.type = UNIT_TYPE}};
  Loop *outer = enter_loop(c, &loop);
  bool diverged = c->diverges;
  Expression *turn = new_expression(c, EXPRESSION_IF, node, UNIT_TYPE, 3);
  turn->operands[0] = check_expression(c, child(c, node, 0), BOOL_TYPE);
  turn->operands[1] = infer_discarded(c, child(c, node, 1));
  turn->operands[2] = new_unary(c, EXPRESSION_BREAK, node, NEVER_TYPE, new_unit(c, node));
  c->frame->loop = outer;
  c->diverges = diverged;
  return new_unary(c, EXPRESSION_LOOP, node, UNIT_TYPE, turn);
}

Expression *infer_loop_exit(Checker *c, NodeId node) {
  Loop *loop = c->frame->loop;
  NodeId written = child(c, node, 0);
  if (!loop || (written != NO_NODE && !loop->takes_value)) {
    Diagnostic *error = error_at_name(c, ERROR_MISPLACED, node,
                                      loop ? "only a `loop` can end with `%s` and a value" : "`%s` is outside any loop",
                                      spelling_of(c, node));
    if (!loop && c->frame->outer && c->frame->outer->loop)
      add_note(error, "%s cannot leave the loop around it",
               c->frame->is_handler ? "a handler whose `resume` is kept" : "a lambda");
    return error_expression(c, node);
  }
  if (kind_of(c, node) == NODE_CONTINUE)
    return leave_boundaries(c, new_expression(c, EXPRESSION_CONTINUE, node, NEVER_TYPE, 0), c->frame->boundary,
                            loop->boundary);
  if (loop->exits.type == NO_TYPE) loop->exits.type = fresh_variable(c);
  loop->exits.can_end = true;
  Expression *value = written != NO_NODE ? infer_expression(c, written, loop->exits.type) : new_unit(c, node);
  Expression *jump = new_unary(c, EXPRESSION_BREAK, node, NEVER_TYPE, coerce(c, value, loop->exits.type));
  return leave_boundaries(c, jump, c->frame->boundary, loop->boundary);
}

static Expression *new_return(Checker *c, NodeId node, Expression *value) {
  c->frame->has_return = true;
  return leave_boundaries(c, new_unary(c, EXPRESSION_RETURN, node, NEVER_TYPE, value), c->frame->boundary, NULL);
}

static bool can_return(Checker *c, NodeId node) {
  if (c->frame->result != NO_TYPE) return true;
  error_at_name(c, ERROR_MISPLACED, node, "there is no function to return from here");
  return false;
}

Expression *infer_return(Checker *c, NodeId node) {
  if (!can_return(c, node)) return error_expression(c, node);
  NodeId written = child(c, node, 0);
  Expression *value = written != NO_NODE ? infer_expression(c, written, c->frame->result) : new_unit(c, node);
  return new_return(c, node, coerce(c, value, c->frame->result));
}

Arm unwrapping_arm(Checker *c, NodeId node, TypeId type, uint32_t tag) {
  Arm arm = {.pattern = new_pattern(c, PATTERN_CONSTRUCTOR, node, type, field_count(c->program, type, tag))};
  arm.pattern->low = arm.pattern->high = tag;
  if (arm.pattern->count == 0) return arm;
  Local *payload = new_local(c, node, 0, field_at(c->program, type, tag, 0).type);
  arm.pattern->parts[0] = new_pattern(c, PATTERN_ANY, node, payload->type, 0);
  arm.pattern->parts[0]->local = payload;
  vector_push(c->arena, &arm.locals, payload);
  arm.body = use_local(c, node, payload);
  return arm;
}

static void reject_propagation(Checker *c, NodeId node, TypeId type) {
  if (type_kind(c->types, type) == TYPE_VARIABLE) {
    add_help(
        error_at_name(c, ERROR_ANNOTATION_NEEDED, node, "`?` needs to know whether this is an `Option` or a `Result`"),
        "give its variable a type");
  } else if (type != ERROR_TYPE) {
    error_at_name(c, ERROR_MISMATCH, node, "`?` needs the prelude's `Option` or `Result`, but this is `%s`",
                  show_type(c, type));
  }
}

// The function's result must be able to carry the same failure. NO_TYPE after an error.
static TypeId propagated_type(Checker *c, NodeId node, Expression *value) {
  const Definition *wrapper = type_definition(c->program, known_type(c, value->type));
  if (shallow_kind(c, value->type) == TYPE_VARIABLE)
    wrapper = type_definition(c->program, shallow(c, c->frame->result));
  if (wrapper != c->analysis->option && wrapper != c->analysis->result) {
    reject_propagation(c, node, shallow(c, value->type));
    return NO_TYPE;
  }
  TypeId *generics = fresh_generics(c, wrapper);
  unify(c, node, value->type, type_substitute(c->types, wrapper->type, generics));
  generics[0] = fresh_variable(c);
  TypeId failure = type_substitute(c->types, wrapper->type, generics);
  if (unify(c, node, failure, c->frame->result)) return failure;
  Diagnostic *error = error_at_name(c, ERROR_MISMATCH, node, "`?` may return `%s`, but this function returns `%s`",
                                    show_type(c, failure), show_type(c, c->frame->result));
  add_help(error, "change the function's result, or handle the failure here with `match` or `let ... else`");
  return NO_TYPE;
}

// `e?` is `match e { Some(x) => x, None => return None }`, and likewise for Result.
Expression *infer_propagation(Checker *c, NodeId node) {
  Expression *value = infer_followed(c, child(c, node, 0), NO_TYPE);
  TypeId returned = can_return(c, node) ? propagated_type(c, node, value) : NO_TYPE;
  if (returned == NO_TYPE) return error_expression(c, node);
  TypeId type = shallow(c, value->type);
  bool is_option = type_definition(c->program, type) == c->analysis->option;
  Arm success = unwrapping_arm(c, node, type, is_option ? TAG_SOME : TAG_OK);
  Arm failure = unwrapping_arm(c, node, type, is_option ? TAG_NONE : TAG_ERR);
  Expression *rewrapped = new_expression(c, EXPRESSION_CONSTRUCT, node, returned, !is_option);
  rewrapped->tag = is_option ? TAG_NONE : TAG_ERR;
  if (!is_option) rewrapped->operands[0] = failure.body;
  failure.body = new_return(c, node, rewrapped);
  Match *match = arena_new(c->arena, Match);
  vector_reserve(c->arena, &match->arms, 2);
  vector_push(c->arena, &match->arms, success);
  vector_push(c->arena, &match->arms, failure);
  return new_match(c, EXPRESSION_MATCH, node, type_argument(c->types, type, 0), value, match);
}
