// Records origins and marks as output is written, and renders them as JSON.
#include "base/source_map.h"

#include "base/diagnostic.h"

uint32_t add_origin(SourceMap *map, Origin origin) {
  vector_push(map->arena, &map->origins, origin);
  return map->origins.count;
}

uint32_t inlined_origin(SourceMap *map, uint32_t origin, uint32_t call) {
  if (origin == 0 || call == 0) return origin + call;
  uint32_t known = map_get(&map->inlined, pair_key(origin, call));
  if (known != 0) return known;
  Origin copy = map->origins.items[origin - 1];
  copy.caller = inlined_origin(map, copy.caller, call);
  known = add_origin(map, copy);
  return *map_slot(map->arena, &map->inlined, pair_key(origin, call)) = known;
}

void mark_origin(SourceMap *map, const Buffer *out, uint32_t origin) {
  if (map) vector_push(map->arena, &map->marks, (Mark){out->count, origin});
}

void mark_span(SourceMap *map, const Buffer *out, Span span) {
  if (map) mark_origin(map, out, add_origin(map, (Origin){.span = span}));
}

void count_marks_in_lines(SourceMap *map, Text listing) {
  uint32_t line = 0;
  uint32_t counted = 0;
  vector_for (mark, &map->marks) {
    while (counted < mark->offset && counted < listing.length) line += listing.bytes[counted++] == '\n';
    mark->offset = line;
  }
}

void render_source_map(Buffer *out, const SourceMap *map) {
  buffer_string(out, "{\"origins\":[null");
  vector_for (origin, &map->origins) {
    buffer_format(out, ",{\"caller\":%u,\"function\":", origin->caller);
    buffer_quoted(out, text_of(origin->function ? origin->function : ""));
    buffer_byte(out, ',');
    append_span_as_json(out, origin->span);
    buffer_byte(out, '}');
  }
  buffer_string(out, "],\"marks\":[");
  vector_for (mark, &map->marks)
    buffer_format(out, "%s[%u,%u]", mark == map->marks.items ? "" : ",", mark->offset, mark->origin);
  buffer_string(out, "]}");
}
