// What the questions in ide/ need of the last compilation.
#pragma once

#include "check/check.h"
#include "driver/affinescript.h"

// NULL unless it got as far as checking, and no file has changed since.
Program *checked_program(AffineCompiler *compiler);

// An answer lasts until the next one, or the next compilation.
Buffer start_answer(AffineCompiler *compiler);
const AffineBytes *finish_answer(AffineCompiler *compiler, Buffer *answer);
