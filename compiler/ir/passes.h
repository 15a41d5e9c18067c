// Building IR, and the passes over it.
#pragma once

#include "ir/ir.h"

typedef uint32_t IrLabel;

typedef struct {
  IrLabel label;
  IrOperation operation;
  bool is_emitted;     // it was opened where control can reach
  bool is_end_reached; // by a jump, or by the end of an arm
  int64_t only_arm;    // if the selector is a constant; otherwise -1
  int64_t arm;
} Region;

// Appends to a function's code, folding constants and leaving out what control cannot reach. It is reused from one
// function to the next.
typedef struct {
  Arena *arena;
  IrModule *module;
  IrCode code;
  Vector(Region) regions;
  Indices region_of_label;
  uint32_t loop_depth;
  bool is_reachable;
  // For the instructions that follow:
  bool is_soft;
  uint32_t origin;
} Builder;

// builder.c
void ir_start(Builder *b, const IrFunction *function);
static inline Value ir_value(Builder *b, IrType type, ValueKind kind, int64_t bits) {
  vector_push(b->arena, &b->code.values, (ValueInfo){bits, (uint8_t)type, (uint8_t)kind});
  return b->code.values.count - 1;
}
static inline Value ir_constant(Builder *b, IrType type, int64_t bits) {
  return ir_value(b, type, VALUE_CONSTANT, bits);
}
static inline Value ir_no_cell(Builder *b) { return ir_constant(b, IR_MAYBE_CELL, CELL_IMMEDIATE_BIT); }
static inline IrType ir_type(const Builder *b, Value value) { return value_info(&b->code, value)->type; }
// Gives the first of as many new values as there are types.
Value ir_values(Builder *b, ValueKind kind, const uint8_t *types, uint32_t count);
void ir_append(Builder *b, IrOperation operation, uint32_t immediate, const Value *operands, uint32_t count,
               Value result, uint32_t result_count);
void ir_append_on(Builder *b, IrOperation operation, uint32_t immediate, Value cell);
void ir_store(Builder *b, Value address, uint32_t offset, Value value);
void ir_return(Builder *b, const Value *results, uint32_t count);
Value ir_compute(Builder *b, IrOperation operation, uint32_t immediate, IrType type, const Value *operands,
                 uint32_t count);
Value ir_unshare(Builder *b, Value cell);
void ir_move(Builder *b, Value variable, Value value);
Value ir_variable(Builder *b, IrType type, Value start);
// A value that stays what this one is now.
Value ir_snapshot(Builder *b, Value value);
void ir_keep(Builder *b, Value value);
// A call, through a slot or not, in tail position or not. Gives its first result.
Value ir_call(Builder *b, IrOperation operation, uint32_t callee, const Value *operands, uint32_t count,
              const uint8_t *results, uint32_t result_count);
Value ir_call_directly(Builder *b, IrOperation operation, const IrFunction *callee, const Value *arguments);

// The arm of an IF or a SWITCH that a constant selector takes, or -1.
int64_t ir_constant_arm(const Builder *b, IrOperation operation, const Value *operands, uint32_t count);
IrLabel ir_open(Builder *b, IrOperation operation, const Value *operands, uint32_t count);
static inline IrLabel ir_block(Builder *b) { return ir_open(b, IR_BLOCK, NULL, 0); }
static inline IrLabel ir_loop(Builder *b) { return ir_open(b, IR_LOOP, NULL, 0); }
static inline void ir_if(Builder *b, Value condition) { ir_open(b, IR_IF, &condition, 1); }
void ir_if_compared(Builder *b, Comparison comparison, Value left, Value right);
// Opens a branch on whether the value is this word.
void ir_if_word(Builder *b, Value value, uint32_t word);
void ir_else(Builder *b);
void ir_end(Builder *b);
// Ends the outermost region, a block. If nothing jumps to it, it is taken out again.
void ir_end_outermost(Builder *b);
// Makes the variable the lesser of itself and the value.
void ir_keep_least(Builder *b, Value variable, Value value);
void ir_jump(Builder *b, IrLabel label);
// Goes round again, and ends two regions: the loop, and the block around it or the branch inside it.
void ir_repeat(Builder *b, IrLabel loop);
void ir_jump_if(Builder *b, Value condition, IrLabel label);
static inline void ir_unreachable(Builder *b) { ir_append(b, IR_UNREACHABLE, 0, NULL, 0, NO_VALUE, 0); }

