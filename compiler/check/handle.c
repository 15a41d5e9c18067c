// Handlers: which operations their arms are for, and the types of the handled expression, the arms and the whole.
#include "check/checker.h"

typedef struct {
  Checker *c;
  NodeId node, return_arm;
  Handler *handler;
  TypeId result;
} Handling;

static Definition *find_unqualified_operation(const Handling *handling, NodeId name) {
  Checker *c = handling->c;
  Definition *first = find_definition(c, NAMESPACE_VALUE, symbol_of(c, name));
  if (!first || !is_operation(first)) return first;
  // Of namesakes, the one is meant whose effect has the most arms here.
  Definition *best = first;
  uint32_t most = 0;
  for (Definition *next = first; next; next = earlier_operation(next)) {
    uint32_t covered = 0;
    for (uint32_t i = 1; i < child_count(c, handling->node); i++) {
      NodeId other = child(c, child(c, handling->node, i), 0);
      covered += other != NO_NODE && find_member(c->program, next->parent, symbol_of(c, other));
    }
    if (covered == most) best = NULL;
    if (covered <= most) continue;
    best = next;
    most = covered;
  }
  return best ? best : choose_operation(c, name, first);
}

// NULL after an error.
static Definition *resolve_operation(const Handling *handling, NodeId name) {
  Checker *c = handling->c;
  bool is_qualified = child(c, name, 0) != NO_NODE;
  bool is_unknown = !is_qualified && !find_definition(c, NAMESPACE_VALUE, symbol_of(c, name));
  Definition *found =
      is_qualified || is_unknown ? resolve_value(c, name, NO_TYPE) : find_unqualified_operation(handling, name);
  note_meaning(c, name, found, NO_TYPE);
  if (found) resolve_definition(c->program, found);
  c->flaw_count += !found || found->kind == DEFINITION_BROKEN;
  if (!found || found->kind == DEFINITION_BROKEN) return NULL;
  if (is_operation(found)) return found;
  bool is_io = found->kind == DEFINITION_FUNCTION && found->own_row == IO_ROW &&
               (found->module->is_library || found->is_from_host);
  error_at_node(c, ERROR_HANDLER, name,
                is_io ? "`%s` belongs to `IO`, which is built in and cannot be handled"
                      : "`%s` is not an operation of an effect",
                spelling_of(c, name));
  return NULL;
}

static TypeId effect_for(Handling *handling, Definition *declared) {
  Checker *c = handling->c;
  Handler *handler = handling->handler;
  vector_for (arm, &handler->arms) {
    if (arm->operation->parent == declared) return arm->effect;
  }
  TypeId effect = type_substitute(c->types, declared->type, fresh_generics(c, declared));
  handler->effects = row_with(c->types, handler->effects, effect);
  return effect;
}

static const HandlerArm *arm_for(const Handler *handler, const Definition *operation) {
  vector_for (arm, &handler->arms) {
    if (arm->operation == operation) return arm;
  }
  return NULL;
}

static void declare_arm(Handling *handling, NodeId node) {
  Checker *c = handling->c;
  NodeId name = child(c, node, 0);
  Definition *operation = name != NO_NODE ? resolve_operation(handling, name) : NULL;
  const HandlerArm *same = operation ? arm_for(handling->handler, operation) : NULL;
  NodeId earlier = name == NO_NODE ? handling->return_arm : same ? same->node : NO_NODE;
  if (earlier != NO_NODE) {
    Diagnostic *error = error_at_node(c, ERROR_HANDLER, name != NO_NODE ? name : child(c, node, 1),
                                      "this handler already has that arm");
    add_label(error, name_span(c, earlier), "first here");
    add_help(error, "to tell cases apart, use `match` inside one arm");
  } else if (name == NO_NODE) {
    handling->return_arm = node;
  } else if (operation) {
    vector_push(c->arena, &handling->handler->arms,
                (HandlerArm){.operation = operation, .effect = effect_for(handling, operation->parent), .node = node});
  }
}

static void report_missing_arms(const Handling *handling) {
  Checker *c = handling->c;
  vector_for (arm, &handling->handler->arms) {
    const Definition *effect = arm->operation->parent;
    vector_for (operation, &effect->members) {
      if (arm_for(handling->handler, *operation)) continue;
      const char *name = name_of(c->program, (*operation)->name);
      Diagnostic *error = error_at_name(c, ERROR_HANDLER, handling->node, "this handler of `%s` has no arm for `%s`",
                                        name_of(c->program, effect->name), name);
      add_label(error, definition_span(*operation), "declared here");
      add_help(error, "a handler covers every operation of each effect that it mentions");
      return;
    }
  }
}

// In a kept handler, each part is like a lambda of its own to `return`.
static Expression *check_part(Handling *handling, NodeId node, TypeId type) {
  Checker *c = handling->c;
  if (handling->handler->kept) c->frame->result = type;
  c->diverges = false;
  return check_expression(c, node, type);
}

