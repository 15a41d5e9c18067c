// The functions and data that the compiler can ask the linker for. Naming them here pulls them out of the C library,
// and embed-kernels.mjs keeps only what this table reaches.
#include <math.h>

#include "std/kernels/heap.h"

// clang-format off
const void *const entry_points[] = {
    cell_new, cell_drop, cell_release, cell_release_finalising, cell_copy, check_for_leaks, free_lists, free_large_cell,
    sequence_new, sequence_reserve, sequence_concat, sequence_slice, sequence_repeat,
    string_concat, string_equal, string_compare, string_decode,
    string_append_int, string_append_float, string_append_char,
    string_append_quoted_char, string_append_quoted, string_append_reversed,
    string_search, string_append_byte, string_append_slice, string_swap_case,
    string_append_fixed, decimal_to_float,
    count_arguments, read_argument, read_clock,
    write_text, write_line, write_output, read_input_line, exit_program,
    panic_overflow, panic_division, panic_index, panic_shift, panic_text, float_to_int,
    read_memory, write_memory, catching_read_memory, catching_write_memory, float_from_bits,
    finalise_cell, run_frames, reject_nesting, claim_guard, weigh_guard, end_guard,
    catching_panic_overflow, catching_panic_division, catching_panic_index, catching_panic_shift, catching_panic_text,
    catching_float_to_int, catching_sequence_slice, catching_sequence_repeat,
    catching_string_decode, catching_string_append_fixed, catching_read_argument, catching_read_clock, report_fault,
    cbrt, pow, exp, log, log2, log10, sin, cos, tan, atan, atan2, fmod, round,
};
// clang-format on
