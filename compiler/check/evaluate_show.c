// Structural `show` in the evaluator: the twin of ir/derive_show.c. Floats and escapes are left to the kernels.
#include <inttypes.h>

#include "check/evaluator.h"

static void append_word(Evaluator *e, Datum *text, const char *word) { append_bytes(e, text, text_of(word)); }

static Datum string_of_character(Evaluator *e, Datum character) {
  Buffer bytes = {.arena = &e->arena};
  Datum string = {0};
  buffer_utf8(&bytes, (uint32_t)character.bits);
  append_bytes(e, &string, buffer_text(&bytes));
  return string;
}

static void show_text(Evaluator *e, Datum *text, Datum string, const char *quote) {
  append_word(e, text, quote);
  for (uint32_t i = 0; *quote && i < part_count(string); i++) {
    int64_t byte = part_at(e, string, i).bits;
    if (byte < ' ' || byte > '~' || byte == *quote || byte == '\\' || byte == '$')
      stop(e, STOPPED_WITH_REASON, "only the running program can quote this text");
  }
  append_range(e, text, string, 0, part_count(string));
  append_word(e, text, quote);
}

static void show_elements(Evaluator *e, Datum *text, TypeId element, Datum array) {
  append_word(e, text, "[");
  for (uint32_t i = 0; i < part_count(array) && is_running(e); i++) {
    if (i > 0) append_word(e, text, ", ");
    show_datum(e, text, element, part_at(e, array, i), true);
  }
  append_word(e, text, "]");
}

static void show_fields(Evaluator *e, Datum *text, TypeId type, Datum value, bool has_names) {
  for (uint32_t i = 0; i < field_count(e->program, type, (uint32_t)value.bits); i++) {
    Field field = field_at(e->program, type, (uint32_t)value.bits, i);
    if (i > 0) append_word(e, text, ", ");
    if (has_names) append_word(e, text, format_string(&e->arena, "%s: ", name_of(e->program, field.name)));
    show_datum(e, text, type_erase(e->types, field.type), part_at(e, value, i), true);
  }
}

static void show_constructor(Evaluator *e, Datum *text, TypeId type, Datum value) {
  const Definition *declared = type_definition(e->program, type);
  bool is_variant = declared && declared->kind == DEFINITION_ENUM;
  bool has_names = !is_variant && type_kind(e->types, type) != TYPE_TUPLE;
  uint32_t count = part_count(value);
  if (declared)
    append_word(e, text, name_of(e->program, (is_variant ? declared->members.items[value.bits] : declared)->name));
  if (is_variant && count == 0) return;
  if (declared && has_names) append_word(e, text, " ");
  append_word(e, text, !has_names ? "(" : count > 0 ? "{ " : "{");
  show_fields(e, text, type, value, has_names);
  if (!declared && !has_names && count == 1) append_word(e, text, ",");
  append_word(e, text, !has_names ? ")" : count > 0 ? " }" : "}");
}

static void show_by_type(Evaluator *e, Datum *text, TypeId type, Datum value, bool is_inside) {
  if (type == INT_TYPE)
    append_word(e, text, format_string(&e->arena, "%" PRId64, value.bits));
  else if (type == BOOL_TYPE)
    append_word(e, text, value.bits ? "true" : "false");
  else if (type == FLOAT_TYPE)
    stop(e, STOPPED_WITH_REASON, "only the running program can show a `Float`");
  else if (type == CHAR_TYPE)
    show_text(e, text, string_of_character(e, value), is_inside ? "'" : "");
  else if (type == STRING_TYPE)
    show_text(e, text, value, is_inside ? "\"" : "");
  else if (reference_mode(e->types, type))
    show_datum(e, text, type_argument(e->types, type, 0), part_at(e, value, 0), is_inside);
  else if (gives_its_own(e, type, NEED_SHOW))
    show_text(e, text, call_with(e, only_method_of(e, "Show"), type, &value), "");
  else if (type_kind(e->types, type) == TYPE_ARRAY)
    show_elements(e, text, type_argument(e->types, type, 0), value);
  else if (has_fields_to_visit(e, type))
    show_constructor(e, text, type, value);
}

void show_datum(Evaluator *e, Datum *text, TypeId type, Datum value, bool is_inside) {
  if (!descend(e)) return;
  show_by_type(e, text, type, value, is_inside);
  ascend(e);
}

Datum text_of_datum(Evaluator *e, TypeId type, Datum value) {
  Datum text = {0};
  show_datum(e, &text, type, value, false);
  return text;
}
