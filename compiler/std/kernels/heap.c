// Allocating cells, and the books by which a debug build finds leaks.
#include "std/kernels/heap.h"

#include <stdlib.h>

enum { CHUNK_SIZE = 32 * 1024, LEAK_STATUS = 102 };

Cell *free_lists[SIZE_CLASSES];

// The current chunk is carved from `uncarved` up to `chunk_end`.
static char *uncarved, *chunk_end;

// The books for check_for_leaks, which only the slow paths keep.
static uint32_t usable_chunk_bytes;
static int32_t large_cells;

static uint32_t uncarved_bytes(void) { return (uintptr_t)chunk_end - (uintptr_t)uncarved; }

static void *checked(void *block) {
  if (!block) out_of_memory();
  return block;
}

static Cell *start_cell(Cell *cell, uint32_t header) {
  cell->count = 1;
  cell->header = header;
  return cell;
}

OUT_OF_LINE static Cell *new_large_cell(uint32_t size, uint32_t header) {
  large_cells++;
  return start_cell(checked(malloc(size)), header);
}

// What is left of the old chunk is less than one small cell, and is given up.
OUT_OF_LINE static Cell *new_cell_in_new_chunk(uint32_t size, uint32_t header) {
  Cell *cell = checked(malloc(CHUNK_SIZE));
  usable_chunk_bytes += CHUNK_SIZE - uncarved_bytes();
  uncarved = (char *)cell + size;
  chunk_end = (char *)cell + CHUNK_SIZE;
  return start_cell(cell, header);
}

Cell *cell_new(uint32_t size, uint32_t header) {
  if (size > LARGEST_SMALL_CELL) return new_large_cell(size, header);
  Cell **list = free_list_for(size);
  Cell *cell = *list;
  if (cell) {
    *list = cell->next;
    return start_cell(cell, header);
  }
  if (uncarved_bytes() < size) return new_cell_in_new_chunk(size, header);
  cell = (Cell *)uncarved;
  uncarved += size;
  return start_cell(cell, header);
}

void free_large_cell(Cell *cell) {
  large_cells--;
  free(cell);
}

// The allocator grows its last block in place only into memory that it already has, so it is first made to get that.
// Otherwise an array that keeps growing would leave all its earlier copies behind, each too small for the next.
Cell *enlarge_large_cell(Cell *cell, uint32_t old_size, uint32_t size) {
  void *volatile room = malloc(size - old_size);
  free(room);
  return checked(realloc(cell, size));
}

static _Noreturn void report_double_free(void) {
  report_string("leak: a cell was used or freed after it was freed\n");
  exit_program(LEAK_STATUS);
}

// A free cell's link is where its count was. So counting a freed cell misaligns the link, and freeing it again closes
// its list into a ring, which seems to hold more than was ever carved.
static uint32_t small_bytes_in_use(void) {
  uint32_t in_use = usable_chunk_bytes - uncarved_bytes();
  for (uint32_t size = CELL_ALIGNMENT; size <= LARGEST_SMALL_CELL; size += CELL_ALIGNMENT) {
    for (const Cell *cell = *free_list_for(size); cell; cell = cell->next) {
      if (cell->count % CELL_ALIGNMENT != 0 || in_use < size) report_double_free();
      in_use -= size;
    }
  }
  return in_use;
}

void check_for_leaks(void) {
  uint32_t small_bytes = small_bytes_in_use();
  if (large_cells < 0) report_double_free();
  if (small_bytes == 0 && large_cells == 0) return;
  report_string("leak: ");
  report_int(small_bytes);
  report_string(" bytes of small cells and ");
  report_int(large_cells);
  report_string(" large cells\n");
  exit_program(LEAK_STATUS);
}
