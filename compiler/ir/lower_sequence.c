// Arrays and strings: literals, elements, slices and concatenation.
#include "ir/lower.h"

// So many parts of a concatenation are evaluated before any is joined, and so many elements are appended one by one.
enum { MOST_PENDING_PARTS = 16, MOST_APPENDED_ELEMENTS = 4 };

static void set_length(Lowerer *l, Value array, Value length) {
  ir_append(l->b, IR_SET_LENGTH, 0, (Value[]){array, length}, 2, NO_VALUE, 0);
}

static bool is_literal(const Expression *expression) {
  if (expression->kind == EXPRESSION_GLOBAL) return is_scalar_constant(expression->instance.definition);
  if (expression->kind == EXPRESSION_UNARY) {
    const Expression *number = expression->operands[0];
    return number->kind == EXPRESSION_SCALAR &&
           (number->type == FLOAT_TYPE || (number->type == INT_TYPE && number->bits != INT64_MIN));
  }
  bool is = expression->kind == EXPRESSION_SCALAR || expression->kind == EXPRESSION_CONSTRUCT;
  for (uint32_t i = 0; is && expression->kind == EXPRESSION_CONSTRUCT && i < expression->count; i++)
    is = is_literal(expression->operands[i]);
  return is;
}

bool is_static_array(Lowerer *l, TypeId type, Expression *const *elements, uint32_t count) {
  bool is = count > 0 && element_of(l, type)->storage.references == 0 && !needs_drop(l, type);
  for (uint32_t i = 0; is && i < count; i++) is = is_literal(elements[i]);
  return is;
}

// An element may leave early, as `f()?` does, so the length never counts references that are not there yet.
static Value make_array(Lowerer *l, TypeId type, Expression *const *elements, uint32_t count) {
  const Constructor *element = element_of(l, type);
  if (is_static_array(l, type, elements, count)) {
    for (uint32_t i = 0; i < count; i++) lower(l, elements[i]);
    return static_array(l, element, count);
  }
  Value array = NO_VALUE;
  for (uint32_t i = 0; i < count; i++) {
    lower(l, elements[i]);
    if (i == 0) {
      Value header = word_constant(l, element->header);
      array = call_kernel(l, KERNEL_SEQUENCE_NEW, (Value[]){header, word_constant(l, count)});
    }
    // Two resumptions may share what there is so far.
    if (i > 0 && l->job.context.power == POWER_SUSPENDS) {
      array = append_element(l, type, array);
      continue;
    }
    store_top(l, array, i > 0 ? word_constant(l, (int64_t)i * element->storage.size) : NO_VALUE, &element->storage);
    if (element->storage.references > 0 || i + 1 == count || l->job.context.power == POWER_SUSPENDS)
      set_length(l, array, int_constant(l, i + 1));
  }
  return array;
}

void lower_array(Lowerer *l, const Expression *expression) {
  TypeId type = concrete(l, expression->type);
  push(l, expression->count == 0 ? empty_array(l, type) : make_array(l, type, expression->operands, expression->count));
}

void lower_repeat(Lowerer *l, const Expression *expression) {
  Value one = make_array(l, concrete(l, expression->type), expression->operands, 1);
  Value count = lower_scalar(l, expression->operands[1]);
  push(l, call_kernel(l, KERNEL_REPEAT, (Value[]){one, count, site_of(l, expression)}));
}

void lower_slice(Lowerer *l, const Expression *expression) {
  Value sequence = lower_scalar(l, expression->operands[0]);
  Value from = lower_scalar(l, expression->operands[1]);
  Value to = expression->count > 2 ? lower_scalar(l, expression->operands[2]) : length_of(l, sequence);
  push(l, call_kernel(l, KERNEL_SLICE, (Value[]){sequence, from, to, site_of(l, expression)}));
}

enum { FIRST_LONG_CHARACTER = 0x80 };

static Value long_character_width(Lowerer *l, Value character) {
  enum { FIRST_OF_THREE_BYTES = 0x800, FIRST_OF_FOUR_BYTES = 0x10000 };
  Value has_third = ir_compare(l->b, IS_AT_LEAST, character, word_constant(l, FIRST_OF_THREE_BYTES));
  Value has_fourth = ir_compare(l->b, IS_AT_LEAST, character, word_constant(l, FIRST_OF_FOUR_BYTES));
  return ir_add_word(l->b, ir_primitive(l->b, PRIMITIVE_I32_ADD, has_third, has_fourth), 2);
}

