// What a function does when a call comes back with the status set: it unwinds, or is suspended.
#include "ir/lower_effects.h"

_Static_assert((int)MOST_SCALARS <= (int)TRANSFER_SCALARS, "only a matrix may need a payload");

Value control_address(Lowerer *l) {
  if (l->control_data == 0) {
    vector_push(l->arena, &l->module->data, (IrData){.is_control = true});
    l->control_data = l->module->data.count;
  }
  return ir_value(l->b, IR_WORD, VALUE_DATA, l->control_data - 1);
}

Value read_control(Lowerer *l, uint32_t offset, IrType type) {
  return ir_compute(l->b, is_counted(type) ? IR_TAKE : IR_LOAD, offset, type, (Value[]){control_address(l)}, 1);
}

void write_control(Lowerer *l, uint32_t offset, Value value) { ir_store(l->b, control_address(l), offset, value); }

void set_status(Lowerer *l, Status status) { write_control(l, CONTROL_STATUS, word_constant(l, status)); }

Value has_status(Lowerer *l, Status status) {
  return ir_compare(l->b, IS_EQUAL, read_control(l, CONTROL_STATUS, IR_WORD), word_constant(l, status));
}

IrTypes scalars_of(Lowerer *l, TypeId type) {
  IrTypes types = {0};
  add_results(l, &types, concrete(l, type));
  return types;
}

void send_payload(Lowerer *l, const IrTypes *types) {
  if (types->count > 0) {
    Constructor cell = cell_for(l, types);
    make_cell(l, &cell);
  }
  write_control(l, CONTROL_PAYLOAD, types->count > 0 ? pop(l) : no_cell(l));
}

void receive_payload(Lowerer *l, const IrTypes *types) {
  if (types->count == 0) return;
  Constructor cell = cell_for(l, types);
  push_loads(l, IR_LOAD, read_control(l, CONTROL_PAYLOAD, IR_CELL), NO_VALUE, &cell.storage);
}

// A byte and a word may stand for each other, so both pass as words.
void send_scalars(Lowerer *l, const IrTypes *types) {
  if (types->count > TRANSFER_SCALARS) {
    send_payload(l, types);
    return;
  }
  for (uint32_t i = types->count; i-- > 0;) {
    Value value = pop(l);
    write_control(l, CONTROL_TRANSFER + 8 * i, ir_type(l->b, value) == IR_BYTE ? ir_add_word(l->b, value, 0) : value);
  }
}

void receive_scalars(Lowerer *l, const IrTypes *types) {
  if (types->count > TRANSFER_SCALARS) {
    receive_payload(l, types);
    return;
  }
  for (uint32_t i = 0; i < types->count; i++) push(l, read_control(l, CONTROL_TRANSFER + 8 * i, types->items[i]));
}

// Whoever gets a dummy cell drops it, so it has to be a real one.
void push_dummies(Lowerer *l, const uint8_t *types, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    push(l, types[i] == IR_CELL         ? text_constant(l, "")
            : types[i] == IR_MAYBE_CELL ? no_cell(l)
                                        : ir_constant(l->b, types[i], 0));
}

void return_dummies(Lowerer *l, const IrFunction *function) {
  uint32_t base = height(l);
  push_dummies(l, function->results.items, function->results.count);
  return_from(l, base);
}

void start_unwinding(Lowerer *l, Value link, uint32_t reason) {
  set_status(l, UNWINDING);
  write_control(l, CONTROL_TARGET, link);
  write_control(l, CONTROL_REASON, word_constant(l, reason));
}

Storage unwinding_state(const Lowerer *l) {
  static uint8_t const TYPES[] = {IR_WORD, IR_WORD, IR_MAYBE_CELL, IR_INT, IR_INT, IR_INT, IR_INT};
  static uint32_t const OFFSETS[] = {CONTROL_TARGET,    CONTROL_REASON,     CONTROL_PAYLOAD,   CONTROL_FAULT,
                                     CONTROL_FAULT + 8, CONTROL_FAULT + 16, CONTROL_FAULT + 24};
  return (Storage){
      .count = l->control.has_try ? COUNT_OF(TYPES) : 3, .types = (uint8_t *)TYPES, .offsets = (uint32_t *)OFFSETS};
}

