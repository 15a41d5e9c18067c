// What the files that build and analyse a plan share.
#pragma once

#include "check/checker.h"
#include "check/plan.h"

typedef enum {
  PASS_COPY_OR_MOVE,
  PASS_OWN,
  PASS_SHARED,
  PASS_EXCLUSIVE,
  PASS_LOOK, // an operand that is only compared or shown: lent if it would otherwise move
} Passing;

typedef enum { INTO_NOTHING, INTO_VALUE, INTO_LOAN, INTO_CALLER } TargetKind;

// Where an expression's value goes. It is passed down into branches, as lowering passes its destination.
typedef struct {
  TargetKind kind;
  Holder holders;
  uint32_t count;
  NodeId exit; // the `return`, if there is one
} Target;

static const Target NOTHING = {.kind = INTO_NOTHING};

// The events over which a holder may be in use.
typedef struct {
  uint32_t first, last;
  uint32_t loop; // one more than the index of the outermost loop that may bring it round again
} Stretch;

typedef struct PlannedLoop {
  uint32_t head, exit;
  uint32_t owners_outside, owners_between_turns;
  Target target;
  bool has_exit;
  struct PlannedLoop *outer;
} PlannedLoop;

// Generic code that the body calls for, to be checked with these types. With a `type` in place of an instance, it is
// whichever impls are reached by dropping that (for no needs), or by comparing, hashing or showing it.
typedef struct {
  Instance instance;
  TypeId type;
  uint8_t needs;
  NodeId node;
  Definition *demander;
} Demand;

typedef Vector(Demand) Demands;

// An operand that has been evaluated, and waits for the others.
typedef struct {
  Holder holders;
  uint32_t count;
  PathId kept;
} Operand;

typedef Vector(Event) Events;

typedef struct {
  uint32_t label;
  Target value;
} PlannedExit;

// A handler, a `catch` or a `finally` around the current point.
typedef struct Enclosure {
  const Expression *expression;
  struct Enclosure *outer;
  uint32_t owners, part_depth; // where it stands
  PathId first_path;           // those before are of variables outside it
  Holder first_holder;
  uint32_t landing, arms; // labels
  Vector(PlannedExit) exits;
  bool is_watching; // the current point is in the code that it handles or tries
  bool is_outlined; // the current point is in a function of its own
  bool resumes_twice;
  Map captured;
  Events accesses;      // what its arms do outside
  Events late_accesses; // what they do there after a `resume`
  Indices middle_resumes;
  uint32_t after_resume, arm_loops; // in the current arm: the first event that may follow one, and the loops outside it
} Enclosure;

// A call at which a computation may be suspended.
typedef struct {
  uint32_t at;
  NodeId node;
  PathId first_repeated;              // variables from here on are seen to be resumed twice
  Vector(const Expression *) in_part; // by depth: what each function around it is suspended in
} Crossing;

typedef struct {
  const HandlerArm *arm;
  uint32_t first_drop, end_drop;
} LastResume;

typedef struct {
  Arena *arena;
  Program *program;
  Types *types;
  const Syntax *syntax;
  Instance instance; // without generics, the body is taken as it is written
  Diagnostics *diagnostics;
  Plan *plan;
  const Plan *first_attempt; // tells which variables are boxed, if lowering is to have this one
  const Control *control;    // likewise only for lowering
  bool keeps_closures;
  // Found on the way:
  Demands demands;
  bool has_boxes, has_finalisers, is_abandoned;
  bool is_given_references; // by some call
  Vector(Stretch) holders;
  Vector(Stretch) loops;
  Indices handler_loops; // those of the loops that stand for the parts of a handler running again
  Indices labels;        // the event of each
  Map misplaced_types;
  Vector(Crossing) crossings;
  Vector(LastResume) last_resumes;
  Vector(const Events *) meanwhiles;
  Map reported_replays; // by node
  // At the current point:
  Variable **visible; // by local: inside a lambda, a captured one is another variable
  Vector(Variable *) scope, owners;
  Vector(Operand) operands;
  Vector(const Expression *) lambdas;
  Indices open_loops;
  PlannedLoop *loop;
  Enclosure *enclosure;
  uint32_t guard_depth, part_depth;
  const Definition *callee;
  bool is_in_kept_handler;
} Planner;

static inline Path *path_of(const Planner *p, PathId path) { return path_at(p->plan, path); }
static inline TypeId type_here(const Planner *p, TypeId type) {
  bool is_generic = p->instance.generics && type_has(p->types, type, HAS_PARAMETER);
  return without_sizes(p->types, is_generic ? instantiate_type(p->program, type, p->instance.generics) : type);
}
static inline Nature nature_here(const Planner *p, TypeId type) { return nature_of(p->program, type_here(p, type)); }
static inline Nature nature_at(const Planner *p, PathId path) { return nature_of(p->program, path_of(p, path)->type); }
static inline uint32_t references_here(const Planner *p, TypeId type) {
  return count_references_in(p->types, type_here(p, type));
}
static inline bool is_linear_variable(const Planner *p, PathId path) {
  return path_of(p, path)->step == STEP_ROOT && path_of(p, path)->variable->local->quantity == QUANTITY_LINEAR;
}
static inline bool is_linear(const Planner *p, PathId path) {
  return is_linear_variable(p, path) || (nature_at(p, path) & IS_LINEAR);
}

static inline bool is_jump(const Event *event) { return event->kind == EVENT_JUMP || event->kind == EVENT_BRANCH; }

