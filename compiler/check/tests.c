// The rules for `@test` functions.
#include "check/checker.h"

// Beside another attribute `@test` marks nothing, and both are reported.
bool is_marked_as_test(const Definition *definition) {
  const Syntax *syntax = definition->module->syntax;
  if (definition->kind != DEFINITION_FUNCTION || node_kind(syntax, definition->node) != NODE_FUNCTION) return false;
  NodeId modifiers = node_child(syntax, definition->node, ITEM_MODIFIERS);
  NodeId first = node_child(syntax, modifiers, 0);
  return node_kind(syntax, first) == NODE_ATTRIBUTE &&
         node_kind(syntax, node_child(syntax, modifiers, 1)) != NODE_ATTRIBUTE &&
         text_equal(span_text(token_span(syntax, node_token(syntax, first))), text_of("test"));
}

static void check_test(Checker *c) {
  const Definition *test = c->definition;
  Span name = name_span(c, test->node);
  TypeId result = function_result(c->types, test->type);
  if (is_host_function(test) || test == c->module->main) {
    error_at(c, ERROR_MISPLACED, name, "a test cannot be `%s`", is_host_function(test) ? "extern" : "main");
  } else if (function_arity(c->types, test->type) > 0 || test->generics.count > 0) {
    error_at(c, ERROR_MISMATCH, name, "a test takes no parameters, and no type parameters");
  } else if (result != UNIT_TYPE && result != ERROR_TYPE) {
    add_help(error_at(c, ERROR_MISMATCH, name, "a test returns nothing, but this returns `%s`", show_type(c, result)),
             "a test fails by panicking: use `assert` or `assert_eq`");
  }
}

void check_tests(Program *program, uint32_t first) {
  for (uint32_t index = first; index < program->analysis->bodies.count; index++) {
    const Body *body = program->analysis->bodies.items[index];
    if (!body->definition->is_test) continue;
    Checker c = checker_for(program, body->definition);
    check_test(&c);
  }
}
