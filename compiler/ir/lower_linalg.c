// Small vectors and matrices. The library's code reads the dimensions from the values, but where a type gives them as
// numbers, constants are passed in their place, and unroll.c does the rest.
#include "ir/lower.h"

// As in std/linalg.affine: a value is its two dimensions, its slots, and an array that only a large one uses.
enum { LARGEST_SMALL_SIZE = 4, FIRST_SLOT = 2 };

typedef struct {
  int64_t rows, columns;
} Dimensions;

// The type has to be as the checker left it, with its sizes.
static bool is_small(const Lowerer *l, TypeId id, Dimensions *dimensions) {
  if (!is_linalg_type(l->program, id)) return false;
  const Type *type = type_at(l->types, id);
  dimensions->columns = 1;
  return is_number(l->types, type->arguments[0], &dimensions->rows) &&
         (type->count == 1 || is_number(l->types, type->arguments[1], &dimensions->columns)) &&
         dimensions->rows <= LARGEST_SMALL_SIZE && dimensions->columns <= LARGEST_SMALL_SIZE;
}

// Beside those it may have only numbers and the like. A function, for one, could do anything.
static bool has_only_small_values(const Lowerer *l, const Expression *use) {
  Dimensions dimensions;
  bool has_any = false;
  for (uint32_t i = 0; i <= use->count; i++) {
    TypeId type = i < use->count ? use->operands[i]->type : use->type;
    if (is_small(l, type, &dimensions))
      has_any = true;
    else if (type > UNIT_TYPE)
      return false;
  }
  return has_any;
}

static Value no_elements(Lowerer *l) { return empty_array(l, type_around(l->types, TYPE_ARRAY, 0, FLOAT_TYPE)); }

// The scalars that are replaced go unread, so that a variable need not hold them, nor count its empty array.
void use_known_scalars(Lowerer *l, TypeId type, uint32_t value) {
  Dimensions dimensions;
  if (!is_small(l, type, &dimensions)) return;
  uint32_t last = value + layout_for(l, type)->count - 1;
  *stack_at(l, value) = int_constant(l, dimensions.rows);
  *stack_at(l, value + 1) = int_constant(l, dimensions.columns);
  for (uint32_t i = value + FIRST_SLOT + (uint32_t)(dimensions.rows * dimensions.columns); i < last; i++)
    *stack_at(l, i) = ir_constant(l->b, IR_FLOAT, 0);
  *stack_at(l, last) = no_elements(l);
}

// A function that only passes its arguments on. Calling it marks the call as one to unroll, which has to wait until
// the code behind it is lowered.
static const IrFunction *unrolled_twin(Lowerer *l, Instance instance) {
  const IrFunction *original = instance_function(l, instance, (Context){0});
  IrFunction *twin = known_function(l, JOB_TWIN, instance.definition->id, UNIT_TYPE);
  if (twin) return twin;
  twin = declare_function(l, original->name, original->span);
  twin->parameters = original->parameters;
  twin->results = original->results;
  twin->is_unrolled = true;
  queue_job(l, (Job){.kind = JOB_TWIN, .function = twin, .instance = instance}, instance.definition->id, UNIT_TYPE);
  return twin;
}

void build_twin(Lowerer *l) {
  push_run(l, 1, l->job.function->parameters.count);
  call_function(l, instance_function(l, l->job.instance, (Context){0}), 0, true);
}

// Nothing that it does can panic, so it needs no other form under a `try`.
bool call_unrolled(Lowerer *l, Instance written, const Expression *use, uint32_t base, bool is_tail) {
  if (!l->program->linalg || !has_only_small_values(l, use)) return false;
  Instance instance = is_trait_member(written.definition) ? find_method(l->program, written) : written;
  if (!instance.definition || instance.definition->module != l->program->linalg) return false;
  complete_definition(l->program, instance.definition);
  for (uint32_t i = 0, next = base; i < use->count; i++) {
    use_known_scalars(l, use->operands[i]->type, next);
    next += layout_for(l, use->operands[i]->type)->count;
  }
  push(l, site_of(l, use));
  call_function(l, unrolled_twin(l, instance), base, is_tail);
  return true;
}

Value compare_unrolled(Lowerer *l, const Expression *comparison, uint32_t base) {
  bool is_equality = comparison->operation == TOKEN_EQUAL_EQUAL;
  TypeId type = comparison->operands[0]->type;
  if (!is_linalg_type(l->program, type) || (!is_equality && comparison->operation != TOKEN_BANG_EQUAL) ||
      !call_unrolled(l, library_method(l->program, "Eq", concrete(l, type)), comparison, base, false))
    return NO_VALUE;
  return is_equality ? pop(l) : ir_not(l->b, pop(l));
}

// Whether it is written out down to its numbers, and ownership asks nothing of the arrays on the way.
static bool is_written_out(const Lowerer *l, const Expression *part) {
  if (part->type == FLOAT_TYPE) return true;
  bool is = part->kind == EXPRESSION_ARRAY && !note_of(l, part);
  for (uint32_t i = 0; is && i < part->count; i++) is = is_written_out(l, part->operands[i]);
  return is;
}

static void push_numbers(Lowerer *l, const Expression *part) {
  if (part->type == FLOAT_TYPE) {
    lower(l, part);
    return;
  }
  for (uint32_t i = 0; i < part->count; i++) push_numbers(l, part->operands[i]);
}

bool lower_small_literal(Lowerer *l, const Expression *call) {
  Dimensions dimensions;
  if (call->kind != EXPRESSION_CALL || call->instance.definition->module != l->program->linalg || call->count != 1 ||
      call->operands[0]->kind != EXPRESSION_ARRAY || note_of(l, call) || !is_small(l, call->type, &dimensions) ||
      !is_written_out(l, call->operands[0]))
    return false;
  uint32_t base = height(l);
  push(l, int_constant(l, dimensions.rows));
  push(l, int_constant(l, dimensions.columns));
  push_numbers(l, call->operands[0]);
  while (height(l) < base + layout_for(l, call->type)->count) push(l, NO_VALUE);
  use_known_scalars(l, call->type, base);
  return true;
}
