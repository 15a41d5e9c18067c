// The instructions that generated code and the kernels use.
#pragma once

#include "wasm/encoding.h"

// What follows an opcode.
typedef enum {
  OPERANDS_NONE,
  OPERANDS_BLOCK,     // a block type
  OPERANDS_NUMBER,    // a label, a local or a global
  OPERANDS_LABELS,    // a vector of labels, then the default
  OPERANDS_FUNCTION,  // a function index
  OPERANDS_SIGNATURE, // a signature index, then a table index
  OPERANDS_ACCESS_8,  // these four: an alignment and an offset, for an access of so many bits
  OPERANDS_ACCESS_16,
  OPERANDS_ACCESS_32,
  OPERANDS_ACCESS_64,
  OPERANDS_MEMORY,   // a zero byte
  OPERANDS_MEMORIES, // two zero bytes
  OPERANDS_INTEGER,
  OPERANDS_F32,
  OPERANDS_F64,
} WasmOperands;

// A code from WASM_FIRST_PREFIXED on is written as WASM_PREFIX and then its low byte.
enum { WASM_PREFIX = 0xFC, WASM_FIRST_PREFIXED = 0x100 };

// X(NAME, code, text, operands)
#define WASM_OPCODES(X)                                            \
  X(UNREACHABLE, 0x00, "unreachable", NONE)                        \
  X(NOP, 0x01, "nop", NONE)                                        \
  X(BLOCK, 0x02, "block", BLOCK)                                   \
  X(LOOP, 0x03, "loop", BLOCK)                                     \
  X(IF, 0x04, "if", BLOCK)                                         \
  X(ELSE, 0x05, "else", NONE)                                      \
  X(END, 0x0B, "end", NONE)                                        \
  X(BR, 0x0C, "br", NUMBER)                                        \
  X(BR_IF, 0x0D, "br_if", NUMBER)                                  \
  X(BR_TABLE, 0x0E, "br_table", LABELS)                            \
  X(RETURN, 0x0F, "return", NONE)                                  \
  X(CALL, 0x10, "call", FUNCTION)                                  \
  X(CALL_INDIRECT, 0x11, "call_indirect", SIGNATURE)               \
  X(RETURN_CALL, 0x12, "return_call", FUNCTION)                    \
  X(RETURN_CALL_INDIRECT, 0x13, "return_call_indirect", SIGNATURE) \
  X(DROP, 0x1A, "drop", NONE)                                      \
  X(SELECT, 0x1B, "select", NONE)                                  \
  X(LOCAL_GET, 0x20, "local.get", NUMBER)                          \
  X(LOCAL_SET, 0x21, "local.set", NUMBER)                          \
  X(LOCAL_TEE, 0x22, "local.tee", NUMBER)                          \
  X(GLOBAL_GET, 0x23, "global.get", NUMBER)                        \
  X(GLOBAL_SET, 0x24, "global.set", NUMBER)                        \
  X(I32_LOAD, 0x28, "i32.load", ACCESS_32)                         \
  X(I64_LOAD, 0x29, "i64.load", ACCESS_64)                         \
  X(F32_LOAD, 0x2A, "f32.load", ACCESS_32)                         \
  X(F64_LOAD, 0x2B, "f64.load", ACCESS_64)                         \
  X(I32_LOAD8_S, 0x2C, "i32.load8_s", ACCESS_8)                    \
  X(I32_LOAD8_U, 0x2D, "i32.load8_u", ACCESS_8)                    \
  X(I32_LOAD16_S, 0x2E, "i32.load16_s", ACCESS_16)                 \
  X(I32_LOAD16_U, 0x2F, "i32.load16_u", ACCESS_16)                 \
  X(I64_LOAD8_S, 0x30, "i64.load8_s", ACCESS_8)                    \
  X(I64_LOAD8_U, 0x31, "i64.load8_u", ACCESS_8)                    \
  X(I64_LOAD16_S, 0x32, "i64.load16_s", ACCESS_16)                 \
  X(I64_LOAD16_U, 0x33, "i64.load16_u", ACCESS_16)                 \
  X(I64_LOAD32_S, 0x34, "i64.load32_s", ACCESS_32)                 \
  X(I64_LOAD32_U, 0x35, "i64.load32_u", ACCESS_32)                 \
  X(I32_STORE, 0x36, "i32.store", ACCESS_32)                       \
  X(I64_STORE, 0x37, "i64.store", ACCESS_64)                       \
  X(F32_STORE, 0x38, "f32.store", ACCESS_32)                       \
  X(F64_STORE, 0x39, "f64.store", ACCESS_64)                       \
  X(I32_STORE8, 0x3A, "i32.store8", ACCESS_8)                      \
  X(I32_STORE16, 0x3B, "i32.store16", ACCESS_16)                   \
  X(I64_STORE8, 0x3C, "i64.store8", ACCESS_8)                      \
  X(I64_STORE16, 0x3D, "i64.store16", ACCESS_16)                   \
  X(I64_STORE32, 0x3E, "i64.store32", ACCESS_32)                   \
  X(MEMORY_SIZE, 0x3F, "memory.size", MEMORY)                      \
  X(MEMORY_GROW, 0x40, "memory.grow", MEMORY)                      \
  X(I32_CONST, 0x41, "i32.const", INTEGER)                         \
  X(I64_CONST, 0x42, "i64.const", INTEGER)                         \
  X(F32_CONST, 0x43, "f32.const", F32)                             \
  X(F64_CONST, 0x44, "f64.const", F64)                             \
  X(I32_EQZ, 0x45, "i32.eqz", NONE)                                \
  X(I32_EQ, 0x46, "i32.eq", NONE)                                  \
  X(I32_NE, 0x47, "i32.ne", NONE)                                  \
  X(I32_LT_S, 0x48, "i32.lt_s", NONE)                              \
  X(I32_LT_U, 0x49, "i32.lt_u", NONE)                              \
  X(I32_GT_S, 0x4A, "i32.gt_s", NONE)                              \
  X(I32_GT_U, 0x4B, "i32.gt_u", NONE)                              \
  X(I32_LE_S, 0x4C, "i32.le_s", NONE)                              \
  X(I32_LE_U, 0x4D, "i32.le_u", NONE)                              \
  X(I32_GE_S, 0x4E, "i32.ge_s", NONE)                              \
  X(I32_GE_U, 0x4F, "i32.ge_u", NONE)                              \
  X(I64_EQZ, 0x50, "i64.eqz", NONE)                                \
  X(I64_EQ, 0x51, "i64.eq", NONE)                                  \
  X(I64_NE, 0x52, "i64.ne", NONE)                                  \
  X(I64_LT_S, 0x53, "i64.lt_s", NONE)                              \
  X(I64_LT_U, 0x54, "i64.lt_u", NONE)                              \
  X(I64_GT_S, 0x55, "i64.gt_s", NONE)                              \
  X(I64_GT_U, 0x56, "i64.gt_u", NONE)                              \
  X(I64_LE_S, 0x57, "i64.le_s", NONE)                              \
  X(I64_LE_U, 0x58, "i64.le_u", NONE)                              \
  X(I64_GE_S, 0x59, "i64.ge_s", NONE)                              \
  X(I64_GE_U, 0x5A, "i64.ge_u", NONE)                              \
  X(F32_EQ, 0x5B, "f32.eq", NONE)                                  \
  X(F32_NE, 0x5C, "f32.ne", NONE)                                  \
  X(F32_LT, 0x5D, "f32.lt", NONE)                                  \
  X(F32_GT, 0x5E, "f32.gt", NONE)                                  \
  X(F32_LE, 0x5F, "f32.le", NONE)                                  \
  X(F32_GE, 0x60, "f32.ge", NONE)                                  \
  X(F64_EQ, 0x61, "f64.eq", NONE)                                  \
  X(F64_NE, 0x62, "f64.ne", NONE)                                  \
  X(F64_LT, 0x63, "f64.lt", NONE)                                  \
  X(F64_GT, 0x64, "f64.gt", NONE)                                  \
  X(F64_LE, 0x65, "f64.le", NONE)                                  \
  X(F64_GE, 0x66, "f64.ge", NONE)                                  \
  X(I32_CLZ, 0x67, "i32.clz", NONE)                                \
  X(I32_CTZ, 0x68, "i32.ctz", NONE)                                \
  X(I32_POPCNT, 0x69, "i32.popcnt", NONE)                          \
  X(I32_ADD, 0x6A, "i32.add", NONE)                                \
  X(I32_SUB, 0x6B, "i32.sub", NONE)                                \
  X(I32_MUL, 0x6C, "i32.mul", NONE)                                \
  X(I32_DIV_S, 0x6D, "i32.div_s", NONE)                            \
  X(I32_DIV_U, 0x6E, "i32.div_u", NONE)                            \
  X(I32_REM_S, 0x6F, "i32.rem_s", NONE)                            \
  X(I32_REM_U, 0x70, "i32.rem_u", NONE)                            \
  X(I32_AND, 0x71, "i32.and", NONE)                                \
  X(I32_OR, 0x72, "i32.or", NONE)                                  \
  X(I32_XOR, 0x73, "i32.xor", NONE)                                \
  X(I32_SHL, 0x74, "i32.shl", NONE)                                \
  X(I32_SHR_S, 0x75, "i32.shr_s", NONE)                            \
  X(I32_SHR_U, 0x76, "i32.shr_u", NONE)                            \
  X(I32_ROTL, 0x77, "i32.rotl", NONE)                              \
  X(I32_ROTR, 0x78, "i32.rotr", NONE)                              \
  X(I64_CLZ, 0x79, "i64.clz", NONE)                                \
  X(I64_CTZ, 0x7A, "i64.ctz", NONE)                                \
  X(I64_POPCNT, 0x7B, "i64.popcnt", NONE)                          \
  X(I64_ADD, 0x7C, "i64.add", NONE)                                \
  X(I64_SUB, 0x7D, "i64.sub", NONE)                                \
  X(I64_MUL, 0x7E, "i64.mul", NONE)                                \
  X(I64_DIV_S, 0x7F, "i64.div_s", NONE)                            \
  X(I64_DIV_U, 0x80, "i64.div_u", NONE)                            \
  X(I64_REM_S, 0x81, "i64.rem_s", NONE)                            \
  X(I64_REM_U, 0x82, "i64.rem_u", NONE)                            \
  X(I64_AND, 0x83, "i64.and", NONE)                                \
  X(I64_OR, 0x84, "i64.or", NONE)                                  \
  X(I64_XOR, 0x85, "i64.xor", NONE)                                \
  X(I64_SHL, 0x86, "i64.shl", NONE)                                \
  X(I64_SHR_S, 0x87, "i64.shr_s", NONE)                            \
  X(I64_SHR_U, 0x88, "i64.shr_u", NONE)                            \
  X(I64_ROTL, 0x89, "i64.rotl", NONE)                              \
  X(I64_ROTR, 0x8A, "i64.rotr", NONE)                              \
  X(F32_ABS, 0x8B, "f32.abs", NONE)                                \
  X(F32_NEG, 0x8C, "f32.neg", NONE)                                \
  X(F32_CEIL, 0x8D, "f32.ceil", NONE)                              \
  X(F32_FLOOR, 0x8E, "f32.floor", NONE)                            \
  X(F32_TRUNC, 0x8F, "f32.trunc", NONE)                            \
  X(F32_NEAREST, 0x90, "f32.nearest", NONE)                        \
  X(F32_SQRT, 0x91, "f32.sqrt", NONE)                              \
  X(F32_ADD, 0x92, "f32.add", NONE)                                \
  X(F32_SUB, 0x93, "f32.sub", NONE)                                \
  X(F32_MUL, 0x94, "f32.mul", NONE)                                \
  X(F32_DIV, 0x95, "f32.div", NONE)                                \
  X(F32_MIN, 0x96, "f32.min", NONE)                                \
  X(F32_MAX, 0x97, "f32.max", NONE)                                \
  X(F32_COPYSIGN, 0x98, "f32.copysign", NONE)                      \
  X(F64_ABS, 0x99, "f64.abs", NONE)                                \
  X(F64_NEG, 0x9A, "f64.neg", NONE)                                \
  X(F64_CEIL, 0x9B, "f64.ceil", NONE)                              \
  X(F64_FLOOR, 0x9C, "f64.floor", NONE)                            \
  X(F64_TRUNC, 0x9D, "f64.trunc", NONE)                            \
  X(F64_NEAREST, 0x9E, "f64.nearest", NONE)                        \
  X(F64_SQRT, 0x9F, "f64.sqrt", NONE)                              \
  X(F64_ADD, 0xA0, "f64.add", NONE)                                \
  X(F64_SUB, 0xA1, "f64.sub", NONE)                                \
  X(F64_MUL, 0xA2, "f64.mul", NONE)                                \
  X(F64_DIV, 0xA3, "f64.div", NONE)                                \
  X(F64_MIN, 0xA4, "f64.min", NONE)                                \
  X(F64_MAX, 0xA5, "f64.max", NONE)                                \
  X(F64_COPYSIGN, 0xA6, "f64.copysign", NONE)                      \
  X(I32_WRAP_I64, 0xA7, "i32.wrap_i64", NONE)                      \
  X(I32_TRUNC_F32_S, 0xA8, "i32.trunc_f32_s", NONE)                \
  X(I32_TRUNC_F32_U, 0xA9, "i32.trunc_f32_u", NONE)                \
  X(I32_TRUNC_F64_S, 0xAA, "i32.trunc_f64_s", NONE)                \
  X(I32_TRUNC_F64_U, 0xAB, "i32.trunc_f64_u", NONE)                \
  X(I64_EXTEND_I32_S, 0xAC, "i64.extend_i32_s", NONE)              \
  X(I64_EXTEND_I32_U, 0xAD, "i64.extend_i32_u", NONE)              \
  X(I64_TRUNC_F32_S, 0xAE, "i64.trunc_f32_s", NONE)                \
  X(I64_TRUNC_F32_U, 0xAF, "i64.trunc_f32_u", NONE)                \
  X(I64_TRUNC_F64_S, 0xB0, "i64.trunc_f64_s", NONE)                \
  X(I64_TRUNC_F64_U, 0xB1, "i64.trunc_f64_u", NONE)                \
  X(F32_CONVERT_I32_S, 0xB2, "f32.convert_i32_s", NONE)            \
  X(F32_CONVERT_I32_U, 0xB3, "f32.convert_i32_u", NONE)            \
  X(F32_CONVERT_I64_S, 0xB4, "f32.convert_i64_s", NONE)            \
  X(F32_CONVERT_I64_U, 0xB5, "f32.convert_i64_u", NONE)            \
  X(F32_DEMOTE_F64, 0xB6, "f32.demote_f64", NONE)                  \
  X(F64_CONVERT_I32_S, 0xB7, "f64.convert_i32_s", NONE)            \
  X(F64_CONVERT_I32_U, 0xB8, "f64.convert_i32_u", NONE)            \
  X(F64_CONVERT_I64_S, 0xB9, "f64.convert_i64_s", NONE)            \
  X(F64_CONVERT_I64_U, 0xBA, "f64.convert_i64_u", NONE)            \
  X(F64_PROMOTE_F32, 0xBB, "f64.promote_f32", NONE)                \
  X(I32_REINTERPRET_F32, 0xBC, "i32.reinterpret_f32", NONE)        \
  X(I64_REINTERPRET_F64, 0xBD, "i64.reinterpret_f64", NONE)        \
  X(F32_REINTERPRET_I32, 0xBE, "f32.reinterpret_i32", NONE)        \
  X(F64_REINTERPRET_I64, 0xBF, "f64.reinterpret_i64", NONE)        \
  X(I32_EXTEND8_S, 0xC0, "i32.extend8_s", NONE)                    \
  X(I32_EXTEND16_S, 0xC1, "i32.extend16_s", NONE)                  \
  X(I64_EXTEND8_S, 0xC2, "i64.extend8_s", NONE)                    \
  X(I64_EXTEND16_S, 0xC3, "i64.extend16_s", NONE)                  \
  X(I64_EXTEND32_S, 0xC4, "i64.extend32_s", NONE)                  \
  X(I32_TRUNC_SAT_F32_S, 0x100, "i32.trunc_sat_f32_s", NONE)       \
  X(I32_TRUNC_SAT_F32_U, 0x101, "i32.trunc_sat_f32_u", NONE)       \
  X(I32_TRUNC_SAT_F64_S, 0x102, "i32.trunc_sat_f64_s", NONE)       \
  X(I32_TRUNC_SAT_F64_U, 0x103, "i32.trunc_sat_f64_u", NONE)       \
  X(I64_TRUNC_SAT_F32_S, 0x104, "i64.trunc_sat_f32_s", NONE)       \
  X(I64_TRUNC_SAT_F32_U, 0x105, "i64.trunc_sat_f32_u", NONE)       \
  X(I64_TRUNC_SAT_F64_S, 0x106, "i64.trunc_sat_f64_s", NONE)       \
  X(I64_TRUNC_SAT_F64_U, 0x107, "i64.trunc_sat_f64_u", NONE)       \
  X(MEMORY_COPY, 0x10A, "memory.copy", MEMORIES)                   \
  X(MEMORY_FILL, 0x10B, "memory.fill", MEMORY)

#define WASM_OPCODE_ENUMERATOR(name, code, text, operands) WASM_##name = (code),
typedef enum { WASM_OPCODES(WASM_OPCODE_ENUMERATOR) } WasmOpcode;
#undef WASM_OPCODE_ENUMERATOR

static inline void encode_opcode(Buffer *out, WasmOpcode opcode) {
  if ((int)opcode >= WASM_FIRST_PREFIXED) buffer_byte(out, WASM_PREFIX);
  buffer_byte(out, (uint8_t)opcode);
}
