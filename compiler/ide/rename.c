// Renaming within one program. Rather than foresee every clash and capture, it checks the renamed program, which must
// have no more errors, and whose names must pair up as they did before.
#include "ide/query.h"

// A name that this file gives to an import with `as` is its own to change, whatever it stands for.
static bool is_alias(const Query *query, const Mention *asked) {
  vector_for (entry, &query->mentions) {
    const Mention *mention = *entry;
    if (mention->module == asked->module && mention->meaning.identity == asked->meaning.identity &&
        mention->token->value == asked->token->value &&
        node_kind(mention->module->syntax, mention->parent) == NODE_USE && mention->token[-1].kind == TOKEN_AS)
      return true;
  }
  return false;
}

static bool has_fixed_meaning(Symbol name, MeaningKind kind) {
  return name == WORD_SELF || name == WORD_SELF_TYPE || name == WORD_UNDERSCORE ||
         (name == WORD_MAIN && kind == MEANS_DEFINITION);
}

// NULL if there is none. Each is a format that takes the name.
static const char *find_obstacle(const Query *query, const Mention *asked) {
  const Meaning *meaning = &asked->meaning;
  if (is_alias(query, asked)) return NULL;
  if (meaning->home && meaning->home->is_library) return "`%s` belongs to the standard library";
  if (meaning->kind == MEANS_MODULE) return "`%s` is a module, and is named after its file";
  if (meaning->definition && meaning->definition->is_from_host) return "the host knows `%s` by this name";
  return has_fixed_meaning(asked->token->value, meaning->kind) ? "`%s` has a fixed meaning" : NULL;
}

static void refuse(Query *query, const char *format, const char *name) {
  query->out.count = 0;
  buffer_byte(&query->out, '{');
  append_member(&query->out, "refusal", format_string(&query->arena, format, name));
  close_element(&query->out);
}

// NULL if there is no name there, or it has been refused.
static const Mention *find_renamed(Query *query) {
  const Mention *asked = examine(query) ? mention_at_position(query) : NULL;
  const char *obstacle = asked ? find_obstacle(query, asked) : NULL;
  if (obstacle) refuse(query, obstacle, name_of(query->program, asked->token->value));
  return obstacle ? NULL : asked;
}

static bool is_valid_name(Query *query, const char *name, MeaningKind kind) {
  const Token *token = lex_text(query, name)->tokens.items;
  return token->kind == TOKEN_IDENTIFIER && token->end - token->start == strlen(name) &&
         !has_fixed_meaning(token->value, kind);
}

// A shorthand field is written out, so that its other half keeps its name.
static void edit_mention(Query *query, const Mention *mention, const char *name) {
  const Syntax *syntax = mention->module->syntax;
  bool is_field = is_shorthand(syntax, mention->node);
  Span span = span_of_mention(mention);
  if (is_field || is_shorthand(syntax, mention->parent)) {
    const char *old = name_of(query->program, mention->token->value);
    span.start = node_span(syntax, is_field ? mention->node : mention->parent).start;
    name = format_string(&query->arena, "%s: %.*s%s", is_field ? name : old, (int)(mention->token->start - span.start),
                         span_text(span).bytes, is_field ? old : name);
  }
  add_edit(query, span, name);
}

// After a dot in code with an error, nothing tells whether the name is this one.
static bool may_be_missed(const Mention *mention, const Mention *asked) {
  bool is_member = asked->meaning.kind == MEANS_FIELD || asked->meaning.kind == MEANS_DEFINITION;
  return is_member && mention->meaning.kind == MEANS_NOTHING &&
         mention->token > mention->module->syntax->tokens.items &&
         (mention->token[-1].kind == TOKEN_DOT || mention->token[-1].kind == TOKEN_COLON_COLON);
}

// Gives the first mention that is in doubt, or NULL.
static const Mention *edit_mentions(Query *query, const Mention *asked, const Module *only, const char *name) {
  vector_for (entry, &query->mentions) {
    const Mention *mention = *entry;
    if (mention->token->value != asked->token->value || (only && mention->module != only)) continue;
    if (may_be_missed(mention, asked)) return mention;
    if (mention->meaning.identity == asked->meaning.identity) edit_mention(query, mention, name);
  }
  return NULL;
}

// A hash of which mentions mean the same. Two records may come to share a field's name, so long as none loses a field.
static uint64_t hash_meanings(Query *query) {
  Map numbers = {0};
  uint64_t hash = 0;
  vector_for (mention, &query->mentions) {
    const Meaning *meaning = &(*mention)->meaning;
    bool is_structural = meaning->kind == MEANS_FIELD && !meaning->home;
    uint32_t *number = map_slot(&query->arena, &numbers, is_structural ? 0 : (uintptr_t)meaning->identity);
    if (*number == 0) *number = numbers.count;
    hash =
        hash_step(hash, pair_key(*number, is_structural ? type_at(&query->program->types, meaning->whole)->count : 0));
  }
  return hash;
}

static const Diagnostic *first_new_error(const Diagnostics *diagnostics, const uint32_t *counts_before) {
  uint32_t counts[ERROR_INTERNAL + 1] = {0};
  vector_for (entry, &diagnostics->all) {
    if (is_error(*entry) && ++counts[(*entry)->code] > counts_before[(*entry)->code]) return *entry;
  }
  return NULL;
}

static void verify_edits(Query *query, const char *name) {
  uint32_t counts[ERROR_INTERNAL + 1] = {0};
  vector_for (entry, &last_diagnostics(query->compiler)->all) {
    if (is_error(*entry)) counts[(*entry)->code]++;
  }
  uint64_t before = hash_meanings(query);
  examine(query);
  const Diagnostic *error = first_new_error(last_diagnostics(query->compiler), counts);
  if (error)
    refuse(query, "that name would cause an error: %s", error->message);
  else if (hash_meanings(query) != before)
    refuse(query, "`%s` would hide another name, or be hidden by one", name);
}

static void rename_mention(Query *query, const Mention *asked, const char *name) {
  bool is_local = is_alias(query, asked);
  const Mention *doubtful = edit_mentions(query, asked, is_local ? asked->module : NULL, name);
  if (doubtful) {
    Source *source = doubtful->module->syntax->source;
    uint32_t line = source_position(source, doubtful->token->start).line;
    refuse(query, "an error at %s hides what the same name means there",
           format_string(&query->arena, "%s:%u", doubtful->module->path, line));
    return;
  }
  buffer_byte(&query->out, '{');
  append_edits(query);
  close_with_span(&query->out, is_local ? span_of_mention(asked) : origin_of(query, asked));
  verify_edits(query, name);
}

const AffineBytes *affine_prepare_rename(AffineCompiler *compiler, const char *root, const char *file, uint32_t line,
                                         uint32_t column) {
  Query query = {.compiler = compiler, .root = root, .file = file, .position = {line, column}};
  const Mention *asked = find_renamed(&query);
  if (asked) {
    buffer_byte(&query.out, '{');
    close_with_span(&query.out, span_of_mention(asked));
  }
  return finish_query(&query);
}

const AffineBytes *affine_rename(AffineCompiler *compiler, const char *root, const char *file, uint32_t line,
                                 uint32_t column, const char *name) {
  Query query = {.compiler = compiler, .root = root, .file = file, .position = {line, column}};
  const Mention *asked = find_renamed(&query);
  if (asked && !is_valid_name(&query, name, asked->meaning.kind))
    refuse(&query, "`%s` cannot be a name", name);
  else if (asked)
    rename_mention(&query, asked, name);
  return finish_query(&query);
}
