// The order of checking: names, then signatures, then each body alone, then what bodies learn from one another.
#include "check/checker.h"

Checker checker_for(Program *program, Definition *definition) {
  return (Checker){.program = program,
                   .analysis = program->analysis,
                   .arena = program->arena,
                   .types = &program->types,
                   .module = definition->module,
                   .syntax = definition->module->syntax,
                   .definition = definition};
}

void require_body(Program *program, Definition *definition) {
  resolve_definition(program, definition);
  if (definition->body) return;
  definition->body = arena_new(program->arena, Body);
  *definition->body = (Body){.definition = definition, .index = program->analysis->bodies.count};
  vector_push(program->arena, &program->analysis->bodies, definition->body);
}

static void check_required_bodies(Program *program) {
  Analysis *analysis = program->analysis;
  while (analysis->bodies_checked < analysis->bodies.count) {
    check_body(program, analysis->bodies.items[analysis->bodies_checked++]);
  }
}

static Definition *prelude_definition(Program *program, Namespace namespace, const char *name) {
  return find_in_module(program, program->prelude, namespace, symbol_intern(program->symbols, text_of(name)));
}

Definition *library_function(Program *program, const char *name) {
  Definition *function = prelude_definition(program, NAMESPACE_VALUE, name);
  require_body(program, function);
  check_required_bodies(program);
  return function;
}

static Checker body_checker(Program *program, uint32_t index) {
  Checker checker = checker_for(program, program->analysis->bodies.items[index]->definition);
  checker.body = checker.definition->body;
  return checker;
}

// The remainder of two floats is a kernel's to compute.
static bool is_arithmetic(const Expression *expression) {
  ExpressionKind kind = expression->kind;
  bool is_operator = kind == EXPRESSION_UNARY || kind == EXPRESSION_BINARY;
  if (expression->type == FLOAT_TYPE && expression->operation == TOKEN_PERCENT) return false;
  for (uint32_t i = 0; is_operator && i < expression->count; i++) {
    if (!is_arithmetic(expression->operands[i])) return false;
  }
  return is_operator || kind == EXPRESSION_SCALAR ||
         (kind == EXPRESSION_GLOBAL && expression->instance.definition->is_arithmetic);
}

// True if it is reported for depending on itself.
static bool summarise_constant(Checker *c, bool is_in_cycle) {
  Definition *constant = c->definition;
  constant->is_arithmetic = !constant->is_mutable && is_arithmetic(constant->code.body);
  return is_in_cycle && error_at(c, ERROR_NOT_TERMINATING, name_span(c, constant->node),
                                 "the value of `%s` depends on itself", name_of(c->program, constant->name));
}

// Rows and needs only grow, so going round a recursive group until nothing changes ends.
static void summarise_group(Program *program, const uint32_t *members, uint32_t count, bool is_recursive) {
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t i = 0; i < count; i++) {
      Checker c = body_checker(program, members[i]);
      changed |= propagate_effects(&c);
      if (is_recursive) changed |= propagate_needs(&c, false);
    }
    changed &= is_recursive;
  }
  bool is_cycle_reported = !is_recursive;
  for (uint32_t i = 0; i < count; i++) {
    Checker c = body_checker(program, members[i]);
    propagate_needs(&c, true);
    report_effects(&c);
    if (c.definition->kind == DEFINITION_CONSTANT) is_cycle_reported |= summarise_constant(&c, !is_cycle_reported);
  }
}

static void summarise_bodies(Program *program) {
  Graph graph = {.arena = program->arena};
  vector_for (body, &program->analysis->bodies) {
    graph_add_node(&graph);
    vector_for (reference, &(*body)->references) graph_add_edge(&graph, (*reference)->instance.definition->body->index);
  }
  Components components = graph_components(&graph);
  const uint32_t *order = components.order;
  for (uint32_t start = 0, end = 0; start < graph.first_edge.count; start = end) {
    while (end < graph.first_edge.count && components.component[order[end]] == components.component[order[start]])
      end++;
    summarise_group(program, order + start, end - start, components.is_recursive[order[start]]);
  }
}

static NodeId first_top_level_statement(const Syntax *syntax) {
#define IS_KIND(name) || kind == NODE_##name
  for (uint32_t i = 0; i < node_child_count(syntax, syntax->root); i++) {
    NodeKind kind = node_kind(syntax, node_child(syntax, syntax->root, i));
    if (!(kind == NODE_ERROR ITEM_NODES(IS_KIND))) return node_child(syntax, syntax->root, i);
  }
  return NO_NODE;
}

static void check_main_signature(Checker *c) {
  Definition *entry = c->definition;
  resolve_definition(c->program, entry);
  if (child_count(c, child(c, entry->node, FUNCTION_PARAMETERS)) == 0 && entry->generics.count == 0) return;
  error_at(c, ERROR_MISMATCH, name_span(c, entry->node), "`main` takes no parameters, and no type parameters");
}

// A program starts at its `main`, or else at its top-level statements, which become one.
static void find_main(Program *program) {
  const Syntax *syntax = program->root->syntax;
  Definition *declared = find_in_module(program, program->root, NAMESPACE_VALUE, WORD_MAIN);
  NodeId statement = first_top_level_statement(syntax);
  if (declared && declared->kind == DEFINITION_BROKEN) return;
  if (declared && declared->kind == DEFINITION_FUNCTION) {
    Checker c = checker_for(program, program->main = declared);
    check_main_signature(&c);
    // After a syntax error, statements out here are most likely the rest of some function.
    if (statement == NO_NODE || syntax->diagnostics.error_count > 0) return;
    Diagnostic *error = error_at(&c, ERROR_MISPLACED, span_of(&c, statement),
                                 "a file with `main` cannot have statements at the top level");
    add_label(error, name_span(&c, declared->node), "the program starts here");
    add_help(error, "move the statement into a function, or use `const` for a value that functions share");
    doubt_names(&c, statement);
  } else if (statement != NO_NODE) {
    program->main = add_definition(program, program->root, DEFINITION_FUNCTION, syntax->root, WORD_MAIN);
    program->main->is_resolved = true;
  }
}

Program *check_program(Arena *arena, Diagnostics *diagnostics, Syntax *prelude, Syntax *root) {
  Program *program = arena_new(arena, Program);
  *program = (Program){.arena = arena, .symbols = root->symbols, .diagnostics = diagnostics};
  program->analysis = arena_new(arena, Analysis);
  types_init(&program->types, arena);
  vector_push(arena, &program->definitions, NULL);
  vector_reset(arena, &program->named, program->symbols->texts.count + 1);
  program->prelude = declare_module(program, prelude, true);
  program->analysis->option = prelude_definition(program, NAMESPACE_TYPE, "Option");
  program->analysis->result = prelude_definition(program, NAMESPACE_TYPE, "Result");
  program->root = declare_module(program, root, false);
  for (uint32_t id = 1; id < program->definitions.count; id++) resolve_fields(program, program->definitions.items[id]);
  classify_types(program);
  find_main(program);
  vector_reset(arena, &program->analysis->local_named, program->symbols->texts.count + 1);
  for (uint32_t id = 1; id < program->definitions.count; id++) {
    Definition *definition = program->definitions.items[id];
    if (definition->module->is_library) continue;
    resolve_definition(program, definition);
    if (definition->kind == DEFINITION_FUNCTION || definition->kind == DEFINITION_CONSTANT)
      require_body(program, definition);
  }
  check_required_bodies(program);
  summarise_bodies(program);
  check_host_calls(program);
  check_tests(program);
  return program;
}
