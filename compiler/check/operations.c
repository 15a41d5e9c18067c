// Effects as they are declared, and as rows name them.
#include "check/checker.h"

static bool is_io(const Definition *effect) {
  return strcmp(symbol_string(effect->module->syntax->symbols, effect->name), "IO") == 0;
}

// In a restated `IO`, an operation that the prelude has is that function.
bool is_restated_io_function(Checker *c, const Definition *effect, Symbol name) {
  static const char NAMES[] = " print println eprint eprintln read_line arg_count arg_at time_now clock_now_ms exit ";
  return is_io(effect) && strstr(NAMES, format_string(c->arena, " %s ", name_of(c->program, name)));
}

Definition *restated_io_function(Checker *c, const Definition *effect, Symbol name) {
  return is_restated_io_function(c, effect, name)
             ? find_member_of_module(c->program, c->program->prelude, NAMESPACE_VALUE, name)
             : NULL;
}

void mark_effect(Checker *c, Definition *effect) {
  effect->is_from_host = is_io(effect);
  c->program->has_effects = true;
  c->module->sees_generic_effects |= child(c, effect->node, ITEM_GENERICS) != NO_NODE;
  c->analysis->has_generic_effects |= c->module->sees_generic_effects;
  if (effect->is_from_host && child(c, effect->node, ITEM_GENERICS) != NO_NODE)
    error_at_name(c, ERROR_TYPE_APPLICATION, effect->node, "`IO` is built in, and takes no type parameters");
}

// A function's signature may use a variable that it does not declare. NO_TYPE if the name is no variable.
static TypeId resolve_row_variable(Checker *c, NodeId node) {
  TypeId own = find_own_type(c, symbol_of(c, node));
  const Generic *generic = generic_of(c, own);
  if (generic && generic->is_row) return own;
  if (own != NO_TYPE) {
    add_help(error_at_node(c, ERROR_KIND, node, "`%s` is a type, not an effect", spelling_of(c, node)),
             "an effect variable is declared as `[%s: Effect]`", spelling_of(c, node));
    return ERROR_TYPE;
  }
  if (node_token(c->syntax, node)->is_capitalised || find_definition(c, NAMESPACE_TYPE, symbol_of(c, node)))
    return NO_TYPE;
  if (c->body || c->definition->kind != DEFINITION_FUNCTION) {
    error_at_node(c, ERROR_UNKNOWN_TYPE, node,
                  "this effect variable must be declared among the type parameters, as `[%s: Effect]`",
                  spelling_of(c, node));
    return ERROR_TYPE;
  }
  return add_implicit_generic(c, (Generic){.name = symbol_of(c, node), .is_row = true});
}

static TypeId resolve_declared_effect(Checker *c, NodeId node) {
  if (is_plain_name(c, node) && !find_definition(c, NAMESPACE_TYPE, symbol_of(c, node)) && !is_doubtful(c, node)) {
    Diagnostic *error = error_at_node(c, ERROR_UNKNOWN_TYPE, node, "unknown effect `%s`", spelling_of(c, node));
    error->help = advice_to_import(c, node, NAMESPACE_TYPE);
    if (!error->help)
      add_help(error, "the built-in rows are `IO` and `Pure`; another is declared as `effect %s { ... }`",
               spelling_of(c, node));
    return ERROR_TYPE;
  }
  const Definition *effect = kind_of(c, node) == NODE_TYPE_NAME ? resolve_type_name(c, node) : NULL;
  if (effect && effect->kind == DEFINITION_EFFECT)
    return fill_rows(c, refusing_refinements(c, node, apply_definition(c, node, effect)), ROWS_ARE_IO);
  if (effect || kind_of(c, node) != NODE_TYPE_NAME) error_at_node(c, ERROR_KIND, node, "this is not an effect");
  return ERROR_TYPE;
}

// After an error, the row is taken to allow IO.
TypeId resolve_effect_name(Checker *c, NodeId node) {
  bool is_plain = is_plain_name(c, node);
  if (is_plain && is_spelled(c, node, "Pure")) return PURE_ROW;
  if (is_plain && is_spelled(c, node, "IO")) return IO_ROW;
  TypeId effect = is_plain ? resolve_row_variable(c, node) : NO_TYPE;
  if (effect == NO_TYPE) effect = resolve_declared_effect(c, node);
  return type_has(c->types, effect, HAS_ERROR) ? IO_ROW : row_with(c->types, PURE_ROW, effect);
}

TypeId resolve_row(Checker *c, NodeId node) {
  TypeId row = PURE_ROW;
  for (uint32_t i = 0; i < child_count(c, node); i++)
    row = row_union(c->types, row, resolve_effect_name(c, child(c, node, i)));
  return row;
}

// The first to have had the name may be an item that did not parse.
Definition *earlier_operation(const Definition *operation) {
  Definition *earlier = first_in_module(operation->namesake, operation->module, NAMESPACE_VALUE);
  return earlier && is_operation(earlier) ? earlier : NULL;
}

// Where effects share an operation's name, one that the surrounding row names decides.
Definition *choose_operation(Checker *c, NodeId name, Definition *operation) {
  Definition *other = earlier_operation(operation);
  if (!other) return operation;
  Definition *chosen = NULL;
  uint32_t matches = 0;
  for (Definition *next = operation; next; next = earlier_operation(next)) {
    if (!names_effect(c->types, c->frame->likely_effects, next->parent) &&
        !names_effect(c->types, c->frame->handled_effects, next->parent))
      continue;
    chosen = next;
    matches++;
  }
  if (matches == 1) return chosen;
  report_namesakes(c, name, other, operation);
  return NULL;
}

bool names_effect(const Types *types, TypeId row, const Definition *effect) {
  const Type *type = type_at(types, row);
  bool does = type->kind == TYPE_EFFECT && type->value == effect->id;
  for (uint32_t i = 0; type->kind == TYPE_ROW && i < type->count; i++)
    does |= names_effect(types, type->arguments[i], effect);
  return does;
}
