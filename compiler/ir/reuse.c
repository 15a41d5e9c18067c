// Taking a cell apart counts each field that is kept, and then drops the cell. If the cell is unique, the two cancel
// out, and its memory can be the next cell of that size (Reinking et al., "Perceus", 2021).
//
// So the DUP of a field is held back while the code only looks at things, into each arm of a branch. When the cell's
// DROP comes, it becomes a test: the fields are only counted if the cell is shared.
#include "ir/passes.h"

enum { MOST_FIELDS = 12, MOST_SPARES = 4, MOST_DROPPED_FIELDS = 3, FURTHEST_LOOK = 200 };

// What has been loaded from a cell. A field without a value has no DUP to hold back, and only tells the cell's layout.
typedef struct {
  Value cell, value;
  uint32_t offset, layout;
} LoadedField;

// A variable with a dead cell, or 0, which has to be used or freed before its region is left.
typedef struct {
  Value variable;
  uint32_t size, depth;
} Spare;

typedef struct {
  LoadedField fields[MOST_FIELDS];
  Spare spares[MOST_SPARES];
  uint32_t field_count, spare_count;
} Held;

typedef struct Reuser {
  Builder *b;
  Replay *replay;
  Held held;
  Vector(Held) at_regions;
} Reuser;

static void count_fields(Reuser *r) {
  for (uint32_t i = 0; i < r->held.field_count; i++) {
    if (r->held.fields[i].value != NO_VALUE) ir_append_on(r->b, IR_DUP, 0, r->held.fields[i].value);
  }
  r->held.field_count = 0;
}

static Value no_spare(Builder *b) { return ir_constant(b, IR_MAYBE_CELL, 0); }

// Before control leaves all the regions from this depth inwards.
static void settle(Reuser *r, uint32_t depth) {
  count_fields(r);
  while (r->held.spare_count > 0 && r->held.spares[r->held.spare_count - 1].depth >= depth) {
    Spare spare = r->held.spares[--r->held.spare_count];
    ir_if_compared(r->b, IS_UNEQUAL, spare.variable, no_spare(r->b));
    ir_append_on(r->b, IR_FREE, spare.size, spare.variable);
    ir_move(r->b, spare.variable, no_spare(r->b));
    ir_end(r->b);
  }
}

// Gives how many instructions it has dealt with.
static uint32_t note_load(Reuser *r, const Instruction *load) {
  const IrCode *code = r->replay->code;
  uint32_t layout = (uint32_t)value_info(code, load->result)->bits;
  bool is_counted_next = load[1].operation == IR_DUP && operands_of(code, &load[1])[0] == load->result;
  replay_instruction(r->replay, load);
  if (layout == 0 || r->held.field_count == MOST_FIELDS) return 1;
  Value cell = replayed_value(r->replay, operands_of(code, load)[0]);
  if (!is_counted_next && r->held.field_count > 0 && r->held.fields[r->held.field_count - 1].cell == cell) return 1;
  r->held.fields[r->held.field_count++] = (LoadedField){
      cell, is_counted_next ? replayed_value(r->replay, load->result) : NO_VALUE, load->immediate, layout};
  return 1 + is_counted_next;
}

static bool is_size_needed_soon(const IrCode *code, const Instruction *from, uint32_t size) {
  uint32_t depth = 0;
  for (const Instruction *next = from; next < from + FURTHEST_LOOK && next < &vector_last(&code->instructions);
       next++) {
    if (next->operation == IR_NEW && next->immediate == size) return true;
    if (depth == 0 && never_continues(next->operation)) break;
    depth += opens_region(next->operation) - (next->operation == IR_END && depth > 0);
  }
  return false;
}

// Takes the cell's own fields out of those held, by their position in it. Theirs stay held, and any others are counted.
static void take_fields(Reuser *r, Value cell, Value *kept, uint32_t references) {
  Held before = r->held;
  r->held.field_count = 0;
  for (const LoadedField *field = before.fields; field < before.fields + before.field_count; field++) {
    uint32_t index = (field->offset - CELL_FIELDS_OFFSET) / sizeof(uint32_t);
    bool is_below_kept = false;
    for (uint32_t i = 0; i < references; i++) is_below_kept |= kept[i] == field->cell;
    if (is_below_kept)
      r->held.fields[r->held.field_count++] = *field;
    else if (field->value != NO_VALUE && field->cell == cell && kept[index] == NO_VALUE)
      kept[index] = field->value;
    else if (field->value != NO_VALUE)
      ir_append_on(r->b, IR_DUP, 0, field->value);
  }
}

static void take_apart(Reuser *r, Value cell, CellLayout layout, bool keeps_spare) {
  Builder *b = r->b;
  Value kept[MOST_FIELDS + MOST_DROPPED_FIELDS] = {0};
  take_fields(r, cell, kept, layout.references);
  Value spare = keeps_spare ? ir_value(b, IR_MAYBE_CELL, VALUE_VARIABLE, 0) : NO_VALUE;
  ir_if(b, ir_compute(b, IR_IS_SHARED, 0, IR_BYTE, &cell, 1));
  for (uint32_t i = 0; i < layout.references; i++) {
    if (kept[i] != NO_VALUE) ir_append_on(b, IR_DUP, 0, kept[i]);
  }
  ir_append_on(b, IR_DROP, KNOWN, cell);
  if (keeps_spare) ir_move(b, spare, no_spare(b));
  ir_else(b);
  for (uint32_t i = 0; i < layout.references; i++) {
    uint32_t offset = CELL_FIELDS_OFFSET + i * (uint32_t)sizeof(uint32_t);
    if (kept[i] == NO_VALUE) ir_append_on(b, IR_DROP, 0, ir_compute(b, IR_LOAD, offset, IR_MAYBE_CELL, &cell, 1));
  }
  if (keeps_spare)
    ir_move(b, spare, cell);
  else
    ir_append_on(b, IR_FREE, layout.size, cell);
  ir_end(b);
  if (keeps_spare) r->held.spares[r->held.spare_count++] = (Spare){spare, layout.size, b->regions.count};
}

