// Value numbering: nothing is computed, loaded or checked that is already known. It runs once references have been
// counted, when every instruction that shares a cell can be seen, and using a value for longer changes no count.
//
// A value is used wherever its definition is sure to have run, which may be after the end of its region.
#include "ir/facts.h"

typedef struct {
  Builder *b;
  Replay *replay;
  const IrCode *code;
  const Extent *extents;
  Facts *f;
} Numberer;

static bool is_variable(const Builder *b, Value value) { return value_info(&b->code, value)->kind == VALUE_VARIABLE; }

static FactKey about(IrOperation operation, Value subject) {
  return (FactKey){.operation = operation, .left = subject};
}

static Value with_known_truth(Numberer *n, Value value) {
  Value truth =
      ir_type(n->b, value) == IR_BYTE && !is_static(&n->b->code, value) ? recall(n->f, about(IR_IF, value)) : NO_VALUE;
  return truth != NO_VALUE ? truth : value;
}

// A cell is known by its variable, and anything else by a value that does not change.
static Value steady(Numberer *n, Value written) {
  Value value = replayed_value(n->replay, written);
  if (!is_variable(n->b, value)) return with_known_truth(n, value);
  if (is_counted(ir_type(n->b, value))) return value;
  Value known = recall(n->f, about(IR_MOVE, value));
  if (known != NO_VALUE) return with_known_truth(n, known);
  known = ir_snapshot(n->b, value);
  history_of(n->f, known)->is_natural = n->f->naturals.items[written];
  remember(n->f, about(IR_MOVE, value), known);
  return known;
}

static Value *steady_operands(Numberer *n, const Instruction *instruction) {
  Value *operands = replayed_operands(n->replay, instruction);
  for (uint32_t i = 0; i < instruction->operand_count; i++)
    operands[i] = steady(n, operands_of(n->code, instruction)[i]);
  return operands;
}

// The type of a value decides how it is stored and counted, so only one of the same type can stand for another.
static bool can_be_answer(const Builder *b, Value value, IrType type) {
  return !is_variable(b, value) && ir_type(b, value) == type;
}

static void note_move(Numberer *n, Value target, Value source) {
  if (!is_counted(ir_type(n->b, target))) {
    if (can_be_answer(n->b, source, ir_type(n->b, target))) remember(n->f, about(IR_MOVE, target), source);
  } else if (recall(n->f, about(IR_UNSHARE, source))) {
    remember(n->f, about(IR_UNSHARE, target), true);
  }
}

static FactKey key_of_access(const Instruction *access, const Value *operands, uint32_t count, IrType type) {
  return (FactKey){access->operation == IR_UNSHARE_FIELD ? IR_UNSHARE_FIELD : IR_LOAD, (uint8_t)type, access->immediate,
                   operands[0], count > 1 ? operands[1] : NO_VALUE};
}

// False for an instruction whose result may differ from one time to the next.
static bool find_key(const Numberer *n, const Instruction *instruction, const Value *operands, FactKey *key) {
  IrOperation operation = instruction->operation;
  IrType type = value_info(n->code, instruction->result)->type;
  bool is_on_cell = is_counted(ir_type(n->b, operands[0]));
  if (operation == IR_LOAD || operation == IR_UNSHARE_FIELD) {
    *key = key_of_access(instruction, operands, instruction->operand_count, type);
    return is_on_cell;
  }
  *key =
      (FactKey){.operation = operation, .immediate = instruction->immediate, .left = operands[0], .right = operands[1]};
  return operation == IR_PRIMITIVE ? !is_on_cell : operation >= IR_ADD && operation <= IR_INDEX;
}

static Value recall_result(Numberer *n, FactKey key) {
  Value known = recall(n->f, key);
  if (known != NO_VALUE || key.operation != IR_LOAD || !is_counted(key.type)) return known;
  key.operation = IR_UNSHARE_FIELD;
  return recall(n->f, key);
}

