// Declaring functions. A generic function is lowered once for each list of types it is used with.
#include "ir/lower_effects.h"

IrFunction *declare_function(Lowerer *l, const char *name, Span span) { return add_function(l->module, name, span); }

void add_parameter(Lowerer *l, IrFunction *function, IrType type) {
  vector_push(l->arena, &function->parameters, (IrParameter){.type = type});
}

void add_parameters(Lowerer *l, IrFunction *function, TypeId type, bool is_borrowed) {
  const Layout *layout = layout_of(l, type);
  for (uint32_t i = 0; i < layout->count; i++)
    vector_push(l->arena, &function->parameters, (IrParameter){.type = layout->scalars[i], .is_borrowed = is_borrowed});
}

void add_results(Lowerer *l, IrTypes *results, TypeId type) {
  const Layout *layout = layout_of(l, type);
  for (uint32_t i = 0; i < layout->count; i++) vector_push(l->arena, results, layout->scalars[i]);
}

// A `mut` argument is moved into the call and comes back as a further result, so it mostly needs no address.
void add_function_results(Lowerer *l, IrTypes *results, TypeId type, bool is_by_address) {
  add_results(l, results, function_result(l->types, type));
  if (is_by_address) return;
  for (uint32_t i = 0; i < function_arity(l->types, type); i++) {
    TypeId parameter = type_argument(l->types, type, i);
    if (parameter_mode(l->types, parameter) == MODE_MUT) add_results(l, results, parameter);
  }
}

void add_signature(Lowerer *l, IrFunction *function, TypeId type, bool honours_ref, bool is_by_address) {
  vector_reserve(l->arena, &function->parameters, function_arity(l->types, type) + 1);
  for (uint32_t i = 0; i < function_arity(l->types, type); i++) {
    TypeId parameter = type_argument(l->types, type, i);
    if (parameter_mode(l->types, parameter) == MODE_MUT && is_by_address)
      parameter = type_around(l->types, TYPE_REFERENCE, MODE_MUT, without_mode(l->types, parameter));
    add_parameters(l, function, parameter, honours_ref && parameter_mode(l->types, parameter) == MODE_REF);
  }
  add_function_results(l, &function->results, type, is_by_address);
}

static uint64_t function_key(JobKind kind, uint32_t definition, TypeId key) {
  return pair_key(definition << 5 | kind, key);
}

IrFunction *known_function(Lowerer *l, JobKind kind, uint32_t definition, TypeId key) {
  uint32_t found = map_get(&l->functions, function_key(kind, definition, key));
  return found > 0 ? l->module->functions.items[found - 1] : NULL;
}

void share_function(Lowerer *l, JobKind kind, uint32_t definition, TypeId key, const IrFunction *function) {
  *map_slot(l->arena, &l->functions, function_key(kind, definition, key)) = function->index + 1;
  if (l->module->diagnostics->error_count > 0) return;
  uint32_t count = kind == JOB_ENTRY ? 0 : ++*map_slot(l->arena, &l->instance_counts, definition);
  if (count <= LIMIT_INSTANCES_PER_FUNCTION && !is_past_limits(type_at(l->types, key))) return;
  Diagnostic *error = report(l->module->diagnostics, ERROR_LIMIT, l->job.function->span,
                             "this needs `%s` for types without end, or beyond the compiler's limits", function->name);
  add_note(error, "generic code is compiled once for each type, so it cannot recurse with a type that keeps growing");
}

void queue_job(Lowerer *l, Job job, uint32_t definition, TypeId key) {
  vector_push(l->arena, &l->jobs, job);
  if (key != NO_TYPE) share_function(l, job.kind, definition, key, job.function);
}

static TypeId replace_rigid(void *context, TypeId id) {
  const Lowerer *l = ((void **)context)[0];
  const Type *type = type_at(l->types, id);
  if (type->kind != TYPE_RIGID) return id;
  for (const Rigids *rigids = ((void **)context)[1]; rigids; rigids = rigids->outer) {
    if (type->value - rigids->first < rigids->count) return rigids->types[type->value - rigids->first];
  }
  // An arm that is lowered once for all types is given no value of one.
  return UNIT_TYPE;
}

