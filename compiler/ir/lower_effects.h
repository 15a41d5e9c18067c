// What the files that lower handlers and `try` share. std/control.h says how the running program stops a computation.
#pragma once

#include "ir/lower.h"
#include "std/control.h"

// A `handle`, in one instance of the function around it.
typedef struct HandlerInstance {
  uint32_t kind; // what its links say that they are
  const Expression *expression;
  const Handler *handler;
  Job job;        // the function around it
  Context site;   // what is known where it stands
  uint32_t depth; // of the chain of known handlers that it starts
  bool is_general;
  Power power; // of its outer parts: the arms that do not resume last
  Constructor record;
  uint32_t link_offset;
  Vector(uint8_t) homes;     // of its captures
  IrFunction *body, *driver; // if it is general
  IrFunction *base;     // if it is general but not kept: calls the driver, and takes in the arms that crowd the stack
  IrFunction *only_arm; // if it has just one that is general, and that is not generic
} HandlerInstance;

// A handler or a `finally` in the function being lowered, which a LEAVE can jump to.
typedef struct Gate {
  const Handler *handler;
  IrLabel label;
  Value selector; // one more than the exit taken
  struct Gate *outer;
} Gate;

// The fields of the variable behind `resume`. Only a traced build has the last.
enum { RESUMPTION_FRAMES, RESUMPTION_GUARD, RESUMPTION_RECORD, RESUMPTION_TRACE };

// lower_stop.c
Value control_address(Lowerer *l);
Value read_control(Lowerer *l, uint32_t offset, IrType type);
void write_control(Lowerer *l, uint32_t offset, Value value);
void add_to_control(Lowerer *l, uint32_t offset, Primitive operation, Value amount);
void set_status(Lowerer *l, Status status);
Value has_status(Lowerer *l, Status status);
// These take values of the given types from the top of the stack, or push them.
void send_scalars(Lowerer *l, const IrTypes *types);
void receive_scalars(Lowerer *l, const IrTypes *types);
void send_payload(Lowerer *l, const IrTypes *types);
void receive_payload(Lowerer *l, const IrTypes *types);
void push_dummies(Lowerer *l, const uint8_t *types, uint32_t count);
void return_dummies(Lowerer *l, const IrFunction *function);
void start_unwinding(Lowerer *l, Value link, uint32_t reason);
// Carries on unwinding from the current point.
void unwind(Lowerer *l);
void open_landing(Lowerer *l, Landing *landing);
void close_landing(Lowerer *l, const Landing *landing);
// Pushes what the program is unwinding for, and lets it run; and the other way round.
void push_unwinding(Lowerer *l);
Storage unwinding_state(const Lowerer *l);
void pop_unwinding(Lowerer *l);
// Suspends this function, with the frames collected so far inside its own. Resuming it pushes those, and their weight.
void suspend_around_frames(Lowerer *l, const Note *note);
IrTypes scalars_of(Lowerer *l, TypeId type);

// lower_parcel.c. A parcel's type is a tuple that lists its values, which are on top of the stack.
TypeId parcel_of(Lowerer *l, TypeId value);
TypeId parcel_of_arguments(Lowerer *l, const HandlerArm *arm);
void send_parcel(Lowerer *l, TypeId parcel);
void receive_parcel(Lowerer *l, TypeId parcel);

// lower_frames.c
Value load_word(Lowerer *l, Value address, uint32_t offset);
Value is_immediate(Lowerer *l, Value cell);
// A frame keeps a table slot among its references, so that every shape of frame has it at one offset.
Value slot_as_immediate(Lowerer *l, const IrFunction *function);
Value slot_in(Lowerer *l, Value frame);
// Opens a region that a program leaves out if none of its frames weighs anything.
void if_frames_weigh(Lowerer *l);
void start_frames(Lowerer *l);
void start_suspending(Lowerer *l, Value target);
void append_frame(Lowerer *l, Value frame);
// After a call, for the code that takes the frames. Those that running frames leaves have their end already.
void end_frames(Lowerer *l);
// Gives what the link pointed to, which the caller must put back.
Value enter_link(Lowerer *l, Value link, Value outer);
void declare_frame_runner(Lowerer *l);
// The first takes the frames and their weight from the stack, and makes a call.
void run_frames(Lowerer *l);
void run_frames_here(Lowerer *l, Value frames, Value weight);

// lower_handle.c
// From the record itself, or from its link.
void bind_handler_captures(Lowerer *l, const HandlerInstance *instance, Value record, bool is_link);
Value link_of(Lowerer *l, const HandlerInstance *instance, Value record);
void lower_return_arm(Lowerer *l, const HandlerInstance *instance, uint32_t value, Destination destination);
// Takes the unwinding if it is for this handler, and otherwise carries it on. Each arm ends by jumping to `done`.
void lower_landing(Lowerer *l, const HandlerInstance *instance, Value link, Destination destination, IrLabel done);
void queue_part(Lowerer *l, const HandlerInstance *instance, Job job);

// lower_arm.c
void bind_arm_parameters(Lowerer *l, const HandlerArm *arm, uint32_t from);
// The scalars of an operation's arguments, for the generics of the arm being lowered.
IrTypes argument_types(Lowerer *l, const HandlerArm *arm);
Context context_of_entry(Lowerer *l, const HandlerInstance *instance, const HandlerArm *arm, bool catches);
// What performing the operation calls, with its arguments and the link.
IrFunction *entry_of_arm(Lowerer *l, const HandlerInstance *instance, const HandlerArm *arm, Instance operation,
                         bool catches);

// lower_general.c
void declare_general_parts(Lowerer *l, HandlerInstance *instance);
IrFunction *declare_general_arm(Lowerer *l, const HandlerInstance *instance, const HandlerArm *arm);
// For a general arm that never resumes. The first is for when its arguments are already the payload.
void send_errand(Lowerer *l, const HandlerInstance *instance, const HandlerArm *arm);
void run_errand(Lowerer *l);
// A suspended arm weighs as much as its unused `resume`.
Value add_weight_of_resume(Lowerer *l, Value weight);
bool may_hold_unused_resume(const Lowerer *l);
// Gives the arm's guard these frames, or none, in return for what it had.
Value exchange_guarded_frames(Lowerer *l, Value frames);
// Starts the handled expression. It pushes the handler's result.
void call_driver(Lowerer *l, const HandlerInstance *instance, Value record, Value frames, Value weight, bool is_tail);
void refuse_second_resume(Lowerer *l, Value site);
// False if it was a tail call.
bool resume_suspended(Lowerer *l, const Expression *resume, uint32_t resumption, bool is_last);

// lower_perform.c
void register_handler(Lowerer *l, const HandlerInstance *instance);

// lower_try.c
void open_gate(Lowerer *l, Gate *gate, const Handler *handler);
void close_gate(Lowerer *l, const Gate *gate);
// The exit's value is on the stack from `base`.
void pass_gate(Lowerer *l, const Gate *gate, uint32_t exit, uint32_t base);
void lower_exits(Lowerer *l, const Gate *gate);

// lower_trace.c: these do nothing unless the build is traced. Values are on the stack from the given index.
void trace_perform(Lowerer *l, Instance operation, uint32_t arguments, Span span);
void trace_handler(Lowerer *l, const HandlerInstance *instance, const HandlerArm *arm);
// Pushes the number of the latest operation.
void push_trace_number(Lowerer *l);
void trace_resume(Lowerer *l, const Expression *resume, uint32_t resumption);
