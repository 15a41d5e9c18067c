// Type parameters, their kinds, and the bounds on them.
#include "check/checker.h"

static bool is_word(const Checker *c, NodeId node, const char *word) {
  return kind_of(c, node) == NODE_TYPE_NAME && is_spelled(c, node, word);
}

// How many types `Type -> Type` and the like take. False if it is no such kind.
static bool read_kind(const Checker *c, NodeId node, uint8_t *arity) {
  for (*arity = 0; kind_of(c, node) == NODE_TYPE_FUNCTION; node = child(c, node, 1)) {
    NodeId parameters = child(c, node, 0);
    for (uint32_t i = 0; i < child_count(c, parameters); i++, ++*arity) {
      if (!is_word(c, child(c, parameters, i), "Type")) return false;
    }
  }
  return is_word(c, node, "Type");
}

Generic *generic_of(const Checker *c, TypeId id) {
  const Type *type = type_at(c->types, id);
  return type->kind == TYPE_PARAMETER ? &c->definition->generics.items[type->value] : NULL;
}

static void add_need(Checker *c, TypeId subject, Need need) {
  Generic *generic = generic_of(c, subject);
  if (generic) {
    generic->needs |= need;
  } else {
    vector_push(c->arena, &c->definition->bounds, type_around(c->types, TYPE_NEED, need, subject));
  }
}

static Definition *resolve_trait_name(Checker *c, NodeId node) {
  Definition *trait = kind_of(c, node) == NODE_TYPE_NAME ? resolve_type_name(c, node) : NULL;
  if (trait && trait->kind == DEFINITION_TRAIT) return trait;
  if (trait || kind_of(c, node) != NODE_TYPE_NAME)
    error_at_node(c, ERROR_KIND, node, "this is a type, where a trait is needed");
  return NULL;
}

// In a trait of type constructors the first parameter is `Self`, and may be written or left out.
static TypeId resolve_bound(Checker *c, NodeId node, const Definition *trait, TypeId subject) {
  uint32_t count = trait->generics.count;
  uint32_t given = child_count(c, node) - 1;
  uint32_t skipped = trait->generics.items[0].arity > 0 && given == count;
  if (!has_argument_count(c, node, count - 1 + skipped)) return ERROR_TYPE;
  TypeId *arguments = arena_array(c->arena, TypeId, count);
  for (uint32_t i = 1 - skipped; i < count; i++)
    arguments[i] = refusing_refinements(c, child(c, node, i + skipped),
                                        resolve_argument(c, child(c, node, i + skipped), trait->generics.items[i]));
  if (skipped && arguments[0] != subject && arguments[0] != ERROR_TYPE && subject != ERROR_TYPE) {
    error_at_node(c, ERROR_KIND, node,
                  "`%s` is a trait of type constructors, so its argument must be the one that implements it",
                  spelling_of(c, node));
  }
  arguments[0] = subject;
  return bound_of(c->program, trait, arguments);
}

static void add_bound(Checker *c, TypeId subject, NodeId node) {
  if (is_size_parameter(c, subject)) {
    error_at_node(c, ERROR_KIND, node, "a size cannot have a bound");
    return;
  }
  Generic *generic = generic_of(c, subject);
  if (generic) generic->is_bounded = true;
  Need need = c->module->is_library && kind_of(c, node) == NODE_TYPE_NAME ? need_named(c, node) : 0;
  const Definition *trait = need ? NULL : resolve_trait_name(c, node);
  if (trait) need = trait->own_needs;
  if (need) add_need(c, subject, need);
  if (need || !trait) {
    c->definition->has_broken_bound |= !need;
    return;
  }
  uint8_t arity = trait->generics.items[0].arity;
  if (generic && generic->arity == 0) generic->arity = arity;
  if ((generic ? generic->arity : 0) != arity)
    error_at_node(c, ERROR_KIND, node, "`%s` is a trait of another kind of type", spelling_of(c, node));
  TypeId bound = resolve_bound(c, node, trait, subject);
  if (bound != ERROR_TYPE) vector_push(c->arena, &c->definition->bounds, bound);
}

static bool is_other_kind(const Checker *c, NodeId node) {
  return is_word(c, node, "Nat") || is_word(c, node, "Effect");
}

// `declare_generics` has read the kind, if the list may start with one. Anywhere else only `Type` says nothing new.
static void add_bounds(Checker *c, TypeId subject, NodeId list, bool may_have_kind) {
  for (uint32_t i = 0; i < child_count(c, list); i++) {
    NodeId node = child(c, list, i);
    uint8_t arity;
    if (!read_kind(c, node, &arity) && !is_other_kind(c, node))
      add_bound(c, subject, node);
    else if ((i > 0 || !may_have_kind) && !is_word(c, node, "Type"))
      error_at_node(c, ERROR_KIND, node, "a kind stands only straight after a type parameter's name, as in `[n: Nat]`");
  }
}

