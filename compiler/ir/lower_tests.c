// A test build. In place of `_start`, it exports each test of the root file as `test.NAME`, in the order written.
#include "ir/lower.h"

void build_tests(Lowerer *l) {
  Vector(Definition *) tests = {0};
  for (uint32_t id = l->program->root->first_definition; id < l->program->root->end_definition; id++) {
    Definition *definition = l->program->definitions.items[id];
    if (definition->module == l->program->root && definition->is_test) vector_push(l->arena, &tests, definition);
  }
  // Every global has to be known before the first entry point is built.
  vector_for (test, &tests) {
    instance_function(l, (Instance){.definition = *test}, (Context){0});
    run_jobs(l);
  }
  vector_for (test, &tests)
    build_start(l, *test, format_string(l->arena, "test.%s", name_of(l->program, (*test)->name)));
}