static TypeId without_instances_of(Checker *c, TypeId row, TypeId handled) {
  TypeId named = named_part_of(c->types, row);
  TypeId rest = PURE_ROW;
  for (uint32_t i = 0; i < type_at(c->types, named)->count; i++) {
    TypeId effect = type_argument(c->types, named, i);
    if (effect != IO_EFFECT &&
        !names_effect(c->types, handled, c->program->definitions.items[type_at(c->types, effect)->value]))
      rest = row_with(c->types, rest, effect);
  }
  return rest;
}

static Expression *check_handled(Handling *handling, TypeId type) {
  Checker *c = handling->c;
  Frame *frame = c->frame;
  Handler *handler = handling->handler;
  TypeId likely = frame->likely_effects;
  TypeId handled = frame->handled_effects;
  uint32_t flaws = c->flaw_count;
  frame->row = handler->inner_row;
  frame->likely_effects = without_instances_of(c, likely, handler->effects);
  frame->handled_effects = row_union(c->types, handled ? handled : PURE_ROW, handler->effects);
  frame->is_suspended |= handler->kept != NULL;
  Expression *body = check_part(handling, child(c, handling->node, 0), type);
  frame->is_suspended &= !handler->kept;
  frame->likely_effects = likely;
  frame->handled_effects = handled;
  if (handler->kept && c->flaw_count == flaws) reject_suspended_references(c, handler->kept);
  return body;
}

static bool mentions_kind(const Types *types, TypeId id, TypeKind kind, uint32_t first, uint32_t end) {
  const Type *type = type_at(types, id);
  bool does = type->kind == kind && type->value >= first && type->value < end;
  for (uint32_t i = 0; i < type->count && !does; i++) does = mentions_kind(types, type->arguments[i], kind, first, end);
  return does;
}

bool takes_generics(const Types *types, const Definition *operation, uint32_t first, uint32_t end) {
  bool does = false;
  for (uint32_t i = 0; i < function_arity(types, operation->type); i++)
    does |= mentions_kind(types, type_argument(types, operation->type, i), TYPE_PARAMETER, first, end);
  return does;
}

// An arm needs the types of its parameters beforehand. Arguments that only say what it resumes with are its to choose.
static void infer_arguments(Handling *handling, bool has_arms) {
  Checker *c = handling->c;
  Handler *handler = handling->handler;
  TypeId wanted = PURE_ROW;
  vector_for (arm, &handler->arms) {
    uint32_t count = arm->operation->parent->generics.count;
    if (count > 0 && (has_arms || takes_generics(c->types, arm->operation, 0, count)))
      wanted = row_with(c->types, wanted, arm->effect);
  }
  if (wanted != PURE_ROW) match_effects(c, handling->node, effects_so_far(c, handler->inner_row), wanted);
}

// The arm for a generic operation has to hold for every type, so it sees each as one that is unlike all others.
static TypeId type_of_operation(Checker *c, HandlerArm *arm) {
  Definition *operation = arm->operation;
  uint32_t inherited = operation->parent->generics.count;
  TypeId *generics = arena_array(c->arena, TypeId, operation->generics.count);
  arm->first_rigid = c->analysis->rigids.count;
  for (uint32_t i = 0; i < operation->generics.count; i++) {
    Generic generic = operation->generics.items[i];
    generics[i] = i < inherited ? type_argument(c->types, arm->effect, i)
                                : type_leaf(c->types, TYPE_RIGID, c->analysis->rigids.count);
    if (i >= inherited) vector_push(c->arena, &c->analysis->rigids, generic);
  }
  for (uint32_t i = operation->parent->bounds.count; i < operation->bounds.count; i++)
    vector_push(c->arena, &c->body->assumptions, type_substitute(c->types, operation->bounds.items[i], generics));
  return instantiate(c, arm->node, (Instance){operation, generics});
}

static Expression *check_arm_body(Handling *handling, NodeId node, const TypeId *types, uint32_t count,
                                  Locals *parameters) {
  Checker *c = handling->c;
  NodeId patterns = child(c, node, 1);
  uint32_t scope = open_scope(c);
  uint32_t height = operand_height(c);
  if (child_count(c, patterns) != count)
    error_at_node(c, ERROR_MISMATCH, child(c, node, 0), "`%s` has %u parameter%s, but this arm has %u",
                  spelling_of(c, child(c, node, 0)), count, plural(count), child_count(c, patterns));
  for (uint32_t i = 0; i < child_count(c, patterns); i++)
    vector_push(
        c->arena, parameters,
        bind_pattern(c, child(c, patterns, i), i < count ? without_mode(c->types, types[i]) : ERROR_TYPE, MODE_VALUE));
  Expression *body = check_part(handling, child(c, node, 2), handling->result);
  close_scope(c, scope);
  return finish_block(c, height, body);
}

// It is easy to take an arm's value for the operation's result.
static void explain_arm_value(Checker *c, const HandlerArm *arm, Diagnostic *error) {
  if (!error || arm->resumes > 0 || error->span.end + 1 < span_of(c, arm->node).end) return;
  add_note(error, "an arm that does not resume gives the value of the whole `handle`");
  if (!error->help && function_result(c->types, arm->operation->type) != NEVER_TYPE)
    add_help(error, "to go on after `%s`, end the arm with `resume(...)`", name_of(c->program, arm->operation->name));
}

