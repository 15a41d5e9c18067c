// Feeds finished code through the builder again, so that a pass can change it on the way and have the result folded.
#include "ir/passes.h"

void start_replay(Replay *replay, Builder *builder, const IrFunction *function, const IrCode *code) {
  replay->builder = builder;
  replay->function = function;
  replay->code = code;
  replay->call_origin = 0;
  replay->returns_here = false;
  vector_reset(builder->arena, &replay->values, code->values.count);
  vector_reset(builder->arena, &replay->labels, code->label_count);
}

Replay *start_rebuilding(Pipeline *pipeline, const IrFunction *function, const IrCode *code) {
  ir_start(&pipeline->builder, function);
  start_replay(&pipeline->replay, &pipeline->builder, function, code);
  for (Value parameter = 1; parameter <= function->parameters.count; parameter++)
    pipeline->replay.values.items[parameter] = parameter;
  return &pipeline->replay;
}

bool has_operation(const IrCode *code, IrOperation operation) {
  vector_for (instruction, &code->instructions) {
    if (instruction->operation == operation) return true;
  }
  return false;
}

// Constants and variables have no defining instruction, so they are made when they are first met.
Value replayed_value(Replay *replay, Value value) {
  Value *known = &replay->values.items[value];
  const ValueInfo *info = value_info(replay->code, value);
  if (*known == NO_VALUE) *known = ir_value(replay->builder, info->type, info->kind, info->bits);
  return *known;
}

Value *room_for_operands(Replay *replay, const Instruction *instruction) {
  replay->operands.count = 0;
  vector_reserve(replay->builder->arena, &replay->operands, instruction->operand_count + 2);
  replay->operands.items[1] = NO_VALUE;
  return replay->operands.items;
}

// What is built next stands for this instruction.
Value *replayed_operands(Replay *replay, const Instruction *instruction) {
  Value *operands = room_for_operands(replay, instruction);
  for (uint32_t i = 0; i < instruction->operand_count; i++)
    operands[i] = replayed_value(replay, operands_of(replay->code, instruction)[i]);
  replay->builder->is_soft = instruction->is_soft;
  replay->builder->origin = instruction->origin;
  if (replay->call_origin != 0)
    replay->builder->origin =
        inlined_origin(replay->builder->module->source_map, instruction->origin, replay->call_origin);
  return operands;
}

void define_results(Replay *replay, const Instruction *instruction, Value first) {
  for (uint32_t i = 0; i < instruction->result_count; i++) replay->values.items[instruction->result + i] = first + i;
}

// The variables for the results may be among the values that go into them.
static void leave_callee(Replay *callee, const Value *results, Value first_result) {
  Value *steady = callee->operands.items;
  for (uint32_t i = 0; results && i < callee->results.count; i++) steady[i] = ir_snapshot(callee->builder, results[i]);
  for (uint32_t i = 0; i < callee->results.count; i++)
    ir_move(callee->builder, callee->results.items[i], results ? steady[i] : first_result + i);
  ir_jump(callee->builder, callee->exit);
}

Value replay_without_tail(Replay *replay, const Instruction *call, const Value *operands) {
  const IrTypes *results = &replay->function->results;
  return ir_call(replay->builder, without_tail(call->operation), call->immediate, operands, call->operand_count,
                 results->items, results->count);
}

static void replay_call(Replay *replay, const Instruction *call, const Value *operands) {
  Builder *b = replay->builder;
  if (is_tail_call(call->operation) && replay->returns_here) {
    leave_callee(replay, NULL, replay_without_tail(replay, call, operands));
    return;
  }
  replay->types.count = 0;
  for (uint32_t i = 0; i < call->result_count; i++)
    vector_push(b->arena, &replay->types, value_info(replay->code, call->result + i)->type);
  define_results(replay, call,
                 ir_call(b, call->operation, call->immediate, operands, call->operand_count, replay->types.items,
                         call->result_count));
}

void replay_with(Replay *replay, const Instruction *instruction, const Value *operands) {
  Builder *b = replay->builder;
  IrOperation operation = instruction->operation;
  const ValueInfo *result = value_info(replay->code, instruction->result_count > 0 ? instruction->result : NO_VALUE);
  if (opens_region(operation)) {
    replay->labels.items[instruction->immediate] = ir_open(b, operation, operands, instruction->operand_count);
  } else if (operation == IR_ELSE || operation == IR_END) {
    (operation == IR_ELSE ? ir_else : ir_end)(b);
  } else if (operation == IR_JUMP) {
    ir_jump(b, replay->labels.items[instruction->immediate]);
  } else if (operation == IR_RETURN && replay->returns_here) {
    leave_callee(replay, operands, NO_VALUE);
  } else if (is_any_call(operation)) {
    replay_call(replay, instruction, operands);
  } else if (operation == IR_MOVE && result->kind == VALUE_VARIABLE) {
    ir_move(b, replayed_value(replay, instruction->result), operands[0]);
  } else if (result->kind == VALUE_VARIABLE) {
    ir_append(b, operation, instruction->immediate, operands, instruction->operand_count,
              replayed_value(replay, instruction->result), 1);
  } else if (operation == IR_MOVE) {
    define_results(replay, instruction, ir_snapshot(b, operands[0]));
  } else if (operation == IR_PRIMITIVE) {
    define_results(replay, instruction, ir_primitive(b, instruction->immediate, operands[0], operands[1]));
  } else if (operation == IR_SELECT) {
    define_results(replay, instruction, ir_select(b, result->type, operands[0], operands[1], operands[2]));
  } else if (is_checked_arithmetic(operation)) {
    define_results(replay, instruction,
                   ir_checked_knowing(b, operation, instruction->immediate, operands[0], operands[1], operands[2]));
  } else if (instruction->result_count > 0) {
    Value value = ir_compute(b, operation, instruction->immediate, result->type, operands, instruction->operand_count);
    if (result->bits != 0 && !is_static(&b->code, value)) b->code.values.items[value].bits = result->bits;
    define_results(replay, instruction, value);
  } else {
    ir_append(b, operation, instruction->immediate, operands, instruction->operand_count, NO_VALUE, 0);
  }
}

void replay_instruction(Replay *replay, const Instruction *instruction) {
  replay_with(replay, instruction, replayed_operands(replay, instruction));
}

void replay_range(Replay *replay, uint32_t from, uint32_t to) {
  while (from < to) replay_instruction(replay, &replay->code->instructions.items[from++]);
}
