// Dropping a value: its own `drop` if it has one, then each field in order. Memory is not this file's concern: the
// counts see to that, as for any value. The last field is dropped by a tail call, so a long list needs no stack.
#include "ir/lower.h"

void drop_elements(Lowerer *l, TypeId array, uint32_t base, bool is_tail) {
  call_library(l, "traits", "drop_elements", type_argument(l->types, array, 0), base, is_tail);
}

void drop_top(Lowerer *l, TypeId type, uint32_t base, bool is_tail) {
  if (type_kind(l->types, type) == TYPE_ARRAY) {
    push(l, int_constant(l, 0));
    drop_elements(l, type, base, is_tail);
    return;
  }
  IrFunction *function = known_derived(l, JOB_DROP, type);
  if (!function) {
    function = declare_derived(l, JOB_DROP, type, "drop");
    add_parameters(l, function, type, false);
  }
  call_function(l, function, base, is_tail);
}

static void drop_fields(Lowerer *l, Layout *layout, uint32_t tag) {
  uint32_t end = field_count(l->program, layout->type, tag);
  while (end > 0 && !needs_drop(l, erased_field_at(l->program, layout->type, tag, end - 1).type)) end--;
  for (uint32_t i = 0; i < end; i++) {
    TypeId type = erased_field_at(l->program, layout->type, tag, i).type;
    uint32_t base = height(l);
    if (!needs_drop(l, type)) continue;
    push_field(l, layout, 0, tag, i);
    drop_top(l, type, base, i + 1 == end);
  }
  ir_return(l->b, NULL, 0);
}

void build_drop(Lowerer *l) {
  TypeId type = l->job.type;
  const Definition *declared = type_definition(l->program, type);
  push_run(l, 1, l->job.function->parameters.count);
  if (declared && (declared->nature & HAS_DROP)) {
    Instance method = library_method(l->program, "Drop", type);
    if (find_method(l->program, method).definition) call_instance(l, method, 0, int_constant(l, 0), false);
  }
  for_each_constructor(l, layout_of(l, type), 0, drop_fields);
}
