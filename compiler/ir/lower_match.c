// Turns a decision tree into branches. An arm that only one decision chooses is lowered right there. One that several
// choose becomes a join point, and its locals become variables.
#include <stdlib.h>

#include "ir/lower.h"

// With this many cases, a table or a binary search beats testing each in turn.
enum { MANY_CASES = 4, MOST_TABLE_ENTRIES_PER_CASE = 4, LARGEST_TABLE = 50000 };

typedef struct {
  Lowerer *l;
  const Match *match;
  Destination destination;
  PathId place; // of the subject, if it is a resource
  bool is_let;  // the first arm is whatever follows the statement
  IrLabel done;
  IrLabel *arm_labels;
  uint32_t *loaded; // by subject: one more than where its values are on the stack
  Indices loaded_order;
} Matcher;

static bool is_join_point(const Matcher *matcher, uint32_t arm) {
  return matcher->match->arms.items[arm].choices > 1 || (matcher->is_let && arm == 0);
}

static void push_subject(Lowerer *l, const Subject *subject, TypeId parent_type, uint32_t parent) {
  if (subject->kind == SUBJECT_FIELD) {
    push_field(l, layout_of(l, parent_type), parent, subject->tag, subject->index);
    return;
  }
  Value array = *stack_at(l, parent);
  Value index = int_constant(l, subject->index);
  if (subject->kind == SUBJECT_FROM_END) index = ir_primitive(l->b, PRIMITIVE_I64_SUB, length_of(l, array), index);
  if (subject->kind != SUBJECT_REST) {
    push_unchecked_element(l, parent_type, array, index);
    return;
  }
  Value length = length_of(l, array);
  Value end = ir_primitive(l->b, PRIMITIVE_I64_SUB, length, int_constant(l, subject->tag));
  push(l, call_kernel(l, KERNEL_SLICE, (Value[]){array, index, end, int_constant(l, 0)}));
}

// Where a field of an open record is depends on what the other fields turn out to be.
static Subject concrete_subject(const Matcher *matcher, uint32_t id) {
  Lowerer *l = matcher->l;
  Subject subject = matcher->match->subjects.items[id];
  TypeId written = matcher->match->subjects.items[subject.parent].type;
  if (type_kind(l->types, written) == TYPE_OPEN_RECORD)
    subject.index =
        find_field(l->program, concrete(l, written), erased_field_at(l->program, written, 0, subject.index).name);
  return subject;
}

// Gives where the subject's values are on the stack, loading them if this path has not yet.
static uint32_t load_subject(Matcher *matcher, uint32_t id) {
  Lowerer *l = matcher->l;
  if (matcher->loaded[id] > 0) return matcher->loaded[id] - 1;
  Subject subject = concrete_subject(matcher, id);
  uint32_t parent = load_subject(matcher, subject.parent);
  matcher->loaded[id] = height(l) + 1;
  vector_push(l->arena, &matcher->loaded_order, id);
  push_subject(l, &subject, concrete(l, matcher->match->subjects.items[subject.parent].type), parent);
  return matcher->loaded[id] - 1;
}

// What was loaded inside a region is out of scope after it.
static void forget_subjects(Matcher *matcher, uint32_t kept, uint32_t stack_height) {
  while (matcher->loaded_order.count > kept) matcher->loaded[vector_pop(&matcher->loaded_order)] = 0;
  matcher->l->stack.count = stack_height;
}

static void apply_binding(Matcher *matcher, const Binding *binding, bool has_variables, IrLabel failure) {
  Lowerer *l = matcher->l;
  uint32_t value = load_subject(matcher, binding->subject);
  TypeId type = concrete(l, matcher->match->subjects.items[binding->subject].type);
  uint32_t count = layout_of(l, type)->count;
  if (binding->constant) {
    uint32_t base = height(l);
    push_copies(l, value, count);
    lower(l, binding->constant);
    ir_jump_if(l->b, compare_values(l, IS_UNEQUAL, type, base), failure);
  } else if (has_variables) {
    assign_local(l, binding->local, value);
  } else {
    bind_local(l, binding->local, value);
  }
}

static PathId path_of_subject(const Matcher *matcher, uint32_t id) {
  if (id == 0) return matcher->place;
  Subject subject = concrete_subject(matcher, id);
  return find_child(matcher->l->plan, path_of_subject(matcher, subject.parent), subject.tag, subject.index);
}

static void mark_bound_parts(const Matcher *matcher, const Decision *choice) {
  Lowerer *l = matcher->l;
  for (const Binding *binding = choice->bindings; binding && matcher->place != NO_PATH; binding = binding->next) {
    if (binding->local && binding->local->mode != MODE_REF &&
        (nature_of(l->program, concrete(l, binding->local->type)) & IS_RESOURCE))
      mark_moved(l, path_of_subject(matcher, binding->subject));
  }
}

static void settle_arm(Lowerer *l, const Arm *arm) {
  vector_for (local, &arm->locals) settle_local(l, *local);
}