// plan_graph.c
uint32_t add_event(Planner *p, EventKind kind, uint32_t subject, Holder holder, NodeId node);
uint32_t new_label(Planner *p);
void place_label(Planner *p, uint32_t label);
static inline void add_jump(Planner *p, EventKind kind, uint32_t label) {
  add_event(p, kind, label, NO_HOLDER, NO_NODE);
}
Holder new_holders(Planner *p, uint32_t count);
void flow_holders(Planner *p, Holder to, Holder from, uint32_t count);
void add_to_holders(Planner *p, EventKind kind, Holder first, uint32_t count, NodeId node);
Note *note_for(Planner *p, const Expression *expression);
PathId child_path(Planner *p, PathId parent, uint32_t tag, uint32_t index);
bool is_within(const Planner *p, PathId part, PathId whole);
void add_demand(Planner *p, Demand demand);

// plan_scope.c. A variable is started with its value, and enters its scope once it answers for that value.
Variable *new_variable(Planner *p, const Local *local, Tenure tenure);
Variable *start_local(Planner *p, const Local *local);
Variable *start_unnamed(Planner *p, NodeId node, TypeId type, Tenure tenure);
void enter_scope(Planner *p, Variable *variable);
void leave_scope(Planner *p, uint32_t height, const Expression *last);
PathId keep_temporary(Planner *p, const Expression *expression, Holder holders);
uint32_t add_drop(Planner *p, Indices *drops, PathId path, NodeId node);
// For a way out of every scope down to that many owners.
void drop_owners(Planner *p, const Expression *expression, bool is_within, uint32_t kept, NodeId node);
void keep_boxes(Planner *p, const Expression *expression);

// plan_place.c
PathId trace_place(Planner *p, const Expression *place, bool is_read);
void access_path(Planner *p, EventKind kind, PathId path, NodeId node);
Holder read_path(Planner *p, PathId path, NodeId node);
// `taker` is the expression that lowering is to tell of a move, if any is.
Holder take_path(Planner *p, PathId path, Passing passing, NodeId node, const Expression *taker);
// Gives the reference's holder, followed by those of the value.
Holder borrow_path(Planner *p, PathId path, Passing passing, bool is_kept, NodeId node);
Holder plan_lent(Planner *p, const Expression *expression, bool is_kept);
void plan_assignment(Planner *p, const Expression *assignment);

// plan_expression.c
Holder plan_value(Planner *p, const Expression *expression);
// Of a lambda, or of a handler whose `resume` is kept.
void plan_captures(Planner *p, const Expression *source, const Callable *code);
// With an obstacle, the expression's type may hold no reference at all.
bool reject_references(Planner *p, const Expression *expression, const char *obstacle);
void demand_operator(Planner *p, const Expression *expression);

// plan_control.c
void plan_scoped(Planner *p, const Expression *expression, Target target);
Target new_target(Planner *p, TargetKind kind, TypeId type);
// Gives the label of its head.
uint32_t open_loop(Planner *p);
void close_loop(Planner *p);
Holder plan_branches(Planner *p, const Expression *expression, TargetKind kind);
void plan_jump(Planner *p, const Expression *expression);
Holder plan_loop(Planner *p, const Expression *expression);
void plan_body(Planner *p);

// plan_match.c
void plan_match(Planner *p, const Expression *expression, Target target);

// plan_handle.c
Holder plan_handle(Planner *p, const Expression *handle);
void plan_kept_parts(Planner *p, const Expression *handle);
Holder plan_resume(Planner *p, const Expression *resume);
void plan_leave(Planner *p, const Expression *leave);
Holder plan_try(Planner *p, const Expression *expression);

// plan_stops.c
// Notes which handlers' parts share the variable.
Variable *mention_variable(Planner *p, const Local *local, NodeId node);
void summarise_events(Planner *p, const Enclosure *enclosure, uint32_t first, Events *summary);
void finish_middle_resumes(Planner *p, Enclosure *enclosure, uint32_t start);
// For something that has the row: while its operands are still lent, and once they have been given up.
void replay_arms(Planner *p, const Expression *cause, TypeId row);
void add_stop_edges(Planner *p, const Expression *cause, TypeId row);
// For a panic in the latest drop. Only the `try`s that began before the path `since` was made can catch it.
void add_drop_edges(Planner *p, uint32_t drop, PathId since);

// moves.c
void check_moves(Planner *p);

// loans.c. With `last_needs`, it follows every loan to its end.
void check_loans(Planner *p, uint32_t *last_needs);

// plan_errors.c
void report_use_after_move(Planner *p, const Event *use, const Event *move, bool is_certain);
void report_conflict(Planner *p, const Event *loan, const Event *access, const Event *need);
void report_outlived(Planner *p, const Event *loan, const Event *need);
void report_immovable(Planner *p, PathId path, PathId obstacle, NodeId node);
void report_move_in_guard(Planner *p, PathId path, NodeId node);
void report_copy(Planner *p, NodeId node, TypeId type, const char *how);
void report_generic_resource(Planner *p, const Expression *call, TypeId type);
void report_unspent(Planner *p, const Event *drop);
void report_ignored(Planner *p, NodeId pattern, TypeId type);
// `misuse` continues a sentence that starts "... is linear, so it cannot be".
void report_linear_misuse(Planner *p, PathId path, NodeId node, const char *misuse);
void report_repointed(Planner *p, NodeId node);
// `what` is live at the call.
void report_repeated(Planner *p, PathId path, NodeId call, const char *what);
void report_too_complex(Planner *p);
const char *type_name(const Planner *p, TypeId type);
