// How each type is represented. A value is a few scalars if it can be, and otherwise one reference to a cell.
//
// An enum that is not boxed is its tag, then slots that its constructors share. In a boxed one, a constructor without
// fields is an immediate. A function is a table slot and a cell of its captures.
#include "ir/lower.h"

static uint32_t round_up(uint32_t size, uint32_t alignment) { return (size + alignment - 1) / alignment * alignment; }

// References come first, as the kernels expect. Gives the alignment that the scalars need.
static uint32_t arrange(Lowerer *l, Storage *storage, uint32_t start) {
  static const uint32_t SIZES[] = {4, 4, 8, 1};
  uint32_t end = start;
  uint32_t alignment = 1;
  storage->offsets = arena_array(l->arena, uint32_t, storage->count);
  for (uint32_t round = 0; round < COUNT_OF(SIZES); round++) {
    for (uint32_t i = 0; i < storage->count; i++) {
      if (size_of_scalar(storage->types[i]) != SIZES[round] || is_counted(storage->types[i]) != (round == 0)) continue;
      storage->offsets[i] = end;
      storage->references += round == 0;
      end = storage->offsets[i] + SIZES[round];
      if (SIZES[round] > 1) alignment = CELL_ALIGNMENT;
    }
  }
  storage->size = end - start;
  return alignment;
}

static uint32_t cell_layout_number(Lowerer *l, CellLayout layout) {
  Buffer *table = &l->module->cell_layouts;
  uint32_t *number =
      map_slot(l->arena, &l->cell_layouts, pair_key(layout.size, cell_header(layout.references, layout.kind)));
  if (*number > 0) return *number - 1;
  buffer_bytes(table, &layout, sizeof layout);
  *number = table->count / sizeof layout;
  return *number - 1;
}

static uint32_t header_for(Lowerer *l, const Storage *storage, CellKind kind, uint32_t tag) {
  uint32_t number = cell_layout_number(l, (CellLayout){storage->size, (uint16_t)storage->references, kind});
  if ((number > LIMIT_LAYOUTS || storage->references > UINT16_MAX) && l->module->diagnostics->error_count == 0) {
    report(l->module->diagnostics, ERROR_LIMIT, l->job.function->span,
           "this needs a value with more than %d references, or more than that many shapes of value", LIMIT_LAYOUTS);
  }
  return cell_header(number, tag);
}

static void arrange_cell(Lowerer *l, Constructor *cell, uint32_t tag) {
  arrange(l, &cell->storage, CELL_FIELDS_OFFSET);
  cell->storage.size = round_up(CELL_FIELDS_OFFSET + cell->storage.size, CELL_ALIGNMENT);
  cell->header = header_for(l, &cell->storage, CELL_PLAIN, tag);
}

void arrange_alike(Lowerer *l, Constructor *cells, uint32_t count) {
  uint32_t largest = 0;
  for (uint32_t i = 0; i < count; i++) {
    arrange(l, &cells[i].storage, CELL_FIELDS_OFFSET);
    if (cells[i].storage.size > largest) largest = cells[i].storage.size;
  }
  for (uint32_t i = 0; i < count; i++) {
    cells[i].storage.size = round_up(CELL_FIELDS_OFFSET + largest, CELL_ALIGNMENT);
    cells[i].header = header_for(l, &cells[i].storage, CELL_PLAIN, i + 1);
  }
}

Constructor cell_for(Lowerer *l, const IrTypes *types) {
  Constructor cell = {.storage = {.count = types->count, .types = types->items}};
  arrange_cell(l, &cell, 0);
  return cell;
}

Constructor finalised_cell_for(Lowerer *l, const IrTypes *types) {
  Constructor cell = cell_for(l, types);
  cell.header = header_for(l, &cell.storage, CELL_FINALISED, 0);
  return cell;
}

const Constructor *stored_alone(Lowerer *l, Layout *layout) {
  if (layout->as_element) return layout->as_element;
  Constructor *element = layout->as_element = arena_new(l->arena, Constructor);
  element->storage = (Storage){.count = layout->count, .types = layout->scalars};
  uint32_t alignment = arrange(l, &element->storage, CELL_ELEMENTS_OFFSET);
  element->storage.size = round_up(element->storage.size, alignment);
  element->header = header_for(l, &element->storage, CELL_SEQUENCE, 0);
  return element;
}

