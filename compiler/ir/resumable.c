// Makes two functions of one that can be suspended. In the first, which is called as any other, a SUSPEND saves the
// live values in a frame and returns. The second is given such a frame, and carries on from where it was made.
//
// WebAssembly cannot jump into a region, only to the end of one. So in the second, each block and branch around a
// SUSPEND is flattened into blocks that all open at the top. Loops stay, and each passes control on from its head.
#include "ir/lower_effects.h"

// The fields of a frame.
enum { FRAME_NEXT, FRAME_SLOT, FRAME_VALUES };
// The parameter of the second function.
enum { FRAME = 1 };

typedef struct {
  Lowerer *l;
  Builder *b;
  Arena *arena;
  const IrFunction *original;
  const Instruction *instructions;
  IrFunction *resumption;
  Liveness found;
  const Extent *extents;
  Constructor *frames; // by point
  Replay *replay;
  uint32_t next_point;
  // In the second function:
  Value point;       // one more than the point that control is on its way to; zero once it is there
  IrLabel *label_at; // by cut
} Splitter;

// The point stands where each frame has it whatever its shape: in the tag.
static void lay_out_frames(Splitter *s) {
  s->frames = arena_array(s->arena, Constructor, s->found.points.count);
  for (uint32_t i = 0; i < s->found.points.count; i++) {
    IrTypes types = {0};
    vector_push(s->arena, &types, IR_MAYBE_CELL);
    vector_push(s->arena, &types, IR_MAYBE_CELL);
    vector_for (value, &s->found.points.items[i].live)
      vector_push(s->arena, &types, value_info(&s->original->code, *value)->type);
    s->frames[i].storage = (Storage){.count = types.count, .types = types.items};
  }
  arrange_alike(s->l, s->frames, s->found.points.count);
}

static Storage values_in(const Constructor *frame) {
  const Storage *whole = &frame->storage;
  return (Storage){.count = whole->count - FRAME_VALUES,
                   .types = whole->types + FRAME_VALUES,
                   .offsets = whole->offsets + FRAME_VALUES};
}

static void fill_frame(Splitter *s, uint32_t point, Value frame) {
  Storage values = values_in(&s->frames[point]);
  vector_for (value, &s->found.points.items[point].live) push(s->l, replayed_value(s->replay, *value));
  store_top(s->l, frame, NO_VALUE, &values);
  append_frame(s->l, frame);
}

static void save_in_new_frame(Splitter *s, uint32_t point) {
  Lowerer *l = s->l;
  Value frame = new_cell(l, &s->frames[point]);
  ir_store(s->b, frame, FRAME_SLOT_OFFSET, slot_as_immediate(l, s->resumption));
  fill_frame(s, point, frame);
}

// The frame that the second function was given is kept for this, and is only freed when it returns.
static void save_in_same_frame(Splitter *s, uint32_t point) {
  if (s->found.points.count > 1) ir_store(s->b, FRAME, CELL_TAG_OFFSET, word_constant(s->l, s->frames[point].header));
  fill_frame(s, point, FRAME);
}

static void restore_frame(Splitter *s, uint32_t point) {
  Lowerer *l = s->l;
  const Indices *live = &s->found.points.items[point].live;
  Storage values = values_in(&s->frames[point]);
  push_loads(l, IR_TAKE, FRAME, NO_VALUE, &values);
  l->stack.count -= live->count;
  for (uint32_t i = 0; i < live->count; i++)
    ir_move(s->b, replayed_value(s->replay, live->items[i]), *stack_at(l, height(l) + i));
  ir_move(s->b, s->point, word_constant(l, 0));
}

static void build_first(Splitter *s, IrFunction *function) {
  s->replay = start_rebuilding(s->l->module->pipeline, s->original, &s->original->code);
  uint32_t point = 0;
  vector_for (instruction, &s->original->code.instructions) {
    if (instruction->operation != IR_SUSPEND) {
      replay_instruction(s->replay, instruction);
      continue;
    }
    save_in_new_frame(s, point++);
    return_dummies(s->l, function);
  }
  keep_code(s->l->module->pipeline, function);
}

// The results go to the next frame through the control block, unless they are dummies.
static void pass_on_results(Splitter *s, const Instruction *instruction) {
  Lowerer *l = s->l;
  const Value *operands = replayed_operands(s->replay, instruction);
  uint32_t count = s->original->results.count;
  ir_append_on(s->b, IR_FREE, s->frames[0].storage.size, FRAME);
  if (instruction->operation != IR_RETURN) push_run(l, replay_without_tail(s->replay, instruction, operands), count);
  for (uint32_t i = 0; instruction->operation == IR_RETURN && i < count; i++) push(l, operands[i]);
  if (count > 0) {
    ir_if(s->b, has_status(l, RUNNING));
    send_scalars(l, &s->original->results);
    ir_end(s->b);
  }
  ir_return(s->b, NULL, 0);
}

