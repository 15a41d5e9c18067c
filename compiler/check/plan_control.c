// The events of blocks, branches and loops, and of the ways out of them.
#include "check/planner.h"

// Each branch leaves by itself, so that what is left to drop is known there, and a last call can be a tail call.
static void leave_function(Planner *p, const Expression *value, NodeId exit) {
  Holder holders = plan_value(p, value);
  drop_owners(p, value, false, 0, exit);
  add_to_holders(p, EVENT_ESCAPE, holders, references_here(p, value->type), value->node);
  add_jump(p, EVENT_STOP, 0);
}

static void plan_leaf(Planner *p, const Expression *expression, Target target) {
  if (target.kind == INTO_CALLER) {
    leave_function(p, expression, target.exit);
  } else if (target.kind == INTO_NOTHING) {
    Holder holders = plan_value(p, expression);
    if (nature_here(p, expression->type) & IS_RESOURCE) keep_temporary(p, expression, holders);
  } else {
    bool is_lent = target.kind == INTO_LOAN && is_lent_place(expression);
    flow_holders(p, target.holders, is_lent ? plan_lent(p, expression, true) : plan_value(p, expression), target.count);
  }
}

// A resource that a lambda holds is dropped with the last copy of the lambda, and a variable is such a copy for as long
// as it is in scope.
static bool may_hold_resource(const Planner *p, const Local *local, const Expression *value) {
  TypeId type = type_here(p, value->type);
  if (!p->keeps_closures || !holds_function(p->program, type) || nature_of(p->program, type) != 0) return false;
  if (local->is_mutable) return true;
  if (value->kind != EXPRESSION_LAMBDA) return value->kind != EXPRESSION_FUNCTION;
  bool may = false;
  vector_for (capture, &value->lambda->captures) may |= type_here(p, (*capture)->type) > UNIT_TYPE;
  return may;
}

// The drops that follow the expression may panic, and then its value has to be dropped too.
static void note_owned(Planner *p, const Expression *expression) {
  if (p->control && p->control->has_try && (nature_here(p, expression->type) & HAS_DROP))
    note_for(p, expression)->is_owned = true;
}

static void plan_let(Planner *p, const Expression *let) {
  const Local *local = let->local;
  const Expression *value = let->operands[0];
  uint32_t height = p->scope.count;
  bool is_lent = local->mode == MODE_REF;
  bool is_named_linear = value->kind == EXPRESSION_LOCAL && is_linear(p, p->visible[value->local->index]->path);
  Holder holders = is_lent ? plan_lent(p, value, true) : plan_value(p, value);
  if (local->quantity == QUANTITY_UNRESTRICTED && is_named_linear)
    report_linear_misuse(p, p->visible[value->local->index]->path, value->node, "bound by an `@unrestricted` `let`");
  if (!is_lent) note_owned(p, value);
  leave_scope(p, height, value);
  Variable *variable = start_local(p, local);
  flow_holders(p, is_lent ? variable->loan : path_of(p, variable->path)->holders, holders,
               references_here(p, local->type) + is_lent);
  if (may_hold_resource(p, local, value)) variable->cleanup = CLEANUP_CLOSURE;
  enter_scope(p, variable);
}

static void plan_block(Planner *p, const Expression *block, Target target) {
  uint32_t height = p->scope.count;
  uint32_t last = target.kind == INTO_CALLER ? last_of_block(block) : block->count - 1;
  for (uint32_t i = 0; i <= last; i++) {
    const Expression *statement = block->operands[i];
    if (statement->kind == EXPRESSION_LET)
      plan_let(p, statement);
    else if (statement->kind == EXPRESSION_DESTRUCTURE)
      plan_match(p, statement, NOTHING);
    else
      plan_scoped(p, statement, i == last ? target : NOTHING);
  }
  leave_scope(p, height, block);
}

static void plan_if(Planner *p, const Expression *expression, Target target) {
  uint32_t done = new_label(p);
  for (uint32_t i = 0; i + 1 < expression->count; i += 2) {
    uint32_t next = new_label(p);
    plan_scoped(p, expression->operands[i], NOTHING);
    add_jump(p, EVENT_BRANCH, next);
    plan_scoped(p, expression->operands[i + 1], target);
    add_jump(p, EVENT_JUMP, done);
    place_label(p, next);
  }
  plan_scoped(p, expression->operands[expression->count - 1], target);
  place_label(p, done);
}