// False if it is to be an ordinary drop.
static bool improve_drop(Reuser *r, const Instruction *drop) {
  Value cell = replayed_operands(r->replay, drop)[0];
  CellLayout layout = {.kind = CELL_SEQUENCE};
  uint32_t kept = 0;
  for (LoadedField *field = r->held.fields; field < r->held.fields + r->held.field_count; field++) {
    if (field->value == cell) {
      field->value = NO_VALUE;
      return true;
    }
    if (field->cell == cell) layout = layout_numbered(r->b->module, field->layout);
    kept += field->cell == cell && field->value != NO_VALUE;
  }
  if (layout.kind != CELL_PLAIN || layout.size > LARGEST_SMALL_CELL || layout.references > kept + MOST_DROPPED_FIELDS)
    return false;
  bool keeps_spare = r->held.spare_count < MOST_SPARES && is_size_needed_soon(r->replay->code, drop, layout.size);
  if (kept == 0 && layout.references > 0 && !keeps_spare) return false;
  take_apart(r, cell, layout, keeps_spare);
  return true;
}

// On another way through the regions around this point the spare is not used, so its variable has to tell.
static bool allocate_from_spare(Reuser *r, const Instruction *allocation) {
  uint32_t index = r->held.spare_count;
  while (index > 0 && r->held.spares[index - 1].size != allocation->immediate) index--;
  if (index == 0) return false;
  Value operands[] = {replayed_operands(r->replay, allocation)[0], r->held.spares[index - 1].variable};
  define_results(r->replay, allocation, ir_compute(r->b, IR_NEW, allocation->immediate, IR_CELL, operands, 2));
  ir_move(r->b, operands[1], no_spare(r->b));
  for (; index < r->held.spare_count; index++) r->held.spares[index - 1] = r->held.spares[index];
  r->held.spare_count--;
  return true;
}

// What is held carries on past the end of a region only if this is the one way there.
static void end_region(Reuser *r, const Instruction *end) {
  Builder *b = r->b;
  bool is_only_way = !vector_last(&b->regions).is_end_reached;
  if (!is_only_way) settle(r, b->regions.count);
  replay_instruction(r->replay, end);
  Held at_start = vector_pop(&r->at_regions);
  if (!is_only_way) r->held = at_start;
  if (!is_only_way) r->held.field_count = 0;
  for (Spare *spare = r->held.spares; spare < r->held.spares + r->held.spare_count; spare++)
    spare->depth -= spare->depth > b->regions.count;
}

static void follow_control(Reuser *r, const Instruction *instruction) {
  Builder *b = r->b;
  IrOperation operation = instruction->operation;
  if (operation == IR_END) {
    end_region(r, instruction);
    return;
  }
  if (operation == IR_LOOP) settle(r, 0);
  if (operation == IR_ELSE) settle(r, b->regions.count);
  if (operation == IR_JUMP) settle(r, b->region_of_label.items[r->replay->labels.items[instruction->immediate]] + 1);
  if (opens_region(operation)) vector_push(b->arena, &r->at_regions, r->held);
  replay_instruction(r->replay, instruction);
  if (operation == IR_ELSE) r->held = vector_last(&r->at_regions);
}

// These neither free a cell nor look at its count.
static bool only_looks(const IrCode *code, const Instruction *instruction) {
  IrOperation operation = instruction->operation;
  if (operation == IR_MOVE) return !is_counted(value_info(code, instruction->result)->type);
  return (operation >= IR_PRIMITIVE && operation <= IR_LOAD) || operation == IR_DUP || operation == IR_UNREACHABLE;
}

static void follow_plain(Reuser *r, const Instruction *instruction) {
  IrOperation operation = instruction->operation;
  if (operation == IR_DROP && improve_drop(r, instruction)) return;
  if (!only_looks(r->replay->code, instruction)) count_fields(r);
  if (operation == IR_RETURN || is_tail_call(operation)) settle(r, 0);
  if (operation != IR_NEW || !allocate_from_spare(r, instruction)) replay_instruction(r->replay, instruction);
}

static bool takes_cells_apart(const IrCode *code) {
  vector_for (load, &code->instructions) {
    if (load->operation == IR_LOAD && value_info(code, load->result)->bits != 0) return has_operation(code, IR_DROP);
  }
  return false;
}

bool reuse_cells(Pipeline *pipeline, IrFunction *function, const IrCode *code) {
  if (!takes_cells_apart(code)) return false;
  if (!pipeline->reuser) pipeline->reuser = arena_new(pipeline->module->arena, Reuser);
  Reuser *r = pipeline->reuser;
  r->b = &pipeline->builder;
  r->replay = start_rebuilding(pipeline, function, code);
  r->held = (Held){0};
  for (uint32_t at = 0; at < code->instructions.count; at++) {
    const Instruction *instruction = &code->instructions.items[at];
    if (instruction->operation <= IR_JUMP)
      follow_control(r, instruction);
    else if (instruction->operation == IR_LOAD)
      at += note_load(r, instruction) - 1;
    else
      follow_plain(r, instruction);
  }
  return true;
}
