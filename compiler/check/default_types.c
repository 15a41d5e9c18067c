// An associated type's default, as in `trait Store { type Key = Int; }`, which an impl may leave as it is. Generic code
// and the trait's own methods cannot count on it, since another impl may not.
#include "check/checker.h"

static void reject_circle(Program *program, Definition *declared) {
  report(&declared->module->diagnostics, ERROR_TYPE_APPLICATION, definition_span(declared),
         "`%s` is defined in terms of itself", name_of(program, declared->name));
  declared->default_type = ERROR_TYPE;
}

void resolve_default_type(Program *program, Definition *declared) {
  if (declared->is_begun) {
    reject_circle(program, declared);
    return;
  }
  Checker c = checker_for(program, declared);
  NodeId written = child(&c, declared->node, ITEM_CONTENTS);
  declared->is_begun = true;
  declared->default_type = written != NO_NODE ? fill_rows(&c, resolve_type(&c, written), ROWS_ARE_IO) : ERROR_TYPE;
  program->analysis->has_resources |= type_has(c.types, declared->default_type, HAS_REFERENCE);
}

// The generics are the trait's. Whether defaults go round in a circle depends on which of them an impl replaces.
TypeId default_type_for(Program *program, Definition *declared, const TypeId *generics) {
  if (declared->default_type == NO_TYPE) resolve_default_type(program, declared);
  if (declared->default_type != ERROR_TYPE && program->analysis->alias_depth >= LIMIT_SEARCH_DEPTH)
    reject_circle(program, declared);
  program->analysis->alias_depth++;
  TypeId type = instantiate_type(program, declared->default_type, generics);
  program->analysis->alias_depth--;
  return type;
}

TypeId inherited_type(Program *program, const Definition *impl, Symbol name) {
  bool has_trait = impl->kind == DEFINITION_IMPL && type_kind(&program->types, impl->type) == TYPE_BOUND;
  Definition *declared = has_trait ? find_member(program, impl->parent, name) : NULL;
  if (!declared || declared->kind != DEFINITION_ALIAS || !has_written_body(declared)) return NO_TYPE;
  return default_type_for(program, declared, type_at(&program->types, impl->type)->arguments);
}
