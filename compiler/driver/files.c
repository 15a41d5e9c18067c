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

static void release_kept(Files *files) {
  if (files->kept && files->kept != files_find(files, files->kept->source->name)) free_file(files->kept);
  files->kept = NULL;
}

void files_free(Files *files) {
  release_kept(files);
  while (files->first) files->first = free_file(files->first);
  while (files->library) files->library = free_file(files->library);
  arena_free(&files->symbol_arena);
}

static File *find_among(File *file, const char *name) {
  while (file && strcmp(file->source->name, name) != 0) file = file->next;
  return file;
}

File *files_find(const Files *files, const char *name) { return find_among(files->first, name); }

bool files_have_revision(const Files *files, uint32_t revision) {
  const File *file = files->first;
  while (file && !(file->syntax && file->syntax->revision == revision)) file = file->next;
  return file != NULL;
}

File *files_find_library(Files *files, const char *name) {
#define STD_FILE(name, text) {name, "std/" name ".affine", text},
  static const char *const LIBRARY[][3] = {
#include "generated/std_code.inc"
  };
  for (size_t i = 0; i < COUNT_OF(LIBRARY); i++) {
    if (strcmp(LIBRARY[i][0], name) != 0) continue;
    File *known = find_among(files->library, LIBRARY[i][1]);
    return known ? known : (files->library = new_file(LIBRARY[i][1], text_of(LIBRARY[i][2]), files->library));
  }
  return NULL;
}

void files_remove(Files *files, const char *name) {
  if (files->kept && strcmp(files->kept->source->name, name) != 0) release_kept(files);
  File *file = files_find(files, name);
  File **link = &files->first;
  while (*link && *link != file) link = &(*link)->next;
  if (file) *link = file == files->kept ? file->next : free_file(file);
}

void files_set(Files *files, const char *name, Text text) {
  const File *known = files_find(files, name);
  if (known && text_equal(known->source->text, text)) return;
  files_remove(files, name);
  files->first = new_file(name, text, files->first);
}

static void start_symbols(Files *files) {
  while (files->library) files->library = free_file(files->library);
  for (File **file = &files->first; *file; file = &(*file)->next) {
    if ((*file)->syntax) renew_file(file);
  }
  arena_free(&files->symbol_arena);
  files->symbols = (Symbols){.arena = &files->symbol_arena};
  files->fresh_symbol_bytes = 0;
  intern_known_names(&files->symbols);
}

bool files_prepare(Files *files) {
  release_kept(files);
  size_t bytes = files->symbol_arena.reserved;
  if (files->fresh_symbol_bytes == 0) files->fresh_symbol_bytes = bytes;
  bool has_outgrown = bytes > SMALLEST_SYMBOLS_RENEWED && bytes > SYMBOL_GROWTH_ALLOWED * files->fresh_symbol_bytes;
  if (bytes > 0 && !has_outgrown) return false;
  start_symbols(files);
  return true;
}

Syntax *file_tokens(Files *files, File *file) {
  if (file->syntax) return file->syntax;
  file->syntax = lex_source(&file->arena, &files->symbols, file->source);
  file->syntax->revision = ++files->revisions;
  return file->syntax;
}

Syntax *file_syntax(Files *files, File *file) {
  Syntax *syntax = file_tokens(files, file);
  if (syntax->root == NO_NODE) parse_tokens(syntax);
  return syntax;
}
