// Groups the nodes between which values of one function type can pass, by union-find. A node stands for all such values
// anywhere inside its type, so the groups may be larger than they need be. One that is too small shows as a type error.
#include "ide/rewrite.h"

static uint32_t group_of(Flows *flows, uintptr_t key) {
  Arena *arena = flows->rewrite->arena;
  uint32_t *place = map_slot(arena, &flows->places, key);
  if (*place == 0) {
    vector_push(arena, &flows->groups, flows->groups.count);
    *place = flows->groups.count;
  }
  uint32_t *groups = flows->groups.items;
  uint32_t group = *place - 1;
  while (groups[group] != group) group = groups[group] = groups[groups[group]];
  return group;
}

bool is_in_flow(Flows *flows, uintptr_t key) {
  uint32_t group = group_of(flows, key);
  return group == group_of(flows, flows->start);
}

static bool holds_flowing_type(const Flows *flows, TypeId type) {
  Types *types = &flows->rewrite->program->types;
  return type_has(types, type, HAS_FUNCTION) &&
         type_mentions(types, without_rows(types, without_refinements(types, type)), flows->type);
}

static void join(Flows *flows, TypeId type, uintptr_t one, uintptr_t other) {
  if (!holds_flowing_type(flows, type)) return;
  uint32_t first = group_of(flows, one);
  uint32_t second = group_of(flows, other);
  flows->groups.items[first] = second;
}

// The parameters of a trait's method are one with those of its impls. One past the last is the result.
static uintptr_t key_of_part(const Flows *flows, Definition *definition, uint32_t index) {
  Meaning meaning = meaning_of_definition(flows->rewrite->program, definition);
  const Syntax *syntax = meaning.home->syntax;
  NodeId parameter = node_child(syntax, node_child(syntax, meaning.declaration, FUNCTION_PARAMETERS), index);
  bool is_parameter = node_kind(syntax, parameter) == NODE_PARAMETER;
  return key_of(meaning.home, is_parameter ? node_child(syntax, parameter, PARAMETER_PATTERN) : meaning.declaration);
}

typedef struct {
  Flows *flows;
  Module *module;
  uintptr_t key;
} Hub;

static void join_node(const Hub *hub, TypeId type, NodeId node) {
  join(hub->flows, type, hub->key, key_of(hub->module, node));
}

static void join_child(void *hub, const Expression *expression) { join_node(hub, expression->type, expression->node); }

static void join_locals(const Hub *hub, const Locals *locals) {
  vector_for (local, locals) join_node(hub, (*local)->type, (*local)->node);
}

// A value of this type that goes into a struct or an enum, or comes out of one, meets all others that do.
static void join_fields(const Hub *hub, TypeId type, TypeId whole) {
  const Definition *declared = type_definition(hub->flows->rewrite->program, whole);
  if (declared && !declared->module->is_library)
    join(hub->flows, type, hub->key, key_of(declared->module, declared->node));
}

// What a generic function takes as a `T`, it may give back, or put into another of its arguments.
static void join_call(Hub *hub, const Expression *call) {
  Flows *flows = hub->flows;
  Definition *callee = call->instance.definition;
  const Type *type = type_at(&flows->rewrite->program->types, callee->type);
  bool is_call = call->kind == EXPRESSION_CALL;
  uint32_t arity = callee->kind == DEFINITION_FUNCTION ? type->count - 2 : 0;
  const TypeId *parts = callee->kind == DEFINITION_FUNCTION ? type->arguments : &callee->type;
  for (uint32_t i = 0; i <= arity; i++) {
    const Expression *part = is_call && i < arity ? call->operands[i] : call;
    if (holds_flowing_type(flows, parts[i]) && !callee->module->is_library)
      join(flows, parts[i], key_of(hub->module, part->node), key_of_part(flows, callee, i));
    else
      join_child(hub, part);
  }
}

static void join_match(const Hub *hub, const Expression *value, const Match *match) {
  Hub subject = {hub->flows, hub->module, key_of(hub->module, value->node)};
  vector_for (arm, &match->arms) {
    join_locals(&subject, &arm->locals);
    if (arm->body) join_node(hub, arm->body->type, arm->body->node);
    vector_for (local, &arm->locals) {
      vector_for (part, &match->subjects) join_fields(&subject, (*local)->type, part->type);
    }
  }
}

static void join_handler(const Hub *hub, const Handler *handler) {
  if (handler->result) join_node(hub, handler->result->type, handler->result->node);
  vector_for (arm, &handler->arms) {
    for (uint32_t i = 0; i < arm->parameters.count; i++) {
      const Local *local = arm->parameters.items[i];
      join(hub->flows, local->type, key_of(hub->module, local->node), key_of_part(hub->flows, arm->operation, i));
    }
  }
}

