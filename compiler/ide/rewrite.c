// Picks the rewrite for a position, and offers it only if the rewritten program has no error.
#include "ide/rewrite.h"

void refuse_rewrite(Rewrite *r, const char *format, const char *name) {
  if (!r->refusal) r->refusal = format_string(r->arena, format, name);
}

// Copies of a lambda share a resource, and an enum moves it. A function may hide one if any lambda holds one.
void refuse_resource(Rewrite *r, TypeId type, const char *name) {
  bool may_hide = false;
  vector_for (module, &r->modules) may_hide |= (*module)->has_finalisers || (*module)->has_finally;
  if (nature_of(r->program, type) || (may_hide && holds_function(r->program, type)))
    refuse_rewrite(r, "`%s` may hold a resource, which a lambda and an enum drop at different times", name);
}

const Mention *mention_at_token(const Rewrite *r, const Token *token) {
  uint32_t place = map_get(&r->mention_at, (uintptr_t)token);
  return place > 0 ? r->query->mentions.items[place - 1] : NULL;
}

const Site *marked_site(const Rewrite *r, NodeId node) {
  uint32_t place = map_get(&r->site_at, key_of(r->from, node));
  return place > 0 ? &r->sites.items[place - 1] : NULL;
}

void mark_site(Rewrite *r, const Site *site) {
  *map_slot(r->arena, &r->site_at, key_of_site(site)) = (uint32_t)(site - r->sites.items) + 1;
}

static const char *in_case(Rewrite *r, const char *name, bool is_capitalised) {
  enum { LOWER_CASE = 'a' - 'A' };
  Buffer out = {.arena = r->arena};
  for (const char *at = name; *at; at++) {
    bool is_letter = (*at | LOWER_CASE) >= 'a' && (*at | LOWER_CASE) <= 'z';
    bool rises = is_capitalised && (at == name || at[-1] == '_');
    bool falls = !is_capitalised && is_letter && *at < 'a';
    if (falls && at > name && at[-1] >= 'a') buffer_byte(&out, '_');
    if (*at != '_' || !is_capitalised)
      buffer_byte(&out, rises && is_letter ? *at & ~LOWER_CASE : falls ? *at | LOWER_CASE : *at);
  }
  return buffer_terminated(&out);
}

const char *fresh_name(Rewrite *r, const char *name, bool is_capitalised) {
  name = in_case(r, name, is_capitalised);
  for (uint32_t number = 1;; number++) {
    const char *tried = number > 1 ? format_string(r->arena, "%s%u", name, number) : name;
    const Token *token = lex_text(r->query, tried)->tokens.items;
    if (token->kind != TOKEN_IDENTIFIER || (is_capitalised && !token->is_capitalised)) {
      name = format_string(r->arena, is_capitalised ? "F%s" : "%s_", name);
      number = 0;
    } else if (token->value != WORD_MAIN && !map_get(&r->spellings, token->value)) {
      *map_slot(r->arena, &r->spellings, token->value) = IS_SPELLED;
      return tried;
    }
  }
}

typedef struct {
  Rewrite *rewrite;
  Site site;
} SiteWalk;

static void list_sites(void *context, const Expression *expression) {
  SiteWalk walk = *(const SiteWalk *)context;
  walk.site.expression = expression;
  vector_push(walk.rewrite->arena, &walk.rewrite->sites, walk.site);
  if (expression->kind == EXPRESSION_LAMBDA) walk.site.callable = expression->node;
  for_each_child(expression, list_sites, &walk);
}

static void list_sites_of(Rewrite *r, Definition *definition) {
  if (definition && definition->code.body)
    list_sites(&(SiteWalk){r, {.owner = definition, .callable = definition->node}}, definition->code.body);
}

