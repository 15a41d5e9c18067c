// Checks the rules of the IR, so that a fault in a pass is caught at that pass and not as a wrong result.
#include "ir/passes.h"

typedef struct {
  const Instruction *opening;
  uint32_t arms, first_definition;
} OpenRegion;

typedef struct {
  Arena arena;
  const IrModule *module;
  const IrFunction *function;
  const IrCode *code;
  bool *is_available, *is_open;
  Indices definitions; // the temporaries in scope
  Vector(OpenRegion) regions;
} Verifier;

static IrType type_of(const Verifier *verifier, Value value) { return value_info(verifier->code, value)->type; }

static const char *check_types(const Verifier *verifier, const Instruction *instruction) {
  IrOperation operation = instruction->operation;
  const Value *operands = operands_of(verifier->code, instruction);
  if (is_direct_call(operation))
    return find_fault_in_call(verifier->module, verifier->function, verifier->code, instruction);
  bool is_right = true;
  if (operation == IR_RETURN)
    is_right = have_types(verifier->code, operands, NO_VALUE, instruction->operand_count, &verifier->function->results);
  if (operation == IR_MOVE)
    is_right = is_compatible(type_of(verifier, instruction->result), type_of(verifier, operands[0]));
  if (operation == IR_IF) is_right = type_of(verifier, operands[0]) <= IR_WORD;
  if (is_checked_arithmetic(operation) || operation == IR_INDEX) {
    for (uint32_t i = 0; i < instruction->operand_count; i++) is_right &= type_of(verifier, operands[i]) == IR_INT;
  }
  if (operation == IR_LENGTH || operation == IR_TAG || operation == IR_SET_LENGTH ||
      (operation >= IR_UNSHARE && operation != IR_UNSHARE_FIELD))
    is_right = is_counted(type_of(verifier, operands[0]));
  return is_right ? NULL : "an operand has the wrong type";
}

static const char *check_values(Verifier *verifier, const Instruction *instruction) {
  for (uint32_t i = 0; i < instruction->operand_count; i++) {
    Value operand = operands_of(verifier->code, instruction)[i];
    if (operand == NO_VALUE || operand >= verifier->code->values.count) return "an operand is no value";
    if (!is_static(verifier->code, operand) && !verifier->is_available[operand])
      return "a value is used where it is not defined";
  }
  for (Value result = instruction->result; result < instruction->result + instruction->result_count; result++) {
    ValueKind kind = value_info(verifier->code, result)->kind;
    if (kind == VALUE_VARIABLE ? instruction->operation != IR_MOVE && !verifier->function->is_counted
                               : kind != VALUE_TEMPORARY || verifier->is_available[result]) {
      return "a value is defined twice";
    }
    verifier->is_available[result] = true;
    if (kind == VALUE_TEMPORARY) vector_push(&verifier->arena, &verifier->definitions, result);
  }
  return NULL;
}

static const char *check_regions(Verifier *verifier, const Instruction *instruction) {
  IrOperation operation = instruction->operation;
  if (opens_region(operation)) {
    verifier->is_open[instruction->immediate] = true;
    vector_push(&verifier->arena, &verifier->regions, (OpenRegion){instruction, 0, verifier->definitions.count});
    return NULL;
  }
  if (operation > IR_JUMP) return NULL;
  if (!verifier->is_open[instruction->immediate]) return "a label is used outside its region";
  OpenRegion *region = &vector_last(&verifier->regions);
  if (operation == IR_JUMP) {
    bool is_to_own_end = region->opening->immediate == instruction->immediate && region->opening->operation != IR_LOOP;
    return is_to_own_end ? "an arm jumps to its own end" : NULL;
  }
  if (region->opening->immediate != instruction->immediate) return "regions are not nested";
  // The last passes use a value wherever its definition is sure to have run.
  while (!verifier->function->is_counted && verifier->definitions.count > region->first_definition)
    verifier->is_available[vector_pop(&verifier->definitions)] = false;
  region->arms++;
  if (operation == IR_ELSE) return NULL;
  verifier->is_open[instruction->immediate] = false;
  verifier->regions.count--;
  uint32_t arms = region->opening->operation == IR_IF       ? 2
                  : region->opening->operation == IR_SWITCH ? region->opening->operand_count
                                                            : 1;
  return region->arms == arms ? NULL : "a region has the wrong number of arms";
}

static const char *find_fault(Verifier *verifier) {
  bool is_cut_off = false;
  vector_for (instruction, &verifier->code->instructions) {
    if (is_cut_off && instruction->operation != IR_ELSE && instruction->operation != IR_END)
      return "code follows a jump";
    is_cut_off = never_continues(instruction->operation);
    const char *fault = check_values(verifier, instruction);
    if (!fault) fault = check_types(verifier, instruction);
    if (!fault) fault = check_regions(verifier, instruction);
    if (fault) return fault;
  }
  return is_cut_off && verifier->regions.count == 0 ? NULL : "control runs off the end";
}

void verify(const IrModule *module, const IrFunction *function, const IrCode *code, const char *pass) {
  Verifier verifier = {.module = module, .function = function, .code = code};
  verifier.is_available = arena_array(&verifier.arena, bool, code->values.count);
  verifier.is_open = arena_array(&verifier.arena, bool, code->label_count);
  for (Value parameter = 1; parameter <= function->parameters.count; parameter++)
    verifier.is_available[parameter] = true;
  const char *fault = find_fault(&verifier);
  arena_free(&verifier.arena);
  if (!fault) return;
  Diagnostic *error = report(module->diagnostics, ERROR_INTERNAL, function->span,
                             "the compiler made a mistake in `%s` while %s: %s", function->name, pass, fault);
  Buffer listing = {.arena = module->arena};
  print_ir(&listing, module, function, code);
  add_note(error, "the code was\n%s", buffer_terminated(&listing));
}