// An alias vanishes where it is named, so what it demands becomes a demand of the declaration that names it.
void inherit_alias_bounds(Checker *c, const Definition *alias, const TypeId *generics) {
  for (uint32_t i = 0; i < alias->generics.count; i++) {
    for (Need need = 1; need <= alias->generics.items[i].needs; need <<= 1) {
      if (alias->generics.items[i].needs & need) add_need(c, generics[i], need);
    }
  }
  vector_for (bound, &alias->bounds) {
    TypeId demand = instantiate_type(c->program, *bound, generics);
    const Definition *impl =
        type_kind(c->types, demand) == TYPE_BOUND ? find_impl(c->program, demand).definition : NULL;
    bool is_met = impl && impl->generics.count + impl->bounds.count == 0;
    if (!is_met && !is_assumed(c->program, c->definition, demand))
      vector_push(c->arena, &c->definition->bounds, demand);
  }
}

void declare_generics(Checker *c) {
  NodeId list = child(c, c->definition->node, ITEM_GENERICS);
  Map seen = {0};
  for (uint32_t i = 0; i < child_count(c, list); i++) {
    NodeId node = child(c, list, i);
    NodeId kind = child(c, child(c, node, 0), 0);
    Generic generic = {.name = symbol_of(c, node), .is_fields = has_flag(c, node, FLAG_ROW)};
    NodeId *earlier = child_count(c, list) > 1 ? map_slot(c->arena, &seen, generic.name) : &(NodeId){NO_NODE};
    if (*earlier) report_duplicate(c, ERROR_DUPLICATE, node, *earlier);
    *earlier = node;
    if (!read_kind(c, kind, &generic.arity)) generic.arity = 0;
    generic.is_row = is_word(c, kind, "Effect");
    generic.is_size = is_word(c, kind, "Nat");
    vector_push(c->arena, &c->definition->generics, generic);
  }
}

// The generics that the definition itself lists start at `first`.
void resolve_bounds(Checker *c, uint32_t first, NodeId clause) {
  NodeId list = child(c, c->definition->node, ITEM_GENERICS);
  for (uint32_t i = 0; i < child_count(c, list); i++) {
    NodeId bounds = child(c, child(c, list, i), 0);
    if (bounds != NO_NODE)
      add_bounds(c, type_leaf(c->types, TYPE_PARAMETER, first + i), bounds, !has_flag(c, child(c, list, i), FLAG_ROW));
  }
  for (uint32_t i = 0; i < child_count(c, clause); i++) {
    NodeId subject = child(c, child(c, clause, i), 0);
    TypeId type = is_plain_name(c, subject) ? find_own_type(c, symbol_of(c, subject)) : NO_TYPE;
    add_bounds(c, type != NO_TYPE ? type : resolve_type(c, subject), child(c, child(c, clause, i), 1), false);
  }
}

// A member has the generics and bounds of its trait or impl, and then its own.
void inherit_generics(Checker *c) {
  Definition *member = c->definition;
  Definition *owner = member->parent;
  if (!owner) return;
  resolve_definition(c->program, owner);
  vector_assign(c->arena, &member->generics, &owner->generics);
  member->has_broken_bound = owner->has_broken_bound;
  if (owner->kind != DEFINITION_TRAIT) {
    vector_assign(c->arena, &member->bounds, &owner->bounds);
  } else if (owner->own_needs) {
    member->generics.items[0].needs |= owner->own_needs;
  } else {
    vector_push(c->arena, &member->bounds, owner->type);
  }
}

TypeId *identity_generics(Checker *c, uint32_t count) {
  TypeId *generics = arena_array(c->arena, TypeId, count);
  for (uint32_t i = 0; i < count; i++) {
    generics[i] = type_leaf(c->types, TYPE_PARAMETER, i);
    if (is_size_parameter(c, generics[i])) generics[i] = as_size(c->types, generics[i]);
  }
  return generics;
}

