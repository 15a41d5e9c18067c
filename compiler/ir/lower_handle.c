// Installing a handler. Unless it has to suspend the handled expression, that stays where it is written, and so do the
// arms that never resume: they are reached by unwinding.
#include "ir/lower_effects.h"

// A handler that recursion installs again and again is only known this deep.
enum { LONGEST_KNOWN_CHAIN = 4 };
// The first fields of a record are its link.
enum { LINK_FIELDS = 3 };

static const Variable *capture_at(const Lowerer *l, const Note *note, uint32_t index) {
  return path_at(l->plan, note->captures.items[index])->variable;
}

// A box belongs to the function that declares its variable, which outlasts every part that is not kept.
static void push_captures(Lowerer *l, HandlerInstance *instance) {
  const Note *note = note_of(l, instance->expression);
  if (instance->handler->kept) push_environment(l, instance->expression);
  for (uint32_t i = 0; note && i < note->captures.count; i++) {
    const Local *local = capture_at(l, note, i)->local;
    Home home = home_of(l, local);
    vector_push(l->arena, &instance->homes, home);
    if (home == HOME_BOX) push(l, bare_address(l, values_of_local(l, local)[0]));
    for (uint32_t j = 0; home != HOME_BOX && j < layout_for(l, local->type)->count; j++)
      push(l, values_of_local(l, local)[j]);
  }
}

static IrType type_of_capture(Lowerer *l, const Local *local, Home home, uint32_t scalar) {
  return home == HOME_VALUES ? layout_for(l, local->type)->scalars[scalar] : IR_WORD;
}

static Value make_record(Lowerer *l, HandlerInstance *instance) {
  const Note *note = note_of(l, instance->expression);
  IrTypes types = {0};
  push(l, evidence_here(l));
  push(l, word_constant(l, instance->kind));
  push(l, word_constant(l, 0));
  push_captures(l, instance);
  for (uint32_t i = 0; i < LINK_FIELDS; i++) vector_push(l->arena, &types, IR_WORD);
  if (instance->handler->kept) vector_push(l->arena, &types, IR_MAYBE_CELL);
  for (uint32_t i = 0; i < instance->homes.count; i++) {
    const Local *local = capture_at(l, note, i)->local;
    uint32_t count = instance->homes.items[i] == HOME_BOX ? 1 : layout_for(l, local->type)->count;
    for (uint32_t j = 0; j < count; j++)
      vector_push(l->arena, &types, type_of_capture(l, local, instance->homes.items[i], j));
  }
  Constructor record = cell_for(l, &types);
  instance->record = record;
  instance->link_offset = record.storage.offsets[0];
  make_cell(l, &instance->record);
  return pop(l);
}

Value link_of(Lowerer *l, const HandlerInstance *instance, Value record) {
  return ir_add_word(l->b, record, instance->link_offset);
}

void bind_handler_captures(Lowerer *l, const HandlerInstance *instance, Value record, bool is_link) {
  const Note *note = note_of(l, instance->expression);
  uint32_t base = height(l);
  uint32_t next = base + LINK_FIELDS;
  if (is_link) record = ir_add_word(l->b, record, -instance->link_offset);
  push_loads(l, IR_LOAD, record, NO_VALUE, &instance->record.storage);
  if (instance->handler->kept) bind_captures(l, instance->expression, *stack_at(l, next++));
  for (uint32_t i = 0; i < instance->homes.count; i++) {
    const Local *local = capture_at(l, note, i)->local;
    next += bind_at_home(l, local, instance->homes.items[i], next);
  }
  l->stack.count = base;
}

void queue_part(Lowerer *l, const HandlerInstance *instance, Job job) {
  job.instance = instance->job.instance;
  job.plan = instance->job.plan;
  job.handler = instance;
  if (!job.rigids) job.rigids = instance->job.rigids;
  queue_job(l, job, 0, NO_TYPE);
}

void lower_return_arm(Lowerer *l, const HandlerInstance *instance, uint32_t value, Destination destination) {
  const Handler *handler = instance->handler;
  if (!handler->returned) {
    deliver(l, value, destination);
    return;
  }
  declare_local(l, handler->result, value);
  lower_to(l, handler->returned, destination);
}

static uint32_t stop_unwinding(Lowerer *l, TypeId parcel) {
  uint32_t base = height(l);
  set_status(l, RUNNING);
  receive_parcel(l, parcel);
  return base;
}

static void land_in_arms(Lowerer *l, const HandlerInstance *instance, Value reason, Destination destination,
                         IrLabel done) {
  const Handler *handler = instance->handler;
  bool may_give_result = false;
  for (uint32_t i = 0; i < handler->arms.count; i++) {
    const HandlerArm *arm = &handler->arms.items[i];
    may_give_result |= kind_of_arm(&l->control, arm) == ARM_RESUMES_LAST && arm->may_not_resume;
    if (arm->resumes > 0) continue;
    ir_if_word(l->b, reason, REASON_FIRST_ARM + i);
    if (arm->kind == ARM_GENERAL) {
      run_errand(l);
    } else {
      bind_arm_parameters(l, arm, stop_unwinding(l, parcel_of_arguments(l, arm)));
      lower_to(l, arm->body, destination);
    }
    ir_jump(l->b, done);
    ir_end(l->b);
  }
  if (!may_give_result) return;
  ir_if_word(l->b, reason, REASON_RESULT);
  deliver(l, stop_unwinding(l, parcel_of(l, instance->expression->type)), destination);
  ir_jump(l->b, done);
  ir_end(l->b);
}

