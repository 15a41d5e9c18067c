// What the files that prove things about a body share.
//
// A proof follows the typed tree in the order that it runs, with a symbolic value for each variable and the facts that
// hold on the path. Values never change. An assignment gives its variable another, so the facts about the old one stay
// true and no longer apply.
//
// Any body is followed once before it is lowered, to find the checks that cannot fail. One that meets refinements or
// sizes is followed when it is checked, and more closely: it keeps what each branch knew, and if need be looks
// harder for what holds on every turn of a loop.
#pragma once

#include "check/checker.h"
#include "check/prover.h"

typedef struct Symbolic Symbolic;

typedef struct Member {
  uint64_t key; // a constructor's tag, and a member_key()
  Symbolic *value;
  struct Member *next;
} Member;

// Each aspect is only made when it is asked for. A reference is the same value as what it points to.
struct Symbolic {
  Sum number;
  const Formula *truth;
  Member *members;
  Symbolic *base;  // what it is a changed copy of, which has the members that are not listed here
  uint16_t origin; // one more than the parameter that it is, or is a part of
  bool is_smaller, has_number;
};

// Any refinement of the whole is among the facts, so the type has refinements only inside.
typedef struct {
  Symbolic *value;
  TypeId type;
} Typed;

typedef enum { STEP_FACT, STEP_NARROWING, STEP_ASSIGNMENT, STEP_END } StepKind;

// The paths through a body are a tree of steps, and a point on one is its latest step.
typedef struct PathStep {
  const struct PathStep *before, *latest_fact;
  uint32_t depth;
  uint8_t kind; // a StepKind
  bool is_impossible;
  union {
    const Formula *fact;
    struct {
      Unknown unknown;
      Interval ranges[2]; // before and after
    };
    struct {
      uint32_t variable;
      Symbolic *values[2];
    };
  };
} PathStep;

typedef const PathStep *Point;

// What an expression's place expects of it. Unless it is required, it only guides the choice of generics, and has
// ERROR_TYPE wherever it says nothing.
typedef struct {
  TypeId type;
  bool is_required;
} Wish;

#define NO_WISH ((Wish){0})
static inline Wish demand(TypeId type) { return (Wish){type, true}; }

// One of several ways to the same point.
typedef struct {
  Point point;
  Typed result;
  const Expression *source;
} Outcome;

typedef Vector(Outcome) Outcomes;
typedef Vector(const Expression *) Places;

typedef struct {
  Outcomes breaks, continues;
  Wish wish;
} LoopExits;

// The function or lambda being followed.
typedef struct {
  const Callable *code;
  uint32_t first_binder;
  Wish wish;
  Outcomes returns;
} Returning;

// A handler or a `finally` around the current point.
typedef struct Enclosing {
  const Handler *handler;
  Places changes;
  TypeId result, *resumed; // by arm: what its `resume` takes
  struct Enclosing *outer;
} Enclosing;

// What a TYPE_KNOWN stands for, and what to call it.
typedef struct {
  Symbolic *value;
  const Expression *source;
  const char *name;
} Known;

typedef struct {
  Symbolic *value;
  TypeId type; // as it is declared
} Slot;

typedef Vector(Expression *) Checks;

typedef struct {
  Checker *c;
  Arena *arena;
  Types *types;
  bool is_close; // it meets refinements or sizes
  Point here;
  Vector(Interval) ranges; // by unknown, at this point
  Slot *slots;             // by local
  Vector(Known) knowns;
  Vector(Symbolic *) noted;
  Map stand_ins, evaluated; // by type and by expression: one more than the place of its value among those
  Map claims_at;            // by expression: one more than the index of its first claim
  Indices next_claim;       // by claim: likewise, of the next at the same expression
  bool *is_claim_met;
  Symbolic **parameters;
  LoopExits *loop;
  Returning *returning;
  Enclosing *enclosing;
  Places shared;    // what may change during a call that performs an effect
  Map refuted;      // the guesses about loops that have failed
  Places loans;     // all that the body is lent as `mut`
  bool relates_all; // the numbers of a loop, in its guesses
  bool has_refuted, guesses, has_listed_loans;
  uint32_t lost_sums; // how many had a factor beyond 64 bits, and became a new unknown
  Checks proved, unproved;
  Diagnostics diagnostics;
  Vector(Point) route; // only to reuse its memory
} Proof;

