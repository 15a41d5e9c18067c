// The plan of a body: what happens to each place, as a control-flow graph of events. The rules of ownership are
// dataflow analyses over it (moves.c, loans.c). What they find tells lowering where to drop, and the page what to draw.
#pragma once

#include "check/control.h"

typedef uint32_t PathId;
// Stands for one reference within a value, and so for the loans that it may hold. A value's holders are consecutive.
typedef uint32_t Holder;
enum { NO_PATH, NO_HOLDER = 0 };

typedef enum {
  TENURE_OWNED,
  TENURE_SHARED,    // a `ref` parameter, or a name for something behind a reference
  TENURE_EXCLUSIVE, // a `mut` parameter
  TENURE_CAPTURED,  // a lambda's own copy
  TENURE_STATIC,    // a literal or a constant
} Tenure;

// What the end of its scope does to a variable.
typedef enum {
  CLEANUP_NONE,
  CLEANUP_BOX,       // frees its cell, which `mut` references point into without counting
  CLEANUP_CLOSURE,   // lets go of it, and so perhaps of a resource that it captured
  CLEANUP_DROP,      // for a resource: runs any `Drop` inside, and demands that nothing linear is left
  CLEANUP_REMAINDER, // likewise, for the elements that a loop has not reached. The local is the array and an index.
} Cleanup;

// A local, or a value without a name that has to be kept for a while.
typedef struct Variable {
  const Local *local;
  PathId path;
  Tenure tenure;
  Cleanup cleanup;
  Holder loan;         // of a shared one: the reference that it is
  uint32_t start, end; // the events between which it is in scope
  uint32_t end_offset; // the same end, in the source
  uint32_t loop_depth, guard_depth;
  uint32_t part_depth;                           // how many parts of handlers around it are functions of their own
  uint32_t shared_mentions, last_shared_mention; // in such parts that it is outside of: how many, and at which event
  bool is_boxed, has_moves;
  bool is_shared;      // with such a part
  bool is_guarded;     // its arm's guard is being evaluated
  bool is_taken_apart; // by a pattern, which answers for the linear values inside
  bool is_reported, is_outlived;
} Variable;

typedef enum { STEP_ROOT, STEP_FIELD, STEP_ELEMENT, STEP_SHARED, STEP_EXCLUSIVE } Step;

// A place, as a node in the tree of a variable's parts. All of an array's elements are one.
typedef struct {
  Variable *variable;
  PathId parent, first_child, next_sibling;
  Step step;
  uint32_t tag, index;
  TypeId type;
  Holder holders;
  bool is_unseen;              // its parent's type has no such part, so it is taken to be like the parent
  bool is_moved;               // somewhere, as a whole
  uint32_t first_bit, end_bit; // of the paths from here down that are moved
} Path;

typedef enum {
  // These five are the graph: control falls from one event to the next unless they say otherwise.
  EVENT_ENTER, // a function or a lambda starts
  EVENT_LABEL,
  EVENT_JUMP,
  EVENT_BRANCH, // jumps, or does not
  EVENT_STOP,
  // These happen to a holder.
  EVENT_FLOW,      // it also takes the loans of `source`
  EVENT_CLEAR,     // it is overwritten
  EVENT_NEED,      // it is used
  EVENT_ESCAPE,    // it is returned
  EVENT_MEANWHILE, // an arm waits in `resume`, while the accesses listed under `label` may happen

  // These happen to a path.
  EVENT_START, // it is declared, with a value
  EVENT_DROP,
  EVENT_REPEAT, // it is in scope where a computation may be resumed twice
  EVENT_END,
  EVENT_READ,
  EVENT_LOOK,  // a read that is enough of a use for a linear variable whose type is a plain value
  EVENT_SHARE, // the holder gets a shared loan
  EVENT_LOCK,  // the holder gets an exclusive loan
  EVENT_WRITE,
  EVENT_MOVE,
} EventKind;

// What a path may be when control reaches an event.
typedef enum { MAY_BE_THERE = 1, MAY_BE_MOVED = 2 } Presence;

