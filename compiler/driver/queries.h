// What the questions in ide/ need of the last compilation.
#pragma once

#include "check/check.h"
#include "driver/affinescript.h"
#include "driver/files.h"

// Puts other trees in the place of the files' own, for one compilation. They belong in the arena of start_answer().
typedef struct {
  Syntax *(*revise)(void *context, Syntax *syntax);
  void *context;
  bool keeps_findings;
} Reviser;

bool compile_revised(AffineCompiler *compiler, const char *root, AffineTarget target, Reviser reviser);
// Ends the last compilation, so that files can be parsed without starting another.
Files *prepared_files(AffineCompiler *compiler);
Files *current_files(AffineCompiler *compiler);
Diagnostics *last_diagnostics(AffineCompiler *compiler);

// NULL unless it got as far as checking, and no file has changed since.
Program *checked_program(AffineCompiler *compiler);

// An answer lasts until the next one, or the next compilation.
Buffer start_answer(AffineCompiler *compiler);
const AffineBytes *finish_answer(AffineCompiler *compiler, Buffer *answer);
