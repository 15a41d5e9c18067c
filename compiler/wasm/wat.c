// A linked module's sections in the WebAssembly text format.
#include <inttypes.h>

#include "wasm/wat_internal.h"

enum { DATA_BYTES_PER_LINE = 32, LOCALS_PER_LINE = 16 };

typedef struct {
  WatPrinter printer;
  Arena *arena;
  const char **given_names;
  Symbols taken_names;
  Vector(const char *) signatures; // their parameters and results, as text
  Indices function_signatures;     // by function index
  uint32_t next_body;              // a function index
} Disassembly;

// `#` is kept back for telling equal names apart.
static bool is_name_character(char character) {
  return character > ' ' && character <= '~' && !strchr("\"(),;[]{}#", character);
}

static const char *unique_name(Disassembly *disassembly, uint32_t index) {
  Buffer name = {.arena = disassembly->arena};
  buffer_byte(&name, '$');
  for (const char *next = disassembly->given_names[index]; *next; next++) {
    buffer_byte(&name, is_name_character(*next) ? (uint8_t)*next : '_');
  }
  uint32_t taken_count = disassembly->taken_names.texts.count;
  bool is_taken = symbol_intern(&disassembly->taken_names, buffer_text(&name)) <= taken_count;
  if (is_taken || name.count == 1) buffer_format(&name, "#%" PRIu32, index);
  return buffer_terminated(&name);
}

static void declare_function(Disassembly *disassembly) {
  WatPrinter *printer = &disassembly->printer;
  vector_push(disassembly->arena, &printer->function_names, unique_name(disassembly, printer->function_names.count));
  vector_push(disassembly->arena, &disassembly->function_signatures, wat_read_unsigned(printer));
}

static void print_function_head(Disassembly *disassembly) {
  uint32_t index = disassembly->next_body++;
  uint32_t signature = disassembly->function_signatures.items[index];
  buffer_format(disassembly->printer.out, "func %s (type %" PRIu32 ")%s",
                disassembly->printer.function_names.items[index], signature, disassembly->signatures.items[signature]);
}

static void print_string(WatPrinter *printer, uint32_t length) {

  buffer_byte(printer->out, '"');
  while (length-- > 0) {
    uint8_t byte = wat_read_byte(printer);
    if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\') {
      buffer_byte(printer->out, byte);
    } else {
      buffer_format(printer->out, "\\%02x", byte);
    }
  }
  buffer_byte(printer->out, '"');
}

static void print_name(WatPrinter *printer) {
  print_string(printer, wat_read_unsigned(printer));
  buffer_byte(printer->out, ' ');
}

static void append_types(Buffer *out, WatPrinter *printer, const char *keyword) {
  uint32_t count = wat_read_unsigned(printer);
  if (count == 0) return;
  buffer_format(out, " (%s", keyword);
  while (count-- > 0) buffer_format(out, " %s", wat_read_type(printer));
  buffer_byte(out, ')');
}

static void print_type(Disassembly *disassembly) {
  WatPrinter *printer = &disassembly->printer;
  Buffer signature = {.arena = disassembly->arena};
  printer->next++;
  append_types(&signature, printer, "param");
  append_types(&signature, printer, "result");
  const char *text = buffer_terminated(&signature);
  buffer_format(printer->out, "type (;%" PRIu32 ";) (func%s)", disassembly->signatures.count, text);
  vector_push(disassembly->arena, &disassembly->signatures, text);
}

static void print_import(Disassembly *disassembly) {
  WatPrinter *printer = &disassembly->printer;
  buffer_string(printer->out, "import ");
  print_name(printer);
  print_name(printer);
  printer->next++;
  declare_function(disassembly);
  buffer_byte(printer->out, '(');
  print_function_head(disassembly);
  buffer_byte(printer->out, ')');
}

static void print_limits(WatPrinter *printer, const char *keyword) {
  bool has_maximum = wat_read_byte(printer) == WASM_MINIMUM_AND_MAXIMUM;
  buffer_format(printer->out, "%s %" PRIu32, keyword, wat_read_unsigned(printer));
  if (has_maximum) buffer_format(printer->out, " %" PRIu32, wat_read_unsigned(printer));
}

static void print_table(WatPrinter *printer) {
  printer->next++;
  print_limits(printer, "table");
  buffer_string(printer->out, " funcref");
}