// proof_path.c
void go_to(Proof *p, Point point);
void end_path(Proof *p);
void assume_fact(Proof *p, const Formula *fact);
void assign_variable(Proof *p, const Local *local, Symbolic *value);
Interval range_of(const Proof *p, Sum sum);
// With an example, if it is refuted.
Answer ask(Proof *p, const Formula *goal);
bool holds(Proof *p, const Formula *goal);

// proof_join.c
void add_outcome(Proof *p, Outcomes *outcomes, Typed result, const Expression *source);
// Leaves this point as an outcome, and goes on from it with the condition as given.
void split(Proof *p, const Formula *condition, Outcomes *otherwise);
// Goes to where the outcomes meet. The type is NO_TYPE if they have no result.
Typed join(Proof *p, Outcomes *outcomes, TypeId type);
// For a later branch: what the earlier ones suggest, if the wish says nothing.
Wish wish_after(Proof *p, const Outcomes *outcomes, Wish wish);

// proof_values.c
static inline Symbolic *new_symbolic(Proof *p) { return arena_new(p->arena, Symbolic); }
// The first gives a constant if the range has only one value.
Sum new_unknown(Proof *p, Interval range);
Sum add_unknown(Proof *p, Interval range);
Symbolic *from_number(Proof *p, Sum number);
Symbolic *from_truth(Proof *p, const Formula *truth);
Symbolic *of_length(Proof *p, Sum length);
Sum number_of(Proof *p, Symbolic *value);
const Formula *truth_of(Proof *p, Symbolic *value);
Symbolic *member_of(Proof *p, Symbolic *whole, uint64_t key);
static inline Sum length_in(Proof *p, Symbolic *sequence) { return number_of(p, member_of(p, sequence, LENGTH_KEY)); }
Symbolic *part_inside(Proof *p, const Symbolic *whole);
void set_member(Proof *p, Symbolic *whole, uint64_t key, Symbolic *value);
Symbolic *changed_copy(Proof *p, Symbolic *whole, uint64_t key, Symbolic *value);
void inherit_members(Symbolic *copy, Symbolic *whole);
uint64_t key_at(const Proof *p, TypeId type, uint32_t tag, uint32_t index);
static inline bool has_length(const Proof *p, TypeId type) {
  return type == STRING_TYPE || type_kind(p->types, type) == TYPE_ARRAY;
}

// proof_arithmetic.c
Sum plus(Proof *p, Sum a, int64_t factor, Sum b);
const Formula *compare(Proof *p, TokenKind comparison, Sum a, Sum b);
const Formula *compare_truths(Proof *p, TokenKind comparison, Symbolic *left, Symbolic *right);
const Formula *is_between(Proof *p, Sum low, Sum value, Sum high);
// What an operation on two Ints gives if it does not panic.
Sum calculate(Proof *p, TokenKind operation, Sum a, Sum b, bool *cannot_fail);
Sum extreme_of(Proof *p, Sum a, Sum b, bool is_largest);
// Without the limits of 64 bits, for a predicate.
Sum divide_exactly(Proof *p, Sum a, int64_t divisor, bool is_remainder);

// proof_predicate.c
// The one value that stands for something in a type, wherever it is met.
Symbolic *value_for(Proof *p, TypeId type);
TypeId with_self(Proof *p, TypeId predicate, TypeId self);
Sum sum_of_size(Proof *p, TypeId size);
TypeId new_known(Proof *p, Known known);
Symbolic *value_of_term(Proof *p, TypeId term, Symbolic *self);
// Replaces the binders of a function's parameters, where there is a term for them.
TypeId with_arguments(Proof *p, TypeId type, uint32_t first_binder, const TypeId *terms, uint32_t count);
// Replaces the variables that it mentions, and the function's `mut` parameters, with their present values.
TypeId with_present_values(Proof *p, TypeId type);
// What it means that a value of the type has this constructor.
void assume_constructor(Proof *p, TypeId type, const Definition *variant, const TypeId *generics);
// Likewise where no pattern has named its hidden sizes. Gives its generics.
TypeId *assume_unmatched_constructor(Proof *p, TypeId type, const Definition *variant);

