// Structural `hash`. A derived function mixes a value into the state so far, and its last field by a tail call.
#include "ir/lower.h"

static IrFunction *hash_function(Lowerer *l, TypeId type) {
  IrFunction *function = known_derived(l, JOB_HASH, type);
  if (function) return function;
  function = declare_derived(l, JOB_HASH, type, "hash");
  add_parameters(l, function, INT_TYPE, false);
  add_parameters(l, function, type, true);
  add_results(l, &function->results, INT_TYPE);
  return function;
}

void push_mixed(Lowerer *l, TypeId type, uint32_t base, bool is_tail) {
  if (type == BOOL_TYPE || type == CHAR_TYPE) push(l, ir_widen(l->b, pop(l)));
  if (type == NEVER_TYPE) push(l, int_constant(l, 0));
  if (has_own_impl(l, type, NEED_HASH)) {
    call_library(l, "traits", "mix_own", type, base, is_tail);
  } else if (has_own_impl(l, type, NEED_EQ)) {
    // Nothing says which fields its own equality ignores, and equal values must hash alike.
    l->stack.count = base + 1;
    if (is_tail) return_from(l, base);
  } else if (type_kind(l->types, type) == TYPE_ARRAY) {
    call_library(l, "traits", "mix_array", type_argument(l->types, type, 0), base, is_tail);
  } else if (type >= UNIT_TYPE) {
    call_function(l, hash_function(l, type), base, is_tail);
  } else {
    call_library(l, "traits",
                 type == FLOAT_TYPE    ? "mix_float"
                 : type == STRING_TYPE ? "mix_string"
                                       : "mix",
                 NO_TYPE, base, is_tail);
  }
}

static void hash_fields(Lowerer *l, Layout *layout, uint32_t tag) {
  uint32_t count = field_count(l->program, layout->type, tag);
  uint32_t base = height(l);
  push_copies(l, 0, 1);
  if (layout->has_tag) {
    push(l, int_constant(l, tag + 1));
    push_mixed(l, INT_TYPE, base, false);
  }
  for (uint32_t i = 0; i < count; i++) {
    push_field(l, layout, 1, tag, i);
    push_mixed(l, erased_field_at(l->program, layout->type, tag, i).type, base, i + 1 == count);
  }
  if (count == 0) ir_return(l->b, stack_at(l, base), 1);
  l->stack.count = base;
}

// A field that takes no room may still have a hash of its own.
static bool has_fields(Lowerer *l, TypeId type) {
  bool has = false;
  for (uint32_t tag = 0; tag < constructor_count(l->program, type); tag++)
    has |= field_count(l->program, type, tag) > 0;
  return has;
}

void build_hash(Lowerer *l) {
  push_run(l, 1, l->job.function->parameters.count);
  Layout *layout = layout_of(l, l->job.type);
  if (!is_only_tag(layout) || has_fields(l, layout->type)) {
    for_each_constructor(l, layout, 1, hash_fields);
    return;
  }
  Value tag = ir_widen(l->b, pop(l));
  push(l, ir_unchecked(l->b, IR_ADD, tag, int_constant(l, 1)));
  push_mixed(l, INT_TYPE, 0, true);
}