// A value that spans a cut lives in a variable, since each side may be entered without the other.
static void replay_plain(Splitter *s, const Instruction *instruction) {
  if (instruction->operation == IR_RETURN || is_tail_call(instruction->operation)) {
    pass_on_results(s, instruction);
    return;
  }
  uint32_t base = height(s->l);
  for (uint32_t i = 0; i < instruction->result_count; i++) push(s->l, s->replay->values.items[instruction->result + i]);
  replay_instruction(s->replay, instruction);
  for (uint32_t i = 0; i < instruction->result_count; i++) {
    Value *now = &s->replay->values.items[instruction->result + i];
    Value variable = *stack_at(s->l, base + i);
    if (!s->found.is_spanning[instruction->result + i] || *now == variable) continue;
    ir_move(s->b, variable, *now);
    *now = variable;
  }
  s->l->stack.count = base;
}

static uint32_t end_of(const Splitter *s, uint32_t at) { return s->extents[s->instructions[at].immediate].end - 1; }
static bool is_inner_loop(const Splitter *s, uint32_t at) {
  return s->instructions[at].operation == IR_LOOP && is_cut(&s->found, &s->instructions[at]);
}

// Each cut that control can come to from elsewhere is the end of a block.
static void open_blocks(Splitter *s, uint32_t from, uint32_t to) {
  Indices cuts = {0};
  for (uint32_t at = from; at < to; at = is_inner_loop(s, at) ? end_of(s, at) + 1 : at + 1) {
    IrOperation operation = s->instructions[at].operation;
    if (is_cut(&s->found, &s->instructions[at]) && operation != IR_BLOCK && operation != IR_IF)
      vector_push(s->arena, &cuts, at);
  }
  while (cuts.count > 0) {
    uint32_t at = vector_pop(&cuts);
    s->label_at[at] = ir_block(s->b);
    if (s->instructions[at].operation == IR_END)
      s->replay->labels.items[s->instructions[at].immediate] = s->label_at[at];
  }
}

// Jumps to the label of the case that the selector is. The last label takes all others.
static void jump_by(Splitter *s, Value selector, const Value *cases, const Indices *labels) {
  Lowerer *l = s->l;
  uint32_t base = height(l);
  push(l, selector);
  for (uint32_t i = 0; i + 1 < labels->count; i++) push(l, cases[i]);
  if (labels->count > 1) ir_open(s->b, IR_SWITCH, stack_at(l, base), labels->count);
  l->stack.count = base;
  for (uint32_t i = 0; i < labels->count; i++) {
    if (i > 0) ir_else(s->b);
    ir_jump(s->b, labels->items[i]);
  }
  if (labels->count > 1) ir_end(s->b);
}

static void jump_towards_point(Splitter *s, uint32_t from, uint32_t to) {
  Indices labels = {0};
  Indices cases = {0};
  bool is_one_way = true;
  uint32_t point = s->next_point;
  for (uint32_t at = from; at < to; at++) {
    uint32_t end = is_inner_loop(s, at) ? end_of(s, at) : at;
    for (; point < s->found.points.count && s->found.points.items[point].at <= end; point++) {
      vector_push(s->arena, &labels, s->label_at[at]);
      vector_push(s->arena, &cases, word_constant(s->l, point + 1));
      is_one_way &= s->label_at[at] == labels.items[0];
    }
    at = end;
  }
  if (is_one_way && labels.count > 1) labels.count = 1;
  jump_by(s, s->point, cases.items, &labels);
}

static void flatten_branch(Splitter *s, uint32_t at) {
  const Instruction *branch = &s->instructions[at];
  const Value *operands = replayed_operands(s->replay, branch);
  Indices labels = {0};
  vector_push(s->arena, &labels, s->label_at[at]);
  for (uint32_t inner = at + 1; inner < end_of(s, at);
       inner = opens_region(s->instructions[inner].operation) ? end_of(s, inner) + 1 : inner + 1) {
    if (s->instructions[inner].operation == IR_ELSE) vector_push(s->arena, &labels, s->label_at[inner]);
  }
  if (branch->operation == IR_IF) {
    ir_jump_if(s->b, ir_not(s->b, operands[0]), vector_last(&labels));
    return;
  }
  jump_by(s, operands[0], operands + 1, &labels);
  ir_end(s->b);
}

