// The events of handlers and of `try`.
//
// An arm that resumes may run any number of times, at each call that may perform its effect. So the arms are planned
// first, as a loop, and what they do to the variables around the handler is replayed at each such call. Each point that
// may panic or not be resumed has an edge to where control then lands.
#include "check/planner.h"

static void enclose(Planner *p, Enclosure *enclosure, const Expression *expression) {
  *enclosure = (Enclosure){.expression = expression,
                           .outer = p->enclosure,
                           .owners = p->owners.count,
                           .first_path = p->plan->paths.count,
                           .part_depth = p->part_depth};
  enclosure->landing = new_label(p);
  const Handler *handler = expression->kind == EXPRESSION_CATCH ? NULL : expression->handler;
  for (uint32_t i = 0; handler && i < handler->exits.count; i++) {
    Target value = new_target(p, INTO_VALUE, handler->exits.items[i].value->type);
    vector_push(p->arena, &enclosure->exits, (PlannedExit){new_label(p), value});
  }
  enclosure->first_holder = p->holders.count;
  p->enclosure = enclosure;
}

static Enclosure *enclosure_of(const Planner *p, const Handler *handler) {
  Enclosure *enclosure = p->enclosure;
  while (enclosure && (enclosure->expression->kind == EXPRESSION_CATCH || enclosure->expression->handler != handler))
    enclosure = enclosure->outer;
  return enclosure;
}

static void start_with(Planner *p, const Local *local, Target value) {
  Variable *variable = start_local(p, local);
  flow_holders(p, path_of(p, variable->path)->holders, value.holders, value.count);
  enter_scope(p, variable);
}

// For an exit or a `return` arm, whose one variable is given the value.
static void plan_continuation(Planner *p, const Local *local, Target value, const Expression *body, Target target) {
  uint32_t height = p->scope.count;
  start_with(p, local, value);
  plan_scoped(p, body, target);
  leave_scope(p, height, body);
}

static void plan_exits(Planner *p, const Enclosure *enclosure) {
  for (uint32_t i = 0; i < enclosure->exits.count; i++) {
    Exit exit = enclosure->expression->handler->exits.items[i];
    place_label(p, enclosure->exits.items[i].label);
    plan_continuation(p, exit.value, enclosure->exits.items[i].value, exit.body, NOTHING);
  }
}

void plan_leave(Planner *p, const Expression *leave) {
  const Enclosure *enclosure = enclosure_of(p, leave->handler);
  PlannedExit exit = enclosure->exits.items[leave->part];
  plan_scoped(p, leave->operands[0], exit.value);
  drop_owners(p, leave->operands[0], false, enclosure->owners, leave->node);
  add_jump(p, EVENT_JUMP, enclosure->expression->kind == EXPRESSION_FINALLY ? enclosure->landing : exit.label);
}

static void branch_to_exits(Planner *p, const Enclosure *enclosure) {
  vector_for (exit, &enclosure->exits) add_jump(p, EVENT_BRANCH, exit->label);
}

static void plan_catch(Planner *p, const Enclosure *enclosure, Target result, uint32_t done) {
  add_jump(p, EVENT_JUMP, done);
  place_label(p, enclosure->landing);
  start_local(p, enclosure->expression->local);
  plan_scoped(p, enclosure->expression->operands[1], result);
}

// What one way out carries is only there if that is the way that was taken.
static PathId start_waiting(Planner *p, NodeId node, TypeId type) {
  if (!(nature_here(p, type) & IS_RESOURCE)) return NO_PATH;
  Variable *variable = start_unnamed(p, node, type_here(p, type), TENURE_OWNED);
  uint32_t taken = new_label(p);
  enter_scope(p, variable);
  add_jump(p, EVENT_BRANCH, taken);
  take_path(p, variable->path, PASS_OWN, node, NULL);
  place_label(p, taken);
  return variable->path;
}

// The block answers for the values that wait for it, in case it does not finish.
static void plan_final_block(Planner *p, const Expression *finally) {
  uint32_t height = p->scope.count;
  uint32_t owners = p->owners.count;
  Indices *waiting = &note_for(p, finally)->waiting;
  vector_push(p->arena, waiting, start_waiting(p, finally->operands[0]->node, finally->type));
  vector_for (exit, &finally->handler->exits)
    vector_push(p->arena, waiting, start_waiting(p, exit->value->node, exit->value->type));
  plan_scoped(p, finally->operands[1], NOTHING);
  p->scope.count = height;
  p->owners.count = owners;
}

