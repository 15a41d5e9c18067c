// A branch that only chooses a variable's value becomes a SELECT, which the processor cannot mispredict.
//
//   if c { v = a } else { v = b }      v = select a, b, c
//   if c { v = v + k }                 v = v + select k, 0, c
#include "ir/passes.h"

enum { MOST_SPECULATED = 2 };

// Some cheap arithmetic, then a move. Any of it may be missing.
typedef struct {
  const Instruction *first, *move;
  const Instruction *sum; // a checked one just before the move, of the variable and something else
  const Instruction *next;
} Way;

typedef struct {
  const Instruction *branch, *last;
  Way arms[2];
  Value variable;
  const Instruction *jump; // that both arms end in, or NULL
} Choice;

static bool is_cheap(const IrCode *code, const Instruction *instruction) {
  Primitive primitive = instruction->immediate;
  return instruction->operation == IR_PRIMITIVE && value_info(code, instruction->result)->type != IR_FLOAT &&
         (primitive < PRIMITIVE_I64_MUL_EXACT || primitive > PRIMITIVE_I64_REM_S);
}

static Way read_arm(const IrCode *code, const Instruction *first) {
  Way arm = {.first = first, .next = first};
  while (arm.next < first + MOST_SPECULATED && is_cheap(code, arm.next)) arm.next++;
  bool is_sum = (arm.next->operation == IR_ADD || arm.next->operation == IR_SUBTRACT) && !arm.next->is_soft;
  const Instruction *move = arm.next + is_sum;
  const ValueInfo *target = value_info(code, move->operation == IR_MOVE ? move->result : NO_VALUE);
  if (target->kind != VALUE_VARIABLE || target->type > IR_INT ||
      (is_sum && (operands_of(code, arm.next)[0] != move->result || operands_of(code, move)[0] != arm.next->result)))
    return (Way){.first = first, .next = first};
  return (Way){first, move, is_sum ? arm.next : NULL, move + 1};
}

static bool is_marker(const Instruction *instruction, IrOperation operation, IrLabel label) {
  return instruction->operation == operation && instruction->immediate == label;
}

// The second arm may also be what follows the `if`, when the first one jumps over just that.
static bool read_arms(const IrCode *code, const uint32_t *is_loop, Choice *choice) {
  IrLabel label = choice->branch->immediate;
  const Instruction *next = (choice->arms[0] = read_arm(code, choice->branch + 1)).next;
  choice->jump = next->operation == IR_JUMP ? next++ : NULL;
  if (!is_marker(next++, IR_ELSE, label)) return false;
  bool follows = choice->jump && is_marker(next, IR_END, label);
  next = (choice->arms[1] = read_arm(code, next + follows)).next;
  if (follows && !is_loop[choice->jump->immediate] && is_marker(next, IR_END, choice->jump->immediate)) {
    choice->last = next - 1;
    return true;
  }
  if (choice->jump && !is_marker(next++, IR_JUMP, choice->jump->immediate)) return false;
  choice->last = next - follows;
  return follows || is_marker(next, IR_END, label);
}

static bool find_choice(const IrCode *code, const uint32_t *is_loop, const Instruction *branch, Choice *choice) {
  *choice = (Choice){.branch = branch};
  if (branch->operation != IR_IF || !read_arms(code, is_loop, choice)) return false;
  const Way *arms = choice->arms;
  if (!arms[0].move && !arms[1].move) return false;
  choice->variable = arms[!arms[0].move].move->result;
  return !arms[0].move || !arms[1].move || (arms[1].move->result == choice->variable && !arms[0].sum && !arms[1].sum);
}

// Where its arm would not have been taken, an exact operation may wrap round after all.
static Value value_of_arm(Replay *replay, const Way *arm, Value otherwise) {
  if (!arm->move) return otherwise;
  for (const Instruction *next = arm->first; next < (arm->sum ? arm->sum : arm->move); next++) {
    const Value *operands = replayed_operands(replay, next);
    define_results(replay, next,
                   ir_primitive(replay->builder, wrapping_primitive(next->immediate), operands[0], operands[1]));
  }
  return arm->sum ? replayed_operands(replay, arm->sum)[1] : replayed_operands(replay, arm->move)[0];
}

static void write_choice(Replay *replay, const Choice *choice) {
  Builder *b = replay->builder;
  const Instruction *sum = choice->arms[0].sum ? choice->arms[0].sum : choice->arms[1].sum;
  Value variable = replayed_value(replay, choice->variable);
  Value unchanged = sum ? ir_constant(b, IR_INT, 0) : variable;
  Value first = value_of_arm(replay, &choice->arms[0], unchanged);
  Value second = value_of_arm(replay, &choice->arms[1], unchanged);
  Value chosen = ir_select(b, ir_type(b, variable), first, second, replayed_operands(replay, choice->branch)[0]);
  if (sum) chosen = ir_checked(b, sum->operation, variable, chosen, replayed_operands(replay, sum)[2]);
  ir_move(b, variable, chosen);
  if (choice->jump) replay_instruction(replay, choice->jump);
}

bool select_values(Pipeline *pipeline, IrFunction *function, const IrCode *code) {
  Replay *replay = NULL;
  Indices *is_loop = &pipeline->replacements;
  vector_reset(pipeline->module->arena, is_loop, code->label_count);
  Indices *is_assigned = &pipeline->next_change;
  vector_reset(pipeline->module->arena, is_assigned, code->values.count);
  const Instruction *done = code->instructions.items;
  vector_for (branch, &code->instructions) {
    Choice choice;
    if (branch->operation == IR_LOOP) is_loop->items[branch->immediate] = true;
    if (branch->operation == IR_MOVE) is_assigned->items[branch->result] = true;
    if (!find_choice(code, is_loop->items, branch, &choice)) continue;
    // An arm without a move keeps the variable's value, and one that nothing reads may have none yet.
    if (!(choice.arms[0].move && choice.arms[1].move) && !is_assigned->items[choice.variable]) continue;
    if (!replay) replay = start_rebuilding(pipeline, function, code);
    while (done < branch) replay_instruction(replay, done++);
    write_choice(replay, &choice);
    done = choice.last + 1;
  }
  while (replay && done <= &vector_last(&code->instructions)) replay_instruction(replay, done++);
  return replay != NULL;
}
