// Runs a call while compiling. Whatever depends only on constants is decided here, so branches are taken, loops go
// round and calls are entered. The rest is appended in the order in which it would run, which gives straight-line code
// with the very same arithmetic. A call that branches on anything else is left as a call.
#include "ir/passes.h"

// Only the library's code is unrolled, and this is far more than it needs for one call.
enum { MOST_STEPS = 1 << 16 };

typedef struct {
  Replay replay; // a variable is replayed as the value that it has now
  uint32_t next;
  Value *results;
  bool has_returned;
} Activation;

static bool is_marker_of(const Instruction *instruction, IrLabel label) {
  return instruction->operation <= IR_END && instruction->immediate == label;
}

// Carries on after the region's next ELSE or its END, and tells which it was.
static IrOperation skip_arm(Activation *activation, IrLabel label) {
  const Instruction *instructions = activation->replay.function->code.instructions.items;
  while (!is_marker_of(&instructions[activation->next], label)) activation->next++;
  return instructions[activation->next++].operation;
}

// As a jump does: to the start of a loop, or to the end of any other region.
static void go_to(Activation *activation, IrLabel label) {
  activation->next = 0;
  if (skip_arm(activation, label) == IR_LOOP) return;
  while (skip_arm(activation, label) != IR_END) continue;
}

static bool take_branch(Activation *activation, const Instruction *branch, const Value *operands) {
  int64_t arm = ir_constant_arm(activation->replay.builder, branch->operation, operands, branch->operand_count);
  for (int64_t skipped = 0; skipped < arm; skipped++) skip_arm(activation, branch->immediate);
  return arm >= 0;
}

static void follow_call(Activation *activation, const Instruction *call, const Value *operands) {
  Builder *b = activation->replay.builder;
  activation->has_returned = is_tail_call(call->operation);
  unroll_call(b, b->module->functions.items[call->immediate], operands,
              activation->has_returned ? activation->results : activation->replay.values.items + call->result);
}

// False if it cannot be told what happens next.
static bool step(Activation *activation) {
  Replay *replay = &activation->replay;
  const Instruction *instruction = &replay->function->code.instructions.items[activation->next++];
  IrOperation operation = instruction->operation;
  const Value *operands = replayed_operands(replay, instruction);
  if (operation == IR_IF || operation == IR_SWITCH) return take_branch(activation, instruction, operands);
  if (operation == IR_UNREACHABLE || operation == IR_TAIL_CALL_SLOT) return false;
  if (operation == IR_ELSE || operation == IR_JUMP) {
    go_to(activation, instruction->immediate);
  } else if (operation == IR_RETURN) {
    for (uint32_t i = 0; i < instruction->operand_count; i++) activation->results[i] = operands[i];
    activation->has_returned = true;
  } else if (is_direct_call(operation)) {
    follow_call(activation, instruction, operands);
  } else if (operation == IR_MOVE) {
    replay->values.items[instruction->result] = operands[0];
  } else if (operation > IR_END) {
    replay_instruction(replay, instruction);
  }
  return true;
}

static bool run(Builder *b, const IrFunction *function, const Value *arguments, Value *results) {
  Activation activation = {.results = results};
  start_replay(&activation.replay, b, function, &function->code);
  activation.replay.call_origin = b->origin;
  for (uint32_t i = 0; i < function->parameters.count; i++) activation.replay.values.items[i + 1] = arguments[i];
  for (uint32_t steps = 0; steps < MOST_STEPS && !activation.has_returned; steps++) {
    if (!step(&activation)) return false;
  }
  return activation.has_returned;
}

// No region is opened on the way, so a failed attempt is undone by forgetting its instructions.
void unroll_call(Builder *b, const IrFunction *function, const Value *arguments, Value *results) {
  uint32_t instructions = b->code.instructions.count;
  uint32_t operands = b->code.operands.count;
  if (!function->is_kernel && run(b, function, arguments, results)) return;
  b->code.instructions.count = instructions;
  b->code.operands.count = operands;
  b->is_soft = false;
  Value first = ir_call_directly(b, IR_CALL, function, arguments);
  for (uint32_t i = 0; i < function->results.count; i++) results[i] = first + i;
}
