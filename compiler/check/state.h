// What the checker keeps while it works, and how it reads the syntax tree.
#pragma once

#include "check/check.h"

// Every effect of the row `source` must be in the row `target`, unless it is among those `handled`.
typedef struct {
  TypeId source, target, handled;
  NodeId node;
  const Definition *callee;
  bool is_resumed;
  bool is_performed; // by a call or a use of a global, rather than by passing a function somewhere
} Flow;

// One instance of a generic effect, on its way past a handler of another.
typedef struct {
  TypeId passing, handled;
  NodeId node;
} Rivalry;

typedef struct {
  TypeId type;
  Need need;
  const Expression *cause;
} Obligation;

// A function that takes a type by value stands where one that is lent it is expected, or the other way round.
typedef struct {
  TypeId type;
  NodeId node;
} Conversion;

typedef enum { CLAIM_ZERO, CLAIM_NATURAL, CLAIM_TYPE } ClaimKind;

// What has to be proved where an expression ends: something of a size, or that the value has the type `expected`.
typedef struct {
  ClaimKind kind;
  NodeId node;
  TypeId size;
  TypeId actual, expected;
  const Expression *place;
  bool is_at_start; // instead, since it was made for one of the expression's branches, which need not reach its end
} Claim;

typedef struct {
  TypeId rigid;
  NodeId pattern;
  uint32_t first_local;     // that is declared after it
  const Expression *lambda; // the innermost around it
} HiddenSize;

// A name that a predicate mentions.
typedef struct {
  Symbol name;
  const Local *local; // NULL for a parameter in a signature
} Binder;

// How the user wrote a value, and the precedence of that.
typedef struct {
  const char *text;
  int level;
} Spelling;

// How an argument compares with one of its caller's parameters.
typedef enum { UNRELATED, NO_LARGER, SMALLER } Descent;
typedef struct {
  NodeId node;
  TypeId type;
  Locals variables; // in scope there
} Hole;

typedef enum { BODY_WAITING, BODY_BEING_CHECKED, BODY_CHECKED } Progress;

// What a body leaves to be settled once all bodies have their types: it depends on the bodies of its callees.
typedef struct Body {
  Definition *definition;
  uint32_t index;
  uint32_t rank; // the same throughout a recursive group, and above that of whatever else it leads to by name
  uint32_t last_callee_rank; // among the program's other bodies that it names, and that had their ranks already
  TypeId row;
  Locals locals;
  Vector(const Expression *) references; // to generic and host functions
  Vector(Flow) flows;
  Vector(Obligation) obligations;
  Vector(const Expression *) discards; // calls and operators whose result is not used
  Map unmet_at;                        // by offset: where a bound has been reported
  Vector(Conversion) conversions;
  Vector(Hole) holes;
  Vector(Flow) row_limits; // what its function parameters and its bounds' methods must keep to
  Map adopted_limits;      // by reference: how many of the callee's are among the flows
  Vector(const Expression *) handles;
  Vector(const Expression *) open_lambdas; // with a function and something still unknown in a parameter's type
  Vector(Rivalry) rivalries;
  Vector(Claim) claims;
  Vector(HiddenSize) hidden_sizes;
  Map descents; // of a total function, by call: one more than where its table starts in the next
  Vector(uint8_t) descent_tables;
  bool is_refined, has_been_proved; // the first if it has to be, since it meets refinements or sizes
  Indices assumptions;              // the bounds of the operations that it has arms for
  Indices early_callees;            // if it was checked out of turn
  uint8_t progress;                 // a Progress
  bool is_learned, is_early, has_try, lends;
  bool is_looked_into; // by the evaluator, or for an instance: its summary is not all that others know of it
  bool is_flawed;      // its tree may have gaps
  uint16_t contents;   // of all its types
  bool is_tracked;     // it may break the rules of ownership even without resources
  bool leaves_handler; // a jump does. Any handler in it may be in the way, by standing around a `resume`.
  bool needs_plan, breaks_ownership; // with its type parameters taken for plain values
  uint32_t row_variable_count;
  TypeId *row_solutions;
} Body;

typedef struct {
  Definition *owner;
  TypeId solution;
  TypeId limit;       // NO_TYPE if no row was written
  bool is_dispatched; // it is a trait method's, and stands for that of whichever impl applies
} RowSlot;

typedef struct {
  Local *local, *shadowed;
} ScopeEntry;

// A call `x.f()` that was taken for `f(x)` before the type of `x` was known.
typedef struct {
  NodeId member;
  TypeId receiver;
  const Definition *method;
} Guess;

// A bound whose arguments, or an associated type whose value, the choice of an impl will decide.
typedef struct {
  TypeId wanted, result;
  NodeId node;
} Goal;

// What is known of a row variable before its body is finished.
typedef struct {
  uint32_t first_flow, round;
  TypeId effects;
} RowVariable;

// What one `resume` takes and gives.
typedef struct {
  Handler *handler;
  uint32_t arm;
  TypeId value, result;
} Resumption;

enum { MOST_LIBRARY_MODULES = 16 };

