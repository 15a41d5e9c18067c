// What the files that encode a function share.
#pragma once

#include "wasm/emit.h"
#include "wasm/opcodes.h"

// The kernels behind instructions that are more than a few opcodes.
// clang-format off
#define SUPPORT_KERNELS(X) \
  X(OVERFLOW, "panic_overflow") X(DIVISION, "panic_division") X(INDEX, "panic_index") X(SHIFT, "panic_shift") \
  X(DROP, "cell_drop") X(RELEASE, "cell_release") X(COPY, "cell_copy") \
  X(RESERVE, "sequence_reserve") X(NEW, "cell_new") X(FREE, "free_large_cell")
#define SUPPORT_ENUMERATOR(name, text) SUPPORT_##name,
typedef enum { SUPPORT_KERNELS(SUPPORT_ENUMERATOR) SUPPORT_COUNT } Support;
// clang-format on

typedef struct {
  uint32_t index; // one more than the local's; 0 while the value has none
  Value next_to_end;
} Home;

enum { LOCAL_CLASSES = 3 }; // i32, i64 and f64

typedef struct {
  Arena *arena;
  IrModule *module;
  Linker *linker;
  Vector(LinkSymbol) functions, data;
  LinkSymbol support[2][SUPPORT_COUNT]; // those that end the program, and those that start unwinding
  LinkSymbol control;
  Buffer parameter_types, result_types;
  // For the function being encoded:
  const IrFunction *function;
  const IrCode *code;
  Buffer out;
  Vector(Relocation) relocations;
  Ranges ranges;
  Vector(Home) homes;
  Indices ending_at; // by position: the first of the values whose locals are free afterwards
  Indices free_locals[LOCAL_CLASSES];
  Buffer local_types;
  Indices label_depths;
  uint32_t depth, loop_depth;
  bool is_soft; // the instruction being encoded is
  // The `local.set` that was written last, which the next instruction may make needless.
  Value last_set;
  uint32_t last_set_start, last_set_end;
} Emitter;

static inline uint8_t wasm_type(IrType type) {
  return type == IR_INT ? WASM_I64 : type == IR_FLOAT ? WASM_F64 : WASM_I32;
}
// Past the first two, results travel on the machine's stack. Node 20's optimising tier may then pass an i32 on with
// stale upper bits, which its first tier takes for part of an address. So there an i32 travels as an i64.
static inline bool is_widened_result(IrType type, uint32_t position) {
  return position >= 2 && wasm_type(type) == WASM_I32;
}
static inline void add_result_type(Emitter *e, IrType type) {
  buffer_byte(&e->result_types, is_widened_result(type, e->result_types.count) ? WASM_I64 : wasm_type(type));
}
static inline IrType type_of(const Emitter *e, Value value) { return value_info(e->code, value)->type; }
// Only code that may run often is worth the bytes that save a call.
static inline bool is_busy(const Emitter *e) {
  return e->module->optimises && (e->loop_depth > 0 || e->function->heat != COLD);
}
static inline void emit(Emitter *e, WasmOpcode opcode) { encode_opcode(&e->out, opcode); }

static inline void emit_with(Emitter *e, WasmOpcode opcode, uint32_t operand) {
  emit(e, opcode);
  encode_unsigned(&e->out, operand);
}

static inline void emit_i32(Emitter *e, int32_t value) {
  emit(e, WASM_I32_CONST);
  encode_signed(&e->out, value);
}

static inline void emit_f64(Emitter *e, int64_t bits) {
  emit(e, WASM_F64_CONST);
  buffer_bytes(&e->out, &bits, sizeof bits);
}

static inline void emit_i64(Emitter *e, int64_t value) {
  emit(e, WASM_I64_CONST);
  encode_signed(&e->out, value);
}

static inline void emit_region(Emitter *e, WasmOpcode opcode) { emit_with(e, opcode, WASM_NO_RESULT); }

static inline void relocate(Emitter *e, RelocationKind kind, LinkSymbol target) {
  vector_push(e->arena, &e->relocations, (Relocation){e->out.count, kind, target, 0});
}

// emit_module.c
LinkSymbol function_symbol(Emitter *e, uint32_t index);
LinkSymbol data_symbol(Emitter *e, uint32_t index);
void call_support(Emitter *e, Support kernel);

// emit_locals.c
void start_locals(Emitter *e);
void free_locals_after(Emitter *e, uint32_t position);
void emit_get(Emitter *e, Value value);
// For an operand that the instruction reads only here.
void emit_only_get(Emitter *e, Value value);
void emit_set(Emitter *e, Value value);
void emit_tee(Emitter *e, Value value);

// emit_code.c
void emit_code(Emitter *e);

// emit_checks.c
void emit_arithmetic(Emitter *e, const Instruction *instruction);
void emit_unchecked_division(Emitter *e, const Instruction *instruction);
void emit_index(Emitter *e, const Instruction *instruction);

// emit_memory.c
void emit_length_of_top(Emitter *e);
void emit_set_length(Emitter *e);
void emit_is_shared(Emitter *e);
void emit_tag(Emitter *e, Value cell);
void emit_load(Emitter *e, const Instruction *instruction);
void emit_store(Emitter *e, const Instruction *instruction);
void emit_new(Emitter *e, const Instruction *instruction);
void emit_free(Emitter *e, const Instruction *instruction);
void emit_unshare(Emitter *e, const Instruction *instruction);
void emit_unshare_field(Emitter *e, const Instruction *instruction);
void emit_dup(Emitter *e, Value cell);
void emit_drop(Emitter *e, Value cell, bool is_shared);