// Most characters are one byte, and need no call. As the width comes from the same branch, a loop need not wait for one
// byte to know where the next is.
static void push_character(Lowerer *l, const Value *operands, Value offset, Value width) {
  Value byte = ir_compute(l->b, IR_LOAD, CELL_ELEMENTS_OFFSET, IR_BYTE, (Value[]){operands[0], offset}, 2);
  Value character = ir_variable(l->b, IR_WORD, byte);
  ir_if_compared(l->b, IS_AT_LEAST, byte, word_constant(l, FIRST_LONG_CHARACTER));
  Value decoded = call_kernel(l, KERNEL_DECODE, operands);
  ir_move(l->b, character, decoded);
  if (width != NO_VALUE) ir_move(l->b, width, long_character_width(l, decoded));
  ir_end(l->b);
  push(l, ir_snapshot(l->b, character));
}

Value push_next_character(Lowerer *l, Value string, Value position, Value site) {
  Value width = ir_variable(l->b, IR_WORD, word_constant(l, 1));
  push_character(l, (Value[]){string, position, site}, ir_byte_offset(l->b, position, 1), width);
  return ir_widen(l->b, width);
}

void push_element(Lowerer *l, TypeId sequence_type, Value sequence, Value index, Value site) {
  Value operands[] = {sequence, index, site};
  if (sequence_type == STRING_TYPE) {
    push_character(l, operands, checked_index(l, 1, operands), NO_VALUE);
    return;
  }
  const Storage *element = &element_of(l, sequence_type)->storage;
  push_loads(l, IR_LOAD, sequence, checked_index(l, element->size, operands), element);
}

void push_unchecked_element(Lowerer *l, TypeId array_type, Value array, Value index) {
  const Storage *element = &element_of(l, array_type)->storage;
  push_loads(l, IR_LOAD, array, ir_byte_offset(l->b, index, element->size), element);
}

Value open_walk(Lowerer *l, TypeId array_type, Value array, Value first) {
  Value index = ir_variable(l->b, IR_INT, first);
  IrLabel done = ir_block(l->b);
  ir_loop(l->b);
  ir_jump_if(l->b, ir_compare(l->b, IS_AT_LEAST, index, length_of(l, array)), done);
  push_unchecked_element(l, array_type, array, index);
  return index;
}

void close_walk(Lowerer *l, Value index) {
  ir_move(l->b, index, ir_primitive(l->b, PRIMITIVE_I64_ADD, index, int_constant(l, 1)));
  ir_repeat(l->b, vector_last(&l->b->regions).label);
}

// The array is unique, and has room. Takes the element from the top of the stack.
static void put_last(Lowerer *l, TypeId array_type, Value array, Value length) {
  const Storage *element = &element_of(l, array_type)->storage;
  store_top(l, array, ir_byte_offset(l->b, length, element->size), element);
  set_length(l, array, ir_unchecked(l->b, IR_ADD, length, int_constant(l, 1)));
}

Value append_element(Lowerer *l, TypeId array_type, Value array) {
  Value length = length_of(l, array);
  array = ir_compute(l->b, IR_RESERVE, 0, IR_CELL, (Value[]){array, length}, 2);
  put_last(l, array_type, array, length);
  return array;
}

// Two resumptions may share what there is so far.
Value append_within_room(Lowerer *l, TypeId array_type, Value array, Value length) {
  if (l->job.context.power == POWER_SUSPENDS) return append_element(l, array_type, array);
  put_last(l, array_type, array, length);
  return array;
}

// Text is often built a character at a time, and most take one byte.
Value append_character(Lowerer *l, Value text, Value character) {
  Builder *b = l->b;
  if (!l->module->optimises || b->loop_depth == 0 || is_static(&b->code, text))
    return call_kernel(l, KERNEL_APPEND_CHAR, (Value[]){text, character});
  Value result = ir_value(b, IR_CELL, VALUE_VARIABLE, 0);
  ir_if_compared(b, IS_AT_LEAST, character, word_constant(l, FIRST_LONG_CHARACTER));
  ir_move(b, result, call_kernel(l, KERNEL_APPEND_CHAR, (Value[]){text, character}));
  ir_else(b);
  Value length = length_of(l, text);
  Value longer = ir_compute(b, IR_RESERVE, 0, IR_CELL, (Value[]){text, length}, 2);
  Value byte = ir_primitive(b, PRIMITIVE_I32_EXTEND8_S, character, NO_VALUE);
  Value offset = ir_byte_offset(b, length, 1);
  ir_append(b, IR_STORE, CELL_ELEMENTS_OFFSET, (Value[]){longer, offset, byte}, 3, NO_VALUE, 0);
  set_length(l, longer, ir_unchecked(b, IR_ADD, length, int_constant(l, 1)));
  ir_move(b, result, longer);
  ir_end(b);
  return ir_snapshot(b, result);
}

