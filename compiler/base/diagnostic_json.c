// Renders diagnostics for programs: `{"diagnostics": [...]}`.
#include "base/diagnostic.h"

void append_span_as_json(Buffer *out, Span span) {
  Position start = source_position(span.source, span.start);
  Position end = source_position(span.source, span.end);
  buffer_string(out, "\"span\":{\"file\":");
  buffer_quoted(out, text_of(span.source->name));
  buffer_format(out, ",\"line\":%u,\"column\":%u,\"endLine\":%u,\"endColumn\":%u}", start.line, start.column, end.line,
                end.column);
}

static void append_message(Buffer *out, Span span, const char *message) {
  buffer_string(out, "\"message\":");
  buffer_quoted(out, text_of(message));
  buffer_byte(out, ',');
  append_span_as_json(out, span);
}

static void append_diagnostic(Buffer *out, const Diagnostic *diagnostic) {
  buffer_format(out, "{\"severity\":\"%s\",\"code\":\"", severity_name(diagnostic));
  append_code(out, diagnostic);
  buffer_string(out, "\",");
  append_message(out, diagnostic->span, diagnostic->message);
  buffer_string(out, ",\"labels\":[");
  for (uint32_t i = 0; i < diagnostic->labels.count; i++) {
    buffer_string(out, i > 0 ? ",{" : "{");
    append_message(out, diagnostic->labels.items[i].span, diagnostic->labels.items[i].message);
    buffer_byte(out, '}');
  }
  buffer_string(out, "],\"notes\":[");
  for (uint32_t i = 0; i < diagnostic->notes.count; i++) {
    if (i > 0) buffer_byte(out, ',');
    buffer_quoted(out, text_of(diagnostic->notes.items[i]));
  }
  buffer_string(out, "],\"help\":");
  if (diagnostic->help) {
    buffer_quoted(out, text_of(diagnostic->help));
  } else {
    buffer_string(out, "null");
  }
  buffer_byte(out, '}');
}

void render_diagnostics_json(Buffer *out, const Diagnostics *diagnostics) {
  buffer_string(out, "{\"diagnostics\":[");
  for (uint32_t i = 0; i < diagnostics->all.count; i++) {
    if (i > 0) buffer_byte(out, ',');
    append_diagnostic(out, diagnostics->all.items[i]);
  }
  buffer_string(out, "]}\n");
}
