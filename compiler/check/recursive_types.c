// What follows from the way a module's types mention one another. Imports have no cycles, so only its own can recur.
#include "check/checker.h"

typedef struct {
  Graph graph;
  const Program *program;
  const Module *module;
  bool is_inline_only;
} Mentions;

// An array or a function is a pointer whatever it holds, so recursion through one needs no cell of its own.
static void add_mentions(Mentions *mentions, Definition *owner, TypeId id) {
  const Type *type = type_at(&mentions->program->types, id);
  if (mentions->is_inline_only && (type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION)) return;
  const Definition *other = type->kind == TYPE_NAMED || type->kind == TYPE_CONSTRUCTOR
                                ? mentions->program->definitions.items[type->value]
                                : NULL;
  if (other && other->module == mentions->module) graph_add_edge(&mentions->graph, other->tag);
  // What a type constructor or an associated type will be is unknown: it may hold a function, or lead back here.
  bool is_unknown = type->kind == TYPE_APPLY || type->kind == TYPE_PROJECTION;
  owner->holds_function |= is_unknown || type->kind == TYPE_FUNCTION || (other && other->holds_function);
  owner->is_recursive |= is_unknown && mentions->is_inline_only;
  for (uint32_t i = 0; i < type->count; i++) add_mentions(mentions, owner, type->arguments[i]);
}

// A node for each type. An enum mentions what its variants do.
static Graph mention_graph(Program *program, const Module *module, bool is_inline_only) {
  Mentions mentions = {{.arena = program->arena}, program, module, is_inline_only};
  vector_for (type, &module->data_types) {
    Definition *definition = *type;
    graph_add_node(&mentions.graph);
    if (definition->kind == DEFINITION_STRUCT) {
      vector_for (field, &definition->fields) add_mentions(&mentions, definition, field->type);
    }
    for (uint32_t i = 0; definition->kind == DEFINITION_ENUM && i < definition->members.count; i++) {
      vector_for (field, &definition->members.items[i]->fields) add_mentions(&mentions, definition, field->type);
    }
  }
  return mentions.graph;
}

static void spread_functions(Program *program, const Module *module, const Graph *graph) {
  Components components = graph_components(graph);
  uint32_t count = graph->first_edge.count;
  Definition **definitions = module->data_types.items;
  bool *group_holds_function = arena_array(program->arena, bool, count);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t node = components.order[i];
    bool *holds = &group_holds_function[components.component[node]];
    *holds |= definitions[node]->holds_function;
    for (uint32_t edge = graph->first_edge.items[node]; edge < graph_edges_end(graph, node); edge++) {
      *holds |= group_holds_function[components.component[graph->targets.items[edge]]];
    }
  }
  for (uint32_t node = 0; node < count; node++)
    definitions[node]->holds_function = group_holds_function[components.component[node]];
}

void classify_types(Program *program, const Module *module) {
  Graph graph = mention_graph(program, module, false);
  if (graph.targets.count > 0) spread_functions(program, module, &graph);
  graph = mention_graph(program, module, true);
  if (graph.targets.count == 0) return;
  Components components = graph_components(&graph);
  for (uint32_t node = 0; node < graph.first_edge.count; node++) {
    module->data_types.items[node]->is_recursive |= components.is_recursive[node];
  }
}

bool holds_function(const Program *program, TypeId id) {
  const Type *type = type_at(&program->types, id);
  const Definition *declared = type_definition(program, id);
  bool holds = type->kind == TYPE_FUNCTION || (declared && declared->holds_function);
  for (uint32_t i = 0; i < type->count && !holds; i++) holds = holds_function(program, type->arguments[i]);
  return holds;
}
