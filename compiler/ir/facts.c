// A table of facts, each with the place and the time at which it was learnt.
//
// Value semantics make aliasing simple: a cell that this function holds is only changed by this function, through a
// reference that is unique. The exception is an address into a cell, which a `mut` borrow may take.
#include "ir/facts.h"

enum { LONGEST_SEARCH = 12 };

void start_facts(Facts *f, Builder *b, uint32_t label_count) {
  f->b = b;
  f->facts.count = f->histories.count = 0;
  f->segment = f->any_stored = f->any_shared = f->any_replaced = 0;
  f->now = 1;
  memset(f->buckets, 0, sizeof f->buckets);
  memset(f->stored, 0, sizeof f->stored);
  vector_reset(b->arena, &f->segments, 1);
  vector_reset(b->arena, &f->path, 1);
  vector_reset(b->arena, &f->ranges, 1);
  vector_reset(b->arena, &f->arrivals, label_count);
  vector_reset(b->arena, &f->branches, label_count);
  start_segment(f, 0);
}

void start_segment(Facts *f, uint32_t parent) {
  vector_push(f->b->arena, &f->segments, (Segment){parent, f->segments.items[parent].depth + 1});
  vector_push(f->b->arena, &f->path, 0);
  const Segment *segments = f->segments.items;
  uint32_t valid = segments[f->segment].depth;
  f->segment = f->segments.count - 1;
  for (uint32_t at = f->segment; segments[at].depth > valid || f->path.items[segments[at].depth] != at;
       at = segments[at].parent)
    f->path.items[segments[at].depth] = at;
}

static bool is_sure_to_have_run(const Facts *f, uint32_t segment) {
  uint32_t depth = f->segments.items[segment].depth;
  return depth <= f->segments.items[f->segment].depth && f->path.items[depth] == segment;
}

void arrive_at(Facts *f, IrLabel label) {
  uint32_t *common = &f->arrivals.items[label];
  if (*common == 0) *common = f->segment;
  while (!is_sure_to_have_run(f, *common)) *common = f->segments.items[*common].parent;
}

History *history_of(Facts *f, Value value) {
  while (f->histories.count <= value) vector_push(f->b->arena, &f->histories, (History){0});
  return &f->histories.items[value];
}

static uint32_t *bucket_of(Facts *f, FactKey key) {
  uint64_t hash =
      ((identity_of(&f->b->code, key.left) * 31 + identity_of(&f->b->code, key.right)) * 31 + key.immediate) * 31;
  return &f->buckets[(uint32_t)(hash + key.operation) % FACT_BUCKETS];
}

void remember(Facts *f, FactKey key, uint32_t answer) {
  uint32_t *bucket = bucket_of(f, key);
  vector_push(f->b->arena, &f->facts, (Fact){key, answer, ++f->now, f->segment, *bucket});
  *bucket = f->facts.count;
}

// Two accesses can only meet if they are to the same field of an element or a cell, and of the same type.
static uint32_t *stores_to(Facts *f, uint32_t offset, IrType type) {
  return &f->stored[(offset + class_of(type) * 13) % MEMORY_CLASSES];
}

static uint32_t later(uint32_t a, uint32_t b) { return a > b ? a : b; }

static uint32_t latest_change(Facts *f, FactKey key) {
  History subject = *history_of(f, key.left);
  if (subject.is_lent) return 0;
  if (key.operation == IR_RESERVE) return later(later(subject.assigned, subject.resized), subject.shared);
  if (key.operation == IR_LENGTH) return later(subject.assigned, subject.resized);
  if (key.operation == IR_UNSHARE) return later(subject.assigned, subject.shared);
  if (key.operation != IR_LOAD && key.operation != IR_UNSHARE_FIELD) return subject.assigned;
  uint32_t stored = later(subject.assigned, later(f->any_stored, *stores_to(f, key.immediate, key.type)));
  return later(stored, key.operation == IR_UNSHARE_FIELD ? f->any_shared : is_counted(key.type) ? f->any_replaced : 0);
}

uint32_t recall(Facts *f, FactKey key) {
  uint32_t next = *bucket_of(f, key);
  for (uint32_t tries = 0; next > 0 && tries < LONGEST_SEARCH; tries++) {
    const Fact *fact = &f->facts.items[next - 1];
    next = fact->older;
    if (fact->key.operation == key.operation && fact->key.immediate == key.immediate && fact->key.type == key.type &&
        is_same_value(&f->b->code, fact->key.left, key.left) &&
        is_same_value(&f->b->code, fact->key.right, key.right) && is_sure_to_have_run(f, fact->segment))
      return fact->time > latest_change(f, key) ? fact->answer : 0;
  }
  return 0;
}

static void note_sharing(Facts *f, const IrCode *code, Value written, Value built) {
  if (!is_counted(value_info(code, written)->type) || is_static(code, written) || history_of(f, built)->is_lent) return;
  f->any_shared = history_of(f, built)->shared = f->now;
}

// A callee may keep what it is lent.
static void note_call(Facts *f, const IrCode *code, const Instruction *call, const Value *operands) {
  if (f->has_addresses) f->any_stored = f->now;
  for (uint32_t i = 0; i < call->operand_count; i++) {
    if (!consumes(f->b->module, call, i)) note_sharing(f, code, operands_of(code, call)[i], operands[i]);
  }
}

static void note_access(Facts *f, const IrCode *code, const Instruction *access) {
  const Value *written = operands_of(code, access);
  IrType type =
      value_info(code, access->operation == IR_STORE ? written[access->operand_count - 1] : access->result)->type;
  if (!is_counted(value_info(code, written[0])->type))
    f->any_stored = f->has_addresses ? f->now : f->any_stored;
  else if (access->operation == IR_UNSHARE_FIELD)
    f->any_replaced = f->now;
  else
    *stores_to(f, access->immediate, type) = f->now;
}

void note_changes(Facts *f, const IrCode *code, const Instruction *instruction, const Value *operands, Value result) {
  IrOperation operation = instruction->operation;
  f->now++;
  if (operation == IR_MOVE && result != operands[0]) history_of(f, result)->assigned = f->now;
  if (operation == IR_SET_LENGTH) history_of(f, operands[0])->resized = f->now;
  if (operation == IR_DUP) note_sharing(f, code, operands_of(code, instruction)[0], operands[0]);
  if (operation == IR_STORE || operation == IR_TAKE || operation == IR_UNSHARE_FIELD) note_access(f, code, instruction);
  if (is_any_call(operation)) note_call(f, code, instruction, operands);
  if (operation == IR_DROP && f->has_addresses && f->b->module->has_finalised_cells) f->any_stored = f->now;
}
