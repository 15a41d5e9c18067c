// The instructions of the IR.
#pragma once

#include <stdbool.h>

// X(NAME, text, whether it can be removed if its results are unused). Each comment gives the immediate in angle
// brackets, then the operands. An operand marked `own` gives up a reference, and every counted result holds one.
// clang-format off
#define IR_OPERATIONS(X) \
  X(BLOCK, "block", false)             /* <label> */ \
  X(LOOP, "loop", false)               /* <label> */ \
  X(IF, "if", false)                   /* <label> condition: two arms */ \
  X(SWITCH, "switch", false)           /* <label> selector case...: an arm for each case, then one for all others */ \
  X(ELSE, "else", false)               /* <label>: starts the next arm */ \
  X(END, "end", false)                 /* <label> */ \
  X(JUMP, "jump", false)               /* <label> */ \
  X(RETURN, "return", false)           /* own result... */ \
  X(UNREACHABLE, "unreachable", false) \
  X(CALL, "call", false)               /* <function> argument...: owned unless the parameter is borrowed */ \
  X(TAIL_CALL, "tail_call", false) \
  X(CALL_SLOT, "call_slot", false)     /* own argument... slot */ \
  X(TAIL_CALL_SLOT, "tail_call_slot", false) \
  X(SUSPEND, "suspend", false)         /* returns, to carry on from here when resumed; resumable.c removes it */ \
  X(MOVE, "move", true)                /* own value */ \
  X(SELECT, "select", true)            /* first second condition: the first if it holds; neither is counted */ \
  X(PRIMITIVE, "primitive", true)      /* <primitive> operand... */ \
  X(ADD, "add", false)                 /* these seven: left right site; they panic where Int says so */ \
  X(SUBTRACT, "subtract", false) \
  X(MULTIPLY, "multiply", false) \
  X(DIVIDE, "divide", false) \
  X(REMAINDER, "remainder", false) \
  X(SHIFT_LEFT, "shift_left", false) \
  X(SHIFT_RIGHT, "shift_right", false) \
  X(LENGTH, "length", true)            /* sequence */ \
  X(TAG, "tag", true)                  /* cell or immediate */ \
  X(INDEX, "index", false)             /* <element size> length index site: checks it, and gives its byte offset */ \
  X(LOAD, "load", true)                /* <offset> cell byte-offset? */ \
  X(TAKE, "take", false)               /* the same, but moves the reference out; a STORE must follow */ \
  X(STORE, "store", false)             /* <offset> cell byte-offset? own value */ \
  X(SET_LENGTH, "set_length", false)   /* sequence length */ \
  X(NEW, "new", false)                 /* <size> header spare?: a cell, in the spare's memory unless that is 0 */ \
  X(FREE, "free", false)               /* <size> own cell: the reverse, once its references have been taken */ \
  X(UNSHARE, "unshare", false)         /* own cell: gives it, or a copy if others hold it too */ \
  X(UNSHARE_FIELD, "unshare_field", false) /* as LOAD: unshares the field in place, and lends it */ \
  X(RESERVE, "reserve", false)         /* own sequence, length: unshares it, with room for one more element */ \
  X(IS_SHARED, "is_shared", true)       /* cell */ \
  X(KEEP, "keep", false)               /* cell: does nothing, but is a use, so the cell lasts until here */ \
  X(DUP, "dup", false)                 /* cell: counts one more reference */ \
  X(DROP, "drop", false)               /* cell: counts one less, and frees it at none */

