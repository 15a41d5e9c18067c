// An engine starts a function in code that is quick to make, and only switches to better code at its next call. So a
// long loop in a function that is seldom called would stay slow. This makes such a loop a function of its own, which
// calls itself afresh after ever more turns.
#include "ir/facts.h"

// Past these, finding and passing the live values would cost more than it saves.
enum { LONGEST_OUTLINING_FUNCTION = 20000, MOST_PASSED_VALUES = 200 };
// The turn that makes the first fresh call. The count doubles each time, and when it wraps round to 0 it means 2^32.
enum { SLOW_TURNS = 2, QUICK_TURNS = 1024 };
// A loop round a `match` spends much of its time on counting and on the engine's own test of the stack. One that is no
// longer than this takes two turns for each of those.
enum { LONGEST_DOUBLED = 400 };
// The ways out of a loop, besides a jump to a label.
enum { BY_RETURN = UINT32_MAX };

typedef struct {
  uint32_t start, end; // the indices of its first and last instructions
  IrFunction *function;
  Indices inputs, outputs, exits;
  bool returns, is_nested, has_switch;
  bool is_slow; // it has a call or another loop in it
} Loop;

typedef struct {
  Arena *arena;
  Pipeline *pipeline;
  Builder *b;
  const IrFunction *original;
  const IrCode *code;
  Liveness live;
  Replay *replay;
  bool *is_natural;
  uint32_t *mentioned_in, *assigned_in, *unshared_in; // by value: the end of the latest loop that does
  Indices operands;
} Outliner;

static bool contains(const Indices *list, uint32_t item) {
  vector_for (each, list) {
    if (*each == item) return true;
  }
  return false;
}

static void add_once(Arena *arena, Indices *list, uint32_t item) {
  if (!contains(list, item)) vector_push(arena, list, item);
}

static IrType type_of(const Outliner *o, Value value) { return value_info(o->code, value)->type; }
static uint32_t label_of(const Outliner *o, const Loop *loop) {
  return o->code->instructions.items[loop->start].immediate;
}

static const Indices *live_after(const Outliner *o, const Loop *loop, uint32_t exit) {
  return exit == label_of(o, loop) ? &o->live.at_end[exit] : &o->live.at_target[exit];
}

static bool leaves(const Outliner *o, const Instruction *instruction, const Loop *loop) {
  uint32_t label = instruction->immediate;
  return instruction->operation == IR_JUMP && o->live.is_crossed[label] && label != label_of(o, loop);
}

// False if it cannot move: a tail call in it has to leave the function that it was written in.
static bool survey_loop(Outliner *o, Loop *loop) {
  for (uint32_t at = loop->start; at < loop->end; at++) {
    const Instruction *instruction = &o->code->instructions.items[at];
    if (is_tail_call(instruction->operation)) return false;
    if (leaves(o, instruction, loop)) add_once(o->arena, &loop->exits, instruction->immediate);
    if (instruction->operation == IR_RETURN) loop->returns = true;
    loop->is_nested |= instruction->operation == IR_LOOP && at > loop->start;
    loop->has_switch |= instruction->operation == IR_SWITCH;
    loop->is_slow |= loop->is_nested || is_any_call(instruction->operation);
    if (instruction->operation == IR_UNSHARE || instruction->operation == IR_RESERVE)
      o->unshared_in[operands_of(o->code, instruction)[0]] = loop->end;
    if (instruction->operation == IR_MOVE)
      o->mentioned_in[instruction->result] = o->assigned_in[instruction->result] = loop->end;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
      o->mentioned_in[operands_of(o->code, instruction)[i]] = loop->end;
  }
  vector_push(o->arena, &loop->exits, label_of(o, loop));
  vector_for (value, &o->live.at_target[label_of(o, loop)]) {
    if (o->mentioned_in[*value] == loop->end) vector_push(o->arena, &loop->inputs, *value);
  }
  vector_for (exit, &loop->exits) {
    vector_for (value, live_after(o, loop, *exit)) {
      if (o->assigned_in[*value] == loop->end) add_once(o->arena, &loop->outputs, *value);
    }
  }
  return loop->inputs.count + loop->outputs.count + o->original->results.count <= MOST_PASSED_VALUES;
}

static void add_result(Outliner *o, IrFunction *function, IrType type) {
  vector_push(o->b->arena, &function->results, is_counted(type) ? IR_MAYBE_CELL : type);
}

