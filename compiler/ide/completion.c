// What could be written at a position. A name that means nothing is put there, and its place in the tree tells what
// kind is wanted. Every known word is then looked up as the checker would, so the two cannot disagree.
#include "ide/query.h"

typedef struct {
  Query *query;
  Checker c;
  const Mention *place;
  Map offered; // by name
} Completion;

typedef enum { WANTS_TYPES, WANTS_PATTERNS, WANTS_VALUES } Wanted;

static bool is_word(const Token *token) {
  return token->kind == TOKEN_IDENTIFIER || (token->kind >= FIRST_KEYWORD && token->kind < FIRST_MARK);
}

// The text from `start` holds nothing but comments and white space.
static bool ends_in_comment(const char *text, uint32_t start, uint32_t end) {
  uint32_t depth = 0;
  bool is_in_line = false;
  for (uint32_t at = start; at < end; at++) {
    is_in_line = text[at] != '\n' && (is_in_line || (depth == 0 && text[at] == '/' && text[at + 1] == '/'));
    bool opens = text[at] == '/' && text[at + 1] == '*';
    if (is_in_line || (!opens && (text[at] != '*' || text[at + 1] != '/'))) continue;
    depth += opens ? 1 : -1;
    at++;
  }
  return is_in_line || depth > 0;
}

// There is nothing to complete in a comment or a literal.
static Syntax *anchor_at_name(Query *query, Syntax *syntax) {
  uint32_t offset = query->offset;
  uint32_t index = token_near(syntax, offset);
  const Token *token = &syntax->tokens.items[index];
  bool is_before = token->kind >= FIRST_MARK || token->kind == TOKEN_STRING_START || token->kind == TOKEN_STRING_MIDDLE;
  if (is_before && token->end == offset) token = &syntax->tokens.items[++index];
  if (is_word(token) && token->start <= offset) return mend_around(query, syntax, index, false);
  if (token->start < offset || ends_in_comment(syntax->source->text.bytes, index > 0 ? token[-1].end : 0, offset))
    return NULL;
  return mend_around(query, syntax, index, true);
}

// The first meaning of a name hides the others.
static void offer(Completion *completion, Symbol name, Meaning meaning) {
  Query *query = completion->query;
  uint32_t *is_offered = map_slot(&query->arena, &completion->offered, name);
  if (*is_offered || *name_of(query->program, name) == '?') return;
  *is_offered = true;
  open_element(&query->out);
  append_description(query, completion->place->owner, name, &meaning);
  close_element(&query->out);
}

static void offer_word(Completion *completion, const char *word, Meaning meaning) {
  offer(completion, symbol_intern(completion->c.program->symbols, text_of(word)), meaning);
}

static void offer_definition(Completion *completion, Symbol name, Definition *definition) {
  if (definition && is_visible_from(completion->c.module, definition))
    offer(completion, name, meaning_of_definition(completion->c.program, definition));
}

static uint32_t word_count(const Completion *completion) { return completion->c.program->symbols->texts.count; }

static void offer_library_modules(Completion *completion) {
  for (uint32_t i = 1; any_library_name_at(i); i++)
    offer_word(completion, any_library_name_at(i),
               meaning_of_module(library_named(completion->c.program, any_library_name_at(i))));
}

static void offer_files(Completion *completion) {
  Query *query = completion->query;
  for (const File *file = current_files(query->compiler)->first; file; file = file->next) {
    const char *path = path_from_root(query, file);
    const char *stem = path ? format_string(&query->arena, "%.*s", (int)strcspn(path, "./"), path) : NULL;
    if (stem) offer_word(completion, stem, (Meaning){.kind = MEANS_MODULE});
  }
}

// A library module also answers for the prelude, which would bury its own names.
static void offer_module_members(Completion *completion, Module *module) {
  Program *program = completion->c.program;
  for (Symbol name = 1; name <= word_count(completion); name++) {
    Definition *member = meaning_of_import(&completion->c, module, name).definition;
    if (member && (member->module == module || !module->is_library || module == program->prelude))
      offer_definition(completion, name, member);
  }
  if (module == program->prelude) offer_library_modules(completion);
}

