// What the commands share.
#pragma once

#include "cli/cli.h"

void say(const Host *host, Stream stream, const char *text);
// Reports "WHAT `SUBJECT`: REASON", and gives STATUS_TROUBLE. The last two may be NULL.
int complain(const Host *host, const char *what, const char *subject, const char *reason);
// Complains, shows the usage, and gives false.
bool reject_usage(const Host *host, const char *what, const char *subject);

// The build is the output for AFFINE_FORMS.
void print_form_page(const Host *host, const char *path, AffineBytes build);
static inline AffineFormat text_format(const Host *host) {
  return host->colours_errors ? AFFINE_COLOURED_TEXT : AFFINE_TEXT;
}

// Gives the exit status of a task that has a new compiler for `file`. If memory runs out, the process ends with E0902.
typedef int Task(const void *context, AffineCompiler *compiler);
int with_compiler(const Host *host, const char *file, bool wants_json, Task *task, const void *context);

// Gives the exit status. `arguments` are those after `fmt`.
int run_format_command(const Host *host, char *const *arguments);