void push_unwinding(Lowerer *l) {
  Storage state = unwinding_state(l);
  push_loads(l, IR_TAKE, control_address(l), NO_VALUE, &state);
  set_status(l, RUNNING);
}

void pop_unwinding(Lowerer *l) {
  Storage state = unwinding_state(l);
  store_top(l, control_address(l), NO_VALUE, &state);
  set_status(l, UNWINDING);
}

void open_landing(Lowerer *l, Landing *landing) {
  *landing = (Landing){ir_block(l->b), l->owners.count, l->landing};
  l->landing = landing;
}

void close_landing(Lowerer *l, const Landing *landing) {
  ir_end(l->b);
  l->landing = landing->outer;
}

// A panic in a `drop` here ends the program, so the drops are not asked to catch.
static void clean_up(Lowerer *l, uint32_t kept) {
  bool has_drops = has_anything_to_drop(l, kept);
  Context context = l->context;
  l->context.catches = false;
  if (has_drops) push_unwinding(l);
  drop_by_flags(l, kept);
  if (has_drops) pop_unwinding(l);
  l->context = context;
}

// Where no caller looks at the status, all that can arrive is a panic that nothing catches.
void unwind(Lowerer *l) {
  if (!l->landing && !may_stop(l->job.context)) {
    if (l->control.has_try) call_kernel(l, KERNEL_REPORT_FAULT, NULL);
    ir_unreachable(l->b);
    return;
  }
  if (l->b->is_reachable) clean_up(l, l->landing ? l->landing->owners : 0);
  ir_jump(l->b, l->landing ? l->landing->label : l->stopped);
}

static bool is_zero(const Lowerer *l, Value value) {
  return value_info(&l->b->code, value)->kind == VALUE_CONSTANT && value_info(&l->b->code, value)->bits == 0;
}

void add_to_control(Lowerer *l, uint32_t offset, Primitive operation, Value amount) {
  if (!is_zero(l, amount))
    write_control(l, offset, ir_primitive(l->b, operation, read_control(l, offset, IR_INT), amount));
}

// The copies of a suspended arm share its guard, but each may resume or not. So, as with a box, the guard's contents go
// into the frame, and are put back before anything inside runs.
static void save_frame(Lowerer *l) {
  bool empties_guard = may_hold_unused_resume(l);
  Value unused = empties_guard ? exchange_guarded_frames(l, no_cell(l)) : NO_VALUE;
  l->has_suspension |= l->b->is_reachable;
  ir_append(l->b, IR_SUSPEND, 0, NULL, 0, NO_VALUE, 0);
  if (empties_guard) exchange_guarded_frames(l, unused);
}

static bool is_inside_cell(Lowerer *l, PathId id) {
  const Path *path = path_at(l->plan, id);
  if (path->step != STEP_FIELD) return path->step == STEP_ELEMENT;
  TypeId whole = path_at(l->plan, path->parent)->type;
  return layout_for(l, whole)->is_boxed || constructor_count(l->program, whole) > 1 || is_inside_cell(l, path->parent);
}

// The library only lends whole variables, and each resumption gets its own contents of those.
bool forbids_second_resume(Lowerer *l, const Note *note) {
  if (!note || l->job.instance.definition->module->is_library) return false;
  bool holds = note->holds_loan;
  vector_for (path, &note->lent) holds |= is_inside_cell(l, *path);
  return holds;
}

static void suspend_with_weight(Lowerer *l, const Note *note, Value inner_weight) {
  Value weight = weight_of_owners(l);
  int64_t fixed = (l->finally_depth > 0 ? CLEANUP_WEIGHT : 0) + (forbids_second_resume(l, note) ? RESOURCE_WEIGHT : 0);
  if (fixed != 0) weight = ir_primitive(l->b, PRIMITIVE_I64_ADD, weight, int_constant(l, fixed));
  l->module->has_finalised_cells |= !is_zero(l, weight);
  if (l->guard != NO_VALUE) weight = add_weight_of_resume(l, weight);
  add_to_control(l, CONTROL_WEIGHT, PRIMITIVE_I64_ADD, weight);
  save_frame(l);
  add_to_control(l, CONTROL_REMAINING, PRIMITIVE_I64_SUB, weight);
  add_to_control(l, CONTROL_REMAINING, PRIMITIVE_I64_SUB, inner_weight);
}

