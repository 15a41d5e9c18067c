// The errors that many rules report, worded once.
#include "check/checker.h"

// A suggestion compares against every name in sight, so a file full of unknown names gets only so many.
enum { MOST_SUGGESTIONS = 200 };

static Diagnostic *report_flaw(Checker *c, DiagnosticCode code, Span span, const char *format, va_list arguments) {
  c->flaw_count += code < FIRST_WARNING;
  c->harmless_flaws += code == ERROR_NOT_MUTABLE || code == ERROR_QUANTITY;
  return report_list(&c->module->diagnostics, code, span, format, arguments);
}

Diagnostic *error_at(Checker *c, DiagnosticCode code, Span span, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Diagnostic *error = report_flaw(c, code, span, format, arguments);
  va_end(arguments);
  return error;
}

Diagnostic *error_at_node(Checker *c, DiagnosticCode code, NodeId node, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Diagnostic *error = report_flaw(c, code, span_of(c, node), format, arguments);
  va_end(arguments);
  return error;
}

Diagnostic *error_at_name(Checker *c, DiagnosticCode code, NodeId node, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Diagnostic *error = report_flaw(c, code, name_span(c, node), format, arguments);
  va_end(arguments);
  return error;
}

Span span_of(const Checker *c, NodeId node) { return node_span(c->syntax, node); }

Span name_span(const Checker *c, NodeId node) { return token_span(c->syntax, node_token(c->syntax, node)); }

const char *show_span(Checker *c, Span span) {
  Text text = span_text(span);
  return format_string(c->arena, "%.*s", (int)text.length, text.bytes);
}

const char *show_type(Checker *c, TypeId type) {
  return type_as_text(c->arena, c->program, c->definition, settled(c, type));
}

static const char *advice_for_mismatch(Checker *c, TypeId actual, TypeId expected) {
  if (actual == INT_TYPE && expected == FLOAT_TYPE)
    return "`Int` and `Float` never mix: write `float(n)`, or `2.0` for a literal";
  if (actual == FLOAT_TYPE && expected == INT_TYPE)
    return "`Int` and `Float` never mix: convert with `int(x)`, `round(x)` or `float(n)`";
  if (actual == INT_TYPE && expected == BOOL_TYPE) return "compare it, as in `n != 0`";
  if (actual == STRING_TYPE && expected == CHAR_TYPE) return "a `Char` is written in single quotes";
  if (expected == STRING_TYPE && actual >= INT_TYPE && actual <= CHAR_TYPE)
    return "make text of it with `show(x)` or \"${x}\"";
  Mode wanted = reference_mode(c->types, expected);
  if (wanted && type_argument(c->types, expected, 0) == actual)
    return wanted == MODE_MUT ? "borrow it with `&mut`, or write `*r = ...` to assign through a reference `r`"
                              : "borrow it with `&`";
  const Definition *wrapper = type_definition(c->program, actual);
  if ((wrapper == c->analysis->option || wrapper == c->analysis->result) &&
      type_argument(c->types, actual, 0) == expected) {
    return "take the value out with `match`, `let ... else` or `?`";
  }
  wrapper = type_definition(c->program, expected);
  if (wrapper == c->analysis->option && type_argument(c->types, expected, 0) == actual) return "wrap it in `Some(...)`";
  if (wrapper == c->analysis->result && type_argument(c->types, expected, 0) == actual) return "wrap it in `Ok(...)`";
  return NULL;
}

// Whether the node ends the body of a function that does not say what it returns.
static bool is_undeclared_result(const Checker *c, NodeId node) {
  NodeId function = c->definition->node;
  if (kind_of(c, function) != NODE_FUNCTION || child(c, function, FUNCTION_RESULT) != NO_NODE) return false;
  return node_at(c->syntax, node)->end_token + 1 == node_at(c->syntax, function)->end_token;
}

