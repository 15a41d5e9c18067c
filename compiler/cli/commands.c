// Reads the arguments, and carries out the command.
#include "cli/commands.h"

#include <string.h>

static const char USAGE[] =
    "usage: affinescript check FILE [--json]\n"
    "       affinescript build FILE -o OUT.wasm [OPTIONS]\n"
    "       affinescript run FILE [OPTIONS] [-- ARGUMENTS]\n"
    "       affinescript test FILE [OPTIONS]\n"
    "       affinescript fmt [--check] FILE...\n"
    "       affinescript emit tokens|ast|types|ownership|checks|ir|wat FILE [OPTIONS]\n"
    "       affinescript emit formatted|html|latex|terminal FILE\n"
    "       affinescript emit ui FILE > PAGE.html\n"
    "       affinescript explain CODE\n"
    "       affinescript docs FILE.md... [--strict] [--time-limit SECONDS]\n"
    "       affinescript serve [--port NUMBER]\n"
    "       affinescript lsp\n"
    "\n"
    "The last three are only in the npm package.\n"
    "\n"
    "--json         prints the diagnostics as JSON, on standard output\n"
    "--debug        verifies the compiler's passes, and makes the program check itself for leaks\n"
    "--trace        makes the program report each effect operation, on standard error\n"
    "--keep-checks  keeps the run-time checks that were proved needless\n"
    "-O0            turns the optimiser off\n";

typedef enum { COMMAND_CHECK, COMMAND_BUILD, COMMAND_RUN, COMMAND_TEST, COMMAND_EMIT, COMMAND_COUNT } Command;

typedef struct {
  const Host *host;
  Command command;
  AffineTarget target;
  const char *file, *output;
  char *const *program_arguments;
  uint32_t options;
  bool wants_json;
  const AffineBytes *(*question)(AffineCompiler *); // whose answer is to be printed
} Invocation;

void say(const Host *host, Stream stream, const char *text) {
  host->write(stream, (AffineBytes){text, (uint32_t)strlen(text)});
}

int complain(const Host *host, const char *what, const char *subject, const char *reason) {
  const char *parts[] = {
      "affinescript: ", what, subject ? " `" : NULL, subject, subject ? "`" : NULL, reason ? ": " : NULL, reason, "\n"};
  for (size_t i = 0; i < sizeof parts / sizeof parts[0]; i++) {
    if (parts[i]) say(host, STREAM_ERROR, parts[i]);
  }
  return STATUS_TROUBLE;
}

bool reject_usage(const Host *host, const char *what, const char *subject) {
  complain(host, what, subject, NULL);
  say(host, STREAM_ERROR, USAGE);
  return false;
}

// The length of the list if the word is not in it.
static uint32_t index_in(const char *const *list, const char *word) {
  uint32_t index = 0;
  while (list[index] && (!word || strcmp(list[index], word) != 0)) index++;
  return index;
}

// 0 if there is none.
static uint32_t option_named(const char *word) {
  static const char *const NAMES[] = {"--debug", "--trace", "--keep-checks", "-O0", NULL};
  static const uint32_t OPTIONS[] = {AFFINE_DEBUG, AFFINE_TRACE, AFFINE_KEEP_CHECKS, AFFINE_UNOPTIMISED, 0};
  return OPTIONS[index_in(NAMES, word)];
}

// An import may be overwritten as easily as the file itself, and under any spelling of its path.
static bool may_be_source(const Invocation *invocation, const char *path) {
  const char *extension = strrchr(path, '.');
  return strcmp(path, invocation->file) == 0 || (extension && strcmp(extension, ".affine") == 0);
}

static bool read_options(Invocation *invocation, char *const *next) {
  Command command = invocation->command;
  for (; *next && !(command == COMMAND_RUN && strcmp(*next, "--") == 0); next++) {
    if (strcmp(*next, "--json") == 0 && command == COMMAND_CHECK) {
      invocation->wants_json = true;
    } else if (option_named(*next) && command != COMMAND_CHECK) {
      invocation->options |= option_named(*next);
    } else if (strcmp(*next, "-o") == 0 && command == COMMAND_BUILD) {
      if (!next[1]) break;
      invocation->output = *++next;
    } else if (**next == '-' || invocation->file) {
      return reject_usage(invocation->host, "unexpected argument", *next);
    } else {
      invocation->file = *next;
    }
  }
  invocation->program_arguments = *next ? next + 1 : next;
  if (!invocation->file) return reject_usage(invocation->host, "which file?", NULL);
  if (invocation->output && may_be_source(invocation, invocation->output))
    return reject_usage(invocation->host, "a module must not be written to the source file", invocation->output);
  return command != COMMAND_BUILD || invocation->output ||
         reject_usage(invocation->host, "say where to write the module, with", "-o OUT.wasm");
}

