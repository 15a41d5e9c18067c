// What may stand before `::` or `.` in a name: a module, a type or a trait.
#include "check/checker.h"

static Scope scope_of_definition(Checker *c, Definition *definition) {
  if (!definition || definition->is_resolving) return (Scope){0};
  resolve_definition(c->program, definition);
  return (Scope){.definition = definition,
                 .type = definition->kind == DEFINITION_TRAIT || definition->kind == DEFINITION_EFFECT
                             ? NO_TYPE
                             : definition->type};
}

static Scope find_first_scope(Checker *c, NodeId name) {
  TypeId own = find_own_type(c, symbol_of(c, name));
  if (own != NO_TYPE) return (Scope){.type = own};
  Module *module = find_imported_module(c, symbol_of(c, name));
  Definition *type = module ? NULL : find_definition(c, NAMESPACE_TYPE, symbol_of(c, name));
  if (type) return scope_of_definition(c, type);
  return (Scope){.module = module ? module : library_named(c->program, spelling_of(c, name))};
}

// A generic type is named here without its arguments, so nothing that depends on them can be found in it.
TypeId find_type_in_scope(Checker *c, Scope scope, Symbol name) {
  TypeId found = scope.type != NO_TYPE ? find_associated_type(c, scope.type, name) : NO_TYPE;
  return scope.definition && type_has(c->types, found, HAS_PARAMETER) ? NO_TYPE : found;
}

// It reports nothing.
Scope find_scope(Checker *c, NodeId node) {
  NodeKind kind = kind_of(c, node);
  if ((kind != NODE_NAME && kind != NODE_MEMBER) || node_token(c->syntax, node)->kind != TOKEN_IDENTIFIER)
    return (Scope){0};
  if (child(c, node, 0) == NO_NODE) return find_first_scope(c, node);
  Scope outer = kind == NODE_NAME ? find_scope(c, child(c, node, 0)) : scope_before_dot(c, node);
  if (!outer.module) return (Scope){.type = find_type_in_scope(c, outer, symbol_of(c, node))};
  Definition *type = find_member_of_module(c->program, outer.module, NAMESPACE_TYPE, symbol_of(c, node));
  if (type) return is_visible_from(c->module, type) ? scope_of_definition(c, type) : (Scope){0};
  return (Scope){.module =
                     outer.module == c->program->prelude ? library_named(c->program, spelling_of(c, node)) : NULL};
}

// In `x.f`, a value called `x` wins over a module or a type.
Scope scope_before_dot(Checker *c, NodeId member) {
  NodeId base = child(c, member, 0);
  bool is_plain = kind_of(c, base) == NODE_NAME && child(c, base, 0) == NO_NODE;
  if (node_token(c->syntax, member)->kind != TOKEN_IDENTIFIER || (is_plain && find_local(c, symbol_of(c, base))))
    return (Scope){0};
  if (is_plain && find_in_module(c->program, c->module, NAMESPACE_VALUE, symbol_of(c, base))) return (Scope){0};
  return find_scope(c, base);
}

bool is_usable_member(Checker *c, NodeId name, const Module *module, const Definition *member, Namespace namespace) {
  if (member && is_visible_from(c->module, member)) return true;
  c->flaw_count++;
  if (member && !module->is_library) {
    Diagnostic *error =
        error_at_name(c, ERROR_PRIVATE, name, "`%s` is private to `%s`", spelling_of(c, name), module->path);
    add_label(error, definition_span(member), "declared here");
    add_help(error, "mark it `pub` to use it from another file");
  } else if (!map_get(&module->doubtful_names, symbol_of(c, name))) {
    Suggestion suggestion = suggestion_for(spelling_of(c, name));
    suggest_from_module(c, &suggestion, module, namespace);
    suggest(error_at_name(c, namespace == NAMESPACE_TYPE ? ERROR_UNKNOWN_TYPE : ERROR_UNKNOWN_VALUE, name,
                          "the module `%s` has no `%s`", module->path, spelling_of(c, name)),
            suggestion);
  }
  return false;
}

// The scope before the last name of a path. If there is none, says why.
Scope resolve_qualifier(Checker *c, NodeId name) {
  NodeId qualifier = child(c, name, 0);
  Scope scope = find_scope(c, qualifier);
  if (is_scope(scope)) return scope.type == ERROR_TYPE ? (Scope){0} : scope;
  c->flaw_count++;
  if (child(c, qualifier, 0) != NO_NODE || node_token(c->syntax, qualifier)->is_capitalised) {
    resolve_type_name(c, qualifier);
  } else if (!is_doubtful(c, qualifier)) {
    Diagnostic *error =
        error_at_name(c, ERROR_UNKNOWN_MODULE, qualifier, "unknown module `%s`", spelling_of(c, qualifier));
    add_help(error, "a file of your own is imported with `use %s;`", spelling_of(c, qualifier));
  }
  return scope;
}
