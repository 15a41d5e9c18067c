// Where a program meets its host: `extern` declarations, exported functions and tests.
#pragma once

#include "check/check.h"

// host.c. The standard library's own `extern` functions are kernels and intrinsics, not the host's.
bool is_host_function(const Definition *definition);
bool is_host_type(const Definition *definition);
// The first part of a function's type that cannot pass to and from the host, or NO_TYPE. Type parameters pass.
TypeId type_that_cannot_cross(const Program *program, TypeId function);
void report_cannot_cross(Program *program, Diagnostics *diagnostics, Span span, const Definition *context,
                         const Definition *callee, TypeId type);
// Makes an `extern type`, which has been declared as an enum, a handle.
void define_handle(Program *program, Definition *type);
// For the bodies from `first` on, once they have their types.
void check_host_calls(Program *program, uint32_t first);

// tests.c: likewise.
void check_tests(Program *program, uint32_t first);
