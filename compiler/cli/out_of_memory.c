// Ends a command that is refused memory. Nothing can be rendered by then, so its last words are prepared beforehand.
#include "base/out_of_memory.h"

#include <stddef.h>

#include "cli/commands.h"

static struct {
  const Host *host;
  const AffineBytes *diagnostic;
  Stream stream;
} last_words;

void affine_out_of_memory(void) {
  const Host *host = last_words.host;
  if (last_words.diagnostic) host->write(last_words.stream, *last_words.diagnostic);
  host->exit(last_words.diagnostic ? STATUS_ERRORS : complain(host, "out of memory", NULL, NULL));
  __builtin_unreachable();
}

int with_compiler(const Host *host, const char *file, bool wants_json, Task *task, const void *context) {
  last_words.host = host;
  AffineCompiler *reporter = affine_new();
  affine_report_out_of_memory(reporter, file);
  last_words.stream = wants_json ? STREAM_OUTPUT : STREAM_ERROR;
  last_words.diagnostic = affine_diagnostics(reporter, wants_json ? AFFINE_JSON : text_format(host));
  AffineCompiler *compiler = affine_new();
  int status = task(context, compiler);
  last_words.diagnostic = NULL;
  affine_free(compiler);
  affine_free(reporter);
  return status;
}
