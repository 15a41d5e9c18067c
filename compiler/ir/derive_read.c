// Reads a value of any type from a form, whose answers come on standard input in the order of the type's parts.
//
// A number, a character's code and a Bool are a line each. A string starts with its number of line ends, an array
// with its length, and a struct or an enum with its constructor's index. After a refined value comes a number by which
// to refuse it.
#include "ir/lower_form.h"

// A type may hold ever larger instances of itself.
enum { MOST_READERS = 500, MOST_TYPE_PARTS = 200 };

Value read_number(Lowerer *l) {
  call_form_helper(l, "form_int", 0);
  return pop(l);
}

// It may also be a predicate. A comma follows.
static void quote_type(Forms *forms, TypeId type) {
  Buffer text = {.arena = forms->l->arena};
  print_type(&text, forms->l->program, forms->function, type);
  buffer_quoted(forms->out, buffer_text(&text));
  buffer_byte(forms->out, ',');
}

void open_description(Forms *forms, Symbol name, TypeId type) {
  buffer_format(forms->out, "{\"name\":\"%s\",\"type\":", name ? name_of(forms->l->program, name) : "");
  quote_type(forms, type);
}

void close_list(Buffer *out) {
  out->count -= vector_last(out) == ',';
  buffer_byte(out, ']');
}

static TypeId plain(Lowerer *l, TypeId type) { return concrete(l, without_refinements(l->types, type)); }

static bool mentions_parameter(const Types *types, TypeId id) {
  const Type *type = type_at(types, id);
  bool does = type->kind == TYPE_BINDER && type->value != SELF_BINDER;
  for (uint32_t i = 0; i < type->count && !does; i++) does = mentions_parameter(types, type->arguments[i]);
  return does;
}

// The library's structs keep invariants of their own, and an indexed constructor needs a proof that it fits.
static bool can_be_built(const Lowerer *l, TypeId type) {
  const Definition *definition = type_definition(l->program, type);
  if (!definition || type_at(l->types, type)->size > MOST_TYPE_PARTS) return false;
  vector_for (variant, &definition->members) {
    if ((*variant)->is_indexed) return false;
  }
  return !is_host_type(definition) && !(definition->module->is_library && definition->kind != DEFINITION_ENUM) &&
         !mentions_parameter(l->types, type);
}

// False if there can be no such reader.
static bool call_reader(Forms *forms, TypeId type) {
  Lowerer *l = forms->l;
  uint32_t index = 0;
  while (index < forms->readers.count && forms->readers.items[index].type != type) index++;
  if (index == MOST_READERS || !can_be_built(l, type)) return false;
  if (index == forms->readers.count) {
    FormReader reader = {type, declare_function(l, "read", l->job.function->span)};
    add_results(l, &reader.function->results, plain(l, type));
    vector_push(l->arena, &forms->readers, reader);
  }
  call_function(l, forms->readers.items[index].function, height(l), false);
  buffer_format(forms->out, "\"choice\",\"index\":%u", index);
  return true;
}

static Field refined_field_at(Lowerer *l, TypeId type, uint32_t tag, uint32_t index) {
  Field field = field_at(l->program, type, tag, index);
  const Definition *definition = type_definition(l->program, type);
  if (definition && definition->kind == DEFINITION_ENUM) definition = definition->members.items[tag];
  TypeId refined = definition ? definition->fields.items[index].refined : NO_TYPE;
  if (refined) field.type = instantiate_type(l->program, refined, type_at(l->types, type)->arguments);
  return field;
}

static void read_fields(Forms *forms, TypeId type, uint32_t tag) {
  Lowerer *l = forms->l;
  buffer_string(forms->out, "\"parts\":[");
  for (uint32_t i = 0; i < field_count(l->program, type, tag); i++) {
    Field field = refined_field_at(l, type, tag, i);
    read_value(forms, field.name, field.type);
  }
  close_list(forms->out);
  construct(l, layout_of(l, plain(l, type)), tag);
}

static void read_array(Forms *forms, TypeId type) {
  Lowerer *l = forms->l;
  Value length = read_number(l);
  Value array = ir_variable(l->b, IR_CELL, empty_array(l, plain(l, type)));
  IrLabel done = ir_block(l->b);
  IrLabel again = ir_loop(l->b);
  ir_jump_if(l->b, ir_compare(l->b, IS_AT_LEAST, length_of(l, array), length), done);
  buffer_string(forms->out, "\"array\",\"parts\":[");
  read_value(forms, 0, type_argument(l->types, type, 0));
  close_list(forms->out);
  ir_move(l->b, array, append_element(l, plain(l, type), array));
  ir_repeat(l->b, again);
  push(l, ir_snapshot(l->b, array));
}

