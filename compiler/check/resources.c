// What follows for a value from the resources and references inside its type. A type parameter counts as a plain value
// here: generic code is checked again for each list of types that could make it wrong (ownership.c).
#include "check/checker.h"

// A type that recurs with growing arguments has no last field. Past this size, it is taken to hold its arguments.
enum { LARGEST_OPENED_TYPE = 100, MOST_OPENED_TYPES = 100000, IS_KNOWN = 128 };

typedef struct {
  Program *program;
  Arena arena;
  Indices reached;
  Map is_reached;
} Survey;

static void reach(Survey *survey, TypeId type) {
  uint32_t *is_reached = type > UNIT_TYPE ? map_slot(&survey->arena, &survey->is_reached, type) : &(uint32_t){true};
  if (*is_reached) return;
  *is_reached = true;
  vector_push(&survey->arena, &survey->reached, type);
}

// Gives what the type adds by itself, and queues its parts.
static Nature open_type(Survey *survey, TypeId id) {
  Program *program = survey->program;
  Type type = *type_at(&program->types, id);
  if (type.kind == TYPE_REFERENCE) return type.value == MODE_MUT ? IS_EXCLUSIVE : 0;
  if (type.kind == TYPE_FUNCTION || type.kind == TYPE_ORIGIN || type.kind == TYPE_PROJECTION) return 0;
  const Definition *declared = type_definition(program, id);
  if (declared && type.size <= LARGEST_OPENED_TYPE && survey->reached.count <= MOST_OPENED_TYPES) {
    for (uint32_t tag = 0; tag < constructor_count(program, id); tag++) {
      for (uint32_t i = 0; i < field_count(program, id, tag); i++)
        reach(survey, erased_field_at(program, id, tag, i).type);
    }
    return declared->nature;
  }
  for (uint32_t i = 0; i < type.count; i++) reach(survey, type.arguments[i]);
  if (declared && type.count > 0) reach(survey, declared->type);
  return declared ? declared->nature : 0;
}

static uint8_t *memo_for(Program *program, TypeId type) {
  Analysis *analysis = program->analysis;
  while (analysis->natures.count <= type) vector_push(program->arena, &analysis->natures, 0);
  return &analysis->natures.items[type];
}

Nature nature_of(Program *program, TypeId type) {
  if (type <= UNIT_TYPE || !(program->analysis->has_resources || type_has(&program->types, type, HAS_REFERENCE)))
    return 0;
  if (*memo_for(program, type)) return *memo_for(program, type) & ~IS_KNOWN;
  Survey survey = {.program = program};
  Nature nature = 0;
  reach(&survey, type);
  for (uint32_t i = 0; i < survey.reached.count; i++) {
    uint8_t known = *memo_for(program, survey.reached.items[i]);
    nature |= known ? known & ~IS_KNOWN : open_type(&survey, survey.reached.items[i]);
  }
  for (uint32_t i = 0; i < (nature ? 1 : survey.reached.count); i++)
    *memo_for(program, survey.reached.items[i]) = nature | IS_KNOWN;
  arena_free(&survey.arena);
  return nature;
}

void mark_resource(Program *program, Definition *type, Nature nature) {
  type->nature |= IS_RESOURCE | nature;
  program->analysis->has_resources = true;
}

bool is_drop_trait(const Program *program, const Definition *trait) {
  return trait && trait->kind == DEFINITION_TRAIT && trait->module->is_library &&
         strcmp(name_of(program, trait->name), "Drop") == 0;
}

uint32_t count_references_in(const Types *types, TypeId id) {
  const Type *type = type_at(types, id);
  if (!(type->contents & HAS_REFERENCE) || type->kind == TYPE_FUNCTION) return 0;
  uint32_t count = type->kind == TYPE_REFERENCE;
  for (uint32_t i = 0; i < type->count; i++) count += count_references_in(types, type->arguments[i]);
  return count;
}

// `own T` may also hide behind an alias.
bool is_written_own(Checker *c, NodeId type) {
  while (kind_of(c, type) == NODE_TYPE_GROUP || kind_of(c, type) == NODE_FIELD || kind_of(c, type) == NODE_TYPE_REFINED)
    type = child(c, type, 0);
  if (kind_of(c, type) == NODE_TYPE_MODE) return has_flag(c, type, FLAG_OWN);
  if (kind_of(c, type) != NODE_TYPE_NAME || !c->analysis->has_own_aliases) return false;
  Module *module = child(c, type, 0) != NO_NODE ? find_scope(c, child(c, type, 0)).module : NULL;
  const Definition *alias = module ? find_member_of_module(c->program, module, NAMESPACE_TYPE, symbol_of(c, type))
                                   : find_definition(c, NAMESPACE_TYPE, symbol_of(c, type));
  return alias && alias->is_own_alias;
}
