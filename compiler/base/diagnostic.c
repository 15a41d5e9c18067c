// Makes diagnostics, and puts them in order.
#include "base/diagnostic.h"

#include <stdlib.h>

void diagnostics_add(Diagnostics *diagnostics, Diagnostic *diagnostic) {
  diagnostic->sequence = diagnostics->all.count;
  vector_push(diagnostics->arena, &diagnostics->all, diagnostic);
  diagnostics->error_count += is_error(diagnostic);
}

Diagnostic *report_list(Diagnostics *diagnostics, DiagnosticCode code, Span span, const char *format,
                        va_list arguments) {
  Diagnostic *diagnostic = arena_new(diagnostics->arena, Diagnostic);
  *diagnostic = (Diagnostic){.arena = diagnostics->arena, .code = code, .span = span};
  diagnostic->message = format_string_list(diagnostics->arena, format, arguments);
  diagnostics_add(diagnostics, diagnostic);
  return diagnostic;
}

Diagnostic *report(Diagnostics *diagnostics, DiagnosticCode code, Span span, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Diagnostic *diagnostic = report_list(diagnostics, code, span, format, arguments);
  va_end(arguments);
  return diagnostic;
}

void add_label(Diagnostic *diagnostic, Span span, const char *format, ...) {
  if (!diagnostic) return;
  va_list arguments;
  va_start(arguments, format);
  vector_push(diagnostic->arena, &diagnostic->labels,
              (Label){span, format_string_list(diagnostic->arena, format, arguments)});
  va_end(arguments);
}

void add_note(Diagnostic *diagnostic, const char *format, ...) {
  if (!diagnostic) return;
  va_list arguments;
  va_start(arguments, format);
  vector_push(diagnostic->arena, &diagnostic->notes, format_string_list(diagnostic->arena, format, arguments));
  va_end(arguments);
}

void add_help(Diagnostic *diagnostic, const char *format, ...) {
  if (!diagnostic) return;
  va_list arguments;
  va_start(arguments, format);
  diagnostic->help = format_string_list(diagnostic->arena, format, arguments);
  va_end(arguments);
}

static int compare_diagnostics(const void *left, const void *right) {
  const Diagnostic *a = *(Diagnostic *const *)left;
  const Diagnostic *b = *(Diagnostic *const *)right;
  if (a->span.source != b->span.source) return strcmp(a->span.source->name, b->span.source->name);
  if (a->span.start != b->span.start) return a->span.start < b->span.start ? -1 : 1;
  return a->sequence < b->sequence ? -1 : 1;
}

void diagnostics_sort(Diagnostics *diagnostics) {
  if (diagnostics->all.count < 2) return;
  qsort(diagnostics->all.items, diagnostics->all.count, vector_item_size(&diagnostics->all), compare_diagnostics);
}

void append_code(Buffer *out, const Diagnostic *diagnostic) {
  buffer_format(out, "%c%04u", is_error(diagnostic) ? 'E' : 'W', (unsigned)diagnostic->code % FIRST_WARNING);
}
