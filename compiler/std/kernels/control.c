// Continuations that are abandoned or misused, and cells with finalisers.
#include <stdlib.h>

#include "std/kernels/heap.h"

// Stands beside a continuation that weighs something, to unwind it if it is dropped unused. It is a finalised cell
// without a slot. It has the frames only for as long as they are unused.
typedef struct __attribute__((packed, aligned(CELL_ALIGNMENT))) {
  Cell cell;
  Cell *frames, *record;
  uint32_t slot;
  Link *link, *outer;
  int64_t weight;
} Guard;

// Being weak keeps the optimiser from seeing that these two do nothing.
__attribute__((weak)) void finalise_cell(Cell *cell, uint32_t slot) { (void)cell, (void)slot; }
__attribute__((weak)) void run_frames(Cell *frames, int64_t weight) { (void)frames, (void)weight; }

static uint32_t slot_of(const Cell *cell) {
  return ((const uint32_t *)(cell + 1))[layout_of(cell->header)->references];
}

COMPACT static _Noreturn void give_up(const char *message) {
  report_string(message);
  exit_program(PANIC_STATUS);
}

// The handler would have to be in the chain twice.
COMPACT void reject_nesting(const Link *link, const Link *outer) {
  for (; outer; outer = outer->next) {
    if (outer == link) give_up("a computation was resumed from inside another of the same `handle`\n");
  }
}

static bool is_unused(const Guard *guard) { return guard->frames != NO_CELL; }

int64_t claim_guard(Cell *cell) {
  Guard *guard = (Guard *)cell;
  if (!is_unused(guard)) return guard->weight >= RESOURCE_WEIGHT ? -1 : guard->weight;
  Cell *frames = guard->frames;
  guard->frames = NO_CELL;
  cell_drop(frames);
  return guard->weight;
}

int64_t weigh_guard(Cell *cell) {
  const Guard *guard = (Guard *)cell;
  return is_unused(guard) ? guard->weight : 0;
}

static void abandon(Guard *guard) {
  if (!is_unused(guard)) return;
  Cell *frames = guard->frames;
  guard->frames = control.payload = NO_CELL;
  control.status = UNWINDING;
  control.target = TARGET_NOBODY;
  Link *before = guard->link->next;
  reject_nesting(guard->link, guard->outer);
  guard->link->next = guard->outer;
  run_frames(frames, guard->weight);
  guard->link->next = before;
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
  control.weight = 0;
  if (slot_of(cell) != 0)
    finalise_cell(cell, slot_of(cell));
  else
    abandon((Guard *)cell);
  control = *interrupted;
  free(interrupted);
}

// At the end of the arm. Normally the guard dies there, but a copy of the arm may be waiting in another continuation.
void end_guard(Cell *cell) {
  if (is_unused((Guard *)cell)) finalise(cell);
}