Diagnostic *report_mismatch(Checker *c, NodeId node, TypeId actual, TypeId expected) {
  actual = settled(c, actual);
  expected = settled(c, expected);
  c->flaw_count++;
  if (type_has(c->types, actual, HAS_ERROR) || type_has(c->types, expected, HAS_ERROR)) return NULL;
  if (type_kind(c->types, actual) == TYPE_VARIABLE || type_kind(c->types, expected) == TYPE_VARIABLE) {
    return error_at_node(c, ERROR_MISMATCH, node, "this would need a type that contains itself");
  }
  const char *wanted = show_type(c, expected);
  const char *found = show_type(c, actual);
  Diagnostic *error = error_at_node(c, ERROR_MISMATCH, node, "expected `%s`, found `%s`", wanted, found);
  error->help = advice_for_mismatch(c, actual, expected);
  if (expected == UNIT_TYPE && is_undeclared_result(c, node))
    add_help(error, "to return this, write `-> %s` after the function's parameters", found);
  note_different_sizes(c, error, actual, expected);
  if (strcmp(wanted, found) == 0)
    add_note(error, "these are two types of one name: this file declares its own, and the prelude has the other");
  return error;
}

// The error, if a mismatch is all that has been reported since there were that many diagnostics.
Diagnostic *mismatch_since(const Checker *c, uint32_t count) {
  Diagnostics *diagnostics = &c->module->diagnostics;
  Diagnostic *error = diagnostics->all.count == count + 1 ? vector_last(&diagnostics->all) : NULL;
  return error && error->code == ERROR_MISMATCH ? error : NULL;
}

void suggest(Diagnostic *error, Suggestion suggestion) {
  if (suggestion.best) add_help(error, "did you mean `%s`?", suggestion.best);
}

void suggest_from_module(Checker *c, Suggestion *suggestion, const Module *module, Namespace namespace) {
  if (c->analysis->suggestions_made++ >= MOST_SUGGESTIONS) return;
  for (uint32_t id = module->first_definition; id < module->end_definition; id++) {
    const Definition *definition = c->program->definitions.items[id];
    if (definition->name && definition->namespace == namespace && is_visible_from(c->module, definition))
      suggestion_consider(suggestion, name_of(c->program, definition->name));
  }
  vector_for (import, &module->imports) {
    if (import->item && (import->is_public || module == c->module))
      suggestion_consider(suggestion, name_of(c->program, node_token(module->syntax, import->node)->value));
  }
}

static const char *advice_to_import_from(Checker *c, const Module *module, NodeId name, Namespace namespace) {
  const Definition *found = module ? find_in_module(c->program, module, namespace, symbol_of(c, name)) : NULL;
  if (!found || !is_visible_from(c->module, found) || found->kind == DEFINITION_BROKEN) return NULL;
  Buffer path = {.arena = c->arena};
  for (const char *at = module->path; *at && *at != '.'; at++) {
    buffer_bytes(&path, *at == '/' ? "::" : at, *at == '/' ? 2 : 1);
  }
  return format_string(c->arena, "import it with `use %s::{%s};`", buffer_terminated(&path), spelling_of(c, name));
}

// Only the files that this one depends on are searched, since a change to any other would not renew the advice.
static const char *advice_from_dependencies(Checker *c, NodeId name, Namespace namespace) {
  if (c->analysis->suggestions_made++ >= MOST_SUGGESTIONS) return NULL;
  Vector(const Module *) nearest_first = {0};
  Map visited = {0};
  vector_push(c->arena, &nearest_first, c->module);
  for (uint32_t i = 0; i < nearest_first.count; i++) {
    const Module *module = nearest_first.items[i];
    vector_for (dependency, &module->dependencies) {
      const Module *next = dependency->module;
      if (!next || next->is_library || (*map_slot(c->arena, &visited, next->revision))++) continue;
      const char *advice = advice_to_import_from(c, next, name, namespace);
      if (advice) return advice;
      vector_push(c->arena, &nearest_first, next);
    }
  }
  return NULL;
}

// A name that another module has, but that is not in scope by itself.
const char *advice_to_import(Checker *c, NodeId name, Namespace namespace) {
  const char *advice = advice_from_dependencies(c, name, namespace);
  for (uint32_t i = 1; !advice && library_name_at(i); i++) {
    advice = advice_to_import_from(c, library_named(c->program, library_name_at(i)), name, namespace);
  }
  return advice;
}

static Suggestion nearest_name(Checker *c, const char *wanted, Namespace namespace) {
  Suggestion suggestion = suggestion_for(wanted);
  if (c->analysis->suggestions_made++ >= MOST_SUGGESTIONS) return suggestion;
  if (namespace == NAMESPACE_VALUE) {
    vector_for (entry, &c->analysis->scope) suggestion_consider(&suggestion, name_of(c->program, entry->local->name));
    suggestion_consider(&suggestion, "true");
    suggestion_consider(&suggestion, "false");
  } else {
    vector_for (generic, &c->definition->generics) {
      if (generic->name) suggestion_consider(&suggestion, name_of(c->program, generic->name));
    }
  }
  suggest_from_module(c, &suggestion, c->module, namespace);
  vector_for (import, &c->module->imports) {
    if (!import->item && import->from) suggest_from_module(c, &suggestion, import->from, namespace);
  }
  suggest_from_module(c, &suggestion, c->program->prelude, namespace);
  return suggestion;
}

