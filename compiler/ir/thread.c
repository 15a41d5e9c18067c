// Where the ways through a region set a variable to constants and the code after it branches on that variable, each
// such way jumps straight to its arm. So an inlined function that gives an `Option` or a `Bool` leaves no trace of it.
//
//   region { ... }              block join { block otherwise { block then {
//   if test { A } else { B }      region { ... }  if !test jump otherwise } A  jump join } B }
#include "ir/passes.h"

enum { FURTHEST_LOOK = 64 };

typedef struct {
  const Instruction *end;    // of the region; the blocks that follow it are opened before it instead
  const Instruction *test;   // a comparison of the variable with a constant, or else the branch itself
  const Instruction *branch; // NULL if the region is not followed by one
  IrLabel then, otherwise;
  bool is_taken; // this region belongs to an earlier region's fork
} Fork;

typedef struct {
  Builder *b;
  Replay *replay;
  const IrCode *code;
  Vector(Fork) forks; // by label
} Threader;

static bool is_constant_move(const IrCode *code, const Instruction *instruction, Value variable) {
  return instruction->operation == IR_MOVE && instruction->result == variable &&
         value_info(code, operands_of(code, instruction)[0])->kind == VALUE_CONSTANT;
}

static bool sets_constant(const IrCode *code, const Instruction *end, Extent region, Value variable) {
  bool does = false;
  for (uint32_t back = 1; back < region.end - region.start && back < FURTHEST_LOOK && !does; back++)
    does = is_constant_move(code, end - back, variable);
  return does;
}

static Fork fork_after(const IrCode *code, const Ranges *ranges, const Instruction *end) {
  const Instruction *test = end + 1;
  while (test->operation == IR_BLOCK) test++;
  const Instruction *branch = test + (test->operation == IR_PRIMITIVE);
  if (branch->operation != IR_IF) return (Fork){0};
  bool is_simple = test == branch ||
                   (operands_of(code, branch)[0] == test->result && ranges->of_value.items[test->result].uses == 1 &&
                    (test->operand_count == 1 || is_static(code, operands_of(code, test)[1])));
  bool is_decided =
      is_simple && sets_constant(code, end, ranges->of_label.items[end->immediate], operands_of(code, test)[0]);
  return is_decided ? (Fork){.end = end, .test = test, .branch = branch} : (Fork){0};
}

static bool find_forks(Threader *threader, const Ranges *ranges) {
  const IrCode *code = threader->code;
  bool has_any = false;
  vector_for (end, &code->instructions) {
    if (end->operation != IR_END || threader->forks.items[end->immediate].is_taken) continue;
    if (region_opening(code, ranges->of_label.items, end->immediate)->operation == IR_LOOP) continue;
    Fork fork = threader->forks.items[end->immediate] = fork_after(code, ranges, end);
    for (const Instruction *taken = end + 1; fork.branch && taken <= fork.branch; taken++) {
      if (taken->operation != IR_PRIMITIVE) threader->forks.items[taken->immediate].is_taken = has_any = true;
    }
  }
  return has_any;
}

static void open_fork(Threader *threader, Fork *fork) {
  for (const Instruction *block = fork->end + 1; block < fork->test; block++)
    replay_instruction(threader->replay, block);
  threader->replay->labels.items[fork->branch->immediate] = ir_block(threader->b);
  fork->otherwise = ir_block(threader->b);
  fork->then = ir_block(threader->b);
}

// The constant or the condition that the code just built gives the variable, or NO_VALUE.
static Value latest_outcome(const IrCode *built, Value variable) {
  for (uint32_t back = 1; back <= built->instructions.count && back < FURTHEST_LOOK; back++) {
    const Instruction *earlier = &built->instructions.items[built->instructions.count - back];
    bool is_condition = back == 1 && earlier->operation == IR_MOVE && earlier->result == variable &&
                        value_info(built, variable)->type == IR_BYTE;
    if (is_condition || is_constant_move(built, earlier, variable)) return operands_of(built, earlier)[0];
    if (earlier->operation <= IR_JUMP || earlier->result == variable) break;
  }
  return NO_VALUE;
}

static void take_shortcut(Threader *threader, const Fork *fork) {
  Builder *b = threader->b;
  const Value *operands = replayed_operands(threader->replay, fork->test);
  Value outcome = latest_outcome(&b->code, operands[0]);
  if (outcome == NO_VALUE) return;
  if (fork->test != fork->branch) outcome = ir_primitive(b, fork->test->immediate, outcome, operands[1]);
  ir_jump_if(b, outcome, fork->then);
  ir_jump(b, fork->otherwise);
}

// For the ways through the region that are left.
static void finish_fork(Threader *threader, const Fork *fork) {
  Builder *b = threader->b;
  if (fork->test != fork->branch) replay_instruction(threader->replay, fork->test);
  ir_if(b, replayed_operands(threader->replay, fork->branch)[0]);
  ir_else(b);
  ir_jump(b, fork->otherwise);
  ir_end(b);
  ir_end(b);
}

// Gives the last instruction that it has dealt with.
static const Instruction *thread_control(Threader *threader, const Instruction *instruction) {
  Fork *fork = &threader->forks.items[instruction->immediate];
  if (fork->is_taken && instruction->operation == IR_ELSE) {
    ir_jump(threader->b, threader->replay->labels.items[instruction->immediate]);
    ir_end(threader->b);
    return instruction;
  }
  if (fork->branch && opens_region(instruction->operation))
    open_fork(threader, fork);
  else if (fork->branch)
    take_shortcut(threader, fork);
  replay_instruction(threader->replay, instruction);
  if (instruction != fork->end) return instruction;
  finish_fork(threader, fork);
  return fork->branch;
}

static bool may_have_forks(const IrCode *code) {
  vector_for (move, &code->instructions) {
    if (is_constant_move(code, move, move->result) && value_info(code, move->result)->type <= IR_INT) return true;
  }
  return false;
}

bool thread_jumps(Pipeline *pipeline, IrFunction *function, const IrCode *code) {
  if (!may_have_forks(code)) return false;
  Arena scratch = {0};
  Threader threader = {.b = &pipeline->builder, .code = code};
  find_ranges(&pipeline->ranges, code);
  vector_reset(&scratch, &threader.forks, code->label_count);
  bool has_any = find_forks(&threader, &pipeline->ranges);
  if (has_any) threader.replay = start_rebuilding(pipeline, function, code);
  for (uint32_t at = 0; has_any && at < code->instructions.count; at++) {
    const Instruction *next = &code->instructions.items[at];
    if (next->operation <= IR_JUMP)
      at += (uint32_t)(thread_control(&threader, next) - next);
    else
      replay_instruction(threader.replay, next);
  }
  arena_free(&scratch);
  return has_any;
}