// An access whose check was proved away computes its offset with primitives. Those should give this same value.
static void remember_offset(Numberer *n, Value index, uint32_t element_size, Value offset) {
  FactKey wrapping = {.operation = IR_PRIMITIVE, .immediate = PRIMITIVE_I32_WRAP_I64, .left = index};
  Value wrapped = recall(n->f, wrapping);
  if (wrapped == NO_VALUE) {
    wrapped = ir_primitive(n->b, PRIMITIVE_I32_WRAP_I64, index, NO_VALUE);
    remember(n->f, wrapping, element_size == 1 ? offset : wrapped);
  }
  Value size = ir_constant(n->b, IR_WORD, element_size);
  remember(n->f, (FactKey){.operation = IR_PRIMITIVE, .immediate = PRIMITIVE_I32_MUL, .left = wrapped, .right = size},
           offset);
}

// A branch has compared them, one way round or the other.
static bool is_known_to_be_less(Numberer *n, Value lesser, Value greater) {
  for (Comparison comparison = IS_LESS; comparison <= IS_AT_LEAST; comparison++) {
    bool holds = comparison == IS_LESS || comparison == IS_GREATER;
    bool is_swapped = comparison == IS_AT_MOST || comparison == IS_GREATER;
    Value test = recall(n->f, (FactKey){IR_PRIMITIVE, 0, PRIMITIVE_I64_EQ + comparison, is_swapped ? greater : lesser,
                                        is_swapped ? lesser : greater});
    Value truth = test != NO_VALUE ? recall(n->f, about(IR_IF, test)) : NO_VALUE;
    if (truth != NO_VALUE && value_info(&n->b->code, truth)->bits == holds) return true;
  }
  return false;
}

static Value build_index(Numberer *n, const Instruction *check, const Value *operands) {
  Interval length = interval_of(n->f, operands[0]);
  Interval index = interval_of(n->f, operands[1]);
  if (index.low >= 0 && !n->b->module->keeps_checks &&
      (index.high < length.low || is_known_to_be_less(n, operands[1], operands[0])))
    return ir_byte_offset(n->b, operands[1], check->immediate);
  Value offset = ir_compute(n->b, IR_INDEX, check->immediate, IR_WORD, operands, check->operand_count);
  if (check->is_soft) return offset;
  narrow_value(n->f, operands[1], (Interval){0, INT64_MAX});
  narrow_by_comparison(n->f, IS_LESS, true, operands[1], operands[0]);
  if (is_static(&n->b->code, operands[1])) return ir_byte_offset(n->b, operands[1], check->immediate);
  remember_offset(n, operands[1], check->immediate, offset);
  return offset;
}

static Value build_result(Numberer *n, const Instruction *instruction, const Value *operands) {
  IrOperation operation = instruction->operation;
  if (operation == IR_PRIMITIVE || is_checked_arithmetic(operation))
    return build_arithmetic(n->f, instruction, operands);
  if (operation == IR_INDEX) return build_index(n, instruction, operands);
  replay_with(n->replay, instruction, operands);
  Value result = n->replay->values.items[instruction->result];
  note_changes(n->f, n->code, instruction, operands, result);
  if (operation == IR_LENGTH) narrow_value(n->f, result, (Interval){0, LONGEST_SEQUENCE});
  bool is_lent = history_of(n->f, operands[0])->is_lent && is_counted(ir_type(n->b, result));
  history_of(n->f, result)->is_lent = is_lent;
  return result;
}

// After a soft check, the code may go on to unwind, where the check has not passed.
static void number_result(Numberer *n, const Instruction *instruction, const Value *operands, FactKey key) {
  Value result = recall_result(n, key);
  bool may_have_failed =
      instruction->is_soft && (is_checked_arithmetic(instruction->operation) || instruction->operation == IR_INDEX);
  if (result == NO_VALUE) {
    result = build_result(n, instruction, operands);
    if (!may_have_failed) remember(n->f, key, result);
  }
  define_results(n->replay, instruction, result);
}

