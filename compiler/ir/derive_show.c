// Structural `show`. A derived function appends a value to the text so far.
//
// For a type that may hold a long chain, it also takes the closing brackets that are still owed, last first. Then the
// last field can be shown by a tail call, and a long list needs no stack.
#include "ir/lower.h"

static Value append_text(Lowerer *l, Value text, const char *more) {
  return *more ? call_kernel(l, KERNEL_STRING_CONCAT, (Value[]){text, text_constant(l, more)}) : text;
}

static Value append_bool(Lowerer *l, Value text, Value condition) {
  Value word = ir_value(l->b, IR_CELL, VALUE_VARIABLE, 0);
  ir_if(l->b, condition);
  ir_move(l->b, word, text_constant(l, "true"));
  ir_else(l->b);
  ir_move(l->b, word, text_constant(l, "false"));
  ir_end(l->b);
  return call_kernel(l, KERNEL_STRING_CONCAT, (Value[]){text, word});
}

static IrFunction *show_function(Lowerer *l, TypeId type) {
  IrFunction *function = known_derived(l, JOB_SHOW, type);
  if (function) return function;
  function = declare_derived(l, JOB_SHOW, type, "show");
  add_parameters(l, function, STRING_TYPE, false);
  add_parameters(l, function, type, true);
  if (layout_of(l, type)->may_be_long) add_parameters(l, function, STRING_TYPE, false);
  add_results(l, &function->results, STRING_TYPE);
  return function;
}

static Value append_compound(Lowerer *l, Value text, TypeId type, uint32_t value) {
  uint32_t base = height(l);
  push(l, text);
  push_copies(l, value, layout_of(l, type)->count);
  if (has_own_impl(l, type, NEED_SHOW)) {
    call_instance(l, library_method(l->program, "Show", type), base + 1, int_constant(l, 0), false);
    push(l, call_kernel(l, KERNEL_STRING_CONCAT, stack_at(l, base)));
    keep_top(l, base, 1);
  } else if (type_kind(l->types, type) == TYPE_ARRAY) {
    call_library(l, "prelude", "append_array", type_argument(l->types, type, 0), base, false);
  } else {
    if (layout_of(l, type)->may_be_long) push(l, text_constant(l, ""));
    call_function(l, show_function(l, type), base, false);
  }
  return pop(l);
}

Value append_shown(Lowerer *l, Value text, TypeId type, uint32_t value, bool is_inside) {
  if (type == NEVER_TYPE) return text;
  if (reference_mode(l->types, type)) {
    uint32_t base = height(l);
    push_referent(l, type, value);
    text = append_shown(l, text, type_argument(l->types, type, 0), base, is_inside);
    l->stack.count = base;
    return text;
  }
  if (type >= UNIT_TYPE) return append_compound(l, text, type, value);
  Value operands[] = {text, *stack_at(l, value)};
  if (type == BOOL_TYPE) return append_bool(l, text, operands[1]);
  if (type == STRING_TYPE) return call_kernel(l, is_inside ? KERNEL_APPEND_QUOTED : KERNEL_STRING_CONCAT, operands);
  if (type == CHAR_TYPE)
    return is_inside ? call_kernel(l, KERNEL_APPEND_QUOTED_CHAR, operands) : append_character(l, text, operands[1]);
  return call_kernel(l, type == INT_TYPE ? KERNEL_APPEND_INT : KERNEL_APPEND_FLOAT, operands);
}

Value show_value(Lowerer *l, TypeId type, uint32_t value) {
  return type == STRING_TYPE ? *stack_at(l, value) : append_shown(l, text_constant(l, ""), type, value, false);
}

typedef struct {
  const char *opening, *closing, *closing_reversed;
  bool names_fields;
} Brackets;

static Brackets brackets_of(Lowerer *l, TypeId type, uint32_t tag) {
  const Definition *definition = type_definition(l->program, type);
  uint32_t count = field_count(l->program, type, tag);
  if (type_kind(l->types, type) == TYPE_TUPLE)
    return count == 1 ? (Brackets){"(", ",)", "),", false} : (Brackets){"(", ")", ")", false};
  if (definition && definition->kind == DEFINITION_ENUM) {
    const char *name = name_of(l->program, definition->members.items[tag]->name);
    return count == 0 ? (Brackets){name, "", "", false}
                      : (Brackets){format_string(l->arena, "%s(", name), ")", ")", false};
  }
  const char *prefix = definition ? format_string(l->arena, "%s ", name_of(l->program, definition->name)) : "";
  if (count == 0) return (Brackets){format_string(l->arena, "%s{}", prefix), "", "", true};
  return (Brackets){format_string(l->arena, "%s{ ", prefix), " }", "} ", true};
}

// The function's parameters are on the stack: the text, the value, and the brackets owed.
static void show_fields(Lowerer *l, Layout *layout, uint32_t tag) {
  Brackets brackets = brackets_of(l, layout->type, tag);
  uint32_t count = field_count(l->program, layout->type, tag);
  Value owed = layout->may_be_long ? *stack_at(l, 1 + layout->count) : NO_VALUE;
  Value text = count == 0 ? append_text(l, *stack_at(l, 0), brackets.opening) : *stack_at(l, 0);
  for (uint32_t i = 0; i < count; i++) {
    Field field = erased_field_at(l->program, layout->type, tag, i);
    const char *before = i == 0 ? brackets.opening : ", ";
    text = append_text(
        l, text,
        brackets.names_fields ? format_string(l->arena, "%s%s: ", before, name_of(l->program, field.name)) : before);
    uint32_t base = height(l);
    push(l, text);
    push_field(l, layout, 1, tag, i);
    if (i + 1 == count && layout_of(l, field.type)->may_be_long && !has_own_impl(l, field.type, NEED_SHOW)) {
      push(l, append_text(l, owed, brackets.closing_reversed));
      call_function(l, show_function(l, field.type), base, true);
      return;
    }
    text = append_shown(l, text, field.type, base + 1, true);
    l->stack.count = base;
  }
  text = append_text(l, text, brackets.closing);
  if (owed != NO_VALUE) text = call_kernel(l, KERNEL_APPEND_REVERSED, (Value[]){text, owed});
  ir_return(l->b, &text, 1);
}

void build_show(Lowerer *l) {
  push_run(l, 1, l->job.function->parameters.count);
  for_each_constructor(l, layout_of(l, l->job.type), 1, show_fields);
}