// proof_types.c
static inline bool is_refined(const Proof *p, TypeId type) {
  return p->is_close && type_has(p->types, type, HAS_REFINEMENT);
}
static inline TypeId written_type(const Definition *definition) {
  return definition->refined ? definition->refined : definition->type;
}
// Without the refinements of the whole.
TypeId peeled(const Proof *p, TypeId type);
// Assumes that the value has the type.
Typed with_type(Proof *p, Symbolic *value, TypeId type);
// `generics` are for an indexed constructor, and may be NULL.
TypeId declared_field_type(Proof *p, TypeId whole, uint32_t tag, uint32_t index, const TypeId *generics);
Typed element_in(Proof *p, Typed sequence);
// Without the refinements that a value may simply lose.
TypeId weakened(Proof *p, TypeId type);
// The type of what is not there, as the element of `[]`. It fits anywhere.
TypeId vacant(Proof *p, TypeId type);
// For values that meet: the type of the first which has anything in it, less what the next does not share.
TypeId shared_type(Proof *p, TypeId so_far, TypeId next);
bool has_vacancy(const Proof *p, TypeId type);
TypeId without_vacancies(Proof *p, TypeId type);
void require_type(Proof *p, Typed actual, TypeId expected, const Expression *source);
// For a place that is lent as `mut`.
void require_same_type(Proof *p, TypeId actual, TypeId expected, const Expression *source);

// proof_errors.c
typedef struct {
  TypeId predicate;
  Known self;
  Answer answer;
} Failure;
const char *explain_failure(Proof *p, const Failure *failure);
const char *show_refined(Proof *p, TypeId type);
Wide value_in_example(const Proof *p, const Answer *answer, Sum sum);
Diagnostic *proof_error(Proof *p, DiagnosticCode code, NodeId node, const char *format, ...) PRINTF_LIKE(4);
void prove_claim(Proof *p, const Claim *claim);
// A function takes its sizes to be natural, so nothing that it promises counts until they are.
void prove_natural_sizes(Proof *p, const Expression *mention, Instance instance);

// proof_expression.c
Typed follow(Proof *p, const Expression *expression, Wish wish);
static inline Sum follow_number(Proof *p, const Expression *expression) {
  return number_of(p, follow(p, expression, NO_WISH).value);
}
void note_check(Proof *p, const Expression *expression, bool cannot_fail);
void check_index(Proof *p, const Expression *access, Symbolic *sequence, Sum index);
Symbolic *follow_arithmetic(Proof *p, const Expression *expression, Sum left, Sum right);
void declare_variable(Proof *p, const Local *local, Typed value);
// The type that a `let` with a pattern gives the expression, or NO_TYPE.
TypeId ascribed_type(Proof *p, const Expression *expression);
void prove_claims_at(Proof *p, const Expression *expression);

// proof_place.c
typedef struct {
  const Expression *place;
  Typed root; // unless that is a variable
  Vector(Sum) indices;
} Opening;
// A place is reached in two steps: its indices, and later its checks. Its type is as it is declared.
Opening follow_indices(Proof *p, const Expression *place);
Typed open_symbolic_place(Proof *p, const Opening *opening);
TypeId type_without_checks(Proof *p, const Opening *opening);
void store_in_place(Proof *p, const Expression *place, Symbolic *value);
void lend_place(Proof *p, const Expression *place);
void forget_places(Proof *p, const Places *places);
void find_changes(Proof *p, const Expression *expression, Places *changes);
// Whether it is a variable that has a value, or a field of one.
bool is_tracked_place(const Proof *p, const Expression *place);
Symbolic *peek_at(Proof *p, const Expression *place);
Typed follow_field(Proof *p, const Expression *access, Typed base);
void follow_assignment(Proof *p, const Expression *assignment);
Typed follow_borrow(Proof *p, const Expression *borrow, Wish wish);

// proof_control.c
void follow_condition(Proof *p, const Expression *condition, bool outcome, Outcomes *otherwise);
Typed follow_logical(Proof *p, const Expression *expression);
Typed follow_if(Proof *p, const Expression *expression, Wish wish);
void follow_branch(Proof *p, const Expression *branch, Wish wish, Outcomes *outcomes);
// Gives the type of the result for those values. Any of the arguments may be NULL.
TypeId bind_parameters(Proof *p, const Locals *parameters, TypeId type, Symbolic *const *arguments);
TypeId follow_returning(Proof *p, const Expression *body, Returning returning);
void follow_return(Proof *p, const Expression *value);
// The result may be ERROR_TYPE, for one that is to be found. Gives the result.
TypeId follow_callable(Proof *p, const Callable *code, TypeId type, Symbolic *const *arguments);
Typed follow_lambda(Proof *p, const Expression *lambda, TypeId hint, Symbolic *const *arguments);