// Operations that cannot fail, named after the WebAssembly instructions that they are. An exact one is known not to wrap.
// X(NAME, text, result type, the name by which the library declares it)
#define PRIMITIVES(X) \
  X(I32_EQZ, "i32.eqz", BYTE, "") \
  X(I32_EQ, "i32.eq", BYTE, "") \
  X(I32_NE, "i32.ne", BYTE, "") \
  X(I32_LT_S, "i32.lt", BYTE, "") \
  X(I32_LE_S, "i32.le", BYTE, "") \
  X(I32_GT_S, "i32.gt", BYTE, "") \
  X(I32_GE_S, "i32.ge", BYTE, "") \
  X(I64_EQ, "i64.eq", BYTE, "") \
  X(I64_NE, "i64.ne", BYTE, "") \
  X(I64_LT_S, "i64.lt", BYTE, "") \
  X(I64_LE_S, "i64.le", BYTE, "") \
  X(I64_GT_S, "i64.gt", BYTE, "") \
  X(I64_GE_S, "i64.ge", BYTE, "") \
  X(F64_EQ, "f64.eq", BYTE, "") \
  X(F64_NE, "f64.ne", BYTE, "") \
  X(F64_LT, "f64.lt", BYTE, "") \
  X(F64_LE, "f64.le", BYTE, "") \
  X(F64_GT, "f64.gt", BYTE, "") \
  X(F64_GE, "f64.ge", BYTE, "") \
  X(I64_LE_U, "i64.le_unsigned", BYTE, "") \
  X(I32_ADD, "i32.add", WORD, "") \
  X(I32_MUL, "i32.mul", WORD, "") \
  X(I32_AND, "i32.and", WORD, "") \
  X(I32_SHR_U, "i32.shr_unsigned", WORD, "") \
  X(I64_ADD, "i64.add", INT, "wrapping_add") \
  X(I64_SUB, "i64.sub", INT, "wrapping_sub") \
  X(I64_MUL, "i64.mul", INT, "wrapping_mul") \
  X(I64_ADD_EXACT, "i64.add_exact", INT, "") \
  X(I64_SUB_EXACT, "i64.sub_exact", INT, "") \
  X(I64_MUL_EXACT, "i64.mul_exact", INT, "") \
  X(I64_DIV_U, "i64.div_unsigned", INT, "") \
  X(I64_REM_U, "i64.rem_unsigned", INT, "") \
  X(I64_DIV_S, "i64.div", INT, "") \
  X(I64_REM_S, "i64.rem", INT, "") \
  X(I64_AND, "i64.and", INT, "") \
  X(I64_OR, "i64.or", INT, "") \
  X(I64_XOR, "i64.xor", INT, "") \
  X(I64_SHL, "i64.shl", INT, "") \
  X(I64_SHR_S, "i64.shr", INT, "") \
  X(F64_ADD, "f64.add", FLOAT, "") \
  X(F64_SUB, "f64.sub", FLOAT, "") \
  X(F64_MUL, "f64.mul", FLOAT, "") \
  X(F64_DIV, "f64.div", FLOAT, "") \
  X(F64_NEG, "f64.neg", FLOAT, "") \
  X(F64_ABS, "f64.abs", FLOAT, "") \
  X(F64_SQRT, "f64.sqrt", FLOAT, "sqrt") \
  X(F64_FLOOR, "f64.floor", FLOAT, "round_down") \
  X(F64_CEIL, "f64.ceil", FLOAT, "round_up") \
  X(F64_CONVERT_I64_S, "f64.convert", FLOAT, "float") \
  X(I64_REINTERPRET_F64, "i64.reinterpret", INT, "float_bits") \
  X(I64_EXTEND32_S, "i64.extend32", INT, "") \
  X(I32_EXTEND8_S, "i32.extend8", BYTE, "") \
  X(I64_EXTEND_I32_U, "i64.extend", INT, "char_to_int") \
  X(I32_WRAP_I64, "i32.wrap", WORD, "unchecked_char")

#define IR_OPERATION(name, ...) IR_##name,
typedef enum { IR_OPERATIONS(IR_OPERATION) } IrOperation;
#undef IR_OPERATION

#define PRIMITIVE(name, ...) PRIMITIVE_##name,
typedef enum { PRIMITIVES(PRIMITIVE) } Primitive;
#undef PRIMITIVE
// clang-format on

// The six comparisons of each type stand in this order.
typedef enum { IS_EQUAL, IS_UNEQUAL, IS_LESS, IS_AT_MOST, IS_GREATER, IS_AT_LEAST } Comparison;

// An immediate that makes an operation cheaper. A sum's right operand is known not to be negative, or both of a
// product's or a quotient's; what is reserved is known to be unique, what is dropped to be shared, and what is given a
// length to have room for more.
enum { KNOWN = 1 };
// Another bit of a RESERVE's: the cell may not hold the length that the operand gives.
enum { STALE_LENGTH = 2 };

static inline Primitive wrapping_primitive(Primitive primitive) {
  bool is_exact = primitive >= PRIMITIVE_I64_ADD_EXACT && primitive <= PRIMITIVE_I64_MUL_EXACT;
  return is_exact ? primitive - PRIMITIVE_I64_ADD_EXACT + PRIMITIVE_I64_ADD : primitive;
}
static inline bool divides(Primitive primitive) {
  return primitive >= PRIMITIVE_I64_DIV_U && primitive <= PRIMITIVE_I64_REM_S;
}
static inline bool is_any_call(IrOperation operation) { return operation >= IR_CALL && operation <= IR_TAIL_CALL_SLOT; }
static inline bool is_checked_arithmetic(IrOperation operation) {
  return operation >= IR_ADD && operation <= IR_SHIFT_RIGHT;
}
static inline bool opens_region(IrOperation operation) { return operation <= IR_SWITCH; }
static inline bool is_tail_call(IrOperation operation) {
  return operation == IR_TAIL_CALL || operation == IR_TAIL_CALL_SLOT;
}
static inline bool is_direct_call(IrOperation operation) { return operation == IR_CALL || operation == IR_TAIL_CALL; }
// The call that comes back, in place of a tail call.
static inline IrOperation without_tail(IrOperation operation) { return operation - 1; }
static inline bool never_continues(IrOperation operation) {
  return (operation >= IR_JUMP && operation <= IR_UNREACHABLE) || is_tail_call(operation);
}