// One instruction and an `end`, after a byte that the linker always writes the same: `mut`, or a segment's mode.
static void print_initial_value(WatPrinter *printer) {
  printer->next++;
  buffer_string(printer->out, " (");
  wat_print_instruction(printer);
  buffer_byte(printer->out, ')');
  printer->next++;
}

static void print_global(WatPrinter *printer) {
  buffer_format(printer->out, "global (mut %s)", wat_read_type(printer));
  print_initial_value(printer);
}

static void print_export(WatPrinter *printer) {
  buffer_string(printer->out, "export ");
  print_name(printer);
  if (wat_read_byte(printer) == WASM_EXTERNAL_FUNCTION) {
    buffer_format(printer->out, "(func %s)", wat_read_function(printer));
  } else {
    buffer_format(printer->out, "(memory %" PRIu32 ")", wat_read_unsigned(printer));
  }
}

static void print_elements(WatPrinter *printer) {
  buffer_string(printer->out, "elem");
  print_initial_value(printer);
  buffer_string(printer->out, " func");
  for (uint32_t count = wat_read_unsigned(printer); count > 0; count--) {
    buffer_format(printer->out, "\n    %s", wat_read_function(printer));
  }
}

static void print_locals(WatPrinter *printer) {
  uint32_t printed = 0;
  for (uint32_t groups = wat_read_unsigned(printer); groups > 0; groups--) {
    uint32_t count = wat_read_unsigned(printer);
    const char *type = wat_read_type(printer);
    for (; count > 0; count--, printed++) {
      if (printed % LOCALS_PER_LINE == 0) buffer_string(printer->out, printed > 0 ? ")\n    (local" : "\n    (local");
      buffer_format(printer->out, " %s", type);
    }
  }
  if (printed > 0) buffer_byte(printer->out, ')');
}

static void print_function(Disassembly *disassembly) {
  wat_read_unsigned(&disassembly->printer);
  print_function_head(disassembly);
  print_locals(&disassembly->printer);
  wat_print_code(&disassembly->printer);
}

static void print_data(WatPrinter *printer) {
  buffer_string(printer->out, "data");
  print_initial_value(printer);
  for (uint32_t left = wat_read_unsigned(printer); left > 0;) {
    uint32_t length = left < DATA_BYTES_PER_LINE ? left : DATA_BYTES_PER_LINE;
    buffer_string(printer->out, "\n    ");
    print_string(printer, length);
    left -= length;
  }
}

static void print_entry(Disassembly *disassembly, WasmSection section) {
  WatPrinter *printer = &disassembly->printer;
  // The text format has no function section: a function is declared where its body is.
  bool is_printed = section != SECTION_FUNCTION;
  if (is_printed) buffer_string(printer->out, "\n  (");
  mark_origin(printer->map, printer->out, 0);
  switch (section) {
  case SECTION_CUSTOM: break;
  case SECTION_TYPE: print_type(disassembly); break;
  case SECTION_IMPORT: print_import(disassembly); break;
  case SECTION_FUNCTION: declare_function(disassembly); break;
  case SECTION_TABLE: print_table(printer); break;
  case SECTION_MEMORY: print_limits(printer, "memory"); break;
  case SECTION_GLOBAL: print_global(printer); break;
  case SECTION_EXPORT: print_export(printer); break;
  case SECTION_ELEMENT: print_elements(printer); break;
  case SECTION_CODE: print_function(disassembly); break;
  case SECTION_DATA: print_data(printer); break;
  }
  if (is_printed) buffer_byte(printer->out, ')');
}

void print_wat(Buffer *out, SourceMap *map, LinkedModule module) {
  Arena scratch = {0};
  const uint8_t *bytes = (const uint8_t *)module.bytes.bytes;
  Disassembly disassembly = {
      .printer = {.out = out, .start = bytes, .next = bytes + WASM_PREAMBLE_SIZE, .map = map, .marks = module.marks},
      .arena = &scratch,
      .given_names = module.function_names,
      .taken_names = {.arena = &scratch}};
  WatPrinter *printer = &disassembly.printer;
  buffer_string(out, "(module");
  while (printer->next < bytes + module.bytes.length) {
    WasmSection section = wat_read_byte(printer);
    uint32_t size = wat_read_unsigned(printer);
    // The text format has no custom sections.
    if (section == SECTION_CUSTOM) {
      printer->next += size;
      continue;
    }
    for (uint32_t count = wat_read_unsigned(printer); count > 0; count--) print_entry(&disassembly, section);
  }
  buffer_string(out, ")\n");
  arena_free(&scratch);
}
