// Where values are kept. A local is reused once its value's range is over, since an engine clears every local on entry
// and a small frame allows deeper recursion. A value that the next instruction alone uses stays on the operand stack.
#include "wasm/emitter.h"

static Indices *free_list(Emitter *e, Value value) {
  IrType type = type_of(e, value);
  return &e->free_locals[type == IR_INT ? 1 : type == IR_FLOAT ? 2 : 0];
}

static void settle(Emitter *e, Value value, uint32_t local) {
  uint32_t *ending = &e->ending_at.items[e->ranges.of_value.items[value].end];
  e->homes.items[value] = (Home){local + 1, *ending};
  *ending = value;
}

void start_locals(Emitter *e) {
  find_ranges(&e->ranges, e->code);
  vector_reset(e->arena, &e->homes, e->code->values.count);
  vector_reset(e->arena, &e->ending_at, e->code->instructions.count + 1);
  for (uint32_t i = 0; i < LOCAL_CLASSES; i++) e->free_locals[i].count = 0;
  e->local_types.count = 0;
  e->last_set = NO_VALUE;
  for (Value parameter = 1; parameter <= e->function->parameters.count; parameter++)
    settle(e, parameter, parameter - 1);
}

void free_locals_after(Emitter *e, uint32_t position) {
  for (Value value = e->ending_at.items[position]; value != NO_VALUE; value = e->homes.items[value].next_to_end) {
    vector_push(e->arena, free_list(e, value), e->homes.items[value].index - 1);
  }
}

static uint32_t local_of(Emitter *e, Value value) {
  if (e->homes.items[value].index > 0) return e->homes.items[value].index - 1;
  Indices *free = free_list(e, value);
  uint32_t local = free->count > 0 ? vector_pop(free) : e->function->parameters.count + e->local_types.count;
  if (local == e->function->parameters.count + e->local_types.count)
    buffer_byte(&e->local_types, wasm_type(type_of(e, value)));
  settle(e, value, local);
  return local;
}

static void emit_constant(Emitter *e, const ValueInfo *info) {
  if (info->type == IR_INT) {
    emit_i64(e, info->bits);
  } else if (info->type == IR_FLOAT) {
    emit_f64(e, info->bits);
  } else {
    emit_i32(e, (int32_t)info->bits);
  }
}

static bool was_just_set(const Emitter *e, Value value) {
  return value == e->last_set && e->out.count == e->last_set_end;
}

void emit_get(Emitter *e, Value value) {
  const ValueInfo *info = value_info(e->code, value);
  if (was_just_set(e, value)) {
    e->out.items[e->last_set_start] = WASM_LOCAL_TEE;
    e->last_set = NO_VALUE;
  } else if (info->kind <= VALUE_VARIABLE) {
    emit_with(e, WASM_LOCAL_GET, local_of(e, value));
  } else if (info->kind == VALUE_CONSTANT) {
    emit_constant(e, info);
  } else {
    uint32_t index = (uint32_t)info->bits;
    LinkSymbol target = info->kind == VALUE_DATA ? data_symbol(e, index) : function_symbol(e, index);
    emit(e, WASM_I32_CONST);
    relocate(e, info->kind == VALUE_DATA ? RELOCATION_ADDRESS : RELOCATION_TABLE_SLOT, target);
  }
}

void emit_only_get(Emitter *e, Value value) {
  if (!was_just_set(e, value) || e->ranges.of_value.items[value].uses > 1 ||
      value_info(e->code, value)->kind == VALUE_VARIABLE) {
    emit_get(e, value);
    return;
  }
  e->out.count = e->last_set_start;
  for (uint32_t i = e->relocations.count; i-- > 0 && e->relocations.items[i].offset > e->out.count;)
    e->relocations.items[i].offset = e->out.count;
  e->last_set = NO_VALUE;
}

void emit_set(Emitter *e, Value value) {
  e->last_set = value;
  e->last_set_start = e->out.count;
  emit_with(e, WASM_LOCAL_SET, local_of(e, value));
  e->last_set_end = e->out.count;
}

void emit_tee(Emitter *e, Value value) { emit_with(e, WASM_LOCAL_TEE, local_of(e, value)); }
