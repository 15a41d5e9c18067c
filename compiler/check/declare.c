// Enters a file's items into its scope by name. What they mean is worked out later, when it is needed.
#include "check/checker.h"

Definition *add_definition(Program *program, Module *module, DefinitionKind kind, NodeId node, Symbol name) {
  Definition *definition = arena_new(program->arena, Definition);
  *definition =
      (Definition){.kind = kind, .id = program->definitions.count, .name = name, .module = module, .node = node};
  definition->type = ERROR_TYPE;
  definition->name_start = node_token(module->syntax, node)->start;
  definition->name_end = node_token(module->syntax, node)->end;
  vector_push(program->arena, &program->definitions, definition);
  return definition;
}

Definition *first_in_module(Definition *namesakes, const Module *module, Namespace namespace) {
  while (namesakes && (namesakes->module != module || namesakes->namespace != namespace))
    namesakes = namesakes->namesake;
  return namesakes;
}

Definition *find_in_module(const Program *program, const Module *module, Namespace namespace, Symbol name) {
  return first_in_module(namesakes_of(program, name), module, namespace);
}

static void enter(Checker *c, Namespace namespace, Definition *definition) {
  Program *program = c->program;
  const Definition *earlier =
      namespace == NAMESPACE_MEMBER ? NULL : find_in_module(program, c->module, namespace, definition->name);
  bool is_shared = earlier && earlier->kind == DEFINITION_VARIANT && definition->kind == DEFINITION_VARIANT;
  is_shared |= earlier && is_operation(earlier) && is_operation(definition);
  if (earlier && earlier->kind != DEFINITION_BROKEN && !is_shared) {
    if (definition->kind != DEFINITION_BROKEN) report_duplicate(c, ERROR_DUPLICATE, definition->node, earlier->node);
    return;
  }
  while (program->named.count <= definition->name) vector_push(c->arena, &program->named, NULL);
  definition->namespace = namespace;
  definition->namesake = program->named.items[definition->name];
  program->named.items[definition->name] = definition;
}

Visibility visibility_of(const Checker *c, NodeId item) {
  NodeId modifiers = child(c, item, ITEM_MODIFIERS);
  NodeId last = child(c, modifiers, child_count(c, modifiers) - 1);
  if (kind_of(c, last) != NODE_VISIBILITY) return PRIVATE;
  return symbol_of(c, last) == WORD_SUPER   ? VISIBLE_IN_FOLDER
         : symbol_of(c, last) == WORD_CRATE ? VISIBLE_IN_PROGRAM
                                            : PUBLIC;
}

// A type may be `@linear`, and nothing else takes an attribute here.
static void read_attributes(Checker *c, Definition *definition) {
  NodeId modifiers = child(c, definition->node, ITEM_MODIFIERS);
  bool is_data = definition->kind == DEFINITION_STRUCT || definition->kind == DEFINITION_ENUM;
  for (uint32_t i = 0; i < child_count(c, modifiers); i++) {
    NodeId attribute = child(c, modifiers, i);
    if (is_data && quantity_named(c, attribute) == QUANTITY_LINEAR)
      mark_resource(c->program, definition, IS_LINEAR);
    else if (kind_of(c, attribute) == NODE_ATTRIBUTE)
      reject_attribute(c, attribute);
  }
}

static bool starts_with_attribute(const Checker *c, NodeId item, const char *name) {
  NodeId first = child(c, child(c, item, ITEM_MODIFIERS), 0);
  return kind_of(c, first) == NODE_ATTRIBUTE && is_spelled(c, first, name);
}

// Beside another attribute `@test` marks nothing, and both are reported.
static bool is_marked_as_test(const Checker *c, NodeId item) {
  return starts_with_attribute(c, item, "test") &&
         kind_of(c, child(c, child(c, item, ITEM_MODIFIERS), 1)) != NODE_ATTRIBUTE;
}

