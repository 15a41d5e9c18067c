// What bodies learn from one another: rows and needs, solved for each recursive group, callees first.
#include "check/checker.h"

void require_body(Program *program, Definition *definition) {
  if (definition->body) return;
  definition->body = arena_new(program->arena, Body);
  *definition->body = (Body){.definition = definition, .index = program->analysis->bodies.count};
  vector_push(program->arena, &program->analysis->bodies, definition->body);
}

static void check_required_bodies(Program *program) {
  Analysis *analysis = program->analysis;
  while (analysis->bodies_checked < analysis->bodies.count) {
    graph_add_node(&analysis->references);
    Body *body = analysis->bodies.items[analysis->bodies_checked++];
    if (!body->is_early) check_body(program, body);
    vector_for (callee, &body->early_callees) graph_add_edge(&analysis->references, *callee);
  }
}

static Checker body_checker(Program *program, uint32_t index) {
  Checker checker =
      checker_for(program, program->analysis->bodies.items[program->analysis->bodies_summarised + index]->definition);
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
  return is_in_cycle && error_at_name(c, ERROR_NOT_TERMINATING, constant->node, "the value of `%s` depends on itself",
                                      name_of(c->program, constant->name));
}

// Rows and needs only grow, so going round a recursive group until nothing changes ends. True if anything did.
static bool solve_group(Program *program, const uint32_t *members, uint32_t count, bool is_recursive, bool is_final) {
  bool has_changed = false;
  for (bool again = true; again;) {
    again = false;
    for (uint32_t i = 0; i < count; i++) {
      Checker c = body_checker(program, members[i]);
      again |= propagate_effects(&c);
      if (is_recursive || !is_final) again |= propagate_needs(&c, false);
    }
    has_changed |= again;
    again &= is_recursive;
  }
  return has_changed;
}

static void report_group(Program *program, const uint32_t *members, uint32_t count, bool is_recursive) {
  uint32_t rank = ++program->analysis->ranks;
  bool is_cycle_reported = !is_recursive;
  for (uint32_t i = 0; i < count; i++) {
    Checker c = body_checker(program, members[i]);
    c.body->rank = rank;
    propagate_needs(&c, true);
    report_effects(&c);
    if (c.definition->kind == DEFINITION_CONSTANT) is_cycle_reported |= summarise_constant(&c, !is_cycle_reported);
  }
}

static bool summarise_batch(Program *program, bool is_final) {
  Analysis *analysis = program->analysis;
  uint32_t count = analysis->references.first_edge.count;
  Components components = graph_components(&analysis->references);
  const uint32_t *order = components.order;
  bool has_changed = false;
  for (uint32_t start = 0, end = 0; start < count; start = end) {
    while (end < count && components.component[order[end]] == components.component[order[start]]) end++;
    has_changed |= solve_group(program, order + start, end - start, components.is_recursive[order[start]], is_final);
    if (is_final) report_group(program, order + start, end - start, components.is_recursive[order[start]]);
  }
  return has_changed || analysis->bodies_checked < analysis->bodies.count;
}

// Which impl a call reaches is found while solving, so with traits the whole batch goes round until it is stable.
void finish_bodies(Program *program) {
  Analysis *analysis = program->analysis;
  do check_required_bodies(program);
  while (analysis->has_dispatch && summarise_batch(program, false));
  summarise_batch(program, true);
  analysis->bodies_summarised = analysis->bodies_checked;
  analysis->references.first_edge.count = analysis->references.targets.count = 0;
  analysis->has_dispatch = false;
}

void complete_definition(Program *program, Definition *definition) {
  if (definition->body && definition->body->index < program->analysis->bodies_summarised) return;
  require_body(program, definition);
  finish_bodies(program);
}
