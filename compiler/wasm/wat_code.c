// Instructions in the WebAssembly text format.
#include <inttypes.h>
#include <stdlib.h>

#include "wasm/wat_internal.h"

// Deeper blocks are indented no further, or a `match` with many arms would take quadratic space.
enum { DEEPEST_INDENT = 24, BODY_DEPTH = 2 };

typedef struct {
  const char *text;
  WasmOperands operands;
} Instruction;

#define INSTRUCTION_ENTRY(name, code, text, operands) [code] = {text, OPERANDS_##operands},
static const Instruction INSTRUCTIONS[] = {WASM_OPCODES(INSTRUCTION_ENTRY)};
#undef INSTRUCTION_ENTRY

static uint64_t read_leb128(WatPrinter *printer, bool is_signed) {
  uint64_t value = 0;
  uint32_t shift = 0;
  uint8_t byte;
  do {
    byte = wat_read_byte(printer);
    value |= (uint64_t)(byte & 0x7F) << shift;
    shift += 7;
  } while (byte & 0x80);
  return is_signed && shift < 64 && (byte & 0x40) ? value | UINT64_MAX << shift : value;
}

uint32_t wat_read_unsigned(WatPrinter *printer) { return (uint32_t)read_leb128(printer, false); }

const char *wat_read_type(WatPrinter *printer) {
  static const char *const NAMES[] = {"f64", "f32", "i64", "i32"};
  return NAMES[wat_read_byte(printer) - WASM_F64];
}

static void print_number(WatPrinter *printer) { buffer_format(printer->out, " %" PRIu32, wat_read_unsigned(printer)); }

// With 15 digits if they read back as the value, and otherwise with the one or two more that do.
static void print_decimal(Buffer *out, double value) {
  enum { USUAL_DIGITS = 15, ENOUGH_DIGITS = 17 };
  uint32_t start = out->count;
  for (int digits = USUAL_DIGITS; digits <= ENOUGH_DIGITS; digits++) {
    out->count = start;
    buffer_format(out, "%.*g", digits, value);
    if (strtod(buffer_terminated(out) + start, NULL) == value) return;
  }
}

static double value_of_bits(uint64_t bits, uint32_t size) {
  union {
    uint32_t bits;
    float value;
  } narrow = {.bits = (uint32_t)bits};
  union {
    uint64_t bits;
    double value;
  } wide = {.bits = bits};
  return size == sizeof(float) ? narrow.value : wide.value;
}

static void print_float(WatPrinter *printer, uint32_t size, uint32_t fraction_bits) {
  uint64_t bits = 0;
  for (uint32_t i = 0; i < size; i++) bits |= (uint64_t)wat_read_byte(printer) << (8 * i);
  uint64_t sign = UINT64_C(1) << (8 * size - 1);
  uint64_t infinity = sign - (UINT64_C(1) << fraction_bits);
  uint64_t magnitude = bits & ~sign;
  buffer_string(printer->out, bits & sign ? " -" : " ");
  if (magnitude > infinity) {
    buffer_format(printer->out, "nan:0x%" PRIx64, magnitude - infinity);
  } else if (magnitude == infinity) {
    buffer_string(printer->out, "inf");
  } else {
    print_decimal(printer->out, value_of_bits(magnitude, size));
  }
}

static void print_access(WatPrinter *printer, uint32_t natural_alignment) {
  uint32_t alignment = 1U << wat_read_unsigned(printer);
  uint32_t offset = wat_read_unsigned(printer);
  if (offset != 0) buffer_format(printer->out, " offset=%" PRIu32, offset);
  if (alignment != natural_alignment) buffer_format(printer->out, " align=%" PRIu32, alignment);
}

static void print_block_type(WatPrinter *printer) {
  if (*printer->next == WASM_NO_RESULT) {
    printer->next++;
  } else {
    buffer_format(printer->out, " (result %s)", wat_read_type(printer));
  }
}

static void print_operands(WatPrinter *printer, WasmOperands operands) {
  enum { F32_FRACTION_BITS = 23, F64_FRACTION_BITS = 52 };
  switch (operands) {
  case OPERANDS_NONE: break;
  case OPERANDS_BLOCK: print_block_type(printer); break;
  case OPERANDS_NUMBER: print_number(printer); break;
  case OPERANDS_LABELS:
    for (uint32_t count = wat_read_unsigned(printer) + 1; count > 0; count--) print_number(printer);
    break;
  case OPERANDS_FUNCTION: buffer_format(printer->out, " %s", wat_read_function(printer)); break;
  case OPERANDS_SIGNATURE:
    buffer_format(printer->out, " (type %" PRIu32 ")", wat_read_unsigned(printer));
    wat_read_unsigned(printer);
    break;
  case OPERANDS_ACCESS_8:
  case OPERANDS_ACCESS_16:
  case OPERANDS_ACCESS_32:
  case OPERANDS_ACCESS_64: print_access(printer, 1U << (operands - OPERANDS_ACCESS_8)); break;
  case OPERANDS_MEMORY: printer->next++; break;
  case OPERANDS_MEMORIES: printer->next += 2; break;
  case OPERANDS_INTEGER: buffer_format(printer->out, " %" PRId64, (int64_t)read_leb128(printer, true)); break;
  case OPERANDS_F32: print_float(printer, sizeof(float), F32_FRACTION_BITS); break;
  case OPERANDS_F64: print_float(printer, sizeof(double), F64_FRACTION_BITS); break;
  }
}

void wat_print_instruction(WatPrinter *printer) {
  uint32_t code = wat_read_byte(printer);
  if (code == WASM_PREFIX) code = WASM_FIRST_PREFIXED + wat_read_unsigned(printer);
  buffer_string(printer->out, INSTRUCTIONS[code].text);
  print_operands(printer, INSTRUCTIONS[code].operands);
}

static void mark_line(WatPrinter *printer) {
  Marks *marks = &printer->marks;
  for (; marks->count > 0 && printer->start + marks->items->offset <= printer->next; marks->items++, marks->count--)
    mark_origin(printer->map, printer->out, marks->items->origin);
}

void wat_print_code(WatPrinter *printer) {
  uint32_t depth = BODY_DEPTH;
  while (*printer->next != WASM_END || depth > BODY_DEPTH) {
    uint8_t code = *printer->next;
    if (code == WASM_END || code == WASM_ELSE) depth--;
    buffer_byte(printer->out, '\n');
    buffer_repeat(printer->out, ' ', 2 * (depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT));
    mark_line(printer);
    wat_print_instruction(printer);
    if (code == WASM_BLOCK || code == WASM_LOOP || code == WASM_IF || code == WASM_ELSE) depth++;
  }
  printer->next++;
}