static void number_unsharing(Numberer *n, const Instruction *instruction, const Value *operands) {
  Instruction lighter = *instruction;
  lighter.immediate = recall(n->f, about(IR_UNSHARE, operands[0])) ? KNOWN : 0;
  if (lighter.immediate == KNOWN && (lighter.operation == IR_UNSHARE || recall(n->f, about(IR_RESERVE, operands[0]))))
    lighter.operation = IR_MOVE;
  Value length = recall(n->f, about(IR_LENGTH, operands[0]));
  replay_with(n->replay, &lighter, operands);
  Value result = n->replay->values.items[instruction->result];
  if (result != operands[0] && length != NO_VALUE) remember(n->f, about(IR_LENGTH, result), length);
  if (result != operands[0] || lighter.immediate != KNOWN) remember(n->f, about(IR_UNSHARE, result), true);
}

static bool is_there_already(Numberer *n, const Instruction *store, const Value *operands) {
  Value value = operands[store->operand_count - 1];
  Value known = recall(n->f, key_of_access(store, operands, store->operand_count - 1, ir_type(n->b, value)));
  return known != NO_VALUE && is_same_value(&n->b->code, with_known_truth(n, known), value);
}

static void number_effect(Numberer *n, const Instruction *instruction, const Value *operands) {
  IrOperation operation = instruction->operation;
  if (operation == IR_STORE && is_there_already(n, instruction, operands)) return;
  replay_with(n->replay, instruction, operands);
  Value result = instruction->result_count > 0 ? n->replay->values.items[instruction->result] : NO_VALUE;
  if (operation == IR_MOVE && result == operands[0]) return;
  note_changes(n->f, n->code, instruction, operands, result);
  if (operation == IR_SELECT && ir_type(n->b, result) == IR_INT)
    narrow_value(n->f, result,
                 interval_of_result(instruction, interval_of(n->f, operands[0]), interval_of(n->f, operands[1]), NULL));
  if (operation == IR_MOVE) note_move(n, result, operands[0]);
  if (operation == IR_SET_LENGTH) remember(n->f, about(IR_LENGTH, operands[0]), operands[1]);
  if (operation == IR_SET_LENGTH && instruction->immediate == KNOWN)
    remember(n->f, about(IR_RESERVE, operands[0]), true);
  if (operation == IR_CALL && n->b->module->functions.items[instruction->immediate]->gives_unique)
    remember(n->f, about(IR_UNSHARE, result), true);
  if (operation != IR_STORE || !is_counted(ir_type(n->b, operands[0]))) return;
  Value value = operands[instruction->operand_count - 1];
  if (!is_variable(n->b, value))
    remember(n->f, key_of_access(instruction, operands, instruction->operand_count - 1, ir_type(n->b, value)), value);
}

// What is known on the way into a loop only holds in it if nothing in it changes that.
static void forget_changes_in_loop(Numberer *n, const Instruction *loop) {
  Extent extent = n->extents[loop->immediate];
  for (const Instruction *next = loop + 1; next < loop + (extent.end - extent.start); next++) {
    Value *operands = room_for_operands(n->replay, next);
    for (uint32_t i = 0; i < next->operand_count; i++)
      operands[i] = n->replay->values.items[operands_of(n->code, next)[i]];
    note_changes(n->f, n->code, next, operands, n->replay->values.items[next->result]);
  }
}

