// Tells the user what a `match` misses, and which of its arms it never chooses.
#include "check/checker.h"

typedef struct {
  Checker *c;
  const Match *match;
  const Knowledge *knowledge;
  Buffer out;
} Describer;

enum { NO_SUBJECT = INT32_MAX };

static uint32_t find_subject(const Match *match, SubjectKind kind, uint32_t parent, uint32_t tag, uint32_t index) {
  for (uint32_t id = 1; id < match->subjects.count; id++) {
    const Subject *subject = &match->subjects.items[id];
    if (subject->kind == kind && subject->parent == parent && subject->tag == tag && subject->index == index) return id;
  }
  return NO_SUBJECT;
}

static void describe(Describer *describer, uint32_t subject);

static void describe_constructor(Describer *describer, uint32_t subject, TypeId type, uint32_t tag) {
  Program *program = describer->c->program;
  const Definition *definition = type_definition(program, type);
  bool is_enum = definition && definition->kind == DEFINITION_ENUM;
  bool has_braces = has_named_fields(describer->c, type);
  uint32_t count = field_count(program, type, tag);
  if (is_enum) buffer_string(&describer->out, name_of(program, definition->members.items[tag]->name));
  if (is_enum && count == 0) return;
  buffer_string(&describer->out, has_braces ? "{ " : "(");
  for (uint32_t i = 0; i < count; i++) {
    if (i > 0) buffer_string(&describer->out, ", ");
    if (has_braces) buffer_format(&describer->out, "%s: ", name_of(program, field_at(program, type, tag, i).name));
    describe(describer, find_subject(describer->match, SUBJECT_FIELD, subject, tag, i));
  }
  buffer_string(&describer->out, has_braces ? " }" : ")");
}

static void describe_array(Describer *describer, uint32_t subject, uint32_t length) {
  buffer_byte(&describer->out, '[');
  for (uint32_t i = 0; i < length; i++) {
    uint32_t element = find_subject(describer->match, SUBJECT_ELEMENT, subject, 0, i);
    if (element == NO_SUBJECT || !describer->knowledge[element].is_decided) {
      uint32_t from_end = find_subject(describer->match, SUBJECT_FROM_END, subject, 0, length - i);
      if (from_end != NO_SUBJECT) element = from_end;
    }
    if (i > 0) buffer_string(&describer->out, ", ");
    describe(describer, element);
  }
  buffer_byte(&describer->out, ']');
}

static void describe(Describer *describer, uint32_t subject) {
  const Program *program = describer->c->program;
  TypeId type = subject == NO_SUBJECT ? ERROR_TYPE : describer->match->subjects.items[subject].type;
  Knowledge known = subject == NO_SUBJECT ? (Knowledge){0} : describer->knowledge[subject];
  TypeKind kind = type_kind(&program->types, type);
  bool is_composite = kind == TYPE_TUPLE || kind == TYPE_RECORD || kind == TYPE_OPEN_RECORD || kind == TYPE_NAMED;
  if (kind == TYPE_REFERENCE) {
    describe(describer, find_subject(describer->match, SUBJECT_FIELD, subject, 0, 0));
  } else if (is_composite && (known.is_decided || constructor_count(program, type) == 1)) {
    describe_constructor(describer, subject, type, known.is_decided ? (uint32_t)known.value : 0);
  } else if (known.is_decided && kind == TYPE_ARRAY) {
    describe_array(describer, subject, (uint32_t)known.value);
  } else if (known.is_decided && kind == TYPE_BOOL) {
    buffer_string(&describer->out, known.value ? "true" : "false");
  } else if (known.is_decided && kind == TYPE_INT) {
    buffer_format(&describer->out, "%lld", (long long)known.value);
  } else {
    buffer_byte(&describer->out, '_');
  }
}

const char *describe_missing_case(Checker *c, const Match *match, const Knowledge *knowledge) {
  Describer describer = {c, match, knowledge, {.arena = c->arena}};
  describe(&describer, 0);
  return buffer_terminated(&describer.out);
}

void report_missing_case(Checker *c, Diagnostics *diagnostics, const Expression *expression, const char *missing_case) {
  if (expression->kind == EXPRESSION_DESTRUCTURE) {
    Diagnostic *error = report(diagnostics, ERROR_NOT_EXHAUSTIVE, span_of(c, expression->node),
                               "this pattern does not cover `%s`", missing_case);
    add_help(error, "use `match`, or `let ... else { ... }`, to say what happens then");
    return;
  }
  Span head = {c->syntax->source, name_span(c, expression->node).start, span_of(c, child(c, expression->node, 0)).end};
  Diagnostic *error = report(diagnostics, ERROR_NOT_EXHAUSTIVE, head, "this `match` does not cover `%s`", missing_case);
  keep_finding(c, (Finding){.node = expression->node, .match = expression->match, .error = error});
  bool has_guard = false;
  vector_for (arm, &expression->match->arms) has_guard |= arm->guard != NULL;
  if (has_guard) add_note(error, "an arm with a guard does not count as covering its pattern");
  add_help(error,
           strcmp(missing_case, "_") == 0 ? "add an arm `%s => ...` for all other values"
                                          : "add an arm `%s => ...`, or `_ => ...` for all other values",
           missing_case);
}

void report_coverage(Checker *c, const Expression *expression, const char *missing_case) {
  expression->match->has_gaps = missing_case && c->body->is_refined;
  if (missing_case && !c->body->is_refined) {
    report_missing_case(c, &c->module->diagnostics, expression, missing_case);
    c->flaw_count++;
  }
  vector_for (arm, &expression->match->arms) {
    if (arm->choices > 0 || arm->is_implied) continue;
    bool is_arm = expression->kind == EXPRESSION_MATCH;
    error_at_node(c, WARNING_UNREACHABLE, arm->pattern->node, "this %s is never reached: %s", is_arm ? "arm" : "`else`",
                  is_arm ? "the arms before it cover its pattern" : "the pattern always matches");
  }
}
