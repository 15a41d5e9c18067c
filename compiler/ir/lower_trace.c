// A traced build reports each operation, the arm that takes it, and each value that it is resumed with. The library's
// `system` module writes the lines, and docs/effects.md gives their format.
#include "ir/lower_effects.h"

// Gives the number of the value's scalars.
static uint32_t push_shown(Lowerer *l, TypeId type, uint32_t value) {
  bool caught = l->context.catches;
  l->context.catches = false;
  push(l, holds_function(l->program, type) ? text_constant(l, "<function>")
                                           : append_shown(l, text_constant(l, ""), type, value, true));
  l->context.catches = caught;
  return layout_of(l, type)->count;
}

static void push_span(Lowerer *l, Span span) {
  Buffer json = {.arena = l->arena};
  append_span_as_json(&json, span);
  push(l, text_constant(l, buffer_terminated(&json)));
}

void trace_perform(Lowerer *l, Instance operation, uint32_t arguments, Span span) {
  if (!l->module->is_traced) return;
  const Definition *definition = operation.definition;
  TypeId type = instantiate_type(l->program, definition->type, operation.generics);
  Buffer effect = {.arena = l->arena};
  print_type(&effect, l->program, definition, type_substitute(l->types, definition->parent->type, operation.generics));
  uint32_t base = height(l);
  push(l, text_constant(l, ""));
  for (uint32_t i = 0; i < function_arity(l->types, type); i++) {
    arguments += push_shown(l, without_mode(l->types, type_argument(l->types, type, i)), arguments);
    call_library_plainly(l, "system", "with_argument", base);
  }
  push(l, text_constant(l, buffer_terminated(&effect)));
  push(l, text_constant(l, name_of(l->program, definition->name)));
  push_span(l, span);
  call_library_plainly(l, "system", "trace_perform", base);
}

void trace_handler(Lowerer *l, const HandlerInstance *instance, const HandlerArm *arm) {
  if (!l->module->is_traced) return;
  push_span(l, span_in(&instance->job, arm->node));
  call_library_plainly(l, "system", "trace_handle", height(l) - 1);
}

void push_trace_number(Lowerer *l) {
  if (l->module->is_traced) call_library_plainly(l, "system", "latest_operation", height(l));
}

// The value follows the resumption on the stack.
void trace_resume(Lowerer *l, const Expression *resume, uint32_t resumption) {
  if (!l->module->is_traced) return;
  uint32_t base = height(l);
  push_copies(l, resumption + RESUMPTION_TRACE, 1);
  push_shown(l, concrete(l, resume->operands[1]->type), resumption + RESUMPTION_TRACE + 1);
  push_span(l, span_in(&l->job, resume->node));
  call_library_plainly(l, "system", "trace_resume", base);
}
