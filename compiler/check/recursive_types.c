// What follows from the way declared types mention one another.
#include "check/checker.h"

// An array or a function is a pointer whatever it holds, so recursion through one needs no cell of its own.
static void add_mentions(Graph *graph, const Types *types, TypeId id, bool is_inline_only) {
  const Type *type = type_at(types, id);
  if (is_inline_only && (type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION)) return;
  if (type->kind == TYPE_NAMED) graph_add_edge(graph, type->value);
  for (uint32_t i = 0; i < type->count; i++) add_mentions(graph, types, type->arguments[i], is_inline_only);
}

// A node for each definition, by id. An enum mentions its variants.
static Graph mention_graph(Program *program, bool is_inline_only) {
  Graph graph = {.arena = program->arena};
  vector_reserve(graph.arena, &graph.first_edge, program->definitions.count);
  graph_add_node(&graph);
  for (uint32_t id = 1; id < program->definitions.count; id++) {
    Definition *definition = program->definitions.items[id];
    graph_add_node(&graph);
    vector_for (variant, &definition->variants) graph_add_edge(&graph, (*variant)->id);
    vector_for (field, &definition->fields) {
      add_mentions(&graph, &program->types, field->type, is_inline_only);
      definition->holds_function |= type_has(&program->types, field->type, HAS_FUNCTION);
    }
  }
  return graph;
}

static void spread_functions(Program *program) {
  Graph graph = mention_graph(program, false);
  Components components = graph_components(&graph);
  uint32_t count = program->definitions.count;
  bool *group_holds_function = arena_array(program->arena, bool, count);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t id = components.order[i];
    if (id == 0) continue;
    bool *holds = &group_holds_function[components.component[id]];
    *holds |= program->definitions.items[id]->holds_function;
    for (uint32_t edge = graph.first_edge.items[id]; edge < graph_edges_end(&graph, id); edge++) {
      *holds |= group_holds_function[components.component[graph.targets.items[edge]]];
    }
  }
  for (uint32_t id = 1; id < count; id++) {
    program->definitions.items[id]->holds_function = group_holds_function[components.component[id]];
  }
}

void classify_types(Program *program) {
  Graph graph = mention_graph(program, true);
  Components components = graph_components(&graph);
  bool any_holds_function = false;
  for (uint32_t id = 1; id < program->definitions.count; id++) {
    program->definitions.items[id]->is_recursive = components.is_recursive[id];
    any_holds_function |= program->definitions.items[id]->holds_function;
  }
  if (any_holds_function) spread_functions(program);
}