static bool is_possible(Lowerer *l, const Arm *arm) {
  bool is = true;
  vector_for (equality, &arm->equalities)
    is &= may_be_equal(l->types, concrete(l, equality->left), concrete(l, equality->right));
  return is;
}

static void lower_arm_body(Matcher *matcher, const Arm *arm) {
  settle_arm(matcher->l, arm);
  lower_to(matcher->l, arm->body, matcher->destination);
  ir_jump(matcher->l->b, matcher->done);
}

static void lower_choice(Matcher *matcher, const Decision *choice) {
  Lowerer *l = matcher->l;
  const Arm *arm = &matcher->match->arms.items[choice->arm];
  uint32_t kept = matcher->loaded_order.count;
  uint32_t base = height(l);
  if (!is_possible(l, arm)) {
    ir_unreachable(l->b);
    return;
  }
  IrLabel failure = choice->may_fail ? ir_block(l->b) : 0;
  for (const Binding *binding = choice->bindings; binding; binding = binding->next) {
    apply_binding(matcher, binding, is_join_point(matcher, choice->arm), failure);
  }
  if (arm->guard) jump_if(l, arm->guard, false, failure);
  mark_bound_parts(matcher, choice);
  if (is_join_point(matcher, choice->arm)) {
    ir_jump(l->b, matcher->arm_labels[choice->arm]);
  } else {
    lower_arm_body(matcher, arm);
  }
  if (choice->may_fail) ir_end(l->b);
  forget_subjects(matcher, kept, base);
}

static void lower_decision(Matcher *matcher, const Decision *decision);

// The scalar that a switch looks at, and its type in the language.
typedef struct {
  Value value;
  TypeId type;
  bool is_truth; // it is 0 or 1
} Key;

static Value is_in_case(Lowerer *l, Key key, const Case *range) {
  Builder *b = l->b;
  IrType type = ir_type(b, key.value);
  if (key.type == STRING_TYPE)
    return call_kernel(l, KERNEL_STRING_EQUAL, (Value[]){key.value, string_constant(l, (Symbol)range->low)});
  if (key.is_truth) return range->low == 1 ? key.value : ir_not(b, key.value);
  if (range->low == range->high) return ir_compare(b, IS_EQUAL, key.value, ir_constant(b, type, range->low));
  Value wide = type == IR_INT ? key.value : ir_widen(b, key.value);
  Value distance = ir_primitive(b, PRIMITIVE_I64_SUB, wide, int_constant(l, range->low));
  return ir_primitive(b, PRIMITIVE_I64_LE_U, distance,
                      int_constant(l, (int64_t)((uint64_t)range->high - (uint64_t)range->low)));
}

static bool fits_table(const Case *cases, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    if (cases[i].low != cases[i].high) return false;
  }
  uint64_t span = (uint64_t)cases[count - 1].low - (uint64_t)cases[0].low;
  return span < (uint64_t)count * MOST_TABLE_ENTRIES_PER_CASE && span < LARGEST_TABLE;
}

static void lower_table(Matcher *matcher, Key key, const Case *cases, uint32_t count) {
  Lowerer *l = matcher->l;
  uint32_t base = height(l);
  push(l, key.value);
  for (uint32_t i = 0; i < count; i++) push(l, ir_constant(l->b, ir_type(l->b, key.value), cases[i].low));
  ir_open(l->b, IR_SWITCH, stack_at(l, base), count + 1);
  l->stack.count = base;
  for (uint32_t i = 0; i < count; i++) {
    lower_decision(matcher, cases[i].then);
    ir_else(l->b);
  }
  ir_end(l->b);
}

typedef struct {
  Text text;
  Case range;
} TextCase;

static int compare_texts(const void *a, const void *b) {
  Text left = ((const TextCase *)a)->text;
  Text right = ((const TextCase *)b)->text;
  if (left.length != right.length) return left.length < right.length ? -1 : 1;
  return memcmp(left.bytes, right.bytes, left.length);
}

// The order of symbols depends on what the compiler has seen before, and its output must not.
static const Case *in_order_of_text(Lowerer *l, const Case *cases, uint32_t count) {
  TextCase *texts = arena_array(l->arena, TextCase, count);
  Case *sorted = arena_array(l->arena, Case, count);
  for (uint32_t i = 0; i < count; i++)
    texts[i] = (TextCase){symbol_text(l->program->symbols, (Symbol)cases[i].low), cases[i]};
  qsort(texts, count, sizeof *texts, compare_texts);
  for (uint32_t i = 0; i < count; i++) sorted[i] = texts[i].range;
  return sorted;
}

// Control carries on after this only if no case fits.
static void lower_cases(Matcher *matcher, Key key, const Case *cases, uint32_t count) {
  Builder *b = matcher->l->b;
  if (key.type == STRING_TYPE) cases = in_order_of_text(matcher->l, cases, count);
  if (count < MANY_CASES || key.type == STRING_TYPE || key.type == FLOAT_TYPE) {
    for (uint32_t i = 0; i < count; i++) {
      ir_if(b, is_in_case(matcher->l, key, &cases[i]));
      lower_decision(matcher, cases[i].then);
      ir_end(b);
    }
  } else if (fits_table(cases, count)) {
    lower_table(matcher, key, cases, count);
  } else {
    ir_if_compared(b, IS_LESS, key.value, ir_constant(b, ir_type(b, key.value), cases[count / 2].low));
    lower_cases(matcher, key, cases, count / 2);
    ir_else(b);
    lower_cases(matcher, key, cases + count / 2, count - count / 2);
    ir_end(b);
  }
}

