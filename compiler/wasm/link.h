// Joins generated functions and data with the precompiled kernels, and keeps only what the exports reach.
#pragma once

#include "base/base.h"

typedef struct Linker Linker;

// A function, a piece of data or a function signature. Never 0.
typedef uint32_t LinkSymbol;

// A relocation is a gap of no width in a symbol's bytes, into which the linker writes a number in its shortest form.
// RELOCATION_WORD alone overwrites four bytes, since data has to keep its offsets.
typedef enum {
  RELOCATION_INDEX,      // unsigned LEB128: the index of a function, a signature or a global
  RELOCATION_ADDRESS,    // signed LEB128: the address of data, plus the addend, as the operand of `i32.const`
  RELOCATION_OFFSET,     // the same, unsigned, as the offset of a load or store
  RELOCATION_TABLE_SLOT, // signed LEB128: where a function is in the table, for `call_indirect`
  RELOCATION_WORD,       // in data: the address of other data, plus the addend
  RELOCATION_MARK,       // writes nothing, and has no target: the code from here has the addend as its origin
} RelocationKind;

typedef struct {
  uint32_t offset;
  RelocationKind kind;
  LinkSymbol target;
  int32_t addend;
} Relocation;

// Bytes with their relocations in order of offset. The linker keeps the pointers, not copies.
typedef struct {
  const uint8_t *bytes;
  uint32_t size;
  const Relocation *relocations;
  uint32_t relocation_count;
} Fragment;

Linker *linker_new(Arena *arena);

// Parameters and results are wasm value type bytes. The same types give the same symbol.
LinkSymbol link_signature(Linker *linker, Text parameters, Text results);

// A function is declared first, so that others can call it. Its body (local declarations, code, `end`) must be
// defined by the time the module is written, if it is reached. Names need not be unique.
LinkSymbol link_declare_function(Linker *linker, const char *name, LinkSymbol signature);
void link_define_function(Linker *linker, LinkSymbol function, Fragment body);

// With NULL for its bytes, the data is all zero.
LinkSymbol link_data(Linker *linker, Fragment data, uint32_t alignment);

// The kernel function or data of that name, or 0.
LinkSymbol link_kernel(const char *name);
// Sends every call of a kernel to another function.
void link_replace(Linker *linker, const char *kernel, LinkSymbol function);
// Supplies data that the kernels declare `extern`: `cell_layouts`, `control` and `file_names`.
LinkSymbol link_provide(Linker *linker, const char *name, Fragment data, uint32_t alignment);

void link_export(Linker *linker, const char *name, LinkSymbol function);

// A description is a JSON object. Those of the imports that are reached, and of the exports, go in a custom section.
// An import comes from the host's `env`, and its name need not be unique.
LinkSymbol link_import(Linker *linker, const char *name, LinkSymbol signature);
// If the function shares memory, the module also exports what the host needs to make and to free strings and arrays.
void link_describe(Linker *linker, LinkSymbol function, const char *description, bool shares_memory);

typedef struct {
  Text bytes;
  const char **function_names; // by function index, imports first
  Marks marks;                 // with offsets into the bytes
} LinkedModule;

// The module also exports its memory, as `memory`.
LinkedModule link_module(Linker *linker);

// The module in the WebAssembly text format.
void print_wat(Buffer *out, SourceMap *map, LinkedModule module);