// It takes the inputs and a number of turns. It gives the number of the exit, the outputs, and what a `return` carries.
static void declare_loop(Outliner *o, Loop *loop) {
  IrFunction *function = loop->function = add_function(o->pipeline->module, o->original->name, o->original->span);
  function->has_been_improved = function->is_outlined = true;
  function->heat = HOT;
  function->is_lone_loop = o->original->heat == COLD && !loop->is_nested;
  vector_for (input, &loop->inputs)
    vector_push(o->b->arena, &function->parameters,
                (IrParameter){type_of(o, *input), o->assigned_in[*input] != loop->end, o->is_natural[*input]});
  vector_push(o->b->arena, &function->parameters, (IrParameter){.type = IR_WORD});
  add_result(o, function, IR_WORD);
  vector_for (output, &loop->outputs) add_result(o, function, type_of(o, *output));
  for (uint32_t i = 0; loop->returns && i < o->original->results.count; i++)
    add_result(o, function, o->original->results.items[i]);
}

static void leave_loop(Outliner *o, const Loop *loop, uint32_t exit, const Value *returned) {
  const IrTypes *types = &loop->function->results;
  uint32_t number = 0;
  while (number < loop->exits.count && loop->exits.items[number] != exit) number++;
  o->operands.count = 0;
  for (uint32_t i = 0; i < types->count; i++) {
    Value value =
        ir_constant(o->b, types->items[i], i == 0 ? number : is_counted(types->items[i]) * CELL_IMMEDIATE_BIT);
    bool is_output = i > 0 && i <= loop->outputs.count;
    if (is_output && !returned && contains(live_after(o, loop, exit), loop->outputs.items[i - 1]))
      value = replayed_value(o->replay, loop->outputs.items[i - 1]);
    if (i > loop->outputs.count && returned) value = returned[i - 1 - loop->outputs.count];
    vector_push(o->arena, &o->operands, value);
  }
  ir_return(o->b, o->operands.items, types->count);
}

static Value call_loop(Outliner *o, const Loop *loop, IrOperation operation, Value turns) {
  o->operands.count = 0;
  vector_for (input, &loop->inputs) vector_push(o->arena, &o->operands, replayed_value(o->replay, *input));
  vector_push(o->arena, &o->operands, turns);
  // The loop keeps its own origins, so its call must not show in a call stack.
  o->b->origin = 0;
  return ir_call_directly(o->b, operation, loop->function, o->operands.items);
}

static void open_counted_loop(Outliner *o, const Loop *loop) {
  Builder *b = o->b;
  Value turns = loop->inputs.count + 1;
  Value left = ir_variable(b, IR_WORD, turns);
  replay_instruction(o->replay, &o->code->instructions.items[loop->start]);
  Value fewer = ir_add_word(b, left, -1);
  ir_move(b, left, fewer);
  ir_if(b, ir_not(b, fewer));
  call_loop(o, loop, IR_TAIL_CALL, ir_primitive(b, PRIMITIVE_I32_ADD, turns, turns));
  ir_end(b);
}

// In code that runs once, a copy that turns out needless costs no more than making the array did. So an array that the
// loop may change is made unique beforehand, and the loop need not ask.
static void start_variable(Outliner *o, const Loop *loop, Value input, Value parameter) {
  bool is_changed =
      o->unshared_in[input] == loop->end && o->assigned_in[input] == loop->end && type_of(o, input) == IR_CELL;
  if (is_changed && o->original->heat == COLD) parameter = ir_unshare(o->b, parameter);
  ir_move(o->b, replayed_value(o->replay, input), parameter);
}

static void write_turn(Outliner *o, const Loop *loop) {
  for (uint32_t at = loop->start + 1; at < loop->end; at++) {
    const Instruction *instruction = &o->code->instructions.items[at];
    if (instruction->operation == IR_RETURN)
      leave_loop(o, loop, BY_RETURN, replayed_operands(o->replay, instruction));
    else if (leaves(o, instruction, loop))
      leave_loop(o, loop, instruction->immediate, NULL);
    else
      replay_instruction(o->replay, instruction);
  }
  leave_loop(o, loop, label_of(o, loop), NULL);
}

static void write_extra_turn(Outliner *o, const Loop *loop) {
  IrLabel again = o->replay->labels.items[label_of(o, loop)];
  open_turn(o->replay, &o->code->instructions.items[loop->start]);
  write_turn(o, loop);
  ir_end(o->b);
  o->replay->labels.items[label_of(o, loop)] = again;
}

