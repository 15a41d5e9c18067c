// Moves the loads of a cell's fields up beside the first one that loads a reference. The cell is then done with before
// any field is used, so in `State { items: s.items ++ [x], ..s }` nothing else holds the array, and it grows in place.
#include "ir/passes.h"

typedef struct {
  uint32_t arm;  // which stretch of code the first load is in
  uint32_t last; // the position of the latest load that follows it
} Anchor;

typedef struct Hoister {
  Vector(Anchor) anchors; // by cell
  Indices follower;       // by position: the load that has been moved to just after it
  Indices open_arms;
  Vector(Instruction) original;
} Hoister;

enum { MOVED = UINT8_MAX };

static void follow_regions(Arena *arena, Indices *open_arms, IrOperation operation, uint32_t position) {
  if (operation == IR_ELSE || operation == IR_END) open_arms->count--;
  if (operation != IR_END) vector_push(arena, open_arms, position);
}

// A cell that is held does not change, unless its variable is assigned. True if there is anything to move.
static bool find_followers(Arena *arena, Hoister *hoister, const IrCode *code) {
  bool has_any = false;
  for (uint32_t position = 1; position <= code->instructions.count; position++) {
    const Instruction *instruction = &code->instructions.items[position - 1];
    if (instruction->operation <= IR_END) follow_regions(arena, &hoister->open_arms, instruction->operation, position);
    if (instruction->operation == IR_MOVE) hoister->anchors.items[instruction->result].last = 0;
    if (instruction->operation != IR_LOAD || instruction->operand_count > 1) continue;
    Value cell = operands_of(code, instruction)[0];
    Anchor *anchor = &hoister->anchors.items[cell];
    if (anchor->last > 0 && anchor->arm == vector_last(&hoister->open_arms)) {
      has_any |= anchor->last + 1 < position;
      anchor->last = hoister->follower.items[anchor->last] = position;
    } else if (is_counted(value_info(code, cell)->type) && is_counted(value_info(code, instruction->result)->type)) {
      *anchor = (Anchor){vector_last(&hoister->open_arms), position};
    }
  }
  return has_any;
}

void hoist_loads(Pipeline *pipeline, IrCode *code) {
  Arena *arena = pipeline->module->arena;
  if (!pipeline->hoister) pipeline->hoister = arena_new(arena, Hoister);
  Hoister *hoister = pipeline->hoister;
  vector_reset(arena, &hoister->anchors, code->values.count);
  vector_reset(arena, &hoister->follower, code->instructions.count + 1);
  vector_reset(arena, &hoister->open_arms, 1);
  if (!find_followers(arena, hoister, code)) return;
  vector_assign(arena, &hoister->original, &code->instructions);
  uint32_t count = 0;
  for (uint32_t start = 1; start <= hoister->original.count; start++) {
    for (uint32_t position = start; position > 0; position = hoister->follower.items[position]) {
      Instruction *instruction = &hoister->original.items[position - 1];
      if (instruction->operation == MOVED) break;
      code->instructions.items[count++] = *instruction;
      instruction->operation = MOVED;
    }
  }
}
