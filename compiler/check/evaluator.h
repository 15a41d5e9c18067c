// The evaluator runs typed trees inside the compiler. It gives exactly what the program would compute, or it stops.
//
// A size is evaluated before ownership and bounds are checked, so a tree may be wrong in those ways. Every look into a
// value is therefore checked, and a zeroed Datum is harmless whatever type it is taken for.
#pragma once

#include "check/checker.h"

typedef struct Parts Parts;

// A value. Its type is known from the tree.
typedef struct {
  int64_t bits; // a scalar, a constructor's tag, or the number of a function's Target
  Parts *parts; // fields, elements, bytes, captures, or what a reference points to; NULL if there are none
} Datum;

// Copies are lazy, as at run time. Nothing is counted or freed: parts that were once copied stay shared for good.
struct Parts {
  Datum *items;
  uint32_t count, capacity;
  uint32_t holds; // by operations that have read them and are not done yet
  bool is_shared;
};

// A variable or an argument. One that is lent as `mut` is only the place of the caller's value.
typedef struct {
  Datum value;
  Datum *place;
} Slot;
typedef Vector(Slot) Slots;

// What a call runs.
typedef struct {
  Instance instance; // of a lambda, the function that it is written in
  const Callable *code;
  uint32_t intrinsic; // if it has no code
} Target;

typedef struct {
  Instance instance;
  Slot *slots; // by local
} Activation;

// In any state but the first, expressions give up at once and their values mean nothing.
typedef enum {
  RUNNING,
  BREAKING,
  CONTINUING,
  RETURNING,
  STOPPED_WITH_REASON,
  STOPPED_AT_LIMIT,
  STOPPED_AT_ERROR, // which is reported elsewhere
} EvaluatorState;

typedef struct {
  Program *program;
  Types *types;
  Arena arena;
  EvaluatorState state;
  const char *reason;
  Span culprit;  // the innermost expression of the user's at which it stopped
  Datum carried; // by a `break` or a `return`
  uint32_t steps;
  Activation activation;
  Slots stack;               // arguments, indices and parts that wait for their operation
  Vector(Slots) spare_slots; // by depth: the last call's, for the next to use
  bool has_addresses;        // a `mut` reference may point into any slots, so none is used again
  Vector(Target) targets;
  Map target_of_instance, target_of_lambda;
  Slots remembered; // strings and constants
  Map remembered_strings, remembered_constants;
} Evaluator;

// evaluate.c
// The caller frees the evaluator's arena.
Datum evaluate_definition(Evaluator *e, Program *program, Definition *constant);
static inline bool is_running(const Evaluator *e) { return e->state == RUNNING; }
Datum stop(Evaluator *e, EvaluatorState state, const char *format, ...) PRINTF_LIKE(3);
Datum stop_at_panic(Evaluator *e, const char *message);
Datum stop_at_error(Evaluator *e);
bool spend_steps(Evaluator *e, uint64_t steps);
// Each descend() that succeeds is ended by an ascend().
bool descend(Evaluator *e);
static inline void ascend(Evaluator *e) { e->program->evaluation_depth--; }
TypeId actual_type(Evaluator *e, TypeId type);
void blame(Evaluator *e, const Expression *expression);
Datum evaluate(Evaluator *e, const Expression *expression);
// The same without making a copy, for a value that is looked at and not kept.
Datum peek(Evaluator *e, const Expression *expression);

// evaluate_data.c
static inline Datum scalar(int64_t bits) { return (Datum){.bits = bits}; }
static inline uint32_t part_count(Datum datum) { return datum.parts ? datum.parts->count : 0; }
static inline Datum shared(Datum datum) {
  if (datum.parts) datum.parts->is_shared = true;
  return datum;
}
static inline void hold(Datum datum) {
  if (datum.parts) datum.parts->holds++;
}
static inline void release(Datum datum) {
  if (datum.parts) datum.parts->holds--;
}
bool has_memory_for(Evaluator *e, uint64_t count, size_t size);
Datum part_at(Evaluator *e, Datum whole, int64_t index);
// Makes the value's parts its own, with room for more. False if the evaluator has stopped.
bool own_parts(Evaluator *e, Datum *whole, uint64_t extra);
void append_part(Evaluator *e, Datum *whole, Datum part);
void append_range(Evaluator *e, Datum *whole, Datum source, int64_t from, int64_t to);
void append_bytes(Evaluator *e, Datum *string, Text text);
Datum slice_of(Evaluator *e, Datum sequence, int64_t from, int64_t to);
Datum string_of_symbol(Evaluator *e, Symbol symbol);
Text text_of_string(Evaluator *e, Datum string);
// Moves the offset past the character.
Datum next_character(Evaluator *e, Datum string, int64_t *offset);

