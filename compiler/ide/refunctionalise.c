// Turns an enum that only one function matches on into a function type (Danvy and Millikin, 2009). Each arm becomes a
// lambda: in the place of its constructor where that is plainly the same, and otherwise in a function of the fields.
#include "ide/rewrite.h"

typedef struct {
  NodeId arm;
  const char *maker; // the function that stands for the constructor, once one is needed
  uint32_t uses;
  bool is_written;
} Constructor;

typedef struct {
  Rewrite rewrite;
  Definition *enumeration, *apply;
  Constructor *constructors; // by tag
  bool is_explicit;
} Refunctionaliser;

static const Syntax *home_syntax(const Refunctionaliser *f) { return f->rewrite.home->syntax; }

// The subject is the first.
static NodeId parameter_of(const Refunctionaliser *f, uint32_t index) {
  return node_child(home_syntax(f), node_child(home_syntax(f), f->apply->node, FUNCTION_PARAMETERS), index);
}

static const Token *name_of_parameter(const Refunctionaliser *f, uint32_t index) {
  return node_token(home_syntax(f), node_child(home_syntax(f), parameter_of(f, index), PARAMETER_PATTERN));
}

static const char *type_of_parameter(Refunctionaliser *f, uint32_t index) {
  static const char *const MODES[] = {"", [FLAG_OWN] = "own ", [FLAG_REF] = "ref ", "", [FLAG_MUT] = "mut "};
  const Syntax *syntax = home_syntax(f);
  NodeId parameter = parameter_of(f, index);
  return format_string(f->rewrite.arena, "%s%s", MODES[node_at(syntax, parameter)->flags],
                       text_of_node(f->rewrite.arena, syntax, node_child(syntax, parameter, PARAMETER_TYPE)));
}

static const char *result_of(Refunctionaliser *f) {
  NodeId result = node_child(home_syntax(f), f->apply->node, FUNCTION_RESULT);
  bool is_function = node_kind(home_syntax(f), result) == NODE_TYPE_FUNCTION;
  if (result == NO_NODE) return "()";
  return format_string(f->rewrite.arena, is_function ? "(%s)" : "%s",
                       text_of_node(f->rewrite.arena, home_syntax(f), result));
}

static NodeId field_pattern(const Refunctionaliser *f, NodeId arm, uint32_t index) {
  const Syntax *syntax = home_syntax(f);
  return node_child(syntax, node_child(syntax, node_child(syntax, arm, ARM_PATTERN), 1), index);
}

// A parameter that the arm does not use is written `_`, and one that would hide an argument gets another name.
static const char *lambda_parameter(Refunctionaliser *f, NodeId arm, uint32_t index, const Renaming *outer) {
  Rewrite *r = &f->rewrite;
  const Token *declared = name_of_parameter(f, index);
  const Node *node = node_at(home_syntax(f), arm);
  const char *name = "_";
  for (uint32_t i = node->first_token; i < node->end_token; i++) {
    const Mention *mention = mention_at_token(r, &home_syntax(f)->tokens.items[i]);
    if (mention && mention->meaning.identity == declared) name = name_of(r->program, declared->value);
  }
  for (const Renaming *renaming = r->renamings; renaming != outer && *name != '_'; renaming = renaming->next) {
    if (strcmp(renaming->name, name) == 0) name = fresh_name(r, name, false);
  }
  rename_variable(r, declared, name);
  return f->is_explicit ? format_string(r->arena, "%s: %s", name, type_of_parameter(f, index)) : name;
}

// Where a `//` comment after this token ends, or else where the token does.
static uint32_t end_of_line(const Syntax *syntax, const Token *token) {
  const char *text = syntax->source->text.bytes;
  const char *end = memchr(text + token->end, '\n', token[1].start - token->end);
  bool has_comment = end && strncmp(text + token->end + strspn(text + token->end, " \t"), "//", 2) == 0;
  return has_comment ? (uint32_t)(end - text) : token->end;
}

