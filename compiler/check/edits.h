// An edit inside one function of the root file is checked without the rest of the file. The function's new text is
// grafted onto the end of the tree that was checked, so spans are in that tree's terms until they are handed out.
#pragma once

#include "check/checker.h"

// A function that has been replaced: where it stood in the text that was checked, and where its graft is.
typedef struct {
  const Definition *function;
  Span original, graft;
} Patch;

typedef struct Edits {
  Buffer text; // of the file, with all the patches
  Vector(Patch) patches;
} Edits;

// recheck.c: gives the function this item's body. False if the rest of the program may now have other diagnostics.
bool recheck_function(Program *program, Definition *function, NodeId item);
bool may_recheck(const Program *program, const Definition *function);

// program.c
void start_check(Program *program);
void check_bodies_from(Program *program, Module *module, uint32_t first_body);
