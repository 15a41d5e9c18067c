// Precise reference counting, after Reinking et al., "Perceus" (2021). An owned reference is given away by its last
// use if that consumes it, and is dropped the moment it is no longer needed otherwise. Every earlier use that consumes
// it counts one more first. So a value that nothing else needs arrives with a count of one, and is updated in place.
//
// All this follows from liveness, which is found by walking the code backwards. Any jump out of a region is handled
// alike, so `return`, `break` and `?` need no cleanup code of their own.
#include <stdlib.h>

#include "ir/passes.h"

// A stretch of the pool of saved values. A region's sets are given back when the walk leaves it.
typedef struct {
  uint32_t start, count;
} Set;

typedef struct {
  Set live;
  uint32_t position;
  bool aborts; // it ends the program, so there is no point in tidying up
} ArmEntry;

typedef struct {
  Set at_end;
  Indices at_loop_start; // as far as is known yet; it outlasts the walk
  uint32_t first_arm;
  bool is_loop;
} LabelLiveness;

typedef struct {
  IrOperation operation;
  Value value;
  uint32_t next;
} Edit;

// Lists of edits around one instruction.
typedef struct {
  uint32_t before, after;
} Edits;

typedef struct Counter {
  Arena *arena;
  const IrModule *module;
  const IrCode *code;
  Holdings holdings;
  const Range *ranges; // NULL unless the order of drops can be seen
  Vector(uint64_t) ages;
  Indices live, live_index; // a sparse set: its members, and for each value one more than its place among them
  bool aborts;
  Indices pool;
  Vector(LabelLiveness) labels;
  Vector(ArmEntry) arms;
  Vector(Edit) edits;
  Vector(Edits) edits_at;
  IrCode result;
} Counter;

static bool is_live(const Counter *counter, Value value) { return counter->live_index.items[value] != 0; }

static void make_live(Counter *counter, Value value) {
  if (is_live(counter, value)) return;
  vector_push(counter->arena, &counter->live, value);
  counter->live_index.items[value] = counter->live.count;
}

static void make_dead(Counter *counter, Value value) {
  uint32_t index = counter->live_index.items[value];
  Value moved = vector_pop(&counter->live);
  counter->live.items[index - 1] = moved;
  counter->live_index.items[moved] = index;
  counter->live_index.items[value] = 0;
}

static Set save_live(Counter *counter) {
  Set set = {counter->pool.count, counter->live.count};
  vector_for (value, &counter->live) vector_push(counter->arena, &counter->pool, *value);
  return set;
}

static void add_live(Counter *counter, Set set) {
  for (uint32_t i = 0; i < set.count; i++) make_live(counter, counter->pool.items[set.start + i]);
}

static void restore_live(Counter *counter, Set set) {
  while (counter->live.count > 0) counter->live_index.items[vector_pop(&counter->live)] = 0;
  add_live(counter, set);
  counter->aborts = false;
}

// Later edits to one list come first in the code.
static void add_edit(Counter *counter, uint32_t *list, IrOperation operation, Value value) {
  vector_push(counter->arena, &counter->edits, (Edit){operation, value, *list});
  *list = counter->edits.count;
}

static bool is_owned(const Counter *counter, Value value) { return counter->holdings.items[value].keeper == value; }

static void visit_operands(Counter *counter, const Instruction *instruction, Edits *edits) {
  const Value *operands = operands_of(counter->code, instruction);
  if (instruction->operation == IR_MOVE && !is_owned(counter, instruction->result)) return;
  // What is only looked at must last until the instruction is over, even if it is also given away.
  for (uint32_t i = 0; i < instruction->operand_count; i++) {
    Value keeper = counter->holdings.items[operands[i]].keeper;
    if (keeper == NO_VALUE || is_live(counter, keeper)) continue;
    if (keeper == operands[i] && consumes(counter->module, instruction, i)) continue;
    add_edit(counter, &edits->after, IR_DROP, keeper);
    make_live(counter, keeper);
  }
  for (uint32_t i = 0; i < instruction->operand_count; i++) {
    const ValueInfo *info = value_info(counter->code, operands[i]);
    if (!is_counted(info->type) || info->kind == VALUE_CONSTANT || !consumes(counter->module, instruction, i)) continue;
    if (is_owned(counter, operands[i]) && !is_live(counter, operands[i])) {
      make_live(counter, operands[i]);
    } else {
      add_edit(counter, &edits->before, IR_DUP, operands[i]);
    }
  }
}

