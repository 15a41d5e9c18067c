// Replaces calls with their callee's code. The caller is replayed through the builder, so constants that reach an
// inlined body are folded on the way.
#include "ir/passes.h"

typedef struct Inliner {
  Pipeline *pipeline;
  Builder *builder;
  Replay *caller, callee;
} Inliner;

// Code whose only way out is its last instruction needs no join point, and its results stay known.
static bool exits_only_at_end(const IrCode *code) {
  for (uint32_t i = 0; i + 1 < code->instructions.count; i++) {
    IrOperation operation = code->instructions.items[i].operation;
    if (operation == IR_RETURN || is_tail_call(operation)) return false;
  }
  return vector_last(&code->instructions).operation != IR_UNREACHABLE;
}

static void finish_straight_callee(Inliner *inliner, const Instruction *call) {
  const Instruction *last = &vector_last(&inliner->callee.code->instructions);
  const Value *operands = replayed_operands(&inliner->callee, last);
  if (last->operation != IR_RETURN) {
    define_results(inliner->caller, call, replay_without_tail(&inliner->callee, last, operands));
    return;
  }
  for (uint32_t i = 0; i < call->result_count; i++)
    inliner->caller->values.items[call->result + i] = ir_snapshot(inliner->builder, operands[i]);
}

// The result that the caller assigns to this argument straight after the call, if the argument is a variable that the
// call has to itself. Otherwise the number of results.
static uint32_t result_for_argument(const IrCode *code, const Instruction *call, uint32_t argument) {
  Value variable = operands_of(code, call)[argument];
  if (call->result_count == 0 || count_uses(code, call, variable) > 1) return call->result_count;
  for (const Instruction *move = call + 1; move->operation == IR_MOVE; move++) {
    uint32_t result = operands_of(code, move)[0] - call->result;
    if (result >= call->result_count) break;
    if (move->result == variable) return result;
  }
  return call->result_count;
}

static bool is_first_assignment(const IrCode *code, const Instruction *move) {
  const Instruction *first = code->instructions.items;
  while (first->result != move->result) first++;
  return first == move;
}

// A `mut` argument is moved into a variable of the callee, and comes back as a result. Letting the caller's variable be
// all three keeps what later passes know about it. An earlier assignment would overwrite the argument.
static void share_variables(Inliner *inliner, const Instruction *call) {
  Replay *callee = &inliner->callee;
  const IrCode *code = callee->code;
  for (const Instruction *move = code->instructions.items; move->operation == IR_MOVE; move++) {
    Value parameter = operands_of(code, move)[0];
    if (parameter > call->operand_count || count_among(code->operands.items, code->operands.count, parameter) > 1)
      continue;
    uint32_t result = result_for_argument(inliner->caller->code, call, parameter - 1);
    Value variable = callee->values.items[parameter];
    if (result == call->result_count || value_info(code, move->result)->kind != VALUE_VARIABLE ||
        value_info(code, move->result)->type != ir_type(inliner->builder, variable) || !is_first_assignment(code, move))
      continue;
    callee->values.items[move->result] = variable;
    if (callee->returns_here) callee->results.items[result] = variable;
  }
}

// The steps of a generator mention one another, so one may have been improved before the next could be inlined into it.
static bool calls_fusible(const IrModule *module, const IrCode *code) {
  vector_for (call, &code->instructions) {
    if (is_direct_call(call->operation) && module->functions.items[call->immediate]->is_fusible) return true;
  }
  return false;
}

