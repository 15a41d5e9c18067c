// Writes a laid-out module in the binary format.
#include "wasm/link_internal.h"
#include "wasm/opcodes.h"

// The most bytes that a 32-bit number takes, and a guess at all that a module holds besides code and data.
enum { LONGEST_NUMBER = 5, USUAL_OVERHEAD = 1024 };

typedef struct {
  ModuleLayout layout;
  Linker *linker;
  Buffer out;
  Marks marks;
} Writer;

static uint32_t number_of(const Writer *writer, LinkSymbol symbol) { return writer->layout.placements[symbol].number; }

// Leaves room for the size of what is written next, and returns where that starts.
static uint32_t open_sized(Buffer *out) {
  vector_reserve(out->arena, out, LONGEST_NUMBER);
  return out->count += LONGEST_NUMBER;
}

// Fills in the size, and closes up the room that it did not need.
static void close_sized(Buffer *out, uint32_t start) {
  uint32_t size = out->count - start;
  // Encoding reserves space, and the buffer must not move while it seems shorter than it is.
  vector_reserve(out->arena, out, LONGEST_LEB128);
  out->count = start - LONGEST_NUMBER;
  encode_unsigned(out, size);
  memmove(out->items + out->count, out->items + start, size);
  out->count += size;
}

static uint32_t open_section(Buffer *out, WasmSection section, uint32_t entry_count) {
  buffer_byte(out, (uint8_t)section);
  uint32_t start = open_sized(out);
  encode_unsigned(out, entry_count);
  return start;
}

static void write_constant(Buffer *out, uint32_t value) {
  encode_opcode(out, WASM_I32_CONST);
  encode_signed(out, (int32_t)value);
  encode_opcode(out, WASM_END);
}

static uint32_t relocated_value(const Writer *writer, Relocation relocation) {
  Placement target = writer->layout.placements[target_of(writer->linker, relocation)];
  if (relocation.kind == RELOCATION_INDEX) return target.number;
  return (target.table_slot != 0 ? target.table_slot : target.number) + (uint32_t)relocation.addend;
}

static void write_fragment(Writer *writer, LinkSymbol symbol) {
  Buffer *out = &writer->out;
  Fragment fragment = definition_of(writer->linker, symbol)->fragment;
  uint32_t copied = 0;
  for (uint32_t i = 0; i < fragment.relocation_count; i++) {
    Relocation relocation = fragment.relocations[i];
    buffer_bytes(out, fragment.bytes + copied, relocation.offset - copied);
    copied = relocation.offset;
    uint32_t value =
        relocation.kind == RELOCATION_MARK ? (uint32_t)relocation.addend : relocated_value(writer, relocation);
    switch (relocation.kind) {
    case RELOCATION_MARK: vector_push(out->arena, &writer->marks, (Mark){out->count, value}); break;
    case RELOCATION_INDEX:
    case RELOCATION_OFFSET: encode_unsigned(out, value); break;
    case RELOCATION_ADDRESS:
    case RELOCATION_TABLE_SLOT: encode_signed(out, (int32_t)value); break;
    case RELOCATION_WORD:
      for (uint32_t shift = 0; shift < 32; shift += 8) buffer_byte(out, (uint8_t)(value >> shift));
      copied += sizeof value;
      break;
    }
  }
  buffer_bytes(out, fragment.bytes + copied, fragment.size - copied);
}

static void write_signature_index(Writer *writer, LinkSymbol function) {
  encode_unsigned(&writer->out, number_of(writer, link_signature_of(writer->linker, function)));
}

static void write_import(Writer *writer, LinkSymbol function) {
  encode_sized(&writer->out, text_of(is_kernel(writer->linker, function) ? "wasi_snapshot_preview1" : "env"));
  encode_sized(&writer->out, text_of(definition_of(writer->linker, function)->name));
  buffer_byte(&writer->out, WASM_EXTERNAL_FUNCTION);
  write_signature_index(writer, function);
}