static void visit_plain(Counter *counter, const Instruction *instruction, Edits *edits) {
  for (Value result = instruction->result; result < instruction->result + instruction->result_count; result++) {
    if (!is_owned(counter, result)) continue;
    if (is_live(counter, result)) {
      make_dead(counter, result);
    } else {
      add_edit(counter, &edits->after, IR_DROP, result);
    }
  }
  visit_operands(counter, instruction, edits);
  if (instruction->operation == IR_LOAD && is_owned(counter, instruction->result)) {
    add_edit(counter, &edits->after, IR_DUP, instruction->result);
  }
}

static int compare_ages(const void *a, const void *b) { return *(const uint64_t *)a < *(const uint64_t *)b ? -1 : 1; }

// The order in which liveness finds values depends on the shape of the code, which differs between builds.
static void put_oldest_first(Counter *counter, Set set) {
  Value *values = counter->pool.items + set.start;
  vector_reset(counter->arena, &counter->ages, set.count);
  for (uint32_t i = 0; i < set.count; i++)
    counter->ages.items[i] = pair_key(counter->ranges[values[i]].start, values[i]);
  qsort(counter->ages.items, set.count, sizeof(uint64_t), compare_ages);
  for (uint32_t i = 0; i < set.count; i++) values[i] = (Value)counter->ages.items[i];
}

// Each arm starts by dropping what only the other arms need.
static void visit_branch(Counter *counter, uint32_t first_arm) {
  for (uint32_t i = first_arm; i < counter->arms.count; i++) add_live(counter, counter->arms.items[i].live);
  Set needed = save_live(counter);
  if (counter->ranges && needed.count > 1) put_oldest_first(counter, needed);
  while (counter->arms.count > first_arm) {
    ArmEntry arm = vector_pop(&counter->arms);
    if (arm.aborts || arm.live.count == needed.count) continue;
    restore_live(counter, arm.live);
    for (uint32_t i = 0; i < needed.count; i++) {
      Value value = counter->pool.items[needed.start + i];
      if (!is_live(counter, value)) add_edit(counter, &counter->edits_at.items[arm.position].after, IR_DROP, value);
    }
  }
  restore_live(counter, needed);
}

static void visit_jump(Counter *counter, const LabelLiveness *target) {
  restore_live(counter, target->is_loop ? (Set){0} : target->at_end);
  vector_for (value, &target->at_loop_start) make_live(counter, *value);
}

// True if it found that more is live at the start of a loop than the jumps to it had assumed.
static bool visit_control(Counter *counter, const Instruction *instruction, uint32_t position, const Extent *extents) {
  IrOperation operation = instruction->operation;
  LabelLiveness *label = &counter->labels.items[instruction->immediate];
  bool has_grown = operation == IR_LOOP && counter->live.count > label->at_loop_start.count;
  if (operation == IR_END) {
    label->at_end = save_live(counter);
    label->first_arm = counter->arms.count;
    label->is_loop = region_opening(counter->code, extents, instruction->immediate)->operation == IR_LOOP;
    counter->aborts = false;
  } else if (operation == IR_JUMP) {
    visit_jump(counter, label);
  } else if (has_grown) {
    vector_assign(counter->arena, &label->at_loop_start, &counter->live);
  } else if (operation == IR_ELSE || operation == IR_IF || operation == IR_SWITCH) {
    vector_push(counter->arena, &counter->arms, (ArmEntry){save_live(counter), position, counter->aborts});
    if (operation == IR_ELSE) restore_live(counter, label->at_end);
    if (operation != IR_ELSE) visit_branch(counter, label->first_arm);
  }
  if (opens_region(operation)) counter->pool.count = label->at_end.start;
  return has_grown;
}

