// What a name stands for, where that does not depend on the variables in scope or on inference.
#include "ide/query.h"

// A member of an impl is one thing with the trait's member that it gives.
Meaning meaning_of_definition(const Program *program, Definition *definition) {
  if (!definition) return (Meaning){0};
  const Definition *impl =
      definition->parent && definition->parent->kind == DEFINITION_IMPL ? definition->parent : NULL;
  const Definition *declared = impl && impl->parent ? find_member(program, impl->parent, definition->name) : NULL;
  if (!declared) declared = definition;
  bool is_parsed = node_kind(declared->module->syntax, declared->node) != NODE_ERROR;
  return (Meaning){.kind = MEANS_DEFINITION,
                   .identity = declared,
                   .home = declared->module,
                   .declaration = is_parsed ? declared->node : NO_NODE,
                   .definition = definition};
}

Meaning meaning_of_module(Module *module) {
  return (Meaning){.kind = module ? MEANS_MODULE : MEANS_NOTHING, .identity = module, .home = module};
}

NodeId child_named(const Syntax *syntax, NodeId list, Symbol name) {
  for (uint32_t i = 0; i < node_child_count(syntax, list); i++) {
    if (node_token(syntax, node_child(syntax, list, i))->value == name) return node_child(syntax, list, i);
  }
  return NO_NODE;
}

// Records are structural, and flow into one another, so all their fields of one name are one thing.
Meaning meaning_of_field(Program *program, TypeId whole, Symbol name) {
  const Type *type = type_at(&program->types, whole);
  TypeId tail = type->kind == TYPE_OPEN_RECORD ? type->arguments[type->count - 1] : NO_TYPE;
  TypeId origin = type_kind(&program->types, tail) == TYPE_ORIGIN ? type_argument(&program->types, tail, 0) : whole;
  Definition *declared = type_definition(program, origin);
  Meaning meaning = {.kind = MEANS_FIELD, .identity = name_of(program, name), .whole = whole};
  if (declared && find_field(program, origin, name) != NO_FIELD) {
    Checker c = checker_for(program, declared);
    meaning.home = declared->module;
    meaning.declaration = child_named(c.syntax, fields_of_struct(&c, declared->node), name);
    meaning.identity = node_token(c.syntax, meaning.declaration);
  } else if (whole != NO_TYPE && find_field(program, whole, name) == NO_FIELD) {
    return (Meaning){.whole = whole};
  }
  return meaning;
}

Meaning meaning_of_import(Checker *c, Module *from, Symbol name) {
  if (!from) return (Meaning){0};
  Definition *found = find_member_of_module(c->program, from, NAMESPACE_TYPE, name);
  if (!found || !is_visible_from(c->module, found))
    found = find_member_of_module(c->program, from, NAMESPACE_VALUE, name);
  Module *module = !found && from == c->program->prelude ? library_named(c->program, name_of(c->program, name)) : NULL;
  if (module) return meaning_of_module(module);
  return found ? meaning_of_definition(c->program, found) : (Meaning){.home = from};
}

// A member's generics start with those of what it is a member of.
static Meaning meaning_of_generic(const Checker *c, Symbol name) {
  Definition *owner = c->definition;
  for (uint32_t i = owner->generics.count; i-- > 0;) {
    if (owner->generics.items[i].name != name) continue;
    if (owner->kind != DEFINITION_IMPL && owner->parent && i < owner->parent->generics.count) owner = owner->parent;
    NodeId list = kind_of(c, owner->node) == NODE_VARIANT ? NO_NODE : child(c, owner->node, ITEM_GENERICS);
    return (Meaning){.kind = MEANS_GENERIC,
                     .identity = &owner->generics.items[i],
                     .home = c->module,
                     .declaration = child_named(c->syntax, list, name)};
  }
  return (Meaning){0};
}

// The type tells which trait's it is, unless an impl has already decided it.
static Meaning meaning_of_associated_type(const Checker *c, TypeId type, Symbol name) {
  const Type *projection = type_at(c->types, type);
  Definition *found = projection->kind == TYPE_PROJECTION ? c->program->definitions.items[projection->value] : NULL;
  if (!found || found->name != name)
    found = c->definition->parent ? find_member(c->program, c->definition->parent, name) : NULL;
  for (Definition *next = namesakes_of(c->program, name); next && !found; next = next->namesake) {
    if (is_trait_member(next) && next->kind == DEFINITION_ALIAS) found = next;
  }
  return meaning_of_definition(c->program, found);
}

Meaning meaning_of_type_name(Checker *c, NodeId qualifier, Symbol name) {
  if (qualifier != NO_NODE) {
    Scope scope = find_scope(c, qualifier);
    if (!scope.type) return meaning_of_import(c, scope.module, name);
    return meaning_of_associated_type(c, find_associated_type(c, scope.type, name), name);
  }
  if (name == WORD_SELF_TYPE) return (Meaning){0};
  Meaning generic = meaning_of_generic(c, name);
  if (generic.kind != MEANS_NOTHING) return generic;
  TypeId own = find_own_type(c, name);
  if (own != NO_TYPE) return meaning_of_associated_type(c, own, name);
  Definition *type = find_definition(c, NAMESPACE_TYPE, name);
  if (type) return meaning_of_definition(c->program, type);
  Module *module = find_imported_module(c, name);
  return meaning_of_module(module ? module : library_named(c->program, name_of(c->program, name)));
}

Meaning guess_meaning(Checker *c, Symbol name) {
  Definition *value = find_own_type(c, name) == NO_TYPE ? find_definition(c, NAMESPACE_VALUE, name) : NULL;
  return value ? meaning_of_definition(c->program, value) : meaning_of_type_name(c, NO_NODE, name);
}
