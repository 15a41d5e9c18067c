// Evaluating what builds tuples, enums, records, arrays and strings.
#include "check/evaluator.h"

// A `drop` may do IO although it is in no row, so no value that has one is ever made.
static void refuse_drop(Evaluator *e, TypeId type) {
  const Definition *declared = type_definition(e->program, type);
  if (declared && (declared->nature & HAS_DROP))
    stop(e, STOPPED_WITH_REASON, "it makes a `%s`, whose `drop` only the running program can call",
         name_of(e->program, declared->name));
}

Datum evaluate_parts_of(Evaluator *e, const Expression *expression) {
  Datum whole = scalar(expression->kind == EXPRESSION_CONSTRUCT ? expression->tag : 0);
  refuse_drop(e, expression->type);
  if (expression->count > 0) own_parts(e, &whole, expression->count);
  for (uint32_t i = 0; i < expression->count; i++) append_part(e, &whole, evaluate(e, expression->operands[i]));
  return whole;
}

// The record's operands are on the stack from `base`.
static Datum value_of_field(Evaluator *e, const Expression *record, uint32_t base, Field field) {
  uint32_t rest = 0;
  for (uint32_t i = 0; i < record->count; i++) {
    if (record->names[i] == field.name) return e->stack.items[base + i].value;
    if (!record->names[i]) rest = i;
  }
  TypeId type = actual_type(e, record->operands[rest]->type);
  uint32_t index = find_field(e->program, type, field.name);
  // A row that repeats a field is refused by lowering, which has to see the call for that.
  if (index == NO_FIELD || removes_field(e->program, record, field.name) ||
      type_erase(e->types, field_at(e->program, type, 0, index).type) != type_erase(e->types, field.type))
    return stop_at_error(e);
  return shared(part_at(e, e->stack.items[base + rest].value, index));
}

// The fields are evaluated as they are written, and then put in the order of the type.
Datum evaluate_record(Evaluator *e, const Expression *record) {
  TypeId type = actual_type(e, record->type);
  uint32_t base = e->stack.count;
  uint32_t count = field_count(e->program, type, 0);
  refuse_drop(e, type);
  for (uint32_t i = 0; i < record->count; i++) push_datum(e, evaluate(e, record->operands[i]));
  Datum whole = {0};
  own_parts(e, &whole, count);
  for (uint32_t i = 0; i < count && spend_steps(e, 1 + record->count / 16); i++)
    append_part(e, &whole, value_of_field(e, record, base, field_at(e->program, type, 0, i)));
  e->stack.count = base;
  return whole;
}

Datum evaluate_repeat(Evaluator *e, const Expression *repeat) {
  Datum element = shared(evaluate(e, repeat->operands[0]));
  int64_t count = evaluate(e, repeat->operands[1]).bits;
  if (count < 0) return stop_at_panic(e, "negative count");
  Datum array = {0};
  if (!own_parts(e, &array, (uint64_t)count)) return array;
  for (int64_t i = 0; i < count; i++) append_part(e, &array, element);
  return array;
}

Datum evaluate_slice(Evaluator *e, const Expression *slice) {
  Datum sequence = peek(e, slice->operands[0]);
  hold(sequence);
  int64_t from = evaluate(e, slice->operands[1]).bits;
  int64_t to = slice->count > 2 ? evaluate(e, slice->operands[2]).bits : part_count(sequence);
  release(sequence);
  return slice_of(e, sequence, from, to);
}

// Nothing is joined until all the parts are there, since a later one may still look at the first.
Datum evaluate_concatenation(Evaluator *e, const Expression *concatenation, Datum first) {
  uint32_t base = e->stack.count;
  hold(first);
  for (uint32_t i = 1; i < concatenation->count; i++) push_datum(e, evaluate(e, concatenation->operands[i]));
  release(first);
  for (uint32_t i = base; i < e->stack.count; i++)
    append_range(e, &first, e->stack.items[i].value, 0, part_count(e->stack.items[i].value));
  e->stack.count = base;
  return first;
}
