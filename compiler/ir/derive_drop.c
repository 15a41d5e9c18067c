// Dropping a value: its own `drop` if it has one, then each field in order. Memory is not this file's concern: the
// counts see to that, as for any value.
//
// For a type that may hold a long chain, the function also takes the drops that are owed after it. The fields that
// follow a link join those, so the link is dropped by a tail call, and a long list needs no stack.
#include "ir/lower_effects.h"

// What is owed is a list of cells that start as frames do: with the rest of the list, and the code to run on them.
enum { OWED_REST, OWED_SLOT, OWED_VALUE };

static IrFunction *drop_function(Lowerer *l, JobKind kind, TypeId type) {
  IrFunction *function = known_derived(l, kind, type);
  if (function) return function;
  function = declare_derived(l, kind, type, "drop");
  if (kind == JOB_DROP) add_parameters(l, function, type, false);
  if (kind == JOB_DROP && type_kind(l->types, type) == TYPE_ARRAY)
    add_parameter(l, function, IR_INT);
  else if (kind == JOB_OWED_DROP || layout_of(l, type)->may_be_long)
    add_parameter(l, function, IR_MAYBE_CELL);
  return function;
}

void drop_elements(Lowerer *l, TypeId array, uint32_t base, bool is_tail) {
  call_function(l, drop_function(l, JOB_DROP, array), base, is_tail);
}

void drop_top(Lowerer *l, TypeId type, uint32_t base, bool is_tail) {
  if (type_kind(l->types, type) == TYPE_ARRAY) {
    push(l, int_constant(l, 0));
    drop_elements(l, type, base, is_tail);
    return;
  }
  if (layout_of(l, type)->may_be_long) push(l, no_cell(l));
  call_function(l, drop_function(l, JOB_DROP, type), base, is_tail);
}

static Constructor owed_cell(Lowerer *l, TypeId type) {
  IrTypes types = {0};
  vector_push(l->arena, &types, IR_MAYBE_CELL);
  vector_push(l->arena, &types, IR_MAYBE_CELL);
  add_results(l, &types, type);
  return cell_for(l, &types);
}

// The field is of the value that starts the stack.
static Value owe_field(Lowerer *l, Layout *layout, uint32_t tag, uint32_t field, Value owed) {
  TypeId type = erased_field_at(l->program, layout->type, tag, field).type;
  if (!needs_drop(l, type)) return owed;
  Constructor cell = owed_cell(l, type);
  push(l, owed);
  push(l, slot_as_immediate(l, drop_function(l, JOB_OWED_DROP, type)));
  push_field(l, layout, 0, tag, field);
  make_cell(l, &cell);
  return pop(l);
}

static void call_owed(Lowerer *l, IrOperation call, Value owed) {
  ir_if(l->b, ir_not(l->b, is_immediate(l, owed)));
  ir_call(l->b, call, 0, (Value[]){owed, slot_in(l, owed)}, 2, NULL, 0);
  ir_end(l->b);
}

static void drop_owed(Lowerer *l, Value owed) {
  if (owed != NO_VALUE) call_owed(l, IR_TAIL_CALL_SLOT, owed);
  ir_return(l->b, NULL, 0);
}

// The list was made by code that catches, so a second panic comes back here, to end the program.
void drop_owed_now(Lowerer *l, Value owed) {
  call_owed(l, IR_CALL_SLOT, owed);
  ir_if(l->b, read_control(l, CONTROL_STATUS, IR_WORD));
  call_kernel(l, KERNEL_REPORT_FAULT, NULL);
  ir_unreachable(l->b);
  ir_end(l->b);
}

// Ends the function: drops the value from `base` up, and then what is owed.
static void drop_last(Lowerer *l, TypeId type, uint32_t base, Value owed) {
  if (layout_of(l, type)->may_be_long) {
    push(l, owed);
    call_function(l, drop_function(l, JOB_DROP, type), base, true);
    return;
  }
  drop_top(l, type, base, owed == NO_VALUE);
  drop_owed(l, owed);
}

static void drop_fields(Lowerer *l, Layout *layout, uint32_t tag) {
  Value owed = layout->may_be_long ? l->job.function->parameters.count : NO_VALUE;
  uint32_t end = field_count(l->program, layout->type, tag);
  while (end > 0 && !needs_drop(l, erased_field_at(l->program, layout->type, tag, end - 1).type)) end--;
  for (uint32_t i = 0; i < end; i++) {
    TypeId type = erased_field_at(l->program, layout->type, tag, i).type;
    uint32_t base = height(l);
    if (!needs_drop(l, type)) continue;
    while (layout_of(l, type)->may_be_long && i + 1 < end) owed = owe_field(l, layout, tag, --end, owed);
    push_field(l, layout, 0, tag, i);
    if (i + 1 == end) {
      drop_last(l, type, base, owed);
      return;
    }
    push_leftover(l, (Leftover){LEFT_FIELDS, {.type = layout->type}, .tag = tag, .field = i + 1});
    drop_top(l, type, base, false);
    l->leftovers.count--;
  }
  drop_owed(l, owed);
}

static void build_array_drop(Lowerer *l) {
  enum { ARRAY = 1, FIRST };
  TypeId type = l->job.type;
  Value index = open_walk(l, type, ARRAY, FIRST);
  uint32_t rest = height(l);
  push(l, ARRAY);
  push(l, ir_unchecked(l->b, IR_ADD, index, int_constant(l, 1)));
  push_leftover(l, (Leftover){LEFT_ELEMENTS, .part = {.type = type, .value = rest}});
  push_copies(l, 0, rest);
  drop_top(l, type_argument(l->types, type, 0), rest + 2, false);
  close_walk(l, index);
  ir_return(l->b, NULL, 0);
}

// The program's own `drop` gives the value back, changed, even if it panics.
static void call_own_drop(Lowerer *l, TypeId type) {
  const Definition *declared = type_definition(l->program, type);
  if (!declared || !(declared->nature & HAS_DROP)) return;
  Instance method = library_method(l->program, "Drop", type);
  if (!find_method(l->program, method).definition) return;
  push_leftover(l, (Leftover){LEFT_FIELDS, {.type = type}, .tag = EVERY_TAG});
  call_instance(l, method, 0, int_constant(l, 0), false);
  l->leftovers.count--;
}

void build_drop(Lowerer *l) {
  TypeId type = l->job.type;
  Layout *layout = layout_of(l, type);
  if (type_kind(l->types, type) == TYPE_ARRAY) {
    build_array_drop(l);
    return;
  }
  push_run(l, 1, layout->count);
  if (layout->may_be_long) push_leftover(l, (Leftover){LEFT_OWED, .owed = l->job.function->parameters.count});
  call_own_drop(l, type);
  for_each_constructor(l, layout, 0, drop_fields);
}

void build_owed_drop(Lowerer *l) {
  Constructor cell = owed_cell(l, l->job.type);
  push_loads(l, IR_LOAD, 1, NO_VALUE, &cell.storage);
  push_leftover(l, (Leftover){LEFT_OWED, .owed = *stack_at(l, OWED_REST)});
  drop_last(l, l->job.type, OWED_VALUE, *stack_at(l, OWED_REST));
}
