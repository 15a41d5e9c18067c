// Declaring functions and calling them. A generic function is lowered once for each list of types it is used with.
#include "ir/lower.h"

IrFunction *declare_function(Lowerer *l, const char *name, Span span) {
  IrFunction *function = arena_new(l->arena, IrFunction);
  *function = (IrFunction){.index = l->module->functions.count, .name = name, .span = span};
  vector_push(l->arena, &l->module->functions, function);
  return function;
}

void add_parameters(Lowerer *l, IrFunction *function, TypeId type, bool is_borrowed) {
  const Layout *layout = layout_of(l, type);
  for (uint32_t i = 0; i < layout->count; i++)
    vector_push(l->arena, &function->parameters, (IrParameter){layout->scalars[i], is_borrowed});
}

void add_results(Lowerer *l, IrTypes *results, TypeId type) {
  const Layout *layout = layout_of(l, type);
  for (uint32_t i = 0; i < layout->count; i++) vector_push(l->arena, results, layout->scalars[i]);
}

// A `mut` argument is moved into the call and comes back as a further result, so it mostly needs no address.
void add_function_results(Lowerer *l, IrTypes *results, TypeId type) {
  add_results(l, results, function_result(l->types, type));
  if (takes_addresses(l, function_result(l->types, type))) return;
  for (uint32_t i = 0; i < function_arity(l->types, type); i++) {
    TypeId parameter = type_argument(l->types, type, i);
    if (parameter_mode(l->types, parameter) == MODE_MUT) add_results(l, results, parameter);
  }
}

void add_signature(Lowerer *l, IrFunction *function, TypeId type, bool honours_ref) {
  vector_reserve(l->arena, &function->parameters, function_arity(l->types, type) + 1);
  for (uint32_t i = 0; i < function_arity(l->types, type); i++) {
    TypeId parameter = type_argument(l->types, type, i);
    if (parameter_mode(l->types, parameter) == MODE_MUT && takes_addresses(l, function_result(l->types, type)))
      parameter = type_around(l->types, TYPE_REFERENCE, MODE_MUT, without_mode(l->types, parameter));
    add_parameters(l, function, parameter, honours_ref && parameter_mode(l->types, parameter) == MODE_REF);
  }
  add_function_results(l, &function->results, type);
}

static uint64_t function_key(JobKind kind, uint32_t definition, TypeId key) {
  return pair_key(definition << 4 | kind, key);
}

IrFunction *known_function(Lowerer *l, JobKind kind, uint32_t definition, TypeId key) {
  uint32_t found = map_get(&l->functions, function_key(kind, definition, key));
  return found > 0 ? l->module->functions.items[found - 1] : NULL;
}

// Without a key, the function is not shared.
void queue_job(Lowerer *l, Job job, uint32_t definition, TypeId key) {
  vector_push(l->arena, &l->jobs, job);
  if (key == NO_TYPE) return;
  *map_slot(l->arena, &l->functions, function_key(job.kind, definition, key)) = job.function->index + 1;
  if (l->module->diagnostics->error_count > 0) return;
  uint32_t count = ++*map_slot(l->arena, &l->instance_counts, definition);
  if (count <= LIMIT_INSTANCES_PER_FUNCTION && !is_past_limits(type_at(l->types, key))) return;
  Diagnostic *error =
      report(l->module->diagnostics, ERROR_LIMIT, l->job.function->span,
             "this needs `%s` for types without end, or beyond the compiler's limits", job.function->name);
  add_note(error, "generic code is compiled once for each type, so it cannot recurse with a type that keeps growing");
}

Instance concrete_instance(Lowerer *l, Instance instance) {
  const Definition *definition = instance.definition;
  if (!instance.generics) return instance;
  TypeId *generics = arena_array(l->arena, TypeId, definition->generics.count);
  for (uint32_t i = 0; i < definition->generics.count; i++) {
    generics[i] = definition->generics.items[i].is_row ? PURE_ROW : concrete(l, instance.generics[i]);
    if (!is_past_limits(type_at(l->types, generics[i]))) generics[i] = type_erase(l->types, generics[i]);
  }
  return (Instance){instance.definition, generics};
}

