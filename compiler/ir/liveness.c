// Exact liveness, for the passes that cut a function in pieces. Only values that span a cut are followed.
#include "ir/passes.h"

typedef uint64_t *Bits;

typedef struct {
  Arena *arena;
  const IrCode *code;
  Liveness *found;
  Indices spanning; // the values that are followed
  uint32_t *bit_of; // by value: one more than its place among them
  uint32_t words;
  Bits live;
  Bits *at_target, *at_end, *at_arms; // by label
  Vector(Bits) spare;
} Finder;

static void find_cuts(Arena *arena, const IrCode *code, const bool *is_chosen, Liveness *found) {
  Indices open = {0};
  vector_reserve(arena, &open, code->label_count);
  for (uint32_t at = 0; at < code->instructions.count; at++) {
    const Instruction *instruction = &code->instructions.items[at];
    if (opens_region(instruction->operation)) vector_push(arena, &open, instruction->immediate);
    if (instruction->operation == IR_END) open.count--;
    if (instruction->operation == IR_SUSPEND)
      vector_push(arena, &found->points, (Suspension){.at = at});
    else if (instruction->operation != IR_LOOP || !is_chosen || !is_chosen[instruction->immediate])
      continue;
    for (uint32_t depth = open.count; depth-- > 0 && !found->is_crossed[open.items[depth]];)
      found->is_crossed[open.items[depth]] = true;
  }
}

static void find_spanning_values(Finder *finder, const Ranges *ranges) {
  const IrCode *code = finder->code;
  uint32_t *cuts_up_to = arena_array(finder->arena, uint32_t, code->instructions.count + 1);
  for (uint32_t at = 0; at < code->instructions.count; at++)
    cuts_up_to[at + 1] = cuts_up_to[at] + is_cut(finder->found, &code->instructions.items[at]);
  for (Value value = 1; value < code->values.count; value++) {
    Range range = ranges->of_value.items[value];
    if (is_static(code, value) || range.uses == 0 || cuts_up_to[range.end] == cuts_up_to[range.start]) continue;
    vector_push(finder->arena, &finder->spanning, value);
    finder->bit_of[value] = finder->spanning.count;
    finder->found->is_spanning[value] = true;
  }
}

static Bits new_bits(Finder *finder) {
  Bits bits = finder->spare.count > 0 ? vector_pop(&finder->spare)
                                      : arena_allocate(finder->arena, finder->words * sizeof(uint64_t));
  return memset(bits, 0, finder->words * sizeof(uint64_t));
}

// True if it added any.
static bool add_bits(const Finder *finder, Bits to, const uint64_t *from) {
  uint64_t added = 0;
  for (uint32_t i = 0; i < finder->words; i++) {
    added |= from[i] & ~to[i];
    to[i] |= from[i];
  }
  return added != 0;
}

static void set_live(const Finder *finder, const uint64_t *from) {
  memset(finder->live, 0, finder->words * sizeof(uint64_t));
  if (from) add_bits(finder, finder->live, from);
}

static void mark(const Finder *finder, Value value, bool is_live) {
  uint32_t bit = finder->bit_of[value] - 1;
  if (finder->bit_of[value] == 0) return;
  finder->live[bit / 64] = (finder->live[bit / 64] & ~(1ULL << bit % 64)) | (uint64_t)is_live << bit % 64;
}

static void list_live(const Finder *finder, const uint64_t *bits, Indices *list) {
  list->count = 0;
  for (uint32_t word = 0; word < finder->words; word++) {
    for (uint64_t rest = bits[word]; rest != 0; rest &= rest - 1)
      vector_push(finder->arena, list, finder->spanning.items[word * 64 + __builtin_ctzll(rest)]);
  }
}

// True if more is live at the start of a loop than the jumps to it had assumed.
static bool visit_control(Finder *finder, const Instruction *instruction, bool is_loop) {
  uint32_t label = instruction->immediate;
  IrOperation operation = instruction->operation;
  Liveness *found = finder->found;
  if (found->is_crossed[label] && operation == IR_END) list_live(finder, finder->live, &found->at_end[label]);
  if (found->is_crossed[label] && operation == (is_loop ? IR_LOOP : IR_END))
    list_live(finder, finder->live, &found->at_target[label]);
  if (operation == IR_END) {
    add_bits(finder, finder->at_end[label] = new_bits(finder), finder->live);
    finder->at_arms[label] = new_bits(finder);
    if (!is_loop || !finder->at_target[label])
      finder->at_target[label] = is_loop ? new_bits(finder) : finder->at_end[label];
  }
  if (operation == IR_ELSE) add_bits(finder, finder->at_arms[label], finder->live);
  if (operation == IR_ELSE || operation == IR_JUMP)
    set_live(finder, (operation == IR_ELSE ? finder->at_end : finder->at_target)[label]);
  if (!opens_region(operation)) return false;
  add_bits(finder, finder->live, finder->at_arms[label]);
  vector_push(finder->arena, &finder->spare, finder->at_end[label]);
  vector_push(finder->arena, &finder->spare, finder->at_arms[label]);
  return is_loop && add_bits(finder, finder->at_target[label], finder->live);
}

// False if it has to be done again, knowing more about the loops.
static bool walk_backwards(Finder *finder, const Ranges *ranges) {
  const IrCode *code = finder->code;
  uint32_t point = finder->found->points.count;
  bool is_final = true;
  for (uint32_t at = code->instructions.count; at-- > 0;) {
    const Instruction *instruction = &code->instructions.items[at];
    if (instruction->operation <= IR_JUMP) {
      const Instruction *opening = region_opening(code, ranges->of_label.items, instruction->immediate);
      is_final &= !visit_control(finder, instruction, opening->operation == IR_LOOP);
    } else if (never_continues(instruction->operation)) {
      set_live(finder, NULL);
    }
    if (instruction->operation == IR_SUSPEND)
      list_live(finder, finder->live, &finder->found->points.items[--point].live);
    for (uint32_t i = 0; i < instruction->result_count; i++) mark(finder, instruction->result + i, false);
    for (uint32_t i = 0; i < instruction->operand_count; i++) mark(finder, operands_of(code, instruction)[i], true);
  }
  return is_final;
}

Liveness find_liveness(Arena *arena, Ranges *ranges, const IrCode *code, const bool *is_chosen) {
  Liveness found = {.is_crossed = arena_array(arena, bool, code->label_count),
                    .is_spanning = arena_array(arena, bool, code->values.count),
                    .at_target = arena_array(arena, Indices, code->label_count),
                    .at_end = arena_array(arena, Indices, code->label_count)};
  Finder finder = {
      .arena = arena, .code = code, .found = &found, .bit_of = arena_array(arena, uint32_t, code->values.count)};
  find_ranges(ranges, code);
  find_cuts(arena, code, is_chosen, &found);
  find_spanning_values(&finder, ranges);
  finder.words = finder.spanning.count / 64 + 1;
  finder.live = new_bits(&finder);
  finder.at_target = arena_array(arena, Bits, code->label_count);
  finder.at_end = arena_array(arena, Bits, code->label_count);
  finder.at_arms = arena_array(arena, Bits, code->label_count);
  while (!walk_backwards(&finder, ranges)) continue;
  return found;
}
