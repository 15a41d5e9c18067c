// How a running program lays out its heap. The compiler generates code from these facts and the kernels rely on them.
#pragma once

#include <stdint.h>

// A cell starts with its reference count, its constructor and the number of its layout. A record-like cell's fields
// follow. A sequence (an array or a string) has its length and capacity, counted in elements, and then the elements.
//
// References to other cells come first, both in a cell's fields and in each element. A reference with its lowest bit
// set is an immediate: it names no cell and is not counted.
//
// A cell in static data starts with a count of 1, which stands for the data section. So whoever holds one sees a count
// of at least 2, and it is never changed in place or freed.
enum {
  CELL_COUNT_OFFSET = 0, // 32 bits
  CELL_TAG_OFFSET = 4,   // 16 bits, and then 16 for the layout
  CELL_FIELDS_OFFSET = 8,
  CELL_LENGTH_OFFSET = 8,    // 32 bits
  CELL_CAPACITY_OFFSET = 12, // 32 bits
  CELL_ELEMENTS_OFFSET = 16,
  CELL_IMMEDIATE_BIT = 1,
  // Of cells and of their fields. WebAssembly can read 64 bits anywhere, and padding would add a fifth to a list.
  CELL_ALIGNMENT = 4,
  LONGEST_SEQUENCE = INT32_MAX,
  LARGEST_SMALL_CELL = 256, // up to here, each size has a list of free cells, at that offset in `free_lists`
};

// After the references of a finalised cell stands the table slot of a function, which is lent the cell before it is
// freed.
typedef enum { CELL_PLAIN, CELL_SEQUENCE, CELL_FINALISED } CellKind;

// An entry of the table `cell_layouts`, which the compiler writes into each program that allocates.
typedef struct {
  uint32_t size; // in bytes: a whole cell, rounded up to CELL_ALIGNMENT, or one element of a sequence (which may be 0)
  uint16_t references;
  uint16_t kind; // a CellKind
} CellLayout;

// The first entry, which is for strings: {1, 0, CELL_SEQUENCE}.
enum { STRING_LAYOUT = 0 };

// The 32 bits at CELL_TAG_OFFSET.
static inline uint32_t cell_header(uint32_t layout, uint32_t tag) { return layout << 16 | tag; }

static inline uint32_t layout_number_in(uint32_t header) { return header >> 16; }

// A site is where a panic is reported: a column, a line, and an index into `file_names`, which the compiler writes as
// zero-terminated names one after another.
typedef int64_t Site;
enum { SITE_LINE_SHIFT = 24, SITE_FILE_SHIFT = 48, PANIC_STATUS = 101 };
