// Constants and globals. One that is plain arithmetic is a function, which the inliner folds to its value. Any other
// lives in static memory, behind a flag that says whether it has been computed yet.
#include "ir/lower.h"

enum { FLAG_OFFSET = 0 };

static Global global_for(Lowerer *l, Definition *constant) {
  uint32_t *index = map_slot(l->arena, &l->global_indices, constant->id);
  if (*index > 0) return l->globals.items[*index - 1];
  Global global = {constant, l->module->data.count,
                   declare_function(l, name_of(l->program, constant->name), definition_span(constant))};
  vector_push(l->arena, &l->globals, global);
  *index = l->globals.count;
  vector_push(l->arena, &l->module->data,
              (IrData){.size = CELL_ELEMENTS_OFFSET + stored_alone(l, layout_of(l, constant->type))->storage.size});
  global.initialiser->catches = l->control.has_try;
  queue_job(l,
            (Job){.kind = JOB_INITIALISER,
                  .function = global.initialiser,
                  .instance = {.definition = constant},
                  .context = {.catches = l->control.has_try}},
            0, NO_TYPE);
  return global;
}

static Place place_of(Lowerer *l, Global global) {
  return (Place){.cell = ir_value(l->b, IR_WORD, VALUE_DATA, global.data),
                 .storage = stored_alone(l, layout_of(l, global.constant->type))->storage};
}

static Value is_computed(Lowerer *l, const Place *place) {
  return ir_compute(l->b, IR_LOAD, FLAG_OFFSET, IR_BYTE, &place->cell, 1);
}

Place open_global(Lowerer *l, Definition *constant) {
  Global global = global_for(l, constant);
  Place place = place_of(l, global);
  ir_if(l->b, is_computed(l, &place));
  ir_else(l->b);
  call_function(l, global.initialiser, height(l), false);
  ir_end(l->b);
  return place;
}

static const Expression *initial_value(const Definition *constant) {
  return constant->literal ? constant->literal : constant->code.body;
}

bool is_scalar_constant(const Definition *constant) {
  return !constant->is_mutable && initial_value(constant)->kind == EXPRESSION_SCALAR;
}

static void push_table(Lowerer *l, const Definition *constant) {
  uint32_t data = map_get(&l->tables, constant->id);
  if (data > 0) {
    push(l, ir_value(l->b, IR_CELL, VALUE_DATA, data - 1));
    return;
  }
  lower_array(l, initial_value(constant));
  *map_slot(l->arena, &l->tables, constant->id) = l->module->data.count;
}

static bool is_table(Lowerer *l, const Definition *constant) {
  const Expression *value = initial_value(constant);
  return !constant->is_mutable && value->kind == EXPRESSION_ARRAY &&
         (map_get(&l->tables, constant->id) > 0 ||
          is_static_array(l, concrete(l, value->type), value->operands, value->count));
}

void lower_global(Lowerer *l, const Expression *mention) {
  Definition *constant = mention->instance.definition;
  const Expression *value = initial_value(constant);
  if (is_scalar_constant(constant) || (!constant->is_mutable && value->kind == EXPRESSION_STRING)) {
    lower(l, value);
  } else if (is_table(l, constant)) {
    push_table(l, constant);
  } else if (constant->is_arithmetic) {
    call_instance(l, mention->instance, height(l), NO_VALUE, false);
  } else {
    Place place = open_global(l, constant);
    push_loads(l, IR_LOAD, place.cell, NO_VALUE, &place.storage);
  }
}

void build_initialiser(Lowerer *l) {
  Definition *constant = l->job.instance.definition;
  l->code = &constant->code;
  lower(l, initial_value(constant));
  Place place = place_of(l, global_for(l, constant));
  fill_place(l, &place);
  ir_store(l->b, place.cell, FLAG_OFFSET, ir_constant(l->b, IR_BYTE, true));
  ir_return(l->b, NULL, 0);
}

// Only a debug build does this, so that what globals hold is not taken for a leak.
void release_globals(Lowerer *l) {
  vector_for (global, &l->globals) {
    Place place = place_of(l, *global);
    ir_if(l->b, is_computed(l, &place));
    take_place(l, &place);
    l->stack.count -= place.storage.count;
    ir_end(l->b);
  }
}
