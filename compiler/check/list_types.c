// The types that inference found in a program's bodies, for `emit types` and for editors.
#include "check/checker.h"

typedef struct {
  Program *program;
  const Body *body;
} Solved;

static TypeId solve_row(void *context, TypeId type) {
  const Solved *solved = context;
  Types *types = &solved->program->types;
  if (type_kind(types, type) != TYPE_FUNCTION) return type;
  return function_with_row(types, type, evaluate_row(solved->program, solved->body, function_row(types, type)));
}

void print_solved_type(Buffer *out, Program *program, const Body *body, TypeId type) {
  Solved solved = {program, body};
  print_type(out, program, body->definition, type_map(&program->types, type, HAS_FUNCTION, solve_row, &solved));
}

static void print_entry(Buffer *out, const Solved *solved, const char *prefix, Symbol name, TypeId type) {
  buffer_format(out, "%s%s: ", prefix, name_of(solved->program, name));
  print_solved_type(out, solved->program, solved->body, type);
  buffer_byte(out, '\n');
}

void print_types(Buffer *out, SourceMap *map, Program *program) {
  vector_for (body, &program->analysis->bodies) {
    const Definition *definition = (*body)->definition;
    if (definition->module != program->root) continue;
    Solved solved = {program, *body};
    mark_span(map, out, definition_span(definition));
    print_entry(out, &solved, definition->kind == DEFINITION_FUNCTION ? "fn " : "const ", definition->name,
                definition->refined ? definition->refined : definition->type);
    vector_for (local, &(*body)->locals) {
      if (!(*local)->name) continue;
      if ((*local)->node != NO_NODE) mark_span(map, out, node_span(program->root->syntax, (*local)->node));
      print_entry(out, &solved, "  ", (*local)->name, (*local)->refined ? (*local)->refined : (*local)->type);
    }
  }
}
