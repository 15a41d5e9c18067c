// Turns a function type into an enum (Reynolds, 1972). Each function that flows into it becomes a constructor of what
// it captures, its body becomes an arm of `apply`, and each call becomes a call of `apply`.
#include "ide/rewrite.h"

typedef struct {
  const Site *site;
  const char *name;
} Variant;

typedef struct {
  Rewrite rewrite;
  Flows flows;
  Vector(Variant) variants;
  Map variant_at;    // by node: its place among them, from 1
  Map written;       // the nodes that spell the type
  Definition *alias; // of the home, which gives way to the enum
  NodeId first_item; // of the home, that has a part in the flow
  const char *name, *apply, *subject;
  const char *items; // the enum and its function
  Vector(const char *) parameters;
} Defunctionaliser;

static const Syntax *syntax_of(const Site *site) { return site->owner->module->syntax; }

// NO_NODE unless it is written as a lambda.
static NodeId parameter_pattern(const Site *site, uint32_t index) {
  const Syntax *syntax = syntax_of(site);
  if (node_kind(syntax, site->expression->node) != NODE_LAMBDA) return NO_NODE;
  NodeId parameters = node_child(syntax, site->expression->node, LAMBDA_PARAMETERS);
  return node_child(syntax, node_child(syntax, parameters, index), PARAMETER_PATTERN);
}

static const Locals *captures_of(const Site *site) {
  static const Locals NONE = {0};
  return site->expression->kind == EXPRESSION_LAMBDA ? &site->expression->lambda->captures : &NONE;
}

static const char *enum_name(Defunctionaliser *d) {
  Rewrite *r = &d->rewrite;
  Checker c = checker_for(r->program, &(Definition){.module = r->from});
  bool is_in_scope = d->alias && find_definition(&c, NAMESPACE_TYPE, d->alias->name) == d->alias;
  return is_in_scope ? d->name : name_from_home(r, d->name);
}

// A section captures its operand, which has no name.
static const char *construction(Defunctionaliser *d, const Variant *variant) {
  Rewrite *r = &d->rewrite;
  const Syntax *syntax = r->from->syntax;
  NodeId node = variant->site->expression->node;
  Buffer values = {.arena = r->arena};
  vector_for (local, captures_of(variant->site)) {
    NodeId operand = node_child(syntax, node, node_child(syntax, node, 0) == NO_NODE);
    buffer_format(&values, ", %s",
                  (*local)->name ? current_name(r, node_token(syntax, (*local)->node)) : rewritten(r, operand));
  }
  enum_name(d);
  return format_string(r->arena, "%s%s", variant->name, payload_of(r, buffer_terminated(&values)));
}

// In `x.f(a)`, `f` is either a field of `x`, or a variable whose first argument is `x`.
static const char *application(Defunctionaliser *d, const Expression *call) {
  Rewrite *r = &d->rewrite;
  const Syntax *syntax = r->from->syntax;
  NodeId callee = node_child(syntax, call->node, 0);
  while (node_kind(syntax, callee) == NODE_GROUP) callee = node_child(syntax, callee, 0);
  bool has_receiver = call->count > node_child_count(syntax, call->node);
  const char *function = rewritten(r, has_receiver ? node_child(syntax, callee, 0) : callee);
  if (has_receiver) function = format_string(r->arena, "%s, %s", current_name(r, node_token(syntax, callee)), function);
  return format_string(r->arena, "%s(%s%s)", name_from_home(r, d->apply), function,
                       rewritten_arguments(r, call->node, 1));
}

static const char *replace(Rewrite *r, NodeId node) {
  Defunctionaliser *d = (Defunctionaliser *)r;
  const Syntax *syntax = r->from->syntax;
  uint32_t variant = map_get(&d->variant_at, key_of(r->from, node));
  if (variant > 0) return construction(d, &d->variants.items[variant - 1]);
  if (marked_site(r, node)) return application(d, marked_site(r, node)->expression);
  if (d->alias && r->from == r->home && node == d->alias->node) return d->items;
  if (node_kind(syntax, node) == NODE_TYPE_GROUP) node = node_child(syntax, node, 0);
  return map_get(&d->written, key_of(r->from, node)) ? enum_name(d) : NULL;
}

