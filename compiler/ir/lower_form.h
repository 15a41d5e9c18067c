// What the two halves of a build with forms share. Each describes a type in JSON as it makes the code for it, so the
// description cannot disagree with the code. web/forms.ts gives the shapes.
#pragma once

#include "ir/lower.h"

typedef struct {
  TypeId type; // with its refinements
  IrFunction *function;
} FormReader;

typedef struct {
  Lowerer *l;
  Buffer *out;
  const Definition *function; // whose arguments start the stack
  Vector(FormReader) readers; // one for each struct and enum, since those may contain themselves
} Forms;

// Calls one of the helpers at the end of the library's `system` module, with so many values from the top of the stack.
static inline void call_form_helper(Lowerer *l, const char *name, uint32_t count) {
  call_library(l, "system", name, NO_TYPE, height(l) - count, false);
}

// derive_read.c
Value read_number(Lowerer *l);
// Opens an object, and writes its members `name` and `type`, and a comma.
void open_description(Forms *forms, Symbol name, TypeId type);
// Closes a list whose elements each end in a comma.
void close_list(Buffer *out);
// Pushes a value from the input, and describes it as an element of a list.
void read_value(Forms *forms, Symbol name, TypeId type);
// Builds every reader that has been asked for, and describes each as an element of a list.
void build_readers(Forms *forms);
