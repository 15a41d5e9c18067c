// Tuples, records, constructors, arrays and strings, as they are built.
#include "check/proof.h"

static Wish wish_for_part(const Proof *p, Wish whole, TypeId part) {
  return type_has(p->types, part, HAS_ERROR) ? (Wish){.type = part} : (Wish){part, whole.is_required};
}

static Typed follow_tuple(Proof *p, const Expression *tuple, Wish wish) {
  TypeId wished = peeled(p, wish.type);
  Symbolic *value = new_symbolic(p);
  bool has_refined = false;
  TypeId *types = arena_array(p->arena, TypeId, tuple->count);
  for (uint32_t i = 0; i < tuple->count; i++) {
    Typed part =
        follow(p, tuple->operands[i],
               type_kind(p->types, wished) == TYPE_TUPLE ? wish_for_part(p, wish, type_argument(p->types, wished, i))
                                                         : NO_WISH);
    set_member(p, value, member_key(0, i), part.value);
    has_refined |= is_refined(p, types[i] = part.type);
  }
  return (Typed){value, has_refined ? type_intern(p->types, TYPE_TUPLE, 0, types, tuple->count) : tuple->type};
}

// A constructor is a function from its fields, whose types are on the stack.
static Typed construct(Proof *p, const Expression *expression, const Definition *owner, const TypeId *generics,
                       uint32_t height, Wish wish, Typed **fields) {
  type_push(p->types, owner->type);
  type_push(p->types, PURE_ROW);
  TypeId signature = type_finish(p->types, height, TYPE_FUNCTION, 0);
  Choices choices = start_choices(p, owner, generics, signature);
  return apply_constructor(p, expression, &choices, signature, wish, fields);
}

Typed follow_construction(Proof *p, const Expression *expression, Wish wish) {
  const Definition *declared = type_definition(p->c->program, expression->type);
  if (!declared) return follow_tuple(p, expression, wish);
  if (!p->is_close) {
    for (uint32_t i = 0; i < expression->count; i++) follow(p, expression->operands[i], NO_WISH);
    return (Typed){new_symbolic(p), expression->type};
  }
  const Definition *variant = declared->members.items[expression->tag];
  const TypeId *generics =
      variant->is_indexed ? expression->tag_generics : type_at(p->types, expression->type)->arguments;
  uint32_t height = p->types->stack.count;
  vector_for (field, &variant->fields) type_push(p->types, field->refined ? field->refined : field->type);
  Typed *fields;
  Typed result = construct(p, expression, owner_of_generics(variant), generics, height, wish, &fields);
  for (uint32_t i = 0; i < expression->count; i++)
    set_member(p, result.value, pair_key(expression->tag, member_key(0, i)), fields[i].value);
  return result;
}

static bool gives_field(const Expression *record, Symbol name) {
  bool gives = false;
  for (uint32_t i = 0; i < record->count; i++) gives |= record->names[i] == name;
  return gives;
}

static TypeId type_of_base(Proof *p, const Expression *record, const Expression *base, const Definition *declared) {
  if (type_definition(p->c->program, base->type) == declared) return declared->type;
  uint32_t height = p->types->stack.count;
  vector_for (field, &declared->fields) {
    if (!gives_field(record, field->name))
      type_push(p->types, type_around(p->types, TYPE_FIELD, field->name, field->refined));
  }
  return type_finish_record(p->types, height, NO_TYPE);
}

static Typed follow_struct(Proof *p, const Expression *record, const Definition *declared, Wish wish, Typed **fields) {
  uint32_t height = p->types->stack.count;
  for (uint32_t i = 0; i < record->count; i++) {
    Symbol name = record->names[i];
    type_push(p->types, name ? declared->fields.items[find_field(p->c->program, record->type, name)].refined
                             : type_of_base(p, record, record->operands[i], declared));
  }
  return construct(p, record, declared, type_at(p->types, record->type)->arguments, height, wish, fields);
}

// Each field has the type of the operand that gives it.
static TypeId type_of_record(Proof *p, const Expression *record, const Typed *fields) {
  Program *program = p->c->program;
  uint32_t height = p->types->stack.count;
  for (uint32_t i = 0; i < field_count(program, record->type, 0); i++) {
    Field field = field_at(program, record->type, 0, i);
    for (uint32_t j = 0; j < record->count; j++) {
      bool is_inherited = !record->names[j] && !gives_field(record, field.name);
      uint32_t index = is_inherited ? find_field(program, fields[j].type, field.name) : NO_FIELD;
      if (record->names[j] == field.name) field.type = fields[j].type;
      if (index != NO_FIELD) field.type = peeled(p, declared_field_type(p, fields[j].type, 0, index, NULL));
    }
    type_push(p->types, type_around(p->types, TYPE_FIELD, field.name, field.type));
  }
  TypeId type = type_finish_record(p->types, height, tail_of(p->c, record->type));
  return is_refined(p, type) ? type : record->type;
}

