// Enters a file's items into its scope by name. What they mean is worked out later, when it is needed.
#include "check/checker.h"

Definition *add_definition(Program *program, Module *module, DefinitionKind kind, NodeId node, Symbol name) {
  Definition *definition = arena_new(program->arena, Definition);
  *definition =
      (Definition){.kind = kind, .id = program->definitions.count, .name = name, .module = module, .node = node};
  definition->type = ERROR_TYPE;
  vector_push(program->arena, &program->definitions, definition);
  return definition;
}

// Symbols are numbered as they are met, so a table by symbol is read nearly in order, as a hash table would not be.
Definition *first_in_module(Definition *namesakes, const Module *module, Namespace namespace) {
  while (namesakes && (namesakes->module != module || namesakes->names_type != (namespace == NAMESPACE_TYPE)))
    namesakes = namesakes->namesake;
  return namesakes;
}

Definition *find_in_module(const Program *program, const Module *module, Namespace namespace, Symbol name) {
  return first_in_module(name < program->named.count ? program->named.items[name] : NULL, module, namespace);
}

Definition *find_definition(const Checker *c, Namespace namespace, Symbol name) {
  Definition *found = find_in_module(c->program, c->module, namespace, name);
  if (found) return found;
  found = find_in_module(c->program, c->program->prelude, namespace, name);
  return found && found->is_public ? found : NULL;
}

static void enter(Checker *c, Namespace namespace, Definition *definition) {
  Program *program = c->program;
  const Definition *earlier = find_in_module(program, c->module, namespace, definition->name);
  bool is_shared = earlier && earlier->kind == DEFINITION_VARIANT && definition->kind == DEFINITION_VARIANT;
  if (earlier && earlier->kind != DEFINITION_BROKEN && !is_shared) {
    if (definition->kind != DEFINITION_BROKEN) report_duplicate(c, ERROR_DUPLICATE, definition->node, earlier->node);
    return;
  }
  while (program->named.count <= definition->name) vector_push(c->arena, &program->named, NULL);
  definition->names_type = namespace == NAMESPACE_TYPE;
  definition->namesake = program->named.items[definition->name];
  program->named.items[definition->name] = definition;
}

static bool is_public(const Checker *c, NodeId item) {
  NodeId modifiers = child(c, item, ITEM_MODIFIERS);
  return kind_of(c, child(c, modifiers, child_count(c, modifiers) - 1)) == NODE_VISIBILITY;
}

static Definition *declare(Checker *c, Namespace namespace, DefinitionKind kind, NodeId item) {
  Definition *definition = add_definition(c->program, c->module, kind, item, symbol_of(c, item));
  definition->is_public = is_public(c, item);
  definition->is_mutable = has_flag(c, item, FLAG_MUT);
  if (!is_test_function(definition)) reject_attributes(c, child(c, item, ITEM_MODIFIERS));
  enter(c, namespace, definition);
  return definition;
}

static void declare_enum(Checker *c, NodeId item) {
  Definition *parent = declare(c, NAMESPACE_TYPE, DEFINITION_ENUM, item);
  NodeId variants = child(c, item, ITEM_CONTENTS);
  if (child_count(c, variants) > LIMIT_VARIANTS) {
    error_at(c, ERROR_LIMIT, name_span(c, item), "this enum has more than the limit of %d constructors",
             LIMIT_VARIANTS);
  }
  for (uint32_t i = 0; i < child_count(c, variants); i++) {
    NodeId node = child(c, variants, i);
    uint32_t *slot = map_slot(c->arena, &c->program->members, pair_key(parent->id, symbol_of(c, node)));
    if (*slot > 0) {
      report_duplicate(c, ERROR_DUPLICATE, node,
                       find_in_module(c->program, c->module, NAMESPACE_VALUE, symbol_of(c, node))->node);
      continue;
    }
    Definition *variant = add_definition(c->program, c->module, DEFINITION_VARIANT, node, symbol_of(c, node));
    variant->is_public = parent->is_public;
    variant->parent = parent;
    variant->tag = parent->variants.count;
    *slot = variant->tag + 1;
    vector_push(c->arena, &parent->variants, variant);
    enter(c, NAMESPACE_VALUE, variant);
  }
}

// An alias of a record that mentions itself is a struct.
static bool is_struct_in_disguise(const Checker *c, NodeId alias) {
  const Node *record = node_at(c->syntax, child(c, alias, ITEM_CONTENTS));
  for (uint32_t i = record->first_token; record->kind == NODE_TYPE_RECORD && i < record->end_token; i++) {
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
    enter(c, is_value ? NAMESPACE_VALUE : NAMESPACE_TYPE,
          add_definition(c->program, c->module, DEFINITION_BROKEN, item, token[1].value));
  }
  doubt_names(c, item);
}

static void declare_item(Checker *c, NodeId item) {
  NodeKind kind = kind_of(c, item);
  if (kind == NODE_ERROR || reject_item(c, item)) {
    declare_broken(c, item);
  } else if (kind == NODE_FUNCTION) {
    declare(c, NAMESPACE_VALUE, DEFINITION_FUNCTION, item);
    if (has_flag(c, item, FLAG_TOTAL)) reject_construct(c, name_span(c, item), "`total` functions");
  } else if (kind == NODE_CONST) {
    declare(c, NAMESPACE_VALUE, DEFINITION_CONSTANT, item);
  } else if (has_flag(c, item, FLAG_EXTERN)) {
    define_handle(c->program, declare(c, NAMESPACE_TYPE, DEFINITION_ENUM, item));
  } else if (kind == NODE_ENUM) {
    declare_enum(c, item);
  } else if (kind == NODE_STRUCT || kind == NODE_ALIAS) {
    declare(c, NAMESPACE_TYPE,
            kind == NODE_STRUCT || is_struct_in_disguise(c, item) ? DEFINITION_STRUCT : DEFINITION_ALIAS, item);
  }
}

static Definition *declare_builtin(Checker *c, const char *name, TypeId type) {
  Symbol symbol = symbol_intern(c->program->symbols, text_of(name));
  Definition *alias = add_definition(c->program, c->module, DEFINITION_ALIAS, NO_NODE, symbol);
  alias->is_public = alias->is_resolved = true;
  alias->type = type;
  enter(c, NAMESPACE_TYPE, alias);
  return alias;
}

static void declare_builtins(Checker *c) {
  static const char *const NAMES[] = {"Never", "Int", "Float", "Bool", "Char", "String", "Unit"};
  for (uint32_t i = 0; i < COUNT_OF(NAMES); i++) declare_builtin(c, NAMES[i], NEVER_TYPE + i);
  TypeId element = type_leaf(c->types, TYPE_PARAMETER, 0);
  Definition *array = declare_builtin(c, "Array", type_around(c->types, TYPE_ARRAY, 0, element));
  vector_push(c->arena, &array->generics, (Generic){.name = WORD_UNDERSCORE});
}

Module *declare_module(Program *program, Syntax *syntax, bool is_library) {
  Module *module = arena_new(program->arena, Module);
  *module = (Module){.syntax = syntax, .index = is_library, .is_library = is_library};
  Definition file = {.module = module};
  Checker c = checker_for(program, &file);
  if (is_library) declare_builtins(&c);
  for (uint32_t i = 0; i < child_count(&c, syntax->root); i++) declare_item(&c, child(&c, syntax->root, i));
  return module;
}
