// Making a call, of whatever kind, and seeing to what it comes back with.
#include "ir/lower.h"

Power power_of_mention(Lowerer *l, const Expression *mention) {
  if (!l->program->has_effects) return POWER_NONE;
  bool is_made_here = is_call(mention);
  return power_of_row(&l->control, l->job.instance.definition, row_of_mention(l->program, mention),
                      is_made_here ? l->context.power : l->control.greatest);
}

// An arm has to see a panic pass, to aim it at its own handler.
bool can_leave_to(const Lowerer *l, Context callee) {
  if (!may_stop(callee)) return true;
  return !l->landing && may_stop(l->job.context) && !(l->job.kind == JOB_ENTRY && l->control.has_try);
}

void return_loans(Lowerer *l) {
  while (l->loans.count > 0) fill_place(l, &vector_pop(&l->loans));
}

// A callee that unwinds still gives back what it was lent.
static void finish_call(Lowerer *l, Context context, uint32_t base) {
  return_loans(l);
  check_status(l, context, base);
  for (uint32_t i = 0; i < l->records.count; i++) ir_keep(l->b, l->records.items[i]);
}

void call_in_context(Lowerer *l, const IrFunction *function, Context context, uint32_t base, bool is_tail) {
  Value first = ir_call(l->b, is_tail ? IR_TAIL_CALL : IR_CALL, function->index, stack_at(l, base), height(l) - base,
                        function->results.items, function->results.count);
  l->stack.count = base;
  if (is_tail) return;
  push_run(l, first, function->results.count);
  finish_call(l, context, base);
}

void call_function(Lowerer *l, const IrFunction *function, uint32_t base, bool is_tail) {
  call_in_context(l, function, (Context){.catches = function->catches}, base, is_tail);
}

// The function comes first on the stack, but its captures and its slot are passed last. Nothing tells what kind of code
// is behind it, so in a program with handlers every function value is passed their chain.
void call_closure(Lowerer *l, TypeId type, Context context, uint32_t base, bool is_tail) {
  IrTypes results = {0};
  add_function_results(l, &results, type, takes_addresses(l, type, l->control.greatest));
  if (l->control.greatest > POWER_NONE) push(l, context.power > POWER_NONE ? evidence_here(l) : word_constant(l, 0));
  push_copies(l, base, 2);
  Value first = ir_call(l->b, is_tail ? IR_TAIL_CALL_SLOT : IR_CALL_SLOT, 0, stack_at(l, base + 2),
                        height(l) - base - 2, results.items, results.count);
  l->stack.count = base;
  if (is_tail) return;
  push_run(l, first, results.count);
  finish_call(l, context, base);
}

// Dispatch is static: with its types known, a trait's method is the impl's, the default, or the structural one.
static Instance dispatch(Lowerer *l, Instance method) {
  Instance found = find_method(l->program, method);
  if (found.definition || !method.definition->parent->own_needs) return found;
  const char *name = format_string(l->arena, "structural_%s", name_of(l->program, method.definition->name));
  return (Instance){library_definition(l->program, "traits", NAMESPACE_VALUE, name), method.generics};
}

// The checker cannot see the bounds of an impl that only a caller's types choose, such as a `Show` of a field.
static void reject_method(Lowerer *l, Instance method, uint32_t base, bool is_tail) {
  Buffer self = {.arena = l->arena};
  print_type(&self, l->program, method.definition,
             type_substitute(l->types, method.definition->parent->self_type, method.generics));
  report(l->module->diagnostics, ERROR_NO_IMPL, l->job.function->span, "`%s` does not implement `%s`, which this needs",
         buffer_terminated(&self), name_of(l->program, method.definition->parent->name));
  IrTypes results = {0};
  add_function_results(l, &results, instantiate_type(l->program, method.definition->type, method.generics), false);
  ir_unreachable(l->b);
  l->stack.count = base;
  if (!is_tail) push_run(l, ir_values(l->b, VALUE_TEMPORARY, results.items, results.count), results.count);
}

// What is suspended may be resumed under a `try`. A kernel only has a catching form if it can panic.
static Context context_for(const Lowerer *l, const Definition *callee, Power power) {
  if (!callee->code.body) return (Context){.catches = l->context.catches && takes_site(callee)};
  return (Context){power, l->context.catches || (power == POWER_SUSPENDS && l->control.has_try),
                   power > POWER_NONE ? l->context.known : NULL};
}

void call_effectful(Lowerer *l, Instance written, Power power, uint32_t base, Value site, bool is_tail) {
  Instance instance = is_trait_member(written.definition) ? dispatch(l, written) : written;
  if (!instance.definition) {
    reject_method(l, written, base, is_tail);
    return;
  }
  complete_definition(l->program, instance.definition);
  bool is_extern = !instance.definition->code.body;
  if (!is_extern || !lower_intrinsic(l, instance, base, site)) {
    Context context = context_for(l, instance.definition, power);
    if (takes_site(instance.definition)) push(l, site);
    if (context.power > POWER_NONE) push(l, evidence_here(l));
    call_in_context(l, instance_function(l, instance, context), context, base, is_tail && !is_extern);
  }
  if (!is_tail || !is_extern) return;
  return_from(l, base);
}

// For the library's helpers to derived code, which have at most one generic and cannot panic.
void call_library(Lowerer *l, const char *module, const char *name, TypeId generic, uint32_t base, bool is_tail) {
  Instance instance = {library_definition(l->program, module, NAMESPACE_VALUE, name),
                       generic != NO_TYPE ? &generic : NULL};
  call_instance(l, concrete_instance(l, instance), base, int_constant(l, 0), is_tail);
}

void call_library_plainly(Lowerer *l, const char *module, const char *name, uint32_t base) {
  Context context = l->context;
  l->context.catches = false;
  call_library(l, module, name, NO_TYPE, base, false);
  l->context = context;
}

Value call_kernel(Lowerer *l, Kernel kernel, const Value *arguments) {
  bool may_panic =
      kernel == KERNEL_SLICE || kernel == KERNEL_REPEAT || kernel == KERNEL_DECODE || kernel == KERNEL_PANIC;
  const IrFunction *function = kernel_function(l, kernel, may_panic && l->context.catches);
  Value result = ir_call_directly(l->b, IR_CALL, function, arguments);
  check_status(l, (Context){.catches = function->catches}, height(l));
  return result;
}

void panic_with(Lowerer *l, const char *message, Value site) {
  call_kernel(l, KERNEL_PANIC, (Value[]){text_constant(l, message), site});
  ir_unreachable(l->b);
}