// A byte that is branched on is 0 or 1. The tests behind a condition stand just before its branch.
static void learn_outcome(Numberer *n, const Instruction *user, bool outcome) {
  Value written = operands_of(n->code, user)[0];
  const Instruction *test = user - (user != n->code->instructions.items);
  Value condition = steady(n, written);
  if (ir_type(n->b, condition) != IR_BYTE || is_static(&n->b->code, condition)) return;
  remember(n->f, about(IR_IF, condition), ir_constant(n->b, IR_BYTE, outcome));
  if (test->operation != IR_PRIMITIVE || test->result != written) return;
  if (test->immediate == PRIMITIVE_I32_EQZ) learn_outcome(n, test, !outcome);
  if (test->immediate < PRIMITIVE_I64_EQ || test->immediate > PRIMITIVE_I64_GE_S) return;
  const Value *operands = steady_operands(n, test);
  narrow_by_comparison(n->f, test->immediate - PRIMITIVE_I64_EQ, outcome, operands[0], operands[1]);
}

static void number_control(Numberer *n, const Instruction *instruction) {
  Facts *f = n->f;
  IrOperation operation = instruction->operation;
  IrLabel label = instruction->immediate;
  const Instruction *opening = region_opening(n->code, n->extents, label);
  bool arrives = !opens_region(operation) && !(operation == IR_JUMP && opening->operation == IR_LOOP);
  if (arrives && n->b->is_reachable) arrive_at(f, label);
  if (operation == IR_LOOP) forget_changes_in_loop(n, instruction);
  if (opens_region(operation)) f->branches.items[label] = f->segment;
  replay_with(n->replay, instruction,
              n->b->is_reachable ? steady_operands(n, instruction) : replayed_operands(n->replay, instruction));
  // Unreachable code would start from the root, and the way back from there is as long as the function so far.
  if (operation == IR_JUMP || operation == IR_BLOCK || !n->b->is_reachable) return;
  start_segment(f, (operation == IR_END ? f->arrivals : f->branches).items[label]);
  if (operation != IR_END && opening->operation == IR_IF) learn_outcome(n, opening, operation == IR_IF);
}

static void number_instruction(Numberer *n, const Instruction *instruction) {
  const Value *operands = steady_operands(n, instruction);
  FactKey key;
  if (instruction->result_count > 0 && instruction->operand_count > 0 && find_key(n, instruction, operands, &key))
    number_result(n, instruction, operands, key);
  else if (instruction->operation == IR_UNSHARE || instruction->operation == IR_RESERVE)
    number_unsharing(n, instruction, operands);
  else
    number_effect(n, instruction, operands);
}

static bool points_into_cells(const IrCode *code) {
  vector_for (instruction, &code->instructions) {
    if (instruction->operation == IR_PRIMITIVE && instruction->immediate == PRIMITIVE_I32_ADD &&
        is_counted(value_info(code, operands_of(code, instruction)[0])->type))
      return true;
  }
  return false;
}

static void start_numbering(Numberer *n, const IrFunction *function) {
  Facts *f = n->f;
  start_facts(f, n->b, n->code->label_count);
  f->has_addresses = points_into_cells(n->code);
  vector_reset(n->b->arena, &f->naturals, n->code->values.count);
  find_naturals(function, n->code, f->naturals.items);
  for (uint32_t i = 0; i < function->parameters.count; i++) {
    IrParameter parameter = function->parameters.items[i];
    *history_of(f, i + 1) =
        (History){.is_lent = parameter.is_borrowed && is_counted(parameter.type), .is_natural = parameter.is_natural};
  }
}

bool number_values(Pipeline *pipeline, IrFunction *function, const IrCode *code) {
  if (!pipeline->facts) pipeline->facts = arena_new(pipeline->module->arena, Facts);
  find_ranges(&pipeline->ranges, code);
  Numberer n = {&pipeline->builder, start_rebuilding(pipeline, function, code), code, pipeline->ranges.of_label.items,
                pipeline->facts};
  start_numbering(&n, function);
  vector_for (instruction, &code->instructions) {
    if (instruction->operation <= IR_JUMP)
      number_control(&n, instruction);
    else if (n.b->is_reachable)
      number_instruction(&n, instruction);
  }
  return true;
}
