// Errors and warnings are data. Stages collect them here, and diagnostic_text.c and diagnostic_json.c render them.
#pragma once

#include "base/source.h"

// An error's value is its number; a warning's is its number plus FIRST_WARNING.
typedef enum {
  ERROR_CHARACTER = 1,
  ERROR_UNTERMINATED = 2,
  ERROR_ESCAPE = 3,
  ERROR_NUMBER = 4,
  ERROR_ENCODING = 5,
  ERROR_SYNTAX = 101,
  ERROR_UNCLOSED = 102,
  ERROR_MISPLACED = 103,
  ERROR_UNKNOWN_VALUE = 201,
  ERROR_UNKNOWN_TYPE = 202,
  ERROR_UNKNOWN_MODULE = 203,
  ERROR_DUPLICATE = 204,
  ERROR_PRIVATE = 205,
  ERROR_MISMATCH = 301,
  ERROR_CANNOT_INFER = 302,
  ERROR_TYPE_APPLICATION = 303,
  ERROR_ANNOTATION_NEEDED = 304,
  ERROR_REFINEMENT = 305,
  ERROR_KIND = 306,
  ERROR_NO_FIELD = 307,
  ERROR_DUPLICATE_FIELD = 308,
  ERROR_NO_IMPL = 401,
  ERROR_MISSING_METHOD = 402,
  ERROR_OVERLAP = 403,
  ERROR_ORPHAN = 404,
  ERROR_MOVED = 501,
  ERROR_NOT_MUTABLE = 502,
  ERROR_CONFLICTING_BORROW = 503,
  ERROR_OUTLIVES = 504,
  ERROR_IMMOVABLE = 505,
  ERROR_QUANTITY = 506,
  ERROR_UNHANDLED = 601,
  ERROR_ROW_EXCEEDED = 602,
  ERROR_HANDLER = 603,
  ERROR_NOT_TERMINATING = 701,
  ERROR_NOT_EXHAUSTIVE = 702,
  ERROR_UNSUPPORTED = 901,
  ERROR_LIMIT = 902,
  ERROR_INTERNAL = 999,
  FIRST_WARNING = 10000,
  WARNING_UNUSED_VARIABLE = FIRST_WARNING + 1,
  WARNING_UNUSED_IMPORT = FIRST_WARNING + 2,
  WARNING_UNREACHABLE = FIRST_WARNING + 3,
  WARNING_DISCARDED = FIRST_WARNING + 4,
  WARNING_HOLE = FIRST_WARNING + 5,
} DiagnosticCode;

typedef struct {
  Span span;
  const char *message;
} Label;

typedef struct {
  Arena *arena;
  DiagnosticCode code;
  uint32_t sequence; // breaks ties when sorting
  const char *message;
  Span span;
  Vector(Label) labels; // one with the diagnostic's own span captions it
  Vector(const char *) notes;
  const char *help;
} Diagnostic;

// Start one as `Diagnostics diagnostics = {.arena = arena}`.
typedef struct {
  Arena *arena;
  Vector(Diagnostic *) all;
  uint32_t error_count;
} Diagnostics;

Diagnostic *report(Diagnostics *diagnostics, DiagnosticCode code, Span span, const char *format, ...) PRINTF_LIKE(4);
Diagnostic *report_list(Diagnostics *diagnostics, DiagnosticCode code, Span span, const char *format,
                        va_list arguments);

// These three do nothing to NULL, which is what a stage that chose to stay quiet has in hand.
void add_label(Diagnostic *diagnostic, Span span, const char *format, ...) PRINTF_LIKE(3);
void add_note(Diagnostic *diagnostic, const char *format, ...) PRINTF_LIKE(2);
void add_help(Diagnostic *diagnostic, const char *format, ...) PRINTF_LIKE(2);

void diagnostics_add(Diagnostics *diagnostics, Diagnostic *diagnostic);
// By file name, then by position.
void diagnostics_sort(Diagnostics *diagnostics);

static inline bool is_error(const Diagnostic *diagnostic) { return diagnostic->code < FIRST_WARNING; }
static inline const char *severity_name(const Diagnostic *diagnostic) {
  return is_error(diagnostic) ? "error" : "warning";
}
void append_code(Buffer *out, const Diagnostic *diagnostic);

void render_diagnostics_text(Buffer *out, const Diagnostics *diagnostics, bool coloured);
// As the member `"span"` of a JSON object.
void append_span_as_json(Buffer *out, Span span);
void render_diagnostics_json(Buffer *out, const Diagnostics *diagnostics);
