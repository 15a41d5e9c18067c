// Hands each finished function to the linker, with the data and the kernels that it mentions.
#include "std/cell.h"
#include "std/control.h"
#include "wasm/emitter.h"

static LinkSymbol signature_of(Emitter *e, const IrFunction *function) {
  e->parameter_types.count = e->result_types.count = 0;
  vector_for (parameter, &function->parameters) buffer_byte(&e->parameter_types, wasm_type(parameter->type));
  vector_for (result, &function->results) add_result_type(e, *result);
  return link_signature(e->linker, buffer_text(&e->parameter_types), buffer_text(&e->result_types));
}

LinkSymbol function_symbol(Emitter *e, uint32_t index) {
  while (e->functions.count <= index) vector_push(e->arena, &e->functions, 0);
  if (e->functions.items[index]) return e->functions.items[index];
  const IrFunction *function = e->module->functions.items[index];
  if (function->is_kernel && !function->description) return e->functions.items[index] = link_kernel(function->name);
  LinkSymbol signature = signature_of(e, function);
  LinkSymbol symbol = function->is_kernel ? link_import(e->linker, function->name, signature)
                                          : link_declare_function(e->linker, function->name, signature);
  if (function->description) link_describe(e->linker, symbol, function->description, function->shares_memory);
  return e->functions.items[index] = symbol;
}

LinkSymbol data_symbol(Emitter *e, uint32_t index) {
  while (e->data.count <= index) vector_push(e->arena, &e->data, 0);
  if (e->data.items[index]) return e->data.items[index];
  const IrData *data = &e->module->data.items[index];
  if (data->is_control) return e->control;
  Fragment fragment = {.bytes = (const uint8_t *)data->bytes, .size = data->size};
  return e->data.items[index] = link_data(e->linker, fragment, data->is_bare ? 1 : CELL_ALIGNMENT);
}

void call_support(Emitter *e, Support kernel) {
#define SUPPORT_NAME(name, text) text,
  static const char *const NAMES[] = {SUPPORT_KERNELS(SUPPORT_NAME)};
  bool catches = e->is_soft && kernel <= SUPPORT_SHIFT;
  LinkSymbol *symbol = &e->support[catches][kernel];
  if (!*symbol) *symbol = link_kernel(catches ? format_string(e->arena, "catching_%s", NAMES[kernel]) : NAMES[kernel]);
  emit(e, WASM_CALL);
  relocate(e, RELOCATION_INDEX, *symbol);
}

// Locals are declared in runs of one type.
static void declare_locals(Buffer *out, Text types) {
  uint32_t runs = 0;
  for (uint32_t i = 0; i < types.length; i++) runs += i == 0 || types.bytes[i] != types.bytes[i - 1];
  encode_unsigned(out, runs);
  for (uint32_t start = 0, end = 0; start < types.length; start = end) {
    while (end < types.length && types.bytes[end] == types.bytes[start]) end++;
    encode_unsigned(out, end - start);
    buffer_byte(out, (uint8_t)types.bytes[start]);
  }
}

// Which locals there are is only known once the code is written, but they stand before it.
static Fragment finish_body(Emitter *e) {
  uint32_t code_size = e->out.count;
  declare_locals(&e->out, buffer_text(&e->local_types));
  uint32_t locals_size = e->out.count - code_size;
  uint8_t *bytes = arena_allocate(e->arena, e->out.count);
  memcpy(bytes, e->out.items + code_size, locals_size);
  memcpy(bytes + locals_size, e->out.items, code_size);
  vector_for (relocation, &e->relocations) relocation->offset += locals_size;
  return (Fragment){bytes, e->out.count,
                    arena_copy(e->arena, e->relocations.items, e->relocations.count * sizeof(Relocation)),
                    e->relocations.count};
}

static void check_limits(const Emitter *e, Fragment body) {
  enum { LONGEST_RELOCATION = 5 };
  uint64_t relocations = 0;
  for (uint32_t i = 0; i < body.relocation_count; i++) relocations += body.relocations[i].kind != RELOCATION_MARK;
  bool is_too_long = body.size + relocations * LONGEST_RELOCATION > LIMIT_FUNCTION_BYTES;
  if (!is_too_long && e->function->parameters.count + e->local_types.count <= LIMIT_LOCALS) return;
  Diagnostic *error = report(e->module->diagnostics, ERROR_LIMIT, e->function->span,
                             "this function is beyond what WebAssembly allows: %d bytes of code, or %d values at once",
                             LIMIT_FUNCTION_BYTES, LIMIT_LOCALS);
  add_help(error, "split it into smaller functions");
}

static void emit_function(Emitter *e) {
  LinkSymbol symbol = function_symbol(e, e->function->index);
  e->out.count = e->relocations.count = 0;
  emit_code(e);
  Fragment body = finish_body(e);
  check_limits(e, body);
  link_define_function(e->linker, symbol, body);
  if (e->function->export_name) link_export(e->linker, e->function->export_name, symbol);
  if (e->function->replaces_kernel) link_replace(e->linker, e->function->name, symbol);
}

static void provide(Emitter *e, const char *name, const Buffer *table, uint32_t alignment) {
  link_provide(e->linker, name, (Fragment){.bytes = (const uint8_t *)table->items, .size = table->count}, alignment);
}

LinkedModule emit_module(IrModule *module) {
  Arena *arena = module->arena;
  Emitter e = {.arena = arena, .module = module, .linker = linker_new(arena), .ranges = {.arena = arena}};
  e.out.arena = e.local_types.arena = e.parameter_types.arena = e.result_types.arena = arena;
  vector_reset(arena, &e.functions, module->functions.count);
  e.control = link_provide(e.linker, "control", (Fragment){.size = CONTROL_SIZE}, sizeof(int64_t));
  if (module->has_finalised_cells) link_replace(e.linker, "cell_release", link_kernel("cell_release_finalising"));
  while ((e.function = next_finished_function(module, &e.code)) && module->diagnostics->error_count == 0)
    emit_function(&e);
  if (module->diagnostics->error_count > 0) return (LinkedModule){0};
  provide(&e, "cell_layouts", &module->cell_layouts, CELL_ALIGNMENT);
  provide(&e, "file_names", &module->file_names, 1);
  return link_module(e.linker);
}