// Each resumption has its own copy of the variables inside the computation. One in a box has to keep its address, so it
// is the contents that are saved, and they are put back before anything inside runs.
void suspend_around_frames(Lowerer *l, const Note *note) {
  uint32_t base = height(l);
  push(l, read_control(l, CONTROL_FRAMES, IR_MAYBE_CELL));
  start_frames(l);
  push(l, read_control(l, CONTROL_WEIGHT, IR_INT));
  push_boxes(l);
  suspend_with_weight(l, note, *stack_at(l, base + 1));
  restore_boxes(l);
}

// Into the variables that are on the stack from `base`.
static void receive_results(Lowerer *l, uint32_t base) {
  IrTypes types = {0};
  for (uint32_t i = base; i < height(l); i++) vector_push(l->arena, &types, ir_type(l->b, *stack_at(l, i)));
  bool is_payload = types.count > TRANSFER_SCALARS;
  if (is_payload) receive_payload(l, &types);
  for (uint32_t i = 0; i < types.count; i++) {
    Value result =
        is_payload ? *stack_at(l, base + types.count + i) : read_control(l, CONTROL_TRANSFER + 8 * i, types.items[i]);
    ir_move(l->b, *stack_at(l, base + i), result);
  }
  l->stack.count = base + types.count;
}

// Control carries on after this only to unwind.
static void suspend(Lowerer *l, uint32_t base, IrLabel running) {
  const Note *note = l->call ? note_of(l, l->call) : NULL;
  IrLabel unwinding = ir_block(l->b);
  bool is_nested = has_boxes(l) || may_hold_unused_resume(l);
  if (is_nested) end_frames(l);
  IrLabel again = is_nested ? ir_loop(l->b) : 0;
  ir_jump_if(l->b, has_status(l, UNWINDING), unwinding);
  if (is_nested) {
    suspend_around_frames(l, note);
    run_frames(l);
  } else {
    suspend_with_weight(l, note, int_constant(l, 0));
  }
  ir_jump_if(l->b, read_control(l, CONTROL_STATUS, IR_WORD), is_nested ? again : unwinding);
  if (is_nested) ir_end(l->b);
  receive_results(l, base);
  ir_jump(l->b, running);
  ir_end(l->b);
}

// A function is resumed with the results that the call would have given, so those are variables.
void check_status(Lowerer *l, Context callee, uint32_t base) {
  if (!may_stop(callee)) return;
  bool suspends = callee.power == POWER_SUSPENDS && l->job.context.power == POWER_SUSPENDS;
  for (uint32_t i = base; suspends && i < height(l); i++)
    *stack_at(l, i) = ir_variable(l->b, ir_type(l->b, *stack_at(l, i)), *stack_at(l, i));
  IrLabel running = suspends ? ir_block(l->b) : 0;
  ir_if(l->b, read_control(l, CONTROL_STATUS, IR_WORD));
  if (suspends) suspend(l, base, running);
  unwind(l);
  ir_end(l->b);
  if (suspends) ir_end(l->b);
}

// An arm runs outside its handler, so a panic in it has to pass any `try` between there and the operation.
static void aim_past_inner_tries(Lowerer *l) {
  ir_if_word(l->b, read_control(l, CONTROL_TARGET, IR_WORD), TARGET_CATCH);
  start_unwinding(l, l->link, REASON_PANIC);
  ir_end(l->b);
}

void finish_stopping(Lowerer *l) {
  const IrTypes *results = &l->job.function->results;
  ir_end_outermost(l->b);
  if (!l->b->is_reachable) return;
  if (l->job.kind == JOB_ENTRY && l->control.has_try) aim_past_inner_tries(l);
  if (l->guard != NO_VALUE) end_resume(l);
  l->stack.count = 0;
  push_changed_parameters(l);
  uint32_t changed = height(l);
  push_dummies(l, results->items, results->count - changed);
  push_copies(l, 0, changed);
  return_from(l, changed);
}
