// Where cells live. A small one is carved from a chunk and, once freed, waits on the list for its size. A large one
// is a block of the C library's allocator.
#pragma once

#include "std/kernels/internal.h"

enum { SIZE_CLASSES = LARGEST_SMALL_CELL / CELL_ALIGNMENT + 1 };

extern Cell *free_lists[SIZE_CLASSES];

static inline Cell **free_list_for(uint32_t size) {
  _Static_assert(CELL_ALIGNMENT == sizeof(Cell *), "a size is then the byte offset of its list");
  return (Cell **)((char *)free_lists + size);
}

void free_large_cell(Cell *cell);
// Both the old and the new size are large.
Cell *enlarge_large_cell(Cell *cell, uint32_t old_size, uint32_t size);

static inline void free_cell(Cell *cell, uint32_t size) {
  if (size > LARGEST_SMALL_CELL) {
    free_large_cell(cell);
    return;
  }
  Cell **list = free_list_for(size);
  cell->next = *list;
  *list = cell;
}

static inline uint32_t sequence_size(uint32_t capacity, uint32_t element_size) {
  return (sizeof(Sequence) + capacity * element_size + CELL_ALIGNMENT - 1) & -CELL_ALIGNMENT;
}