static Definition *declare(Checker *c, Namespace namespace, DefinitionKind kind, NodeId item) {
  Definition *definition = add_definition(c->program, c->module, kind, item, symbol_of(c, item));
  definition->visibility = visibility_of(c, item);
  definition->is_mutable = has_flag(c, item, FLAG_MUT);
  definition->is_total = has_flag(c, item, FLAG_TOTAL);
  c->analysis->has_known_calls |= definition->is_total && !c->module->is_library;
  definition->is_from_host =
      has_flag(c, item, FLAG_EXTERN) && (!c->module->is_library || c->module == c->program->canvas);
  definition->is_test = namespace != NAMESPACE_MEMBER && kind == DEFINITION_FUNCTION && is_marked_as_test(c, item);
  if (!definition->is_test) read_attributes(c, definition);
  if (definition->is_total && definition->is_from_host)
    add_help(
        error_at_name(c, ERROR_NOT_TERMINATING, item, "an `extern fn` cannot be `total`: the host may never return"),
        "remove `total`");
  c->module->has_tests |= definition->is_test;
  c->analysis->has_host_functions |= is_host_function(definition);
  if (kind == DEFINITION_STRUCT || kind == DEFINITION_ENUM) {
    definition->tag = c->module->data_types.count;
    vector_push(c->arena, &c->module->data_types, definition);
  }
  definition->namespace = namespace;
  if (namespace != NAMESPACE_MEMBER) enter(c, namespace, definition);
  return definition;
}

static void add_member(Checker *c, Definition *owner, Definition *member) {
  member->parent = owner;
  vector_push(c->arena, &owner->members, member);
  *map_slot(c->arena, &c->program->members, pair_key(owner->id, member->name)) = owner->members.count;
}

static bool reject_repeated_member(Checker *c, const Definition *owner, NodeId item) {
  const Definition *earlier = find_member(c->program, owner, symbol_of(c, item));
  if (earlier) report_duplicate(c, ERROR_DUPLICATE, item, earlier->node);
  return earlier != NULL;
}

static void declare_enum(Checker *c, NodeId item) {
  Definition *parent = declare(c, NAMESPACE_TYPE, DEFINITION_ENUM, item);
  NodeId variants = child(c, item, ITEM_CONTENTS);
  // Only the library can make a value of one of its `@opaque` enums, or look into one.
  bool is_opaque = c->module->is_library && starts_with_attribute(c, item, "opaque");
  parent->is_untagged = c->module->is_library && starts_with_attribute(c, item, "untagged");
  if (child_count(c, variants) > LIMIT_VARIANTS) {
    error_at_name(c, ERROR_LIMIT, item, "this enum has more than the limit of %d constructors", LIMIT_VARIANTS);
  }
  for (uint32_t i = 0; i < child_count(c, variants); i++) {
    NodeId node = child(c, variants, i);
    if (reject_repeated_member(c, parent, node)) continue;
    Definition *variant = add_definition(c->program, c->module, DEFINITION_VARIANT, node, symbol_of(c, node));
    variant->visibility = is_opaque ? PRIVATE : parent->visibility;
    variant->tag = parent->members.count;
    add_member(c, parent, variant);
    enter(c, NAMESPACE_VALUE, variant);
  }
}

// An alias of a record is a struct if it mentions itself, or is a resource.
static bool is_struct_in_disguise(const Checker *c, NodeId alias) {
  NodeId fields = fields_of_struct(c, alias);
  const Node *record = node_at(c->syntax, fields);
  if (record->kind != NODE_TYPE_RECORD) return false;
  if (fields != child(c, alias, ITEM_CONTENTS) || quantity_named(c, child(c, child(c, alias, ITEM_MODIFIERS), 0)))
    return true;
  for (uint32_t i = 0; i < record->child_count; i++) {
    if (has_flag(c, child(c, child(c, fields, i), 0), FLAG_OWN)) return true;
  }
  for (uint32_t i = record->first_token; i < record->end_token; i++) {
    const Token *token = &c->syntax->tokens.items[i];
    if (token->kind == TOKEN_IDENTIFIER && token->value == symbol_of(c, alias) && token[1].kind != TOKEN_COLON)
      return true;
  }
  return false;
}

