// Imports from the host and exports to it. Each has a description of its types, which docs/host.md explains.
//
// An import borrows its arguments, an export owns its arguments, and whoever gets a result owns it.
#include "ir/lower.h"

static bool is_sequence(const Lowerer *l, TypeId type) {
  return type == STRING_TYPE || type_kind(l->types, type) == TYPE_ARRAY;
}

static void describe_type(Lowerer *l, Buffer *out, TypeId type) {
  static const char *const NAMES[] = {[NEVER_TYPE] = "Never", [INT_TYPE] = "Int",       [FLOAT_TYPE] = "Float",
                                      [BOOL_TYPE] = "Bool",   [STRING_TYPE] = "String", [UNIT_TYPE] = "Unit"};
  if (type_kind(l->types, type) == TYPE_ARRAY) {
    const Constructor *element = element_of(l, type);
    buffer_format(out, "{\"header\":%u,\"stride\":%u,\"element\":", element->header, element->storage.size);
    describe_type(l, out, type_argument(l->types, type, 0));
    buffer_byte(out, '}');
  } else {
    buffer_format(out, "\"%s\"", type <= UNIT_TYPE ? NAMES[type] : "Handle");
  }
}

static void describe_function(Lowerer *l, IrFunction *function, TypeId type) {
  Buffer out = {.arena = l->arena};
  Span span = function->span;
  Position position = source_position(span.source, span.start);
  buffer_format(&out, "{\"name\":\"%s\",\"site\":", function->name);
  buffer_quoted(&out, text_of(format_string(l->arena, "%s:%u:%u", span.source->name, position.line, position.column)));
  buffer_string(&out, ",\"parameters\":[");
  for (uint32_t i = 0; i < function_arity(l->types, type); i++) {
    TypeId parameter = without_mode(l->types, type_argument(l->types, type, i));
    if (i > 0) buffer_byte(&out, ',');
    describe_type(l, &out, parameter);
    function->shares_memory |= is_sequence(l, parameter);
  }
  buffer_string(&out, "],\"result\":");
  describe_type(l, &out, function_result(l->types, type));
  buffer_byte(&out, '}');
  function->shares_memory |= is_sequence(l, function_result(l->types, type));
  function->description = buffer_terminated(&out);
}

// The host can pass any 32 bits for a Bool.
static void check_from_host(Lowerer *l, Value value, Span span) {
  if (ir_type(l->b, value) != IR_BYTE) return;
  ir_if(l->b, ir_primitive(l->b, PRIMITIVE_I32_AND, value, word_constant(l, ~1)));
  panic_with(l, "the host passed a Bool that is neither 0 nor 1", site_at(l, span));
  ir_end(l->b);
}

// A generic function is imported once for each type that it is called with. The checker has vetted those types, except
// where only an instance shows them, as behind a trait's method.
static IrFunction *import_function(Lowerer *l, const Definition *definition, TypeId type) {
  IrFunction *function = known_function(l, JOB_FUNCTION, definition->id, type);
  if (function) return function;
  // The library's imports have a dot in their names, as none of a user's can.
  const char *name = name_of(l->program, definition->name);
  if (definition->module->is_library) name = format_string(l->arena, "%s.%s", definition->module->path, name);
  function = declare_function(l, name, definition_span(definition));
  function->is_kernel = true;
  for (uint32_t i = 0; i < function_arity(l->types, type); i++)
    add_parameters(l, function, type_argument(l->types, type, i), true);
  add_function_results(l, &function->results, type, false);
  check_value_limit(l, function);
  TypeId stuck = type_that_cannot_cross(l->program, type);
  if (stuck == NO_TYPE) {
    describe_function(l, function, type);
  } else {
    report_cannot_cross(l->program, l->module->diagnostics, l->job.function->span, NULL, definition, stuck);
  }
  queue_job(l, (Job){.kind = JOB_FUNCTION, .function = function}, definition->id, type);
  return function;
}

void call_host(Lowerer *l, Instance instance, uint32_t base) {
  TypeId type = type_substitute(l->types, instance.definition->type, instance.generics);
  const IrFunction *function = import_function(l, instance.definition, type);
  uint32_t result = height(l);
  push_copies(l, base, result - base);
  call_function(l, function, result, false);
  if (height(l) > result) check_from_host(l, *stack_at(l, result), function->span);
  if (instance.definition->refined) check_refined_result(l, instance, base, result);
  keep_top(l, base, height(l) - result);
}

bool is_exported(const Lowerer *l, const Definition *definition) {
  return definition->visibility == PUBLIC && !definition->parent &&
         type_that_cannot_cross(l->program, definition->type) == NO_TYPE;
}

void build_export(Lowerer *l, Definition *definition) {
  const char *name = name_of(l->program, definition->name);
  if (strcmp(name, "memory") == 0 || strcmp(name, "_start") == 0) {
    add_help(report(l->module->diagnostics, ERROR_DUPLICATE, definition_span(definition),
                    "the module already exports `%s`", name),
             "rename this function, or remove its `pub`");
  }
  IrFunction *function = declare_export(l, definition, name);
  add_signature(l, function, definition->type, false, false);
  describe_function(l, function, definition->type);
  start_function(l, function);
  for (Value parameter = 1; parameter <= function->parameters.count; parameter++) {
    check_from_host(l, parameter, function->span);
    push(l, parameter);
  }
  check_refined_arguments(l, definition);
  call_instance(l, (Instance){.definition = definition}, 0, NO_VALUE, true);
  finish_function(l);
}
