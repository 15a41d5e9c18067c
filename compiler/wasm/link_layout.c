// Finds what the exports reach, and gives each piece its index, table slot or address.
#include "wasm/link_internal.h"

enum {
  // A null pointer names no data.
  FIRST_ADDRESS = 4,
  LARGEST_EARLY_ZEROS = 256,
  // Only kernels use the stack. They never recurse, and the deepest of them take less than 2 KB.
  STACK_SIZE = 16384,
  STACK_ALIGNMENT = 16,
};

// Data is placed band by band. Small variables come first, where addresses take fewest bytes to write, and all that is
// not zero lies together, in one segment.
typedef enum { BAND_SMALL_ZEROS, BAND_KERNEL, BAND_GENERATED, BAND_LARGE_ZEROS } Band;
enum { BAND_COUNT = BAND_LARGE_ZEROS + 1 };

typedef struct {
  ModuleLayout layout;
  Indices reached; // also the queue of symbols whose relocations are still to be followed
  Indices kernel_functions;
  Indices bands[BAND_COUNT];
  bool has_stack, shares_memory;
} Survey;

static void reach(Survey *survey, LinkSymbol symbol) {
  Placement *placement = &survey->layout.placements[symbol];
  if (placement->is_reached) return;
  placement->is_reached = true;
  vector_push(survey->layout.linker->arena, &survey->reached, symbol);
}

static void give_table_slot(ModuleLayout *layout, LinkSymbol function) {
  if (layout->placements[function].table_slot != 0) return;
  vector_push(layout->linker->arena, &layout->table, function);
  layout->placements[function].table_slot = layout->table.count;
  layout->has_table = true;
}

static void follow(Survey *survey, Relocation relocation) {
  if (relocation.kind == RELOCATION_MARK) return;
  relocation.target = target_of(survey->layout.linker, relocation);
  reach(survey, relocation.target);
  DefinitionKind target = definition_of(survey->layout.linker, relocation.target)->kind;
  // Code names a signature only in an indirect call, which needs a table even if it stays empty.
  if (target == DEFINITION_SIGNATURE) survey->layout.has_table = true;
  if (target == DEFINITION_FUNCTION && relocation.kind != RELOCATION_INDEX) {
    give_table_slot(&survey->layout, relocation.target);
  }
}

static Band band_of(const Linker *linker, LinkSymbol symbol) {
  Fragment data = definition_of(linker, symbol)->fragment;
  if (data.bytes) return is_kernel(linker, symbol) ? BAND_KERNEL : BAND_GENERATED;
  return data.size <= LARGEST_EARLY_ZEROS ? BAND_SMALL_ZEROS : BAND_LARGE_ZEROS;
}

// No name in a program has a dot, so these cannot clash with its exports.
static void export_memory_functions(Survey *survey) {
  static const char *const EXPORTS[][2] = {{"affine.new", "sequence_new"}, {"affine.drop", "cell_drop"}};
  Linker *linker = survey->layout.linker;
  survey->shares_memory = true;
  for (uint32_t i = 0; i < COUNT_OF(EXPORTS); i++) {
    LinkSymbol kernel = link_kernel(EXPORTS[i][1]);
    link_export(linker, EXPORTS[i][0], kernel);
    reach(survey, kernel);
  }
}

static void visit(Survey *survey, LinkSymbol symbol) {
  Linker *linker = survey->layout.linker;
  Definition definition = *definition_of(linker, symbol);
  switch (definition.kind) {
  case DEFINITION_FUNCTION:
    if (is_kernel(linker, symbol)) vector_push(linker->arena, &survey->kernel_functions, symbol);
    break;
  case DEFINITION_IMPORT: vector_push(linker->arena, &survey->layout.imports, symbol); break;
  case DEFINITION_DATA: {
    Indices *band = &survey->bands[band_of(linker, symbol)];
    vector_push(linker->arena, band, symbol);
    break;
  }
  case DEFINITION_SIGNATURE: vector_push(linker->arena, &survey->layout.signatures, symbol); break;
  case DEFINITION_GLOBAL: survey->has_stack = true; break;
  }
  const Description *description = description_of(linker, symbol);
  if (description && description->shares_memory && !survey->shares_memory) export_memory_functions(survey);
  if (definition.signature != 0) reach(survey, link_signature_of(linker, symbol));
  for (uint32_t i = 0; i < definition.fragment.relocation_count; i++) {
    follow(survey, definition.fragment.relocations[i]);
  }
}

static void list_functions(Survey *survey) {
  ModuleLayout *layout = &survey->layout;
  Linker *linker = layout->linker;
  LinkSymbol symbol = linker->kernel_count;
  vector_for (definition, &linker->generated) {
    symbol++;
    if (definition->kind == DEFINITION_FUNCTION && layout->placements[symbol].is_reached) {
      vector_push(linker->arena, &layout->functions, symbol);
    }
  }
  vector_for (kernel, &survey->kernel_functions) vector_push(linker->arena, &layout->functions, *kernel);
}

static void number_from(ModuleLayout *layout, const Indices *symbols, uint32_t number) {
  vector_for (symbol, symbols) layout->placements[*symbol].number = number++;
}

static uint32_t align_up(uint32_t address, uint32_t alignment) { return (address + alignment - 1) & ~(alignment - 1); }

static void place_data(Survey *survey) {
  ModuleLayout *layout = &survey->layout;
  uint32_t address = FIRST_ADDRESS;
  for (uint32_t band = 0; band < BAND_COUNT; band++) {
    vector_for (symbol, &survey->bands[band]) {
      const Definition *data = definition_of(layout->linker, *symbol);
      address = align_up(address, data->alignment);
      layout->placements[*symbol].number = address;
      address += data->fragment.size;
      if (data->fragment.bytes) vector_push(layout->linker->arena, &layout->initialised_data, *symbol);
    }
  }
  if (survey->has_stack) address = layout->stack_top = align_up(address, STACK_ALIGNMENT) + STACK_SIZE;
  layout->memory_size = address;
}

ModuleLayout link_lay_out(Linker *linker) {
  // Reaching a kernel can define its signature, so each kernel may take up a second symbol.
  uint32_t symbol_limit = 1 + 2 * linker->kernel_count + linker->generated.count;
  Survey survey = {.layout = {.linker = linker, .placements = arena_array(linker->arena, Placement, symbol_limit)}};
  vector_for (exported, &linker->exports) reach(&survey, exported->function);
  for (uint32_t i = 0; i < survey.reached.count; i++) visit(&survey, survey.reached.items[i]);

  ModuleLayout *layout = &survey.layout;
  list_functions(&survey);
  number_from(layout, &layout->signatures, 0);
  number_from(layout, &layout->imports, 0);
  number_from(layout, &layout->functions, layout->imports.count);
  place_data(&survey);
  return *layout;
}
