// What the files that lower the typed tree share.
//
// Lowering works over a stack of Values. Lowering an expression pushes one for each scalar of its type, so the fields
// of a tuple or the arguments of a call end up side by side with no further work.
#pragma once

#include "check/host.h"
#include "check/plan.h"
#include "ir/passes.h"
#include "std/cell.h"

// A value with more scalars than this lives in a cell.
enum { MOST_SCALARS = 12 };

// Where some scalars are in memory.
typedef struct {
  uint32_t count;
  uint8_t *types;
  uint32_t *offsets;
  uint32_t size, references;
} Storage;

typedef struct {
  uint32_t field_count;
  uint32_t *field_starts; // each field's first scalar, and then the end
  Storage storage;        // if the type is not boxed, the offsets are indices among its scalars
  uint32_t header;
} Constructor;

typedef struct {
  TypeId type;
  uint32_t count;
  uint8_t scalars[MOST_SCALARS];
  bool is_boxed;
  bool has_tag;
  bool may_be_long; // it may hold a chain of cells, which must not be walked by recursion
  Constructor **constructors;
  Constructor *as_element; // how it is stored in an array or a global
} Layout;

typedef enum {
  JOB_FUNCTION,
  JOB_LAMBDA,
  JOB_WRAPPER,
  JOB_INITIALISER,
  JOB_FINALISER,
  JOB_DROP,
  JOB_HASH,
  JOB_DIFFERENCE,
  JOB_KEY_DIFFERENCE,
  JOB_TOTAL_ORDER,
  JOB_ORDER,
  JOB_SHOW
} JobKind;

// A function that has been declared and is still to be lowered.
typedef struct {
  JobKind kind;
  IrFunction *function;
  Instance instance;        // with concrete generics; for a lambda, the function around it
  const Expression *source; // a lambda, or the mention that a wrapper is for
  TypeId type;              // what a derived function is for
  const Plan *plan;         // for a lambda, that of the function around it
} Job;

typedef enum { TO_NOWHERE, TO_VARIABLES, TO_CALLER } DestinationKind;

// Where an expression's value goes. Passing it down lets each branch deliver its own, and shows which calls are last.
typedef struct {
  DestinationKind kind;
  Value first;
} Destination;

// What a local's values are: its scalars, the cell that holds them, or their addresses.
typedef enum { HOME_VALUES, HOME_BOX, HOME_ADDRESSES } Home;

typedef struct LoopTarget {
  IrLabel next_turn, exit;
  Destination destination;
  struct LoopTarget *outer;
} LoopTarget;

typedef struct {
  const Definition *constant;
  uint32_t data;
  IrFunction *initialiser;
} Global;

// The kernels that generated code calls by itself. X(NAME, name, parameters, results): a letter for
// each type, as in bYte, Word, Int, Float, Cell and Borrowed cell.
// clang-format off
#define KERNELS(X) \
  X(CELL_NEW, "cell_new", "ww", "c") \
  X(SEQUENCE_NEW, "sequence_new", "ww", "c") \
  X(CONCAT, "sequence_concat", "cb", "c") \
  X(SLICE, "sequence_slice", "biii", "c") \
  X(REPEAT, "sequence_repeat", "bii", "c") \
  X(STRING_EQUAL, "string_equal", "bb", "y") \
  X(STRING_COMPARE, "string_compare", "bb", "w") \
  X(DECODE, "string_decode", "bii", "w") \
  X(APPEND_INT, "string_append_int", "ci", "c") \
  X(APPEND_FLOAT, "string_append_float", "cf", "c") \
  X(APPEND_CHAR, "string_append_char", "cw", "c") \
  X(APPEND_QUOTED_CHAR, "string_append_quoted_char", "cw", "c") \
  X(APPEND_QUOTED, "string_append_quoted", "cb", "c") \
  X(APPEND_REVERSED, "string_append_reversed", "cb", "c") \
  X(FLOAT_REMAINDER, "fmod", "ff", "f") \
  X(WRITE_OUTPUT, "write_output", "ww", "") \
  X(PANIC, "panic_text", "bi", "") \
  X(CHECK_FOR_LEAKS, "check_for_leaks", "", "")
#define KERNEL_ENUMERATOR(name, ...) KERNEL_##name,
typedef enum { KERNELS(KERNEL_ENUMERATOR) KERNEL_COUNT } Kernel;
// clang-format on

