// The library's `extern` functions that are not kernels: each becomes a few instructions where it is called.
#include "ir/lower.h"

// The arguments are on the stack from `base`, and `generic` is the type given for the first type parameter. Each
// pushes its results, and the arguments are removed from under them afterwards.
typedef struct {
  TypeId generic;
  uint32_t base;
  Value site;
  const TypeId *generics;
} Use;

static Value argument(const Lowerer *l, Use use, uint32_t index) { return *stack_at(l, use.base + index); }
static TypeId array_of(Lowerer *l, TypeId element) { return type_around(l->types, TYPE_ARRAY, 0, element); }

static void lower_len(Lowerer *l, Use use) { push(l, length_of(l, argument(l, use, 0))); }

static void lower_push(Lowerer *l, Use use) {
  push_copies(l, use.base + 1, layout_of(l, use.generic)->count);
  push(l, append_element(l, array_of(l, use.generic), argument(l, use, 0)));
}

static void lower_with_room(Lowerer *l, Use use) {
  Value header = word_constant(l, element_of(l, array_of(l, use.generic))->header);
  Value room = ir_primitive(l->b, PRIMITIVE_I32_WRAP_I64, argument(l, use, 0), NO_VALUE);
  push(l, call_kernel(l, KERNEL_SEQUENCE_NEW, (Value[]){header, room}));
}

static void lower_push_within_room(Lowerer *l, Use use) {
  push_copies(l, use.base + 2, layout_of(l, use.generic)->count);
  push(l, append_within_room(l, array_of(l, use.generic), argument(l, use, 0), argument(l, use, 1)));
}

static void lower_may_be_suspended(Lowerer *l, Use use) {
  (void)use;
  push(l, ir_constant(l->b, IR_BYTE, l->job.context.power == POWER_SUSPENDS));
}

static void lower_remove_last(Lowerer *l, Use use) {
  push(l, remove_last_element(l, array_of(l, use.generic), argument(l, use, 0)));
}

static void lower_replace(Lowerer *l, Use use) { push_copies(l, use.base, 2 * layout_of(l, use.generic)->count); }

static void lower_swap(Lowerer *l, Use use) {
  uint32_t count = layout_of(l, use.generic)->count;
  push_copies(l, use.base + count, count);
  push_copies(l, use.base, count);
}

static void lower_byte_at(Lowerer *l, Use use) {
  push_unchecked_element(l, array_of(l, BOOL_TYPE), argument(l, use, 0), argument(l, use, 1));
  push(l, ir_widen(l->b, pop(l)));
}

static void lower_show(Lowerer *l, Use use) { push(l, show_value(l, use.generic, use.base)); }

static void lower_append_shown(Lowerer *l, Use use) {
  push(l, append_shown(l, argument(l, use, 0), use.generic, use.base + 1, true));
}

static void lower_comparison(Lowerer *l, Use use, JobKind kind) {
  uint32_t end = height(l);
  push_copies(l, use.base, end - use.base);
  push_comparison(l, kind, use.generic, end, false);
}

static void lower_order(Lowerer *l, Use use) { lower_comparison(l, use, JOB_ORDER); }
static void lower_difference(Lowerer *l, Use use) { lower_comparison(l, use, JOB_DIFFERENCE); }

static void lower_total_order(Lowerer *l, Use use) { lower_comparison(l, use, JOB_TOTAL_ORDER); }

static void lower_same_key(Lowerer *l, Use use) {
  lower_comparison(l, use, JOB_KEY_DIFFERENCE);
  Value difference = pop(l);
  push(l, ir_compare(l->b, IS_EQUAL, difference, int_constant(l, 0)));
}

static void lower_mix_into(Lowerer *l, Use use) {
  uint32_t end = height(l);
  push_copies(l, use.base, end - use.base);
  push_mixed(l, use.generic, end, false);
}

static void lower_from_int(Lowerer *l, Use use) {
  Value number = argument(l, use, 0);
  push(l, use.generic == FLOAT_TYPE ? ir_primitive(l->b, PRIMITIVE_F64_CONVERT_I64_S, number, NO_VALUE) : number);
}