// State that lasts across bodies, much of it only to reuse its memory.
typedef struct Analysis {
  Vector(Body *) bodies;
  uint32_t bodies_checked, bodies_summarised, ranks;
  Graph references;  // among the bodies checked and not yet summarised; earlier ones are settled
  bool has_dispatch; // a summary in this batch may depend on an impl, which no reference names
  bool has_host_functions, has_own_aliases, has_tracked_bodies;
  bool has_known_calls;    // a size, or a `total` function that a constant may call
  bool has_resources;      // or associated types that are references. Until it has, most bodies need no tracking.
  Vector(uint8_t) natures; // by type
  uint32_t search_depth;
  Module *library[MOST_LIBRARY_MODULES];
  Vector(RowSlot) row_slots;
  Vector(Generic) rigids;
  Vector(Binder) binders; // from 1
  bool has_refined_fields;
  const Spelling *spellings; // by TYPE_KNOWN, while a proof explains itself
  Vector(Resumption) resumptions;
  bool has_generic_effects, has_row_limits;
  Body *rivalry_finder; // while effect_rivals.c watches what passes its handlers
  // While effect_arguments.c works out rows early:
  struct Checker *inferrer;
  bool learner;
  Vector(Body *) to_learn;
  uint32_t inference_round, early_depth;
  Definition *option, *result;
  uint32_t alias_depth, suggestions_made;
  Vector(Local *) local_named; // by symbol
  Indices variable_types;      // by inference variable
  // The rest is for the body being checked.
  Vector(ScopeEntry) scope;
  Vector(Goal) goals;
  Vector(RowVariable) row_variables;
  Indices bindings;              // by inference variable
  Indices trail;                 // the variables bound so far, to undo a failed unification
  Vector(TypeId *) unsettled;    // places that hold a type with variables in it
  Vector(Expression *) operands; // of expressions under construction
  Vector(Expression *) postponed, matches;
  Vector(Guess) guesses;
} Analysis;

// Where several branches meet, and must agree on a type.
typedef struct {
  TypeId type; // NO_TYPE until one that can end has been seen
  bool can_end;
} Join;

// A handler or a `finally` that the current point is inside.
typedef struct Boundary {
  Handler *handler;
  struct Boundary *outer;
} Boundary;

typedef struct {
  Join exits;
  const Boundary *boundary;
  bool takes_value;
} Loop;

// The function or lambda being checked.
typedef struct Frame {
  struct Frame *outer;
  Callable *code;
  Map captured;                // by local
  Vector(Expression *) copies; // the `let`s that must come before the lambda
  uint32_t depth, first_hidden_size;
  TypeId result, row;
  Loop *loop;
  Boundary *boundary;
  TypeId likely_effects;  // a row that tells the type arguments of what is performed here
  TypeId handled_effects; // by the handlers around this point
  bool is_handler;        // whose `resume` is kept, and not a lambda
  bool is_suspended;      // this point is in its handled expression
  bool has_return;
} Frame;

// The parameters that are being resolved, which the predicates of later ones and of the result may mention.
typedef struct Signature {
  NodeId parameters;
  uint32_t known, height; // so many of them have their types, on the stack from there
  uint32_t first_binder;
  struct Signature *outer;
} Signature;

typedef struct {
  Symbol name;
  NodeId type;
} Declared;

typedef struct Checker {
  Program *program;
  Analysis *analysis;
  Arena *arena;
  Types *types;
  Module *module;
  const Syntax *syntax;
  Definition *definition;
  Body *body; // NULL while resolving a signature
  Frame *frame;
  bool diverges;               // no path reaches the current point
  uint32_t flaw_count;         // errors met in this body, reported or not
  uint32_t harmless_flaws;     // those among them that leave the tree whole
  uint16_t contents;           // of all the types in the body
  uint16_t unsettled_contents; // what makes a type worth settling
  Equalities equalities;       // that the arms around this point have taught
  bool has_older_questions;    // postponed from outside them, where they do not hold
  Signature *signature;
  Declared declared;     // whose type is being resolved
  uint32_t unsafe_depth; // how many `unsafe` blocks are around it
} Checker;

static inline NodeId child(const Checker *c, NodeId node, uint32_t index) { return node_child(c->syntax, node, index); }
static inline uint32_t child_count(const Checker *c, NodeId node) { return node_child_count(c->syntax, node); }
static inline NodeKind kind_of(const Checker *c, NodeId node) { return node_kind(c->syntax, node); }
static inline bool has_flag(const Checker *c, NodeId node, NodeFlag flag) {
  return (node_at(c->syntax, node)->flags & flag) != 0;
}
static inline Symbol symbol_of(const Checker *c, NodeId node) { return node_token(c->syntax, node)->value; }
static inline const char *spelling_of(const Checker *c, NodeId node) { return name_of(c->program, symbol_of(c, node)); }
Span span_of(const Checker *c, NodeId node);
Span name_span(const Checker *c, NodeId node);
static inline bool is_spelled(const Checker *c, NodeId node, const char *word) {
  return text_equal(span_text(name_span(c, node)), text_of(word));
}
static inline const char *plural(uint32_t count) { return count == 1 ? "" : "s"; }
static inline uint32_t operator_before(const Checker *c, NodeId operand) {
  return node_at(c->syntax, operand)->first_token - 1;
}
static inline Binder binder_at(const Program *program, uint32_t index) {
  return program->analysis->binders.items[index - 1];
}
