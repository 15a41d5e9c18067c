// Structural `==` and `<`, and their variants for keys and `cmp`, where NaN equals itself and comes last. All give an
// Int that is zero for equal values: a difference is otherwise anything, and an order is one of the ORDER_ constants.
// The last field is compared by a tail call, so a long list needs no stack.
#include "ir/lower.h"

enum { ORDER_LESS = -1, ORDER_EQUAL = 0, ORDER_GREATER = 1, ORDER_UNORDERED = 2 };

static bool is_scalar(TypeId type) { return type >= INT_TYPE && type <= CHAR_TYPE; }

static bool is_order(JobKind kind) { return kind == JOB_ORDER || kind == JOB_TOTAL_ORDER; }

// Floats that are neither less, equal nor greater are unordered.
static Value order_of_scalars(Lowerer *l, Value left, Value right) {
  Builder *b = l->b;
  Value is_above = ir_widen(l->b, ir_not(b, ir_compare(b, IS_AT_MOST, left, right)));
  Value order = ir_primitive(b, PRIMITIVE_I64_SUB, is_above, ir_widen(l->b, ir_compare(b, IS_LESS, left, right)));
  if (ir_type(b, left) != IR_FLOAT) return order;
  Value is_unordered =
      ir_primitive(b, PRIMITIVE_I64_SUB, is_above, ir_widen(l->b, ir_compare(b, IS_GREATER, left, right)));
  return ir_primitive(b, PRIMITIVE_I64_ADD, order, is_unordered);
}

static Value compare_simple(Lowerer *l, JobKind kind, TypeId type, const Value *operands) {
  if (type == STRING_TYPE && is_order(kind)) {
    Value order = call_kernel(l, KERNEL_STRING_COMPARE, operands);
    return order_of_scalars(l, order, word_constant(l, 0));
  }
  if (type == STRING_TYPE) return ir_widen(l->b, ir_not(l->b, call_kernel(l, KERNEL_STRING_EQUAL, operands)));
  if (!is_scalar(type)) return int_constant(l, ORDER_EQUAL);
  return is_order(kind) ? order_of_scalars(l, operands[0], operands[1])
                        : ir_widen(l->b, ir_compare(l->b, IS_UNEQUAL, operands[0], operands[1]));
}

static IrFunction *comparison_function(Lowerer *l, JobKind kind, TypeId type) {
  IrFunction *function = known_derived(l, kind, type);
  if (function) return function;
  function = declare_derived(l, kind, type, is_order(kind) ? "order" : "difference");
  add_parameters(l, function, type, true);
  add_parameters(l, function, type, true);
  add_results(l, &function->results, INT_TYPE);
  return function;
}

static void return_top(Lowerer *l) { return_from(l, height(l) - 1); }

void push_comparison(Lowerer *l, JobKind kind, TypeId type, uint32_t base, bool is_tail) {
  static const char *const FOR_ARRAYS[] = {"difference_of_arrays", "key_difference_of_arrays", "total_order_of_arrays",
                                           "order_of_arrays"};
  bool is_total = kind == JOB_KEY_DIFFERENCE || kind == JOB_TOTAL_ORDER;
  if (has_own_impl(l, type, is_order(kind) ? NEED_ORD : NEED_EQ)) {
    call_library(l, "traits", is_order(kind) ? "own_order" : "own_difference", type, base, is_tail);
  } else if (type == FLOAT_TYPE && is_total) {
    call_library(l, "traits", "total_order_of_floats", NO_TYPE, base, is_tail);
  } else if (type_kind(l->types, type) == TYPE_ARRAY) {
    call_library(l, is_total ? "traits" : "prelude", FOR_ARRAYS[kind - JOB_DIFFERENCE],
                 type_argument(l->types, type, 0), base, is_tail);
  } else if (type > UNIT_TYPE) {
    call_function(l, comparison_function(l, kind, type), base, is_tail);
  } else {
    push(l, compare_simple(l, kind, type, stack_at(l, base)));
    keep_top(l, base, 1);
    if (is_tail) return_top(l);
  }
}

// Takes the two values from the stack.
Value compare_values(Lowerer *l, Comparison comparison, TypeId type, uint32_t base) {
  Builder *b = l->b;
  bool is_equality = comparison == IS_EQUAL || comparison == IS_UNEQUAL;
  const Layout *layout = layout_of(l, type);
  if (is_scalar(type) || (is_only_tag(layout) && !type_definition(l->program, type)->own_needs)) {
    l->stack.count = base;
    return ir_compare(b, comparison, *stack_at(l, base), *stack_at(l, base + 1));
  }
  push_comparison(l, is_equality ? JOB_DIFFERENCE : JOB_ORDER, type, base, false);
  Value order = pop(l);
  if (comparison == IS_GREATER) return ir_compare(b, IS_EQUAL, order, int_constant(l, ORDER_GREATER));
  if (comparison == IS_AT_LEAST) return ir_primitive(b, PRIMITIVE_I64_LE_U, order, int_constant(l, ORDER_GREATER));
  return ir_compare(b, comparison, order, int_constant(l, ORDER_EQUAL));
}

static void return_unless_equal(Lowerer *l) {
  ir_if_compared(l->b, IS_UNEQUAL, vector_last(&l->stack), int_constant(l, ORDER_EQUAL));
  return_top(l);
  ir_end(l->b);
}

static void compare_fields(Lowerer *l, Layout *layout, uint32_t tag) {
  uint32_t count = field_count(l->program, layout->type, tag);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t base = height(l);
    push_field(l, layout, 0, tag, i);
    push_field(l, layout, layout->count, tag, i);
    push_comparison(l, l->job.kind, erased_field_at(l->program, layout->type, tag, i).type, base, i + 1 == count);
    if (i + 1 < count) return_unless_equal(l);
  }
  push(l, int_constant(l, ORDER_EQUAL));
  return_top(l);
}

// Constructors are ordered as they are declared.
void build_comparison(Lowerer *l) {
  Layout *layout = layout_of(l, l->job.type);
  push_run(l, 1, 2 * layout->count);
  if (layout->has_tag) {
    push(l, tag_of(l, layout, 0));
    push(l, tag_of(l, layout, layout->count));
    push_comparison(l, l->job.kind, CHAR_TYPE, height(l) - 2, false);
    return_unless_equal(l);
  }
  for_each_constructor(l, layout, 0, compare_fields);
}