const Constructor *element_of(Lowerer *l, TypeId array) {
  return stored_alone(l, layout_of(l, type_argument(l->types, array, 0)));
}

// The scalars of all its fields, in order, but not yet where they go.
static Constructor *gather_fields(Lowerer *l, Layout *layout, uint32_t tag) {
  Constructor *constructor = arena_new(l->arena, Constructor);
  IrTypes scalars = {0};
  constructor->field_count = field_count(l->program, layout->type, tag);
  constructor->field_starts = arena_array(l->arena, uint32_t, constructor->field_count + 1);
  for (uint32_t i = 0; i < constructor->field_count; i++) {
    const Layout *field = layout_of(l, erased_field_at(l->program, layout->type, tag, i).type);
    for (uint32_t j = 0; j < field->count; j++) vector_push(l->arena, &scalars, field->scalars[j]);
    constructor->field_starts[i + 1] = scalars.count;
    if (!layout->is_boxed) layout->may_be_long |= field->may_be_long;
  }
  constructor->storage = (Storage){.count = scalars.count, .types = scalars.items};
  return constructor;
}

const Constructor *constructor_of(Lowerer *l, Layout *layout, uint32_t tag) {
  if (!layout->constructors[tag]) {
    layout->constructors[tag] = gather_fields(l, layout, tag);
    arrange_cell(l, layout->constructors[tag], tag);
  }
  return layout->constructors[tag];
}

// Each scalar takes the first slot of its type that this constructor has not used. False if the slots run out.
static bool assign_slots(Lowerer *l, Layout *layout, Storage *storage) {
  const Definition *definition = type_definition(l->program, layout->type);
  uint32_t most = definition && definition->module == l->program->linalg ? MOST_LINALG_SCALARS : MOST_SCALARS;
  bool is_taken[MOST_LINALG_SCALARS] = {layout->has_tag};
  storage->offsets = arena_array(l->arena, uint32_t, storage->count);
  for (uint32_t i = 0; i < storage->count; i++) {
    uint8_t type = layout->has_tag && is_counted(storage->types[i]) ? IR_MAYBE_CELL : storage->types[i];
    uint32_t slot = 0;
    while (slot < layout->count && (is_taken[slot] || layout->scalars[slot] != type)) slot++;
    if (slot == most) return false;
    if (slot == layout->count) layout->scalars[layout->count++] = type;
    is_taken[slot] = true;
    storage->offsets[i] = slot;
  }
  return true;
}

static bool try_flat(Lowerer *l, Layout *layout, uint32_t constructors) {
  if (layout->has_tag) layout->scalars[layout->count++] = constructors <= UINT8_MAX ? IR_BYTE : IR_WORD;
  for (uint32_t tag = 0; tag < constructors; tag++) {
    layout->constructors[tag] = gather_fields(l, layout, tag);
    if (!assign_slots(l, layout, &layout->constructors[tag]->storage)) return false;
  }
  return true;
}

// Without its tag, a value always counts as its last constructor, and so that must hold nothing to release.
static bool can_do_without_tag(Lowerer *l, Layout *layout, uint32_t last) {
  const Storage *fields = &gather_fields(l, layout, last)->storage;
  bool can = fields->count <= MOST_SCALARS && !(nature_of(l->program, layout->type) & IS_RESOURCE);
  for (uint32_t i = 0; i < fields->count; i++) can &= !is_counted(fields->types[i]);
  return can;
}

// Boxing is always possible, so it also ends a chain of types too long to follow by recursion.
static void lay_out_data(Lowerer *l, Layout *layout) {
  const Definition *definition = type_definition(l->program, layout->type);
  uint32_t constructors = constructor_count(l->program, layout->type);
  layout->constructors = arena_array(l->arena, Constructor *, constructors);
  l->layout_depth++;
  bool is_untagged = definition && definition->is_untagged && l->layout_depth < LIMIT_NESTING &&
                     can_do_without_tag(l, layout, constructors - 1);
  layout->has_tag = constructors > 1 && !is_untagged;
  bool is_flat =
      !(definition && definition->is_recursive) && l->layout_depth < LIMIT_NESTING && try_flat(l, layout, constructors);
  l->layout_depth--;
  if (is_flat) return;
  layout->is_boxed = layout->may_be_long = true;
  layout->count = 1;
  layout->scalars[0] = IR_CELL;
  for (uint32_t tag = 0; tag < constructors; tag++) {
    layout->constructors[tag] = NULL;
    if (field_count(l->program, layout->type, tag) == 0) layout->scalars[0] = IR_MAYBE_CELL;
  }
}

