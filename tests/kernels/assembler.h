// Builds function bodies for the tests of the linker and the disassembler.
#pragma once

#include "wasm/link.h"
#include "wasm/opcodes.h"

// Value types, for signatures.
#define I32 "\x7F"
#define I64 "\x7E"
#define F32 "\x7D"
#define F64 "\x7C"

typedef struct {
  Buffer bytes;
  Vector(Relocation) relocations;
} Assembly;

#define ASSEMBLE(assembly, ...) \
  buffer_bytes(&(assembly)->bytes, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

// A body with no locals.
static inline Assembly start_body(Arena *arena) {
  Assembly assembly = {.bytes = {.arena = arena}};
  ASSEMBLE(&assembly, 0);
  return assembly;
}

static inline void assemble_gap(Assembly *assembly, RelocationKind kind, LinkSymbol target, int32_t addend) {
  vector_push(assembly->bytes.arena, &assembly->relocations, (Relocation){assembly->bytes.count, kind, target, addend});
}

static inline void assemble_with(Assembly *assembly, WasmOpcode opcode, RelocationKind kind, LinkSymbol target) {
  encode_opcode(&assembly->bytes, opcode);
  assemble_gap(assembly, kind, target, 0);
}

static inline Fragment finish_body(Assembly *assembly) {
  ASSEMBLE(assembly, WASM_END);
  return (Fragment){(const uint8_t *)assembly->bytes.items, assembly->bytes.count, assembly->relocations.items,
                    assembly->relocations.count};
}

static inline LinkSymbol signature_of(Linker *linker, const char *parameters, const char *results) {
  return link_signature(linker, text_of(parameters), text_of(results));
}

static inline LinkSymbol add_function(Linker *linker, const char *name, LinkSymbol signature, Assembly *body) {
  LinkSymbol function = link_declare_function(linker, name, signature);
  link_define_function(linker, function, finish_body(body));
  return function;
}

static inline Fragment fragment_of(const void *bytes, uint32_t size) {
  return (Fragment){.bytes = bytes, .size = size};
}

static inline const char *wat_of(Arena *arena, LinkedModule module) {
  Buffer text = {.arena = arena};
  print_wat(&text, NULL, module);
  return buffer_terminated(&text);
}
