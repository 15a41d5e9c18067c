// A build with forms. Its `_start` reads the index of a `pub fn` of the root file and its arguments, calls it, and
// reports what came of that as a flat list of texts.
#include "ir/lower_form.h"

// The text so far is a variable, and the value is on the stack from `value`.
static void report_text(Lowerer *l, Value report, TypeId type, uint32_t value) {
  push(l, report);
  push(l, holds_function(l->program, type) ? text_constant(l, "<function>") : show_value(l, type, value));
  call_form_helper(l, "with_argument", 2);
  ir_move(l->b, report, pop(l));
}

// A type that shows itself in its own way is left to do so.
static bool has_columns(Lowerer *l, TypeId type) {
  const Definition *definition = type_definition(l->program, type);
  TypeKind kind = type_kind(l->types, type);
  bool is_struct = definition && definition->kind == DEFINITION_STRUCT && !has_own_impl(l, type, NEED_SHOW);
  return (is_struct || kind == TYPE_RECORD || kind == TYPE_TUPLE) && field_count(l->program, type, 0) > 0;
}

static bool is_array(const Lowerer *l, TypeId type) { return type_kind(l->types, type) == TYPE_ARRAY; }

// A table is an array of rows, and a row is an array or has columns.
typedef enum { LEVEL_TABLE, LEVEL_ROW, LEVEL_CELL } Level;

static void report_value(Forms *forms, Value report, Field field, uint32_t value, Level level);

static void report_elements(Forms *forms, Value report, TypeId type, Value array, Level level) {
  Lowerer *l = forms->l;
  uint32_t base = height(l);
  push(l, length_of(l, array));
  report_text(l, report, INT_TYPE, base);
  l->stack.count = base;
  Value index = open_walk(l, type, array, int_constant(l, 0));
  report_value(forms, report, (Field){.type = type_argument(l->types, type, 0)}, base, level);
  close_walk(l, index);
}

// The value is at the top of the stack, which it leaves.
static void report_value(Forms *forms, Value report, Field field, uint32_t value, Level level) {
  Lowerer *l = forms->l;
  TypeId type = field.type;
  TypeId row = level == LEVEL_TABLE && is_array(l, type) ? type_argument(l->types, type, 0) : type;
  bool is_split = level != LEVEL_CELL && (is_array(l, row) || has_columns(l, row));
  open_description(forms, field.name, type);
  buffer_format(forms->out, "\"kind\":\"%s\",\"parts\":[", !is_split ? "text" : is_array(l, type) ? "array" : "record");
  if (!is_split) {
    report_text(l, report, type, value);
  } else if (is_array(l, type)) {
    report_elements(forms, report, type, *stack_at(l, value), level + 1);
  } else {
    for (uint32_t i = 0; i < field_count(l->program, type, 0); i++) {
      uint32_t base = height(l);
      push_field(l, layout_of(l, type), value, 0, i);
      report_value(forms, report, erased_field_at(l->program, type, 0, i), base, LEVEL_CELL);
    }
  }
  close_list(forms->out);
  buffer_string(forms->out, "},");
  l->stack.count = value;
}

// Gives where the next of the call's results is on the stack.
static uint32_t report_result(Forms *forms, Value report, Symbol name, TypeId written, uint32_t value) {
  Lowerer *l = forms->l;
  TypeId type = concrete(l, without_mode(l->types, written));
  uint32_t base = height(l);
  uint32_t count = layout_of(l, type)->count;
  push_copies(l, value, count);
  report_value(forms, report, (Field){.name = name, .type = type}, base, LEVEL_TABLE);
  return value + count;
}

// What the `mut` parameters have become follows the result.
static void build_call(Forms *forms, Definition *definition) {
  Lowerer *l = forms->l;
  TypeId type = definition->refined ? definition->refined : definition->type;
  Local *const *parameters = definition->code.parameters.items;
  uint32_t arity = function_arity(l->types, type);
  buffer_string(forms->out, ",\"parameters\":[");
  for (uint32_t i = 0; i < arity; i++)
    read_value(forms, parameters[i]->name, without_mode(l->types, type_argument(l->types, type, i)));
  close_list(forms->out);
  call_instance(l, (Instance){.definition = definition}, 0, NO_VALUE, false);
  buffer_string(forms->out, ",\"results\":[");
  Value report = ir_variable(l->b, IR_CELL, text_constant(l, ""));
  uint32_t next = report_result(forms, report, 0, function_result(l->types, definition->type), 0);
  for (uint32_t i = 0; i < arity; i++) {
    TypeId parameter = type_argument(l->types, definition->type, i);
    if (parameter_mode(l->types, parameter) == MODE_MUT)
      next = report_result(forms, report, parameters[i]->name, parameter, next);
  }
  close_list(forms->out);
  push(l, report);
  call_form_helper(l, "form_result", 1);
  l->stack.count = 0;
}

void build_forms(Lowerer *l) {
  const Module *root = l->program->root;
  Forms forms = {.l = l, .out = &l->module->forms};
  IrFunction *start = declare_function(l, "_start", (Span){.source = root->syntax->source});
  start->export_name = start->name;
  start_function(l, start);
  Value chosen = read_number(l);
  buffer_string(forms.out, "{\"functions\":[");
  for (uint32_t id = root->first_definition; id < root->end_definition; id++) {
    Definition *definition = l->program->definitions.items[id];
    if (definition->kind != DEFINITION_FUNCTION || definition->visibility != PUBLIC || definition->parent) continue;
    forms.function = definition;
    uint32_t index = id - root->first_definition;
    buffer_format(forms.out, "{\"name\":\"%s\",\"index\":%u", name_of(l->program, definition->name), index);
    if (is_lowered_in_order(l, definition) && !takes_addresses(l, definition->type, POWER_NONE)) {
      ir_if_compared(l->b, IS_EQUAL, chosen, int_constant(l, index));
      build_call(&forms, definition);
      ir_end(l->b);
    }
    buffer_string(forms.out, "},");
  }
  close_list(forms.out);
  ir_return(l->b, NULL, 0);
  finish_function(l);
  buffer_string(forms.out, ",\"choices\":[");
  build_readers(&forms);
  close_list(forms.out);
  buffer_string(forms.out, "}\n");
  run_jobs(l);
}
