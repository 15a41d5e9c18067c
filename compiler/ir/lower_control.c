// Conditions, branches and loops.
#include "ir/lower.h"

// Jumps if the condition turns out as given, and otherwise carries on. `&&`, `||` and `!` become jumps, not values.
void jump_if(Lowerer *l, const Expression *condition, bool outcome, IrLabel label) {
  bool is_plain = !note_of(l, condition);
  if (condition->kind == EXPRESSION_UNARY && is_plain) {
    jump_if(l, condition->operands[0], !outcome, label);
    return;
  }
  if (condition->kind != EXPRESSION_LOGICAL || !is_plain) {
    Value value = lower_scalar(l, condition);
    ir_jump_if(l->b, outcome ? value : ir_not(l->b, value), label);
    return;
  }
  bool deciding = condition->operation == TOKEN_BAR_BAR;
  IrLabel decided = deciding == outcome ? label : ir_block(l->b);
  for (uint32_t i = 0; i + 1 < condition->count; i++) jump_if(l, condition->operands[i], deciding, decided);
  jump_if(l, condition->operands[condition->count - 1], outcome, label);
  if (decided != label) ir_end(l->b);
}

// The last operand is delivered as it is, so that a call there can be a tail call.
void lower_logical(Lowerer *l, const Expression *expression, Destination destination) {
  bool deciding = expression->operation == TOKEN_BAR_BAR;
  IrLabel done = ir_block(l->b);
  IrLabel decided = ir_block(l->b);
  for (uint32_t i = 0; i + 1 < expression->count; i++) jump_if(l, expression->operands[i], deciding, decided);
  lower_to(l, expression->operands[expression->count - 1], destination);
  ir_jump(l->b, done);
  ir_end(l->b);
  if (note_of(l, expression)) run_drops(l, &note_of(l, expression)->drops_within);
  push(l, ir_constant(l->b, IR_BYTE, deciding));
  deliver(l, height(l) - 1, destination);
  ir_end(l->b);
}

// A chain of `else if` stays flat, however long it is.
void lower_if(Lowerer *l, const Expression *expression, Destination destination) {
  Expression *const *operands = expression->operands;
  if (expression->count == 3 && operands[0]->kind != EXPRESSION_LOGICAL) {
    ir_if(l->b, lower_scalar(l, operands[0]));
    lower_to(l, operands[1], destination);
    ir_else(l->b);
    lower_to(l, operands[2], destination);
    ir_end(l->b);
    return;
  }
  IrLabel done = ir_block(l->b);
  for (uint32_t i = 0; i + 1 < expression->count; i += 2) {
    if (operands[i]->kind == EXPRESSION_LOGICAL) {
      jump_if(l, operands[i], false, ir_block(l->b));
    } else {
      ir_if(l->b, lower_scalar(l, operands[i]));
    }
    lower_to(l, operands[i + 1], destination);
    ir_jump(l->b, done);
    ir_end(l->b);
  }
  lower_to(l, operands[expression->count - 1], destination);
  ir_end(l->b);
}

static void enter_loop(Lowerer *l, LoopTarget *loop, Destination destination) {
  *loop = (LoopTarget){.destination = destination, .outer = l->loop};
  loop->exit = ir_block(l->b);
  loop->next_turn = ir_loop(l->b);
  l->loop = loop;
}

static void leave_loop(Lowerer *l, const LoopTarget *loop) {
  ir_repeat(l->b, loop->next_turn);
  l->loop = loop->outer;
}

void lower_loop(Lowerer *l, const Expression *expression, Destination destination) {
  LoopTarget loop;
  enter_loop(l, &loop, destination);
  keep_held(l, note_of(l, expression));
  lower_statement(l, expression->operands[0]);
  leave_loop(l, &loop);
}

// Runs the body with the element that is on the stack from `base`. `continue` goes to the end of it.
static void lower_turn(Lowerer *l, const Expression *expression, uint32_t base) {
  IrLabel head = l->loop->next_turn;
  declare_local(l, expression->local, base);
  l->loop->next_turn = ir_block(l->b);
  lower_statement(l, expression->operands[0]);
  ir_end(l->b);
  l->loop->next_turn = head;
}

// Pushes the element at the position, and gives the step to the next.
static Value push_current(Lowerer *l, const Expression *expression, Value sequence, Value position) {
  TypeId type = concrete(l, expression->operands[1]->type);
  if (type == STRING_TYPE) return push_next_character(l, sequence, position, site_of(l, expression));
  if (expression->kind == EXPRESSION_FOR_RANGE) {
    push(l, position);
  } else {
    push_unchecked_element(l, type, sequence, position);
  }
  return int_constant(l, 1);
}

static void bind_remainder(Lowerer *l, const Note *note, Value array, Value position) {
  if (!note || !note->inner) return;
  push(l, array);
  push(l, ir_primitive(l->b, PRIMITIVE_I64_ADD, position, int_constant(l, 1)));
  bind_local(l, note->inner->local, height(l) - 2);
  enter_owner(l, note->inner);
  l->stack.count -= 2;
}

// The counter never passes the end, so it cannot overflow: an inclusive range leaves before its last step.
void lower_for(Lowerer *l, const Expression *expression) {
  bool is_range = expression->kind == EXPRESSION_FOR_RANGE;
  bool is_inclusive = expression->operation == TOKEN_DOT_DOT_EQUAL;
  Value first = lower_scalar(l, expression->operands[1]);
  Value end = is_range ? lower_scalar(l, expression->operands[2]) : length_of(l, first);
  Value counter = ir_variable(l->b, IR_INT, is_range ? first : int_constant(l, 0));
  LoopTarget loop;
  enter_loop(l, &loop, (Destination){.kind = TO_NOWHERE});
  Value position = ir_snapshot(l->b, counter);
  ir_jump_if(l->b, ir_compare(l->b, is_inclusive ? IS_GREATER : IS_AT_LEAST, position, end), loop.exit);
  uint32_t base = height(l);
  const Note *note = note_of(l, expression);
  bind_remainder(l, note, first, position);
  Value step = push_current(l, expression, first, position);
  lower_turn(l, expression, base);
  if (note && note->inner) l->is_gone.items[note->inner->path] = true;
  if (is_inclusive) ir_jump_if(l->b, ir_compare(l->b, IS_EQUAL, position, end), loop.exit);
  ir_move(l->b, counter, ir_unchecked(l->b, IR_ADD, position, step));
  leave_loop(l, &loop);
}