typedef struct {
  Arena *arena;
  Program *program;
  Types *types;
  IrModule *module;
  Builder *b;
  // For the whole program:
  Vector(Job) jobs;
  Vector(const Source *) files;         // those that sites are in
  Vector(IrFunction *) plain_functions; // by definition, for those without generics
  Map functions;                        // by what they are for: one more than the index
  Map instance_counts, strings, empty_arrays, cell_layouts, global_indices, intrinsics;
  Vector(Layout *) layouts; // by type
  uint32_t layout_depth;
  Vector(Global) globals;
  IrFunction *kernels[KERNEL_COUNT];
  bool uses_finalisers; // in the code so far
  bool has_finalisers;  // some lambda holds a resource, so freeing a cell may run code
                        // For the function being lowered:
  Job job;
  const Plan *plan;      // NULL if ownership asks nothing of it
  Vector(uint8_t) homes; // by local, if there is a plan
  Indices flags;         // by path
  const Callable *code;
  Indices stack;
  Indices local_starts, local_values; // by local: where its values are in the second
  Value site;                         // in the library: the place of the user's call
  LoopTarget *loop;
} Lowerer;

static inline void push(Lowerer *l, Value value) { vector_push(l->arena, &l->stack, value); }
static inline Value pop(Lowerer *l) { return vector_pop(&l->stack); }
static inline uint32_t height(const Lowerer *l) { return l->stack.count; }
static inline Value *stack_at(const Lowerer *l, uint32_t index) { return l->stack.items + index; }
static inline void push_copies(Lowerer *l, uint32_t from, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) push(l, l->stack.items[from + i]);
}
static inline void push_run(Lowerer *l, Value first, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) push(l, first + i);
}
// Removes everything from `base` up but the top `count` values.
static inline void keep_top(Lowerer *l, uint32_t base, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) l->stack.items[base + i] = l->stack.items[height(l) - count + i];
  l->stack.count = base + count;
}

static inline TypeId concrete(Lowerer *l, TypeId type) {
  return type_has(l->types, type, HAS_PARAMETER) ? instantiate_type(l->program, type, l->job.instance.generics) : type;
}
static inline const Note *note_of(const Lowerer *l, const Expression *expression) {
  return l->plan ? find_note(l->plan, expression) : NULL;
}
static inline Home home_of(const Lowerer *l, const Local *local) {
  return l->plan ? l->homes.items[local->index] : HOME_VALUES;
}
static inline bool needs_drop(const Lowerer *l, TypeId type) { return nature_of(l->program, type) & HAS_DROP; }
// What a function returns can point into its `mut` arguments, so it is given their addresses.
static inline bool takes_addresses(const Lowerer *l, TypeId result) {
  return type_has(l->types, result, HAS_REFERENCE) && count_references_in(l->types, result) > 0;
}
static inline Value int_constant(Lowerer *l, int64_t value) { return ir_constant(l->b, IR_INT, value); }
static inline Value word_constant(Lowerer *l, int64_t value) { return ir_constant(l->b, IR_WORD, (int32_t)value); }
static inline Value no_cell(Lowerer *l) { return ir_constant(l->b, IR_MAYBE_CELL, CELL_IMMEDIATE_BIT); }

// layout.c. Types are concrete.
Layout *compute_layout(Lowerer *l, TypeId type);
static inline Layout *layout_of(Lowerer *l, TypeId type) {
  return type < l->layouts.count && l->layouts.items[type] ? l->layouts.items[type] : compute_layout(l, type);
}
static inline Layout *layout_for(Lowerer *l, TypeId generic_type) { return layout_of(l, concrete(l, generic_type)); }
const Constructor *constructor_of(Lowerer *l, Layout *layout, uint32_t tag);
const Constructor *element_of(Lowerer *l, TypeId array);
const Constructor *stored_alone(Lowerer *l, Layout *layout);
// Fills in the offsets and the header of a cell for scalars whose types are given.
void arrange_cell(Lowerer *l, Constructor *cell, uint32_t tag);
// The first scalar is the table slot of a function that is given the cell just before it is freed.
void arrange_finalised_cell(Lowerer *l, Constructor *cell);

// value.c: making and taking apart values, whose scalars are on the stack from some index.
Value string_constant(Lowerer *l, Symbol text);
Value text_constant(Lowerer *l, const char *text);
Value empty_array(Lowerer *l, TypeId array);
void push_placeholders(Lowerer *l, const Layout *layout);
// These two replace the top of the stack.
void make_cell(Lowerer *l, const Constructor *cell);
void construct(Lowerer *l, Layout *layout, uint32_t tag);
void push_field(Lowerer *l, Layout *layout, uint32_t value, uint32_t tag, uint32_t field);
// The part of a constructor's storage, or of a place that holds one, that a field takes up.
Storage field_storage(const Storage *whole, const Constructor *constructor, uint32_t field);
uint32_t field_index(Lowerer *l, TypeId base, const Expression *access);
Value tag_of(Lowerer *l, const Layout *layout, uint32_t value);
// Branches on the value's constructor. Each case must leave the function.
typedef void ConstructorCase(Lowerer *l, Layout *layout, uint32_t tag);
void for_each_constructor(Lowerer *l, Layout *layout, uint32_t value, ConstructorCase *lower_case);
// `offset` may be NO_VALUE.
void push_loads(Lowerer *l, IrOperation operation, Value cell, Value offset, const Storage *storage);
void store_top(Lowerer *l, Value cell, Value offset, const Storage *storage);