// evaluate_aggregate.c
Datum evaluate_parts_of(Evaluator *e, const Expression *expression);
Datum evaluate_record(Evaluator *e, const Expression *record);
Datum evaluate_repeat(Evaluator *e, const Expression *repeat);
Datum evaluate_slice(Evaluator *e, const Expression *slice);
// `first` is the value of the first operand, which grows in place if it is not shared.
Datum evaluate_concatenation(Evaluator *e, const Expression *concatenation, Datum first);

// evaluate_place.c
static inline Datum *slot_place(Slot *slot) { return slot->place ? slot->place : &slot->value; }
static inline Datum *local_place(Evaluator *e, const Local *local) {
  return slot_place(&e->activation.slots[local->index]);
}
static inline void set_local(Evaluator *e, const Local *local, Datum value) {
  e->activation.slots[local->index] = (Slot){.value = value};
}
static inline void push_datum(Evaluator *e, Datum value) { vector_push(&e->arena, &e->stack, (Slot){.value = value}); }
Datum peek_step(Evaluator *e, const Expression *step);
void push_place_indices(Evaluator *e, const Expression *place);
// Its indices are on the stack from `*next`. NULL if the evaluator has stopped.
Datum *reach_place(Evaluator *e, const Expression *place, uint32_t *next);
Datum evaluate_borrow(Evaluator *e, const Expression *borrow);
Datum evaluate_assignment(Evaluator *e, const Expression *assignment);

// evaluate_control.c
// Goes through blocks and branches up to the expression that gives the value. NULL if there is none to evaluate.
const Expression *reach_tail(Evaluator *e, const Expression *expression);
Datum evaluate_logical(Evaluator *e, const Expression *expression);
Datum evaluate_loop(Evaluator *e, const Expression *loop);
Datum evaluate_for_range(Evaluator *e, const Expression *loop);
Datum evaluate_for_each(Evaluator *e, const Expression *loop);
Datum evaluate_jump(Evaluator *e, const Expression *jump, EvaluatorState state);

// evaluate_match.c. Binds the variables of the arm that fits, and gives its body.
const Expression *choose_arm(Evaluator *e, const Expression *expression);

// evaluate_call.c
Datum evaluate_call(Evaluator *e, const Expression *call);
Datum evaluate_lambda(Evaluator *e, const Expression *lambda);
Datum evaluate_global(Evaluator *e, Definition *constant);
Datum evaluate_initialiser(Evaluator *e, Definition *constant);
// For a function of the library with at most one type parameter.
Datum call_with(Evaluator *e, Definition *function, TypeId generic, const Datum *arguments);
Definition *only_method_of(Evaluator *e, const char *trait);

// evaluate_target.c. The generics are actual types. Targets are numbered from 1, and 0 means that it has stopped.
uint32_t add_target(Evaluator *e, Target target);
uint32_t target_of(Evaluator *e, Instance instance);
uint32_t target_of_mention(Evaluator *e, const Expression *mention);
uint32_t target_of_lambda(Evaluator *e, const Expression *lambda);
bool has_sound_body(Evaluator *e, Definition *definition);

// evaluate_operator.c
double as_float(Datum datum);
Datum float_datum(double value);
Datum apply_arithmetic(Evaluator *e, TokenKind operation, TypeId type, Datum left, Datum right);
Datum evaluate_unary(Evaluator *e, const Expression *expression);
Datum evaluate_binary(Evaluator *e, const Expression *expression);

// evaluate_derived.c. As at run time, a comparison gives -1, 0, 1, or 2 for values that are unordered.
typedef enum { BY_EQUALITY = 0, BY_ORDER = 1, WITH_NAN_LAST = 2 } CompareBy;
int64_t compare_data(Evaluator *e, CompareBy by, TypeId type, Datum left, Datum right);
Datum mix_datum(Evaluator *e, TypeId type, Datum state, Datum value);
// Whether the type has an impl of the structural trait.
bool gives_its_own(Evaluator *e, TypeId type, Need need);
// Stops the evaluator at a function, which cannot be compared, hashed or shown.
bool has_fields_to_visit(Evaluator *e, TypeId type);

// evaluate_show.c
// Appends to the text. Inside another value, a string or a character is quoted.
void show_datum(Evaluator *e, Datum *text, TypeId type, Datum value, bool is_inside);
Datum text_of_datum(Evaluator *e, TypeId type, Datum value);

// evaluate_intrinsic.c. They are numbered from 1, and 0 is for one that only the running program can compute.
uint32_t intrinsic_named(const char *name);
// The function and its arguments are on the stack from `base`.
Datum call_intrinsic(Evaluator *e, const Target *target, uint32_t base);
