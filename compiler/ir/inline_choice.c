// Which calls are worth replacing with their callee's code. Sizes are in instructions.
#include "ir/passes.h"

enum {
  LIKE_A_CALL = 6,
  ANYWHERE = 24,
  EAGERLY = 64,
  INTO_ITSELF = 20,
  // Only at a call that may run often:
  WITH_A_LOOP = 80,
  WITH_A_LOOP_AND_ONE_CALLER = 130,
  WITHOUT_A_LOOP = 140,
  WITH_ONE_CALLER = 300,
  FUSED = 320,
  // What all the copies of one function may add up to, for a call outside any loop and for one inside:
  MOST_COPIED = 300,
  MOST_COPIED_INTO_LOOPS = 1500,
  // An engine takes long over a large function, and spills its values.
  LARGEST_GROWING_CALLER = 1500,
  // Each function in a chain of calls keeps a copy of all that was inlined below it.
  LONGEST_CHAIN = 16,
};

// A loop is best left in a function of its own: an engine only switches to optimised code at a call.
static bool is_always_inlined(const IrFunction *function) {
  const IrCode *code = &function->code;
  return !function->is_fusible && code->instructions.count <= (function->is_eager ? EAGERLY : ANYWHERE) &&
         !has_operation(code, IR_LOOP);
}

static uint32_t limit_where_busy(const IrFunction *function) {
  if (function->is_fusible) return FUSED;
  if (has_operation(&function->code, IR_LOOP))
    return function->mentions == 1 ? WITH_A_LOOP_AND_ONE_CALLER : WITH_A_LOOP;
  return function->mentions == 1 ? WITH_ONE_CALLER : WITHOUT_A_LOOP;
}

static bool calls_itself(const IrFunction *function) {
  vector_for (instruction, &function->code.instructions) {
    if (is_direct_call(instruction->operation) && instruction->immediate == function->index) return true;
  }
  return false;
}

Inlining choose_inlining(const IrModule *module, const IrFunction *function) {
  if (!may_be_rearranged(module, function)) return INLINED_NOWHERE;
  uint32_t size = function->code.instructions.count;
  if (function->is_kernel || function->is_rare || function->inlined_depth >= LONGEST_CHAIN || size > FUSED ||
      (size > EAGERLY && function->heat == COLD && !function->is_fusible))
    return INLINED_NOWHERE;
  if (calls_itself(function)) {
    bool becomes_loop = function->repeats || constructs_around_itself(function, &function->code);
    return size <= INTO_ITSELF && !becomes_loop ? INLINED_INTO_ITSELF : INLINED_NOWHERE;
  }
  if (is_always_inlined(function)) return INLINED_ANYWHERE;
  bool may_be_busy = function->heat != COLD || function->is_fusible;
  return may_be_busy && size <= limit_where_busy(function) ? INLINED_WHERE_BUSY : INLINED_NOWHERE;
}

// The outermost calls of a recursion start before the engine has optimised it, and may well have the longest loops.
static bool keeps_its_loop(const Builder *b, const IrFunction *caller, const IrFunction *callee) {
  if (callee->is_fusible || b->loop_depth > 0 || !has_operation(&callee->code, IR_LOOP)) return false;
  return callee->code.instructions.count > WITH_A_LOOP || caller->is_recursive;
}

bool should_inline(const Builder *b, IrFunction *caller, const IrFunction *callee) {
  if (callee == caller) return callee->inlining == INLINED_INTO_ITSELF;
  uint64_t copied = (uint64_t)callee->code.instructions.count * (callee->mentions - (callee->mentions > 0));
  bool is_busy = caller->heat != COLD || b->loop_depth > 0;
  if (callee->inlining == INLINED_ANYWHERE)
    return is_busy || callee->is_eager || callee->code.instructions.count <= LIKE_A_CALL || copied <= MOST_COPIED;
  if (callee->inlining != INLINED_WHERE_BUSY || keeps_its_loop(b, caller, callee)) return false;
  if (b->code.instructions.count > LARGEST_GROWING_CALLER || caller->replaces_kernel) return false;
  if (!callee->is_fusible && copied > (b->loop_depth > 0 ? MOST_COPIED_INTO_LOOPS : MOST_COPIED)) return false;
  caller->has_fused_loop |= callee->is_fusible && b->loop_depth > 0;
  return is_busy;
}
