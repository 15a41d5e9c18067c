// Turns a function's tail calls of itself into a loop. So is a call whose result only becomes a field of the cell that
// is returned (Leijen and Lorenzen, "Tail Recursion Modulo Context", 2023): the cell is made first, with a hole, and
// the next turn fills that. Mapping a long list then needs no stack.
#include "ir/passes.h"

typedef struct {
  Builder *b;
  Replay *replay;
  const IrFunction *function;
  IrLabel start;
  Value first_cell, hole; // variables: what is returned in the end, and the address that is still to be filled
} Looper;

// If a call of itself only goes into the cell that is returned next, gives that RETURN.
static const Instruction *end_of_construction(const IrFunction *function, const IrCode *code, const Instruction *call) {
  if (call->operation != IR_CALL || call->immediate != function->index || call->result_count != 1 ||
      call[1].operation != IR_NEW)
    return NULL;
  const Instruction *next = call + 2;
  uint32_t holes = 0;
  for (; next->operation == IR_STORE && operands_of(code, next)[0] == call[1].result; next++)
    holes += operands_of(code, next)[1] == call->result;
  return holes == 1 && next->operation == IR_RETURN && operands_of(code, next)[0] == call[1].result ? next : NULL;
}

bool constructs_around_itself(const IrFunction *function, const IrCode *code) {
  vector_for (instruction, &code->instructions) {
    if (end_of_construction(function, code, instruction)) return true;
  }
  return false;
}

// The arguments may mention the parameters, so all are read before any is assigned.
static void go_round(Looper *looper, const Instruction *call) {
  Value *arguments = replayed_operands(looper->replay, call);
  for (uint32_t i = 0; i < call->operand_count; i++) arguments[i] = ir_snapshot(looper->b, arguments[i]);
  // A call would drop those that it has no use for, the last first.
  for (uint32_t i = call->operand_count; drops_can_be_seen(looper->b->module, looper->function) && i-- > 0;)
    ir_keep(looper->b, arguments[i]);
  for (uint32_t i = 0; i < call->operand_count; i++) {
    Value parameter = looper->replay->values.items[i + 1];
    if (parameter != i + 1) ir_move(looper->b, parameter, arguments[i]);
  }
  ir_jump(looper->b, looper->start);
}

// An address counts no reference, so the cells have to be kept even where nothing will use the result.
static void fill_hole(const Looper *looper, Value value) {
  ir_store(looper->b, looper->hole, 0, value);
  ir_keep(looper->b, looper->first_cell);
}

static void add_cell_with_hole(Looper *looper, const Instruction *call, const Instruction *end) {
  Builder *b = looper->b;
  uint32_t offset = 0;
  looper->replay->values.items[call->result] = ir_no_cell(b);
  for (const Instruction *next = call + 1; next < end; next++) {
    if (next->operation == IR_STORE && operands_of(looper->replay->code, next)[1] == call->result)
      offset = next->immediate;
    replay_instruction(looper->replay, next);
  }
  Value cell = replayed_value(looper->replay, call[1].result);
  Value hole = ir_add_word(b, cell, offset);
  ir_if(b, looper->hole);
  fill_hole(looper, cell);
  ir_else(b);
  ir_move(b, looper->first_cell, cell);
  ir_end(b);
  ir_move(b, looper->hole, hole);
  go_round(looper, call);
}

// While there is no hole, a tail call has to stay one.
static void leave_through_hole(Looper *looper, const Instruction *exit) {
  const Value *operands = replayed_operands(looper->replay, exit);
  ir_if(looper->b, looper->hole);
  fill_hole(looper, exit->operation == IR_RETURN ? operands[0] : replay_without_tail(looper->replay, exit, operands));
  ir_return(looper->b, &looper->first_cell, 1);
  ir_end(looper->b);
}

// Only a parameter that some call changes becomes a variable, so that a function value among them stays known.
// Where drops can be seen all do, which keeps them in their order.
static void vary_parameters(Looper *looper, const Instruction *call) {
  for (Value parameter = 1; parameter <= call->operand_count; parameter++) {
    Value *replayed = &looper->replay->values.items[parameter];
    bool is_changed = operands_of(looper->replay->code, call)[parameter - 1] != parameter;
    if (!(is_changed || drops_can_be_seen(looper->b->module, looper->function)) || *replayed != parameter) continue;
    *replayed = ir_variable(looper->b, ir_type(looper->b, parameter), parameter);
  }
}

static void open_loop(Looper *looper, const IrCode *code) {
  vector_for (instruction, &code->instructions) {
    bool constructs = end_of_construction(looper->function, code, instruction);
    if (constructs || is_self_tail_call(looper->function, instruction)) vary_parameters(looper, instruction);
    if (!constructs || looper->hole != NO_VALUE) continue;
    looper->first_cell = ir_variable(looper->b, IR_MAYBE_CELL, ir_no_cell(looper->b));
    looper->hole = ir_variable(looper->b, IR_WORD, ir_constant(looper->b, IR_WORD, 0));
  }
  looper->start = ir_loop(looper->b);
}

// A loop with another tail call in it cannot be outlined, and would stay in the engine's slow tier if it ran for long.
static bool is_worth_a_loop(const IrFunction *function, const IrCode *code) {
  bool calls_itself = false;
  bool calls_others = false;
  vector_for (instruction, &code->instructions) {
    if (is_tail_call(instruction->operation))
      *(is_self_tail_call(function, instruction) ? &calls_itself : &calls_others) = true;
  }
  return (calls_itself && (function->heat == HOT || !calls_others)) || constructs_around_itself(function, code);
}

bool loop_self_calls(Pipeline *pipeline, IrFunction *function, const IrCode *code) {
  if (function->heat == COLD || !is_worth_a_loop(function, code)) return false;
  Looper looper = {.b = &pipeline->builder, .replay = start_rebuilding(pipeline, function, code), .function = function};
  open_loop(&looper, code);
  for (uint32_t at = 0; at < code->instructions.count; at++) {
    const Instruction *instruction = &code->instructions.items[at];
    const Instruction *end = end_of_construction(function, code, instruction);
    if (end) {
      add_cell_with_hole(&looper, instruction, end);
      at += (uint32_t)(end - instruction);
    } else if (is_self_tail_call(function, instruction)) {
      go_round(&looper, instruction);
    } else {
      bool leaves = instruction->operation == IR_RETURN || is_tail_call(instruction->operation);
      if (leaves && looper.hole != NO_VALUE) leave_through_hole(&looper, instruction);
      replay_instruction(looper.replay, instruction);
    }
  }
  ir_end(looper.b);
  return true;
}
