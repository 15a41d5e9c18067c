// Tarjan's algorithm, with its own stack: a chain of calls may be far deeper than the machine's.
#include "base/graph.h"

typedef struct {
  uint32_t number; // when the search first came here, from 1
  uint32_t lowest; // the earliest unfinished node known to be reachable
  uint32_t next_edge;
} Visit;

typedef struct {
  const Graph *graph;
  Components result;
  Visit *visits;
  Indices path, unfinished;
  uint32_t visited, ordered;
} Search;

static void enter(Search *search, uint32_t node) {
  search->visited++;
  search->visits[node] = (Visit){search->visited, search->visited, search->graph->first_edge.items[node]};
  vector_push(search->graph->arena, &search->path, node);
  vector_push(search->graph->arena, &search->unfinished, node);
}

static void finish_component(Search *search, uint32_t root) {
  bool is_group = vector_last(&search->unfinished) != root;
  uint32_t node;
  do {
    node = vector_pop(&search->unfinished);
    search->result.order[search->ordered++] = node;
    search->result.component[node] = root;
    search->result.is_recursive[node] |= is_group;
    search->visits[node].lowest = UINT32_MAX;
  } while (node != root);
}

static void step(Search *search) {
  const Graph *graph = search->graph;
  uint32_t node = vector_last(&search->path);
  Visit *visit = &search->visits[node];
  uint32_t end = graph_edges_end(graph, node);
  for (; visit->next_edge < end; visit->next_edge++) {
    uint32_t target = graph->targets.items[visit->next_edge];
    if (search->visits[target].number == 0) {
      enter(search, target);
      return;
    }
    if (target == node) search->result.is_recursive[node] = true;
    if (search->visits[target].lowest < visit->lowest) visit->lowest = search->visits[target].lowest;
  }
  search->path.count--;
  if (visit->lowest == visit->number) finish_component(search, node);
}

Components graph_components(const Graph *graph) {
  uint32_t count = graph->first_edge.count;
  Search search = {.graph = graph, .visits = arena_array(graph->arena, Visit, count)};
  search.result.order = arena_array(graph->arena, uint32_t, count);
  search.result.component = arena_array(graph->arena, uint32_t, count);
  search.result.is_recursive = arena_array(graph->arena, bool, count);
  for (uint32_t node = 0; node < count; node++) {
    if (search.visits[node].number == 0) enter(&search, node);
    while (search.path.count > 0) step(&search);
  }
  return search.result;
}