static void land_at_gate(Lowerer *l, const Handler *handler, Value reason) {
  for (uint32_t i = 0; i < handler->exits.count; i++) {
    ir_if_word(l->b, reason, REASON_FIRST_ARM + handler->arms.count + i);
    pass_gate(l, l->gate, i, stop_unwinding(l, parcel_of(l, handler->exits.items[i].value->type)));
    ir_end(l->b);
  }
}

void lower_landing(Lowerer *l, const HandlerInstance *instance, Value link, Destination destination, IrLabel done) {
  bool is_at_site = l->gate && l->gate->handler == instance->handler;
  ir_if_compared(l->b, IS_EQUAL, read_control(l, CONTROL_TARGET, IR_WORD), link);
  Value reason = read_control(l, CONTROL_REASON, IR_WORD);
  if (!is_at_site || !instance->is_general) land_in_arms(l, instance, reason, destination, done);
  if (is_at_site) land_at_gate(l, instance->handler, reason);
  if (l->control.has_try) {
    ir_if_word(l->b, reason, REASON_PANIC);
    write_control(l, CONTROL_TARGET, word_constant(l, TARGET_CATCH));
    ir_end(l->b);
  }
  ir_end(l->b);
  unwind(l);
}

static Power power_of_effects(Lowerer *l, const Handler *handler) {
  return greater_power(POWER_PERFORMS,
                       power_of_row(&l->control, l->job.instance.definition, handler->effects, POWER_NONE));
}

// The record is only pointed into, so it is kept until the body has finished or been unwound. If it went sooner, an
// inner handler could get its address, and with that its operations.
static void lower_in_place(Lowerer *l, HandlerInstance *instance, Value record, Destination destination, IrLabel done) {
  register_handler(l, instance);
  const Expression *body = instance->expression->operands[0];
  Value link = link_of(l, instance, record);
  Context outside = l->context;
  Value evidence = l->evidence;
  IrTypes types = scalars_of(l, body->type);
  Value result = ir_values(l->b, VALUE_VARIABLE, types.items, types.count);
  IrLabel finished = ir_block(l->b);
  Landing landing;
  open_landing(l, &landing);
  l->context.power = greater_power(outside.power, power_of_effects(l, instance->handler));
  l->context.known = instance->depth <= LONGEST_KNOWN_CHAIN ? instance : NULL;
  l->evidence = link;
  vector_push(l->arena, &l->records, record);
  lower_to(l, body, (Destination){TO_VARIABLES, result});
  l->records.count--;
  l->context = outside;
  l->evidence = evidence;
  ir_jump(l->b, finished);
  close_landing(l, &landing);
  ir_keep(l->b, record);
  lower_landing(l, instance, link, destination, done);
  ir_end(l->b);
  push_run(l, result, types.count);
  lower_return_arm(l, instance, height(l) - types.count, destination);
}

static void lower_suspendable(Lowerer *l, HandlerInstance *instance, Value record, Destination destination,
                              IrLabel done) {
  uint32_t base = height(l);
  bool has_exits = instance->handler->exits.count > 0;
  Value link = link_of(l, instance, record);
  Landing landing;
  declare_general_parts(l, instance);
  if (has_exits) open_landing(l, &landing);
  if (has_exits) vector_push(l->arena, &l->records, record);
  l->call = instance->expression;
  call_driver(l, instance, record, no_cell(l), int_constant(l, -1), false);
  l->records.count -= has_exits;
  deliver(l, base, destination);
  if (!has_exits) return;
  ir_jump(l->b, done);
  close_landing(l, &landing);
  ir_keep(l->b, record);
  lower_landing(l, instance, link, destination, done);
}

static HandlerInstance *new_instance(Lowerer *l, const Expression *handle) {
  HandlerInstance *instance = arena_new(l->arena, HandlerInstance);
  const Handler *handler = handle->handler;
  *instance = (HandlerInstance){
      .kind = ++l->handler_count, .expression = handle, .handler = handler, .job = l->job, .site = l->context};
  instance->is_general = is_general(&l->control, handler);
  // What is suspended may be resumed under other handlers.
  if (instance->is_general) instance->site.known = NULL;
  instance->depth = instance->site.known ? instance->site.known->depth + 1 : 1;
  instance->power = power_of_row(&l->control, l->job.instance.definition, handler->row, l->context.power);
  if (leaves_handler(l->job.instance.definition)) instance->power = greater_power(instance->power, POWER_UNWINDS);
  return instance;
}

void lower_handle(Lowerer *l, const Expression *handle, Destination destination) {
  HandlerInstance *instance = new_instance(l, handle);
  Value record = make_record(l, instance);
  mark_moves(l, note_of(l, handle));
  IrLabel done = ir_block(l->b);
  Gate gate;
  open_gate(l, &gate, handle->handler);
  (instance->is_general ? lower_suspendable : lower_in_place)(l, instance, record, destination, done);
  ir_jump(l->b, done);
  close_gate(l, &gate);
  lower_exits(l, &gate);
  ir_unreachable(l->b);
  ir_end(l->b);
}