// The trait is usable as a bound before its supertraits are read, since they may mention it.
void resolve_trait(Checker *c) {
  Definition *trait = c->definition;
  uint8_t arity;
  NodeId first_kind = child(c, child(c, child(c, child(c, trait->node, ITEM_GENERICS), 0), 0), 0);
  bool is_of_constructors = read_kind(c, first_kind, &arity) && arity > 0;
  if (!is_of_constructors) vector_push(c->arena, &trait->generics, (Generic){.name = WORD_SELF_TYPE});
  declare_generics(c);
  trait->self_type = type_leaf(c->types, TYPE_PARAMETER, 0);
  trait->type = bound_of(c->program, trait, identity_generics(c, trait->generics.count));
  trait->own_needs = c->module->is_library ? need_named(c, trait->node) : 0;
  trait->is_resolving = false;
  trait->is_resolved = true;
  resolve_bounds(c, !is_of_constructors, child(c, trait->node, TRAIT_WHERE));
  add_bounds(c, trait->self_type, child(c, trait->node, TRAIT_SUPERTRAITS), false);
  vector_for (member, &trait->members) {
    if ((*member)->kind != DEFINITION_ALIAS) continue;
    resolve_definition(c->program, *member);
    add_bounds(c, (*member)->type, child(c, (*member)->node, ALIAS_BOUNDS), false);
  }
  vector_for (bound, &trait->bounds) {
    if (type_kind(c->types, *bound) != TYPE_BOUND ||
        !is_assumed(c->program, &(Definition){.bounds = {bound, 1, 1}}, trait->type))
      continue;
    error_at(c, ERROR_KIND, definition_span(trait), "`%s` is its own supertrait", name_of(c->program, trait->name));
    trait->bounds.count = 0;
  }
}

void resolve_impl(Checker *c) {
  Definition *impl = c->definition;
  NodeId written = child(c, impl->node, IMPL_TRAIT);
  declare_generics(c);
  resolve_bounds(c, 0, child(c, impl->node, IMPL_WHERE));
  Definition *trait = impl->parent = written != NO_NODE ? resolve_trait_name(c, written) : NULL;
  if (written != NO_NODE && !trait) {
    impl->self_type = ERROR_TYPE;
    return;
  }
  NodeId self = child(c, impl->node, IMPL_TYPE);
  impl->self_type = fill_rows(
      c, refusing_refinements(c, self, resolve_argument(c, self, trait ? trait->generics.items[0] : (Generic){0})),
      ROWS_ARE_IO);
  impl->type = trait ? fill_rows(c, resolve_bound(c, written, trait, impl->self_type), ROWS_ARE_IO) : impl->self_type;
}

// A type parameter, `Self`, or an associated type of the enclosing trait or impl.
TypeId find_own_type(Checker *c, Symbol name) {
  const Definition *definition = c->definition;
  for (uint32_t i = definition->generics.count; i-- > 0;) {
    if (definition->generics.items[i].name == name) return type_leaf(c->types, TYPE_PARAMETER, i);
  }
  const Definition *owner =
      definition->kind == DEFINITION_IMPL || definition->kind == DEFINITION_TRAIT ? definition : definition->parent;
  if (!owner || owner->self_type == NO_TYPE) return NO_TYPE;
  if (name == WORD_SELF_TYPE) return owner->self_type;
  Definition *member = find_member(c->program, owner, name);
  if (!member) return inherited_type(c->program, owner, name);
  if (member->kind != DEFINITION_ALIAS || member->is_resolving) return NO_TYPE;
  resolve_definition(c->program, member);
  return member->type;
}

typedef struct {
  TypeId self;
  Symbol name;
} Wanted;

static bool declares_type(Program *program, TypeId bound, const void *context) {
  const Wanted *wanted = context;
  const Definition *member = find_member(program, trait_of(program, bound), wanted->name);
  return member && member->kind == DEFINITION_ALIAS && type_argument(&program->types, bound, 0) == wanted->self;
}

TypeId find_associated_type(Checker *c, TypeId self, Symbol name) {
  TypeId own = self == find_own_type(c, WORD_SELF_TYPE) ? find_own_type(c, name) : NO_TYPE;
  if (self == ERROR_TYPE) return ERROR_TYPE;
  if (own != NO_TYPE) return own;
  TypeId bound = find_assumption(c->program, c->definition, declares_type, &(Wanted){self, name});
  for (const Definition *member = namesakes_of(c->program, name); member && !bound; member = member->namesake) {
    if (!is_trait_member(member) || member->kind != DEFINITION_ALIAS || member->parent->generics.count != 1) continue;
    if (find_impl(c->program, bound_of(c->program, member->parent, &self)).definition)
      bound = bound_of(c->program, member->parent, &self);
  }
  if (bound == NO_TYPE) return c->definition->has_broken_bound ? ERROR_TYPE : NO_TYPE;
  Type found = *type_at(c->types, bound);
  return with_projections_resolved(
      c->program, type_intern(c->types, TYPE_PROJECTION, find_member(c->program, trait_of(c->program, bound), name)->id,
                              found.arguments, found.count));
}
