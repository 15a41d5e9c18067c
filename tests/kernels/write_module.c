// Links the modules that the tests in this folder run.
// Usage: write_module NAME OUTPUT.wasm OUTPUT.wat
#include <stdio.h>

#include "assembler.h"
#include "std/cell.h"

// Exports every kernel. The layouts are those of LAYOUTS in host.mjs.
static void link_all(Linker *linker) {
  static const char *const NAMES[] = {
      // clang-format off
      "cell_new", "cell_drop", "cell_release", "cell_copy", "check_for_leaks",
      "sequence_new", "sequence_reserve", "sequence_concat", "sequence_slice", "sequence_repeat",
      "string_equal", "string_compare", "string_decode", "string_append_int", "string_append_float",
      "string_append_char", "string_append_quoted_char", "string_append_quoted", "string_append_reversed",
      "write_text", "write_line", "write_output", "read_input_line", "exit_program",
      "panic_overflow", "panic_division", "panic_index", "panic_shift", "panic_text",
       "float_to_int",
      "cbrt", "pow", "exp", "log", "log2", "log10", "sin", "cos", "tan", "atan", "atan2", "fmod", "round",
      // clang-format on
  };
  static const CellLayout LAYOUTS[] = {{1, 0, true},  {8, 0, true},   {0, 0, true},    {12, 2, true},
                                       {8, 0, false}, {24, 2, false}, {256, 1, false}, {264, 3, false}};
  static const char FILE_NAMES[] = "main.affine\0lib/util.affine";
  link_provide(linker, "cell_layouts", fragment_of(LAYOUTS, sizeof LAYOUTS), _Alignof(CellLayout));
  link_provide(linker, "file_names", fragment_of(FILE_NAMES, sizeof FILE_NAMES), 1);
  for (uint32_t i = 0; i < COUNT_OF(NAMES); i++) link_export(linker, NAMES[i], link_kernel(NAMES[i]));
}

static void link_hello_line(Arena *arena, Linker *linker) {
  static const char CELL[] = "\1\0\0\0\0\0\0\0\15\0\0\0\15\0\0\0Hello, world!";
  Assembly body = start_body(arena);
  ASSEMBLE(&body, WASM_I64_CONST, 1);
  assemble_with(&body, WASM_I32_CONST, RELOCATION_ADDRESS, link_data(linker, fragment_of(CELL, sizeof CELL - 1), 4));
  assemble_with(&body, WASM_CALL, RELOCATION_INDEX, link_kernel("write_line"));
  link_export(linker, "_start", add_function(linker, "main", signature_of(linker, "", ""), &body));
}

static void link_hello_bytes(Arena *arena, Linker *linker) {
  static const char TEXT[] = "Hello, world!\n";
  Assembly body = start_body(arena);
  assemble_with(&body, WASM_I32_CONST, RELOCATION_ADDRESS, link_data(linker, fragment_of(TEXT, sizeof TEXT - 1), 1));
  ASSEMBLE(&body, WASM_I32_CONST, sizeof TEXT - 1);
  assemble_with(&body, WASM_CALL, RELOCATION_INDEX, link_kernel("write_output"));
  link_export(linker, "_start", add_function(linker, "main", signature_of(linker, "", ""), &body));
}

// `swap(a, b)` is reached through two kinds of tail call and returns two values.
static void link_swap(Arena *arena, Linker *linker) {
  LinkSymbol signature = signature_of(linker, I32 I64, I64 I32);
  Assembly swap = start_body(arena);
  ASSEMBLE(&swap, WASM_LOCAL_GET, 1, WASM_LOCAL_GET, 0);
  Assembly indirect = start_body(arena);
  ASSEMBLE(&indirect, WASM_LOCAL_GET, 0, WASM_LOCAL_GET, 1);
  assemble_with(&indirect, WASM_I32_CONST, RELOCATION_TABLE_SLOT, add_function(linker, "swap", signature, &swap));
  assemble_with(&indirect, WASM_RETURN_CALL_INDIRECT, RELOCATION_INDEX, signature);
  ASSEMBLE(&indirect, 0);
  Assembly direct = start_body(arena);
  ASSEMBLE(&direct, WASM_LOCAL_GET, 0, WASM_LOCAL_GET, 1);
  assemble_with(&direct, WASM_RETURN_CALL, RELOCATION_INDEX, add_function(linker, "swap", signature, &indirect));
  link_export(linker, "swap", add_function(linker, "swap[(Int, \"é\")]", signature, &direct));
}

