// Replaces calls of small functions with their code. The caller is replayed through the builder, so constants that
// reach an inlined body are folded on the way.
#include "ir/passes.h"

enum { MOST_INLINED_INSTRUCTIONS = 24 };

// One function's code being replayed: what each of its values and labels has become.
typedef struct {
  const IrFunction *function;
  Indices values, labels;
  // For a callee whose call was not a tail call:
  bool returns_here;
  IrLabel exit;
  Value results;
} Replay;

typedef struct Inliner {
  Builder *builder;
  Replay caller, callee;
  Indices operands;
  IrTypes types;
} Inliner;

// A loop is left in a function of its own: an engine only switches a function to optimised code when it is next called.
bool is_small_enough_to_inline(const IrCode *code) {
  if (code->instructions.count > MOST_INLINED_INSTRUCTIONS) return false;
  vector_for (instruction, &code->instructions) {
    if (instruction->operation == IR_LOOP) return false;
  }
  return true;
}

static void start_replay(Inliner *inliner, Replay *replay, const IrFunction *function) {
  replay->function = function;
  replay->returns_here = false;
  vector_reset(inliner->builder->arena, &replay->values, function->code.values.count);
  vector_reset(inliner->builder->arena, &replay->labels, function->code.label_count);
}

// Constants and variables have no defining instruction, so they are made when they are first met.
static Value translate(Inliner *inliner, Replay *replay, Value value) {
  Value *known = &replay->values.items[value];
  const ValueInfo *info = value_info(&replay->function->code, value);
  if (*known == NO_VALUE) *known = ir_value(inliner->builder, info->type, info->kind, info->bits);
  return *known;
}

static const Value *translate_operands(Inliner *inliner, Replay *replay, const Instruction *instruction) {
  inliner->operands.count = 0;
  vector_reserve(inliner->builder->arena, &inliner->operands, instruction->operand_count + 2);
  inliner->operands.items[1] = NO_VALUE;
  for (uint32_t i = 0; i < instruction->operand_count; i++) {
    inliner->operands.items[i] = translate(inliner, replay, operands_of(&replay->function->code, instruction)[i]);
  }
  return inliner->operands.items;
}

static void define_results(Replay *replay, const Instruction *instruction, Value first) {
  for (uint32_t i = 0; i < instruction->result_count; i++) replay->values.items[instruction->result + i] = first + i;
}

static void leave_callee(Builder *b, const Replay *callee, const Value *results, Value first_result) {
  for (uint32_t i = 0; i < callee->function->results.count; i++)
    ir_move(b, callee->results + i, results ? results[i] : first_result + i);
  ir_jump(b, callee->exit);
}

static void replay_call(Inliner *inliner, Replay *replay, const Instruction *call, const Value *operands) {
  Builder *b = inliner->builder;
  if (is_tail_call(call->operation) && replay->returns_here) {
    const IrTypes *results = &replay->function->results;
    leave_callee(b, replay, NULL,
                 ir_call(b, without_tail(call->operation), call->immediate, operands, call->operand_count,
                         results->items, results->count));
    return;
  }
  inliner->types.count = 0;
  for (uint32_t i = 0; i < call->result_count; i++) {
    vector_push(b->arena, &inliner->types, value_info(&replay->function->code, call->result + i)->type);
  }
  define_results(replay, call,
                 ir_call(b, call->operation, call->immediate, operands, call->operand_count, inliner->types.items,
                         call->result_count));
}

static void replay_instruction(Inliner *inliner, Replay *replay, const Instruction *instruction) {
  Builder *b = inliner->builder;
  IrOperation operation = instruction->operation;
  const Value *operands = translate_operands(inliner, replay, instruction);
  const ValueInfo *result =
      value_info(&replay->function->code, instruction->result_count > 0 ? instruction->result : NO_VALUE);
  if (opens_region(operation)) {
    replay->labels.items[instruction->immediate] = ir_open(b, operation, operands, instruction->operand_count);
  } else if (operation == IR_ELSE || operation == IR_END) {
    (operation == IR_ELSE ? ir_else : ir_end)(b);
  } else if (operation == IR_JUMP) {
    ir_jump(b, replay->labels.items[instruction->immediate]);
  } else if (operation == IR_RETURN && replay->returns_here) {
    leave_callee(b, replay, operands, NO_VALUE);
  } else if (operation >= IR_CALL && operation <= IR_TAIL_CALL_SLOT) {
    replay_call(inliner, replay, instruction, operands);
  } else if (operation == IR_MOVE && result->kind == VALUE_VARIABLE) {
    ir_move(b, translate(inliner, replay, instruction->result), operands[0]);
  } else if (operation == IR_MOVE) {
    define_results(replay, instruction, ir_snapshot(b, operands[0]));
  } else if (operation == IR_PRIMITIVE) {
    define_results(replay, instruction, ir_primitive(b, instruction->immediate, operands[0], operands[1]));
  } else if (operation >= IR_ADD && operation <= IR_SHIFT_RIGHT) {
    define_results(replay, instruction, ir_checked(b, operation, operands[0], operands[1], operands[2]));
  } else if (instruction->result_count > 0) {
    define_results(
        replay, instruction,
        ir_compute(b, operation, instruction->immediate, result->type, operands, instruction->operand_count));
  } else {
    ir_append(b, operation, instruction->immediate, operands, instruction->operand_count, NO_VALUE, 0);
  }
}

