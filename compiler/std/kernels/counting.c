// Reference counts: dropping, freeing and unsharing cells.
#include "std/kernels/heap.h"

// Drops `count` references. The cells that die of it join the list `dead`, which is returned.
static inline Cell *drop_references(Cell *const *references, uint32_t count, Cell *dead) {
  for (; count > 0; count--) {
    Cell *cell = *references++;
    if (is_immediate(cell)) continue;
    if (cell->count == 1) {
      cell->next = dead;
      dead = cell;
    } else {
      cell->count--;
    }
  }
  return dead;
}

ALWAYS_INLINE Cell *free_sequence(Sequence *sequence, CellLayout layout, Cell *dead) {
  if (layout.references > 0) {
    const uint8_t *end = sequence->elements + sequence->length * layout.size;
    for (const uint8_t *element = sequence->elements; element != end; element += layout.size) {
      dead = drop_references((Cell *const *)element, layout.references, dead);
    }
  }
  free_cell(&sequence->cell, sequence_size(sequence->capacity, layout.size));
  return dead;
}

// The cells still to be freed are linked through their own counts, so no shape of data needs any other memory.
ALWAYS_INLINE void release(Cell *cell, bool finalises) {
  Cell *dead = NULL;
  for (;;) {
    CellLayout layout = *layout_of(cell->header);
    if (finalises ? layout.kind == CELL_SEQUENCE : layout.kind != CELL_PLAIN) {
      dead = free_sequence((Sequence *)cell, layout, dead);
    } else {
      if (finalises && layout.kind == CELL_FINALISED) finalise(cell);
      dead = drop_references((Cell *const *)(cell + 1), layout.references, dead);
      free_cell(cell, layout.size);
    }
    if (!dead) return;
    cell = dead;
    dead = cell->next;
  }
}

OUT_OF_LINE void cell_release(Cell *cell) { release(cell, false); }
void cell_release_finalising(Cell *cell) { release(cell, true); }

void cell_drop(Cell *cell) {
  if (is_immediate(cell)) return;
  if (cell->count == 1) {
    cell_release(cell);
  } else {
    cell->count--;
  }
}

void retain_references(const void *first, uint32_t count, const CellLayout *layout, uint32_t times) {
  uint32_t references = layout->references;
  if (references == 0) return;
  for (const uint8_t *element = first; count > 0; count--, element += layout->size) {
    for (uint32_t i = 0; i < references; i++) {
      Cell *cell = ((Cell *const *)element)[i];
      if (!is_immediate(cell)) cell->count += times;
    }
  }
}

Cell *cell_copy(Cell *cell) {
  const CellLayout *layout = layout_of(cell->header);
  if (layout->kind != CELL_PLAIN) return &sequence_unshare((Sequence *)cell, ((Sequence *)cell)->length)->cell;
  Cell *copy = cell_new(layout->size, cell->header);
  copy_bytes(copy + 1, cell + 1, layout->size - sizeof(Cell));
  retain_references(copy + 1, 1, layout, 1);
  cell->count--;
  return copy;
}