static void close_marked(Writer *writer, uint32_t start) {
  uint32_t end = writer->out.count;
  close_sized(&writer->out, start);
  for (uint32_t i = writer->marks.count; i-- > 0 && writer->marks.items[i].offset >= start;)
    writer->marks.items[i].offset -= end - writer->out.count;
}

static void write_body(Writer *writer, LinkSymbol function) {
  uint32_t start = open_sized(&writer->out);
  write_fragment(writer, function);
  close_marked(writer, start);
}

static void write_list(Writer *writer, WasmSection section, const Indices *symbols,
                       void (*write_entry)(Writer *, LinkSymbol)) {
  if (symbols->count == 0) return;
  uint32_t start = open_section(&writer->out, section, symbols->count);
  vector_for (symbol, symbols) write_entry(writer, *symbol);
  close_marked(writer, start);
}

// Slot 0 stays empty, so calling a zeroed function value traps. A fixed size lets engines fold the bounds check.
static void write_table(Buffer *out, uint32_t function_count) {
  uint32_t start = open_section(out, SECTION_TABLE, 1);
  buffer_byte(out, WASM_FUNCTION_REFERENCE);
  buffer_byte(out, WASM_MINIMUM_AND_MAXIMUM);
  encode_unsigned(out, function_count + 1);
  encode_unsigned(out, function_count + 1);
  close_sized(out, start);
}

static void write_memory(Buffer *out, uint32_t size) {
  uint32_t start = open_section(out, SECTION_MEMORY, 1);
  buffer_byte(out, WASM_MINIMUM_ONLY);
  encode_unsigned(out, (size + WASM_PAGE_SIZE - 1) / WASM_PAGE_SIZE);
  close_sized(out, start);
}

static void write_stack_pointer(Buffer *out, uint32_t stack_top) {
  uint32_t start = open_section(out, SECTION_GLOBAL, 1);
  buffer_byte(out, WASM_I32);
  buffer_byte(out, WASM_MUTABLE);
  write_constant(out, stack_top);
  close_sized(out, start);
}

static void write_export(Buffer *out, const char *name, uint8_t kind, uint32_t index) {
  encode_sized(out, text_of(name));
  buffer_byte(out, kind);
  encode_unsigned(out, index);
}

static void write_exports(Writer *writer) {
  uint32_t start = open_section(&writer->out, SECTION_EXPORT, 1 + writer->linker->exports.count);
  write_export(&writer->out, "memory", WASM_EXTERNAL_MEMORY, 0);
  vector_for (exported, &writer->linker->exports) {
    write_export(&writer->out, exported->name, WASM_EXTERNAL_FUNCTION, number_of(writer, exported->function));
  }
  close_sized(&writer->out, start);
}

// A segment of elements or data that is copied to `offset` in the first table or memory.
static void write_segment_head(Buffer *out, uint32_t offset) {
  buffer_byte(out, 0);
  write_constant(out, offset);
}

static void write_elements(Writer *writer) {
  uint32_t start = open_section(&writer->out, SECTION_ELEMENT, 1);
  write_segment_head(&writer->out, 1);
  encode_unsigned(&writer->out, writer->layout.table.count);
  vector_for (function, &writer->layout.table) encode_unsigned(&writer->out, number_of(writer, *function));
  close_sized(&writer->out, start);
}

// The memory from the first initialised piece to the last. It borrows the end of the output to build it.
static Text data_image(Writer *writer, uint32_t address) {
  Buffer *out = &writer->out;
  uint32_t start = out->count;
  vector_for (symbol, &writer->layout.initialised_data) {
    buffer_repeat(out, 0, number_of(writer, *symbol) - address - (out->count - start));
    write_fragment(writer, *symbol);
  }
  uint32_t size = out->count - start;
  out->count = start;
  return (Text){arena_copy(out->arena, out->items + start, size), size};
}