TypeId concrete_in(Lowerer *l, const Job *job, TypeId type) {
  type = type_substitute(l->types, type, job->instance.generics);
  type = type_map(l->types, type, HAS_RIGID, replace_rigid, (const void *[]){l, job->rigids});
  return without_sizes(l->types, with_projections_resolved(l->program, type));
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
bool takes_site(const Definition *definition) {
  return definition->module->is_library && (definition->code.body || has_attribute(definition));
}

static IrType type_lettered(char letter) {
  return letter == 'y'   ? IR_BYTE
         : letter == 'w' ? IR_WORD
         : letter == 'i' ? IR_INT
         : letter == 'f' ? IR_FLOAT

                         : IR_CELL;
}

static const char *kernel_name(Lowerer *l, const char *name, bool catches) {
  return catches ? format_string(l->arena, "catching_%s", name) : name;
}

static IrFunction *declare_kernel(Lowerer *l, Kernel kernel, bool catches) {
#define KERNEL_FACTS(enumerator, name, parameters, results) {name, parameters, results},
  static const char *const FACTS[][3] = {KERNELS(KERNEL_FACTS)};
  IrFunction *function = declare_function(l, kernel_name(l, FACTS[kernel][0], catches), l->job.function->span);
  function->catches = catches;
  function->is_kernel = true;
  function->gives_unique = !catches && kernel <= KERNEL_STRING_CONCAT;
  for (const char *letter = FACTS[kernel][1]; *letter; letter++) {
    vector_push(l->arena, &function->parameters,
                (IrParameter){.type = type_lettered(*letter), .is_borrowed = *letter == 'b'});
  }
  for (const char *letter = FACTS[kernel][2]; *letter; letter++)
    vector_push(l->arena, &function->results, type_lettered(*letter));
  return function;
}

IrFunction *kernel_function(Lowerer *l, Kernel kernel, bool catches) {
  IrFunction **known = &l->kernels[catches][kernel];
  return *known ? *known : (*known = declare_kernel(l, kernel, catches));
}

// Following calls would jump all over a large program's memory, which costs more than lowering what is never called.
bool is_lowered_in_order(const Lowerer *l, const Definition *definition) {
  return definition->kind == DEFINITION_FUNCTION && definition->module == l->program->root &&
         definition->id < definition->module->end_definition && definition->generics.count == 0 &&
         definition->code.body && !definition->is_test &&
         !(l->program->has_effects && power_of_row(&l->control, definition, definition->own_row, POWER_NONE));
}

// The context joins the generics as a type that no value has.
TypeId instance_key(Lowerer *l, Instance instance, Context context) {
  uint32_t number = (context.known ? context.known->kind << 3 : 0) | context.catches << 2 | context.power;
  uint32_t count = instance.generics ? instance.definition->generics.count : 0;
  return count > 0 || number > 0 ? type_intern(l->types, TYPE_TUPLE, number, instance.generics, count) : NO_TYPE;
}

static IrFunction *declare_instance(Lowerer *l, Instance instance, Context context) {
  const Definition *definition = instance.definition;
  Span span = definition->module->is_library ? l->job.function->span : definition_span(definition);
  IrFunction *function = declare_function(
      l, kernel_name(l, name_of(l->program, definition->name), context.catches && !definition->code.body), span);
  function->is_kernel = !definition->code.body;
  // A matrix is so many arguments that a call costs more than most of these functions do.
  function->is_eager = definition->module == l->program->linalg;
  function->is_from_library = definition->module->is_library;
  function->is_rare =
      definition->module->is_library && definition->kind == DEFINITION_FUNCTION && has_attribute(definition);
  if (definition->kind == DEFINITION_CONSTANT) {
    add_results(l, &function->results, definition->type);
  } else {
    TypeId type = instantiate_type(l->program, definition->type, instance.generics);
    add_signature(l, function, type, true, takes_addresses(l, type, context.power));
  }
  if (takes_site(definition)) add_parameters(l, function, INT_TYPE, false);
  if (context.power > POWER_NONE) add_parameter(l, function, IR_WORD);
  if (function->is_kernel && strcmp(function->name, "write_line") == 0) {
    l->module->write_line = function;
    l->module->write_output = declare_kernel(l, KERNEL_WRITE_OUTPUT, false);
  }
  return function;
}

// A function is only specialised for so many handlers. For the others, it finds them as it runs.
IrFunction *instance_function(Lowerer *l, Instance instance, Context context) {
  enum { MOST_SPECIALISATIONS = 8 };
  const Definition *definition = instance.definition;
  while (l->plain_functions.count <= definition->id) vector_push(l->arena, &l->plain_functions, NULL);
  TypeId key = instance_key(l, instance, context);
  IrFunction *function =
      key != NO_TYPE ? known_function(l, JOB_FUNCTION, definition->id, key) : l->plain_functions.items[definition->id];
  if (function) return function;
  if (context.known && ++*map_slot(l->arena, &l->specialisations, definition->id) > MOST_SPECIALISATIONS)
    return instance_function(l, instance, (Context){.power = context.power, .catches = context.catches});
  function = declare_instance(l, instance, context);
  if (key == NO_TYPE) l->plain_functions.items[definition->id] = function;
  if (key == NO_TYPE && is_lowered_in_order(l, definition)) return function;
  queue_job(l, (Job){.kind = JOB_FUNCTION, .function = function, .instance = instance, .context = context},
            definition->id, key);
  return function;
}

static uint32_t owner_of(const Lowerer *l, TypeId type) {
  return type_definition(l->program, type) ? type_definition(l->program, type)->id : 0;
}

static TypeId derived_key(Lowerer *l, TypeId type) {
  return l->context.catches ? type_around(l->types, TYPE_NEED, 0, type) : type;
}

IrFunction *known_derived(Lowerer *l, JobKind kind, TypeId type) {
  return known_function(l, kind, owner_of(l, type), derived_key(l, type));
}

// The checker refuses a function here, except where only an impl chosen later asks for it.
IrFunction *declare_derived(Lowerer *l, JobKind kind, TypeId type, const char *name) {
  IrFunction *function = declare_function(l, name, l->job.function->span);
  TypeKind shape = type_kind(l->types, type);
  if (shape == TYPE_FUNCTION || shape == TYPE_PROJECTION) {
    report(l->module->diagnostics, ERROR_NO_IMPL, function->span, "this compares, hashes or shows %s",
           shape == TYPE_FUNCTION ? "a function, which cannot be done" : "an associated type that no impl gives");
  }
  function->catches = l->context.catches;
  queue_job(l, (Job){.kind = kind, .function = function, .type = type, .context = {.catches = function->catches}},
            owner_of(l, type), derived_key(l, type));
  return function;
}

bool has_own_impl(Lowerer *l, TypeId type, Need need) {
  const Definition *definition = type_definition(l->program, type);
  return definition && (definition->own_needs & need) &&
         find_method(l->program, library_method(l->program, trait_of_need(need), type)).definition;
}