// Those above it, and the one at the end of its last line.
static const char *comments_of_arm(Rewrite *r, NodeId arm) {
  const Syntax *syntax = r->home->syntax;
  const Token *first = &syntax->tokens.items[node_at(syntax, arm)->first_token];
  const Token *last = &syntax->tokens.items[node_at(syntax, arm)->end_token - 1];
  last += last[1].kind == TOKEN_COMMA;
  uint32_t start = first[-1].kind == TOKEN_LEFT_BRACE ? first[-1].end : end_of_line(syntax, first - 1);
  return format_string(r->arena, "%s%s", comments_between(r, start, first->start),
                       comments_between(r, last->end, end_of_line(syntax, last)));
}

// The renamings since `outer` are those of the arm's fields.
static const char *lambda_of(Refunctionaliser *f, Constructor *constructor, const Renaming *outer) {
  Rewrite *r = &f->rewrite;
  const Syntax *syntax = home_syntax(f);
  constructor->is_written = true;
  Buffer parameters = {.arena = r->arena};
  for (uint32_t i = 1; parameter_of(f, i) != NO_NODE; i++)
    buffer_format(&parameters, ", %s", lambda_parameter(f, constructor->arm, i, outer));
  NodeId node = node_child(syntax, constructor->arm, ARM_BODY);
  const char *comments = comments_of_arm(r, constructor->arm);
  const char *body = *comments || f->is_explicit ? block_after(r, comments, node) : rewritten(r, node);
  r->renamings = outer;
  return format_string(r->arena, "|%s| %s%s %s", bare_list(buffer_terminated(&parameters)), f->is_explicit ? "-> " : "",
                       f->is_explicit ? result_of(f) : "", body);
}

// Whether, with the fields renamed, no variable of the arm hides an argument, and no variable at all could hide an
// item.
static bool keeps_meanings(const Refunctionaliser *f, NodeId arm, const Renaming *outer) {
  const Rewrite *r = &f->rewrite;
  const Syntax *syntax = home_syntax(f);
  const Node *body = node_at(syntax, node_child(syntax, arm, ARM_BODY));
  const Token *first = syntax->tokens.items + body->first_token;
  for (const Token *token = first; token < syntax->tokens.items + body->end_token; token++) {
    const Mention *mention = mention_at_token(r, token);
    if (!mention || mention->meaning.kind == MEANS_FIELD) continue;
    if (mention->meaning.kind != MEANS_VARIABLE && (map_get(&r->spellings, token->value) & NAMES_VARIABLE))
      return false;
    for (const Renaming *renaming = r->renamings; renaming != outer; renaming = renaming->next) {
      if (mention->meaning.identity == token && strcmp(renaming->name, name_of(r->program, token->value)) == 0)
        return false;
    }
  }
  return true;
}

// NULL unless the constructor is used only here, on variables, which a lambda captures just as the constructor would.
static const char *lambda_in_place(Refunctionaliser *f, const Expression *value) {
  Rewrite *r = &f->rewrite;
  Constructor *constructor = &f->constructors[value->tag];
  const Syntax *syntax = r->from->syntax;
  const Renaming *outer = r->renamings;
  const Renaming *inner = outer;
  if (constructor->uses > 1 || constructor->is_written || r->from != r->home) return NULL;
  for (uint32_t i = 0; i < value->count; i++) {
    NodeId argument = node_child(syntax, value->node, i + 1);
    if (node_kind(syntax, argument) != NODE_NAME || value->operands[i]->kind != EXPRESSION_LOCAL) return NULL;
    Renaming field = {node_token(syntax, field_pattern(f, constructor->arm, i)),
                      current_name(r, node_token(syntax, argument)), inner};
    inner = arena_copy(r->arena, &field, sizeof field);
  }
  r->renamings = inner;
  const char *lambda = keeps_meanings(f, constructor->arm, outer) ? lambda_of(f, constructor, outer) : NULL;
  r->renamings = outer;
  const Token *next = &syntax->tokens.items[node_at(syntax, value->node)->end_token];
  return lambda && next->kind == TOKEN_DOT ? format_string(r->arena, "(%s)", lambda) : lambda;
}

static const char *maker_of(Refunctionaliser *f, uint32_t tag) {
  Rewrite *r = &f->rewrite;
  Constructor *constructor = &f->constructors[tag];
  if (!constructor->maker)
    constructor->maker = fresh_name(r, name_of(r->program, f->enumeration->members.items[tag]->name), false);
  return name_from_home(r, constructor->maker);
}

