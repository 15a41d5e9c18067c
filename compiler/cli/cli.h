// The command line, written once over whatever host it runs on.
#pragma once

#include "base/limits.h"
#include "driver/affinescript.h"

typedef enum { STREAM_OUTPUT = 1, STREAM_ERROR = 2 } Stream;

enum { STATUS_SUCCESS = 0, STATUS_ERRORS = 1, STATUS_TROUBLE = 2 };

// Reading stops a little past the limit, which is enough for the compiler to refuse the file.
enum { MOST_BYTES_TO_READ = LIMIT_SOURCE_BYTES + 8 };

// The path for which `read_file` reads the standard input.
#define STANDARD_INPUT "-"

// The functions that can fail give NULL, or else the reason.
typedef struct {
  void (*write)(Stream stream, AffineBytes bytes);
  // The bytes last until the next file is read.
  const char *(*read_file)(const char *path, AffineBytes *bytes);
  // A regular file that is there already is replaced, as below. A device, a pipe or a link is written through.
  const char *(*save_file)(const char *path, AffineBytes bytes);
  // Whatever goes wrong, the file is left with either its old bytes or all of the new ones.
  const char *(*replace_file)(const char *path, AffineBytes bytes);
  // Hands the process over to a WASI command, or to the tests of a test build, and so returns only if it cannot.
  // `arguments` ends with NULL.
  const char *(*run_module)(AffineBytes module, bool is_tests, const char *name, char *const *arguments);
  void (*exit)(int status); // does not return
  bool colours_errors;
  const char *explanations; // the text of docs/errors.md
} Host;

// False if there is no such code.
bool print_explanation(const Host *host, const char *code);

// Gives the exit status. `arguments` is without the program's name, and ends with NULL.
int run_command_line(const Host *host, char *const *arguments);