static void build_loop(Outliner *o, const Loop *loop) {
  ir_start(o->b, loop->function);
  start_replay(o->replay, o->b, o->original, o->code);
  for (uint32_t i = 0; i < loop->inputs.count; i++) {
    Value input = loop->inputs.items[i];
    if (o->assigned_in[input] == loop->end)
      start_variable(o, loop, input, i + 1);
    else
      o->replay->values.items[input] = i + 1;
  }
  open_counted_loop(o, loop);
  if (loop->has_switch && !loop->is_nested && loop->end - loop->start <= LONGEST_DOUBLED) write_extra_turn(o, loop);
  write_turn(o, loop);
  ir_end(o->b);
  keep_code(o->pipeline, loop->function);
}

// The last exit is the loop's own end.
static void replace_loop(Outliner *o, const Loop *loop) {
  Value first = call_loop(o, loop, IR_CALL, ir_constant(o->b, IR_WORD, loop->is_slow ? SLOW_TURNS : QUICK_TURNS));
  if (loop->returns) {
    ir_if_word(o->b, first, loop->exits.count);
    o->operands.count = 0;
    for (uint32_t i = 0; i < o->original->results.count; i++)
      vector_push(o->arena, &o->operands, first + 1 + loop->outputs.count + i);
    ir_return(o->b, o->operands.items, o->operands.count);
    ir_end(o->b);
  }
  for (uint32_t number = 0; number < loop->exits.count; number++) {
    bool jumps = number + 1 < loop->exits.count;
    if (jumps) ir_if_word(o->b, first, number);
    for (uint32_t i = 0; i < loop->outputs.count; i++) {
      if (contains(live_after(o, loop, loop->exits.items[number]), loop->outputs.items[i]))
        ir_move(o->b, replayed_value(o->replay, loop->outputs.items[i]), first + 1 + i);
    }
    if (jumps) ir_jump(o->b, o->replay->labels.items[loop->exits.items[number]]);
    if (jumps) ir_end(o->b);
  }
}

typedef Vector(Loop) Loops;

static Loops find_outermost_loops(Outliner *o, Ranges *ranges) {
  Loops loops = {0};
  bool *is_chosen = arena_array(o->arena, bool, o->code->label_count);
  find_ranges(ranges, o->code);
  for (uint32_t at = 0; at < o->code->instructions.count; at++) {
    const Instruction *instruction = &o->code->instructions.items[at];
    if (instruction->operation != IR_LOOP) continue;
    is_chosen[instruction->immediate] = true;
    vector_push(o->arena, &loops, (Loop){.start = at, .end = ranges->of_label.items[instruction->immediate].end - 1});
    at = vector_last(&loops).end;
  }
  o->live = find_liveness(o->arena, ranges, o->code, is_chosen);
  return loops;
}

static void rebuild_around(Outliner *o, const Loops *loops) {
  start_rebuilding(o->pipeline, o->original, o->code);
  uint32_t at = 0;
  vector_for (loop, loops) {
    if (!loop->function) continue;
    replay_range(o->replay, at, loop->start);
    replace_loop(o, loop);
    at = loop->end + 1;
  }
  replay_range(o->replay, at, o->code->instructions.count);
}

// The library's loops are short, unless it has been specialised for the user's function.
static bool is_worth_outlining(const IrFunction *function, const IrCode *code) {
  bool is_seldom_called = function->heat != HOT && !function->is_from_library && !function->replaces_kernel;
  return (is_seldom_called || function->has_fused_loop) && code->instructions.count <= LONGEST_OUTLINING_FUNCTION &&
         has_operation(code, IR_LOOP);
}

bool outline_loops(Pipeline *pipeline, IrFunction *function, const IrCode *code) {
  // What a loop is lent outlasts it, but a finaliser has to run on the way out, among the drops that are there.
  if (pipeline->module->has_finalised_cells || !is_worth_outlining(function, code)) return false;
  Arena scratch = {0};
  Outliner o = {.arena = &scratch,
                .pipeline = pipeline,
                .b = &pipeline->builder,
                .replay = &pipeline->replay,
                .original = function,
                .code = code};
  Loops loops = find_outermost_loops(&o, &pipeline->ranges);
  o.mentioned_in = arena_array(&scratch, uint32_t, code->values.count);
  o.assigned_in = arena_array(&scratch, uint32_t, code->values.count);
  o.unshared_in = arena_array(&scratch, uint32_t, code->values.count);
  o.is_natural = arena_array(&scratch, bool, code->values.count);
  find_naturals(function, code, o.is_natural);
  vector_for (loop, &loops) {
    if (!survey_loop(&o, loop)) continue;
    declare_loop(&o, loop);
    build_loop(&o, loop);
  }
  rebuild_around(&o, &loops);
  arena_free(&scratch);
  return true;
}