static void build_level(Splitter *s, uint32_t from, uint32_t to);

// Gives the position after what it has dealt with.
static uint32_t flatten_cut(Splitter *s, uint32_t at) {
  const Instruction *cut = &s->instructions[at];
  if (cut->operation == IR_IF || cut->operation == IR_SWITCH) flatten_branch(s, at);
  if (cut->operation <= IR_SWITCH && cut->operation != IR_LOOP) return at + 1;
  if (cut->operation == IR_ELSE) ir_jump(s->b, s->replay->labels.items[cut->immediate]);
  if (cut->operation == IR_SUSPEND) {
    save_in_same_frame(s, s->next_point);
    ir_return(s->b, NULL, 0);
  }
  ir_end(s->b);
  if (cut->operation == IR_SUSPEND) restore_frame(s, s->next_point++);
  if (cut->operation != IR_LOOP) return at + 1;
  s->replay->labels.items[cut->immediate] = ir_loop(s->b);
  build_level(s, at + 1, end_of(s, at));
  ir_end(s->b);
  return end_of(s, at) + 1;
}

// The code of the function or of one loop.
static void build_level(Splitter *s, uint32_t from, uint32_t to) {
  open_blocks(s, from, to);
  if (from > 0) ir_if(s->b, s->point);
  jump_towards_point(s, from, to);
  if (from > 0) ir_end(s->b);
  for (uint32_t at = from; at < to;) {
    if (is_cut(&s->found, &s->instructions[at]))
      at = flatten_cut(s, at);
    else
      replay_plain(s, &s->instructions[at++]);
  }
}

// On its way through the head of a loop, control seems to need what the loop does. So that has to be something.
static void start_variables(Splitter *s) {
  Lowerer *l = s->l;
  const IrCode *code = &s->original->code;
  bool *is_in_loop = arena_array(s->arena, bool, code->values.count);
  vector_for (instruction, &code->instructions) {
    if (instruction->operation != IR_LOOP) continue;
    vector_for (value, &s->found.at_target[instruction->immediate]) is_in_loop[*value] = true;
  }
  for (Value value = 1; value < code->values.count; value++) {
    IrType type = value_info(code, value)->type;
    if (!s->found.is_spanning[value]) continue;
    s->replay->values.items[value] =
        ir_value(s->b, is_in_loop[value] && is_counted(type) ? IR_MAYBE_CELL : type, VALUE_VARIABLE, 0);
    if (is_in_loop[value])
      ir_move(s->b, s->replay->values.items[value], is_counted(type) ? no_cell(l) : ir_constant(s->b, type, 0));
  }
}

static void build_second(Splitter *s) {
  ir_start(s->b, s->resumption);
  start_replay(s->replay, s->b, s->original, &s->original->code);
  s->label_at = arena_array(s->arena, IrLabel, s->original->code.instructions.count);
  s->point = ir_value(s->b, IR_WORD, VALUE_VARIABLE, 0);
  Value header = s->found.points.count > 1 ? load_word(s->l, FRAME, CELL_TAG_OFFSET) : word_constant(s->l, 1);
  ir_move(s->b, s->point, ir_primitive(s->b, PRIMITIVE_I32_AND, header, word_constant(s->l, UINT16_MAX)));
  start_variables(s);
  build_level(s, 0, s->original->code.instructions.count);
  ir_unreachable(s->b);
  keep_code(s->l->module->pipeline, s->resumption);
}

void split_resumable(Lowerer *l, IrFunction *function) {
  Arena scratch = {0};
  IrFunction original = *function;
  function->code = (IrCode){0};
  Ranges ranges = {.arena = &scratch};
  Splitter s = {
      .l = l, .b = l->b, .arena = &scratch, .original = &original, .instructions = original.code.instructions.items};
  s.found = find_liveness(&scratch, &ranges, &original.code, NULL);
  s.extents = ranges.of_label.items;
  s.resumption = declare_function(l, function->name, function->span);
  function->heat = s.resumption->heat = HOT;
  s.resumption->is_provisional = function->is_provisional;
  s.resumption->handles_closures = function->handles_closures;
  add_parameter(l, s.resumption, IR_CELL);
  s.resumption->is_fusible = true;
  if (s.found.points.count > LIMIT_VARIANTS)
    report(l->module->diagnostics, ERROR_LIMIT, function->span,
           "this function can be suspended at more than the limit of %d places", LIMIT_VARIANTS);
  lay_out_frames(&s);
  l->stack.count = 0;
  build_first(&s, function);
  build_second(&s);
  arena_free(&scratch);
}
