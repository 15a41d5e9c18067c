// The host of the npm package's command line. Each of its functions is one of web/commands/compiled.ts.
#include <stdlib.h>

#include "cli/cli.h"

#ifdef __wasm__
#define FROM_NODE(name) __attribute__((import_module("host"), import_name(#name))) name
#else
#define FROM_NODE(name) name
#endif

// Those that can fail give NULL, or else the reason.
void FROM_NODE(host_write)(Stream stream, const char *bytes, uint32_t length);
const char *FROM_NODE(host_read)(const char *path, char *space, uint32_t size, uint32_t *length);
const char *FROM_NODE(host_save)(const char *path, const char *bytes, uint32_t length);
const char *FROM_NODE(host_replace)(const char *path, const char *bytes, uint32_t length);
const char *FROM_NODE(host_run)(const char *bytes, uint32_t length, bool is_tests, const char *name,
                                char *const *arguments);
void FROM_NODE(host_exit)(int status);

static void write_stream(Stream stream, AffineBytes bytes) { host_write(stream, bytes.bytes, bytes.length); }

static const char *read_file(const char *path, AffineBytes *bytes) {
  // As an array, this would not fit the memory that the module starts with.
  static char *contents;
  if (!contents) contents = malloc(MOST_BYTES_TO_READ);
  *bytes = (AffineBytes){contents, 0};
  return contents ? host_read(path, contents, MOST_BYTES_TO_READ, &bytes->length) : "out of memory";
}

static const char *save_file(const char *path, AffineBytes bytes) { return host_save(path, bytes.bytes, bytes.length); }

static const char *replace_file(const char *path, AffineBytes bytes) {
  return host_replace(path, bytes.bytes, bytes.length);
}

static const char *run_module(AffineBytes module, bool is_tests, const char *name, char *const *arguments) {
  return host_run(module.bytes, module.length, is_tests, name, arguments);
}

int command_line(char *const *arguments, bool colours_errors, const char *explanations) {
  Host host = {write_stream, read_file, save_file, replace_file, run_module, host_exit, colours_errors, explanations};
  return run_command_line(&host, arguments);
}
