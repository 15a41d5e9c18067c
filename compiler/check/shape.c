// Tuples, records, structs, enums and references seen alike, as constructors with fields.
#include "check/check.h"

Definition *type_definition(const Program *program, TypeId type) {
  const Type *named = type_at(&program->types, type);
  return named->kind == TYPE_NAMED ? program->definitions.items[named->value] : NULL;
}

uint32_t constructor_count(const Program *program, TypeId type) {
  const Definition *definition = type_definition(program, type);
  return definition && definition->kind == DEFINITION_ENUM ? definition->members.count : 1;
}

static const Definition *constructor_at(const Definition *definition, uint32_t tag) {
  return definition->kind == DEFINITION_ENUM ? definition->members.items[tag] : definition;
}

uint32_t field_count(const Program *program, TypeId type, uint32_t tag) {
  const Definition *definition = type_definition(program, type);
  require_fields(program, definition);
  if (definition) return constructor_at(definition, tag)->fields.count;
  return type_at(&program->types, type)->count - (type_kind(&program->types, type) == TYPE_OPEN_RECORD);
}

Field field_at(Program *program, TypeId type, uint32_t tag, uint32_t index) {
  Types *types = &program->types;
  const Definition *definition = type_definition(program, type);
  require_fields(program, definition);
  if (definition) {
    const Definition *constructor = constructor_at(definition, tag);
    Field field = constructor->fields.items[index];
    const TypeId *generics = constructor->is_indexed ? generics_of_variant(program, program->arena, constructor, type)
                                                     : type_at(types, type)->arguments;
    return (Field){.name = field.name, .type = instantiate_type(program, field.type, generics)};
  }
  TypeId part = type_argument(types, type, index);
  if (type_kind(types, type) == TYPE_TUPLE || type_kind(types, type) == TYPE_REFERENCE) return (Field){.type = part};
  return (Field){.name = type_at(types, part)->value, .type = type_argument(types, part, 0)};
}

Field erased_field_at(Program *program, TypeId type, uint32_t tag, uint32_t index) {
  Field field = field_at(program, type, tag, index);
  return (Field){.name = field.name, .type = without_sizes(&program->types, field.type)};
}

uint32_t find_field(const Program *program, TypeId type, Symbol name) {
  const Definition *definition = type_definition(program, type);
  require_fields(program, definition);
  if (definition) {
    uint32_t found =
        definition->kind == DEFINITION_STRUCT ? map_get(&program->members, pair_key(definition->id, name)) : 0;
    return found > 0 ? found - 1 : NO_FIELD;
  }
  const Type *record = type_at(&program->types, type);
  for (uint32_t i = 0;
       (record->kind == TYPE_RECORD || record->kind == TYPE_OPEN_RECORD) && i < field_count(program, type, 0); i++) {
    if (type_at(&program->types, record->arguments[i])->value == name) return i;
  }
  return NO_FIELD;
}