static void lower_abs(Lowerer *l, Use use) {
  Value number = argument(l, use, 0);
  if (use.generic == FLOAT_TYPE) {
    push(l, ir_primitive(l->b, PRIMITIVE_F64_ABS, number, NO_VALUE));
    return;
  }
  // With all bits of `sign` set for a negative number, this is its complement plus one.
  Value sign = ir_primitive(l->b, PRIMITIVE_I64_SHR_S, number, int_constant(l, 63));
  push(l, checked_arithmetic(l, IR_SUBTRACT, ir_primitive(l->b, PRIMITIVE_I64_XOR, number, sign), sign, use.site));
}

// Nothing uses the argument, so its cells are released like any others, and no `drop` is called.
static void lower_forget(Lowerer *l, Use use) { (void)l, (void)use; }

// The checker has found the types alike, but of two such, one may have been boxed for being nested too deeply.
static void lower_reinterpret(Lowerer *l, Use use) {
  const Layout *from = layout_of(l, use.generic);
  const Layout *to = layout_of(l, use.generics[1]);
  if (from->count == to->count && memcmp(from->scalars, to->scalars, from->count) == 0) {
    push_copies(l, use.base, from->count);
    return;
  }
  report(l->module->diagnostics, ERROR_LIMIT, l->job.function->span,
         "this transmutes a type that is nested too deeply");
  push_placeholders(l, to);
}

static const struct {
  const char *name;
  void (*lower)(Lowerer *l, Use use);
} INTRINSICS[] = {
    {"len", lower_len},
    {"push", lower_push},
    {"with_room", lower_with_room},
    {"push_within_room", lower_push_within_room},
    {"may_be_suspended", lower_may_be_suspended},
    {"remove_last", lower_remove_last},
    {"replace", lower_replace},
    {"swap", lower_swap},
    {"unchecked_byte", lower_byte_at},
    {"show", lower_show},
    {"append_shown", lower_append_shown},
    {"order", lower_order},
    {"difference", lower_difference},
    {"abs", lower_abs},
    {"total_order", lower_total_order},
    {"same_key", lower_same_key},
    {"mix_into", lower_mix_into},
    {"from_int", lower_from_int},
    {"forget", lower_forget},
    {"reinterpret", lower_reinterpret},
};

#define LIBRARY_NAME(name, text, result, library_name) library_name,
static const char *const PRIMITIVE_NAMES[] = {PRIMITIVES(LIBRARY_NAME)};

enum { FIRST_PRIMITIVE = COUNT_OF(INTRINSICS), NO_INTRINSIC = FIRST_PRIMITIVE + COUNT_OF(PRIMITIVE_NAMES) };

static uint32_t find_intrinsic(const char *name) {
  uint32_t index = 0;
  while (index < NO_INTRINSIC &&
         strcmp(name, index < FIRST_PRIMITIVE ? INTRINSICS[index].name : PRIMITIVE_NAMES[index - FIRST_PRIMITIVE]) != 0)
    index++;
  return index;
}

bool lower_intrinsic(Lowerer *l, Instance instance, uint32_t base, Value site) {
  if (is_host_function(instance.definition)) {
    call_host(l, instance, base);
    return true;
  }
  uint32_t *known = map_slot(l->arena, &l->intrinsics, instance.definition->id);
  if (*known == 0) *known = find_intrinsic(name_of(l->program, instance.definition->name)) + 1;
  uint32_t index = *known - 1;
  if (index == NO_INTRINSIC) return false;
  uint32_t end = height(l);
  Use use = {instance.generics ? instance.generics[0] : NO_TYPE, base, site, instance.generics};
  if (index < FIRST_PRIMITIVE) {
    INTRINSICS[index].lower(l, use);
  } else {
    push(l, ir_primitive(l->b, index - FIRST_PRIMITIVE, argument(l, use, 0),
                         end - base > 1 ? argument(l, use, 1) : NO_VALUE));
  }
  keep_top(l, base, height(l) - end);
  return true;
}
