// `try`, and the exits of a `finally` or a handler. A panic is an unwinding that is for no handler.
#include "ir/lower_effects.h"

// Only one exit is taken, but all their variables are seen to reach the gate.
void open_gate(Lowerer *l, Gate *gate, const Handler *handler) {
  *gate = (Gate){.handler = handler, .selector = ir_variable(l->b, IR_WORD, word_constant(l, 0)), .outer = l->gate};
  vector_for (exit, &handler->exits) {
    IrTypes types = scalars_of(l, exit->value->type);
    bind_local_to_variables(l, exit->value);
    push_dummies(l, types.items, types.count);
    for (uint32_t i = types.count; i-- > 0;) ir_move(l->b, values_of_local(l, exit->value)[i], pop(l));
  }
  gate->label = ir_block(l->b);
  l->gate = gate;
}

void close_gate(Lowerer *l, const Gate *gate) {
  ir_end(l->b);
  l->gate = gate->outer;
}

void pass_gate(Lowerer *l, const Gate *gate, uint32_t exit, uint32_t base) {
  const Local *local = gate->handler->exits.items[exit].value;
  for (uint32_t i = base; i < height(l); i++) ir_move(l->b, values_of_local(l, local)[i - base], *stack_at(l, i));
  l->stack.count = base;
  ir_move(l->b, gate->selector, word_constant(l, exit + 1));
  ir_jump(l->b, gate->label);
}

void lower_exits(Lowerer *l, const Gate *gate) {
  for (uint32_t i = 0; i < gate->handler->exits.count; i++) {
    Exit exit = gate->handler->exits.items[i];
    ir_if_word(l->b, gate->selector, i + 1);
    settle_local(l, exit.value);
    lower_statement(l, exit.body);
    ir_end(l->b);
  }
}

// From a part of a handler that is a function of its own, the way to the gate is by unwinding.
void lower_leave(Lowerer *l, const Expression *leave) {
  const Handler *handler = leave->handler;
  uint32_t base = height(l);
  lower(l, leave->operands[0]);
  if (l->gate && l->gate->handler == handler) {
    pass_gate(l, l->gate, leave->part, base);
    return;
  }
  send_parcel(l, parcel_of(l, leave->operands[0]->type));
  start_unwinding(l, l->link, REASON_FIRST_ARM + handler->arms.count + leave->part);
  ir_jump(l->b, l->stopped);
}

static void lower_watched(Lowerer *l, const Expression *body, Destination destination, IrLabel done) {
  Landing landing;
  bool caught = l->context.catches;
  open_landing(l, &landing);
  l->context.catches = true;
  lower_to(l, body, destination);
  l->context.catches = caught;
  ir_jump(l->b, done);
  close_landing(l, &landing);
}

// The panic stays on the stack, in case no arm wants it.
void lower_catch(Lowerer *l, const Expression *expression, Destination destination) {
  enum { MESSAGE = 2, FAULT_PARTS = 4 };
  IrLabel done = ir_block(l->b);
  lower_watched(l, expression->operands[0], destination, done);
  if (l->control.greatest > POWER_NONE) {
    ir_if(l->b, read_control(l, CONTROL_TARGET, IR_WORD));
    unwind(l);
    ir_end(l->b);
  }
  uint32_t outer = l->caught;
  uint32_t base = l->caught = height(l);
  push_unwinding(l);
  uint32_t fault = height(l);
  push_copies(l, base + MESSAGE, FAULT_PARTS);
  call_library_plainly(l, "system", "fault_of", fault);
  bind_local(l, expression->local, fault);
  l->stack.count = fault;
  lower_to(l, expression->operands[1], destination);
  l->stack.count = base;
  l->caught = outer;
  ir_end(l->b);
}

void lower_rethrow(Lowerer *l) {
  push_copies(l, l->caught, unwinding_state(l).count);
  pop_unwinding(l);
  unwind(l);
}

static uint32_t push_variables(Lowerer *l, const uint8_t *types, uint32_t count) {
  uint32_t base = height(l);
  push_dummies(l, types, count);
  for (uint32_t i = 0; i < count; i++) *stack_at(l, base + i) = ir_variable(l->b, types[i], *stack_at(l, base + i));
  return base;
}

// The value on the stack from `base` belongs to the `finally` for now, if its way out is the one that was taken.
static void start_waiting(Lowerer *l, PathId path, uint32_t base, const Gate *gate, uint32_t way) {
  const Variable *variable = path_at(l->plan, path)->variable;
  bind_local(l, variable->local, base);
  settle_variable(l, variable);
  l->stack.count = base;
  ir_if_compared(l->b, IS_UNEQUAL, gate->selector, word_constant(l, way));
  mark_moved(l, path);
  ir_end(l->b);
}

static void lower_final_block(Lowerer *l, const Expression *finally, const Gate *gate, Value result) {
  const Note *note = note_of(l, finally);
  const Indices *waiting = note ? &note->waiting : &(Indices){0};
  for (uint32_t way = 0, base = height(l); way < waiting->count; way++) {
    if (waiting->items[way] == NO_PATH) continue;
    if (way == 0)
      push_run(l, result, layout_for(l, finally->type)->count);
    else
      push_local(l, gate->handler->exits.items[way - 1].value);
    start_waiting(l, waiting->items[way], base, gate, way);
  }
  lower_statement(l, finally->operands[1]);
  vector_for (path, waiting) l->is_gone.items[*path] = true;
}

// All ways out meet in one copy of the final block, and the gate's selector says how each goes on.
void lower_finally(Lowerer *l, const Expression *expression) {
  enum { BY_UNWINDING = -1, PAYLOAD = 2 };
  Storage state = unwinding_state(l);
  IrTypes types = scalars_of(l, expression->type);
  Value result = ir_values(l->b, VALUE_VARIABLE, types.items, types.count);
  push_dummies(l, types.items, types.count);
  deliver(l, height(l) - types.count, (Destination){TO_VARIABLES, result});
  uint32_t saved = push_variables(l, state.types, state.count);
  Gate gate;
  open_gate(l, &gate, expression->handler);
  l->finally_depth++;
  lower_watched(l, expression->operands[0], (Destination){TO_VARIABLES, result}, gate.label);
  l->finally_depth--;
  push_unwinding(l);
  for (uint32_t i = state.count; i-- > 0;) ir_move(l->b, *stack_at(l, saved + i), pop(l));
  ir_move(l->b, gate.selector, word_constant(l, BY_UNWINDING));
  close_gate(l, &gate);
  // A parcel drops what is in it when it is freed, which must not be before the block has run.
  bool may_have_parcel = l->control.greatest >= POWER_UNWINDS;
  if (may_have_parcel) vector_push(l->arena, &l->records, *stack_at(l, saved + PAYLOAD));
  lower_final_block(l, expression, &gate, result);
  l->records.count -= may_have_parcel;
  ir_if_word(l->b, gate.selector, BY_UNWINDING);
  pop_unwinding(l);
  unwind(l);
  ir_end(l->b);
  lower_exits(l, &gate);
  push_run(l, result, types.count);
}
