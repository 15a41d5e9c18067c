// What the files of the termination checker share.
//
// It makes a graph of the calls that total code may make, refusing on the way whatever it cannot follow, and then
// looks for something that shrinks on every cycle. A call of a function parameter or of a bound's method is no edge:
// whoever supplies the function or the impl has the edge instead.
#pragma once

#include "check/checker.h"

// A total function, or a constant that one reads.
typedef struct {
  Definition *definition;
  const Definition *reader; // of a constant: the total function that first led to it, and where
  NodeId read_at;
  bool is_refused;
} Caller;

typedef struct {
  uint32_t from, to; // callers
  const Expression *site;
  bool has_arguments; // the site's operands are the arguments, or contain them
} CallEdge;

typedef Vector(CallEdge) CallEdges;

typedef struct {
  Program *program;
  Types *types;
  Module *module;
  Arena *arena;
  bool had_errors;
  Vector(Caller) callers;
  Map caller_numbers; // by definition: one more than its place among them
  CallEdges edges;
  Map plain_requirements; // those that lead to none of the user's code
  // The rest is for the body being looked at.
  uint32_t current;
  Map total_locals;
  Map refused; // by node, and for `Drop` by method: what has had its error
} Totality;

static inline Definition *definition_of(const Totality *t, uint32_t caller) {
  return t->callers.items[caller].definition;
}
static inline Definition *current_definition(const Totality *t) { return definition_of(t, t->current); }

// totality.c. The first gives NULL if the site has an error already.
Diagnostic *refuse_in_total(Totality *t, const Expression *site, const char *format, ...) PRINTF_LIKE(3);
// For a function that is total, or a constant.
void add_call_edge(Totality *t, const Expression *site, Definition *callee, bool has_arguments);

// totality_body.c
void inspect_body(Totality *t);

// totality_values.c
void trust_parameters(Totality *t);
void trust_if_total(Totality *t, const Local *local, const Expression *value);
void inspect_function_values(Totality *t, const Expression *call);
void reject_higher_order_value(Totality *t, const Expression *mention);

// totality_impls.c
void inspect_use(Totality *t, const Expression *site, Instance instance, bool has_arguments);
// Dropping goes through a value's parts just as the structural needs do.
enum { NEED_DROP = NEED_SEQUENCE << 1 };
void inspect_need(Totality *t, const Expression *site, TypeId type, uint32_t need, bool has_arguments);

// totality_order.c
// Some calls, with the callers among them numbered afresh from 0.
typedef struct {
  CallEdges edges;
  Indices callers;
  Map numbers;
  Indices *entering, *leaving; // by number: places among the edges
} CallGroup;

typedef Vector(CallEdges) Recursions;

CallGroup group_calls(Totality *t, CallEdges edges);
static inline uint32_t number_in(const CallGroup *group, uint32_t caller) {
  return map_get(&group->numbers, caller) - 1;
}
static inline uint32_t parameter_count(const Totality *t, uint32_t caller) {
  return definition_of(t, caller)->code.parameters.count;
}
// Adds the calls within each strongly connected component that has any.
void find_recursions(Totality *t, CallEdges edges, Recursions *found);
// The callers that lead to one, by number, the nearest first. `way_back` gets the call that each makes on its way
// there.
Indices callers_leading_to(Totality *t, const CallGroup *group, uint32_t number, const CallEdge **way_back);
Descent descent_along(const Totality *t, CallEdge edge, uint32_t parameter, uint32_t argument);
void check_recursions(Totality *t);

// totality_cycle.c
void report_recursion(Totality *t, CallEdges edges);