static void lay_out_reference(Lowerer *l, Layout *layout) {
  const Layout *referent = layout_of(l, type_argument(l->types, layout->type, 0));
  bool is_shared = reference_mode(l->types, layout->type) == MODE_REF;
  layout->count = referent->count;
  for (uint32_t i = 0; i < layout->count; i++) layout->scalars[i] = is_shared ? referent->scalars[i] : IR_WORD;
}

static void lay_out_resumption(const Lowerer *l, Layout *layout) {
  static const uint8_t FIELDS[] = {IR_MAYBE_CELL, IR_MAYBE_CELL, IR_CELL, IR_INT};
  layout->count = COUNT_OF(FIELDS) - !l->module->is_traced;
  memcpy(layout->scalars, FIELDS, layout->count);
}

static void lay_out(Lowerer *l, Layout *layout) {
  switch (type_kind(l->types, layout->type)) {
  case TYPE_BOOL: layout->scalars[layout->count++] = IR_BYTE; break;
  case TYPE_CHAR: layout->scalars[layout->count++] = IR_WORD; break;
  case TYPE_INT: layout->scalars[layout->count++] = IR_INT; break;
  case TYPE_FLOAT: layout->scalars[layout->count++] = IR_FLOAT; break;
  case TYPE_STRING:
  case TYPE_ARRAY: layout->scalars[layout->count++] = IR_CELL; break;
  case TYPE_FUNCTION:
    layout->scalars[layout->count++] = IR_MAYBE_CELL;
    layout->scalars[layout->count++] = IR_WORD;
    break;
  case TYPE_TUPLE:
  case TYPE_RECORD:
  case TYPE_OPEN_RECORD:
  case TYPE_NAMED: lay_out_data(l, layout); break;
  case TYPE_REFERENCE: lay_out_reference(l, layout); break;
  case TYPE_RESUMPTION: lay_out_resumption(l, layout); break;
  case TYPE_MODE:
  case TYPE_REFINED:
  case TYPE_FIELD: *layout = *layout_of(l, type_argument(l->types, layout->type, 0)); break;
  // No value has one of these types.
  case TYPE_NEVER:
  case TYPE_ERROR:
  case TYPE_SIZE:
  case TYPE_TERM:
  case TYPE_PART:
  case TYPE_OPERATION:
  case TYPE_MEMBER:
  case TYPE_BINDER:
  case TYPE_KNOWN:
  case TYPE_CONSTRUCTOR:
  case TYPE_PROJECTION:
  case TYPE_ORIGIN:
  case TYPE_BOUND:
  case TYPE_NEED:
  case TYPE_APPLY:
  case TYPE_PARAMETER:
  case TYPE_VARIABLE:
  case TYPE_IO:
  case TYPE_RIGID:
  case TYPE_EFFECT:
  case TYPE_ROW_EXCEPT:
  case TYPE_ROW:
  case TYPE_ROW_VARIABLE:
  case TYPE_ROW_SLOT:
  case TYPE_ROW_UNWRITTEN: break;
  }
}

void note_closures(Lowerer *l, TypeId generic_type) {
  IrFunction *function = l->job.function;
  if (!function->handles_closures) function->handles_closures = holds_function(l->program, concrete(l, generic_type));
}

Layout *compute_layout(Lowerer *l, TypeId type) {
  if (l->module->cell_layouts.count == 0) cell_layout_number(l, (CellLayout){.size = 1, .kind = CELL_SEQUENCE});
  if (type_has(l->types, type, HAS_SIZE)) return layout_of(l, without_sizes(l->types, type));
  Layout *layout = arena_new(l->arena, Layout);
  layout->type = type;
  lay_out(l, layout);
  while (l->layouts.count <= type) vector_push(l->arena, &l->layouts, NULL);
  return l->layouts.items[type] = layout;
}