// False if it has to be done again, knowing more about the loops.
static bool find_edits(Counter *counter, const IrFunction *function, const Extent *extents) {
  const IrCode *code = counter->code;
  bool is_final = true;
  counter->edits.count = 0;
  vector_reset(counter->arena, &counter->edits_at, code->instructions.count + 1);
  for (uint32_t position = code->instructions.count; position > 0; position--) {
    const Instruction *instruction = &code->instructions.items[position - 1];
    if (instruction->operation <= IR_JUMP) {
      is_final &= !visit_control(counter, instruction, position, extents);
      continue;
    }
    if (never_continues(instruction->operation)) {
      restore_live(counter, (Set){0});
      counter->aborts = instruction->operation == IR_UNREACHABLE;
    }
    visit_plain(counter, instruction, &counter->edits_at.items[position]);
  }
  for (Value parameter = 1; parameter <= function->parameters.count; parameter++) {
    if (is_owned(counter, parameter) && !is_live(counter, parameter))
      add_edit(counter, &counter->edits_at.items[0].after, IR_DROP, parameter);
  }
  restore_live(counter, (Set){0});
  return is_final;
}

static void append(Counter *counter, IrOperation operation, Value first, uint32_t count) {
  IrCode *result = &counter->result;
  vector_push(counter->arena, &result->instructions,
              (Instruction){.operation = (uint8_t)operation,
                            .origin = result->instructions.count > 0 ? vector_last(&result->instructions).origin : 0,
                            .first_operand = result->operands.count,
                            .operand_count = count});
  for (uint32_t i = 0; i < count; i++) vector_push(counter->arena, &result->operands, first + i);
}

static void append_edits(Counter *counter, uint32_t list) {
  for (; list != 0; list = counter->edits.items[list - 1].next) {
    append(counter, counter->edits.items[list - 1].operation, counter->edits.items[list - 1].value, 1);
  }
}

static void append_with_edits(Counter *counter, const IrFunction *function, Instruction instruction, Edits edits) {
  IrCode *result = &counter->result;
  // A call that borrows something of ours has to come back, so that we can drop it.
  bool must_come_back = is_tail_call(instruction.operation) && edits.after != 0;
  if (must_come_back) {
    instruction.operation = (uint8_t)without_tail(instruction.operation);
    instruction.result = result->values.count;
    instruction.result_count = function->results.count;
    vector_for (type, &function->results) vector_push(counter->arena, &result->values, (ValueInfo){.type = *type});
  }
  append_edits(counter, edits.before);
  vector_push(counter->arena, &result->instructions, instruction);
  append_edits(counter, edits.after);
  if (must_come_back) append(counter, IR_RETURN, instruction.result, instruction.result_count);
}

static void start_result(Counter *counter, const IrCode *code) {
  IrCode *result = &counter->result;
  result->instructions.count = 0;
  result->label_count = code->label_count;
  vector_assign(counter->arena, &result->operands, &code->operands);
  vector_assign(counter->arena, &result->values, &code->values);
}

IrCode *count_references(Pipeline *pipeline, const IrFunction *function, const IrCode *code) {
  Arena *arena = pipeline->module->arena;
  if (!pipeline->counter) pipeline->counter = arena_new(arena, Counter);
  Counter *counter = pipeline->counter;
  counter->arena = arena;
  counter->module = pipeline->module;
  counter->code = code;
  find_ranges(&pipeline->ranges, code);
  counter->ranges = drops_can_be_seen(pipeline->module, function) ? pipeline->ranges.of_value.items : NULL;
  find_keepers(pipeline, function, code, &counter->holdings);
  vector_reset(arena, &counter->live_index, code->values.count);
  vector_reset(arena, &counter->labels, code->label_count);
  while (!find_edits(counter, function, pipeline->ranges.of_label.items)) continue;
  start_result(counter, code);
  append_edits(counter, counter->edits_at.items[0].after);
  for (uint32_t i = 0; i < code->instructions.count; i++) {
    append_with_edits(counter, function, code->instructions.items[i], counter->edits_at.items[i + 1]);
  }
  return &counter->result;
}
