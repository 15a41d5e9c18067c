// What operators and generic functions need of a type. A generic function may compare, hash or show a `T` without
// saying so: the need becomes part of its summary, and is checked at each call.
#include "check/checker.h"

static const char *const NEED_NAMES[] = {"Eq", "Ord", "Hash", "Show", "Number", "Sequence"};

// Only the library can name the last two, which are for what is overloaded: `abs` on numbers and `len` on sequences.
Need need_named(const Checker *c, NodeId name) {
  for (uint32_t bit = 0; bit < COUNT_OF(NEED_NAMES); bit++) {
    if (is_spelled(c, name, NEED_NAMES[bit]) && (1U << bit < NEED_NUMBER || c->module->is_library)) return 1U << bit;
  }
  return 0;
}

static bool is_structurally_met(Checker *c, TypeId id, Need need, bool *changed) {
  const Type *type = type_at(c->types, id);
  if (type->kind == TYPE_PARAMETER) {
    Generic *generic = &c->definition->generics.items[type->value];
    *changed |= !(generic->needs & need);
    generic->needs |= need;
  }
  if (type->kind == TYPE_FUNCTION) return false;
  if (type->kind == TYPE_NAMED && c->program->definitions.items[type->value]->holds_function) return false;
  for (uint32_t i = 0; i < type->count; i++) {
    if (!is_structurally_met(c, type->arguments[i], need, changed)) return false;
  }
  return true;
}

static bool is_met(Checker *c, TypeId id, Need need, bool *changed) {
  const Type *type = type_at(c->types, id);
  if (type->contents & HAS_ERROR) return true;
  if (need < NEED_NUMBER) return is_structurally_met(c, id, need, changed);
  if (type->kind == TYPE_PARAMETER) return (c->definition->generics.items[type->value].needs & need) != 0;
  return need == NEED_NUMBER ? id == INT_TYPE || id == FLOAT_TYPE : id == STRING_TYPE || type->kind == TYPE_ARRAY;
}

static void report_overloading(Checker *c, const Expression *cause, TypeId type, Need need) {
  Span span = site_span(c, cause);
  const char *what = cause->kind == EXPRESSION_SLICE
                         ? "a slice"
                         : format_string(c->arena, "`%.*s`", (int)span_text(span).length, span_text(span).bytes);
  Diagnostic *error =
      error_at(c, ERROR_NO_IMPL, span, "%s needs %s, but this is `%s`", what,
               need == NEED_NUMBER ? "an `Int` or a `Float`" : "an array or a `String`", show_type(c, type));
  bool is_sequence = type == STRING_TYPE || type_kind(c->types, type) == TYPE_ARRAY;
  if (cause->operation == TOKEN_PLUS && is_sequence) add_help(error, "strings and arrays are joined with `++`");
  if (cause->operation == TOKEN_PLUS_PLUS) add_help(error, "to put a value in a string, write \"${x}\"");
  if (need == NEED_NUMBER && type == CHAR_TYPE) add_help(error, "`char_to_int` gives a character's number");
}

static void report_need(Checker *c, const Expression *cause, TypeId type, Need need) {
  if (need >= NEED_NUMBER) {
    report_overloading(c, cause, type, need);
    return;
  }
  const char *verb = need == NEED_SHOW ? "shown" : need == NEED_HASH ? "hashed" : "compared";
  Diagnostic *error = error_at(c, ERROR_NO_IMPL, span_of(c, cause->node), "`%s` does not implement `%s`",
                               show_type(c, type), NEED_NAMES[__builtin_ctz(need)]);
  add_note(error, "a function cannot be %s, and nor can a value with one inside", verb);
  if (cause->kind == EXPRESSION_CALL || cause->kind == EXPRESSION_FUNCTION) {
    add_note(error, "`%s` needs this of its type parameter", name_of(c->program, cause->instance.definition->name));
  }
}

// An overloaded operator is judged at once if its type is known, so that the error does not spread.
void require(Checker *c, const Expression *cause, TypeId type, Need need) {
  type = shallow(c, type);
  bool is_primitive = type <= UNIT_TYPE;
  bool changed = false;
  if (need < NEED_NUMBER ? !is_primitive : type_kind(c->types, type) == TYPE_VARIABLE) {
    vector_push(c->arena, &c->body->obligations, (Obligation){type, need, cause});
  } else if (!is_met(c, type, need, &changed)) {
    report_need(c, cause, type, need);
  }
}

static void default_by_need(Checker *c, TypeId type, uint8_t needs) {
  if (needs < NEED_NUMBER || type_kind(c->types, shallow(c, type)) != TYPE_VARIABLE || c->flaw_count > 0) return;
  unify(c, NO_NODE, type, needs & NEED_NUMBER ? INT_TYPE : STRING_TYPE);
}

// A type that nothing else decides is `()`, unless it has to be a number or a sequence.
void default_needed_types(Checker *c) {
  vector_for (obligation, &c->body->obligations) default_by_need(c, obligation->type, obligation->need);
  vector_for (reference, &c->body->references) {
    const Instance *instance = &(*reference)->instance;
    for (uint32_t i = 0; i < instance->definition->generics.count; i++) {
      default_by_need(c, instance->generics[i], instance->definition->generics.items[i].needs);
    }
  }
}

static void check_needs(Checker *c, const Expression *cause, TypeId type, uint8_t needs, bool should_report,
                        bool *changed) {
  for (Need need = 1; need <= needs; need <<= 1) {
    if (!(needs & need) || is_met(c, type, need, changed)) continue;
    if (should_report) report_need(c, cause, type, need);
    return;
  }
}

// True if it changed what the body's callers must meet.
bool propagate_needs(Checker *c, bool should_report) {
  bool changed = false;
  vector_for (obligation, &c->body->obligations) {
    check_needs(c, obligation->cause, obligation->type, obligation->need, should_report, &changed);
  }
  vector_for (reference, &c->body->references) {
    const Instance *instance = &(*reference)->instance;
    for (uint32_t i = 0; i < instance->definition->generics.count; i++) {
      check_needs(c, *reference, instance->generics[i], instance->definition->generics.items[i].needs, should_report,
                  &changed);
    }
  }
  return changed;
}