static void offer_fields(Completion *completion, TypeId type) {
  Program *program = completion->c.program;
  for (uint32_t i = 0; has_named_fields(&completion->c, type) && i < field_count(program, type, 0); i++) {
    Symbol name = field_at(program, type, 0, i).name;
    Meaning meaning = meaning_of_field(program, type, name);
    bool is_internal = meaning.home && meaning.home->is_library && *name_of(program, name) == '_';
    if (!is_internal) offer(completion, name, meaning);
  }
}

static void offer_positions(Completion *completion, TypeId type) {
  const Type tuple = *type_at(completion->c.types, type);
  for (uint32_t i = 0; tuple.kind == TYPE_TUPLE && i < tuple.count; i++) {
    Local part = {.type = tuple.arguments[i]};
    offer_word(completion, format_string(&completion->query->arena, "%u", i),
               (Meaning){.kind = MEANS_FIELD, .local = &part});
  }
}

// The library's functions of any value, such as `id` and `println`, would come up after every dot.
static bool suits_generic(const Completion *completion, const Definition *function, Generic generic, TypeId receiver) {
  if (generic.needs & NEED_NUMBER) return receiver == INT_TYPE || receiver == FLOAT_TYPE;
  if (generic.needs & NEED_SEQUENCE)
    return receiver == STRING_TYPE || type_kind(completion->c.types, receiver) == TYPE_ARRAY;
  return !function->module->is_library || strcmp(name_of(completion->c.program, function->name), "show") == 0;
}

// The checker falls back on any function of the name, so as to say why it does not fit.
static bool takes_receiver(Completion *completion, Definition *function, TypeId receiver) {
  Checker *c = &completion->c;
  resolve_definition(c->program, function);
  if (function->kind != DEFINITION_FUNCTION || function_arity(c->types, function->type) == 0) return false;
  TypeId first = without_mode(c->types, type_argument(c->types, function->type, 0));
  const Type type = *type_at(c->types, first);
  if (is_trait_member(function))
    return type_mentions(c->types, first, function->parent->self_type) &&
           !is_drop_trait(c->program, function->parent) && has_trait(c, function->parent, receiver, true);
  if (type.kind == TYPE_PARAMETER)
    return suits_generic(completion, function, function->generics.items[type.value], receiver);
  if (type.kind == TYPE_OPEN_RECORD) return has_named_fields(c, receiver);
  return type.kind == type_kind(c->types, receiver) && matches_pattern(c->types, first, receiver, NULL);
}

static void offer_methods(Completion *completion, TypeId receiver) {
  Checker *c = &completion->c;
  for (uint32_t i = 0; library_name_at(i); i++) library_named(c->program, library_name_at(i));
  for (Symbol name = 1; name <= word_count(completion); name++) {
    completion->query->anchor->value = name;
    Definition *method = find_method_for(c, completion->place->node, receiver);
    if (method && takes_receiver(completion, method, receiver)) offer_definition(completion, name, method);
  }
}

// The members of a trait or an effect, or the constructors and methods of a type.
static void offer_scope(Completion *completion, Scope scope) {
  Checker *c = &completion->c;
  if (scope.module) offer_module_members(completion, scope.module);
  const Definition *owner = scope.type ? type_definition(c->program, scope.type) : scope.definition;
  for (uint32_t i = 0; owner && i < owner->members.count; i++)
    offer_definition(completion, owner->members.items[i]->name, owner->members.items[i]);
  if (scope.type) library_named(c->program, "traits");
  for (Symbol name = 1; scope.type && name <= word_count(completion); name++) {
    offer_definition(completion, name, find_inherent_method(c, scope.type, name));
    for (Definition *member = namesakes_of(c->program, name); member; member = member->namesake) {
      if (is_trait_member(member) && has_trait(c, member->parent, scope.type, true))
        offer_definition(completion, name, member);
    }
  }
}

