// What the language server's questions share: a checked program, a place in it, and what each name there means.
#pragma once

#include "check/checker.h"
#include "driver/queries.h"

typedef enum { MEANS_NOTHING, MEANS_VARIABLE, MEANS_GENERIC, MEANS_FIELD, MEANS_DEFINITION, MEANS_MODULE } MeaningKind;

typedef struct {
  MeaningKind kind;
  const void *identity; // the same for all mentions of one thing
  Module *home;         // where it is declared, or was looked for; of a module, itself
  NodeId declaration;   // in its home, if one node declares it
  Definition *definition;
  const Local *local; // of a variable, if its function has been checked
  TypeId whole;       // what a field or a method was looked for in
} Meaning;

// One name in the text. A shorthand field is two: the field's, and then the variable's.
typedef struct {
  Module *module;
  Definition *owner; // the innermost item around it
  NodeId node, parent;
  const Token *token;
  Meaning meaning;
} Mention;

typedef Vector(Mention *) Mentions;

typedef struct {
  const char *file;
  Span span; // its source may not last beyond the next check
  const char *text;
} Edit;

typedef struct Query {
  AffineCompiler *compiler;
  const char *root, *file;
  Position position;
  // If there is one, it picks the anchor: a token of the file that mending has to bring into the tree.
  Syntax *(*prepare)(struct Query *query, Syntax *syntax);
  Vector(Edit) edits; // to make before checking, in order within each file
  Arena arena;
  Buffer out;
  // What examine() finds:
  Program *program;
  Module *module;  // of the file; NULL if the program does not have it, or it could not be checked
  uint32_t offset; // of the position
  Token *anchor;
  Mentions mentions;
  Mentions variables; // those in scope at the anchor
} Query;

// query.c. examine() checks the program, and is false if there is nothing to tell about the file.
bool examine(Query *query);
// An empty answer is `null`.
const AffineBytes *finish_query(Query *query);
// For a text that is in no file.
Syntax *lex_text(Query *query, const char *text);
// The first token that ends at the offset or after it.
uint32_t token_near(const Syntax *syntax, uint32_t offset);
// These two give NULL unless it means something. In a shorthand field, it is the variable.
const Mention *mention_of_token(const Query *query, const Token *token);
const Mention *mention_at_position(const Query *query);
// NULL for a module, and for what the library declares.
const Mention *declaring_mention(const Query *query, const Mention *mention);
// Where to ask other programs about the same thing.
Span origin_of(const Query *query, const Mention *mention);
// NULL if the file is the one asked about, or no `use` could name it.
const char *path_from_root(const Query *query, const File *file);
void add_edit(Query *query, Span span, const char *text);
// Writes the member `edits`, and a comma.
void append_edits(Query *query);
// Writes `{`, after a comma unless this is the first element of a list.
void open_element(Buffer *out);
// Writes `"key":"value",`.
void append_member(Buffer *out, const char *key, const char *value);
// Writes `}` in place of the comma after the last member.
void close_element(Buffer *out);
// Writes the member `span`, and `}`.
void close_with_span(Buffer *out, Span span);

static inline Span span_of_mention(const Mention *mention) {
  return token_span(mention->module->syntax, mention->token);
}
static inline bool is_shorthand(const Syntax *syntax, NodeId field) {
  return node_kind(syntax, field) == NODE_FIELD && node_token(syntax, field)[1].kind != TOKEN_COLON &&
         node_token(syntax, field) == node_token(syntax, node_child(syntax, field, 0));
}

static inline Span empty_span_at(const Syntax *syntax, uint32_t offset) {
  return (Span){syntax->source, offset, offset};
}

// mend.c. The tokens that these add take up no text, so every span still holds.
// Closes the brackets of broken statements and items. It gives the same tree if there are none.
Syntax *mend_brackets(Arena *arena, Syntax *syntax);
// Also finishes the half-written construct around a token, which becomes the anchor. With `is_new`, the anchor is
// instead a name at the query's offset, put before that token.
Syntax *mend_around(Query *query, Syntax *syntax, uint32_t token, bool is_new);

// mentions.c
void find_mentions(Query *query, Module *module);

// meanings.c
NodeId child_named(const Syntax *syntax, NodeId list, Symbol name);
Meaning meaning_of_definition(const Program *program, Definition *definition);
Meaning meaning_of_module(Module *module);
Meaning meaning_of_field(Program *program, TypeId whole, Symbol name);
Meaning meaning_of_import(Checker *c, Module *from, Symbol name);
// A type, a trait, an effect or a module. The qualifier may be NO_NODE.
Meaning meaning_of_type_name(Checker *c, NodeId qualifier, Symbol name);
// For a name that the checker has not reached.
Meaning guess_meaning(Checker *c, Symbol name);

// fix_imports.c
uint32_t place_of_import(const Syntax *syntax);
// Of the module at this path, or with a name of that item of it.
const char *import_of(Query *query, const char *path, const char *name);
// Imports what the names in this pattern or effect need.
void import_names_in(Query *query, const char *text, Namespace namespace);
void offer_imports(Query *query, const Diagnostic *error);

// fix_arms.c
void offer_missing_arms(Query *query, const Finding *finding);

// fixes.c: writes the edits so far as one fix, and starts another.
void append_fix(Query *query, const Diagnostic *error, const char *title);
// That of the file's first line.
const char *line_end_of(const Syntax *syntax);
// A line end, and the indentation of the token's line.
const char *line_start_before(Query *query, const Token *token);

// comments.c: each gives "" if there is none.
const char *comment_of_module(Arena *arena, const Module *module);
const char *comment_of_node(Arena *arena, const Module *module, NodeId node);

// describe.c
const char *text_of_tokens(Arena *arena, const Syntax *syntax, uint32_t first, uint32_t end);
const char *text_of_node(Arena *arena, const Syntax *syntax, NodeId node);
// The context may be NULL.
const char *text_of_type(Query *query, const Definition *context, TypeId type);
const char *type_of_local(Query *query, const Definition *owner, const Local *local);
// NULL if the function writes its row, or its effects are not known or have no names.
const char *inferred_row(Query *query, const Definition *function);
// The token after a function's result type, or after its parameters if it has none.
uint32_t place_of_row(const Definition *function);
// The first token of an item after its attributes and its `pub`.
uint32_t start_of_item(const Syntax *syntax, NodeId item);
// Writes the members `name`, `kind`, `signature` and `documentation`, and a comma.
void append_description(Query *query, const Definition *owner, Symbol name, const Meaning *meaning);