typedef struct {
  uint8_t kind;     // an EventKind
  bool is_reached;  // only known of a drop
  bool ends_scope;  // a drop that is not for a way out
  bool is_replayed; // an arm's access, at a call that may run the arm
  bool is_for_call; // a loan that only lasts for one
  bool is_shallow;  // a look at a pattern's subject, of which the parts that it ignores may be gone or lent
  bool is_base;     // a read of a record's base, of which the fields that it replaces may be gone, but not lent
  bool is_reported;
  bool is_blamed; // a move that an error already points at
  bool is_caught; // a drop inside a `try`, or a branch for a panic in the last such, which counts only if that may run
  union {
    PathId path;
    uint32_t label;
    Holder source;
  };
  Holder holder;
  NodeId node;              // none for a drop at the end of its scope
  const Definition *callee; // that it is passed to
} Event;

// What lowering has to do about one expression. The drops are events.
typedef struct {
  Indices moves;       // paths that it takes, once its operands are evaluated
  PathId place;        // that it assigns to, or matches on
  Variable *temporary; // keeps its value
  Variable *inner;     // a lambda's captures, or a loop's remainder
  Indices drops_after;
  Indices drops_within; // of the old value in an assignment, before a `continue`, or when `&&` or `||` cuts short
  Indices captures;     // paths that the parts of this handler share
  Indices waiting; // paths that hold a resource during this `finally`, or NO_PATH: its result, then its exits' values
  bool is_owned;   // its value has a `Drop` inside and is on its way to a new owner
  bool holds_loan; // on a variable of this function, while this is suspended
  Indices lent;    // other paths that are lent as `mut` meanwhile, which counts the same if one is inside a cell
  Indices held;    // paths that must not be freed before this call that never returns, or during this endless loop
} Note;

typedef struct {
  Vector(Event) events;
  Vector(Path) paths;
  Map children;  // by path and step
  Map presences; // by drop and path
  Map note_ids;
  Vector(Note *) notes;
  Variable **variables; // by local
  uint32_t local_count; // with the temporaries
} Plan;

static inline Path *path_at(const Plan *plan, PathId path) { return &plan->paths.items[path]; }
static inline Event *event_at(const Plan *plan, uint32_t event) { return &plan->events.items[event]; }

static inline uint64_t child_key(PathId parent, uint32_t tag, uint32_t index) {
  return (uint64_t)parent << 39 | (uint64_t)tag << 24 | index;
}
// NO_PATH if nothing mentions that part.
static inline PathId find_child(const Plan *plan, PathId parent, uint32_t tag, uint32_t index) {
  return parent != NO_PATH ? map_get(&plan->children, child_key(parent, tag, index)) : NO_PATH;
}

// Of a part of what the event drops, given that of the part around it.
static inline Presence presence_at(const Plan *plan, uint32_t drop, PathId path, Presence outer) {
  return path != NO_PATH && path_at(plan, path)->is_moved ? map_get(&plan->presences, pair_key(drop, path)) : outer;
}

static inline bool has_moved_parts(const Plan *plan, PathId id) {
  if (id == NO_PATH) return false;
  const Path *path = path_at(plan, id);
  return path->end_bit - path->first_bit > path->is_moved;
}

// Evaluating it can change nothing, so the element is read where it is, and the rest of the array may be lent.
static inline bool is_plain_index(const Expression *index) {
  return index->kind == EXPRESSION_SCALAR || index->kind == EXPRESSION_LOCAL;
}

// NULL if there is nothing to do.
static inline const Note *find_note(const Plan *plan, const Expression *expression) {
  uint32_t id = map_get(&plan->note_ids, (uintptr_t)expression);
  return id > 0 ? plan->notes.items[id - 1] : NULL;
}

// ownership.c. NULL if lowering has nothing to do. The plan lives in the arena of the diagnostics.
const Plan *plan_for_lowering(Program *program, Diagnostics *diagnostics, Instance instance, const Control *control);
// moves.c: whether anything of that nature may be left in the place that the event drops.
bool may_hold(Program *program, const Plan *plan, uint32_t drop, Nature nature);

// For a reader: the plan of a body as it is written, and for each event that is a loan the last one that needs it.
// NULL if the body has other errors than those of ownership.
const Plan *plan_for_reading(Program *program, Arena *arena, Definition *definition, const uint32_t **last_needs);
// plan_errors.c: as the user would write it.
const char *describe_path(Program *program, Arena *arena, const Plan *plan, PathId path);
