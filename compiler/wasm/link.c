// The linker's symbols: the embedded kernels, and what the compiler defines.
#include "wasm/encoding.h"
#include "wasm/link_internal.h"

#include "generated/kernels.inc"

Linker *linker_new(Arena *arena) {
  Linker *linker = arena_new(arena, Linker);
  linker->arena = linker->signature_texts.arena = linker->scratch.arena = arena;
  linker->kernels = KERNELS;
  linker->kernel_count = COUNT_OF(KERNELS);
  for (uint32_t i = 0; i < KERNEL_EXTERNS; i++) vector_push(arena, &linker->provided, KERNELS[i]);
  return linker;
}

static LinkSymbol define(Linker *linker, Definition definition) {
  vector_push(linker->arena, &linker->generated, definition);
  return linker->kernel_count + linker->generated.count;
}

static LinkSymbol intern_signature(Linker *linker, Text encoded) {
  Symbol symbol = symbol_intern(&linker->signature_texts, encoded);
  if (symbol > linker->signatures.count) {
    Text kept = symbol_text(&linker->signature_texts, symbol);
    Fragment fragment = {.bytes = (const uint8_t *)kept.bytes, .size = kept.length};
    LinkSymbol signature = define(linker, (Definition){.kind = DEFINITION_SIGNATURE, .fragment = fragment});
    vector_push(linker->arena, &linker->signatures, signature);
  }
  return linker->signatures.items[symbol - 1];
}

LinkSymbol link_signature(Linker *linker, Text parameters, Text results) {
  Buffer *encoded = &linker->scratch;
  encoded->count = 0;
  buffer_byte(encoded, WASM_FUNCTION_TYPE);
  encode_sized(encoded, parameters);
  encode_sized(encoded, results);
  return intern_signature(linker, buffer_text(encoded));
}

LinkSymbol link_signature_of(Linker *linker, LinkSymbol function) {
  LinkSymbol signature = definition_of(linker, function)->signature;
  if (!is_kernel(linker, signature)) return signature;
  Fragment encoded = definition_of(linker, signature)->fragment;
  return intern_signature(linker, (Text){(const char *)encoded.bytes, encoded.size});
}

LinkSymbol link_declare_function(Linker *linker, const char *name, LinkSymbol signature) {
  return define(linker, (Definition){.kind = DEFINITION_FUNCTION, .name = name, .signature = signature});
}

void link_define_function(Linker *linker, LinkSymbol function, Fragment body) {
  linker->generated.items[function - linker->kernel_count - 1].fragment = body;
}

static Definition data_definition(Fragment data, uint32_t alignment) {
  return (Definition){.kind = DEFINITION_DATA, .fragment = data, .alignment = alignment};
}

LinkSymbol link_data(Linker *linker, Fragment data, uint32_t alignment) {
  return define(linker, data_definition(data, alignment));
}

static LinkSymbol search_kernels(uint32_t from, uint32_t to, const char *name) {
  while (from < to) {
    uint32_t middle = (from + to) / 2;
    int order = strcmp(name, KERNELS[middle].name);
    if (order == 0) return middle + 1;
    if (order < 0) {
      to = middle;
    } else {
      from = middle + 1;
    }
  }
  return 0;
}

LinkSymbol link_kernel(const char *name) {

  return search_kernels(KERNEL_EXTERNS, KERNEL_EXTERNS + KERNEL_ENTRY_POINTS, name);
}

void link_replace(Linker *linker, const char *kernel, LinkSymbol function) {
  *map_slot(linker->arena, &linker->replacements, link_kernel(kernel)) = function;
}

LinkSymbol link_provide(Linker *linker, const char *name, Fragment data, uint32_t alignment) {
  LinkSymbol symbol = search_kernels(0, KERNEL_EXTERNS, name);
  if (symbol != 0) linker->provided.items[symbol - 1] = data_definition(data, alignment);
  return symbol;
}

void link_export(Linker *linker, const char *name, LinkSymbol function) {
  vector_push(linker->arena, &linker->exports, (LinkExport){name, function});
}

LinkSymbol link_import(Linker *linker, const char *name, LinkSymbol signature) {
  return define(linker, (Definition){.kind = DEFINITION_IMPORT, .name = name, .signature = signature});
}

void link_describe(Linker *linker, LinkSymbol function, const char *description, bool shares_memory) {
  vector_push(linker->arena, &linker->descriptions, (Description){description, shares_memory});
  *map_slot(linker->arena, &linker->description_numbers, function) = linker->descriptions.count;
}

const Description *description_of(const Linker *linker, LinkSymbol symbol) {
  uint32_t number = map_get(&linker->description_numbers, symbol);
  return number > 0 ? &linker->descriptions.items[number - 1] : NULL;
}
