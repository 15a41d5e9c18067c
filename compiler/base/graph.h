// Directed graphs, for the stages that must visit callees before callers and treat recursion as a group.
#pragma once

#include "base/memory.h"

// Nodes are numbered from 0 as they are added, and an edge leaves the node added last.
typedef struct {
  Arena *arena;
  Indices first_edge;
  Indices targets;
} Graph;

static inline void graph_add_node(Graph *graph) { vector_push(graph->arena, &graph->first_edge, graph->targets.count); }
static inline void graph_add_edge(Graph *graph, uint32_t target) { vector_push(graph->arena, &graph->targets, target); }

static inline uint32_t graph_edges_end(const Graph *graph, uint32_t node) {
  return node + 1 < graph->first_edge.count ? graph->first_edge.items[node + 1] : graph->targets.count;
}

// The strongly connected components.
typedef struct {
  uint32_t *order;     // every node; a component's nodes are adjacent, and follow all others that they reach
  uint32_t *component; // by node
  bool *is_recursive;  // by node: whether it reaches itself
} Components;

Components graph_components(const Graph *graph);