static const char *advice_for_name(Checker *c, NodeId name, Namespace namespace) {
  const char *foreign = advice_for_foreign_name(c, name, namespace);
  if (foreign) return foreign;
  const Definition *type = namespace == NAMESPACE_VALUE ? find_definition(c, NAMESPACE_TYPE, symbol_of(c, name)) : NULL;
  if (!type || type->kind == DEFINITION_TRAIT) return NULL;
  if (type->kind == DEFINITION_STRUCT) return "this is a struct; build one with `Name { field: value }`";
  return type->kind == DEFINITION_ENUM ? "this is an enum; name a constructor with `::`"
                                       : "this is a type, not a value";
}

// An assignment to an unknown name was most likely meant to declare it, so its later uses are no new mistake.
static void advise_to_declare(Checker *c, Diagnostic *error, NodeId name) {
  const char *spelling = spelling_of(c, name);
  const char *nearest = nearest_name(c, spelling, NAMESPACE_VALUE).best;
  add_help(error, "declare it with `let %s = ...;` or `let mut %s = ...;`", spelling, spelling);
  if (nearest && find_local(c, symbol_for(c, nearest))) add_help(error, "did you mean `%s`?", nearest);
  doubt_names(c, name);
}

void doubt_names(Checker *c, NodeId node) {
  const Node *whole = node_at(c->syntax, node);
  for (uint32_t i = whole->first_token; i < whole->end_token; i++) {
    const Token *token = &c->syntax->tokens.items[i];
    if (token->kind == TOKEN_IDENTIFIER) *map_slot(c->arena, &c->module->doubtful_names, token->value) = true;
  }
}

bool is_doubtful(const Checker *c, NodeId name) { return map_get(&c->module->doubtful_names, symbol_of(c, name)) != 0; }

void report_unknown_name(Checker *c, NodeId name, Namespace namespace) {
  c->flaw_count++;
  if (is_doubtful(c, name) || c->module->has_broken_glob) return;
  bool is_value = namespace == NAMESPACE_VALUE;
  Diagnostic *error = error_at_name(c, is_value ? ERROR_UNKNOWN_VALUE : ERROR_UNKNOWN_TYPE, name, "unknown %s `%s`",
                                    is_value ? "name" : "type", spelling_of(c, name));
  if (is_value && node_token(c->syntax, name)[1].kind == TOKEN_EQUAL) {
    advise_to_declare(c, error, name);
    return;
  }
  error->help = advice_for_name(c, name, namespace);
  if (!error->help) error->help = advice_to_import(c, name, namespace);
  if (!error->help) suggest(error, nearest_name(c, spelling_of(c, name), namespace));
}

void report_duplicate(Checker *c, DiagnosticCode code, NodeId name, NodeId earlier) {
  const char *format = code == ERROR_DUPLICATE_FIELD ? "the field `%s` appears twice" : "`%s` is declared twice";
  add_label(error_at_name(c, code, name, format, spelling_of(c, name)), name_span(c, earlier), "first here");
}

void report_namesakes(Checker *c, NodeId name, const Definition *first, const Definition *second) {
  const char *owner = name_of(c->program, first->parent->name);
  Diagnostic *error = error_at_name(c, ERROR_CANNOT_INFER, name, "`%s` could belong to `%s` or to `%s`",
                                    spelling_of(c, name), owner, name_of(c->program, second->parent->name));
  add_help(error, "say which, as in `%s%s%s`", owner, is_operation(first) ? "." : "::", spelling_of(c, name));
}

void reject_construct(Checker *c, Span span, const char *construct) {
  error_at(c, ERROR_UNSUPPORTED, span, "%s are not supported yet", construct);
}

void report_large_type(Checker *c, NodeId node) {
  if (!c->types->hit_limit) return;
  c->types->hit_limit = false;
  error_at_name(c, ERROR_LIMIT, node, "a type here is larger than the limit of %d parts or %d levels", LIMIT_TYPE_SIZE,
                LIMIT_NESTING);
}