// fold.c. The second operand of a primitive may be NO_VALUE.
Value ir_primitive(Builder *b, Primitive primitive, Value left, Value right);
Value ir_not(Builder *b, Value condition);
Value ir_widen(Builder *b, Value word);
Value ir_add_word(Builder *b, Value value, uint32_t word);
IrType type_of_primitive(Primitive primitive);
Primitive unchecked_primitive(IrOperation operation);
Value ir_select(Builder *b, IrType type, Value first, Value second, Value condition);
Value ir_byte_offset(Builder *b, Value index, uint32_t element_size);
Value ir_checked_knowing(Builder *b, IrOperation operation, uint32_t immediate, Value left, Value right, Value site);
static inline Value ir_checked(Builder *b, IrOperation operation, Value left, Value right, Value site) {
  return ir_checked_knowing(b, operation, 0, left, right, site);
}
Value ir_unchecked(Builder *b, IrOperation operation, Value left, Value right);
Value ir_compare(Builder *b, Comparison comparison, Value left, Value right);

// fold_control.c: what a load is known to give, or NO_VALUE.
Value known_control(Builder *b, Value address, uint32_t offset);

// fold_data.c: likewise, for a LOAD or a LENGTH.
Value known_data(Builder *b, IrOperation operation, uint32_t offset, IrType type, const Value *operands,
                 uint32_t count);

// fold_print.c: false if the call has to be made as it stands.
bool fold_print(Builder *b, const IrFunction *callee, const Value *operands);

// replay.c. One function's code being replayed: what each of its values and labels has become.
typedef struct {
  Builder *builder;
  const IrFunction *function;
  const IrCode *code;
  Indices values, labels;
  uint32_t call_origin; // of an inlined callee
  // For an inlined callee whose call was not a tail call:
  bool returns_here;
  IrLabel exit;
  Indices results;
  // Only to reuse their memory:
  Indices operands;
  IrTypes types;
} Replay;

void start_replay(Replay *replay, Builder *builder, const IrFunction *function, const IrCode *code);
Value replayed_value(Replay *replay, Value value);
// These two give a list that lasts until the next. It has at least two items, and the second starts as NO_VALUE.
Value *room_for_operands(Replay *replay, const Instruction *instruction);
Value *replayed_operands(Replay *replay, const Instruction *instruction);
void define_results(Replay *replay, const Instruction *instruction, Value first);
void replay_with(Replay *replay, const Instruction *instruction, const Value *operands);
void replay_instruction(Replay *replay, const Instruction *instruction);
// Replays the instructions from one index up to another.
void replay_range(Replay *replay, uint32_t from, uint32_t to);
// Makes a tail call an ordinary one, and gives its first result.
Value replay_without_tail(Replay *replay, const Instruction *call, const Value *operands);

// liveness.c: which values are live at each suspension, and around the loops that the caller chooses.
typedef struct {
  uint32_t at; // the index of the instruction
  Indices live;
} Suspension;

typedef struct {
  Vector(Suspension) points;
  bool *is_crossed;            // by label: the region is a chosen loop, or has one or a suspension inside
  bool *is_spanning;           // by value: it is in use on both sides of a cut
  Indices *at_target, *at_end; // by label, if it is crossed: where a jump to it goes, and after it
} Liveness;

// A cut is a suspension, or a boundary of a crossed region.
static inline bool is_cut(const Liveness *found, const Instruction *instruction) {
  return instruction->operation == IR_SUSPEND ||
         (instruction->operation <= IR_END && found->is_crossed[instruction->immediate]);
}
// `is_chosen` is by label, and may be NULL.
Liveness find_liveness(Arena *arena, Ranges *ranges, const IrCode *code, const bool *is_chosen);

// What the passes reuse from one function to the next.
typedef struct Pipeline {
  IrModule *module;
  Builder builder;
  Replay replay;
  IrCode latest; // as the last pass left it
  Ranges ranges;
  Indices reached; // functions, in the order that they were found
  uint32_t finished;
  Indices replacements, next_change; // by value
  Indices shortest_rows;
  Map specialisations;
  uint32_t lone_instructions, copied_instructions, rebuildings;
  bool has_found_function; // a pass has shown which function some value is
  struct Facts *facts;
  struct Reuser *reuser;
  struct Inliner *inliner;
  struct Hoister *hoister;
  struct Counter *counter;
} Pipeline;

