// The AffineScript compiler as a library. It does no I/O: the host hands it sources, and takes bytes and diagnostics.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct AffineCompiler AffineCompiler;

// Valid until the compiler is next given a file or asked to compile.
typedef struct {
  const char *bytes;
  uint32_t length;
} AffineBytes;

// What to compile to. Each needs only the stages up to its own to succeed.
typedef enum {
  AFFINE_DIAGNOSTICS, // nothing: only check the program
  AFFINE_WASM,
  AFFINE_TOKENS,
  AFFINE_AST,
  AFFINE_TYPES,
  AFFINE_IR,
  AFFINE_WAT,
  AFFINE_FORMATTED, // the root file in the standard layout; it needs only to parse
  AFFINE_HTML,      // the same, highlighted, as are the next two
  AFFINE_LATEX,
  AFFINE_TERMINAL,
  AFFINE_FORMS, // a line of JSON that describes each `pub fn`, and then a command that calls one of them
} AffineTarget;

typedef enum {
  // Verifies the IR after each pass, and makes the program fail if it ends without having freed all it allocated.
  AFFINE_DEBUG = 1,
  // Builds a module that exports each `@test` function of the root file as `test.NAME`, in place of the program.
  AFFINE_TESTS = 2,
  // Makes the program report each operation, its handler and its resumptions, as lines of JSON on descriptor 3.
  AFFINE_TRACE = 4,
  // Keeps the bounds, overflow and division checks that were proved needless.
  AFFINE_KEEP_CHECKS = 8,
  // Turns the optimiser off, which also keeps every check.
  AFFINE_UNOPTIMISED = 16,
  // Records where each part of the output comes from, for affine_source_map(). The output stays the same.
  AFFINE_SOURCE_MAP = 32,
} AffineOption;

typedef enum { AFFINE_JSON, AFFINE_TEXT, AFFINE_COLOURED_TEXT } AffineFormat;

AffineCompiler *affine_new(void);
void affine_free(AffineCompiler *compiler);

// Adds or replaces a file. Both the name and the bytes are copied. Unchanged bytes keep what is cached for the file.
void affine_set_file(AffineCompiler *compiler, const char *name, const char *bytes, uint32_t length);
void affine_remove_file(AffineCompiler *compiler, const char *name);

// While compiling, `load` is called for each imported file that the compiler does not have, and may set that file.
typedef void AffineLoader(void *context, AffineCompiler *compiler, const char *name);
void affine_set_loader(AffineCompiler *compiler, AffineLoader *load, void *context);

// Compiles the program that starts in the file `root`. `options` is a set of AffineOption. True if there was no error.
bool affine_compile(AffineCompiler *compiler, const char *root, AffineTarget target, uint32_t options);

// Stands for a compilation of `root` that ended in affine_out_of_memory() of base/out_of_memory.h, and so has failed.
void affine_report_out_of_memory(AffineCompiler *compiler, const char *root);

// The results of the last compilation. The output is empty if there was an error.
const AffineBytes *affine_output(AffineCompiler *compiler);
// How many of the program's files had to be checked, since they or their imports had changed. None
// has, if only diagnostics were asked for, and the effects of an edit stayed inside one function of the root file.
uint32_t affine_files_checked(AffineCompiler *compiler);
const AffineBytes *affine_diagnostics(AffineCompiler *compiler, AffineFormat format);
// As JSON: `marks` pairs the offset of a module's byte, or the index of a listing's line, with an index in `origins`.
const AffineBytes *affine_source_map(AffineCompiler *compiler);
// As JSON: where each variable of the root file is created, borrowed, moved and dropped. It needs a compilation that
// got as far as checking, and leaves out only the functions with errors in their names or types.
const AffineBytes *affine_ownership(AffineCompiler *compiler);
// Likewise: the run-time checks in the root file, and which of them were proved needless.
const AffineBytes *affine_checks(AffineCompiler *compiler);
// As JSON: the type and the effects of the text in the file `expression`, or null after an error. It sees the items of
// `root`, and the file `variables`, which holds a list of parameters. It is a compilation, with its own diagnostics.
const AffineBytes *affine_check_fragment(AffineCompiler *compiler, const char *root, const char *variables,
                                         const char *expression);
// Without variables, also compiles to AFFINE_FORMS, of which the last takes nothing and gives the value as text.
const AffineBytes *affine_build_fragment(AffineCompiler *compiler, const char *root, const char *variables,
                                         const char *expression);

// For editors, in JSON whose shapes web/language/answers.ts gives. Each checks the program that starts in `root`, with
// its syntax errors mended where they can be, and answers about a place in `file`, counted as in diagnostics.
typedef const AffineBytes *AffineQuestion(AffineCompiler *compiler, const char *root, const char *file, uint32_t line,
                                          uint32_t column);
AffineQuestion affine_hover, affine_completions, affine_signature, affine_definition, affine_references;
AffineQuestion affine_prepare_rename;
// Turns the function type there into an enum, or the enum into a function type.
AffineQuestion affine_rewrite;
const AffineBytes *affine_rename(AffineCompiler *compiler, const char *root, const char *file, uint32_t line,
                                 uint32_t column, const char *name);
// For the errors that touch these lines. An import is looked for in every file that the compiler has been given.
const AffineBytes *affine_fixes(AffineCompiler *compiler, const char *root, const char *file, uint32_t first_line,
                                uint32_t last_line);
const AffineBytes *affine_symbols(AffineCompiler *compiler, const char *root, const char *file);
const AffineBytes *affine_hints(AffineCompiler *compiler, const char *root, const char *file);
// The files that each `use` of this one may mean, from the root file's folder. It checks nothing.
const AffineBytes *affine_imports(AffineCompiler *compiler, const char *file);
