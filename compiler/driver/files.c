#include "driver/files.h"

// Symbols outlive the revisions that brought them. Once they have grown this many times over, all are made afresh.
enum { SYMBOL_GROWTH_ALLOWED = 3, SMALLEST_SYMBOLS_RENEWED = 1024 * 1024 };

// The file itself is the first thing in its own arena.
static File *new_file(const char *name, Text text, File *next) {
  Arena arena = {0};
  File *file = arena_new(&arena, File);
  *file = (File){.arena = arena, .next = next};
  file->source = source_new(&file->arena, name, text);
  return file;
}

// Gives the next file.
static File *free_file(File *file) {
  File gone = *file;
  arena_free(&gone.arena);
  return gone.next;
}

static void renew_file(File **file) {
  File *old = *file;
  *file = new_file(old->source->name, old->source->text, old->next);
  free_file(old);
}

void files_free(Files *files) {
  while (files->first) files->first = free_file(files->first);
  if (files->prelude) free_file(files->prelude);
  arena_free(&files->symbol_arena);
}

File *files_find(const Files *files, const char *name) {
  File *file = files->first;
  while (file && strcmp(file->source->name, name) != 0) file = file->next;
  return file;
}

void files_remove(Files *files, const char *name) {
  File *file = files_find(files, name);
  File **link = &files->first;
  while (*link && *link != file) link = &(*link)->next;
  if (file) *link = free_file(file);
}

void files_set(Files *files, const char *name, Text text) {
  const File *known = files_find(files, name);
  if (known && text_equal(known->source->text, text)) return;
  files_remove(files, name);
  files->first = new_file(name, text, files->first);
}

static void start_symbols(Files *files) {
#define STD_FILE(name, text) {name ".affine", text},
  static const char *const LIBRARY[][2] = {
#include "generated/std.inc"
  };
  if (files->prelude) free_file(files->prelude);
  files->prelude = new_file(LIBRARY[0][0], text_of(LIBRARY[0][1]), NULL);
  for (File **file = &files->first; *file; file = &(*file)->next) {
    if ((*file)->syntax) renew_file(file);
  }
  arena_free(&files->symbol_arena);
  files->symbols = (Symbols){.arena = &files->symbol_arena};
  files->fresh_symbol_bytes = 0;
  intern_known_names(&files->symbols);
}

void files_prepare(Files *files) {
  size_t bytes = files->symbol_arena.reserved;
  if (files->fresh_symbol_bytes == 0) files->fresh_symbol_bytes = bytes;
  bool has_outgrown = bytes > SMALLEST_SYMBOLS_RENEWED && bytes > SYMBOL_GROWTH_ALLOWED * files->fresh_symbol_bytes;
  if (!files->prelude || has_outgrown) start_symbols(files);
}

Syntax *file_tokens(Files *files, File *file) {
  if (!file->syntax) file->syntax = lex_source(&file->arena, &files->symbols, file->source);
  return file->syntax;
}

Syntax *file_syntax(Files *files, File *file) {
  Syntax *syntax = file_tokens(files, file);
  if (syntax->root == NO_NODE) parse_tokens(syntax);
  return syntax;
}
