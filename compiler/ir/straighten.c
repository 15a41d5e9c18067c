// Inlining and matching leave jumps that only lead to other jumps, and blocks that nothing jumps out of. This sends
// each jump to where it ends up, and removes those blocks.
#include "ir/passes.h"

typedef struct {
  IrLabel destination; // of a jump to this label
  uint32_t jumps;
  uint8_t operation;
} Target;

// Going backwards, the destination of whatever follows a region is known before the region's own.
static void find_destinations(const IrCode *code, Target *targets) {
  vector_for (opening, &code->instructions) {
    if (opens_region(opening->operation))
      targets[opening->immediate] = (Target){.destination = opening->immediate, .operation = opening->operation};
  }
  for (const Instruction *end = &vector_last(&code->instructions); end-- > code->instructions.items;) {
    if (end->operation != IR_END || targets[end->immediate].operation == IR_LOOP) continue;
    IrOperation next = end[1].operation;
    bool leaves_region = (next == IR_END || next == IR_ELSE) && targets[end[1].immediate].operation != IR_LOOP;
    bool jumps_forward = next == IR_JUMP && targets[end[1].immediate].operation != IR_LOOP;
    if (leaves_region || jumps_forward) targets[end->immediate].destination = targets[end[1].immediate].destination;
  }
}

// An arm that ends by setting a constant says where it goes, so that thread.c can send it further.
static bool needs_jump(const IrCode *code, const Target *targets, const Instruction *instruction) {
  IrOperation operation = instruction->operation;
  Target target = targets[operation <= IR_JUMP ? instruction->immediate : 0];
  if (operation == IR_JUMP) {
    Target next = targets[instruction[1].immediate];
    return !(instruction[1].operation == IR_END && next.operation == IR_BLOCK &&
             next.destination == target.destination);
  }
  return (operation == IR_ELSE || operation == IR_END) && target.operation != IR_BLOCK &&
         target.destination != instruction->immediate && instruction[-1].operation == IR_MOVE &&
         value_info(code, operands_of(code, &instruction[-1])[0])->kind == VALUE_CONSTANT;
}

// True if there is anything to change.
static bool count_jumps(const IrCode *code, Target *targets) {
  bool has_change = false;
  vector_for (instruction, &code->instructions) {
    if (instruction->operation > IR_JUMP || !needs_jump(code, targets, instruction)) continue;
    targets[targets[instruction->immediate].destination].jumps++;
    has_change |= targets[instruction->immediate].destination != instruction->immediate;
  }
  vector_for (block, &code->instructions)
    has_change |= block->operation == IR_BLOCK && targets[block->immediate].jumps == 0;
  return has_change;
}

static void straighten_control(Replay *replay, const Target *targets, const Instruction *instruction) {
  Target target = targets[instruction->immediate];
  replay->builder->origin = instruction->origin;
  if (needs_jump(replay->code, targets, instruction))
    ir_jump(replay->builder, replay->labels.items[target.destination]);
  if (instruction->operation != IR_JUMP && (target.operation != IR_BLOCK || target.jumps > 0))
    replay_instruction(replay, instruction);
}

bool straighten_jumps(Pipeline *pipeline, IrFunction *function, const IrCode *code) {
  if (!has_operation(code, IR_BLOCK)) return false;
  Arena scratch = {0};
  Target *targets = arena_array(&scratch, Target, code->label_count);
  find_destinations(code, targets);
  Replay *replay = count_jumps(code, targets) ? start_rebuilding(pipeline, function, code) : NULL;
  vector_for (instruction, &code->instructions) {
    if (replay && instruction->operation <= IR_JUMP)
      straighten_control(replay, targets, instruction);
    else if (replay)
      replay_instruction(replay, instruction);
  }
  arena_free(&scratch);
  return replay != NULL;
}