static Key key_of(Matcher *matcher, uint32_t subject) {
  Lowerer *l = matcher->l;
  TypeId type = concrete(l, matcher->match->subjects.items[subject].type);
  uint32_t value = load_subject(matcher, subject);
  if (type_kind(l->types, type) == TYPE_NAMED)
    return (Key){tag_of(l, layout_of(l, type), value), type, constructor_count(l->program, type) == 2};
  return (Key){type_kind(l->types, type) == TYPE_ARRAY ? length_of(l, *stack_at(l, value)) : *stack_at(l, value), type,
               type == BOOL_TYPE};
}

// Control never carries on after a decision. Where the cases cover everything, the last needs no test.
static void lower_decision(Matcher *matcher, const Decision *decision) {
  uint32_t kept = matcher->loaded_order.count;
  uint32_t base = height(matcher->l);
  while (decision) {
    uint32_t tested = decision->cases.count - (decision->otherwise == NULL);
    if (decision->cases.count == 0) {
      lower_choice(matcher, decision);
      decision = decision->otherwise;
      continue;
    }
    lower_cases(matcher, key_of(matcher, decision->subject), decision->cases.items, tested);
    decision = decision->otherwise ? decision->otherwise : decision->cases.items[tested].then;
  }
  ir_unreachable(matcher->l->b);
  forget_subjects(matcher, kept, base);
}

static void lower_arms(Matcher *matcher) {
  Lowerer *l = matcher->l;
  const Match *match = matcher->match;
  matcher->done = ir_block(l->b);
  for (uint32_t i = match->arms.count; i-- > 0;) {
    if (!is_join_point(matcher, i)) continue;
    matcher->arm_labels[i] = match->arms.items[i].body ? ir_block(l->b) : matcher->done;
    vector_for (local, &match->arms.items[i].locals) bind_local_to_variables(l, *local);
  }
  lower_decision(matcher, match->decision);
  for (uint32_t i = 0; i < match->arms.count; i++) {
    if (!is_join_point(matcher, i) || !match->arms.items[i].body) continue;
    ir_end(l->b);
    if (is_possible(l, &match->arms.items[i])) lower_arm_body(matcher, &match->arms.items[i]);
  }
  ir_end(l->b);
}

// A part that the patterns ignore may be lent as `mut`, so no count may be kept on the cells around it: the next write
// would copy them from under the reference. So what the patterns do look at is copied out first, by bare addresses.
static void load_from_memory(Matcher *matcher, const Expression *place) {
  Lowerer *l = matcher->l;
  if (place->kind == EXPRESSION_INDEX)
    read_place(l, place);
  else
    lower(l, place);
  for (uint32_t id = 1; id < matcher->match->subjects.count; id++) {
    Subject subject = concrete_subject(matcher, id);
    TypeId whole = concrete(l, matcher->match->subjects.items[subject.parent].type);
    if (subject.kind != SUBJECT_FIELD || matcher->loaded[subject.parent] == 0 || reference_mode(l->types, whole) ||
        constructor_count(l->program, whole) != 1)
      continue;
    uint32_t parent = matcher->loaded[subject.parent] - 1;
    if (layout_of(l, whole)->is_boxed) {
      push(l, bare_address(l, *stack_at(l, parent)));
      parent = height(l) - 1;
    }
    matcher->loaded[id] = height(l) + 1;
    push_subject(l, &subject, whole, parent);
  }
}

void lower_match(Lowerer *l, const Expression *expression, Destination destination) {
  const Match *match = expression->match;
  uint32_t base = height(l);
  Matcher matcher = {
      .l = l, .match = match, .destination = destination, .is_let = expression->kind == EXPRESSION_DESTRUCTURE};
  if (note_of(l, expression)) matcher.place = note_of(l, expression)->place;
  matcher.arm_labels = arena_array(l->arena, IrLabel, match->arms.count);
  matcher.loaded = arena_array(l->arena, uint32_t, match->subjects.count);
  matcher.loaded[0] = base + 1;
  if (l->plan && is_in_memory(l, expression->operands[0]))
    load_from_memory(&matcher, expression->operands[0]);
  else
    lower(l, expression->operands[0]);
  const Decision *decision = match->decision;
  if (matcher.is_let && decision && decision->cases.count == 0 && !decision->otherwise) {
    for (const Binding *binding = decision->bindings; binding; binding = binding->next)
      apply_binding(&matcher, binding, false, 0);
    mark_bound_parts(&matcher, decision);
  } else {
    lower_arms(&matcher);
  }
  if (matcher.is_let) settle_arm(l, &match->arms.items[0]);
  l->stack.count = base;
}
