// Continuations: collecting their frames, running them, and abandoning them.
#include <stdlib.h>

#include "std/kernels/heap.h"

// A frame's first reference is the frame that it returns to. After its references stands the table slot of the code
// that carries on from it. Frames never change, so resumptions share them until one is run.
typedef struct {
  Cell cell;
  Cell *next;
} Frame;

// Stands beside a continuation that weighs something, to unwind it if it is dropped unused. It is a finalised cell
// without a slot.
typedef struct __attribute__((packed, aligned(CELL_ALIGNMENT))) {
  Cell cell;
  Cell *frames, *record;
  uint32_t slot;
  Link *link, *outer;
  uint32_t is_used;
  int64_t weight;
} Guard;

// Being weak keeps the optimiser from seeing that these two do nothing.
__attribute__((weak)) void finalise_cell(Cell *cell, uint32_t slot) { (void)cell, (void)slot; }
__attribute__((weak)) void resume_frame(Cell *frame, uint32_t slot) { (void)frame, (void)slot; }

static uint32_t slot_of(const Cell *cell) {
  return ((const uint32_t *)(cell + 1))[layout_of(cell->header)->references];
}

static void append_frames(Cell *frames) { *(control.last ? &((Frame *)control.last)->next : &control.first) = frames; }

Cell *frame_new(uint32_t size, uint32_t header) {
  Cell *frame = cell_new(size, header);
  ((Frame *)frame)->next = NO_CELL;
  append_frames(frame);
  return control.last = frame;
}

void frame_free(Cell *frame, uint32_t size) { free_cell(frame, size); }

Cell *take_frames(void) {
  Cell *frames = control.first ? control.first : NO_CELL;
  control.first = control.last = NULL;
  return frames;
}

// A frame that suspends again only makes new frames for itself. Those that it would have returned to follow them as
// they are, so the cost does not grow with the depth.
static inline void run(Cell *frames, int64_t weight) {
  int64_t outer_weight = control.remaining;
  control.remaining = weight;
  while (!is_immediate(frames)) {
    Cell *frame = frames->count == 1 ? frames : cell_copy(frames);
    frames = ((Frame *)frame)->next;
    resume_frame(frame, slot_of(frame));
    if (control.status != SUSPENDING) continue;
    append_frames(frames);
    control.weight += control.remaining;
    break;
  }
  control.remaining = outer_weight;
}

void run_frames(Cell *frames, int64_t weight) { run(frames, weight); }

COMPACT static _Noreturn void give_up(const char *message) {
  report_string(message);
  exit_program(PANIC_STATUS);
}

// The handler would have to be in the chain twice.
COMPACT static void reject_nesting(const Link *link, const Link *outer) {
  for (; outer; outer = outer->next) {
    if (outer == link) give_up("a computation was resumed from inside another of the same `handle`\n");
  }
}

void resume_frames(Link *link, Link *outer, Cell *frames, int64_t weight) {
  Link *before = link->next;
  if (before) reject_nesting(link, outer);
  link->next = outer;
  run(frames, weight);
  link->next = before;
}

int64_t claim_guard(Cell *cell) {
  Guard *guard = (Guard *)cell;
  if (guard->is_used) return guard->weight >= RESOURCE_WEIGHT ? -1 : guard->weight;
  Cell *frames = guard->frames;
  guard->is_used = true;
  guard->frames = NO_CELL;
  cell_drop(frames);
  return guard->weight;
}

static void abandon(Guard *guard) {
  if (guard->is_used) return;
  Cell *frames = guard->frames;
  guard->frames = control.payload = NO_CELL;
  control.status = UNWINDING;
  control.target = TARGET_NOBODY;
  resume_frames(guard->link, guard->outer, frames, guard->weight);
  if (control.status == UNWINDING && control.target == TARGET_NOBODY) return;
  if (control.status == UNWINDING && (control.target == TARGET_CATCH || control.reason == REASON_PANIC)) report_fault();
  give_up("a `finally` cannot leave or suspend a computation whose `resume` was dropped\n");
}

// A cell may die at any point, even while a computation is being stopped. Finalisers may nest deeply, so the state that
// they interrupt is not kept on the kernels' small stack.
void finalise(Cell *cell) {
  Control *interrupted = malloc(sizeof control);
  if (!interrupted) out_of_memory();
  *interrupted = control;
  control.status = RUNNING;
  control.first = control.last = NULL;
  control.weight = 0;
  if (slot_of(cell) != 0)
    finalise_cell(cell, slot_of(cell));
  else
    abandon((Guard *)cell);
  control = *interrupted;
  free(interrupted);
}