static void survey_module(Rewrite *r, Module *module) {
  vector_push(r->arena, &r->modules, module);
  for (uint32_t id = module->first_definition; id < module->end_definition; id++) {
    if (r->program->definitions.items[id] != module->main) list_sites_of(r, r->program->definitions.items[id]);
  }
  list_sites_of(r, module->main);
  vector_for (finding, &module->findings) {
    if (node_kind(module->syntax, (*finding)->node) == NODE_TYPE_FUNCTION)
      *map_slot(r->arena, &r->type_at_node, key_of(module, (*finding)->node)) = (*finding)->type;
  }
}

static void survey(Rewrite *r) {
  for (uint32_t i = 0; i < r->query->mentions.count; i++) {
    const Mention *mention = r->query->mentions.items[i];
    *map_slot(r->arena, &r->mention_at, (uintptr_t)mention->token) = i + 1;
    *map_slot(r->arena, &r->spellings, mention->token->value) |=
        mention->meaning.kind == MEANS_VARIABLE ? NAMES_VARIABLE : IS_SPELLED;
  }
  vector_for (module, &r->program->modules) {
    if (!(*module)->is_library) survey_module(r, *module);
  }
}

// A node comes after its children, so the first is the innermost.
static NodeId function_type_at(const Query *query) {
  const Syntax *syntax = query->module->syntax;
  for (NodeId node = 1; node < syntax->nodes.count; node++) {
    if (node_kind(syntax, node) != NODE_TYPE_FUNCTION) continue;
    Span span = node_span(syntax, node);
    if (span.start <= query->offset && query->offset <= span.end) return node;
  }
  return NO_NODE;
}

static const Diagnostic *first_error(const Query *query) {
  vector_for (entry, &last_diagnostics(query->compiler)->all) {
    if (is_error(*entry)) return *entry;
  }
  return NULL;
}

// It has no title if there is nothing to rewrite at the position.
static void make_edits(Rewrite *r, bool is_explicit) {
  Module *module = r->query->module;
  NodeId type = function_type_at(r->query);
  const Mention *mention = type == NO_NODE ? mention_at_position(r->query) : NULL;
  Definition *named = mention ? mention->meaning.definition : NULL;
  if (named && named->module->is_library) return;
  if (named && named->kind == DEFINITION_ALIAS) {
    module = named->module;
    type = node_child(module->syntax, named->node, ITEM_CONTENTS);
  }
  bool is_enum = named && named->kind == DEFINITION_ENUM;
  if (!is_enum && node_kind(module->syntax, type) != NODE_TYPE_FUNCTION) return;
  r->title = format_string(r->arena, "%sfunctionalise `%s`", is_enum ? "Re" : "De",
                           named ? name_of(r->program, named->name) : text_of_node(r->arena, module->syntax, type));
  if (first_error(r->query)) refuse_rewrite(r, "the program has errors", NULL);
  if (r->refusal) return;
  survey(r);
  if (is_enum)
    refunctionalise(r, named, is_explicit);
  else
    defunctionalise(r, module, type);
}

// True if the result failed its check, and lambdas that say their types might pass.
static bool answer(Query *query, bool is_explicit) {
  query->edits.count = query->out.count = 0;
  if (!examine(query)) return false;
  Rewrite r = {.query = query, .arena = &query->arena, .program = query->program};
  make_edits(&r, is_explicit);
  if (!r.title) return false;
  buffer_byte(&query->out, '{');
  append_member(&query->out, "title", r.title);
  uint32_t after_title = query->out.count;
  const Diagnostic *error = NULL;
  if (!r.refusal) {
    append_edits(query);
    examine(query);
    error = first_error(query);
  }
  if (error) refuse_rewrite(&r, "the result would have an error: %s", error->message);
  if (r.refusal) {
    query->out.count = after_title;
    append_member(&query->out, "refusal", r.refusal);
  }
  close_element(&query->out);
  return error && r.title[0] == 'R';
}

const AffineBytes *affine_rewrite(AffineCompiler *compiler, const char *root, const char *file, uint32_t line,
                                  uint32_t column) {
  Query query = {.compiler = compiler, .root = root, .file = file, .position = {line, column}};
  if (answer(&query, false)) answer(&query, true);
  return finish_query(&query);
}