// lower_program.c
void start_job(Lowerer *l, Job job);
void check_value_limit(Lowerer *l, const IrFunction *function);
void finish_function(Lowerer *l);
void run_jobs(Lowerer *l);
IrFunction *declare_export(Lowerer *l, const Definition *definition, const char *name);
void build_start(Lowerer *l, Definition *entry, const char *name);

// lower_host.c. The first acts as call_instance() does.
void call_host(Lowerer *l, Instance instance, uint32_t base);
bool is_exported(const Lowerer *l, const Definition *definition);
void build_export(Lowerer *l, Definition *definition);

// lower_tests.c
void build_tests(Lowerer *l);

// functions.c
IrFunction *declare_function(Lowerer *l, const char *name, Span span);
void add_parameters(Lowerer *l, IrFunction *function, TypeId type, bool is_borrowed);
void add_results(Lowerer *l, IrTypes *results, TypeId type);
void add_signature(Lowerer *l, IrFunction *function, TypeId type, bool honours_ref);
// The results of a function of this type: its value, and then what its `mut` parameters have become.
void add_function_results(Lowerer *l, IrTypes *results, TypeId type);
Instance concrete_instance(Lowerer *l, Instance instance);
// Following calls would jump all over a large program's memory, which costs more than lowering what is never called.
static inline bool is_lowered_in_order(const Lowerer *l, const Definition *definition) {
  return definition->kind == DEFINITION_FUNCTION && definition->module == l->program->root &&
         definition->id < definition->module->end_definition && definition->generics.count == 0 &&
         !is_host_function(definition) && !definition->is_test;
}
IrFunction *instance_function(Lowerer *l, Instance instance);
// The function for this job kind and key if there is one. Otherwise NULL, after which the caller must queue one.
IrFunction *known_function(Lowerer *l, JobKind kind, uint32_t definition, TypeId key);
void queue_job(Lowerer *l, Job job, uint32_t definition, TypeId key);
// These take their arguments from `base` up, and leave their results there.
void call_function(Lowerer *l, const IrFunction *function, uint32_t base, bool is_tail);
void call_instance(Lowerer *l, Instance instance, uint32_t base, Value site, bool is_tail);
void call_library(Lowerer *l, const char *module, const char *name, TypeId generic, uint32_t base, bool is_tail);
// For the functions that are derived from a type's shape.
IrFunction *known_derived(Lowerer *l, JobKind kind, TypeId type);
IrFunction *declare_derived(Lowerer *l, JobKind kind, TypeId type, const char *name);
bool has_own_impl(Lowerer *l, TypeId type, Need need);
Value call_kernel(Lowerer *l, Kernel kernel, const Value *arguments);

// lower_expression.c
void lower(Lowerer *l, const Expression *expression);
void lower_to(Lowerer *l, const Expression *expression, Destination destination);
Value lower_scalar(Lowerer *l, const Expression *expression);
// Takes the values from `base` up.
void deliver(Lowerer *l, uint32_t base, Destination destination);
void bind_local(Lowerer *l, const Local *local, uint32_t from);
void bind_local_to_variables(Lowerer *l, const Local *local);
static inline Value *values_of_local(const Lowerer *l, const Local *local) {
  return l->local_values.items + l->local_starts.items[local->index];
}
void push_local(Lowerer *l, const Local *local);
Value site_of(Lowerer *l, const Expression *expression);
Value site_at(Lowerer *l, Span span);

// lower_operator.c
void lower_unary(Lowerer *l, const Expression *expression);
void lower_binary(Lowerer *l, const Expression *expression);
// For a binary operator or a compound assignment. Replaces the operands on the stack from `base`.
void push_arithmetic(Lowerer *l, const Expression *expression, uint32_t base);

// lower_control.c
void jump_if(Lowerer *l, const Expression *condition, bool outcome, IrLabel label);
void lower_if(Lowerer *l, const Expression *expression, Destination destination);
void lower_logical(Lowerer *l, const Expression *expression, Destination destination);
void lower_loop(Lowerer *l, const Expression *expression, Destination destination);
void lower_for(Lowerer *l, const Expression *expression);

// lower_match.c
void lower_match(Lowerer *l, const Expression *expression, Destination destination);

// lower_call.c. False if it was a tail call, and so left no value.
bool lower_call(Lowerer *l, const Expression *call, bool is_last);