// The name before the `:` or `=` that the node follows, if it says more than a letter or two can.
static const char *label_of(const Rewrite *r, const Syntax *syntax, NodeId node, const char *otherwise) {
  uint32_t first = node_at(syntax, node)->first_token;
  const Token *token = &syntax->tokens.items[first];
  bool is_labelled = first > 1 && (token[-1].kind == TOKEN_COLON || token[-1].kind == TOKEN_EQUAL) &&
                     token[-2].kind == TOKEN_IDENTIFIER && !token[-2].is_capitalised &&
                     token[-2].end - token[-2].start > 2;
  return is_labelled ? name_of(r->program, token[-2].value) : otherwise;
}

// The home is the first module with a part in the flow, since all others may import it.
static void note_part(Defunctionaliser *d, Module *module, NodeId node) {
  const Syntax *syntax = module->syntax;
  if (!d->rewrite.home) d->rewrite.home = module;
  for (uint32_t i = 0; module == d->rewrite.home && i < node_child_count(syntax, syntax->root); i++) {
    NodeId item = node_child(syntax, syntax->root, i);
    if (node_at(syntax, item)->end_token <= node_at(syntax, node)->first_token) continue;
    if (d->first_item == NO_NODE || item < d->first_item) d->first_item = item;
    return;
  }
}

// A function that is named twice is one constructor.
static void add_variant(Defunctionaliser *d, const Site *site) {
  Rewrite *r = &d->rewrite;
  const Expression *e = site->expression;
  const Syntax *syntax = syntax_of(site);
  uint32_t *place = map_slot(r->arena, &d->variant_at, key_of_site(site));
  if (*place > 0) return;
  *place = d->variants.count + 1;
  bool is_named = e->kind == EXPRESSION_FUNCTION && !e->instance.definition->parent;
  for (uint32_t i = 0; is_named && i < d->variants.count; i++) {
    const Expression *other = d->variants.items[i].site->expression;
    if (other->kind != EXPRESSION_FUNCTION || other->instance.definition != e->instance.definition) continue;
    *place = i + 1;
    return;
  }
  const char *owner = site->owner->name ? name_of(r->program, site->owner->name) : "main";
  const Token *token = node_token(syntax, e->node);
  bool is_name = node_kind(syntax, e->node) != NODE_LAMBDA && token->kind == TOKEN_IDENTIFIER;
  Variant variant = {site, is_name ? name_of(r->program, token->value) : label_of(r, syntax, e->node, owner)};
  vector_push(r->arena, &d->variants, variant);
}

static void find_written(Defunctionaliser *d, Module *module) {
  Rewrite *r = &d->rewrite;
  Types *types = &r->program->types;
  vector_for (finding, &module->findings) {
    NodeId node = (*finding)->node;
    if (node_kind(module->syntax, node) != NODE_TYPE_FUNCTION || !is_in_flow(&d->flows, key_of(module, node)) ||
        without_rows(types, without_refinements(types, (*finding)->type)) != d->flows.type)
      continue;
    *map_slot(r->arena, &d->written, key_of(module, node)) = true;
    note_part(d, module, node);
  }
  for (uint32_t id = module->first_definition; module == r->home && id < module->end_definition; id++) {
    Definition *alias = r->program->definitions.items[id];
    if (!d->alias && alias->kind == DEFINITION_ALIAS && !alias->parent &&
        map_get(&d->written, key_of(module, node_child(module->syntax, alias->node, ITEM_CONTENTS))))
      d->alias = alias;
  }
}

static void find_parts(Defunctionaliser *d, Module *module) {
  Rewrite *r = &d->rewrite;
  find_written(d, module);
  vector_for (site, &r->sites) {
    const Expression *e = site->expression;
    const Expression *function = e->kind == EXPRESSION_CALL_VALUE ? e->operands[0] : e;
    if (site->owner->module != module ||
        (function == e && e->kind != EXPRESSION_LAMBDA && e->kind != EXPRESSION_FUNCTION))
      continue;
    if (without_rows(&r->program->types, function->type) != d->flows.type ||
        !is_in_flow(&d->flows, key_of(module, function->node)))
      continue;
    note_part(d, module, e->node);
    if (function == e)
      add_variant(d, site);
    else
      mark_site(r, site);
  }
}

