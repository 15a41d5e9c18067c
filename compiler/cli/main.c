// The native host: files and streams through the C library, and Node to run programs.
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier): POSIX asks programs to define it.

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/base.h"
#include "cli/cli.h"

static const char RUN_SCRIPT[] =
#include "generated/run_script.inc"
    ;

static void write_stream(Stream stream, AffineBytes bytes) {
  fwrite(bytes.bytes, 1, bytes.length, stream == STREAM_OUTPUT ? stdout : stderr);
}

// Reading stops a little past the limit, which is enough for the compiler to refuse the file.
static const char *load_file(AffineCompiler *compiler, const char *path) {
  enum { MOST_READ = LIMIT_SOURCE_BYTES + 8 };
  FILE *file = fopen(path, "rb");
  if (!file) return strerror(errno);
  Arena arena = {0};
  char *bytes = arena_allocate(&arena, MOST_READ);
  size_t length = fread(bytes, 1, MOST_READ, file);
  const char *failure = ferror(file) ? strerror(errno) : NULL;
  fclose(file);
  if (!failure) affine_set_file(compiler, path, bytes, (uint32_t)length);
  arena_free(&arena);
  return failure;
}

static bool write_all(FILE *file, AffineBytes bytes) {
  return fwrite(bytes.bytes, 1, bytes.length, file) == bytes.length && fflush(file) == 0;
}

static const char *save_file(const char *path, AffineBytes bytes) {
  FILE *file = fopen(path, "wb");
  if (!file) return strerror(errno);
  const char *failure = write_all(file, bytes) ? NULL : strerror(errno);
  fclose(file);
  return failure;
}

// The module goes to Node as an open file without a name, so there is nothing to clean up however the run ends.
static const char *run_module(AffineBytes module, bool is_tests, const char *name, char *const *arguments) {
  FILE *file = tmpfile();
  if (!file || !write_all(file, module)) return strerror(errno);
  rewind(file);
  Arena arena = {0};
  Vector(const char *) command = {0};
  const char *start[] = {"node",
                         "--no-warnings",
                         "-e",
                         RUN_SCRIPT,
                         "--",
                         is_tests ? "test" : "run",
                         format_string(&arena, "%d", fileno(file)),
                         name};
  for (size_t i = 0; i < COUNT_OF(start); i++) vector_push(&arena, &command, start[i]);
  do vector_push(&arena, &command, *arguments);
  while (*arguments++);
  execvp("node", (char *const *)command.items);
  const char *failure =
      errno == ENOENT ? "this needs `node` (Node.js 20 or later), which is not on the PATH" : strerror(errno);
  arena_free(&arena);
  fclose(file);
  return failure;
}

int main(int count, char **arguments) {
  const char *no_colour = getenv("NO_COLOR");
  Host host = {write_stream, load_file, save_file, run_module, isatty(STDERR_FILENO) && !(no_colour && *no_colour)};
  int status = run_command_line(&host, arguments + (count > 0));
  if (fflush(stdout) == 0 && !ferror(stdout)) return status;
  perror("affinescript: cannot write the output");
  return STATUS_TROUBLE;
}
