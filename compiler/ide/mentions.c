// Lists the names in a file, with what each means. The checker's findings tell what takes inference to know. Variables
// are followed here, since they also stand where the checker makes none: in signatures, and in broken code.
#include "ide/query.h"

typedef struct {
  Mention *declaration;
  uint32_t shadowed;
} Declaration;

typedef struct {
  Query *query;
  Checker c;
  Definition **definitions; // by node, like the next two
  const Local **locals;
  const Finding **findings;
  Vector(Declaration) scope;
  Map innermost;         // by name: its place in the scope, from 1, through set_place()
  uint32_t hidden;       // so many variables are of the top-level statements, which the current item cannot see
  uint32_t before_names; // so many were declared before the current pattern
  uint32_t uses_seen;
} Walk;

// Zero for a name that is not in scope.
static uint32_t place_of(const Walk *w, Symbol name) {
  uint32_t kept = map_get(&w->innermost, name);
  return kept > 0 ? kept - 1 : 0;
}

// A map cannot hold zero: that would empty the entry, and hide the ones that were put after it.
static void set_place(Walk *w, Symbol name, uint32_t place) {
  *map_slot(&w->query->arena, &w->innermost, name) = place + 1;
}

static Mention *find_variable(const Walk *w, Symbol name, uint32_t after) {
  uint32_t place = place_of(w, name);
  return place > after && place <= w->scope.count ? w->scope.items[place - 1].declaration : NULL;
}

static Mention *add_token_mention(Walk *w, const Token *token, NodeId node, NodeId parent, Meaning meaning) {
  Query *query = w->query;
  Mention *mention = arena_new(&query->arena, Mention);
  *mention = (Mention){w->c.module, w->c.definition, node, parent, token, meaning};
  vector_push(&query->arena, &query->mentions, mention);
  if (token == query->anchor) query->variables.count = 0;
  for (uint32_t i = w->hidden; token == query->anchor && i < w->scope.count; i++) {
    Mention *variable = w->scope.items[i].declaration;
    if (find_variable(w, variable->token->value, 0) == variable)
      vector_push(&query->arena, &query->variables, variable);
  }
  return mention;
}

static Mention *add_mention(Walk *w, NodeId node, NodeId parent, Meaning meaning) {
  return add_token_mention(w, node_token(w->c.syntax, node), node, parent, meaning);
}

static void bring_in(Walk *w, Mention *mention) {
  vector_push(&w->query->arena, &w->scope, (Declaration){mention, place_of(w, mention->token->value)});
  set_place(w, mention->token->value, w->scope.count);
}

static void leave_scope(Walk *w, uint32_t count) {
  while (w->scope.count > count) {
    Declaration last = vector_pop(&w->scope);
    set_place(w, last.declaration->token->value, last.shadowed);
  }
}

static Meaning new_variable(const Walk *w, const Token *token, NodeId node) {
  return (Meaning){
      .kind = MEANS_VARIABLE, .identity = token, .home = w->c.module, .declaration = node, .local = w->locals[node]};
}

static void declare_variable(Walk *w, NodeId node, NodeId parent) {
  bring_in(w, add_mention(w, node, parent, new_variable(w, node_token(w->c.syntax, node), node)));
}

// The alternatives of a pattern bind the same variables.
static void visit_binding(Walk *w, NodeId node, NodeId parent) {
  const Mention *earlier = find_variable(w, symbol_of(&w->c, node), w->before_names);
  if (earlier)
    add_mention(w, node, parent, earlier->meaning);
  else
    declare_variable(w, node, parent);
}

static Meaning meaning_of_value(Walk *w, Symbol name) {
  const Mention *variable = find_variable(w, name, w->hidden);
  return variable ? variable->meaning : guess_meaning(&w->c, name);
}

static Meaning meaning_of_name(Walk *w, NodeId node, NodeId parent) {
  Checker *c = &w->c;
  NodeKind around = kind_of(c, parent);
  Symbol name = symbol_of(c, node);
  if (w->findings[node] && w->findings[node]->definition)
    return meaning_of_definition(c->program, w->findings[node]->definition);
  bool is_qualifier = around == NODE_NAME || (around == NODE_TYPE_NAME && child(c, parent, 0) == node);
  if (is_qualifier || (around == NODE_MEMBER && !find_variable(w, name, w->hidden))) {
    Scope scope = is_qualifier ? find_scope(c, node) : scope_before_dot(c, parent);
    if (scope.module) return meaning_of_module(scope.module);
    is_qualifier |= is_scope(scope);
  }
  if (is_qualifier || child(c, node, 0) != NO_NODE || around == NODE_RECORD || around == NODE_PATTERN_RECORD)
    return meaning_of_type_name(c, child(c, node, 0), name);
  if (kind_of(c, node) == NODE_NAME) return meaning_of_value(w, name);
  Meaning type = meaning_of_type_name(c, NO_NODE, name);
  return type.kind != MEANS_NOTHING ? type : guess_meaning(c, name);
}

