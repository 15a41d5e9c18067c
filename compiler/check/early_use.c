// A size in a field or a signature has bodies checked before their module's declarations are all resolved. What those
// bodies use is resolved on demand, unless it is the very thing that waits for the size.
#include "check/checker.h"

static void report_circle(const Definition *definition, const Program *program, const char *part) {
  Diagnostic *error = report(&definition->module->diagnostics, ERROR_TYPE_APPLICATION, definition_span(definition),
                             "`%s` depends on itself", name_of(program, definition->name));
  add_note(error, "a size in its %s is computed by code that uses it", part);
}

void reject_use_in_own_signature(Program *program, Definition *definition) {
  if (definition->kind != DEFINITION_FUNCTION && definition->kind != DEFINITION_CONSTANT) return;
  report_circle(definition, program, "type");
  definition->kind = DEFINITION_BROKEN;
}

// Reading a type's fields changes nothing that its reader can see, so the callers may go on treating both as constant.
void resolve_fields_early(const Program *program, const Definition *type) {
  Definition *definition = program->definitions.items[type->id];
  if (definition->is_resolving_fields) report_circle(definition, program, "fields");
  definition->is_resolving_fields = false;
  resolve_fields((Program *)program, definition);
}

static bool mentions_alias(const Checker *c, NodeId node) {
  const Definition *named = kind_of(c, node) == NODE_TYPE_NAME
                                ? find_in_module(c->program, c->module, NAMESPACE_TYPE, symbol_of(c, node))
                                : NULL;
  bool mentions = named && named->kind == DEFINITION_ALIAS && !named->is_resolved;
  for (uint32_t i = 0; i < child_count(c, node) && !mentions; i++) mentions = mentions_alias(c, child(c, node, i));
  return mentions;
}

// Only a size in the head of an impl comes before the other impls are known. One that mentions an alias is left for its
// turn, since that alias may be what holds the size.
void register_impls_early(Program *program, const Module *module) {
  if (module->has_all_impls || program->sizes_under_way > 1) return;
  for (uint32_t id = module->first_definition; id < module->end_definition; id++) {
    Definition *impl = program->definitions.items[id];
    if (impl->kind != DEFINITION_IMPL) continue;
    Checker c = checker_for(program, impl);
    if (!mentions_alias(&c, child(&c, impl->node, IMPL_TYPE)) && !mentions_alias(&c, child(&c, impl->node, IMPL_TRAIT)))
      register_impl(program, impl);
  }
}