// Whether each lambda either has this name for that parameter, or does not have it at all.
static bool suits_all(const Defunctionaliser *d, Symbol name, uint32_t index) {
  vector_for (variant, &d->variants) {
    const Syntax *syntax = syntax_of(variant->site);
    const Node *node = node_at(syntax, variant->site->expression->node);
    const Token *own = node_token(syntax, parameter_pattern(variant->site, index));
    for (const Token *token = syntax->tokens.items + node->first_token; token < syntax->tokens.items + node->end_token;
         token++) {
      const Mention *mention = mention_at_token(&d->rewrite, token);
      if (mention && token->value == name && mention->meaning.identity != own) return false;
    }
  }
  return true;
}

static const char *parameter_name(Defunctionaliser *d, uint32_t index) {
  Rewrite *r = &d->rewrite;
  vector_for (variant, &d->variants) {
    const Syntax *syntax = syntax_of(variant->site);
    NodeId pattern = parameter_pattern(variant->site, index);
    if (node_kind(syntax, pattern) != NODE_PATTERN_BINDING) continue;
    const char *name = name_of(r->program, node_token(syntax, pattern)->value);
    if (*name != '_' && suits_all(d, node_token(syntax, pattern)->value, index)) return name;
    break;
  }
  return fresh_name(r, "value", false);
}

// The enum is printed as the only type parameter of a definition that stands in for the owner.
static TypeId with_enum(void *context, TypeId type) {
  const Flows *flows = context;
  Types *types = &flows->rewrite->program->types;
  return without_rows(types, type) == flows->type ? type_leaf(types, TYPE_PARAMETER, 0) : type;
}

static const char *type_of_capture(Defunctionaliser *d, const Site *site, const Local *local, const char *name) {
  Rewrite *r = &d->rewrite;
  Types *types = &r->program->types;
  TypeId type = local->refined && !type_has(types, local->refined, HAS_BINDER) ? local->refined : local->type;
  while (reference_mode(types, type) != MODE_VALUE) type = type_argument(types, type, 0);
  if (type_kind(types, type) == TYPE_RESUMPTION)
    refuse_rewrite(r, "a lambda keeps `resume`, which no enum can hold", NULL);
  if (type_has(types, without_rows(types, type), HAS_PARAMETER | HAS_RIGID))
    refuse_rewrite(r, "a lambda captures `%s`, whose type depends on a type parameter", name);
  if (r->refusal) return "";
  type = type_map(types, type, HAS_FUNCTION, with_enum, &d->flows);
  refuse_resource(r, type, name);
  Generic generic = {.name = symbol_intern(r->program->symbols, text_of(d->name))};
  Definition context = {.module = r->home, .generics = {&generic, 1, 1}};
  Body body = *site->owner->body;
  body.definition = &context;
  context.body = &body;
  return text_of_type(r->query, &context, type);
}

static bool comes_after_home(const Rewrite *r, const Module *module) {
  for (uint32_t i = r->modules.count; r->modules.items[--i] != r->home;) {
    if (r->modules.items[i] == module) return true;
  }
  return false;
}

// A name that the home could import, but does not, is left for the check to report.
static bool is_strange_at_home(Rewrite *r, const Mention *mention) {
  Checker c = checker_for(r->program, &(Definition){.module = r->home});
  const Definition *meant = mention->meaning.definition;
  if (mention->meaning.kind == MEANS_MODULE)
    return meaning_of_type_name(&c, NO_NODE, mention->token->value).identity != mention->meaning.identity;
  if (!meant || comes_after_home(r, meant->module)) return meant != NULL;
  bool is_qualified = meant->namespace == NAMESPACE_MEMBER || mention->token[-1].kind == TOKEN_COLON_COLON;
  const Definition *found = is_qualified ? NULL : find_definition(&c, meant->namespace, mention->token->value);
  return found && found != meant;
}

