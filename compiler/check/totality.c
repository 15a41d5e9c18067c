// Checks that each `total fn` of a module ends. totality.h has the plan.
#include "check/totality.h"

// A constant is free to loop. The mistake is to read it in a total function, so that is where the error goes.
static Diagnostic *refuse_constant(Totality *t, Caller *constant, Span span, const char *reason) {
  if (constant->is_refused) return NULL;
  constant->is_refused = true;
  Diagnostic *error =
      report(&t->module->diagnostics, ERROR_NOT_TERMINATING, node_span(t->module->syntax, constant->read_at),
             "`%s` is `total`, but it needs the constant `%s`, whose initialiser may not end",
             name_of(t->program, constant->reader->name), name_of(t->program, constant->definition->name));
  add_label(error, span, "it %s", reason);
  return error;
}

Diagnostic *refuse_in_total(Totality *t, const Expression *site, const char *format, ...) {
  if (++*map_slot(t->arena, &t->refused, site->node) > 1) return NULL;
  Buffer reason = {.arena = t->arena};
  va_list arguments;
  va_start(arguments, format);
  buffer_format_list(&reason, format, arguments);
  va_end(arguments);
  Caller *caller = &t->callers.items[t->current];
  Span span = node_span(caller->definition->module->syntax, site->node);
  if (caller->reader) return refuse_constant(t, caller, span, buffer_terminated(&reason));
  return report(&t->module->diagnostics, ERROR_NOT_TERMINATING, span, "`%s` is `total`, but it %s",
                name_of(t->program, caller->definition->name), buffer_terminated(&reason));
}

static void add_caller(Totality *t, Caller caller) {
  const Definition *definition = caller.definition;
  if (!definition->body || definition->body->is_flawed || !definition->code.body) return;
  vector_push(t->arena, &t->callers, caller);
  *map_slot(t->arena, &t->caller_numbers, definition->id) = t->callers.count;
}

// A function of another module has been checked there, and cannot call back into this one by name.
void add_call_edge(Totality *t, const Expression *site, Definition *callee, bool has_arguments) {
  if (callee->kind == DEFINITION_CONSTANT && !map_get(&t->caller_numbers, callee->id)) {
    Caller from = t->callers.items[t->current];
    add_caller(t, (Caller){.definition = callee,
                           .reader = from.reader ? from.reader : from.definition,
                           .read_at = from.reader ? from.read_at : site->node});
  }
  uint32_t number = map_get(&t->caller_numbers, callee->id);
  if (number > 0) vector_push(t->arena, &t->edges, (CallEdge){t->current, number - 1, site, has_arguments});
}

void check_totality(Program *program, Module *module) {
  Arena arena = {0};
  Totality t = {.program = program,
                .types = &program->types,
                .module = module,
                .arena = &arena,
                .had_errors = module->diagnostics.error_count > 0};
  for (uint32_t id = module->first_definition; id < module->end_definition; id++) {
    Definition *definition = program->definitions.items[id];
    if (definition->is_total && definition->kind == DEFINITION_FUNCTION)
      add_caller(&t, (Caller){.definition = definition});
  }
  for (; t.current < t.callers.count; t.current++) {
    t.total_locals = t.refused = (Map){0};
    inspect_body(&t);
  }
  check_recursions(&t);
  arena_free(&arena);
}
