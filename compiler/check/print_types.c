// Types as the user would write them.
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
    if (i > 0) buffer_string(printer->out, type->kind == TYPE_ROW ? " + " : ", ");
    print(printer, type->arguments[i]);
  }
  buffer_string(printer->out, close);
}

// Only a row that is known and names an effect is worth showing.
static bool is_row_shown(const Types *types, TypeId row) {
  const Type *type = type_at(types, row);
  return type->kind == TYPE_ROW && type->count > 0 && type->arguments[0] == IO_EFFECT;
}

static void print_function(const Printer *printer, TypeId function) {
  const Types *types = &printer->program->types;
  bool has_row = is_row_shown(types, function_row(types, function));
  bool needs_parentheses = has_row && type_kind(types, function_result(types, function)) == TYPE_FUNCTION;
  print_list(printer, "(", type_at(types, function), function_arity(types, function),
             needs_parentheses ? ") -> (" : ") -> ");
  print(printer, function_result(types, function));
  if (needs_parentheses) buffer_byte(printer->out, ')');
  if (has_row) buffer_string(printer->out, " / IO");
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

static void print_source(const Printer *printer, NodeId node) {
  Text text = span_text(node_span(printer->context->module->syntax, node));
  buffer_bytes(printer->out, text.bytes, text.length);
}

static void print(const Printer *printer, TypeId id) {
  static const char *const MODES[] = {"", "own ", "ref ", "mut "};
  const Program *program = printer->program;
  const Type *type = type_at(&program->types, id);
  Buffer *out = printer->out;
  switch ((TypeKind)type->kind) {
  case TYPE_NEVER: buffer_string(out, "Never"); break;
  case TYPE_INT: buffer_string(out, "Int"); break;
  case TYPE_FLOAT: buffer_string(out, "Float"); break;
  case TYPE_BOOL: buffer_string(out, "Bool"); break;
  case TYPE_CHAR: buffer_string(out, "Char"); break;
  case TYPE_STRING: buffer_string(out, "String"); break;
  case TYPE_IO: buffer_string(out, "IO"); break;
  case TYPE_TUPLE: print_list(printer, "(", type, type->count, type->count == 1 ? ",)" : ")"); break;
  case TYPE_ARRAY: print_list(printer, "[", type, 1, "]"); break;
  case TYPE_RECORD: print_list(printer, "{", type, type->count, "}"); break;
  case TYPE_ROW: print_list(printer, type->count == 0 ? "Pure" : "", type, type->count, ""); break;
  case TYPE_REFERENCE:
  case TYPE_MODE: print_list(printer, MODES[type->value], type, 1, ""); break;
  case TYPE_FUNCTION: print_function(printer, id); break;
  case TYPE_SIZE: print_source(printer, type->value); break;
  case TYPE_OPEN_RECORD: print_open_record(printer, type); break;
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
  case TYPE_NAMED:
    buffer_string(out, name_at(program, type->value));
    if (type->count > 0) print_list(printer, "[", type, type->count, "]");
    break;
  case TYPE_REFINED:
    print_list(printer, "", type, 1, " where (");
    print_source(printer, type->value);
    buffer_byte(out, ')');
    break;
  case TYPE_PARAMETER: {
    Symbol name =
        type->value < printer->context->generics.count ? printer->context->generics.items[type->value].name : 0;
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

static void print_entry(Buffer *out, Solved *solved, const char *prefix, Symbol name, TypeId type) {
  Program *program = solved->program;
  buffer_format(out, "%s%s: ", prefix, name_of(program, name));
  print_type(out, program, solved->body->definition, type_map(&program->types, type, HAS_FUNCTION, solve_row, solved));
  buffer_byte(out, '\n');
}

void print_types(Buffer *out, Program *program) {
  vector_for (body, &program->analysis->bodies) {
    const Definition *definition = (*body)->definition;
    if (definition->module != program->root) continue;
    Solved solved = {program, *body};
    print_entry(out, &solved, definition->kind == DEFINITION_FUNCTION ? "fn " : "const ", definition->name,
                definition->type);
    vector_for (local, &(*body)->locals) {
      if ((*local)->name) print_entry(out, &solved, "  ", (*local)->name, (*local)->type);
    }
  }
}
