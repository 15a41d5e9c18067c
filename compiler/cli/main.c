// The native host: files and streams through the C library, and Node to run programs.
#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier): POSIX asks programs to define it.

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/base.h"
#include "cli/cli.h"

static const char RUN_SCRIPT[] =
#include "generated/run_script.inc"
    ;

static const char EXPLANATIONS[] =
#include "generated/explanations.inc"
    ;

static void write_stream(Stream stream, AffineBytes bytes) {
  fwrite(bytes.bytes, 1, bytes.length, stream == STREAM_OUTPUT ? stdout : stderr);
}

static const char *read_file(const char *path, AffineBytes *bytes) {
  static char contents[MOST_BYTES_TO_READ];
  bool is_input = strcmp(path, STANDARD_INPUT) == 0;
  FILE *file = is_input ? stdin : fopen(path, "rb");
  *bytes = (AffineBytes){contents, 0};
  if (!file) return strerror(errno);
  bytes->length = (uint32_t)fread(contents, 1, sizeof contents, file);
  const char *failure = ferror(file) ? strerror(errno) : NULL;
  if (!is_input) fclose(file);
  return failure;
}

static bool write_all(FILE *file, AffineBytes bytes) {
  return fwrite(bytes.bytes, 1, bytes.length, file) == bytes.length && fflush(file) == 0;
}

// Fills a new file, which takes the old one's permissions and, where that is allowed, its owner.
static const char *write_successor(int descriptor, const struct stat *old, AffineBytes bytes) {
  FILE *file = fdopen(descriptor, "wb");
  bool is_written = file && write_all(file, bytes) &&
                    (fchown(descriptor, old->st_uid, old->st_gid) == 0 || errno == EPERM || errno == EINVAL) &&
                    fchmod(descriptor, old->st_mode & ~S_IFMT) == 0 && fsync(descriptor) == 0;
  const char *failure = is_written ? NULL : strerror(errno);
  (void)(file ? fclose(file) : close(descriptor));
  return failure;
}

static const char *rename_over(const char *path, char *template, AffineBytes bytes) {
  struct stat old;
  if (stat(path, &old) != 0 || access(path, W_OK) != 0) return strerror(errno);
  if (!S_ISREG(old.st_mode)) return "it is not a regular file";
  int descriptor = mkstemp(template);
  if (descriptor < 0) return strerror(errno);
  const char *failure = write_successor(descriptor, &old, bytes);
  if (!failure && rename(template, path) != 0) failure = strerror(errno);
  if (failure) unlink(template);
  return failure;
}

// A symbolic link stays one, and the file that it leads to is replaced.
static const char *replace_file(const char *path, AffineBytes bytes) {
  char *real_path = realpath(path, NULL);
  if (!real_path) return strerror(errno);
  Arena arena = {0};
  Buffer template = {.arena = &arena};
  buffer_format(&template, "%.*s/.affinescript-XXXXXX", (int)(strrchr(real_path, '/') - real_path), real_path);
  buffer_terminated(&template);
  const char *failure = rename_over(real_path, template.items, bytes);
  arena_free(&arena);
  free(real_path);
  return failure;
}

static const char *save_file(const char *path, AffineBytes bytes) {
  struct stat old;
  if (lstat(path, &old) == 0 && S_ISREG(old.st_mode)) return replace_file(path, bytes);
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
  bool colours_errors = isatty(STDERR_FILENO) && !(no_colour && *no_colour);
  Host host = {write_stream, read_file, save_file, replace_file, run_module, exit, colours_errors, EXPLANATIONS};
  int status = run_command_line(&host, arguments + (count > 0));
  if (fflush(stdout) == 0 && !ferror(stdout)) return status;
  perror("affinescript: cannot write the output");
  return STATUS_TROUBLE;
}