// Code that moves to another file must find the same items there.
static void refuse_strange_names(Rewrite *r, const Site *site) {
  const Syntax *syntax = syntax_of(site);
  const Node *node = node_at(syntax, site->expression->node);
  for (uint32_t i = node->first_token; site->owner->module != r->home && i < node->end_token; i++) {
    const Mention *mention = mention_at_token(r, &syntax->tokens.items[i]);
    if (mention && is_strange_at_home(r, mention))
      refuse_rewrite(r, "%s",
                     format_string(r->arena, "the enum belongs in %s, which cannot see `%s`", r->home->path,
                                   name_of(r->program, mention->token->value)));
  }
}

static const char *body_of_lambda(Defunctionaliser *d, const Site *site) {
  Rewrite *r = &d->rewrite;
  const Syntax *syntax = syntax_of(site);
  Buffer lets = {.arena = r->arena};
  for (uint32_t i = 0; i < d->parameters.count; i++) {
    NodeId pattern = parameter_pattern(site, i);
    if (node_at(syntax, pattern)->end_token == node_at(syntax, pattern)->first_token + 1) {
      rename_variable(r, node_token(syntax, pattern), d->parameters.items[i]);
      continue;
    }
    if (nature_of(r->program, site->expression->lambda->parameters.items[i]->type))
      refuse_rewrite(r, "a lambda takes a resource apart in a parameter, so the order of drops could change", NULL);
    buffer_format(&lets, "let %s = %s;\n", rewritten(r, pattern), d->parameters.items[i]);
  }
  NodeId body = node_child(syntax, site->expression->node, LAMBDA_BODY);
  return lets.count > 0 ? block_after(r, buffer_terminated(&lets), body) : rewritten(r, body);
}

static const char *body_of_arm(Defunctionaliser *d, const Site *site, const char *operand) {
  Rewrite *r = &d->rewrite;
  const Syntax *syntax = syntax_of(site);
  NodeId node = site->expression->node;
  const char *const *names = d->parameters.items;
  if (node_kind(syntax, node) == NODE_LAMBDA) return body_of_lambda(d, site);
  if (node_kind(syntax, node) == NODE_SECTION) {
    uint32_t token = node_at(syntax, node)->token;
    return format_string(r->arena, "%s %s %s", node_child(syntax, node, 0) != NO_NODE ? operand : names[0],
                         text_of_tokens(r->arena, syntax, token, token + 1),
                         node_child(syntax, node, 1) != NO_NODE ? operand : vector_last(&d->parameters));
  }
  Buffer list = {.arena = r->arena};
  vector_for (name, &d->parameters) buffer_format(&list, ", %s", *name);
  return format_string(r->arena, "%s(%s)", text_of_node(r->arena, syntax, node), bare_list(buffer_terminated(&list)));
}

static void write_variant(Defunctionaliser *d, const Variant *variant, Buffer *constructors, Buffer *arms) {
  Rewrite *r = &d->rewrite;
  Buffer fields = {.arena = r->arena};
  Buffer names = {.arena = r->arena};
  const char *name = "";
  r->from = variant->site->owner->module;
  refuse_strange_names(r, variant->site);
  vector_for (entry, captures_of(variant->site)) {
    const Local *local = *entry;
    bool is_named = local->name && local->name != WORD_SELF;
    name = is_named ? name_of(r->program, local->name) : fresh_name(r, local->name ? "receiver" : "operand", false);
    if (local->name == WORD_SELF) rename_variable(r, node_token(r->from->syntax, local->node), name);
    buffer_format(&fields, ", %s: %s", name, type_of_capture(d, variant->site, local, name));
    buffer_format(&names, ", %s", name);
  }
  buffer_format(constructors, "%s%s,\n", variant->name, payload_of(r, buffer_terminated(&fields)));
  buffer_format(arms, "%s%s => %s,\n", variant->name, payload_of(r, buffer_terminated(&names)),
                body_of_arm(d, variant->site, name));
  r->renamings = NULL;
}

