// Looks for a lexicographic order of arguments that decreases on every cycle of calls.
//
// It picks one parameter of each function in a recursive group, such that no call enlarges it and some call shrinks it.
// Those calls can only happen so often, so it sets them aside and does the same for the cycles that are left. Any such
// pick leaves only fewer calls to account for, so none has to be undone.
#include "check/totality.h"

// What a search may spend beyond trying each pair of parameters at each call a few times.
enum { SPARE_STEPS = 100000, STEPS_PER_PAIR = 4 };

static void enrol(Totality *t, CallGroup *group, uint32_t caller) {
  if (map_get(&group->numbers, caller)) return;
  vector_push(t->arena, &group->callers, caller);
  *map_slot(t->arena, &group->numbers, caller) = group->callers.count;
}

CallGroup group_calls(Totality *t, CallEdges edges) {
  CallGroup group = {.edges = edges};
  vector_for (edge, &edges) {
    enrol(t, &group, edge->from);
    enrol(t, &group, edge->to);
  }
  group.entering = arena_array(t->arena, Indices, group.callers.count);
  group.leaving = arena_array(t->arena, Indices, group.callers.count);
  for (uint32_t i = 0; i < edges.count; i++) {
    vector_push(t->arena, &group.entering[number_in(&group, edges.items[i].to)], i);
    vector_push(t->arena, &group.leaving[number_in(&group, edges.items[i].from)], i);
  }
  return group;
}

void find_recursions(Totality *t, CallEdges edges, Recursions *found) {
  if (edges.count == 0) return;
  CallGroup group = group_calls(t, edges);
  Graph graph = {.arena = t->arena};
  for (uint32_t node = 0; node < group.callers.count; node++) {
    graph_add_node(&graph);
    vector_for (index, &group.leaving[node]) graph_add_edge(&graph, number_in(&group, edges.items[*index].to));
  }
  const uint32_t *component = graph_components(&graph).component;
  CallEdges *within = arena_array(t->arena, CallEdges, group.callers.count);
  vector_for (edge, &edges) {
    uint32_t own = component[number_in(&group, edge->from)];
    if (own == component[number_in(&group, edge->to)]) vector_push(t->arena, &within[own], *edge);
  }
  for (uint32_t i = 0; i < group.callers.count; i++) {
    if (within[i].count > 0) vector_push(t->arena, found, within[i]);
  }
}

Indices callers_leading_to(Totality *t, const CallGroup *group, uint32_t number, const CallEdge **way_back) {
  Indices order = {0};
  vector_push(t->arena, &order, number);
  for (uint32_t i = 0; i < order.count; i++) {
    vector_for (index, &group->entering[order.items[i]]) {
      const CallEdge *edge = &group->edges.items[*index];
      uint32_t caller = number_in(group, edge->from);
      if (caller == number || way_back[caller]) continue;
      way_back[caller] = edge;
      vector_push(t->arena, &order, caller);
    }
  }
  return order;
}

Descent descent_along(const Totality *t, CallEdge edge, uint32_t parameter, uint32_t argument) {
  if (!edge.has_arguments || argument >= edge.site->count) return UNRELATED;
  return descent_of(definition_of(t, edge.from)->body, edge.site, parameter, argument);
}

typedef struct {
  Totality *t;
  CallGroup group;
  uint32_t *picks; // by number: one more than the parameter, or 0 while it has none
  int64_t steps_left;
} Search;

// Until both ends have their pick, nothing speaks against the call.
static Descent picked_descent(Search *search, CallEdge edge) {
  uint32_t parameter = search->picks[number_in(&search->group, edge.from)];
  uint32_t argument = search->picks[number_in(&search->group, edge.to)];
  search->steps_left--;
  return parameter && argument ? descent_along(search->t, edge, parameter - 1, argument - 1) : NO_LARGER;
}

static bool none_grows(Search *search, const Indices *calls) {
  vector_for (index, calls) {
    if (picked_descent(search, search->group.edges.items[*index]) == UNRELATED) return false;
  }
  return true;
}

static bool some_call_shrinks(Search *search) {
  vector_for (edge, &search->group.edges) {
    if (picked_descent(search, *edge) == SMALLER) return true;
  }
  return false;
}

// An argument is seldom related to more than one parameter, so a callee's pick all but decides those of its callers.
static bool pick_parameters(Search *search) {
  const CallGroup *group = &search->group;
  Indices order =
      callers_leading_to(search->t, group, 0, arena_array(search->t->arena, const CallEdge *, group->callers.count));
  uint32_t depth = 0;
  if (group->callers.count == 0) return true;
  while (search->steps_left > 0) {
    uint32_t node = order.items[depth];
    if (++search->picks[node] > parameter_count(search->t, group->callers.items[node])) {
      search->picks[node] = 0;
      if (depth-- == 0) return false;
    } else if (none_grows(search, &group->leaving[node]) && none_grows(search, &group->entering[node])) {
      if (depth + 1 < order.count)
        depth++;
      else if (some_call_shrinks(search))
        return true;
    }
  }
  return false;
}

static Search start_search(Totality *t, CallEdges edges) {
  Search search = {.t = t, .group = group_calls(t, edges), .steps_left = SPARE_STEPS};
  search.picks = arena_array(t->arena, uint32_t, search.group.callers.count);
  vector_for (edge, &edges)
    search.steps_left += (int64_t)STEPS_PER_PAIR * parameter_count(t, edge->from) * parameter_count(t, edge->to);
  return search;
}

void check_recursions(Totality *t) {
  Recursions pending = {0};
  find_recursions(t, t->edges, &pending);
  for (uint32_t i = 0; i < pending.count; i++) {
    Search search = start_search(t, pending.items[i]);
    if (!pick_parameters(&search)) {
      report_recursion(t, search.group.edges);
      continue;
    }
    CallEdges rest = {0};
    vector_for (edge, &search.group.edges) {
      if (picked_descent(&search, *edge) != SMALLER) vector_push(t->arena, &rest, *edge);
    }
    find_recursions(t, rest, &pending);
  }
}