// `count()` adds 7, which it finds through a pointer in data, to a zeroed variable that lies past the first page.
static void link_count(Arena *arena, Linker *linker) {
  enum { FAR = 100000, WORD_ALIGNED = 2 };
  static const uint32_t STEPS[] = {5, 7};
  Relocation *to_step = arena_new(arena, Relocation);
  *to_step = (Relocation){0, RELOCATION_WORD, link_data(linker, fragment_of(STEPS, sizeof STEPS), 4), 4};
  LinkSymbol pointer = link_data(linker, (Fragment){(const uint8_t *)"????", 4, to_step, 1}, 4);
  LinkSymbol zeros = link_data(linker, fragment_of(NULL, FAR + 4), 4);
  Assembly body = start_body(arena);
  ASSEMBLE(&body, WASM_I32_CONST, 0, WASM_I32_CONST, 0, WASM_I32_LOAD, WORD_ALIGNED);
  assemble_gap(&body, RELOCATION_OFFSET, zeros, FAR);
  assemble_with(&body, WASM_I32_CONST, RELOCATION_ADDRESS, pointer);
  ASSEMBLE(&body, WASM_I32_LOAD, WORD_ALIGNED, 0, WASM_I32_LOAD, WORD_ALIGNED, 0);
  ASSEMBLE(&body, WASM_I32_ADD, WASM_I32_STORE, WORD_ALIGNED);
  assemble_gap(&body, RELOCATION_OFFSET, zeros, FAR);
  ASSEMBLE(&body, WASM_I32_CONST);
  assemble_gap(&body, RELOCATION_ADDRESS, zeros, FAR);
  ASSEMBLE(&body, WASM_I32_LOAD, WORD_ALIGNED, 0);
  link_export(linker, "count", add_function(linker, "", signature_of(linker, "", I32), &body));
}

typedef struct {
  WasmOpcode opcode;
  const char *text;
  WasmOperands operands;
} Instruction;

// The function's parameters are one of each type, in this order.
static const char *const TYPE_NAMES[] = {"i32", "i64", "f32", "f64"};

// An instruction takes the last type that its name mentions.
static uint8_t operand_local(const char *text) {
  uint8_t local = 0;
  for (; *text; text++) {
    for (size_t i = 0; i < COUNT_OF(TYPE_NAMES); i++) local = strncmp(text, TYPE_NAMES[i], 3) == 0 ? (uint8_t)i : local;
  }
  return local;
}

// The final `unreachable` discards results and spare operands.
static void assemble_use(Assembly *body, Instruction instruction) {
  uint8_t typed = operand_local(instruction.text);
  uint8_t first = instruction.operands == OPERANDS_NONE ? typed : 0;
  ASSEMBLE(body, WASM_LOCAL_GET, 0, WASM_LOCAL_GET, first, WASM_LOCAL_GET,
           strstr(instruction.text, "load") ? 0 : typed);
  encode_opcode(&body->bytes, instruction.opcode);
  if (instruction.operands >= OPERANDS_ACCESS_8 && instruction.operands <= OPERANDS_ACCESS_64) {
    ASSEMBLE(body, (uint8_t)(instruction.operands - OPERANDS_ACCESS_8), 3);
  }
  if (instruction.operands == OPERANDS_MEMORY) ASSEMBLE(body, 0);
  if (instruction.operands == OPERANDS_MEMORIES) ASSEMBLE(body, 0, 0);
  ASSEMBLE(body, WASM_UNREACHABLE);
}

// A function for each instruction on numbers or memory, so that another tool can check its name against its code.
static void link_instructions(Arena *arena, Linker *linker) {
#define INSTRUCTION(name, code, text, operands) {WASM_##name, text, OPERANDS_##operands},
  static const Instruction INSTRUCTIONS[] = {WASM_OPCODES(INSTRUCTION)};
  for (const Instruction *next = INSTRUCTIONS; next < INSTRUCTIONS + COUNT_OF(INSTRUCTIONS); next++) {
    if (next->opcode < WASM_I32_LOAD || strstr(next->text, ".const")) continue;
    Assembly body = start_body(arena);
    assemble_use(&body, *next);
    link_export(linker, next->text, add_function(linker, next->text, signature_of(linker, I32 I64 F32 F64, ""), &body));
  }
}

static bool write_file(const char *path, Text contents) {
  FILE *file = fopen(path, "wb");
  if (!file) return false;
  bool is_written = fwrite(contents.bytes, 1, contents.length, file) == contents.length;
  return fclose(file) == 0 && is_written;
}

int main(int count, char **arguments) {
  if (count != 4) return 2;
  Arena arena = {0};
  Linker *linker = linker_new(&arena);
  if (strcmp(arguments[1], "all") == 0) link_all(linker);
  if (strcmp(arguments[1], "hello_line") == 0) link_hello_line(&arena, linker);
  if (strcmp(arguments[1], "hello_bytes") == 0) link_hello_bytes(&arena, linker);
  if (strcmp(arguments[1], "instructions") == 0) link_instructions(&arena, linker);
  if (strcmp(arguments[1], "relocations") == 0) {
    link_swap(&arena, linker);
    link_count(&arena, linker);
  }
  LinkedModule module = link_module(linker);
  bool is_written = write_file(arguments[2], module.bytes) && write_file(arguments[3], text_of(wat_of(&arena, module)));
  arena_free(&arena);
  return !is_written;
}