// In `x.f()`, `f` may also be a variable.
static Meaning meaning_of_member(Walk *w, NodeId node) {
  Checker *c = &w->c;
  const Finding *finding = w->findings[node];
  Symbol name = symbol_of(c, node);
  if (!finding) return meaning_of_type_name(c, child(c, node, 0), name);
  Meaning meaning = meaning_of_definition(c->program, finding->definition);
  if (!finding->definition && finding->type != NO_TYPE) meaning = meaning_of_field(c->program, finding->type, name);
  const Mention *variable = find_variable(w, name, w->hidden);
  if (meaning.kind == MEANS_NOTHING && variable && node_token(c->syntax, node)[1].kind == TOKEN_LEFT_PAREN)
    meaning = variable->meaning;
  meaning.whole = finding->type;
  return meaning;
}

// A declared field comes into scope, since its refinement may go by its name. In a function type or a constructor the
// name has no other use, so there it is a variable.
static void visit_field(Walk *w, NodeId node, NodeId parent) {
  Checker *c = &w->c;
  NodeKind around = kind_of(c, parent);
  Symbol name = symbol_of(c, node);
  bool is_of_struct = c->definition->kind == DEFINITION_STRUCT && fields_of_struct(c, c->definition->node) == parent;
  if (around == NODE_RECORD || around == NODE_PATTERN_RECORD)
    add_mention(w, node, parent,
                meaning_of_field(c->program, w->findings[parent] ? w->findings[parent]->type : NO_TYPE, name));
  else if (is_of_struct || around == NODE_TYPE_RECORD)
    bring_in(w, add_mention(w, node, parent,
                            meaning_of_field(c->program, is_of_struct ? c->definition->type : NO_TYPE, name)));
  else
    declare_variable(w, node, parent);
}

static void visit_use(Walk *w, NodeId use) {
  Checker *c = &w->c;
  Dependency dependency = c->module->dependencies.items[w->uses_seen++];
  NodeId path = child(c, use, USE_PATH);
  NodeId items = child(c, use, USE_ITEMS);
  Meaning meaning = meaning_of_module(dependency.module);
  if (dependency.names_item) {
    add_mention(w, child(c, path, 0), use, meaning);
    meaning = meaning_of_import(c, dependency.module, symbol_of(c, path));
  }
  add_mention(w, path, use, meaning);
  if (child(c, use, USE_ALIAS) != NO_NODE) add_mention(w, child(c, use, USE_ALIAS), use, meaning);
  for (uint32_t i = 0; i < child_count(c, items); i++) {
    NodeId item = child(c, items, i);
    meaning = meaning_of_import(c, dependency.module, symbol_of(c, item));
    add_mention(w, item, use, meaning);
    if (child(c, item, 0) != NO_NODE) add_mention(w, child(c, item, 0), use, meaning);
  }
}

// Only a name that stands alone can be told without a tree. A broken `let` still declares its variable.
static void visit_error(Walk *w, NodeId node, NodeId parent) {
  const Node *error = node_at(w->c.syntax, node);
  const Token *first = &w->c.syntax->tokens.items[error->first_token];
  const Token *bound = first->kind == TOKEN_LET ? first + 1 + (first[1].kind == TOKEN_MUT) : NULL;
  Mention *declared = NULL;
  for (const Token *token = first; token < first + (error->end_token - error->first_token); token++) {
    if (token->kind != TOKEN_IDENTIFIER) continue;
    bool is_member = token > first && (token[-1].kind == TOKEN_DOT || token[-1].kind == TOKEN_COLON_COLON);
    Meaning meaning = is_member || token[1].kind == TOKEN_COLON ? (Meaning){0} : meaning_of_value(w, token->value);
    bool declares = token == bound && !token->is_capitalised;
    Mention *mention = add_token_mention(w, token, node, parent, declares ? new_variable(w, token, NO_NODE) : meaning);
    if (declares) declared = mention;
  }
  if (declared) bring_in(w, declared);
}