// The parameters, the result and the row are spelled as in the type that was asked about.
static const char *signature_of_apply(Defunctionaliser *d, const Syntax *syntax, NodeId type) {
  Rewrite *r = &d->rewrite;
  Buffer out = {.arena = r->arena};
  buffer_format(&out, "fn %s(%s: %s", d->apply, d->subject, d->name);
  for (uint32_t i = 0; i < d->parameters.count; i++) {
    NodeId parameter = node_child(syntax, node_child(syntax, type, 0), i);
    if (node_kind(syntax, parameter) == NODE_FIELD) parameter = node_child(syntax, parameter, 0);
    buffer_format(&out, ", %s: %s", d->parameters.items[i], text_of_node(r->arena, syntax, parameter));
  }
  buffer_byte(&out, ')');
  NodeId result = node_child(syntax, type, 1);
  NodeId row = node_child(syntax, type, 2);
  if (result != NO_NODE) buffer_format(&out, " -> %s", text_of_node(r->arena, syntax, result));
  for (uint32_t i = 0; i < node_child_count(syntax, row); i++)
    buffer_format(&out, " %c %s", i > 0 ? '+' : '/', text_of_node(r->arena, syntax, node_child(syntax, row, i)));
  return buffer_terminated(&out);
}

// They take the place of the alias, if there is one.
static void write_items(Defunctionaliser *d, const Syntax *syntax, NodeId type) {
  Rewrite *r = &d->rewrite;
  Buffer constructors = {.arena = r->arena};
  Buffer arms = {.arena = r->arena};
  r->imports.arena = r->arena;
  vector_for (variant, &d->variants) write_variant(d, variant, &constructors, &arms);
  bool is_public = d->alias && d->alias->visibility != PRIVATE;
  const char *visibility = is_public || r->home != r->program->root ? "pub " : "";
  d->items = format_string(r->arena, "%senum %s {\n%s}\n\n%s%s {\nmatch %s {\n%s}\n}", visibility, d->name,
                           buffer_terminated(&constructors), visibility, signature_of_apply(d, syntax, type),
                           d->subject, buffer_terminated(&arms));
  if (!d->alias) insert_items(r, d->first_item, d->items);
}

static void choose_names(Defunctionaliser *d, const Syntax *syntax, NodeId type) {
  Rewrite *r = &d->rewrite;
  d->name = d->alias ? name_of(r->program, d->alias->name) : fresh_name(r, label_of(r, syntax, type, "function"), true);
  bool is_taken = map_get(&r->spellings, symbol_intern(r->program->symbols, text_of("apply")));
  d->apply = fresh_name(r, is_taken ? format_string(r->arena, "apply%s", d->name) : "apply", false);
  d->subject = fresh_name(r, "function", false);
  vector_for (variant, &d->variants) variant->name = fresh_name(r, variant->name, true);
  for (uint32_t i = 0; i < function_arity(&r->program->types, d->flows.type); i++)
    vector_push(r->arena, &d->parameters, parameter_name(d, i));
}

void defunctionalise(Rewrite *rewrite, Module *module, NodeId type) {
  Defunctionaliser d = {.rewrite = *rewrite};
  Rewrite *r = &d.rewrite;
  Types *types = &r->program->types;
  r->replace = replace;
  TypeId written = without_refinements(types, map_get(&r->type_at_node, key_of(module, type)));
  d.flows = (Flows){.rewrite = r, .type = without_rows(types, written), .start = key_of(module, type)};
  if (type_has(types, written, HAS_PARAMETER | HAS_RIGID))
    refuse_rewrite(r, "the type depends on a type parameter", NULL);
  if (!r->refusal) follow_flows(&d.flows);
  for (uint32_t i = 0; !r->refusal && i < r->modules.count; i++) find_parts(&d, r->modules.items[i]);
  if (d.variants.count == 0) refuse_rewrite(r, "no function flows into the type", NULL);
  if (!r->refusal) {
    choose_names(&d, module->syntax, type);
    write_items(&d, module->syntax, type);
    vector_for (edited, &r->modules) edit_items(r, *edited);
  }
  rewrite->refusal = r->refusal;
}
