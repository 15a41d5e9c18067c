// What the two halves of the disassembler share: wat.c prints sections, and wat_code.c instructions. Both trust the
// module, since the linker wrote it.
#pragma once

#include "wasm/link.h"
#include "wasm/opcodes.h"

typedef struct {
  Buffer *out;
  const uint8_t *start, *next;
  SourceMap *map;
  Marks marks;                         // those of the module that have not been passed
  Vector(const char *) function_names; // valid and unique, with their `$`
} WatPrinter;

static inline uint8_t wat_read_byte(WatPrinter *printer) { return *printer->next++; }
uint32_t wat_read_unsigned(WatPrinter *printer);
// These two read a value type or a function's index, and give its name.
const char *wat_read_type(WatPrinter *printer);
static inline const char *wat_read_function(WatPrinter *printer) {
  return printer->function_names.items[wat_read_unsigned(printer)];
}

// Prints the next instruction and its operands.
void wat_print_instruction(WatPrinter *printer);
// Prints instructions, each on a new line, and skips the `end` that closes the function.
void wat_print_code(WatPrinter *printer);