static Typed *follow_fields(Proof *p, const Expression *record, Wish wish) {
  TypeId wished = peeled(p, wish.type);
  Typed *fields = arena_array(p->arena, Typed, record->count);
  for (uint32_t i = 0; i < record->count; i++) {
    uint32_t index = record->names[i] && has_named_fields(p->c, wished)
                         ? find_field(p->c->program, wished, record->names[i])
                         : NO_FIELD;
    fields[i] =
        follow(p, record->operands[i],
               index != NO_FIELD ? wish_for_part(p, wish, declared_field_type(p, wished, 0, index, NULL)) : NO_WISH);
  }
  return fields;
}

Typed follow_record(Proof *p, const Expression *record, Wish wish) {
  const Definition *declared = p->is_close ? type_definition(p->c->program, record->type) : NULL;
  Typed *fields = declared ? NULL : follow_fields(p, record, wish);
  Typed result = declared ? follow_struct(p, record, declared, wish, &fields)
                          : (Typed){new_symbolic(p), p->is_close ? type_of_record(p, record, fields) : record->type};
  for (uint32_t i = 0; i < record->count; i++) {
    if (record->names[i]) set_member(p, result.value, member_key(record->names[i], 0), fields[i].value);
  }
  for (uint32_t i = 0; i < record->count; i++) {
    if (!record->names[i]) inherit_members(result.value, fields[i].value);
  }
  return result;
}

static TypeId wished_element(const Proof *p, Wish wish) {
  TypeId wished = peeled(p, wish.type);
  bool says_enough =
      type_kind(p->types, wished) == TYPE_ARRAY && !type_has(p->types, wished, HAS_ERROR) && !has_vacancy(p, wished);
  return says_enough ? type_argument(p->types, wished, 0) : NO_TYPE;
}

static TypeId agree_on_element(Proof *p, const Expression *whole, const Typed *parts, uint32_t count) {
  TypeId type = NO_TYPE;
  for (uint32_t i = 0; i < count; i++) type = shared_type(p, type, parts[i].type);
  for (uint32_t i = 0; i < count; i++) require_type(p, parts[i], type, whole->operands[i]);
  return type;
}

Typed follow_array(Proof *p, const Expression *array, Wish wish) {
  bool is_repeat = array->kind == EXPRESSION_REPEAT;
  uint32_t count = is_repeat ? 1 : array->count;
  TypeId element = wished_element(p, wish);
  Typed *parts = arena_array(p->arena, Typed, count);
  Wish guide = NO_WISH;
  for (uint32_t i = 0; i < count; i++) {
    parts[i] = follow(p, array->operands[i], element ? demand(element) : guide);
    if (!guide.type && is_refined(p, parts[i].type) && !has_vacancy(p, parts[i].type))
      guide.type = weakened(p, parts[i].type);
  }
  Sum length = is_repeat ? follow_number(p, array->operands[1]) : constant_sum(count);
  assume_fact(p, at_least_zero(p->arena, length));
  if (p->is_close && !element)
    element = count > 0 ? agree_on_element(p, array, parts, count) : vacant(p, type_argument(p->types, array->type, 0));
  return (Typed){of_length(p, length),
                 is_refined(p, element) ? type_around(p->types, TYPE_ARRAY, 0, element) : array->type};
}

Typed follow_concatenation(Proof *p, const Expression *concatenation, Wish wish) {
  enum { MOST_COUNTED_PARTS = 8 };
  TypeId element = wished_element(p, wish);
  TypeId type = element ? type_around(p->types, TYPE_ARRAY, 0, element) : NO_TYPE;
  bool counts = concatenation->count <= MOST_COUNTED_PARTS && (p->is_close || concatenation->type != STRING_TYPE);
  Typed *parts = arena_array(p->arena, Typed, concatenation->count);
  Sum length = constant_sum(0);
  for (uint32_t i = 0; i < concatenation->count; i++) {
    parts[i] = follow(p, concatenation->operands[i], type ? demand(type) : NO_WISH);
    if (counts) length = plus(p, length, 1, length_in(p, parts[i].value));
  }
  if (!type) type = p->is_close ? agree_on_element(p, concatenation, parts, concatenation->count) : concatenation->type;
  return (Typed){counts ? of_length(p, length) : new_symbolic(p), type};
}

Typed follow_slice(Proof *p, const Expression *slice) {
  Typed whole = follow(p, slice->operands[0], NO_WISH);
  Sum length = length_in(p, whole.value);
  Sum from = follow_number(p, slice->operands[1]);
  Sum to = slice->count > 2 ? follow_number(p, slice->operands[2]) : length;
  assume_fact(p, at_least_zero(p->arena, from));
  assume_fact(p, is_between(p, from, to, length));
  Symbolic *part = of_length(p, plus(p, to, -1, from));
  part->origin = whole.value->origin;
  part->is_smaller =
      whole.value->is_smaller || (part->origin > 0 && holds(p, compare(p, TOKEN_LESS, length_in(p, part), length)));
  return (Typed){part, whole.type};
}
