// The entry points of a program that calls `canvas::run`. A worker cannot block, so such a program returns to its host
// after `main` and after each frame. The host calls `canvas.next_frame` for each frame, and `canvas.stop` at the end.
#include "ir/lower.h"

static Definition *in_canvas(const Lowerer *l, const char *name) {
  return library_definition(l->program, "canvas", NAMESPACE_VALUE, name);
}

static bool runs_frames(Lowerer *l) {
  const Definition *request = l->program->canvas ? in_canvas(l, "request_frame") : NULL;
  return request && known_function(l, JOB_FUNCTION, request->id, request->type);
}

bool ends_program(Lowerer *l, const Definition *entry) {
  return entry->is_test || !runs_frames(l) || entry == in_canvas(l, "stop");
}

void build_frame_entries(Lowerer *l) {
  if (l->module->diagnostics->error_count > 0 || !runs_frames(l)) return;
  build_start(l, in_canvas(l, "next_frame"), "canvas.next_frame");
  build_start(l, in_canvas(l, "stop"), "canvas.stop");
}
