// The state of lowering: the layouts of types, the functions still to build, and the one being built.
//
// Lowering works over a stack of Values. Lowering an expression pushes one for each scalar of its type, so the fields
// of a tuple or the arguments of a call end up side by side with no further work.
#pragma once

#include "check/control.h"
#include "check/host.h"
#include "check/plan.h"
#include "ir/passes.h"

// A value with more scalars than this lives in a cell. Only the types of `linalg` may have more, up to a 4×4 matrix
// with its two dimensions and its array.
enum { MOST_SCALARS = 12, MOST_LINALG_SCALARS = 19 };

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
  uint8_t scalars[MOST_LINALG_SCALARS];
  bool is_boxed;
  bool has_tag;
  bool may_be_long; // it may hold a chain of cells, which must not be walked by recursion
  Constructor **constructors;
  Constructor *as_element; // how it is stored in an array or a global
} Layout;

static inline bool is_only_tag(const Layout *layout) {
  return layout->has_tag && !layout->is_boxed && layout->count == 1;
}

typedef enum {
  JOB_FUNCTION,
  JOB_LAMBDA,
  JOB_WRAPPER,
  JOB_TWIN,
  JOB_INITIALISER,
  JOB_FINALISER,
  JOB_PARCEL_FINALISER,
  JOB_DROP,
  JOB_OWED_DROP,
  JOB_ENTRY,
  JOB_ARM,
  JOB_HANDLED,
  JOB_DRIVER,
  JOB_BASE,
  JOB_RUNNER,
  JOB_HASH,
  JOB_DIFFERENCE,
  JOB_KEY_DIFFERENCE,
  JOB_TOTAL_ORDER,
  JOB_ORDER,
  JOB_SHOW
} JobKind;

// What code may meet besides its arguments. A function is lowered once for each context that it is called in.
typedef struct {
  Power power;                         // with any, it is passed the chain of handlers
  bool catches;                        // a `try` may be active, so a panic has to unwind
  const struct HandlerInstance *known; // the innermost handler, if it is the same on every call
} Context;

static inline bool may_stop(Context context) { return context.catches || context.power >= POWER_UNWINDS; }

// The types that the type parameters of the operations around some code stand for.
typedef struct Rigids {
  uint32_t first, count;
  const TypeId *types;
  const struct Rigids *outer;
} Rigids;

// A function that has been declared and is still to be lowered.
typedef struct {
  JobKind kind;
  IrFunction *function;
  Instance instance;        // with concrete generics; for a lambda, the function around it
  const Expression *source; // a lambda, or the mention that a wrapper is for
  TypeId type;              // what a derived function is for
  const Plan *plan;         // for a lambda, that of the function around it
  Context context;
  const struct HandlerInstance *handler; // the innermost that it is a part of, or a lambda inside
  const HandlerArm *arm;
  const Rigids *rigids;
} Job;

typedef enum { TO_NOWHERE, TO_VARIABLES, TO_CALLER, TO_HANDLER } DestinationKind;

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

// Where unwinding goes next, inside this function.
typedef struct Landing {
  IrLabel label;
  uint32_t owners; // that are still in scope there
  struct Landing *outer;
} Landing;

// A value that is on the stack from `value`, or a part of one, to be dropped. With a weight, it is not dropped but
// weighed into that variable.
typedef struct {
  TypeId type;
  uint32_t value;
  bool may_be_moved; // then the flag of that path says whether it is there
  PathId flag;
  PathId path;    // if the plan knows it
  uint32_t event; // that drops it
  Value weight;
} Part;

typedef enum {
  LEFT_WHOLE,
  LEFT_FIELDS,   // those of the constructor `tag` from `field` on
  LEFT_ELEMENTS, // the value is an array and the index to start at
  LEFT_OWED,     // a list of drops (derive_drop.c)
  LEFT_ASSIGNED, // nothing to drop, but the path has been given a new value
} LeftoverKind;

enum { EVERY_TAG = UINT32_MAX };

// What no variable answers for, and has to be seen to if the code being lowered panics.
typedef struct {
  LeftoverKind kind;
  Part part;
  uint32_t tag, field;
  Value owed;
} Leftover;

typedef struct {
  Value cell, offset; // without a cell, the storage's offsets are variables
  Storage storage;
  bool is_indirect; // or else they are addresses
} Place;