static bool has_attribute(const Definition *function) {
  const Syntax *syntax = function->module->syntax;
  return node_kind(syntax, node_child(syntax, node_child(syntax, function->node, ITEM_MODIFIERS), 0)) == NODE_ATTRIBUTE;
}

// So that a panic in the library is reported at the user's call, the place of that call is a hidden last parameter.
// A kernel has it if it is marked `@panics`.
static bool takes_site(const Definition *definition) {
  return definition->module->is_library && (definition->code.body || has_attribute(definition));
}

static IrType type_lettered(char letter) {
  return letter == 'y'   ? IR_BYTE
         : letter == 'w' ? IR_WORD
         : letter == 'i' ? IR_INT
         : letter == 'f' ? IR_FLOAT
                         : IR_CELL;
}

static IrFunction *declare_kernel(Lowerer *l, Kernel kernel) {
#define KERNEL_FACTS(enumerator, name, parameters, results) {name, parameters, results},
  static const char *const FACTS[][3] = {KERNELS(KERNEL_FACTS)};
  IrFunction *function = declare_function(l, FACTS[kernel][0], l->job.function->span);
  function->is_kernel = true;
  for (const char *letter = FACTS[kernel][1]; *letter; letter++) {
    vector_push(l->arena, &function->parameters, (IrParameter){type_lettered(*letter), *letter == 'b'});
  }
  for (const char *letter = FACTS[kernel][2]; *letter; letter++)
    vector_push(l->arena, &function->results, type_lettered(*letter));
  return function;
}

IrFunction *instance_function(Lowerer *l, Instance instance) {
  const Definition *definition = instance.definition;
  while (l->plain_functions.count <= definition->id) vector_push(l->arena, &l->plain_functions, NULL);
  TypeId key =
      instance.generics ? type_intern(l->types, TYPE_TUPLE, 0, instance.generics, definition->generics.count) : NO_TYPE;
  IrFunction *function = instance.generics ? known_function(l, JOB_FUNCTION, definition->id, key)
                                           : l->plain_functions.items[definition->id];
  if (function) return function;
  Span span = definition->module->is_library ? l->job.function->span : definition_span(definition);
  function = declare_function(l, name_of(l->program, definition->name), span);
  function->is_kernel = !definition->code.body;
  if (definition->kind == DEFINITION_CONSTANT) {
    add_results(l, &function->results, definition->type);
  } else {
    add_signature(l, function, instantiate_type(l->program, definition->type, instance.generics), true);
  }
  if (takes_site(definition)) add_parameters(l, function, INT_TYPE, false);
  if (function->is_kernel && strcmp(function->name, "write_line") == 0) {
    l->module->write_line = function;
    l->module->write_output = declare_kernel(l, KERNEL_WRITE_OUTPUT);
  }
  if (!instance.generics) l->plain_functions.items[definition->id] = function;
  if (is_lowered_in_order(l, definition)) return function;
  queue_job(l, (Job){.kind = JOB_FUNCTION, .function = function, .instance = instance}, definition->id, key);
  return function;
}

void call_function(Lowerer *l, const IrFunction *function, uint32_t base, bool is_tail) {
  Value first = ir_call(l->b, is_tail ? IR_TAIL_CALL : IR_CALL, function->index, stack_at(l, base), height(l) - base,
                        function->results.items, function->results.count);
  l->stack.count = base;
  if (!is_tail) push_run(l, first, function->results.count);
}

// Dispatch is static: with its types known, a trait's method is the impl's, the default, or the structural one.
static Instance dispatch(Lowerer *l, Instance method) {
  Instance found = find_method(l->program, method);
  if (found.definition || !method.definition->parent->own_needs) return found;
  const char *name = format_string(l->arena, "structural_%s", name_of(l->program, method.definition->name));
  return (Instance){library_definition(l->program, "traits", NAMESPACE_VALUE, name), method.generics};
}

