// The files that a file imports, for a host that cannot be called back to load them.
#include "ide/query.h"

static void append_path(Buffer *out, const Syntax *syntax, const Token *first, const Token *last) {
  buffer_byte(out, '"');
  for (const Token *name = first; name <= last; name += 2)
    buffer_format(out, "%s%s", symbol_string(syntax->symbols, name->value), name < last ? "/" : ".affine\"");
}

// `use a::b;` is the module `a/b`, or else the item `b` of `a`.
static void append_use(Buffer *out, const Syntax *syntax, const Token *first) {
  const Token *last = first;
  while ((last[1].kind == TOKEN_COLON_COLON || last[1].kind == TOKEN_DOT) && last[2].kind == TOKEN_IDENTIFIER)
    last += 2;
  buffer_string(out, vector_last(out) == '[' ? "[" : ",[");
  append_path(out, syntax, first, last);
  if (last > first) {
    buffer_byte(out, ',');
    append_path(out, syntax, first, last - 2);
  }
  buffer_byte(out, ']');
}

// A `use` that is half written already needs its file, for completion, so this reads tokens as far as they go.
const AffineBytes *affine_imports(AffineCompiler *compiler, const char *file) {
  Files *files = prepared_files(compiler);
  File *found = files_find(files, file);
  const Syntax *syntax = found ? file_tokens(files, found) : NULL;
  Buffer out = start_answer(compiler);
  buffer_byte(&out, '[');
  for (uint32_t i = 0; syntax && i < syntax->tokens.count; i++) {
    const Token *token = &syntax->tokens.items[i];
    if (token->kind == TOKEN_USE && token[1].kind == TOKEN_IDENTIFIER) append_use(&out, syntax, token + 1);
  }
  buffer_byte(&out, ']');
  return finish_answer(compiler, &out);
}