// proof_handle.c
bool may_perform(Proof *p, const Expression *call);
// Whether a `mut` reference is anywhere in it, even behind a shared one.
bool holds_loan(const Proof *p, TypeId type);
// What the code is lent as `mut`, if it can be suspended: that may change before a second `resume`.
Places loans_across_suspensions(Proof *p, const Callable *code);
Typed follow_handle(Proof *p, const Expression *handle, Wish wish);
Typed follow_resume(Proof *p, const Expression *resume);
void follow_leave(Proof *p, const Expression *leave);
Typed follow_catch(Proof *p, const Expression *expression, Wish wish);
Typed follow_finally(Proof *p, const Expression *expression, Wish wish);

// proof_loop.c
Typed follow_loop(Proof *p, const Expression *loop, Wish wish);

// proof_match.c
Typed follow_match(Proof *p, const Expression *expression, Wish wish);
Typed part_of_subject(Proof *p, Typed subject, uint32_t tag, uint32_t index, const TypeId *generics, TypeId plain);
Typed rest_of_array(Proof *p, Typed array, uint32_t left_out);
const Formula *is_in_range(Proof *p, Typed subject, int64_t low, int64_t high);

// proof_gaps.c
void prove_gaps_impossible(Proof *p, const Expression *expression, Typed subject);

// proof_generics.c: chooses the refinements of the generics of one call or construction.
typedef struct {
  TypeId type;
  uint8_t strength;
  bool is_free;                    // it may be refined
  bool is_given, has_many_sources; // by some parameter; by more than the contents of one
  bool is_revealed;                // the callee may learn what it is
  const Symbolic *only_source;     // the one argument that its values can come from
} Choice;
typedef struct {
  const TypeId *plain;
  Choice *choices;
  uint32_t count;
  bool result_holds_function, may_be_vacant;
} Choices;
bool mentions_generic(const Proof *p, TypeId type, uint32_t index);
Choices start_choices(Proof *p, const Definition *owner, const TypeId *plain, TypeId signature);
void learn_from_wish(Proof *p, Choices *choices, TypeId result, TypeId wish);
void learn_from_argument(Proof *p, Choices *choices, TypeId parameter, Typed argument);
typedef enum { SO_FAR, FOR_ARGUMENTS, FOR_RESULT } Purpose;
TypeId with_choices(Proof *p, const Choices *choices, TypeId type, Purpose purpose);

// proof_call.c
Typed follow_call(Proof *p, const Expression *call, Wish wish);
Typed follow_function(Proof *p, const Expression *mention, Wish wish);
// As a call of a function with that signature.
Typed apply_constructor(Proof *p, const Expression *expression, Choices *choices, TypeId signature, Wish wish,
                        Typed **arguments);

// proof_library.c: what some functions of the library are known to give, beyond their types.
typedef enum {
  BUILTIN_LEN,
  BUILTIN_IS_EMPTY,
  BUILTIN_PUSH,
  BUILTIN_ASSERT,
  BUILTIN_ASSUME,
  BUILTIN_MIN,
  BUILTIN_MAX,
  BUILTIN_ABS,
  BUILTIN_CLAMP,
  NO_BUILTIN
} Builtin;
Builtin builtin_of(const Proof *p, const Expression *call);
Symbolic *apply_builtin(Proof *p, const Expression *call, const Typed *arguments, Builtin builtin);
void assume_library_result(Proof *p, const Expression *call, const Typed *arguments, Symbolic *result);

// proof_data.c
Typed follow_construction(Proof *p, const Expression *expression, Wish wish);
Typed follow_record(Proof *p, const Expression *record, Wish wish);
Typed follow_array(Proof *p, const Expression *array, Wish wish);
Typed follow_concatenation(Proof *p, const Expression *concatenation, Wish wish);
Typed follow_slice(Proof *p, const Expression *slice);

// proof.c
void note_descents(Proof *p, const Expression *call, const Typed *arguments);
