// How a running program stops a computation short, for a handler or a `try`. Like std/cell.h, this is shared by the
// compiler and the kernels.
//
// Nothing is thrown. A function that has to stop sets the status and returns dummy results, and each caller that may
// see that looks at the status. When unwinding, it drops what it holds and returns too. When suspending, it first adds
// a frame with its live values to a list: the continuation.
#pragma once

#include <stdint.h>

typedef enum { RUNNING, UNWINDING, SUSPENDING } Status;

// The program's one block of control state. A field is 32 bits wide unless it says otherwise.
enum {
  CONTROL_STATUS = 0,
  CONTROL_TARGET = 4,     // the link of the handler that it is for, or one of those below
  CONTROL_REASON = 8,     // unwinding: a Reason; suspending: the table slot of the arm
  CONTROL_PAYLOAD = 12,   // a cell of the values that go with it; for a panic, the message
  CONTROL_FAULT = 16,     // 64 bits each: a FaultKind, an index, a length and a site
  CONTROL_WEIGHT = 48,    // 64 bits: of the frames collected so far
  CONTROL_REMAINING = 56, // 64 bits: of the frames that are being run
  CONTROL_FRAMES = 64,    // those collected so far, innermost first
  CONTROL_END = 68,       // the address at which the next of them goes
  CONTROL_TRANSFER = 72,  // 64 bits for each scalar that passes from one frame or arm to the next
  TRANSFER_SCALARS = 12,
  CONTROL_SIZE = CONTROL_TRANSFER + 8 * TRANSFER_SCALARS,
  CONTROL_HAS_WEIGHTS = CONTROL_SIZE, // not in memory: a constant, once the whole program is lowered
};

enum { TARGET_CATCH, TARGET_NOBODY, TARGET_BASE };

// After these come the handler's arms, and then its exits.
typedef enum { REASON_RESULT, REASON_PANIC, REASON_FIRST_ARM } Reason;

typedef enum { FAULT_DIVISION, FAULT_OVERFLOW, FAULT_INDEX, FAULT_OTHER } FaultKind;

// The active handlers are a chain of links, innermost first, which effectful code is passed. A link is three words
// inside the handler's record, which also holds what its arms capture.
enum { LINK_NEXT = 0, LINK_KIND = 4, LINK_RESUMES = 8 };

// A frame's first two references are the frame that it returns to and, as an immediate, the table slot of the code that
// carries on from it. Resumptions share a frame until one of them runs it.
enum { FRAME_NEXT_OFFSET = 8, FRAME_SLOT_OFFSET = 12 };

// A guard's first reference is the continuation that it would unwind (std/kernels/control.c).
enum { GUARD_FRAMES_OFFSET = 8 };

// A frame weighs something if it has work to do when it is abandoned, and much more if it must not be copied.
#define CLEANUP_WEIGHT ((int64_t)1)
#define RESOURCE_WEIGHT ((int64_t)1 << 32)
