// The listing behind `emit ir`. A temporary is `%n` and a variable is `$n`.
#include "ir/ir.h"

enum { DEEPEST_INDENTATION = 40 };

static const char *const TYPE_NAMES[] = {"byte", "word", "int", "float", "cell", "cell?"};

typedef struct {
  Buffer *out;
  const IrModule *module;
  const IrCode *code;
} Printer;

static void print_function_name(const Printer *printer, uint32_t index) {
  const IrFunction *function = printer->module->functions.items[index];
  buffer_string(printer->out, function->name);
  if (!function->is_kernel) buffer_format(printer->out, "#%u", index);
}

static void print_data(const Printer *printer, uint32_t index) {
  const IrData *data = &printer->module->data.items[index];
  if (data->is_bare) {
    buffer_quoted(printer->out, (Text){data->bytes, data->size});
  } else if (data->is_string) {
    buffer_quoted(printer->out, (Text){data->bytes + CELL_ELEMENTS_OFFSET, data->size - CELL_ELEMENTS_OFFSET});
  } else {
    buffer_format(printer->out, "data#%u", index);
  }
}

static void print_constant(const Printer *printer, const ValueInfo *info) {
  double real;
  memcpy(&real, &info->bits, sizeof real);
  if (info->type == IR_FLOAT) {
    buffer_format(printer->out, "%.17g", real);
  } else {
    buffer_format(printer->out, "%lld", (long long)info->bits);
  }
}

static void print_value(const Printer *printer, Value value) {
  const ValueInfo *info = value_info(printer->code, value);
  switch ((ValueKind)info->kind) {
  case VALUE_TEMPORARY: buffer_format(printer->out, "%%%u", value); break;
  case VALUE_VARIABLE: buffer_format(printer->out, "$%u", value); break;
  case VALUE_CONSTANT: print_constant(printer, info); break;
  case VALUE_DATA: print_data(printer, (uint32_t)info->bits); break;
  case VALUE_FUNCTION: print_function_name(printer, (uint32_t)info->bits); break;
  }
}

static void print_operation(const Printer *printer, const Instruction *instruction) {
#define TEXT_OF(name, text, ...) text,
  static const char *const OPERATIONS[] = {IR_OPERATIONS(TEXT_OF)};
  static const char *const PRIMITIVE_NAMES[] = {PRIMITIVES(TEXT_OF)};
  IrOperation operation = instruction->operation;
  uint32_t immediate = instruction->immediate;
  buffer_string(printer->out, operation == IR_PRIMITIVE ? PRIMITIVE_NAMES[immediate] : OPERATIONS[operation]);
  if (operation == IR_BLOCK || operation == IR_LOOP || operation == IR_JUMP) {
    buffer_format(printer->out, " L%u", immediate);
  } else if (is_direct_call(operation)) {
    buffer_byte(printer->out, ' ');
    print_function_name(printer, immediate);
  } else if (operation >= IR_INDEX && operation <= IR_UNSHARE_FIELD && operation != IR_UNSHARE &&
             operation != IR_SET_LENGTH) {
    buffer_format(printer->out, "[%u]", immediate);
  }
}

static void print_operand(const Printer *printer, const Instruction *instruction, uint32_t index) {
  IrOperation operation = instruction->operation;
  Value value = operands_of(printer->code, instruction)[index];
  const ValueInfo *info = value_info(printer->code, value);
  bool is_site = index == 2 && (operation == IR_INDEX || is_checked_arithmetic(operation));
  buffer_string(printer->out, index > 0 ? ", " : " ");
  if (is_site && info->kind == VALUE_CONSTANT) {
    const int64_t mask = (1 << SITE_LINE_SHIFT) - 1;
    buffer_format(printer->out, "@%d:%d", (int)(info->bits >> SITE_LINE_SHIFT & mask), (int)(info->bits & mask));
  } else {
    print_value(printer, value);
  }
}

static void print_instruction(const Printer *printer, const Instruction *instruction, uint32_t depth) {
  mark_origin(printer->module->source_map, printer->out, instruction->origin);
  buffer_repeat(printer->out, ' ', 2 * (depth < DEEPEST_INDENTATION ? depth : DEEPEST_INDENTATION));
  for (uint32_t i = 0; i < instruction->result_count; i++) {
    print_value(printer, instruction->result + i);
    buffer_format(printer->out, ": %s%s", TYPE_NAMES[value_info(printer->code, instruction->result + i)->type],
                  i + 1 < instruction->result_count ? ", " : " = ");
  }
  print_operation(printer, instruction);
  for (uint32_t i = 0; i < instruction->operand_count; i++) print_operand(printer, instruction, i);
  buffer_byte(printer->out, '\n');
}

static void print_signature(const Printer *printer, const IrFunction *function) {
  buffer_string(printer->out, "fn ");
  print_function_name(printer, function->index);
  buffer_byte(printer->out, '(');
  for (uint32_t i = 0; i < function->parameters.count; i++) {
    IrParameter parameter = function->parameters.items[i];
    buffer_format(printer->out, "%s%%%u: %s%s", i > 0 ? ", " : "", i + 1,
                  parameter.is_borrowed && is_counted(parameter.type) ? "borrowed " : "", TYPE_NAMES[parameter.type]);
  }
  buffer_byte(printer->out, ')');
  for (uint32_t i = 0; i < function->results.count; i++) {
    buffer_format(printer->out, "%s%s", i > 0 ? ", " : " -> ", TYPE_NAMES[function->results.items[i]]);
  }
  if (function->export_name) buffer_format(printer->out, " export \"%s\"", function->export_name);
  buffer_byte(printer->out, '\n');
}

void print_ir(Buffer *out, const IrModule *module, const IrFunction *function, const IrCode *code) {
  Printer printer = {out, module, code};
  mark_origin(module->source_map, out, function->origin);
  print_signature(&printer, function);
  uint32_t depth = 1;
  vector_for (instruction, &code->instructions) {
    bool is_else = instruction->operation == IR_ELSE;
    if (is_else && instruction[1].operation == IR_END) continue;
    depth -= is_else || instruction->operation == IR_END;
    print_instruction(&printer, instruction, depth);
    depth += is_else || opens_region(instruction->operation);
  }
  mark_origin(module->source_map, out, 0);
  buffer_byte(out, '\n');
}