static void inline_call(Inliner *inliner, const Instruction *call, const IrFunction *function, const Value *arguments) {
  Builder *b = inliner->builder;
  Replay *callee = &inliner->callee;
  const IrCode *code = &function->code;
  start_replay(callee, b, function, code);
  callee->call_origin = b->origin;
  inliner->pipeline->has_found_function |= calls_fusible(b->module, code);
  for (uint32_t i = 0; i < function->parameters.count; i++) {
    callee->values.items[i + 1] = arguments[i];
    inliner->pipeline->has_found_function |= value_info(&b->code, arguments[i])->kind == VALUE_FUNCTION;
  }
  bool is_straight = !is_tail_call(call->operation) && exits_only_at_end(code);
  callee->returns_here = !is_tail_call(call->operation) && !is_straight;
  callee->results.count = 0;
  for (uint32_t i = 0; callee->returns_here && i < function->results.count; i++)
    vector_push(b->arena, &callee->results, ir_value(b, function->results.items[i], VALUE_VARIABLE, 0));
  share_variables(inliner, call);
  if (callee->returns_here) callee->exit = ir_block(b);
  replay_range(callee, 0, code->instructions.count - is_straight);
  if (is_straight) finish_straight_callee(inliner, call);
  for (uint32_t i = 0; is_straight && i < call->result_count; i++)
    inliner->pipeline->has_found_function |=
        value_info(&b->code, inliner->caller->values.items[call->result + i])->kind == VALUE_FUNCTION;
  if (callee->returns_here) ir_end(b);
  for (uint32_t i = 0; i < callee->results.count; i++)
    inliner->caller->values.items[call->result + i] = ir_snapshot(b, callee->results.items[i]);
}

static void inline_unrolled(Inliner *inliner, const Instruction *call, const IrFunction *function,
                            const Value *arguments) {
  Builder *b = inliner->builder;
  Value *results = arena_array(b->arena, Value, function->results.count);
  unroll_call(b, function, arguments, results);
  if (is_tail_call(call->operation)) ir_return(b, results, function->results.count);
  for (uint32_t i = 0; i < call->result_count; i++)
    inliner->caller->values.items[call->result + i] = ir_snapshot(b, results[i]);
}

// NULL unless it is a call of a known function.
static IrFunction *callee_of(const IrModule *module, const IrCode *code, const Instruction *instruction) {
  if (is_direct_call(instruction->operation)) return module->functions.items[instruction->immediate];
  if (!is_any_call(instruction->operation)) return NULL;
  const ValueInfo *slot = value_info(code, operands_of(code, instruction)[instruction->operand_count - 1]);
  return slot->kind == VALUE_FUNCTION ? module->functions.items[slot->bits] : NULL;
}

static bool passes_function(const IrCode *code, const Instruction *call) {
  bool does = false;
  for (uint32_t i = 0; i < call->operand_count; i++)
    does |= value_info(code, operands_of(code, call)[i])->kind == VALUE_FUNCTION;
  return does;
}

static void replay_known_call(Inliner *inliner, IrFunction *caller, const Instruction *call, IrFunction *callee) {
  const Value *arguments = replayed_operands(inliner->caller, call);
  if (callee->is_unrolled) {
    inline_unrolled(inliner, call, callee, arguments);
  } else if (should_inline(inliner->builder, caller, callee)) {
    inline_call(inliner, call, callee, arguments);
    if (caller->inlined_depth <= callee->inlined_depth) caller->inlined_depth = callee->inlined_depth + 1;
  } else {
    Instruction direct = *call;
    direct.operation = is_tail_call(call->operation) ? IR_TAIL_CALL : IR_CALL;
    direct.immediate = specialised(inliner->pipeline, callee, arguments)->index;
    direct.operand_count = callee->parameters.count;
    replay_instruction(inliner->caller, &direct);
  }
}

static bool has_work(const IrModule *module, const IrCode *code) {
  vector_for (instruction, &code->instructions) {
    const IrFunction *callee = callee_of(module, code, instruction);
    if (callee && (callee->inlining != INLINED_NOWHERE || callee->is_unrolled || passes_function(code, instruction)))
      return true;
  }
  return false;
}

bool inline_calls(Pipeline *pipeline, IrFunction *function, const IrCode *code) {
  const IrModule *module = pipeline->module;
  bool inlines = may_be_rearranged(module, function);
  if (!function->is_provisional && !(inlines && has_work(module, code))) return false;
  if (!pipeline->inliner) pipeline->inliner = arena_new(module->arena, Inliner);
  Inliner *inliner = pipeline->inliner;
  inliner->pipeline = pipeline;
  inliner->builder = &pipeline->builder;
  inliner->caller = start_rebuilding(pipeline, function, code);
  function->is_provisional = false;
  vector_for (instruction, &code->instructions) {
    IrFunction *callee = inlines ? callee_of(module, code, instruction) : NULL;
    if (callee && inliner->builder->is_reachable)
      replay_known_call(inliner, function, instruction, callee);
    else
      replay_instruction(inliner->caller, instruction);
  }
  return true;
}