// What a broken item would have declared still shadows the prelude, and is no unknown name.
static void declare_broken(Checker *c, NodeId item) {
  const Node *node = node_at(c->syntax, item);
  for (uint32_t i = node->first_token; i + 1 < node->end_token; i++) {
    const Token *token = &c->syntax->tokens.items[i];
    bool is_value = token->kind == TOKEN_FN || token->kind == TOKEN_CONST;
    bool is_type = token->kind == TOKEN_STRUCT || token->kind == TOKEN_ENUM || token->kind == TOKEN_TYPE ||
                   token->kind == TOKEN_TRAIT;
    if ((!is_value && !is_type) || token[1].kind != TOKEN_IDENTIFIER) continue;
    Definition *broken = add_definition(c->program, c->module, DEFINITION_BROKEN, item, token[1].value);
    broken->visibility = PUBLIC;
    enter(c, is_value ? NAMESPACE_VALUE : NAMESPACE_TYPE, broken);
  }
  doubt_names(c, item);
}

static void declare_member(Checker *c, Definition *owner, NodeId item) {
  bool is_function = kind_of(c, item) == NODE_FUNCTION;
  Definition *member = declare(c, NAMESPACE_MEMBER, is_function ? DEFINITION_FUNCTION : DEFINITION_ALIAS, item);
  add_member(c, owner, member);
  // An impl's members are found through its type, and a trait's by their name.
  if (owner->kind == DEFINITION_TRAIT) enter(c, NAMESPACE_MEMBER, member);
  if (owner->kind == DEFINITION_TRAIT || child(c, owner->node, IMPL_TRAIT) != NO_NODE) member->visibility = PUBLIC;
  if (!is_function && child(c, item, ITEM_GENERICS) != NO_NODE)
    reject_construct(c, name_span(c, item), "generic associated types");
  if (owner->kind == DEFINITION_IMPL && !has_written_body(member))
    error_at_name(c, ERROR_SYNTAX, item, "in an impl, `%s` needs a definition", spelling_of(c, item));
}

static void declare_with_members(Checker *c, NodeId item) {
  bool is_trait = kind_of(c, item) == NODE_TRAIT;
  Definition *owner = is_trait ? declare(c, NAMESPACE_TYPE, DEFINITION_TRAIT, item)
                               : add_definition(c->program, c->module, DEFINITION_IMPL, item, 0);
  NodeId members = child(c, item, ITEM_CONTENTS);
  c->module->has_traits = true;
  if (!is_trait) read_attributes(c, owner);
  for (uint32_t i = 0; i < child_count(c, members); i++) {
    NodeId member = child(c, members, i);
    if (kind_of(c, member) == NODE_ENUM || has_flag(c, member, FLAG_EXTERN))
      error_at_name(c, ERROR_MISPLACED, member, "an enum or an `extern` item is declared at the top level of a file");
    else if (!reject_repeated_member(c, owner, member))
      declare_member(c, owner, member);
  }
}

static void declare_operation(Checker *c, Definition *effect, NodeId item) {
  if (kind_of(c, item) != NODE_FUNCTION || child(c, item, FUNCTION_BODY) != NO_NODE ||
      node_at(c->syntax, item)->flags) {
    error_at_name(c, ERROR_MISPLACED, item, "an effect holds only operations, each written `fn name(...) -> Type;`");
    doubt_names(c, item);
  } else if (!reject_repeated_member(c, effect, item) && !is_restated_io_function(c, effect, symbol_of(c, item))) {
    Definition *operation = add_definition(c->program, c->module, DEFINITION_FUNCTION, item, symbol_of(c, item));
    add_member(c, effect, operation);
    operation->visibility = effect->visibility;
    c->analysis->has_host_functions |= operation->is_from_host = effect->is_from_host;
    read_attributes(c, operation);
    enter(c, NAMESPACE_VALUE, operation);
  }
}