// A constructor with fields that is not called is itself a function.
static const char *construction(Refunctionaliser *f, const Expression *value) {
  Rewrite *r = &f->rewrite;
  const char *lambda = lambda_in_place(f, value);
  if (lambda) return lambda;
  const char *maker = maker_of(f, value->tag);
  if (value->count > 0 && node_kind(r->from->syntax, value->node) != NODE_CALL) return maker;
  return format_string(r->arena, "%s(%s)", maker, bare_list(rewritten_arguments(r, value->node, 1)));
}

static const char *application(Refunctionaliser *f, const Expression *call) {
  Rewrite *r = &f->rewrite;
  const Syntax *syntax = r->from->syntax;
  bool has_receiver = call->count == node_child_count(syntax, call->node);
  NodeId subject =
      has_receiver ? node_child(syntax, node_child(syntax, call->node, 0), 0) : node_child(syntax, call->node, 1);
  NodeKind kind = node_kind(syntax, subject);
  const char *function = rewritten(r, subject);
  bool is_tight =
      has_receiver || (*function != '|' && (kind == NODE_NAME || (kind >= NODE_CALL && kind <= NODE_INDEX)));
  return format_string(r->arena, is_tight ? "%s(%s)" : "(%s)(%s)", function,
                       bare_list(rewritten_arguments(r, call->node, 2 - has_receiver)));
}

static bool is_named_in(const Refunctionaliser *f, const Module *module) {
  vector_for (entry, &f->rewrite.query->mentions) {
    const Mention *mention = *entry;
    if (mention->module == module && mention->meaning.definition == f->enumeration &&
        node_kind(module->syntax, mention->node) == NODE_TYPE_NAME)
      return true;
  }
  return false;
}

// The function and the constructors are gone, and so are the imports that were only for them.
static bool is_stale_import(const Refunctionaliser *f, NodeId node) {
  const Syntax *syntax = f->rewrite.from->syntax;
  NodeId items = node_child(syntax, node, USE_ITEMS);
  if (node_kind(syntax, node) == NODE_USE && items != NO_NODE) {
    for (uint32_t i = 0; i < node_child_count(syntax, items); i++) {
      if (!is_stale_import(f, node_child(syntax, items, i))) return false;
    }
    return node_child_count(syntax, items) > 0;
  }
  if (node_kind(syntax, node) != NODE_USE && node_kind(syntax, node) != NODE_IMPORT) return false;
  if (node_kind(syntax, node) == NODE_USE) node = node_child(syntax, node, USE_PATH);
  const Mention *mention = mention_at_token(&f->rewrite, node_token(syntax, node));
  const Definition *named = mention ? mention->meaning.definition : NULL;
  if (named == f->enumeration) return !is_named_in(f, f->rewrite.from);
  return named && (named == f->apply || named->parent == f->enumeration);
}

static const char *replace(Rewrite *r, NodeId node) {
  Refunctionaliser *f = (Refunctionaliser *)r;
  const Site *site = marked_site(r, node);
  if (site) return (site->expression->kind == EXPRESSION_CALL ? application : construction)(f, site->expression);
  return is_stale_import(f, node) || (r->from == r->home && node == f->apply->node) ? "" : NULL;
}

// The function is the one in which a pattern names a constructor.
static void find_apply(Refunctionaliser *f) {
  Rewrite *r = &f->rewrite;
  vector_for (entry, &r->query->mentions) {
    const Mention *mention = *entry;
    const Definition *named = mention->meaning.definition;
    if (!named || named->parent != f->enumeration ||
        node_kind(mention->module->syntax, mention->parent) != NODE_PATTERN_CONSTRUCTOR)
      continue;
    if (f->apply && (f->apply != mention->owner || f->constructors[named->tag].uses > 0))
      refuse_rewrite(r, "`%s` is matched in more than one place", name_of(r->program, f->enumeration->name));
    f->apply = mention->owner;
    f->constructors[named->tag].uses = 1;
  }
  if (!f->apply) refuse_rewrite(r, "no function matches on `%s`", name_of(r->program, f->enumeration->name));
}

