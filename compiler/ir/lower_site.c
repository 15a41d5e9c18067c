// Where code comes from: the site at which a panic is reported, and the origin that a source map gives.
#include "ir/lower.h"

static uint32_t file_number(Lowerer *l, const Source *source) {
  for (uint32_t number = l->files.count; number-- > 0;) {
    if (l->files.items[number] == source) return number;
  }
  vector_push(l->arena, &l->files, source);
  buffer_bytes(&l->module->file_names, source->name, (uint32_t)strlen(source->name) + 1);
  return l->files.count - 1;
}

Value site_at(Lowerer *l, Span span) {
  Position position = source_position(span.source, span.start);
  return int_constant(l, (int64_t)file_number(l, span.source) << SITE_FILE_SHIFT |
                             (int64_t)position.line << SITE_LINE_SHIFT | position.column);
}

Value site_of(Lowerer *l, const Expression *expression) {
  if (l->site != NO_VALUE) return l->site;
  return site_at(l, (Span){l->job.instance.definition->module->syntax->source, expression->site, expression->site});
}

// The library's code has no origins, so that what it does is put down to the user's call.
uint32_t origin_at(Lowerer *l, Span span) {
  const Definition *definition = l->job.instance.definition;
  if (!l->module->source_map || !definition || definition->module->is_library || !span.source) return 0;
  return add_origin(l->module->source_map, (Origin){span, l->job.function->name, 0});
}
