// The rules for `@test` functions.
#include "check/checker.h"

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
