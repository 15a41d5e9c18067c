// Continuations: collecting their frames, and running them. This is generated, not a kernel, so that it can stand
// inside a handler's driver. A generator goes through it for every item.
#include "ir/lower_effects.h"

Value load_word(Lowerer *l, Value address, uint32_t offset) {
  return ir_compute(l->b, IR_LOAD, offset, IR_WORD, &address, 1);
}

Value is_immediate(Lowerer *l, Value cell) {
  return ir_primitive(l->b, PRIMITIVE_I32_AND, cell, word_constant(l, CELL_IMMEDIATE_BIT));
}

Value slot_as_immediate(Lowerer *l, const IrFunction *function) {
  Value slot = ir_value(l->b, IR_WORD, VALUE_FUNCTION, function->index);
  return ir_add_word(l->b, ir_primitive(l->b, PRIMITIVE_I32_ADD, slot, slot), CELL_IMMEDIATE_BIT);
}

Value slot_in(Lowerer *l, Value frame) {
  return ir_primitive(l->b, PRIMITIVE_I32_SHR_U, load_word(l, frame, FRAME_SLOT_OFFSET), word_constant(l, 1));
}

void if_frames_weigh(Lowerer *l) {
  l->job.function->is_provisional = true;
  ir_if(l->b, read_control(l, CONTROL_HAS_WEIGHTS, IR_WORD));
}

// The list is known by the address of its open end, so the first frame is no special case.
static void leave_end_at(Lowerer *l, Value address, uint32_t offset) {
  write_control(l, CONTROL_END, ir_add_word(l->b, address, offset));
}

static void fill_end(Lowerer *l, Value frames) { ir_store(l->b, read_control(l, CONTROL_END, IR_WORD), 0, frames); }

void start_frames(Lowerer *l) { leave_end_at(l, control_address(l), CONTROL_FRAMES); }

void start_suspending(Lowerer *l, Value target) {
  set_status(l, SUSPENDING);
  write_control(l, CONTROL_TARGET, target);
  start_frames(l);
}

void append_frame(Lowerer *l, Value frame) {
  Value end = read_control(l, CONTROL_END, IR_WORD);
  leave_end_at(l, frame, FRAME_NEXT_OFFSET);
  ir_store(l->b, end, 0, frame);
}

void end_frames(Lowerer *l) {
  ir_if(l->b, has_status(l, SUSPENDING));
  fill_end(l, no_cell(l));
  ir_end(l->b);
}

// A frame that suspends again only makes new frames for itself. Those that it would have returned to follow them as
// they are, so the cost does not grow with the depth.
static void run_each_frame(Lowerer *l, Value first) {
  Value frames = ir_variable(l->b, IR_MAYBE_CELL, first);
  IrLabel done = ir_block(l->b);
  IrLabel next = ir_loop(l->b);
  ir_jump_if(l->b, is_immediate(l, frames), done);
  Value frame = ir_unshare(l->b, frames);
  ir_move(l->b, frames, ir_compute(l->b, IR_TAKE, FRAME_NEXT_OFFSET, IR_MAYBE_CELL, &frame, 1));
  ir_call(l->b, IR_CALL_SLOT, 0, (Value[]){frame, slot_in(l, frame)}, 2, NULL, 0);
  ir_jump_if(l->b, ir_not(l->b, has_status(l, SUSPENDING)), next);
  fill_end(l, frames);
  if_frames_weigh(l);
  add_to_control(l, CONTROL_WEIGHT, PRIMITIVE_I64_ADD, read_control(l, CONTROL_REMAINING, IR_INT));
  ir_end(l->b);
  ir_end(l->b);
  ir_end(l->b);
}

void run_frames_here(Lowerer *l, Value frames, Value weight) {
  Value outer_weight = ir_variable(l->b, IR_INT, int_constant(l, 0));
  if_frames_weigh(l);
  ir_move(l->b, outer_weight, read_control(l, CONTROL_REMAINING, IR_INT));
  write_control(l, CONTROL_REMAINING, weight);
  ir_end(l->b);
  run_each_frame(l, frames);
  if_frames_weigh(l);
  write_control(l, CONTROL_REMAINING, outer_weight);
  ir_end(l->b);
}

// A link that is not in use points nowhere.
Value enter_link(Lowerer *l, Value link, Value outer) {
  Value before = load_word(l, link, LINK_NEXT);
  ir_if(l->b, before);
  call_kernel(l, KERNEL_REJECT_NESTING, (Value[]){link, outer});
  ir_end(l->b);
  ir_store(l->b, link, LINK_NEXT, outer);
  return before;
}

void declare_frame_runner(Lowerer *l) {
  if (l->frame_runner) return;
  IrFunction *function = l->frame_runner = declare_function(l, "run_frames", l->job.function->span);
  function->replaces_kernel = true;
  add_parameter(l, function, IR_MAYBE_CELL);
  add_parameter(l, function, IR_INT);
  queue_job(l, (Job){.kind = JOB_RUNNER, .function = function}, 0, NO_TYPE);
}

void run_frames(Lowerer *l) {
  declare_frame_runner(l);
  ir_call_directly(l->b, IR_CALL, l->frame_runner, stack_at(l, l->stack.count -= 2));
}

void build_frame_runner(Lowerer *l) {
  run_frames_here(l, 1, 2);
  ir_return(l->b, NULL, 0);
}
