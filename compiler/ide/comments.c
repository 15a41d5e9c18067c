// Finds the comments that document a declaration or a module.
#include "ide/query.h"

// A part of a file that holds only comments and white space.
typedef struct {
  const char *text; // of the whole file
  uint32_t start, end;
} Gap;

// The run of comment lines that ends the gap. For a module, it is the run that starts it.
static const char *comment_in(Arena *arena, Gap gap, bool is_of_module) {
  const char *text = gap.text;
  uint32_t marks = is_of_module ? 2 : 3;
  Buffer out = {.arena = arena};
  for (uint32_t at = gap.start, end; at < gap.end; at = end + 1) {
    bool starts_line = at == 0 || text[at - 1] == '\n';
    while (text[at] == ' ' || text[at] == '\t') at++;
    for (end = at; end < gap.end && text[end] != '\n';) end++;
    uint32_t slashes = 0;
    while (at + slashes < end && text[at + slashes] == '/') slashes++;
    if (slashes != marks || !starts_line) {
      if (is_of_module || end == gap.end) break;
      out.count = 0;
      continue;
    }
    at += marks + (text[at + marks] == ' ');
    if (out.count > 0) buffer_byte(&out, '\n');
    buffer_bytes(&out, text + at, end - at - (text[end - 1] == '\r'));
  }
  return buffer_terminated(&out);
}

// The compiler holds the library without its comments, which only editors need. These texts have them on the same
// lines.
static const char *comments_of_library(const char *file) {
#define STD_FILE(name, text) {"std/" name ".affine", text},
  static const char *const COMMENTS[][2] = {
#include "generated/std_documentation.inc"
  };
  size_t i = 0;
  while (strcmp(COMMENTS[i][0], file) != 0) i++;
  return COMMENTS[i][1];
}

static uint32_t start_of_line(const char *text, uint32_t line) {
  const char *start = text;
  while (--line > 0) start = strchr(start, '\n') + 1;
  return (uint32_t)(start - text);
}

static Gap gap_before(const Module *module, const Token *token) {
  Source *source = module->syntax->source;
  Gap gap = {source->text.bytes, token > module->syntax->tokens.items ? token[-1].end : 0, token->start};
  if (!module->is_library) return gap;
  const char *text = comments_of_library(source->name);
  return (Gap){text, start_of_line(text, source_position(source, gap.start).line),
               start_of_line(text, source_position(source, gap.end).line)};
}

const char *comment_of_module(Arena *arena, const Module *module) {
  return comment_in(arena, gap_before(module, module->syntax->tokens.items), true);
}

// The comment of a variable stands before its `let`, and that of a constructor may stand before its `|`.
const char *comment_of_node(Arena *arena, const Module *module, NodeId node) {
  if (node == NO_NODE) return "";
  const Syntax *syntax = module->syntax;
  const Token *token = &syntax->tokens.items[node_at(syntax, node)->first_token];
  while (!token->starts_line && token > syntax->tokens.items &&
         (token[-1].kind == TOKEN_BAR || token[-1].kind == TOKEN_LET || token[-1].kind == TOKEN_MUT))
    token--;
  return comment_in(arena, gap_before(module, token), false);
}