static void offer_names_in_scope(Completion *completion, Wanted wanted) {
  Checker *c = &completion->c;
  vector_for (variable, &completion->query->variables) {
    if (wanted == WANTS_VALUES) offer(completion, (*variable)->token->value, (*variable)->meaning);
  }
  for (Symbol name = 1; name <= word_count(completion); name++) {
    Definition *value = wanted == WANTS_TYPES ? NULL : find_definition(c, NAMESPACE_VALUE, name);
    if (value && (wanted == WANTS_VALUES || value->kind != DEFINITION_FUNCTION))
      offer_definition(completion, name, value);
    Meaning type = meaning_of_type_name(c, NO_NODE, name);
    if (type.kind != MEANS_NOTHING &&
        (type.kind != MEANS_MODULE || !type.home->is_library || find_imported_module(c, name)))
      offer(completion, name, type);
  }
  offer_library_modules(completion);
  for (Symbol word = 1; wanted == WANTS_VALUES && word <= WORD_WITH; word++) offer(completion, word, (Meaning){0});
  if (kind_of(c, completion->place->parent) != NODE_ROW) return;
  offer_word(completion, "IO", (Meaning){0});
  offer_word(completion, "Pure", (Meaning){0});
}

static void offer_imports_here(Completion *completion) {
  const Mention *place = completion->place;
  const Token *before = place->token - 1;
  if (before->kind == TOKEN_USE) {
    offer_files(completion);
    offer_library_modules(completion);
  } else if (before->kind != TOKEN_AS && place->meaning.home) {
    offer_module_members(completion, place->meaning.home);
  }
}

// Nothing is offered where a new name is being chosen.
static void offer_for_place(Completion *completion) {
  Checker *c = &completion->c;
  const Mention *place = completion->place;
  NodeKind kind = kind_of(c, place->node);
  NodeKind around = kind_of(c, place->parent);
  TokenKind before = place->token > c->syntax->tokens.items ? place->token[-1].kind : TOKEN_END;
  bool is_qualified = before == TOKEN_DOT || before == TOKEN_COLON_COLON;
  if (around == NODE_USE) {
    offer_imports_here(completion);
  } else if (place->meaning.whole != NO_TYPE) {
    offer_fields(completion, place->meaning.whole);
    if (kind == NODE_MEMBER) offer_positions(completion, place->meaning.whole);
    if (kind == NODE_MEMBER && place->meaning.whole != ERROR_TYPE) offer_methods(completion, place->meaning.whole);
  } else if (is_qualified) {
    offer_scope(completion, find_scope(c, child(c, place->node, 0)));
  } else if (kind == NODE_TYPE_NAME) {
    offer_names_in_scope(completion, WANTS_TYPES);
  } else if (kind == NODE_PATTERN_BINDING || around == NODE_PATTERN_CONSTRUCTOR) {
    if (around != NODE_LET && around != NODE_PARAMETER && around != NODE_FOR)
      offer_names_in_scope(completion, WANTS_PATTERNS);
  } else if (kind == NODE_NAME || (kind == NODE_ERROR && before != TOKEN_FN && before != TOKEN_LET)) {
    offer_names_in_scope(completion, WANTS_VALUES);
  }
}

const AffineBytes *affine_completions(AffineCompiler *compiler, const char *root, const char *file, uint32_t line,
                                      uint32_t column) {
  Query query = {
      .compiler = compiler, .root = root, .file = file, .position = {line, column}, .prepare = anchor_at_name};
  if (!examine(&query) || !query.anchor) return finish_query(&query);
  Completion completion = {.query = &query};
  buffer_string(&query.out, "{\"items\":[");
  vector_for (mention, &query.mentions) {
    if ((*mention)->token != query.anchor || completion.offered.count > 0) continue;
    completion.place = *mention;
    completion.c = checker_for(query.program, (*mention)->owner);
    offer_for_place(&completion);
  }
  buffer_string(&query.out, "],");
  close_with_span(&query.out, token_span(query.module->syntax, query.anchor));
  return finish_query(&query);
}
