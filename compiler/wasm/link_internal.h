// The linker's three steps: link.c collects definitions, link_layout.c numbers what is reached, and link_write.c
// writes the module.
#pragma once

#include "wasm/link.h"

typedef enum {
  DEFINITION_FUNCTION,
  DEFINITION_IMPORT,    // a kernel's is a WASI function, and a generated one is the host's
  DEFINITION_DATA,      // a variable or a constant
  DEFINITION_SIGNATURE, // its bytes are its entry in the type section
  DEFINITION_GLOBAL,    // the kernels' stack pointer, which is the only one
} DefinitionKind;

typedef struct {
  DefinitionKind kind;
  LinkSymbol signature;
  uint32_t alignment;
  const char *name;
  Fragment fragment;
} Definition;

typedef struct {
  const char *json;
  bool shares_memory;
} Description;

typedef struct {
  const char *name;
  LinkSymbol function;
} LinkExport;

// The kernels are the symbols from 1 to `kernel_count`, and the generated definitions follow.
struct Linker {
  Arena *arena;
  const Definition *kernels;
  uint32_t kernel_count;
  Vector(Definition) generated;
  Vector(Definition) provided; // these stand in for the first kernels, which are only declarations
  Vector(LinkExport) exports;
  Vector(Description) descriptions;
  Map replacements;        // by kernel
  Map description_numbers; // by symbol: one more than the index
  Symbols signature_texts;
  Indices signatures; // by the symbol of their text, less one
  Buffer scratch;
};

static inline bool is_kernel(const Linker *linker, LinkSymbol symbol) { return symbol <= linker->kernel_count; }

static inline const Definition *definition_of(const Linker *linker, LinkSymbol symbol) {
  if (!is_kernel(linker, symbol)) return &linker->generated.items[symbol - linker->kernel_count - 1];
  return symbol <= linker->provided.count ? &linker->provided.items[symbol - 1] : &linker->kernels[symbol - 1];
}

// NULL if the symbol has none.
const Description *description_of(const Linker *linker, LinkSymbol symbol);

// The generated symbol for a function's signature. For a kernel, this may add a definition.
LinkSymbol link_signature_of(Linker *linker, LinkSymbol function);

typedef struct {
  bool is_reached;
  uint32_t number; // an index, or the address of data
  uint32_t table_slot;
} Placement;

// What a module holds. Each list is of symbols, in the module's order.
typedef struct {
  Linker *linker;
  Placement *placements; // by symbol
  Indices signatures, imports, functions, table;
  Indices initialised_data;
  bool has_table;
  uint32_t stack_top; // 0 if there is no stack
  uint32_t memory_size;
} ModuleLayout;

ModuleLayout link_lay_out(Linker *linker);

static inline LinkSymbol target_of(const Linker *linker, Relocation relocation) {
  LinkSymbol replacement = linker->replacements.count > 0 ? map_get(&linker->replacements, relocation.target) : 0;
  return replacement != 0 ? replacement : relocation.target;
}
