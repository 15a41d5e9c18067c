// Changing an array in a variable is `t = unshare v`, some stores into `t`, and `v = move t`. Once references have been
// counted, `t` can be `v` itself. The variable is then never assigned, so what is known of it survives a loop.
#include "ir/passes.h"

enum { FURTHEST_LOOK = 32 };

// The last use of the result, if that moves it back and the variable is left alone until then.
static Instruction *move_back(IrCode *code, Instruction *unsharing, Range result) {
  Value variable = operands_of(code, unsharing)[0];
  Instruction *last = &code->instructions.items[result.end - 1];
  if (last->operation != IR_MOVE || last->result != variable || last - unsharing > FURTHEST_LOOK) return NULL;
  for (const Instruction *next = unsharing + 1; next < last; next++) {
    if (next->operation <= IR_JUMP || next->result == variable || count_uses(code, next, variable) > 0) return NULL;
  }
  return last;
}

void unshare_in_place(Pipeline *pipeline, IrCode *code) {
  if (!has_operation(code, IR_UNSHARE) && !has_operation(code, IR_RESERVE)) return;
  find_ranges(&pipeline->ranges, code);
  vector_for (unsharing, &code->instructions) {
    if (unsharing->operation != IR_UNSHARE && unsharing->operation != IR_RESERVE) continue;
    const Instruction *move = move_back(code, unsharing, pipeline->ranges.of_value.items[unsharing->result]);
    for (const Instruction *next = unsharing + 1; move && next <= move; next++) {
      for (Value *operand = operands_of(code, next); operand < operands_of(code, next) + next->operand_count;
           operand++) {
        if (*operand == unsharing->result) *operand = move->result;
      }
    }
    if (move) unsharing->result = move->result;
  }
}
