// The run-time of compiled programs: the functions that generated code calls. They are compiled to WebAssembly when
// the compiler is built, and the linker copies into each program the ones that it reaches.
//
// A parameter marked OWN gives up one reference. Other cells are borrowed, and the caller owns every result.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "std/cell.h"
#include "std/control.h"

#define OWN

typedef struct Cell {
  union {
    uint32_t count;
    struct Cell *next; // once the cell is dead, in a list of cells to free or to reuse
  };
  uint32_t header;
} Cell;

typedef struct {
  Cell cell;
  uint32_t length, capacity;
  uint8_t elements[];
} Sequence;

_Static_assert(offsetof(Cell, header) == CELL_TAG_OFFSET && sizeof(Cell) == CELL_FIELDS_OFFSET, "see cell.h");
_Static_assert(offsetof(Sequence, length) == CELL_LENGTH_OFFSET && sizeof(Sequence) == CELL_ELEMENTS_OFFSET,
               "see cell.h");

// The size is a positive multiple of CELL_ALIGNMENT. The fields are left for the caller to fill.
Cell *cell_new(uint32_t size, uint32_t header);
// Accepts immediates.
void cell_drop(OWN Cell *cell);
// For a cell whose count is 1.
void cell_release(OWN Cell *cell);
// A program that has finalised cells is given this in its place.
void cell_release_finalising(OWN Cell *cell);
// For a cell whose count is more than 1.
Cell *cell_copy(OWN Cell *cell);
// Ends the program with status 102 if any cell is still allocated, or one was freed twice.
void check_for_leaks(void);

// Every sequence that these return is unique.
Sequence *sequence_new(uint32_t header, uint32_t capacity);
Sequence *sequence_reserve(OWN Sequence *sequence, uint32_t extra);
Sequence *sequence_concat(OWN Sequence *first, Sequence *second);
Sequence *string_concat(OWN Sequence *first, Sequence *second);
Sequence *sequence_slice(const Sequence *sequence, int64_t from, int64_t to, Site site);
Sequence *sequence_repeat(const Sequence *one, int64_t count, Site site);

int32_t string_equal(const Sequence *a, const Sequence *b);
// -1, 0 or 1.
int32_t string_compare(const Sequence *a, const Sequence *b);
uint32_t string_decode(const Sequence *string, int64_t offset, Site site);
Sequence *string_append_int(OWN Sequence *string, int64_t value);
Sequence *string_append_float(OWN Sequence *string, double value);
Sequence *string_append_char(OWN Sequence *string, uint32_t character);
Sequence *string_append_quoted_char(OWN Sequence *string, uint32_t character);
Sequence *string_append_quoted(OWN Sequence *string, Sequence *text);
Sequence *string_append_reversed(OWN Sequence *string, Sequence *text);

// The offset of `part` at or after `from`, or -1.
int64_t string_search(const Sequence *text, const Sequence *part, int64_t from);
Sequence *string_append_byte(OWN Sequence *string, int64_t byte);
// The source is another cell than the string.
Sequence *string_append_slice(OWN Sequence *string, const Sequence *source, int64_t from, int64_t to);
// Changes the case of the 26 letters from `first_letter`.
Sequence *string_swap_case(const Sequence *text, uint32_t first_letter);
Sequence *string_append_fixed(OWN Sequence *string, double value, int64_t digits, Site site);
// NaN if the text is not a decimal number.
double decimal_to_float(const Sequence *text);

int64_t count_arguments(void);
Sequence *read_argument(int64_t index, Site site);
// In nanoseconds.
int64_t read_clock(int32_t is_monotonic, Site site);

// These three trap if the stream is broken.
void write_text(int64_t stream, const Sequence *text);
void write_line(int64_t stream, const Sequence *text);
// Bare bytes to standard output: the smallest way to print a constant.
void write_output(const void *bytes, uint32_t length);
// With its line end, if it has one; empty at the end of the input.
Sequence *read_input_line(void);
_Noreturn void exit_program(int64_t status);

_Noreturn void panic_overflow(Site site);
_Noreturn void panic_division(Site site);
_Noreturn void panic_index(int64_t index, int64_t length, Site site);
_Noreturn void panic_shift(int64_t count, Site site);
_Noreturn void panic_text(const Sequence *text, Site site);

int64_t float_to_int(double value, Site site);

// An address outside the memory ends the program, even under a `try`.
int64_t read_memory(int64_t address, Site site);
void write_memory(int64_t address, int64_t value, Site site);
int64_t catching_read_memory(int64_t address, Site site);
void catching_write_memory(int64_t address, int64_t value, Site site);
double float_from_bits(int64_t bits);

typedef struct Link {
  struct Link *next;
  uint32_t kind;
} Link;

// A program that needs one of these two replaces it with generated code.
void finalise_cell(Cell *cell, uint32_t slot);
void run_frames(OWN Cell *frames, int64_t weight);
// Ends the program if the link is among the outer ones.
void reject_nesting(const Link *link, const Link *outer);
// Gives the weight of the guard's frames, or -1 if they may not be run again.
int64_t claim_guard(Cell *guard);
// The weight of its frames if they have not been resumed, and otherwise 0.
int64_t weigh_guard(Cell *guard);
void end_guard(Cell *guard);

// Each of these starts unwinding where the kernel without the prefix ends the program.
void catching_panic_overflow(Site site);
void catching_panic_division(Site site);
void catching_panic_index(int64_t index, int64_t length, Site site);
void catching_panic_shift(int64_t count, Site site);
void catching_panic_text(Sequence *text, Site site);

int64_t catching_float_to_int(double value, Site site);
Sequence *catching_sequence_slice(const Sequence *sequence, int64_t from, int64_t to, Site site);
Sequence *catching_sequence_repeat(const Sequence *one, int64_t count, Site site);
uint32_t catching_string_decode(const Sequence *string, int64_t offset, Site site);
Sequence *catching_string_append_fixed(OWN Sequence *string, double value, int64_t digits, Site site);
Sequence *catching_read_argument(int64_t index, Site site);
int64_t catching_read_clock(int32_t is_monotonic, Site site);
// Ends the program with the panic that it is unwinding for.
_Noreturn void report_fault(void);