static void plan_logical(Planner *p, const Expression *expression, Target target) {
  uint32_t decided = new_label(p);
  for (uint32_t i = 0; i + 1 < expression->count; i++) {
    plan_scoped(p, expression->operands[i], NOTHING);
    add_jump(p, EVENT_BRANCH, decided);
  }
  plan_scoped(p, expression->operands[expression->count - 1], target);
  place_label(p, decided);
  if (target.kind != INTO_CALLER) return;
  drop_owners(p, expression, true, 0, target.exit);
  add_jump(p, EVENT_STOP, 0);
}

static void plan_into(Planner *p, const Expression *expression, Target target) {
  ExpressionKind kind = expression->kind;
  if (target.kind == INTO_VALUE || target.kind == INTO_CALLER) note_owned(p, expression);
  if (kind == EXPRESSION_BLOCK && expression->count > 0)
    plan_block(p, expression, target);
  else if (kind == EXPRESSION_IF)
    plan_if(p, expression, target);
  else if (kind == EXPRESSION_MATCH)
    plan_match(p, expression, target);
  else if (kind == EXPRESSION_LOGICAL)
    plan_logical(p, expression, target);
  else
    plan_leaf(p, expression, target);
}

void plan_scoped(Planner *p, const Expression *expression, Target target) {
  uint32_t height = p->scope.count;
  plan_into(p, expression, target);
  leave_scope(p, height, expression);
}

Target new_target(Planner *p, TargetKind kind, TypeId type) {
  uint32_t count = references_here(p, type) + (kind == INTO_LOAN);
  return (Target){.kind = kind, .holders = new_holders(p, count), .count = count};
}

Holder plan_branches(Planner *p, const Expression *expression, TargetKind kind) {
  Target target = new_target(p, kind, expression->type);
  plan_into(p, expression, target);
  return target.holders;
}

void plan_jump(Planner *p, const Expression *expression) {
  PlannedLoop *loop = p->loop;
  if (expression->kind == EXPRESSION_RETURN) {
    plan_scoped(p, expression->operands[0], (Target){.kind = INTO_CALLER, .exit = expression->node});
  } else if (expression->kind == EXPRESSION_CONTINUE) {
    drop_owners(p, expression, true, loop->owners_between_turns, expression->node);
    add_jump(p, EVENT_JUMP, loop->head);
  } else {
    plan_scoped(p, expression->operands[0], loop->target);
    drop_owners(p, expression->operands[0], false, loop->owners_outside, expression->node);
    add_jump(p, EVENT_JUMP, loop->exit);
    loop->has_exit = true;
  }
}

// Gives the loan that the elements are lent under, if they are.
static Holder plan_sequence(Planner *p, const Expression *loop) {
  if (loop->kind == EXPRESSION_FOR_EACH && loop->local->mode == MODE_REF) return plan_lent(p, loop->operands[1], true);
  for (uint32_t i = 1; i < loop->count; i++) plan_value(p, loop->operands[i]);
  return NO_HOLDER;
}

// A loop that owns its array takes the elements one by one, and a way out of it drops those that are left.
static bool start_remainder(Planner *p, const Expression *loop) {
  TypeId parts[] = {type_here(p, loop->operands[1]->type), INT_TYPE};
  if (loop->local->mode == MODE_REF || !(nature_of(p->program, parts[0]) & IS_RESOURCE)) return false;
  Variable *remainder =
      start_unnamed(p, loop->operands[1]->node, type_intern(p->types, TYPE_TUPLE, 0, parts, 2), TENURE_OWNED);
  remainder->cleanup = CLEANUP_REMAINDER;
  enter_scope(p, note_for(p, loop)->inner = remainder);
  return true;
}

