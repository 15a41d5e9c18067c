// Finds the power of each effect: the least that covers all its handlers.
#include "check/checker.h"
#include "check/control.h"

ArmKind kind_of_arm(const Control *control, const HandlerArm *arm) {
  return control && map_get(&control->unfinished_arms, (uintptr_t)arm) ? ARM_GENERAL : arm->kind;
}

bool is_general(const Control *control, const Handler *handler) {
  bool is = handler->kept != NULL;
  vector_for (arm, &handler->arms) is |= kind_of_arm(control, arm) == ARM_GENERAL;
  return is;
}

bool leaves_handler(const Definition *function) { return function->body->leaves_handler; }

Power power_of_row(const Control *control, const Definition *user, TypeId row, Power unknown) {
  const Types *types = &control->program->types;
  TypeId effects = evaluate_row(control->program, user->body, row);
  Power power = POWER_NONE;
  for (uint32_t i = 0; i < type_at(types, effects)->count; i++) {
    const Type *effect = type_at(types, type_argument(types, effects, i));
    if (effect->kind == TYPE_EFFECT)
      power = greater_power(power, greater_power(POWER_PERFORMS, map_get(&control->of_effect, effect->value)));
    else if (effect->kind != TYPE_IO)
      power = greater_power(power, unknown);
  }
  return power;
}

// An arm that resumes last runs on top of the code that performs, which so feels all that the arm does.
static Power power_of_arm(const Control *control, HandlerSite site, const HandlerArm *arm) {
  ArmKind kind = kind_of_arm(control, arm);
  if (kind != ARM_RESUMES_LAST) return kind == ARM_GENERAL ? POWER_SUSPENDS : POWER_UNWINDS;
  bool may_leave = arm->may_not_resume || leaves_handler(site.definition);
  return greater_power(may_leave ? POWER_UNWINDS : POWER_PERFORMS,
                       power_of_row(control, site.definition, arm->row, control->greatest));
}

static bool raise_powers(Control *control, Arena *arena, HandlerSite site) {
  bool has_risen = false;
  control->greatest =
      greater_power(control->greatest, is_general(control, site.handle->handler) ? POWER_SUSPENDS : POWER_PERFORMS);
  vector_for (arm, &site.handle->handler->arms) {
    Power power = power_of_arm(control, site, arm);
    uint32_t *known = map_slot(arena, &control->of_effect, arm->operation->parent->id);
    has_risen |= power > *known;
    *known = greater_power(*known, power);
    control->greatest = greater_power(control->greatest, power);
  }
  return has_risen;
}

// Dropping a kept `resume` unwinds its computation, which shows if that may hold a `Drop` or a `finally`.
static bool may_finalise_computations(const Program *program) {
  bool has_kept = false;
  vector_for (module, &program->modules) {
    vector_for (site, &(*module)->handlers) has_kept |= site->handle->handler->kept != NULL;
  }
  if (!has_kept) return false;
  bool has_cleanup = false;
  vector_for (module, &program->modules) {
    has_cleanup |= (*module)->has_finally;
    for (uint32_t id = (*module)->first_definition; id < (*module)->end_definition; id++)
      has_cleanup |= (program->definitions.items[id]->nature & HAS_DROP) != 0;
  }
  return has_cleanup;
}

Control survey_control(Program *program, Arena *arena) {
  Control control = {.program = program, .has_finalisers = may_finalise_computations(program)};
  vector_for (module, &program->modules) {
    control.has_try |= (*module)->has_try;
    control.has_finalisers |= (*module)->has_finalisers;
    vector_for (arm, &(*module)->unfinished_arms) *map_slot(arena, &control.unfinished_arms, (uintptr_t)*arm) = true;
  }
  for (bool has_risen = true; has_risen;) {
    has_risen = false;
    vector_for (module, &program->modules) {
      vector_for (site, &(*module)->handlers) has_risen |= raise_powers(&control, arena, *site);
    }
  }
  return control;
}