// All ways out meet in the `finally`, and part again after it.
static void plan_finally(Planner *p, const Enclosure *enclosure, uint32_t done) {
  place_label(p, enclosure->landing);
  plan_final_block(p, enclosure->expression);
  for (const Enclosure *outer = p->enclosure; outer; outer = outer->outer) {
    if (outer->is_watching) add_jump(p, EVENT_BRANCH, outer->landing);
  }
  branch_to_exits(p, enclosure);
  add_jump(p, EVENT_JUMP, done);
  plan_exits(p, enclosure);
}

Holder plan_try(Planner *p, const Expression *expression) {
  bool is_catch = expression->kind == EXPRESSION_CATCH;
  Target result = new_target(p, INTO_VALUE, expression->type);
  uint32_t done = new_label(p);
  Enclosure enclosure;
  enclose(p, &enclosure, expression);
  enclosure.is_watching = true;
  if (is_catch) add_jump(p, EVENT_BRANCH, enclosure.landing);
  plan_scoped(p, expression->operands[0], result);
  p->enclosure = enclosure.outer;
  if (is_catch)
    plan_catch(p, &enclosure, result, done);
  else
    plan_finally(p, &enclosure, done);
  place_label(p, done);
  return result.holders;
}

static void plan_arm(Planner *p, const HandlerArm *arm, Target target) {
  uint32_t height = p->scope.count;
  start_local(p, arm->resumption);
  vector_for (parameter, &arm->parameters) start_with(p, *parameter, NOTHING);
  plan_scoped(p, arm->body, target);
  leave_scope(p, height, arm->body);
}

// An arm that resumes last is left by doing so, and whatever it would still have to drop makes it a general one.
Holder plan_resume(Planner *p, const Expression *resume) {
  const HandlerArm *arm = &resume->handler->arms.items[resume->part];
  Enclosure *enclosure = enclosure_of(p, resume->handler);
  const Expression *value = resume->operands[1];
  plan_value(p, resume->operands[0]);
  plan_scoped(p, value, (Target){.kind = INTO_VALUE});
  if (kind_of_arm(p->control, arm) == ARM_RESUMES_LAST) {
    uint32_t first = p->plan->events.count;
    drop_owners(p, value, false, enclosure ? enclosure->owners : 0, resume->node);
    vector_push(p->arena, &p->last_resumes, (LastResume){arm, first, p->plan->events.count});
    add_jump(p, enclosure ? EVENT_JUMP : EVENT_STOP, enclosure ? enclosure->arms : 0);
    return NO_HOLDER;
  }
  if (enclosure) {
    add_jump(p, EVENT_BRANCH, enclosure->arms);
    bool is_in_loop = p->open_loops.count > enclosure->arm_loops;
    if (enclosure->after_resume == 0)
      enclosure->after_resume =
          is_in_loop ? p->loops.items[p->open_loops.items[enclosure->arm_loops]].first : p->plan->events.count;
    vector_push(p->arena, &enclosure->middle_resumes, add_event(p, EVENT_MEANWHILE, 0, NO_HOLDER, resume->node));
  }
  replay_arms(p, resume, resume->handler->row);
  add_stop_edges(p, resume, resume->handler->row);
  return NO_HOLDER;
}

static void enter_part(Planner *p, Enclosure *enclosure, bool is_outlined) {
  enclosure->is_outlined = is_outlined;
  p->part_depth = enclosure->part_depth + is_outlined;
}

static uint32_t open_handler_loop(Planner *p) {
  vector_push(p->arena, &p->handler_loops, p->loops.count);
  return open_loop(p);
}