// NO_NODE unless the function is no more than a `match` on its first parameter, which it mentions nowhere else.
static NodeId sole_match(Refunctionaliser *f) {
  const Syntax *syntax = home_syntax(f);
  const Definition *apply = f->apply;
  if (apply->module != f->rewrite.home || apply->parent || node_kind(syntax, apply->node) != NODE_FUNCTION)
    return NO_NODE;
  NodeId body = node_child(syntax, apply->node, FUNCTION_BODY);
  if (node_kind(syntax, body) == NODE_BLOCK && node_child(syntax, body, 1) == NO_NODE)
    body = node_child(syntax, body, 0);
  if (node_kind(syntax, body) == NODE_STATEMENT) body = node_child(syntax, body, 0);
  if (node_kind(syntax, body) != NODE_MATCH) return NO_NODE;
  uint32_t count = 0;
  bool is_subject = false;
  vector_for (mention, &f->rewrite.query->mentions) {
    if ((*mention)->meaning.identity != name_of_parameter(f, 0)) continue;
    count++;
    is_subject |= (*mention)->node == node_child(syntax, body, 0);
  }
  for (uint32_t i = 0; parameter_of(f, i) != NO_NODE; i++) {
    NodeId pattern = node_child(syntax, parameter_of(f, i), PARAMETER_PATTERN);
    is_subject &=
        node_kind(syntax, pattern) == NODE_PATTERN_BINDING || node_kind(syntax, pattern) == NODE_PATTERN_WILDCARD;
  }
  return count == 2 && is_subject && apply->code.parameters.items[0]->mode != MODE_MUT ? body : NO_NODE;
}

static bool read_arm(Refunctionaliser *f, NodeId arm) {
  const Syntax *syntax = home_syntax(f);
  NodeId pattern = node_child(syntax, arm, ARM_PATTERN);
  if (node_kind(syntax, pattern) != NODE_PATTERN_CONSTRUCTOR || node_child(syntax, arm, ARM_GUARD) != NO_NODE)
    return false;
  const Mention *mention = mention_at_token(&f->rewrite, node_token(syntax, node_child(syntax, pattern, 0)));
  const Definition *variant = mention ? mention->meaning.definition : NULL;
  if (!variant || variant->parent != f->enumeration) return false;
  f->constructors[variant->tag] = (Constructor){.arm = arm};
  for (uint32_t i = 0; i < variant->fields.count; i++) {
    const Node *field = node_at(syntax, field_pattern(f, arm, i));
    bool is_name = field->kind == NODE_PATTERN_BINDING || field->kind == NODE_PATTERN_WILDCARD;
    if (!is_name || field->end_token > field->first_token + 1) return false;
  }
  return true;
}

static void read_apply(Refunctionaliser *f) {
  Rewrite *r = &f->rewrite;
  const char *name = f->apply->name ? name_of(r->program, f->apply->name) : "main";
  NodeId match = sole_match(f);
  if (match == NO_NODE || node_child(home_syntax(f), f->apply->node, ITEM_GENERICS) != NO_NODE)
    refuse_rewrite(r, "`%s` has to be a plain function beside the enum that only matches on its first parameter", name);
  for (uint32_t i = 1; !r->refusal && i < node_child_count(home_syntax(f), match); i++) {
    if (!read_arm(f, node_child(home_syntax(f), match, i)))
      refuse_rewrite(r, "each arm of `%s` has to name one constructor and its fields, without a guard", name);
  }
}

// A record without a name takes its type from its place, so a lambda that may give one has to say its result.
static void find_uses(Refunctionaliser *f) {
  Rewrite *r = &f->rewrite;
  vector_for (site, &r->sites) {
    const Expression *e = site->expression;
    bool is_made = e->kind == EXPRESSION_CONSTRUCT && type_definition(r->program, e->type) == f->enumeration;
    if (is_made) f->constructors[e->tag].uses++;
    if (is_made || (e->kind == EXPRESSION_CALL && e->instance.definition == f->apply)) mark_site(r, site);
    if (e->kind == EXPRESSION_FUNCTION && e->instance.definition == f->apply)
      refuse_rewrite(r, "`%s` is used as a value", name_of(r->program, f->apply->name));
    f->is_explicit |= e->kind == EXPRESSION_RECORD && site->owner == f->apply;
  }
}

