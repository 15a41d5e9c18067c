// Types as the user would write them.
#include <stdlib.h>

#include "check/checker.h"

typedef struct {
  Buffer *out;
  const Program *program;
  const Definition *context;
} Printer;

static void print(const Printer *printer, TypeId id);

static void print_list(const Printer *printer, const char *open, const Type *type, uint32_t count, const char *close) {
  buffer_string(printer->out, open);
  for (uint32_t i = 0; i < count; i++) {
    if (i > 0) buffer_string(printer->out, ", ");
    print(printer, type->arguments[i]);
  }
  buffer_string(printer->out, close);
}

static Symbol name_of_generic(const Printer *printer, uint32_t index) {
  const Definition *context = printer->context;
  return context && index < context->generics.count ? context->generics.items[index].name : 0;
}

static bool is_worth_showing(const Printer *printer, TypeId effect) {
  const Type *type = type_at(&printer->program->types, effect);
  if (type->kind != TYPE_PARAMETER) return is_known_effect(&printer->program->types, effect);
  return name_of_generic(printer, type->value) != 0;
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// The effects that have names, in alphabetical order. NULL if there are none.
static const char *name_row(const Printer *printer, TypeId row) {
  const Type *type = type_at(&printer->program->types, row);
  Arena *arena = printer->out->arena;
  Vector(const char *) names = {0};
  for (uint32_t i = 0; i < (type->kind == TYPE_ROW ? type->count : 1); i++) {
    TypeId effect = type->kind == TYPE_ROW ? type->arguments[i] : row;
    if (is_worth_showing(printer, effect))
      vector_push(arena, &names, type_as_text(arena, printer->program, printer->context, effect));
  }
  if (names.count == 0) return NULL;
  qsort(names.items, names.count, sizeof(const char *), compare_names);
  Buffer joined = {.arena = arena};
  vector_for (name, &names) buffer_format(&joined, "%s%s", name > names.items ? " + " : "", *name);
  return buffer_terminated(&joined);
}

static void print_row(const Printer *printer, TypeId row) {
  const char *names = name_row(printer, row);
  buffer_string(printer->out, names ? names : "Pure");
}

// A predicate may mention the parameters, and then they go by their names.
static void print_parameters(const Printer *printer, TypeId function) {
  const Type *type = type_at(&printer->program->types, function);
  for (uint32_t i = 0; i < function_arity(&printer->program->types, function); i++) {
    Symbol name = type->value > 0 ? binder_at(printer->program, type->value + i).name : 0;
    if (i > 0) buffer_string(printer->out, ", ");
    if (name) buffer_format(printer->out, "%s: ", name_of(printer->program, name));
    print(printer, type->arguments[i]);
  }
}

static void print_function(const Printer *printer, TypeId function) {
  const Types *types = &printer->program->types;
  const char *row = name_row(printer, function_row(types, function));
  bool needs_parentheses = row && type_kind(types, function_result(types, function)) == TYPE_FUNCTION;
  buffer_byte(printer->out, '(');
  print_parameters(printer, function);
  buffer_string(printer->out, needs_parentheses ? ") -> (" : ") -> ");
  print(printer, function_result(types, function));
  if (needs_parentheses) buffer_byte(printer->out, ')');
  if (row) buffer_format(printer->out, " / %s", row);
}

static const char *name_at(const Program *program, uint32_t id) {
  return name_of(program, program->definitions.items[id]->name);
}

static void print_open_record(const Printer *printer, const Type *type) {
  TypeId tail = type->arguments[type->count - 1];
  print_list(printer, "{", type, type->count - 1, "");
  if (type_kind(&printer->program->types, tail) != TYPE_ORIGIN) {
    buffer_string(printer->out, type->count > 1 ? ", .." : "..");
    print(printer, tail);
  }
  buffer_byte(printer->out, '}');
}

// A bound is shown without its `Self`.
static void print_application(const Printer *printer, const Type *type) {
  if (type->kind == TYPE_BOUND)
    buffer_string(printer->out, name_at(printer->program, type->value));
  else
    print(printer, type->arguments[0]);
  if (type->count > 1) print_list(printer, "[", &(Type){.arguments = type->arguments + 1}, type->count - 1, "]");
}

static const Definition *alias_in(const Program *program, const Module *module, TypeId type) {
  for (uint32_t id = module ? module->first_definition : 0; module && id < module->end_definition; id++) {
    const Definition *alias = program->definitions.items[id];
    if (alias->kind == DEFINITION_ALIAS && alias->refined == type && alias->generics.count == 0) return alias;
  }
  return NULL;
}

// By the name of an alias, if the prelude, the context's file or one that it imports has one.
static void print_refined(const Printer *printer, TypeId id) {
  const Program *program = printer->program;
  const Module *module = printer->context ? printer->context->module : NULL;
  const Definition *alias = alias_in(program, program->prelude, id);
  if (!alias) alias = alias_in(program, module, id);
  for (uint32_t i = 0; module && i < module->dependencies.count && !alias; i++)
    alias = alias_in(program, module->dependencies.items[i].module, id);
  if (alias) {
    buffer_string(printer->out, name_of(program, alias->name));
    return;
  }
  print_list(printer, "", type_at(&program->types, id), 1, " where (");
  print(printer, type_argument(&program->types, id, 1));
  buffer_byte(printer->out, ')');
}

const char *builtin_name(TypeId type) {
  static const char *const NAMES[] = {"Never", "Int", "Float", "Bool", "Char", "String", "Unit"};
  return NAMES[type - NEVER_TYPE];
}

static void print(const Printer *printer, TypeId id) {
  static const char *const MODES[] = {"", "own ", "ref ", "mut "};
  const Program *program = printer->program;
  const Type *type = type_at(&program->types, id);
  Buffer *out = printer->out;
  switch ((TypeKind)type->kind) {
  case TYPE_NEVER:
  case TYPE_INT:
  case TYPE_FLOAT:
  case TYPE_BOOL:
  case TYPE_CHAR:
  case TYPE_STRING: buffer_string(out, builtin_name(id)); break;
  case TYPE_IO: buffer_string(out, "IO"); break;
  case TYPE_TUPLE: print_list(printer, "(", type, type->count, type->count == 1 ? ",)" : ")"); break;
  case TYPE_ARRAY: print_list(printer, "[", type, 1, "]"); break;
  case TYPE_RECORD: print_list(printer, "{", type, type->count, "}"); break;
  case TYPE_ROW: print_row(printer, id); break;
  case TYPE_RIGID: buffer_string(out, name_of(program, program->analysis->rigids.items[type->value].name)); break;
  case TYPE_RESUMPTION: buffer_string(out, "resume"); break;
  case TYPE_REFERENCE:
  case TYPE_MODE: print_list(printer, MODES[type->value], type, 1, ""); break;
  case TYPE_FUNCTION: print_function(printer, id); break;
  case TYPE_SIZE:
  case TYPE_TERM:
  case TYPE_OPERATION:
  case TYPE_MEMBER:
  case TYPE_BINDER:
  case TYPE_KNOWN: print_term(&(TermPrinter){out, program, printer->context}, id, LOOSEST); break;
  case TYPE_PART:
    print_list(printer, "", type, 1, "");
    buffer_format(out, ".%u", type->value);
    break;
  case TYPE_OPEN_RECORD: print_open_record(printer, type); break;
  case TYPE_ROW_EXCEPT:
  case TYPE_ORIGIN:
  case TYPE_NEED: print(printer, type->arguments[0]); break;
  case TYPE_CONSTRUCTOR: buffer_string(out, type->value > 0 ? name_at(program, type->value) : "Array"); break;
  case TYPE_PROJECTION:
    print_list(printer, "", type, 1, "::");
    buffer_string(out, name_at(program, type->value));
    break;
  case TYPE_APPLY:
  case TYPE_BOUND: print_application(printer, type); break;
  case TYPE_FIELD:
    buffer_string(out, name_of(program, type->value));
    print_list(printer, ": ", type, 1, "");
    break;
  case TYPE_EFFECT:
  case TYPE_NAMED:
    buffer_string(out, name_at(program, type->value));
    if (type->count > 0) print_list(printer, "[", type, type->count, "]");
    break;
  case TYPE_REFINED: print_refined(printer, id); break;
  case TYPE_PARAMETER: {
    Symbol name = name_of_generic(printer, type->value);
    buffer_string(out, name ? name_of(program, name) : "_");
    break;
  }
  case TYPE_ERROR:
  case TYPE_VARIABLE:
  case TYPE_ROW_VARIABLE:
  case TYPE_ROW_SLOT:
  case TYPE_ROW_UNWRITTEN: buffer_byte(out, '_'); break;
  }
}

void print_type(Buffer *out, const Program *program, const Definition *context, TypeId type) {
  print(&(Printer){out, program, context}, type);
}

const char *type_as_text(Arena *arena, const Program *program, const Definition *context, TypeId type) {
  Buffer out = {.arena = arena};
  print_type(&out, program, context, type);
  return buffer_terminated(&out);
}
