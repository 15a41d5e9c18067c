// Performing an operation. Where the handlers around are known, that is a direct call of the arm, which can be inlined.
// Elsewhere it is a call of the operation's dispatcher, which looks along the chain for a handler with such an arm.
#include "ir/lower_effects.h"

typedef struct {
  uint32_t kind;
  const IrFunction *entry;
} Choice;

typedef struct Dispatcher {
  Instance operation;
  TypeId effect;
  IrFunction *function;
  Vector(Choice) choices; // in order of kind
} Dispatcher;

typedef struct {
  const HandlerInstance *instance;
  const HandlerArm *arm;
  TypeId effect;
} Offer;

// All that the program has of one operation, at whatever types.
typedef struct Exchange {
  Vector(Dispatcher *) dispatchers;
  Vector(Offer) offers;
} Exchange;

static Exchange *exchange_for(Lowerer *l, const Definition *operation) {
  uint32_t *index = map_slot(l->arena, &l->exchange_indices, operation->id);
  if (*index == 0) {
    vector_push(l->arena, &l->exchanges, arena_new(l->arena, Exchange));
    *index = l->exchanges.count;
  }
  return l->exchanges.items[*index - 1];
}

static TypeId effect_of_arm(Lowerer *l, const HandlerInstance *instance, const HandlerArm *arm) {
  return type_erase(l->types, concrete_in(l, &instance->job, arm->effect));
}

static void connect(Lowerer *l, Dispatcher *dispatcher, Offer offer) {
  if (dispatcher->effect != offer.effect) return;
  const IrFunction *entry = entry_of_arm(l, offer.instance, offer.arm, dispatcher->operation, l->control.has_try);
  vector_push(l->arena, &dispatcher->choices, (Choice){offer.instance->kind, entry});
}

void register_handler(Lowerer *l, const HandlerInstance *instance) {
  vector_for (arm, &instance->handler->arms) {
    Exchange *exchange = exchange_for(l, arm->operation);
    Offer offer = {instance, arm, effect_of_arm(l, instance, arm)};
    vector_push(l->arena, &exchange->offers, offer);
    vector_for (dispatcher, &exchange->dispatchers) connect(l, *dispatcher, offer);
  }
}

static const IrFunction *dispatcher_for(Lowerer *l, Instance operation, TypeId effect) {
  const Definition *definition = operation.definition;
  TypeId key = instance_key(l, operation, (Context){.power = POWER_PERFORMS});
  IrFunction *function = known_function(l, JOB_FUNCTION, definition->id, key);
  if (function) return function;
  function = declare_function(l, name_of(l->program, definition->name), definition_span(definition));
  add_signature(l, function, instantiate_type(l->program, definition->type, operation.generics), false, false);
  add_parameter(l, function, IR_WORD);
  share_function(l, JOB_FUNCTION, definition->id, key, function);
  Dispatcher *dispatcher = arena_new(l->arena, Dispatcher);
  *dispatcher = (Dispatcher){.operation = operation, .effect = effect, .function = function};
  Exchange *exchange = exchange_for(l, definition);
  vector_push(l->arena, &exchange->dispatchers, dispatcher);
  vector_for (offer, &exchange->offers) connect(l, dispatcher, *offer);
  return function;
}

static const HandlerArm *find_arm(Lowerer *l, const HandlerInstance *instance, const Definition *operation,
                                  TypeId effect) {
  vector_for (arm, &instance->handler->arms) {
    if (arm->operation == operation && effect_of_arm(l, instance, arm) == effect) return arm;
  }
  return NULL;
}

bool lower_perform(Lowerer *l, Instance operation, uint32_t base, Span span, bool is_last) {
  const Definition *declared = operation.definition->parent;
  TypeId effect = type_erase(l->types, type_substitute(l->types, declared->type, operation.generics));
  Context context = {.power = greater_power(POWER_PERFORMS, map_get(&l->control.of_effect, declared->id)),
                     .catches = l->control.has_try};
  const IrFunction *callee = NULL;
  Value link = evidence_here(l);
  trace_perform(l, operation, base, span);
  for (const HandlerInstance *known = l->context.known; known && !callee; known = known->site.known) {
    const HandlerArm *arm = find_arm(l, known, operation.definition, effect);
    if (!arm) {
      link = load_word(l, link, LINK_NEXT);
      continue;
    }
    callee = entry_of_arm(l, known, arm, operation, l->context.catches);
    context = context_of_entry(l, known, arm, l->context.catches);
  }
  push(l, link);
  // A panic in the arm is already aimed at its own handler, so even an arm can leave to it.
  bool is_tail = is_last && !l->landing && !l->guard && (may_stop(l->job.context) || !may_stop(context));
  call_in_context(l, callee ? callee : dispatcher_for(l, operation, effect), context, base, is_tail);
  return !is_tail;
}

static void choose_arm(Lowerer *l, const Choice *choices, uint32_t count, Value kind) {
  enum { MOST_TRIED_IN_TURN = 4 };
  if (count > MOST_TRIED_IN_TURN) {
    ir_if_compared(l->b, IS_LESS, kind, word_constant(l, choices[count / 2].kind));
    choose_arm(l, choices, count / 2, kind);
    ir_else(l->b);
    choose_arm(l, choices + count / 2, count - count / 2, kind);
    ir_end(l->b);
    return;
  }
  for (uint32_t i = 0; i < count; i++) {
    ir_if_word(l->b, kind, choices[i].kind);
    ir_call_directly(l->b, IR_TAIL_CALL, choices[i].entry, stack_at(l, 0));
    ir_end(l->b);
  }
}

// The chain can only run out while a kept computation is being abandoned, when its handlers are gone.
static void build_dispatcher(Lowerer *l, const Dispatcher *dispatcher) {
  IrFunction *function = dispatcher->function;
  start_function(l, function);
  Value link = ir_variable(l->b, IR_WORD, function->parameters.count);
  push_run(l, 1, function->parameters.count - 1);
  push(l, link);
  IrLabel next = ir_loop(l->b);
  ir_if(l->b, link);
  choose_arm(l, dispatcher->choices.items, dispatcher->choices.count, load_word(l, link, LINK_KIND));
  ir_move(l->b, link, load_word(l, link, LINK_NEXT));
  ir_repeat(l->b, next);
  panic_with(l, format_string(l->arena, "`%s` was performed where no handler for it is active", function->name),
             site_at(l, function->span));
  finish_function(l);
}

void build_dispatchers(Lowerer *l) {
  vector_for (exchange, &l->exchanges) {
    vector_for (dispatcher, &(*exchange)->dispatchers) build_dispatcher(l, *dispatcher);
  }
}