static void join_site(Flows *flows, const Site *site) {
  const Expression *e = site->expression;
  ExpressionKind kind = e->kind;
  Hub hub = {flows, site->owner->module, key_of_site(site)};
  if (e == site->owner->code.body) join(flows, e->type, hub.key, key_of_part(flows, site->owner, UINT32_MAX));
  if (kind == EXPRESSION_CALL || kind == EXPRESSION_FUNCTION || kind == EXPRESSION_GLOBAL)
    join_call(&hub, e);
  else if (kind == EXPRESSION_MATCH || kind == EXPRESSION_DESTRUCTURE)
    join_match(&hub, e->operands[0], e->match);
  else if (kind == EXPRESSION_BLOCK && e->count > 0)
    join_child(&hub, e->operands[e->count - 1]);
  else
    for_each_child(e, join_child, &hub);
  if (kind == EXPRESSION_LOCAL || kind == EXPRESSION_LET || kind == EXPRESSION_FOR_EACH)
    join_node(&hub, e->local->type, e->local->node);
  if (kind == EXPRESSION_RETURN) join_node(&hub, e->operands[0]->type, site->callable);
  if (kind == EXPRESSION_FIELD) join_fields(&hub, e->type, e->operands[0]->type);
  if (kind == EXPRESSION_HANDLE) join_handler(&hub, e->handler);
  if (kind == EXPRESSION_RESUME)
    join(flows, e->operands[1]->type, hub.key,
         key_of_part(flows, e->handler->arms.items[e->part].operation, UINT32_MAX));
  if (kind == EXPRESSION_LAMBDA) join_locals(&hub, &e->lambda->parameters);
  if (kind == EXPRESSION_LAMBDA && without_rows(&flows->rewrite->program->types, e->type) == flows->type)
    join_locals(&hub, &e->lambda->captures);
  for (uint32_t i = 0; (kind == EXPRESSION_CONSTRUCT || kind == EXPRESSION_RECORD) && i < e->count; i++)
    join_fields(&hub, e->operands[i]->type, e->type);
}

// An impl's method takes and gives what its trait's does.
static void join_signature(const Hub *hub, Definition *function) {
  const Syntax *syntax = hub->module->syntax;
  NodeId parameters = node_child(syntax, function->node, FUNCTION_PARAMETERS);
  for (uint32_t i = 0; i <= node_child_count(syntax, parameters); i++) {
    NodeId pattern = node_child(syntax, node_child(syntax, parameters, i), PARAMETER_PATTERN);
    join(hub->flows, hub->flows->type, key_of_part(hub->flows, function, i),
         pattern != NO_NODE ? key_of(hub->module, pattern) : hub->key);
  }
}

// A written type is that of the parameter, the variable, the lambda or the item that it stands in.
static void join_written(Hub hub, NodeId node) {
  Rewrite *r = hub.flows->rewrite;
  const Syntax *syntax = hub.module->syntax;
  NodeKind kind = node_kind(syntax, node);
  const Mention *mention = mention_at_token(r, node_token(syntax, node));
  Definition *named = mention && mention->node == node ? mention->meaning.definition : NULL;
  if (kind >= NODE_FUNCTION && kind <= NODE_EFFECT) hub.key = key_of(hub.module, node);
  if (kind == NODE_FUNCTION && named) join_signature(&hub, named);
  if (kind == NODE_LAMBDA) hub.key = key_of(hub.module, node);
  if (kind == NODE_PARAMETER || kind == NODE_LET) hub.key = key_of(hub.module, node_child(syntax, node, LET_PATTERN));
  if (kind == NODE_TYPE_FUNCTION) join_node(&hub, map_get(&r->type_at_node, key_of(hub.module, node)), node);
  if (kind == NODE_TYPE_NAME && named && named->kind == DEFINITION_ALIAS)
    join(hub.flows, named->type, hub.key, key_of(named->module, named->node));
  if (kind == NODE_LET && node_kind(syntax, node_child(syntax, node, LET_PATTERN)) != NODE_PATTERN_BINDING &&
      node_child(syntax, node, LET_TYPE) != NO_NODE)
    join_node(&hub, hub.flows->type, node_child(syntax, node, LET_VALUE));
  for (uint32_t i = 0; i < node_child_count(syntax, node); i++) join_written(hub, node_child(syntax, node, i));
}

// Such a parameter is a function whatever the caller would rather pass.
static void refuse_fixed_parameters(Flows *flows, const Site *site) {
  Rewrite *r = flows->rewrite;
  Types *types = &r->program->types;
  const Expression *call = site->expression;
  for (uint32_t i = 0; call->kind == EXPRESSION_CALL && i < call->count; i++) {
    const Definition *callee = call->instance.definition;
    TypeId declared = without_rows(types, without_mode(types, type_argument(types, callee->type, i)));
    bool is_fixed = callee->module->is_library || declared != flows->type;
    if (is_fixed && type_kind(types, declared) == TYPE_FUNCTION &&
        without_rows(types, call->operands[i]->type) == flows->type &&
        is_in_flow(flows, key_of(site->owner->module, call->operands[i]->node)))
      refuse_rewrite(r, "one of the functions is passed to `%s`, which cannot take an enum in its place",
                     name_of(r->program, callee->name));
  }
}

void follow_flows(Flows *flows) {
  Rewrite *r = flows->rewrite;
  vector_for (site, &r->sites) join_site(flows, site);
  vector_for (module, &r->modules) join_written((Hub){flows, *module, 0}, (*module)->syntax->root);
  vector_for (site, &r->sites) refuse_fixed_parameters(flows, site);
}
