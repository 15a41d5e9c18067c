// Checks the program that a question is about, finds the name at its position, and writes the parts of answers.
#include "ide/query.h"

// A position past the end of its line, or of the file, is at that end.
static uint32_t offset_of(const Source *source, Position position) {
  const char *text = source->text.bytes;
  uint32_t at = 0;
  for (uint32_t line = 1; line < position.line && at < source->text.length;) line += text[at++] == '\n';
  for (uint32_t column = 1; column < position.column && at < source->text.length && text[at] != '\n'; column++) {
    do at++;
    while (is_utf8_continuation(text[at]));
  }
  return at;
}

static Syntax *with_edits(const Query *query, Arena *arena, Syntax *syntax) {
  const Source *source = syntax->source;
  Buffer text = {.arena = arena};
  uint32_t copied = 0;
  vector_for (edit, &query->edits) {
    if (strcmp(edit->file, source->name) != 0) continue;
    buffer_bytes(&text, source->text.bytes + copied, edit->span.start - copied);
    buffer_string(&text, edit->text);
    copied = edit->span.end;
  }
  if (copied == 0 && text.count == 0) return syntax;
  buffer_bytes(&text, source->text.bytes + copied, source->text.length - copied);
  Syntax *edited = lex_source(arena, syntax->symbols, source_new(arena, source->name, buffer_text(&text)));
  parse_tokens(edited);
  return edited;
}

static Syntax *revise(void *context, Syntax *syntax) {
  Query *query = context;
  Arena *arena = start_answer(query->compiler).arena;
  bool is_asked = strcmp(syntax->source->name, query->file) == 0;
  if (is_asked) query->offset = offset_of(syntax->source, query->position);
  if (syntax->is_abandoned) return syntax;
  Syntax *prepared = is_asked && query->prepare ? query->prepare(query, syntax) : NULL;
  return prepared ? prepared : mend_brackets(arena, with_edits(query, arena, syntax));
}

bool examine(Query *query) {
  query->out.arena = &query->arena;
  query->module = NULL;
  query->mentions.count = 0;
  compile_revised(query->compiler, query->root, AFFINE_DIAGNOSTICS, (Reviser){revise, query, true});
  Program *program = query->program = checked_program(query->compiler);
  for (uint32_t i = 0; program && i < program->modules.count; i++) {
    Module *module = program->modules.items[i];
    if (module->is_library || !module->is_checked) continue;
    if (strcmp(module->syntax->source->name, query->file) == 0) query->module = module;
    find_mentions(query, module);
  }
  return query->module != NULL;
}

const AffineBytes *finish_query(Query *query) {
  Buffer answer = start_answer(query->compiler);
  buffer_string(&answer, query->out.count > 0 ? buffer_terminated(&query->out) : "null");
  arena_free(&query->arena);
  return finish_answer(query->compiler, &answer);
}

Syntax *lex_text(Query *query, const char *text) {
  return lex_source(&query->arena, query->program->symbols, source_new(&query->arena, "", text_of(text)));
}

uint32_t token_near(const Syntax *syntax, uint32_t offset) {
  uint32_t token = 0;
  while (token + 1 < syntax->tokens.count && syntax->tokens.items[token].end < offset) token++;
  return token;
}

const Mention *mention_of_token(const Query *query, const Token *token) {
  const Mention *found = NULL;
  vector_for (mention, &query->mentions) {
    if ((*mention)->token == token && (*mention)->meaning.kind != MEANS_NOTHING) found = *mention;
  }
  return found;
}

// A cursor at either end of a name is on it.
const Mention *mention_at_position(const Query *query) {
  const Syntax *syntax = query->module->syntax;
  const Token *token = &syntax->tokens.items[token_near(syntax, query->offset)];
  while (token->kind != TOKEN_IDENTIFIER && token->kind != TOKEN_END && token->end == query->offset) token++;
  return token->start <= query->offset ? mention_of_token(query, token) : NULL;
}

// Without a declaration of its own, a record's field is best shown in an alias of its record, or else in some type.
static uint32_t rank_as_declaration(const Mention *mention, const Meaning *meaning) {
  bool is_in_type = node_kind(mention->module->syntax, mention->parent) == NODE_TYPE_RECORD;
  if (mention->module == meaning->home && mention->node == meaning->declaration) return 4;
  return 1 + is_in_type + (is_in_type && mention->owner->type == meaning->whole);
}

const Mention *declaring_mention(const Query *query, const Mention *mention) {
  const Meaning *meaning = &mention->meaning;
  if (meaning->kind == MEANS_MODULE || (meaning->home && meaning->home->is_library)) return NULL;
  uint32_t best = 0;
  vector_for (other, &query->mentions) {
    uint32_t rank = (*other)->meaning.identity == meaning->identity ? rank_as_declaration(*other, meaning) : 0;
    if (rank <= best) continue;
    mention = *other;
    best = rank;
  }
  return mention;
}

// A field that is only declared in shorthand cannot be asked about there, since the variable would answer.
Span origin_of(const Query *query, const Mention *mention) {
  const Mention *declaring = declaring_mention(query, mention);
  return span_of_mention(declaring && mention_of_token(query, declaring->token) == declaring ? declaring : mention);
}

const char *path_from_root(const Query *query, const File *file) {
  const char *slash = strrchr(query->root, '/');
  size_t folder = slash ? (size_t)(slash + 1 - query->root) : 0;
  const char *name = file->source->name;
  if (strncmp(name, query->root, folder) != 0 || strcmp(name, query->file) == 0) return NULL;
  const char *end = name + folder;
  while (is_word_byte(*end) || *end == '/' || (uint8_t)*end >= 0x80) end++;
  return strcmp(end, ".affine") == 0 && !is_digit(name[folder]) ? name + folder : NULL;
}

// An insertion goes before a replacement that starts where it is.
void add_edit(Query *query, Span span, const char *text) {
  Edit edit = {format_string(&query->arena, "%s", span.source->name), span, text};
  vector_push(&query->arena, &query->edits, edit);
  Edit *place = &vector_last(&query->edits);
  for (; place > query->edits.items && place[-1].span.end > span.end; place--) *place = place[-1];
  *place = edit;
}

void append_edits(Query *query) {
  buffer_string(&query->out, "\"edits\":[");
  vector_for (edit, &query->edits) {
    open_element(&query->out);
    append_member(&query->out, "text", edit->text);
    close_with_span(&query->out, edit->span);
  }
  buffer_string(&query->out, "],");
}

void open_element(Buffer *out) { buffer_string(out, vector_last(out) == '[' ? "{" : ",{"); }

void append_member(Buffer *out, const char *key, const char *value) {
  buffer_format(out, "\"%s\":", key);
  buffer_quoted(out, text_of(value));
  buffer_byte(out, ',');
}

void close_element(Buffer *out) { vector_last(out) = '}'; }

void close_with_span(Buffer *out, Span span) {
  append_span_as_json(out, span);
  buffer_byte(out, '}');
}
