// Sizes and predicates as the user would write them.
#include "check/checker.h"

static void print_product(const TermPrinter *printer, TypeId id, bool is_first) {
  const Types *types = &printer->program->types;
  const Type *term = type_at(types, id);
  int64_t factor = factor_of_term(types, id);
  uint64_t magnitude = factor < 0 ? -(uint64_t)factor : (uint64_t)factor;
  buffer_string(printer->out, is_first ? (factor < 0 ? "-" : "") : factor < 0 ? " - " : " + ");
  bool shows_factor = magnitude != 1 || term->count == 0;
  if (shows_factor) buffer_format(printer->out, "%llu", (unsigned long long)magnitude);
  for (uint32_t i = 0; i < term->count; i++) {
    if (i > 0 || shows_factor) buffer_string(printer->out, " * ");
    print_type(printer->out, printer->program, printer->context, term->arguments[i]);
  }
}

static void print_size(const TermPrinter *printer, const Type *size) {
  bool is_first = true;
  for (int is_subtracted = 0; is_subtracted < 2; is_subtracted++) {
    for (uint32_t i = 0; i < size->count; i++) {
      if ((factor_of_term(&printer->program->types, size->arguments[i]) < 0) != is_subtracted) continue;
      print_product(printer, size->arguments[i], is_first);
      is_first = false;
    }
  }
  if (is_first) buffer_byte(printer->out, '0');
}

static void print_member(const TermPrinter *printer, const Type *member) {
  if (member->value == LENGTH_KEY) buffer_string(printer->out, "len(");
  print_term(printer, member->arguments[0], member->value == LENGTH_KEY ? LOOSEST : TIGHTEST);
  if (member->value == LENGTH_KEY)
    buffer_byte(printer->out, ')');
  else if (name_of_key(member->value))
    buffer_format(printer->out, ".%s", name_of(printer->program, name_of_key(member->value)));
  else
    buffer_format(printer->out, ".%u", position_of_key(member->value));
}

static void print_operation(const TermPrinter *printer, const Type *operation, int level) {
  const char *spelling = TOKEN_FACTS[operation->value & ~ON_TRUTHS].spelling;
  if (operation->count == 2) print_term(printer, operation->arguments[0], level);
  buffer_format(printer->out, operation->count == 2 ? " %s " : "%s", spelling);
  if (operation->count > 0)
    print_term(printer, operation->arguments[operation->count - 1], operation->count == 2 ? level + 1 : TIGHTEST);
}

static Spelling spelling_of_known(const TermPrinter *printer, const Type *known) {
  const Spelling *spellings = printer->program->analysis->spellings;
  return spellings ? spellings[known->value] : (Spelling){"_", TIGHTEST};
}

static int level_of(const TermPrinter *printer, const Type *type) {
  if (type->kind == TYPE_KNOWN) return spelling_of_known(printer, type).level;
  if (type->kind == TYPE_SIZE) return type->count > 1 ? PRECEDENCE_SUM : TIGHTEST;
  return type->kind == TYPE_OPERATION && type->count == 2 ? (int)TOKEN_FACTS[type->value & ~ON_TRUTHS].precedence
                                                          : TIGHTEST;
}

void print_term(const TermPrinter *printer, TypeId id, int around) {
  const Type *type = type_at(&printer->program->types, id);
  int level = level_of(printer, type);
  if (level < around) buffer_byte(printer->out, '(');
  if (type->kind == TYPE_SIZE) print_size(printer, type);
  if (type->kind == TYPE_MEMBER) print_member(printer, type);
  if (type->kind == TYPE_OPERATION) print_operation(printer, type, level);
  if (type->kind == TYPE_KNOWN) buffer_string(printer->out, spelling_of_known(printer, type).text);
  if (type->kind == TYPE_BINDER)
    buffer_string(printer->out, type->value == SELF_BINDER
                                    ? "self"
                                    : name_of(printer->program, binder_at(printer->program, type->value).name));
  if (level < around) buffer_byte(printer->out, ')');
}