typedef struct {
  const Definition *constant;
  uint32_t data;
  IrFunction *initialiser;
} Global;

// The kernels that generated code calls by itself. X(NAME, name, parameters, results): a letter for each type, as in
// bYte, Word, Int, Float, Cell, and Borrowed cell. Those up to STRING_CONCAT give a cell that nothing else holds.
// clang-format off
#define KERNELS(X) \
  X(SEQUENCE_NEW, "sequence_new", "ww", "c") \
  X(CONCAT, "sequence_concat", "cb", "c") \
  X(SLICE, "sequence_slice", "biii", "c") \
  X(REPEAT, "sequence_repeat", "bii", "c") \
  X(STRING_CONCAT, "string_concat", "cb", "c") \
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
  X(REJECT_NESTING, "reject_nesting", "ww", "") \
  X(CLAIM_GUARD, "claim_guard", "b", "i") \
  X(WEIGH_GUARD, "weigh_guard", "b", "i") \
  X(END_GUARD, "end_guard", "b", "") \
  X(REPORT_FAULT, "report_fault", "", "") \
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
  Map instance_counts, strings, empty_arrays, cell_layouts, global_indices, tables, intrinsics;
  Vector(Layout *) layouts; // by type
  uint32_t layout_depth;
  Vector(Global) globals;
  IrFunction *kernels[2][KERNEL_COUNT]; // without and with catching
  Control control;
  bool uses_finalisers; // in the code so far
  IrFunction *frame_runner;
  uint32_t control_data, handler_count;
  Vector(struct Exchange *) exchanges;
  Map exchange_indices, specialisations;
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
  Context context;
  Value evidence;                  // the chain of handlers
  Value link, guard;               // in a part of a handler: its own, and that of `resume` if it has to last to the end
  Indices records;                 // of the handlers around this point, and other cells that must outlast each call
  Vector(const Variable *) owners; // in scope, or recently so
  Vector(bool) is_gone;            // by path: an owner that has been dropped
  Vector(Leftover) leftovers;      // innermost last
  IrLabel stopped;                 // the end of the function, when it is unwinding
  Landing *landing;
  struct Gate *gate;
  uint32_t finally_depth;
  uint32_t caught; // where the panic that is being caught is on the stack
  bool has_suspension;
  // For the call being made:
  const Expression *call;
  Vector(Place) loans; // that its further results go back to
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

TypeId concrete_in(Lowerer *l, const Job *job, TypeId type);
static inline TypeId concrete(Lowerer *l, TypeId type) {
  return type_has(l->types, type, HAS_PARAMETER | HAS_RIGID | HAS_SIZE) ? concrete_in(l, &l->job, type) : type;
}
static inline Span span_in(const Job *job, NodeId node) {
  return node_span(job->instance.definition->module->syntax, node);
}
static inline const Note *note_of(const Lowerer *l, const Expression *expression) {
  return l->plan ? find_note(l->plan, expression) : NULL;
}
static inline Home home_of(const Lowerer *l, const Local *local) {
  return l->plan ? l->homes.items[local->index] : HOME_VALUES;
}
static inline bool is_proved(const Lowerer *l, const Expression *check) {
  return check->is_proved && !l->module->keeps_checks;
}
static inline bool needs_drop(const Lowerer *l, TypeId type) { return nature_of(l->program, type) & HAS_DROP; }
// A function is given the addresses of its `mut` arguments if what it returns can point into them, or if it may be
// suspended, since they are shared by all its resumptions.
static inline bool takes_addresses(const Lowerer *l, TypeId function, Power power) {
  TypeId result = function_result(l->types, function);
  return power == POWER_SUSPENDS ||
         (type_has(l->types, result, HAS_REFERENCE) && count_references_in(l->types, result) > 0);
}
static inline void push_leftover(Lowerer *l, Leftover leftover) { vector_push(l->arena, &l->leftovers, leftover); }
static inline Value int_constant(Lowerer *l, int64_t value) { return ir_constant(l->b, IR_INT, value); }
static inline Value word_constant(Lowerer *l, int64_t value) { return ir_constant(l->b, IR_WORD, (int32_t)value); }
static inline Value evidence_here(Lowerer *l) { return l->evidence != NO_VALUE ? l->evidence : word_constant(l, 0); }
static inline Value no_cell(Lowerer *l) { return ir_no_cell(l->b); }