static void plan_turn(Planner *p, const Expression *expression, Holder loan) {
  add_jump(p, EVENT_BRANCH, p->loop->exit);
  // A string need not be valid UTF-8.
  if (type_here(p, expression->operands[1]->type) == STRING_TYPE) add_stop_edges(p, expression, PURE_ROW);
  bool has_remainder = start_remainder(p, expression);
  uint32_t height = p->scope.count;
  p->loop->owners_between_turns = p->owners.count;
  Variable *element = start_local(p, expression->local);
  if (nature_here(p, expression->operands[1]->type))
    add_to_holders(p, EVENT_NEED, loan, 1, expression->operands[1]->node);
  flow_holders(p, element->loan, loan, 1);
  enter_scope(p, element);
  plan_scoped(p, expression->operands[0], NOTHING);
  leave_scope(p, height, expression->operands[0]);
  p->scope.count -= has_remainder;
  p->owners.count -= has_remainder;
}

uint32_t open_loop(Planner *p) {
  uint32_t head = new_label(p);
  vector_push(p->arena, &p->open_loops, p->loops.count);
  vector_push(p->arena, &p->loops, (Stretch){.first = p->plan->events.count});
  place_label(p, head);
  return head;
}

void close_loop(Planner *p) { p->loops.items[vector_pop(&p->open_loops)].last = p->plan->events.count; }

Holder plan_loop(Planner *p, const Expression *expression) {
  Holder loan = plan_sequence(p, expression);
  PlannedLoop loop = {.owners_outside = p->owners.count,
                      .owners_between_turns = p->owners.count,
                      .target = new_target(p, INTO_VALUE, expression->type),
                      .outer = p->loop};
  loop.exit = new_label(p);
  loop.head = open_loop(p);
  p->loop = &loop;
  if (expression->kind == EXPRESSION_LOOP)
    plan_scoped(p, expression->operands[0], NOTHING);
  else
    plan_turn(p, expression, loan);
  add_jump(p, EVENT_JUMP, loop.head);
  close_loop(p);
  p->loop = loop.outer;
  if (expression->kind == EXPRESSION_LOOP && !loop.has_exit) keep_boxes(p, expression);
  place_label(p, loop.exit);
  return loop.target.holders;
}

// The captures go with the last copy of the lambda, which may be the one that is running. To lowering, their cell is as
// good as a string.
static void start_captures(Planner *p, const Expression *source, const Callable *code) {
  bool has_drop = false;
  vector_for (capture, &code->captures) {
    const Variable *copy = new_variable(p, *capture, TENURE_CAPTURED);
    has_drop |= (nature_at(p, copy->path) & HAS_DROP) != 0;
  }
  if (!has_drop) return;
  Variable *captures = start_unnamed(p, source->node, STRING_TYPE, TENURE_OWNED);
  captures->cleanup = CLEANUP_CLOSURE;
  enter_scope(p, note_for(p, source)->inner = captures);
}

// The source is a lambda, a handler whose `resume` is kept, or NULL for the function itself.
static void plan_callable(Planner *p, const Expression *source) {
  bool is_handler = source && source->kind == EXPRESSION_HANDLE;
  const Callable *code = !source ? &p->instance.definition->code : is_handler ? source->handler->kept : source->lambda;
  p->is_in_kept_handler = is_handler;
  add_jump(p, EVENT_ENTER, 0);
  if (source) start_captures(p, source, code);
  vector_for (parameter, &code->parameters) enter_scope(p, start_local(p, *parameter));
  if (is_handler)
    plan_kept_parts(p, source);
  else
    plan_into(p, code->body, (Target){.kind = INTO_CALLER});
  add_jump(p, EVENT_STOP, 0);
  leave_scope(p, 0, is_handler ? source->operands[0] : code->body);
}

// Each lambda is a graph of its own, after that of the function around it.
void plan_body(Planner *p) {
  const Definition *definition = p->instance.definition;
  p->plan = arena_new(p->arena, Plan);
  p->plan->local_count = definition->local_count;
  p->plan->variables = arena_array(p->arena, Variable *, definition->local_count);
  p->visible = arena_array(p->arena, Variable *, definition->local_count);
  vector_push(p->arena, &p->plan->paths, (Path){0});
  vector_push(p->arena, &p->holders, (Stretch){0});
  plan_callable(p, NULL);
  for (uint32_t i = 0; i < p->lambdas.count; i++) plan_callable(p, p->lambdas.items[i]);
}