static bool is_subject(const Types *types, TypeId id) {
  const Type *term = type_at(types, id);
  if (term->kind == TYPE_MEMBER && term->value == LENGTH_KEY) term = type_at(types, term->arguments[0]);
  return term->kind == TYPE_BINDER && term->value == SELF_BINDER;
}

// Narrows the least and the most that the value, or its length, can be. They only guide the form, so whatever is not a
// plain comparison with a number is left to the check.
static void narrow_bounds(const Types *types, TypeId id, int64_t bounds[2]) {
  const Type *term = type_at(types, id);
  bool is_operation = term->kind == TYPE_OPERATION;
  TokenKind token = term->value;
  if (term->kind == TYPE_REFINED || (is_operation && token == TOKEN_AND_AND)) {
    narrow_bounds(types, term->arguments[0], bounds);
    narrow_bounds(types, term->arguments[1], bounds);
  }
  for (uint32_t side = 0; is_operation && term->count == 2 && side < 2; side++) {
    int64_t number;
    if (!is_subject(types, term->arguments[side]) || !is_number(types, term->arguments[1 - side], &number)) continue;
    bool is_less = token == TOKEN_LESS || token == TOKEN_LESS_EQUAL;
    bool is_greater = token == TOKEN_GREATER || token == TOKEN_GREATER_EQUAL;
    bool is_strict = token == TOKEN_LESS || token == TOKEN_GREATER;
    if ((token == TOKEN_EQUAL_EQUAL || (side ? is_less : is_greater)) && number >= bounds[0] && number < INT64_MAX)
      bounds[0] = number + is_strict;
    if ((token == TOKEN_EQUAL_EQUAL || (side ? is_greater : is_less)) && number <= bounds[1] && number > INT64_MIN)
      bounds[1] = number - is_strict;
  }
}

static void read_refined(Forms *forms, TypeId type) {
  Lowerer *l = forms->l;
  uint32_t value = height(l);
  int64_t bounds[] = {INT64_MIN, INT64_MAX};
  narrow_bounds(l->types, type, bounds);
  buffer_format(forms->out, "\"refined\",\"least\":\"%lld\",\"most\":\"%lld\",\"rule\":", (long long)bounds[0],
                (long long)bounds[1]);
  quote_type(forms, type_argument(l->types, type, 1));
  buffer_string(forms->out, "\"parts\":[");
  read_value(forms, 0, type_argument(l->types, type, 0));
  close_list(forms->out);
  push(l, refinement_holds(l, forms->function, type, value));
  call_form_helper(l, "form_check", 1);
}

void read_value(Forms *forms, Symbol name, TypeId type) {
  static const char *const HELPERS[] = {"form_int", "form_float", "form_bool", "form_char", "form_string"};
  Lowerer *l = forms->l;
  TypeKind kind = type_kind(l->types, type);
  open_description(forms, name, type);
  buffer_string(forms->out, "\"kind\":");
  if (type >= INT_TYPE && type <= STRING_TYPE) {
    buffer_format(forms->out, "\"%s\"", HELPERS[type - INT_TYPE] + strlen("form_"));
    call_form_helper(l, HELPERS[type - INT_TYPE], 0);
  } else if (kind == TYPE_REFINED) {
    read_refined(forms, type);
  } else if (kind == TYPE_ARRAY) {
    read_array(forms, type);
  } else if (kind == TYPE_TUPLE || kind == TYPE_RECORD) {
    buffer_string(forms->out, "\"record\",");
    read_fields(forms, type, 0);
  } else if (!call_reader(forms, type)) {
    buffer_string(forms->out, "\"opaque\"");
    ir_unreachable(l->b);
    push_placeholders(l, layout_of(l, plain(l, type)));
  }
  buffer_string(forms->out, "},");
}

static void build_reader(Forms *forms, FormReader reader) {
  Lowerer *l = forms->l;
  const Definition *definition = type_definition(l->program, reader.type);
  start_function(l, reader.function);
  Value chosen = read_number(l);
  buffer_byte(forms->out, '[');
  for (uint32_t tag = 0; tag < constructor_count(l->program, reader.type); tag++) {
    const Definition *constructor = definition->kind == DEFINITION_ENUM ? definition->members.items[tag] : definition;
    ir_if_compared(l->b, IS_EQUAL, chosen, int_constant(l, tag));
    buffer_format(forms->out, "{\"name\":\"%s\",", name_of(l->program, constructor->name));
    read_fields(forms, reader.type, tag);
    buffer_string(forms->out, "},");
    return_from(l, 0);
    ir_end(l->b);
  }
  close_list(forms->out);
  buffer_byte(forms->out, ',');
  ir_unreachable(l->b);
  finish_function(l);
}

void build_readers(Forms *forms) {
  for (uint32_t i = 0; i < forms->readers.count; i++) build_reader(forms, forms->readers.items[i]);
}