// Code whose only way out is its last instruction needs no join point, and its results stay known.
static bool exits_only_at_end(const IrCode *code) {
  for (uint32_t i = 0; i + 1 < code->instructions.count; i++) {
    IrOperation operation = code->instructions.items[i].operation;
    if (operation == IR_RETURN || is_tail_call(operation)) return false;
  }
  return vector_last(&code->instructions).operation != IR_UNREACHABLE;
}

static void finish_straight_callee(Inliner *inliner, const Instruction *call) {
  Builder *b = inliner->builder;
  const IrFunction *function = inliner->callee.function;
  const Instruction *last = &vector_last(&function->code.instructions);
  const Value *operands = translate_operands(inliner, &inliner->callee, last);
  if (last->operation != IR_RETURN) {
    define_results(&inliner->caller, call,
                   ir_call(b, without_tail(last->operation), last->immediate, operands, last->operand_count,
                           function->results.items, function->results.count));
    return;
  }
  for (uint32_t i = 0; i < call->result_count; i++)
    inliner->caller.values.items[call->result + i] = ir_snapshot(b, operands[i]);
}

static void inline_call(Inliner *inliner, const Instruction *call, const IrFunction *function) {
  Builder *b = inliner->builder;
  Replay *callee = &inliner->callee;
  const IrCode *code = &function->code;
  start_replay(inliner, callee, function);
  const Value *arguments = translate_operands(inliner, &inliner->caller, call);
  for (uint32_t i = 0; i < call->operand_count; i++) callee->values.items[i + 1] = arguments[i];
  bool is_straight = !is_tail_call(call->operation) && exits_only_at_end(code);
  callee->returns_here = !is_tail_call(call->operation) && !is_straight;
  if (callee->returns_here) {
    callee->results = ir_values(b, VALUE_VARIABLE, function->results.items, function->results.count);
    callee->exit = ir_block(b);
    define_results(&inliner->caller, call, callee->results);
  }
  for (uint32_t i = 0; i < code->instructions.count - is_straight; i++)
    replay_instruction(inliner, callee, &code->instructions.items[i]);
  if (is_straight) finish_straight_callee(inliner, call);
  if (callee->returns_here) ir_end(b);
}

static const IrFunction *callee_to_inline(const IrModule *module, const Instruction *instruction) {
  const IrFunction *callee =
      is_direct_call(instruction->operation) ? module->functions.items[instruction->immediate] : NULL;
  return callee && callee->can_be_inlined ? callee : NULL;
}

bool inline_calls(Pipeline *pipeline, const IrFunction *function) {
  const IrModule *module = pipeline->module;
  bool has_any = false;
  vector_for (instruction, &function->code.instructions) has_any |= callee_to_inline(module, instruction) != NULL;
  if (!has_any) return false;
  if (!pipeline->inliner) pipeline->inliner = arena_new(module->arena, Inliner);
  Inliner *inliner = pipeline->inliner;
  inliner->builder = &pipeline->builder;
  ir_start(inliner->builder, function);
  start_replay(inliner, &inliner->caller, function);
  for (Value parameter = 1; parameter <= function->parameters.count; parameter++)
    inliner->caller.values.items[parameter] = parameter;
  vector_for (instruction, &function->code.instructions) {
    const IrFunction *callee = callee_to_inline(module, instruction);
    if (callee) {
      inline_call(inliner, instruction, callee);
    } else {
      replay_instruction(inliner, &inliner->caller, instruction);
    }
  }
  return true;
}