static void plan_resuming_arms(Planner *p, Enclosure *enclosure, Target result, uint32_t done) {
  uint32_t first = p->plan->events.count;
  enclosure->arms = open_handler_loop(p);
  enclosure->arm_loops = p->open_loops.count;
  enter_part(p, enclosure, true);
  vector_for (arm, &enclosure->expression->handler->arms) {
    ArmKind kind = kind_of_arm(p->control, arm);
    if (kind == ARM_ABORTS) continue;
    uint32_t next = new_label(p);
    add_jump(p, EVENT_BRANCH, next);
    enclosure->after_resume = 0;
    plan_arm(p, arm, result);
    if (enclosure->after_resume > 0) summarise_events(p, enclosure, enclosure->after_resume, &enclosure->late_accesses);
    if (kind == ARM_GENERAL) add_jump(p, EVENT_BRANCH, enclosure->arms);
    add_jump(p, EVENT_JUMP, done);
    place_label(p, next);
  }
  close_loop(p);
  summarise_events(p, enclosure, first, &enclosure->accesses);
}

// An arm that resumes may end or leave instead, with the variables as the handled expression has left them.
static void plan_landing(Planner *p, Enclosure *enclosure, Target result, uint32_t done) {
  place_label(p, enclosure->landing);
  vector_for (arm, &enclosure->expression->handler->arms) {
    ArmKind kind = kind_of_arm(p->control, arm);
    uint32_t next = new_label(p);
    add_jump(p, EVENT_BRANCH, next);
    if (kind == ARM_ABORTS)
      plan_arm(p, arm, result);
    else
      branch_to_exits(p, enclosure);
    add_jump(p, kind == ARM_RESUMES_LAST && !arm->may_not_resume ? EVENT_STOP : EVENT_JUMP, done);
    place_label(p, next);
  }
  add_jump(p, EVENT_STOP, 0);
}

static void plan_handled(Planner *p, Enclosure *enclosure, Target result) {
  const Expression *body = enclosure->expression->operands[0];
  const Handler *handler = enclosure->expression->handler;
  Target value = handler->returned ? new_target(p, INTO_VALUE, body->type) : result;
  enter_part(p, enclosure, is_general(p->control, handler));
  enclosure->is_watching = true;
  plan_scoped(p, body, value);
  enclosure->is_watching = false;
  if (handler->returned) plan_continuation(p, handler->result, value, handler->returned, result);
}

// Its parts may run long after, so they are planned as a lambda's body is.
static Holder plan_kept_handler(Planner *p, const Expression *handle) {
  plan_captures(p, handle, handle->handler->kept);
  replay_arms(p, handle, handle->handler->row);
  add_stop_edges(p, handle, handle->handler->row);
  return NO_HOLDER;
}

void plan_kept_parts(Planner *p, const Expression *handle) {
  const Handler *handler = handle->handler;
  const Target caller = {.kind = INTO_CALLER};
  for (uint32_t i = 0; i < handler->arms.count + (handler->returned != NULL); i++) {
    uint32_t next = new_label(p);
    add_jump(p, EVENT_BRANCH, next);
    if (i < handler->arms.count)
      plan_arm(p, &handler->arms.items[i], caller);
    else
      plan_continuation(p, handler->result, NOTHING, handler->returned, caller);
    add_jump(p, EVENT_STOP, 0);
    place_label(p, next);
  }
  plan_scoped(p, handle->operands[0], caller);
}

Holder plan_handle(Planner *p, const Expression *handle) {
  const Handler *handler = handle->handler;
  if (is_general(p->control, handler)) reject_references(p, handle, "in the value of a handler that suspends");
  if (handler->kept) return plan_kept_handler(p, handle);
  Target result = new_target(p, INTO_VALUE, handle->type);
  uint32_t done = new_label(p);
  uint32_t finished = new_label(p);
  Enclosure enclosure;
  enclose(p, &enclosure, handle);
  vector_for (arm, &handler->arms) enclosure.resumes_twice |= arm->may_resume_twice;
  uint32_t start = p->plan->events.count;
  uint32_t again = enclosure.resumes_twice ? open_handler_loop(p) : 0;
  plan_resuming_arms(p, &enclosure, result, done);
  plan_handled(p, &enclosure, result);
  add_jump(p, EVENT_JUMP, done);
  plan_landing(p, &enclosure, result, done);
  place_label(p, done);
  finish_middle_resumes(p, &enclosure, start);
  if (enclosure.resumes_twice) add_jump(p, EVENT_BRANCH, again);
  if (enclosure.resumes_twice) close_loop(p);
  add_jump(p, EVENT_JUMP, finished);
  enter_part(p, &enclosure, false);
  p->enclosure = enclosure.outer;
  plan_exits(p, &enclosure);
  place_label(p, finished);
  return result.holders;
}