// lower_closure.c
void lower_lambda(Lowerer *l, const Expression *lambda);
void lower_function_value(Lowerer *l, const Expression *mention);
void bind_captures(Lowerer *l, Value environment);
void build_wrapper(Lowerer *l);
void build_finaliser(Lowerer *l);
// What the kernels call to reach a finaliser.
void build_finalising(Lowerer *l);

// lower_place.c
typedef struct {
  Value cell, offset; // without a cell, the storage's offsets are variables
  Storage storage;
  bool is_indirect; // or else they are addresses
} Place;
// Evaluating a place pushes its indices. Opening it, later, checks them and unshares each cell on the way.
void push_indices(Lowerer *l, const Expression *place);
Place open_place(Lowerer *l, const Expression *place, uint32_t *next_index);
void take_place(Lowerer *l, const Place *place);
void fill_place(Lowerer *l, const Place *place);
void push_addresses(Lowerer *l, const Place *place);
void lower_assignment(Lowerer *l, const Expression *assignment);
void lower_borrow(Lowerer *l, const Expression *borrow);
// Moves the local's value into a box.
void box_local(Lowerer *l, const Local *local);
bool is_in_memory(Lowerer *l, const Expression *place);
void read_place(Lowerer *l, const Expression *expression);
void read_local_from_memory(Lowerer *l, const Local *local);
// The reference is on the stack from `value`.
void push_referent(Lowerer *l, TypeId reference, uint32_t value);

// lower_ownership.c. A note may be NULL, and a path NO_PATH.
// For a local that has just been given its value.
void settle_local(Lowerer *l, const Local *local);
void mark_moved(Lowerer *l, PathId path);
void mark_assigned(Lowerer *l, PathId path);
void mark_moves(Lowerer *l, const Note *note);
void keep_held(Lowerer *l, const Note *note);
void run_drops(Lowerer *l, const Indices *drops);
// The value of the event's path is on the stack from `value`.
void drop_as_planned(Lowerer *l, uint32_t event, uint32_t value);
// These two need a plan. The expression's value is on the stack from `base`.
void finish_planned(Lowerer *l, const Expression *expression, uint32_t base);
bool has_work_after(Lowerer *l, const Expression *expression, bool is_last);

// derive_drop.c. These take the value, or an array and the index to start at, from `base` up.
void drop_top(Lowerer *l, TypeId type, uint32_t base, bool is_tail);
void drop_elements(Lowerer *l, TypeId array, uint32_t base, bool is_tail);
bool has_field_to_drop(Lowerer *l, TypeId type, uint32_t tag);
void build_drop(Lowerer *l);

// lower_sequence.c
void lower_array(Lowerer *l, const Expression *expression);
void lower_repeat(Lowerer *l, const Expression *expression);
void lower_slice(Lowerer *l, const Expression *expression);
void push_element(Lowerer *l, TypeId sequence_type, Value sequence, Value index, Value site);
void push_unchecked_element(Lowerer *l, TypeId array_type, Value array, Value index);
Value append_element(Lowerer *l, TypeId array_type, Value array);
Value remove_last_element(Lowerer *l, TypeId array_type, Value array);
static inline Value length_of(Lowerer *l, Value sequence) {
  return ir_compute(l->b, IR_LENGTH, 0, IR_INT, &sequence, 1);
}
// A concatenation in two steps, so that an assignment can let go of the old value between them.
uint32_t push_parts(Lowerer *l, const Expression *concatenation);
void join_parts(Lowerer *l, const Expression *concatenation, uint32_t first_part, uint32_t base);

// lower_global.c
void lower_global(Lowerer *l, const Expression *mention);
Place open_global(Lowerer *l, Definition *constant);
void build_initialiser(Lowerer *l);
void release_globals(Lowerer *l);

// derive_compare.c. The two values are on the stack from `base`, and are replaced by an Int.
enum { ORDER_LESS = -1, ORDER_EQUAL = 0, ORDER_GREATER = 1, ORDER_UNORDERED = 2 };
void push_comparison(Lowerer *l, JobKind kind, TypeId type, uint32_t base, bool is_tail);
Value compare_values(Lowerer *l, Comparison comparison, TypeId type, uint32_t base);
void build_comparison(Lowerer *l);

// derive_hash.c. The state and the value are on the stack from `base`, and are replaced by the new state.
void push_mixed(Lowerer *l, TypeId type, uint32_t base, bool is_tail);
void build_hash(Lowerer *l);

// derive_show.c. The value is on the stack from `value`. Inside another value, strings and characters are quoted.
Value append_shown(Lowerer *l, Value text, TypeId type, uint32_t value, bool is_inside);
Value show_value(Lowerer *l, TypeId type, uint32_t value);
void build_show(Lowerer *l);

// intrinsic.c. False if the function is a kernel. Otherwise it acts as call_instance() does.
bool lower_intrinsic(Lowerer *l, Instance instance, uint32_t base, Value site);