static bool read_arguments(Invocation *invocation, char *const *next) {
  static const char *const COMMANDS[] = {"check", "build", "run", "test", "emit", NULL};
  static const char *const STAGES[] = {"tokens", "ast",   "types",    "ir", "wat", "formatted",
                                       "html",   "latex", "terminal", "ui", NULL};
  static const char *const SUBJECTS[] = {"ownership", "checks", NULL};
  static const AffineBytes *(*const QUESTIONS[])(AffineCompiler *) = {affine_ownership, affine_checks, NULL};
  invocation->command = index_in(COMMANDS, *next);
  if (invocation->command == COMMAND_COUNT)
    return reject_usage(invocation->host, *next ? "unknown command" : "which command?", *next);
  invocation->target = invocation->command == COMMAND_CHECK ? AFFINE_DIAGNOSTICS : AFFINE_WASM;
  if (invocation->command == COMMAND_TEST) invocation->options |= AFFINE_TESTS;
  if (invocation->command == COMMAND_EMIT) invocation->question = QUESTIONS[index_in(SUBJECTS, next[1])];
  if (invocation->question) {
    invocation->target = AFFINE_DIAGNOSTICS;
    next++;
  } else if (invocation->command == COMMAND_EMIT) {
    invocation->target = AFFINE_TOKENS + index_in(STAGES, *++next);
    if (invocation->target > AFFINE_FORMS)
      return reject_usage(invocation->host, *next ? "unknown stage" : "which stage?", *next);
  }
  return read_options(invocation, next + 1);
}

// The first error's code is read from the JSON, where no text of the user's can look like one.
static void point_to_explanation(const Host *host, AffineCompiler *compiler) {
  static const char BEFORE[] = "\"code\":\"E";
  enum { BEFORE_LENGTH = sizeof BEFORE - 1, DIGITS = 4 };
  AffineBytes json = *affine_diagnostics(compiler, AFFINE_JSON);
  for (uint32_t offset = 0; offset + BEFORE_LENGTH + DIGITS < json.length; offset++) {
    const char *next = (const char *)json.bytes + offset;
    if (memcmp(next, BEFORE, BEFORE_LENGTH) != 0) continue;
    say(host, STREAM_ERROR, "For an explanation with an example, run `affinescript explain E");
    host->write(STREAM_ERROR, (AffineBytes){next + BEFORE_LENGTH, DIGITS});
    say(host, STREAM_ERROR, "`.\n");
    return;
  }
}

static void show_diagnostics(const Invocation *invocation, AffineCompiler *compiler) {
  const Host *host = invocation->host;
  AffineFormat format = invocation->wants_json ? AFFINE_JSON : text_format(host);
  host->write(invocation->wants_json ? STREAM_OUTPUT : STREAM_ERROR, *affine_diagnostics(compiler, format));
  if (!invocation->wants_json) point_to_explanation(host, compiler);
}

static const char *load_file(const Host *host, AffineCompiler *compiler, const char *path) {
  AffineBytes bytes;
  const char *failure = host->read_file(path, &bytes);
  if (!failure) affine_set_file(compiler, path, bytes.bytes, bytes.length);
  return failure;
}

// A file that cannot be read is one that is not there, and the compiler says so where it is imported.
static void load_import(void *host, AffineCompiler *compiler, const char *name) { load_file(host, compiler, name); }

static int carry_out(const void *context, AffineCompiler *compiler) {
  const Invocation *invocation = context;
  const Host *host = invocation->host;
  const char *failure = load_file(host, compiler, invocation->file);
  if (failure) return complain(host, "cannot read", invocation->file, failure);
  affine_set_loader(compiler, load_import, (void *)host);
  bool has_succeeded = affine_compile(compiler, invocation->file, invocation->target, invocation->options);
  show_diagnostics(invocation, compiler);
  if (invocation->question) host->write(STREAM_OUTPUT, *invocation->question(compiler));
  if (!has_succeeded) return STATUS_ERRORS;
  AffineBytes output = *affine_output(compiler);
  if (invocation->command == COMMAND_RUN || invocation->command == COMMAND_TEST) {
    return complain(
        host, "cannot run", invocation->file,
        host->run_module(output, invocation->command == COMMAND_TEST, invocation->file, invocation->program_arguments));
  }
  if (invocation->target == AFFINE_FORMS)
    print_form_page(host, invocation->file, output);
  else if (invocation->command == COMMAND_EMIT)
    host->write(STREAM_OUTPUT, output);
  failure = invocation->command == COMMAND_BUILD ? host->save_file(invocation->output, output) : NULL;
  return failure ? complain(host, "cannot write", invocation->output, failure) : STATUS_SUCCESS;
}

static int explain(const Host *host, char *const *next) {
  if (!next[0] || next[1]) {
    reject_usage(host, next[0] ? "unexpected argument" : "which code?", next[0] ? next[1] : NULL);
    return STATUS_TROUBLE;
  }
  if (print_explanation(host, *next)) return STATUS_SUCCESS;
  return complain(host, "there is no code", *next, "codes look like `E0301` or `W0001`");
}

int run_command_line(const Host *host, char *const *arguments) {
  static const char *const HELP[] = {"help", "--help", "-h", NULL};
  static const char *const IN_NPM_BIN[] = {"lsp", "docs", "serve", NULL};
  if (HELP[index_in(HELP, *arguments)]) {
    say(host, STREAM_OUTPUT, USAGE);
    return STATUS_SUCCESS;
  }
  if (IN_NPM_BIN[index_in(IN_NPM_BIN, *arguments)])
    return complain(host, "this build has no", *arguments,
                    "it needs JavaScript libraries, and is in the `affinescript` command of the npm package");
  if (*arguments && strcmp(*arguments, "fmt") == 0) return run_format_command(host, arguments + 1);
  if (*arguments && strcmp(*arguments, "explain") == 0) return explain(host, arguments + 1);
  Invocation invocation = {.host = host};
  if (!read_arguments(&invocation, arguments)) return STATUS_TROUBLE;
  return with_compiler(host, invocation.file, invocation.wants_json, carry_out, &invocation);
}