// Memory starts as zeros, so those at either end of the segment are left out.
static void write_data(Writer *writer) {
  uint32_t address = number_of(writer, writer->layout.initialised_data.items[0]);
  Text image = data_image(writer, address);
  while (image.length > 0 && image.bytes[image.length - 1] == 0) image.length--;
  if (image.length == 0) return;
  for (; image.bytes[0] == 0; address++) image = (Text){image.bytes + 1, image.length - 1};
  uint32_t start = open_section(&writer->out, SECTION_DATA, 1);
  write_segment_head(&writer->out, address);
  encode_sized(&writer->out, image);
  close_sized(&writer->out, start);
}

static void list_description(Buffer *list, const Linker *linker, LinkSymbol function) {
  const Description *description = description_of(linker, function);
  if (description) buffer_format(list, "%s%s", list->count > 0 ? "," : "", description->json);
}

// The imports are described in the order that they are imported, which tells apart those of one name.
static void write_descriptions(Writer *writer) {
  Buffer *out = &writer->out;
  Buffer imports = {.arena = out->arena};
  Buffer exports = {.arena = out->arena};
  vector_for (function, &writer->layout.imports) list_description(&imports, writer->linker, *function);
  vector_for (exported, &writer->linker->exports) list_description(&exports, writer->linker, exported->function);
  if (imports.count == 0 && exports.count == 0) return;
  buffer_byte(out, SECTION_CUSTOM);
  uint32_t start = open_sized(out);
  encode_sized(out, text_of("affine.host"));
  buffer_format(out, "{\"imports\":[%s],\"exports\":[%s]}", buffer_terminated(&imports), buffer_terminated(&exports));
  close_sized(out, start);
}

// Nearly always enough for the module, which saves leaving outgrown copies of it in the arena.
static uint32_t expected_size(const Linker *linker, const Indices *symbols) {
  uint32_t size = 0;
  vector_for (symbol, symbols) {
    Fragment fragment = definition_of(linker, *symbol)->fragment;
    size += fragment.size + LONGEST_NUMBER * (2 + fragment.relocation_count);
  }
  return size;
}

static const char **function_names(const ModuleLayout *layout) {
  const Linker *linker = layout->linker;
  const char **names = arena_array(linker->arena, const char *, layout->imports.count + layout->functions.count);
  const char **next = names;
  vector_for (symbol, &layout->imports) {
    *next++ = definition_of(linker, *symbol)->name;
  }
  vector_for (symbol, &layout->functions) {
    *next++ = definition_of(linker, *symbol)->name;
  }
  return names;
}

LinkedModule link_module(Linker *linker) {
  Writer writer = {.layout = link_lay_out(linker), .linker = linker, .out = {.arena = linker->arena}};
  const ModuleLayout *layout = &writer.layout;
  Buffer *out = &writer.out;
  uint32_t contents = expected_size(linker, &layout->functions) + expected_size(linker, &layout->initialised_data);
  vector_reserve(out->arena, out, contents + USUAL_OVERHEAD);

  buffer_bytes(out, WASM_PREAMBLE, WASM_PREAMBLE_SIZE);
  write_list(&writer, SECTION_TYPE, &layout->signatures, write_fragment);
  write_list(&writer, SECTION_IMPORT, &layout->imports, write_import);
  write_list(&writer, SECTION_FUNCTION, &layout->functions, write_signature_index);
  if (layout->has_table) write_table(out, layout->table.count);
  write_memory(out, layout->memory_size);
  if (layout->stack_top != 0) write_stack_pointer(out, layout->stack_top);
  write_exports(&writer);
  if (layout->table.count > 0) write_elements(&writer);
  write_list(&writer, SECTION_CODE, &layout->functions, write_body);
  if (layout->initialised_data.count > 0) write_data(&writer);
  write_descriptions(&writer);
  return (LinkedModule){buffer_text(out), function_names(layout), writer.marks};
}