static void check_operation_arm(Handling *handling, uint32_t index) {
  Checker *c = handling->c;
  Handler *handler = handling->handler;
  HandlerArm *arm = &handler->arms.items[index];
  TypeId type = type_of_operation(c, arm);
  uint32_t scope = open_scope(c);
  arm->row = c->frame->row = fresh_row(c);
  arm->resumption =
      declare_resumption(c, (Resumption){handler, index, function_result(c->types, type), handling->result});
  arm->first_local = arm->resumption->index;
  bool had_return = c->frame->has_return;
  c->frame->has_return = false;
  uint32_t reported = c->module->diagnostics.all.count;
  arm->body = check_arm_body(handling, arm->node, type_at(c->types, type)->arguments, function_arity(c->types, type),
                             &arm->parameters);
  explain_arm_value(c, arm, mismatch_since(c, reported));
  arm->has_return = c->frame->has_return;
  c->frame->has_return |= had_return;
  close_scope(c, scope);
  arm->resumption->name = 0;
  add_flow(c, (Flow){.source = arm->row, .target = handler->row, .node = handling->node, .is_performed = true});
  keep_settled(c, &arm->effect);
}

static Expression *check_parts(Handling *handling) {
  Checker *c = handling->c;
  Handler *handler = handling->handler;
  TypeId type = handling->return_arm != NO_NODE ? fresh_variable(c) : handling->result;
  Expression *body = check_handled(handling, type);
  infer_arguments(handling, false);
  c->frame->row = handler->row;
  Locals returned = {0};
  if (handling->return_arm != NO_NODE)
    handler->returned = check_arm_body(handling, handling->return_arm, &type, 1, &returned);
  handler->result = returned.count > 0 ? returned.items[0] : NULL;
  for (uint32_t i = 0; i < handler->arms.count; i++) check_operation_arm(handling, i);
  infer_arguments(handling, true);
  add_flow(c, (Flow){.source = handler->inner_row,
                     .target = handler->row,
                     .handled = handler->effects,
                     .node = handling->node,
                     .is_performed = true});
  return body;
}

Expression *infer_handle(Checker *c, NodeId node, TypeId expected) {
  Handler *handler = arena_new(c->arena, Handler);
  Handling handling = {c, node, NO_NODE, handler, expected != NO_TYPE ? expected : fresh_variable(c)};
  *handler = (Handler){.effects = PURE_ROW, .row = fresh_row(c)};
  handler->inner_row = fresh_row(c);
  uint32_t flaws = c->flaw_count;
  for (uint32_t i = 1; i < child_count(c, node); i++) declare_arm(&handling, child(c, node, i));
  bool is_sound = c->flaw_count == flaws;
  if (is_sound) report_missing_arms(&handling);
  Frame *outer = c->frame;
  TypeId outer_row = outer->row;
  bool diverges = c->diverges;
  Frame frame;
  Boundary boundary = {handler, outer->boundary};
  if (keeps_resume(c, node)) {
    enter_lambda(c, &frame);
    frame.likely_effects = outer->likely_effects;
    frame.is_handler = true;
    handler->kept = frame.code;
  } else {
    outer->boundary = &boundary;
  }
  Expression *handle = new_unary(c, EXPRESSION_HANDLE, node, handling.result, check_parts(&handling));
  handle->handler = handler;
  c->frame = outer;
  outer->row = outer_row;
  outer->boundary = boundary.outer;
  c->diverges = diverges;
  // Which effect a broken arm was meant to handle is unknown, so none is passed on.
  if (is_sound) perform(c, node, handler->row, NULL);
  vector_push(c->arena, &c->body->handles, handle);
  return handler->kept ? after_copies(c, &frame, handle) : handle;
}

// What holds of a type only inside the arm must not leave it.
void reject_escaping_rigids(Checker *c, const Expression *handle) {
  vector_for (arm, &handle->handler->arms) {
    uint32_t end = arm->first_rigid + arm->operation->generics.count - arm->operation->parent->generics.count;
    if (end == arm->first_rigid) continue;
    bool escapes = mentions_kind(c->types, handle->type, TYPE_RIGID, arm->first_rigid, end) ||
                   mentions_kind(c->types, arm->effect, TYPE_RIGID, arm->first_rigid, end);
    for (uint32_t i = 0; i < arm->first_local; i++)
      escapes |= mentions_kind(c->types, c->body->locals.items[i]->type, TYPE_RIGID, arm->first_rigid, end);
    if (!escapes) continue;
    Diagnostic *error = error_at_node(c, ERROR_MISMATCH, child(c, arm->node, 0),
                                      "a value whose type is a parameter of `%s` leaves this arm",
                                      name_of(c->program, arm->operation->name));
    add_note(error, "each call may choose another type for it");
  }
}