// pipeline.c
Pipeline *new_pipeline(IrModule *module);
IrFunction *add_function(IrModule *module, const char *name, Span span);
void copy_code(Arena *arena, IrCode *copy, const IrCode *code);
// Tidies what the builder holds, and keeps it as the function's code.
void keep_code(Pipeline *pipeline, IrFunction *function);

// simplify.c: removes dead code, and copies of variables that do not change while the copy is in use.
void simplify(Pipeline *pipeline, IrCode *code);

// A pass gives false if it has nothing to do. Otherwise it starts with start_rebuilding(), and leaves its result in the
// builder.
typedef bool Pass(Pipeline *pipeline, IrFunction *function, const IrCode *code);
Replay *start_rebuilding(Pipeline *pipeline, const IrFunction *function, const IrCode *code);
bool has_operation(const IrCode *code, IrOperation operation);

// Before references are counted. Each is in the file of that name: inline.c, unbox.c, tail_loops.c, straighten.c,
// thread.c, outline.c.
Pass inline_calls, unbox_cells, loop_self_calls, straighten_jumps, thread_jumps, outline_loops;

// And after: reuse.c, in_place.c, select.c, flatten.c, unique_rows.c, peel.c, number.c, batch.c, lengths.c,
// stores.c.
Pass reuse_cells, select_values, flatten_loops, assume_unique_rows, peel_loops, peel_loops_again, number_values,
    batch_loops, keep_lengths;
void unshare_in_place(Pipeline *pipeline, IrCode *code);
void remove_dead_stores(IrCode *code);

// unroll.c. The results may be variables.
void unroll_call(Builder *b, const IrFunction *function, const Value *arguments, Value *results);

// loop_prefix.c. A prefix is first asked, without a label, whether it wants an innermost loop. It then writes code
// before that loop, which may skip it by a jump to the label.
typedef bool LoopPrefix(Pipeline *pipeline, const IrCode *code, const Instruction *loop, const IrLabel *after);
// It writes code at the start of a function that has such a loop, and may be NULL.
typedef void Preamble(Pipeline *pipeline, const IrFunction *function);
bool prefix_loops(Pipeline *pipeline, IrFunction *function, const IrCode *code, LoopPrefix *prefix, Preamble *preamble);
// A copy of a turn is replayed between these two.
void open_turn(Replay *replay, const Instruction *loop);
void close_turn(Replay *replay, IrLabel after);

// heat.c
Components survey_calls(IrModule *module);
bool is_self_tail_call(const IrFunction *function, const Instruction *instruction);

// tail_loops.c
bool constructs_around_itself(const IrFunction *function, const IrCode *code);

// inline_choice.c
Inlining choose_inlining(const IrModule *module, const IrFunction *function);
bool should_inline(const Builder *b, IrFunction *caller, const IrFunction *callee);

// specialise.c: what to call in place of the callee, with these arguments in the builder.
IrFunction *specialised(Pipeline *pipeline, IrFunction *callee, const Value *arguments);

// known_slots.c
void call_known_slots(IrModule *module);

// borrow_parameters.c. Callees come first.
void infer_borrowed_parameters(Pipeline *pipeline, IrFunction *function);

// hoist.c
void hoist_loads(Pipeline *pipeline, IrCode *code);

// borrow.c
bool consumes(const IrModule *module, const Instruction *instruction, uint32_t operand);
typedef struct {
  Value root;   // what it was loaded from, through any number of loads; or itself
  Value keeper; // the value whose reference keeps it alive: itself if it is owned, and none if that is not our concern
  bool is_consumed;
  uint32_t next_disturbance;
} Holding;
typedef Vector(Holding) Holdings;
void find_keepers(Pipeline *pipeline, const IrFunction *function, const IrCode *code, Holdings *holdings);

// count.c: gives the code with DUP and DROP.
IrCode *count_references(Pipeline *pipeline, const IrFunction *function, const IrCode *code);

// verify.c: reports what is wrong with the code after the named pass.
void verify(const IrModule *module, const IrFunction *function, const IrCode *code, const char *pass);

// agreement.c. Without a list, the values are those from `first` on.
bool have_types(const IrCode *code, const Value *values, Value first, uint32_t count, const IrTypes *types);
// NULL if a direct call agrees with its callee.
const char *find_fault_in_call(const IrModule *module, const IrFunction *caller, const IrCode *code,
                               const Instruction *call);
