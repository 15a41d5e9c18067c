// Replaces calls of small functions with their code. The caller is replayed through the builder, so constants that
// reach an inlined body are folded on the way.
#include "ir/passes.h"

enum { MOST_INLINED_INSTRUCTIONS = 24, MOST_EAGERLY_INLINED_INSTRUCTIONS = 64, MOST_FUSED_INSTRUCTIONS = 320 };

typedef struct Inliner {
  Builder *builder;
  Replay caller, callee;
} Inliner;

// A loop is left in a function of its own: an engine only switches a function to optimised code when it is next called.
bool is_small_enough_to_inline(const IrFunction *function) {
  const IrCode *code = &function->code;
  if (function->is_fusible) return code->instructions.count <= MOST_FUSED_INSTRUCTIONS;
  if (code->instructions.count > (function->is_eager ? MOST_EAGERLY_INLINED_INSTRUCTIONS : MOST_INLINED_INSTRUCTIONS))
    return false;
  vector_for (instruction, &code->instructions) {
    if (instruction->operation == IR_LOOP) return false;
  }
  return true;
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
  const Value *operands = replayed_operands(&inliner->callee, last);
  if (last->operation != IR_RETURN) {
    define_results(&inliner->caller, call, replay_without_tail(&inliner->callee, last, operands));
    return;
  }
  for (uint32_t i = 0; i < call->result_count; i++)
    inliner->caller.values.items[call->result + i] = ir_snapshot(b, operands[i]);
}

static void inline_call(Inliner *inliner, const Instruction *call, const IrFunction *function) {
  Builder *b = inliner->builder;
  Replay *callee = &inliner->callee;
  const IrCode *code = &function->code;
  start_replay(callee, b, function);
  const Value *arguments = replayed_operands(&inliner->caller, call);
  for (uint32_t i = 0; i < call->operand_count; i++) callee->values.items[i + 1] = arguments[i];
  bool is_straight = !is_tail_call(call->operation) && exits_only_at_end(code);
  callee->returns_here = !is_tail_call(call->operation) && !is_straight;
  if (callee->returns_here) {
    callee->results = ir_values(b, VALUE_VARIABLE, function->results.items, function->results.count);
    callee->exit = ir_block(b);
    define_results(&inliner->caller, call, callee->results);
  }
  for (uint32_t i = 0; i < code->instructions.count - is_straight; i++)
    replay_instruction(callee, &code->instructions.items[i]);
  if (is_straight) finish_straight_callee(inliner, call);
  if (callee->returns_here) ir_end(b);
}

static void inline_unrolled(Inliner *inliner, const Instruction *call, const IrFunction *function) {
  Builder *b = inliner->builder;
  Value *results = arena_array(b->arena, Value, function->results.count);
  unroll_call(b, function, replayed_operands(&inliner->caller, call), results);
  if (is_tail_call(call->operation)) ir_append(b, IR_RETURN, 0, results, function->results.count, NO_VALUE, 0);
  for (uint32_t i = 0; i < call->result_count; i++)
    inliner->caller.values.items[call->result + i] = ir_snapshot(b, results[i]);
}

static const IrFunction *callee_to_inline(const IrModule *module, const Instruction *instruction) {
  const IrFunction *callee =
      is_direct_call(instruction->operation) ? module->functions.items[instruction->immediate] : NULL;
  return callee && (callee->can_be_inlined || callee->is_unrolled) ? callee : NULL;
}

static bool is_in_loop(const Builder *b) {
  bool is = false;
  vector_for (region, &b->regions) is |= region->operation == IR_LOOP;
  return is;
}

static bool is_worth_fusing(const Builder *b, IrFunction *caller) {
  if (caller->is_hot || caller->replaces_kernel) return caller->is_hot;
  bool is = is_in_loop(b);
  caller->has_fused_loop |= is;
  return is;
}

bool inline_calls(Pipeline *pipeline, IrFunction *function) {
  const IrModule *module = pipeline->module;
  bool has_any = function->is_provisional;
  vector_for (instruction, &function->code.instructions) has_any |= callee_to_inline(module, instruction) != NULL;
  if (!has_any) return false;
  if (!pipeline->inliner) pipeline->inliner = arena_new(module->arena, Inliner);
  Inliner *inliner = pipeline->inliner;
  inliner->builder = &pipeline->builder;
  ir_start(inliner->builder, function);
  start_replay(&inliner->caller, inliner->builder, function);
  replay_parameters(&inliner->caller);
  vector_for (instruction, &function->code.instructions) {
    const IrFunction *callee = callee_to_inline(module, instruction);
    if (callee && callee->is_unrolled) {
      inline_unrolled(inliner, instruction, callee);
    } else if (callee && (!callee->is_fusible || is_worth_fusing(inliner->builder, function))) {
      inline_call(inliner, instruction, callee);
    } else {
      replay_instruction(&inliner->caller, instruction);
    }
  }
  return true;
}