// The checker cannot see the bounds of an impl that only a caller's types choose, such as a `Show` of a field.
static void reject_method(Lowerer *l, Instance method, uint32_t base, bool is_tail) {
  Buffer self = {.arena = l->arena};
  print_type(&self, l->program, method.definition,
             type_substitute(l->types, method.definition->parent->self_type, method.generics));
  report(l->module->diagnostics, ERROR_NO_IMPL, l->job.function->span, "`%s` does not implement `%s`, which this needs",
         buffer_terminated(&self), name_of(l->program, method.definition->parent->name));
  IrTypes results = {0};
  add_function_results(l, &results, instantiate_type(l->program, method.definition->type, method.generics));
  ir_unreachable(l->b);
  l->stack.count = base;
  if (!is_tail) push_run(l, ir_values(l->b, VALUE_TEMPORARY, results.items, results.count), results.count);
}

void call_instance(Lowerer *l, Instance written, uint32_t base, Value site, bool is_tail) {
  Instance instance = is_trait_member(written.definition) ? dispatch(l, written) : written;
  if (!instance.definition) {
    reject_method(l, written, base, is_tail);
    return;
  }
  complete_definition(l->program, instance.definition);
  bool is_extern = !instance.definition->code.body;
  if (!is_extern || !lower_intrinsic(l, instance, base, site)) {
    if (takes_site(instance.definition)) push(l, site);
    call_function(l, instance_function(l, instance), base, is_tail && !is_extern);
  }
  if (!is_tail || !is_extern) return;
  ir_append(l->b, IR_RETURN, 0, stack_at(l, base), height(l) - base, NO_VALUE, 0);
  l->stack.count = base;
}

// For the library's helpers to derived code, which have at most one generic and cannot panic.
void call_library(Lowerer *l, const char *module, const char *name, TypeId generic, uint32_t base, bool is_tail) {
  Instance instance = {library_definition(l->program, module, NAMESPACE_VALUE, name),
                       generic != NO_TYPE ? &generic : NULL};
  call_instance(l, concrete_instance(l, instance), base, int_constant(l, 0), is_tail);
}

static uint32_t owner_of(const Lowerer *l, TypeId type) {
  return type_definition(l->program, type) ? type_definition(l->program, type)->id : 0;
}

IrFunction *known_derived(Lowerer *l, JobKind kind, TypeId type) {
  return known_function(l, kind, owner_of(l, type), type);
}

// The checker refuses a function here, except where only an impl chosen later asks for it.
IrFunction *declare_derived(Lowerer *l, JobKind kind, TypeId type, const char *name) {
  IrFunction *function = declare_function(l, name, l->job.function->span);
  TypeKind shape = type_kind(l->types, type);
  if (shape == TYPE_FUNCTION || shape == TYPE_PROJECTION) {
    report(l->module->diagnostics, ERROR_NO_IMPL, function->span, "this compares, hashes or shows %s",
           shape == TYPE_FUNCTION ? "a function, which cannot be done" : "an associated type that no impl gives");
  }
  queue_job(l, (Job){.kind = kind, .function = function, .type = type}, owner_of(l, type), type);
  return function;
}

bool has_own_impl(Lowerer *l, TypeId type, Need need) {
  const Definition *definition = type_definition(l->program, type);
  return definition && (definition->own_needs & need) &&
         find_method(l->program, library_method(l->program, trait_of_need(need), type)).definition;
}

Value call_kernel(Lowerer *l, Kernel kernel, const Value *arguments) {
  if (!l->kernels[kernel]) l->kernels[kernel] = declare_kernel(l, kernel);
  const IrFunction *function = l->kernels[kernel];
  return ir_call(l->b, IR_CALL, function->index, arguments, function->parameters.count, function->results.items,
                 function->results.count);
}
