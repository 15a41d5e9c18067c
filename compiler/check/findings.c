// Keeps, for editors, what the typed tree does not: it drops names, and whatever stands near an error.
#include "check/checker.h"

void keep_finding(Checker *c, Finding finding) {
  if (!c->program->keeps_findings || c->module->is_library) return;
  Finding *kept = arena_copy(c->arena, &finding, sizeof finding);
  vector_push(c->arena, &c->module->findings, kept);
  if (type_has(c->types, finding.type, HAS_VARIABLE)) vector_push(c->arena, &c->analysis->unsettled, &kept->type);
}
