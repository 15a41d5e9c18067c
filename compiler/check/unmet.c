// Says which bound or need does not hold, of which type, and what required it.
#include "check/checker.h"

static Span site_span(const Checker *c, const Expression *expression) {
  const Token *token = &c->syntax->tokens.items[node_at(c->syntax, expression->node)->first_token];
  while (token->start < expression->site) token++;
  return token_span(c->syntax, token);
}

static void report_overloading(Checker *c, Span span, const Expression *cause, TypeId type, Need need) {
  const char *what = cause->kind == EXPRESSION_SLICE ? "a slice" : format_string(c->arena, "`%s`", show_span(c, span));
  Diagnostic *error =
      error_at(c, ERROR_NO_IMPL, span, "%s needs %s, but this is `%s`", what,
               need == NEED_NUMBER ? "an `Int` or a `Float`" : "an array or a `String`", show_type(c, type));
  bool is_sequence = type == STRING_TYPE || type_kind(c->types, type) == TYPE_ARRAY;
  if (cause->operation == TOKEN_PLUS && is_sequence)
    add_help(error, "strings and arrays are joined with `++`, as in `a = a ++ b` or `\"n = \" ++ show(n)`");
  if (cause->operation == TOKEN_PLUS_PLUS) add_help(error, "to put a value in a string, write \"${x}\"");
  if (need == NEED_NUMBER && type == CHAR_TYPE) add_help(error, "`char_to_int` gives a character's number");
}

static void report_unmet_bound(Checker *c, Span span, TypeId bound, const Definition *demander) {
  // A call meets its bound once for its associated types and once as a call.
  if (c->body && map_get(&c->body->unmet_at, span.start)) return;
  if (c->body) *map_slot(c->arena, &c->body->unmet_at, span.start) = true;
  TypeId self = type_argument(c->types, bound, 0);
  const char *trait = show_type(c, bound);
  if (map_get(&c->module->doubtful_names, trait_of(c->program, bound)->name)) return;
  Diagnostic *error = error_at(c, ERROR_NO_IMPL, span, "`%s` does not implement `%s`", show_type(c, self), trait);
  if (demander && !demander->module->is_library)
    add_label(error, definition_span(demander), "required by `%s`", name_of(c->program, demander->name));
  else if (demander)
    add_note(error, "`%s` requires it", name_of(c->program, demander->name));
  if (type_kind(c->types, self) == TYPE_PARAMETER)
    add_help(error, "add the bound, as in `[%s: %s]`", show_type(c, self), trait);
  else if (type_definition(c->program, self))
    add_help(error, "write `impl %s for %s { ... }`", trait, show_type(c, self));
}

void report_unmet(Checker *c, Span span, const Expression *cause, TypeId unmet, const Definition *demander) {
  Type requirement = *type_at(c->types, unmet);
  Need need = requirement.value;
  if (requirement.kind == TYPE_BOUND) {
    report_unmet_bound(c, span, unmet, demander);
  } else if (need >= NEED_NUMBER && cause) {
    report_overloading(c, site_span(c, cause), cause, requirement.arguments[0], need);
  } else {
    const char *verb = need == NEED_SHOW ? "shown" : need == NEED_HASH ? "hashed" : "compared";
    Diagnostic *error = error_at(c, ERROR_NO_IMPL, span, "`%s` does not implement `%s`",
                                 show_type(c, requirement.arguments[0]), trait_of_need(need));
    if (type_has(c->types, requirement.arguments[0], HAS_RIGID))
      add_help(error, "write the bound on the operation, as in `fn name[T: %s](...)`", trait_of_need(need));
    else if (!holds_function(c->program, requirement.arguments[0]))
      add_help(error,
               "an impl for a type with sizes cannot compare two hidden ones; write one for the type that hides them");
    else
      add_note(error, "a function cannot be %s, and nor can a value with one inside", verb);
    if (demander) add_note(error, "`%s` needs this of its type parameter", name_of(c->program, demander->name));
  }
}