static void visit_own_name(Walk *w, NodeId node, NodeId parent) {
  NodeKind kind = kind_of(&w->c, node);
  if (node_token(w->c.syntax, node)->kind != TOKEN_IDENTIFIER) return;
  if (kind == NODE_NAME || kind == NODE_TYPE_NAME) add_mention(w, node, parent, meaning_of_name(w, node, parent));
  if (kind == NODE_MEMBER || kind == NODE_REMOVE) add_mention(w, node, parent, meaning_of_member(w, node));
  if (kind == NODE_GENERIC) add_mention(w, node, parent, meaning_of_type_name(&w->c, NO_NODE, symbol_of(&w->c, node)));
  if (kind == NODE_PATTERN_BINDING) visit_binding(w, node, parent);
  if (kind == NODE_TYPE_REFINED) declare_variable(w, node, parent);
  if (kind == NODE_FIELD) visit_field(w, node, parent);
}

static bool is_pattern(NodeKind kind) { return kind >= NODE_PATTERN_WILDCARD && kind <= NODE_PATTERN_OR; }

// Whether what it declares is still in scope after it.
static bool leaks_names(const Checker *c, NodeId node, NodeId parent) {
  NodeKind kind = kind_of(c, node);
  if (kind == NODE_FIELD) return kind_of(c, parent) != NODE_TYPE_RECORD && c->definition->kind != DEFINITION_STRUCT;
  return is_pattern(kind) || kind == NODE_LET || kind == NODE_PARAMETER || kind == NODE_LIST || kind == NODE_REST;
}

static void visit(Walk *w, NodeId node, NodeId parent);

// A value is visited before the pattern that binds it.
static void visit_children(Walk *w, NodeId node) {
  static const uint8_t LET_ORDER[] = {LET_VALUE, LET_ELSE, LET_PATTERN, LET_TYPE, LET_ATTRIBUTES, LET_QUANTITY};
  static const uint8_t FOR_ORDER[] = {1, 0, 2};
  NodeKind kind = kind_of(&w->c, node);
  for (uint32_t i = 0; i < child_count(&w->c, node); i++) {
    if (!is_pattern(kind) && kind != NODE_LIST && kind != NODE_FIELD && kind != NODE_REST)
      w->before_names = w->scope.count;
    visit(w, child(&w->c, node, kind == NODE_LET ? LET_ORDER[i] : kind == NODE_FOR ? FOR_ORDER[i] : i), node);
  }
}

static void enter_definition(Walk *w, Definition *definition, NodeId parent) {
  if (definition->name) add_mention(w, definition->node, parent, meaning_of_definition(w->c.program, definition));
  if (definition->kind != DEFINITION_VARIANT || definition->is_indexed) w->c.definition = definition;
  w->hidden = w->scope.count;
}

static void visit(Walk *w, NodeId node, NodeId parent) {
  NodeKind kind = kind_of(&w->c, node);
  if (kind == NODE_USE) visit_use(w, node);
  if (kind == NODE_ERROR) visit_error(w, node, parent);
  if (kind == NODE_ABSENT || kind == NODE_MODULE || kind == NODE_USE || kind == NODE_ERROR) return;
  Definition *owner = w->c.definition;
  uint32_t hidden = w->hidden;
  uint32_t count = w->scope.count;
  if (w->definitions[node]) enter_definition(w, w->definitions[node], parent);
  visit_own_name(w, node, parent);
  visit_children(w, node);
  if (!leaks_names(&w->c, node, parent)) leave_scope(w, count);
  w->c.definition = owner;
  w->hidden = hidden;
}

static void list_locals(Walk *w, const Definition *definition) {
  for (uint32_t i = 0; definition->body && i < definition->body->locals.count; i++) {
    const Local *local = definition->body->locals.items[i];
    if (local->name && !local->is_copy) w->locals[local->node] = local;
  }
}

void find_mentions(Query *query, Module *module) {
  Arena *arena = &query->arena;
  uint32_t node_count = module->syntax->nodes.count;
  Definition *file = module->main && module->main->node == module->syntax->root ? module->main : NULL;
  if (!file) *(file = arena_new(arena, Definition)) = (Definition){.module = module};
  Walk walk = {.query = query,
               .c = checker_for(query->program, file),
               .definitions = arena_array(arena, Definition *, node_count),
               .locals = arena_array(arena, const Local *, node_count),
               .findings = arena_array(arena, const Finding *, node_count)};
  list_locals(&walk, file);
  for (uint32_t id = module->first_definition; id < module->end_definition; id++) {
    Definition *definition = query->program->definitions.items[id];
    walk.definitions[definition->node] = definition;
    list_locals(&walk, definition);
  }
  vector_for (finding, &module->findings) walk.findings[(*finding)->node] = *finding;
  visit(&walk, module->syntax->root, NO_NODE);
}