static const char *visibility_text(Refunctionaliser *f) {
  const Syntax *syntax = home_syntax(f);
  NodeId item = f->enumeration->node;
  return text_of_tokens(f->rewrite.arena, syntax, node_at(syntax, item)->first_token, start_of_item(syntax, item));
}

// A field of a function type without a row may do IO, so a function that is pure may have to say so.
static void write_alias(Refunctionaliser *f, Buffer *out) {
  Rewrite *r = &f->rewrite;
  Buffer parameters = {.arena = r->arena};
  for (uint32_t i = 1; parameter_of(f, i) != NO_NODE; i++) buffer_format(&parameters, ", %s", type_of_parameter(f, i));
  const char *row = inferred_row(r->query, f->apply);
  if (row && strcmp(row, "Pure") == 0 && !f->is_explicit) row = NULL;
  if (f->apply->written_row != NO_TYPE) row = text_of_type(r->query, f->apply, f->apply->written_row);
  buffer_format(out, "%s type %s = (%s) -> %s%s%s;", visibility_text(f), name_of(r->program, f->enumeration->name),
                bare_list(buffer_terminated(&parameters)), result_of(f), row ? " / " : "", row ? row : "");
}

static void write_maker(Refunctionaliser *f, uint32_t tag, Buffer *out) {
  Rewrite *r = &f->rewrite;
  const Syntax *syntax = home_syntax(f);
  const Definition *variant = f->enumeration->members.items[tag];
  Buffer fields = {.arena = r->arena};
  for (uint32_t i = 0; i < variant->fields.count; i++) {
    NodeId type = node_child(syntax, node_child(syntax, variant->node, 0), i);
    if (node_kind(syntax, type) == NODE_FIELD) type = node_child(syntax, type, 0);
    buffer_format(&fields, ", %s: %s", text_of_node(r->arena, syntax, field_pattern(f, f->constructors[tag].arm, i)),
                  text_of_node(r->arena, syntax, type));
  }
  const char *maker = maker_of(f, tag);
  buffer_format(out, "\n\n%s fn %s(%s) -> %s = %s;", visibility_text(f), maker, bare_list(buffer_terminated(&fields)),
                name_of(r->program, f->enumeration->name), lambda_of(f, &f->constructors[tag], NULL));
}

// The comments inside the enum go above the alias.
static void edit_modules(Refunctionaliser *f) {
  Rewrite *r = &f->rewrite;
  vector_for (module, &r->modules) edit_items(r, *module);
  Buffer items = {.arena = r->arena};
  r->from = r->home;
  const Node *item = node_at(home_syntax(f), f->enumeration->node);
  const Token *tokens = home_syntax(f)->tokens.items;
  for (uint32_t i = item->first_token + 1; i < item->end_token; i++)
    buffer_string(&items, comments_between(r, tokens[i - 1].end, tokens[i].start));
  write_alias(f, &items);
  for (uint32_t tag = 0; tag < f->enumeration->members.count; tag++) {
    if (!f->constructors[tag].is_written) write_maker(f, tag, &items);
  }
  replace_item(r, f->enumeration->node, buffer_terminated(&items));
}

void refunctionalise(Rewrite *rewrite, Definition *enumeration, bool is_explicit) {
  Refunctionaliser f = {.rewrite = *rewrite, .enumeration = enumeration, .is_explicit = is_explicit};
  Rewrite *r = &f.rewrite;
  const char *name = name_of(r->program, enumeration->name);
  r->replace = replace;
  r->home = enumeration->module;
  f.constructors = arena_array(r->arena, Constructor, enumeration->members.count);
  if (enumeration->generics.count > 0) refuse_rewrite(r, "`%s` has type parameters", name);
  if (!r->refusal) refuse_resource(r, enumeration->type, name);
  find_apply(&f);
  if (!r->refusal) read_apply(&f);
  for (uint32_t tag = 0; !r->refusal && tag < enumeration->members.count; tag++) {
    if (f.constructors[tag].arm == NO_NODE)
      refuse_rewrite(r, "no arm is for `%s`", name_of(r->program, enumeration->members.items[tag]->name));
  }
  if (!r->refusal) find_uses(&f);
  if (!r->refusal) edit_modules(&f);
  rewrite->refusal = r->refusal;
}