static void declare_effect(Checker *c, NodeId item) {
  Definition *effect = declare(c, NAMESPACE_TYPE, DEFINITION_EFFECT, item);
  NodeId operations = child(c, item, ITEM_CONTENTS);
  mark_effect(c, effect);
  for (uint32_t i = 0; i < child_count(c, operations); i++) declare_operation(c, effect, child(c, operations, i));
}

static void declare_item(Checker *c, NodeId item) {
  NodeKind kind = kind_of(c, item);
  if (kind == NODE_ERROR) {
    declare_broken(c, item);
  } else if (kind == NODE_USE) {
    read_attributes(c, &(Definition){.kind = DEFINITION_BROKEN, .node = item});
  } else if (kind == NODE_EFFECT) {
    declare_effect(c, item);
  } else if (kind == NODE_FUNCTION) {
    declare(c, NAMESPACE_VALUE, DEFINITION_FUNCTION, item);
  } else if (kind == NODE_CONST) {
    declare(c, NAMESPACE_VALUE, DEFINITION_CONSTANT, item);
  } else if (has_flag(c, item, FLAG_EXTERN)) {
    define_handle(c->program, declare(c, NAMESPACE_TYPE, DEFINITION_ENUM, item));
  } else if (kind == NODE_TRAIT || kind == NODE_IMPL) {
    declare_with_members(c, item);
  } else if (kind == NODE_ENUM) {
    declare_enum(c, item);
  } else if (kind == NODE_STRUCT || kind == NODE_ALIAS) {
    declare(c, NAMESPACE_TYPE,
            kind == NODE_STRUCT || is_struct_in_disguise(c, item) ? DEFINITION_STRUCT : DEFINITION_ALIAS, item);
  }
}

static Definition *declare_builtin(Checker *c, const char *name, TypeId type) {
  Symbol symbol = symbol_for(c, name);
  Definition *alias = add_definition(c->program, c->module, DEFINITION_ALIAS, NO_NODE, symbol);
  alias->visibility = PUBLIC;
  alias->is_resolved = true;
  alias->type = type;
  enter(c, NAMESPACE_TYPE, alias);
  return alias;
}

static void declare_builtins(Checker *c) {
  for (TypeId type = NEVER_TYPE; type <= UNIT_TYPE; type++) declare_builtin(c, builtin_name(type), type);
  TypeId element = type_leaf(c->types, TYPE_PARAMETER, 0);
  Definition *array = declare_builtin(c, "Array", type_around(c->types, TYPE_ARRAY, 0, element));
  vector_push(c->arena, &array->generics, (Generic){.name = WORD_UNDERSCORE});
}

// Traits and impls are resolved at once, since a search for a method looks at them all.
static void resolve_types(Program *program, Module *module) {
  for (uint32_t id = module->first_definition; id < module->end_definition && module->has_traits; id++) {
    Definition *definition = program->definitions.items[id];
    if (definition->kind == DEFINITION_TRAIT) resolve_definition(program, definition);
    if (definition->kind == DEFINITION_IMPL) register_impl(program, definition);
  }
  module->has_all_impls = true;
  vector_for (type, &module->data_types) resolve_fields(program, *type);
  classify_types(program, module);
  module->has_all_types = true;
}

// Importing may load part of the library, so it comes first and the module's own definitions stay together.
void declare_module(Program *program, Module *module) {
  Definition file = {.module = module};
  Checker c = checker_for(program, &file);
  NodeId root = c.syntax->root;
  for (uint32_t i = 0, next = 0; i < child_count(&c, root) && (module->is_library || next < module->dependencies.count);
       i++) {
    if (kind_of(&c, child(&c, root, i)) == NODE_USE)
      declare_import(&c, child(&c, root, i), module->is_library ? NULL : &module->dependencies.items[next++]);
  }
  module->first_definition = program->definitions.count;
  if (module == program->prelude) declare_builtins(&c);
  for (uint32_t i = 0; i < child_count(&c, root); i++) declare_item(&c, child(&c, root, i));
  module->end_definition = program->definitions.count;
  resolve_types(program, module);
}
