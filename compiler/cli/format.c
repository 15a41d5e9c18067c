// `affinescript fmt`: formats files in place, or tells which of them would change.
#include <string.h>

#include "cli/commands.h"

typedef struct {
  const Host *host;
  const char *path;
  bool only_checks;
} Request;

static bool is_same(AffineBytes a, AffineBytes b) {
  return a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0;
}

static int deliver(const Host *host, const char *path, AffineBytes original, AffineBytes formatted, bool only_checks) {
  if (!only_checks && strcmp(path, STANDARD_INPUT) == 0) {
    host->write(STREAM_OUTPUT, formatted);
    return STATUS_SUCCESS;
  }
  if (is_same(original, formatted)) return STATUS_SUCCESS;
  if (only_checks) {
    say(host, STREAM_OUTPUT, path);
    say(host, STREAM_OUTPUT, "\n");
    return STATUS_ERRORS;
  }
  const char *failure = host->replace_file(path, formatted);
  return failure ? complain(host, "cannot write", path, failure) : STATUS_SUCCESS;
}

static int format_file(const void *context, AffineCompiler *compiler) {
  const Request *request = context;
  const Host *host = request->host;
  const char *path = request->path;
  AffineBytes original;
  const char *failure = host->read_file(path, &original);
  if (failure) return complain(host, "cannot read", path, failure);
  affine_set_file(compiler, path, original.bytes, original.length);
  if (affine_compile(compiler, path, AFFINE_FORMATTED, 0)) {
    return deliver(host, path, original, *affine_output(compiler), request->only_checks);
  }
  host->write(STREAM_ERROR, *affine_diagnostics(compiler, text_format(host)));
  return STATUS_ERRORS;
}

static bool is_check_option(const char *argument) { return strcmp(argument, "--check") == 0; }

static bool read_format_options(const Host *host, char *const *next, bool *only_checks) {
  bool has_file = false;
  for (; *next; next++) {
    if (is_check_option(*next)) {
      *only_checks = true;
    } else if (**next == '-' && strcmp(*next, STANDARD_INPUT) != 0) {
      return reject_usage(host, "unexpected argument", *next);
    } else {
      has_file = true;
    }
  }
  return has_file || reject_usage(host, "which file?", NULL);
}

// Trouble with one file does not keep the others from being formatted.
int run_format_command(const Host *host, char *const *arguments) {
  bool only_checks = false;
  if (!read_format_options(host, arguments, &only_checks)) return STATUS_TROUBLE;
  int worst = STATUS_SUCCESS;
  for (; *arguments; arguments++) {
    if (is_check_option(*arguments)) continue;
    int status = with_compiler(host, *arguments, false, format_file, &(Request){host, *arguments, only_checks});
    if (status > worst) worst = status;
  }
  return worst;
}