// Pushes the last element of an array that has one.
Value remove_last_element(Lowerer *l, TypeId array_type, Value array) {
  const Storage *element = &element_of(l, array_type)->storage;
  array = ir_unshare(l->b, array);
  Value length = ir_unchecked(l->b, IR_SUBTRACT, length_of(l, array), int_constant(l, 1));
  push_loads(l, IR_TAKE, array, ir_byte_offset(l->b, length, element->size), element);
  ir_append(l->b, IR_SET_LENGTH, KNOWN, (Value[]){array, length}, 2, NO_VALUE, 0);
  return array;
}

static bool shows_scalar(Lowerer *l, const Expression *part) {
  if (part->kind != EXPRESSION_CALL || !part->instance.definition->module->is_library || part->count != 1) return false;
  const char *name = name_of(l->program, part->instance.definition->name);
  return concrete(l, part->operands[0]->type) < STRING_TYPE &&
         (strcmp(name, "show") == 0 || strcmp(name, "int_to_string") == 0);
}

// A short array literal or a shown scalar or string is added to what stands before it, without being built on its own.
// Showing anything else may run the program's code and panic, so it cannot wait for the parts after it.
static bool is_appended_in_pieces(Lowerer *l, const Expression *concatenation, uint32_t index) {
  const Expression *part = concatenation->operands[index];
  if (note_of(l, part)) return false;
  if (part->kind == EXPRESSION_SHOW) return concrete(l, part->operands[0]->type) <= UNIT_TYPE;
  return shows_scalar(l, part) ||
         (index > 0 && part->kind == EXPRESSION_ARRAY && part->count <= MOST_APPENDED_ELEMENTS);
}

// Gives the sequence with the part added. The part's values are on the stack from `*next`.
static Value join_part(Lowerer *l, const Expression *concatenation, uint32_t index, Value joined, uint32_t *next) {
  const Expression *part = concatenation->operands[index];
  if (!is_appended_in_pieces(l, concatenation, index)) {
    Value whole = *stack_at(l, (*next)++);
    return joined == NO_VALUE
               ? whole
               : call_kernel(l, concrete(l, part->type) == STRING_TYPE ? KERNEL_STRING_CONCAT : KERNEL_CONCAT,
                             (Value[]){joined, whole});
  }
  for (uint32_t i = 0; i < part->count; i++) {
    TypeId type = concrete(l, part->operands[i]->type);
    uint32_t count = layout_of(l, type)->count;
    if (part->kind != EXPRESSION_ARRAY) {
      joined = joined == NO_VALUE ? show_value(l, type, *next) : append_shown(l, joined, type, *next, false);
    } else {
      push_copies(l, *next, count);
      joined = append_element(l, concrete(l, part->type), joined);
    }
    *next += count;
  }
  return joined;
}

// From `base`, the stack holds what the parts before `first` have come to, if there are any, and then these parts.
static void join_range(Lowerer *l, const Expression *concatenation, uint32_t first, uint32_t end, uint32_t base) {
  uint32_t next = base;
  Value joined = first > 0 ? *stack_at(l, next++) : NO_VALUE;
  for (uint32_t i = first; i < end; i++) joined = join_part(l, concatenation, i, joined, &next);
  l->stack.count = base;
  push(l, joined);
}

// Evaluating the parts first lets `xs = xs ++ [a] ++ [len(xs)]` be done with `xs` before it grows. Gives the index of
// the first part that is still to be joined.
uint32_t push_parts(Lowerer *l, const Expression *concatenation) {
  uint32_t base = height(l);
  uint32_t first = 0;
  for (uint32_t i = 0; i < concatenation->count; i++) {
    if (i - first == MOST_PENDING_PARTS) {
      join_range(l, concatenation, first, i, base);
      first = i;
    }
    const Expression *part = concatenation->operands[i];
    if (!is_appended_in_pieces(l, concatenation, i)) {
      lower(l, part);
      continue;
    }
    for (uint32_t j = 0; j < part->count; j++) lower(l, part->operands[j]);
  }
  return first;
}

void join_parts(Lowerer *l, const Expression *concatenation, uint32_t first_part, uint32_t base) {
  join_range(l, concatenation, first_part, concatenation->count, base);
}
