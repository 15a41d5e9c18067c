// The error for a recursion that has no decreasing order: which call to blame, and the cycle that it is on.
#include "check/totality.h"

enum { MOST_SHOWN_CALLS = 8 };

static const char *caller_name(const Totality *t, uint32_t caller) {
  return name_of(t->program, definition_of(t, caller)->name);
}

static Span span_of_call(const Totality *t, CallEdge edge) {
  return node_span(definition_of(t, edge.from)->module->syntax, edge.site->node);
}

// In a function's call of itself, an argument only counts against the parameter in its own place.
static Descent best_descent(const Totality *t, CallEdge edge) {
  Descent best = UNRELATED;
  for (uint32_t parameter = 0; parameter < parameter_count(t, edge.from); parameter++) {
    for (uint32_t argument = 0; argument < parameter_count(t, edge.to); argument++) {
      Descent descent = descent_along(t, edge, parameter, argument);
      if (descent > best && (edge.from != edge.to || parameter == argument)) best = descent;
    }
  }
  return best;
}

// A cycle on which no call shrinks anything is the plainest evidence, if there is one.
static CallEdges most_suspect_calls(Totality *t, CallEdges edges) {
  CallEdges idle = {0};
  vector_for (edge, &edges) {
    if (best_descent(t, *edge) != SMALLER) vector_push(t->arena, &idle, *edge);
  }
  Recursions found = {0};
  find_recursions(t, idle, &found);
  return found.count > 0 ? found.items[0] : edges;
}

static CallEdge weakest_call(const Totality *t, CallEdges edges) {
  CallEdge weakest = edges.items[0];
  vector_for (edge, &edges) {
    if (best_descent(t, *edge) < best_descent(t, weakest)) weakest = *edge;
  }
  return weakest;
}

// The shortest one that starts with the call.
static CallEdges cycle_through(Totality *t, CallEdges edges, CallEdge first) {
  CallGroup group = group_calls(t, edges);
  const CallEdge **way_back = arena_array(t->arena, const CallEdge *, group.callers.count);
  callers_leading_to(t, &group, number_in(&group, first.from), way_back);
  CallEdges cycle = {0};
  vector_push(t->arena, &cycle, first);
  while (vector_last(&cycle).to != first.from)
    vector_push(t->arena, &cycle, *way_back[number_in(&group, vector_last(&cycle).to)]);
  return cycle;
}

static void show_cycle(Totality *t, Diagnostic *error, CallEdges cycle) {
  Buffer path = {.arena = t->arena};
  for (uint32_t i = 0; i < cycle.count && i < MOST_SHOWN_CALLS; i++) {
    CallEdge edge = cycle.items[i];
    buffer_format(&path, "`%s` -> ", caller_name(t, edge.from));
    add_label(error, span_of_call(t, edge), "`%s` %s `%s`", caller_name(t, edge.from),
              edge.has_arguments ? "calls" : "may call", caller_name(t, edge.to));
  }
  add_note(error, "the cycle is %s%s`%s`", buffer_terminated(&path), cycle.count > MOST_SHOWN_CALLS ? "... -> " : "",
           caller_name(t, cycle.items[0].from));
}

// The likeliest slip is a number that is lowered with nothing to stop it at zero.
static const Local *changed_number(const Totality *t, CallEdge edge) {
  const Locals *parameters = &definition_of(t, edge.from)->code.parameters;
  for (uint32_t i = 0; i < parameters->count && i < edge.site->count; i++) {
    const Local *parameter = parameters->items[i];
    const Expression *argument = edge.site->operands[i];
    if (parameter->type == INT_TYPE && parameter->name && argument->kind == EXPRESSION_BINARY &&
        argument->operation == TOKEN_MINUS && descent_along(t, edge, i, i) == NO_LARGER)
      return parameter;
  }
  return NULL;
}

static void advise(const Totality *t, Diagnostic *error, CallEdge edge) {
  const Local *number = edge.has_arguments ? changed_number(t, edge) : NULL;
  if (!edge.has_arguments) {
    add_note(error, "naming a function, or relying on its impl, counts as calling it with unknown arguments");
    add_help(error, "call `%s` directly on something smaller, in a lambda if need be", caller_name(t, edge.to));
  } else if (number) {
    const char *name = name_of(t->program, number->name);
    add_help(error, "`%s` must get smaller and cannot be negative here: make it a `Nat`, or stop at `%s <= 0`", name,
             name);
  } else if (best_descent(t, edge) == SMALLER) {
    add_help(error, "a call may enlarge an argument only if it shrinks one that comes earlier in one fixed order");
  } else {
    add_help(error, "pass a part of a parameter, or lower a `Nat`; if nothing shrinks, add a `Nat` that counts down");
  }
}

// A constant that reaches itself by name has been told so already.
static bool is_reported(const Totality *t, CallEdges edges) {
  vector_for (edge, &edges) {
    if (t->callers.items[edge->from].reader && t->had_errors) return true;
  }
  return false;
}

void report_recursion(Totality *t, CallEdges edges) {
  if (is_reported(t, edges)) return;
  edges = most_suspect_calls(t, edges);
  CallEdge call = weakest_call(t, edges);
  CallEdges cycle = cycle_through(t, edges, call);
  const char *reason = best_descent(t, call) == SMALLER ? "no one order of its arguments shrinks at every call"
                       : cycle.count > 1                ? "no argument shrinks all the way round this cycle of calls"
                       : call.has_arguments             ? "no argument shrinks in this recursive call"
                                                        : "it may call itself here, with arguments that are not known";
  Diagnostic *error = report(&t->module->diagnostics, ERROR_NOT_TERMINATING, span_of_call(t, call),
                             "`%s` may not end: %s", caller_name(t, call.from), reason);
  if (cycle.count > 1) show_cycle(t, error, cycle);
  advise(t, error, call);
}
