// The files that the host has given, each with its syntax tree once that has been asked for.
#pragma once

#include "syntax/syntax.h"

// Everything about one revision of a file lives in its arena, and goes when the file changes.
typedef struct File {
  Arena arena;
  Source *source;
  Syntax *syntax;
  struct File *next;
} File;

// A zeroed one is empty.
typedef struct {
  File *first;
  File *library; // those of its modules that have been asked for
  File *kept;    // outlives its replacement, until another file changes or files_prepare() is called
  uint32_t revisions;
  Arena symbol_arena;
  Symbols symbols;
  size_t fresh_symbol_bytes; // what the symbols took up after the first compilation that used them
} Files;

void files_free(Files *files);
void files_set(Files *files, const char *name, Text text);
void files_remove(Files *files, const char *name);
// NULL if there is no such file.
File *files_find(const Files *files, const char *name);

bool files_have_revision(const Files *files, uint32_t revision);

File *files_find_library(Files *files, const char *name);

// To be called before each compilation. True if it discarded every tree and symbol.
bool files_prepare(Files *files);
// Both are computed once for each revision.
Syntax *file_tokens(Files *files, File *file);
Syntax *file_syntax(Files *files, File *file);
