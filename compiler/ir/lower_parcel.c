// The values that an unwinding carries to a handler: an arm's arguments, the handler's result, or a jump's value. A
// `finally` on the way may abandon the unwinding, so a parcel that holds a `Drop` runs it if it is freed unopened.
#include "ir/lower_effects.h"

TypeId parcel_of(Lowerer *l, TypeId value) { return type_around(l->types, TYPE_TUPLE, 0, concrete(l, value)); }

TypeId parcel_of_arguments(Lowerer *l, const HandlerArm *arm) {
  Indices types = {0};
  vector_for (parameter, &arm->parameters) vector_push(l->arena, &types, concrete(l, (*parameter)->type));
  return type_intern(l->types, TYPE_TUPLE, 0, types.items, types.count);
}

static bool is_finalised(const Lowerer *l, TypeId parcel) { return l->control.has_try && needs_drop(l, parcel); }

static IrTypes scalars_in(Lowerer *l, TypeId parcel) {
  IrTypes types = {0};
  if (is_finalised(l, parcel)) vector_push(l->arena, &types, IR_WORD);
  for (uint32_t i = 0; i < type_at(l->types, parcel)->count; i++)
    add_results(l, &types, type_argument(l->types, parcel, i));
  return types;
}

static Value finaliser_of(Lowerer *l, TypeId parcel) {
  IrFunction *function = known_function(l, JOB_PARCEL_FINALISER, 0, parcel);
  if (!function) {
    function = declare_finaliser(l);
    queue_job(l, (Job){.kind = JOB_PARCEL_FINALISER, .function = function, .type = parcel}, 0, parcel);
  }
  return ir_value(l->b, IR_WORD, VALUE_FUNCTION, function->index);
}

void send_parcel(Lowerer *l, TypeId parcel) {
  IrTypes types = scalars_in(l, parcel);
  if (!is_finalised(l, parcel)) {
    send_payload(l, &types);
    return;
  }
  Constructor cell = finalised_cell_for(l, &types);
  uint32_t base = height(l) - (types.count - 1);
  push(l, finaliser_of(l, parcel));
  push_copies(l, base, types.count - 1);
  make_cell(l, &cell);
  write_control(l, CONTROL_PAYLOAD, pop(l));
  l->stack.count = base;
}

// An opened parcel gets the finaliser of an empty one. It can only come again from a `finally` that was resumed twice.
void receive_parcel(Lowerer *l, TypeId parcel) {
  IrTypes types = scalars_in(l, parcel);
  if (!is_finalised(l, parcel)) {
    receive_payload(l, &types);
    return;
  }
  Constructor cell = cell_for(l, &types);
  uint32_t base = height(l);
  Value payload = read_control(l, CONTROL_PAYLOAD, IR_CELL);
  Value opened = finaliser_of(l, UNIT_TYPE);
  ir_if_compared(l->b, IS_EQUAL, load_word(l, bare_address(l, payload), cell.storage.offsets[0]), opened);
  refuse_second_resume(l, site_at(l, l->job.function->span));
  ir_end(l->b);
  ir_store(l->b, bare_address(l, payload), cell.storage.offsets[0], opened);
  push_loads(l, IR_LOAD, payload, NO_VALUE, &cell.storage);
  ir_keep(l->b, payload);
  keep_top(l, base, types.count - 1);
}

void build_parcel_finaliser(Lowerer *l) {
  IrTypes types = scalars_in(l, l->job.type);
  Constructor cell = cell_for(l, &types);
  push_loads(l, IR_LOAD, 1, NO_VALUE, &cell.storage);
  for (uint32_t i = 0, next = 1; i < type_at(l->types, l->job.type)->count; i++) {
    TypeId type = type_argument(l->types, l->job.type, i);
    push_copies(l, next, layout_of(l, type)->count);
    next += layout_of(l, type)->count;
    if (needs_drop(l, type)) drop_top(l, type, types.count, false);
    l->stack.count = types.count;
  }
  ir_return(l->b, NULL, 0);
}
