// The errors of ownership. Each shows both ends of the conflict, and says what to change.
#include "check/planner.h"

static void append_path(Buffer *out, Program *program, const Plan *plan, PathId id, bool is_whole) {
  const Path *path = path_at(plan, id);
  if (path->step == STEP_ROOT) {
    buffer_string(out, path->variable->local->name ? name_of(program, path->variable->local->name) : "_");
    return;
  }
  if (path->step >= STEP_SHARED && is_whole) buffer_byte(out, '*');
  append_path(out, program, plan, path->parent, is_whole && path->step >= STEP_SHARED);
  if (path->step == STEP_ELEMENT) buffer_string(out, "[_]");
  if (path->is_unseen) buffer_string(out, "._");
  if (path->step != STEP_FIELD || path->is_unseen) return;
  Symbol name = erased_field_at(program, path_at(plan, path->parent)->type, path->tag, path->index).name;
  if (name)
    buffer_format(out, ".%s", name_of(program, name));
  else
    buffer_format(out, ".%u", path->index);
}

const char *describe_path(Program *program, Arena *arena, const Plan *plan, PathId path) {
  Buffer out = {.arena = arena};
  append_path(&out, program, plan, path, true);
  return buffer_terminated(&out);
}

static const char *quoted(const Planner *p, PathId path) {
  if (!path_of(p, path)->variable->local->name) return "this value";
  return format_string(p->arena, "`%s`", describe_path(p->program, p->arena, p->plan, path));
}

const char *type_name(const Planner *p, TypeId type) {
  return type_as_text(p->arena, p->program, p->instance.generics ? NULL : p->instance.definition, type);
}

static Span span_at(const Planner *p, NodeId node) { return node_span(p->syntax, node); }

static Span name_at(const Planner *p, NodeId node) { return token_span(p->syntax, node_token(p->syntax, node)); }

static bool is_capture(const Planner *p, NodeId node) {
  return node_kind(p->syntax, node) == NODE_LAMBDA || node_kind(p->syntax, node) == NODE_HANDLE;
}

// What a lambda does to a variable is shown where it first mentions it.
static Span span_of_use(const Planner *p, NodeId node, PathId path) {
  const Node *whole = node_at(p->syntax, node);
  for (uint32_t i = whole->first_token; is_capture(p, node) && i < whole->end_token; i++) {
    const Token *token = &p->syntax->tokens.items[i];
    if (token->kind == TOKEN_IDENTIFIER && token->value == path_of(p, path)->variable->local->name)
      return token_span(p->syntax, token);
  }
  return span_at(p, node);
}

static Span span_of_event(const Planner *p, const Event *event) { return span_of_use(p, event->node, event->path); }

// NULL if the variable has had its error.
static Diagnostic *report_once(Planner *p, PathId path, DiagnosticCode code, Span span, const char *message) {
  Variable *variable = path_of(p, path)->variable;
  if (variable->is_reported) return NULL;
  variable->is_reported = code == ERROR_QUANTITY;
  return report(p->diagnostics, code, span, "%s", message);
}

static void label_declaration(const Planner *p, Diagnostic *error, PathId path, const char *text) {
  const Local *local = path_of(p, path)->variable->local;
  if (local->name) add_label(error, name_at(p, local->node), "%s", text);
}

static const char *how_it_moved(const Planner *p, const Event *move) {
  if (node_kind(p->syntax, move->node) == NODE_HANDLE)
    return ": a handler whose `resume` is kept captures it, as a lambda does";
  if (is_capture(p, move->node)) return ": the lambda captures it";
  if (!move->callee) return "";
  const char *name = name_of(p->program, move->callee->name);
  TypeId type = path_of(p, move->path)->type;
  return format_string(p->arena, ": `%s` takes `%s%s`", name, nature_of(p->program, type) ? "" : "own ",
                       type_name(p, type));
}

static void advise_on_move(const Planner *p, Diagnostic *error, const Event *move) {
  TypeId type = path_of(p, move->path)->type;
  if (nature_of(p->program, type) == IS_EXCLUSIVE) {
    add_help(error, "a `mut` reference is never copied; borrow it again with `&mut *r`");
  } else if (!nature_of(p->program, type)) {
    add_help(error, "give up a copy in a variable of its own, or assign a new value first");
  } else if (move->callee && !move->callee->module->is_library) {
    add_help(error, "use it before it is moved, or let `%s` take `ref %s`", name_of(p->program, move->callee->name),
             type_name(p, type));
  } else {
    add_help(error, node_kind(p->syntax, move->node) == NODE_HANDLE
                        ? "use it before the `handle`, or copy the fields that the handler needs"
                    : is_capture(p, move->node) ? "pass it to the lambda as a `ref` parameter instead"
                                                : "use it before it is moved, or borrow it with `&` instead");
  }
}

// Whether it is a handler, and not a loop that was written, that leads from the later event back to the earlier.
static bool is_repeated_by_handler(const Planner *p, const Event *earlier, const Event *later) {
  uint32_t first = (uint32_t)(earlier - p->plan->events.items);
  uint32_t last = (uint32_t)(later - p->plan->events.items);
  uint32_t innermost = UINT32_MAX;
  for (uint32_t i = 0; i < p->loops.count; i++) {
    if (p->loops.items[i].first <= first && last <= p->loops.items[i].last) innermost = i;
  }
  bool is = false;
  vector_for (loop, &p->handler_loops) is |= *loop == innermost;
  return is;
}

void report_use_after_move(Planner *p, const Event *use, const Event *move, bool is_certain) {
  Span span = span_of_event(p, use);
  Span earlier = move ? span_of_event(p, move) : span;
  PathId moved = move ? move->path : use->path;
  bool is_quantity = is_linear(p, moved);
  const char *format = is_quantity                       ? "%s is linear, but is used again"
                       : use->kind == EVENT_WRITE        ? "%s is assigned to after what holds it was moved"
                       : !is_within(p, use->path, moved) ? "%s is used after a part of it was moved"
                                                         : "%s is used after it was moved";
  Diagnostic *error = report_once(p, use->path, is_quantity ? ERROR_QUANTITY : ERROR_MOVED, span,
                                  format_string(p->arena, format, quoted(p, use->path)));
  if (!move) return;
  bool is_rerun = move >= use && is_repeated_by_handler(p, use, move);
  const char *when = is_rerun      ? ", on an earlier run"
                     : move >= use ? ", on an earlier turn of the loop"
                     : is_certain  ? ""
                                   : ", on some paths";
  if (is_rerun)
    add_note(error,
             "an arm runs once for each operation, and the handled code runs again if an arm resumes more than once");
  add_label(error, earlier, "%s here%s%s", is_quantity ? "used" : "moved", when,
            is_quantity ? "" : how_it_moved(p, move));
  if (earlier.start != span.start) add_label(error, span, "used %shere", is_quantity ? "again " : "");
  if (is_quantity)
    add_help(error, "use it exactly once; lending it with `ref` is not a use");
  else if (move == use && !is_capture(p, move->node))
    add_help(error, is_rerun ? "move it after the `handle`, or lend it instead"
                             : "move it after the loop, lend it instead, or assign a new value before the next turn");
  else
    advise_on_move(p, error, move);
}

static void label_loan(const Planner *p, Diagnostic *error, const Event *loan) {
  add_label(error, span_of_event(p, loan), "%s is borrowed%s here", quoted(p, loan->path),
            loan->kind == EVENT_LOCK ? " exclusively" : "");
}

void report_conflict(Planner *p, const Event *loan, const Event *access, const Event *need) {
  if (access->is_replayed && (*map_slot(p->arena, &p->reported_replays, access->node))++ > 0) return;
  const char *verb = access->kind == EVENT_MOVE    ? "moved"
                     : access->kind == EVENT_WRITE ? "assigned to"
                     : access->kind == EVENT_LOCK  ? "lent as `mut`"
                                                   : "used";
  Diagnostic *error = report(p->diagnostics, access->kind == EVENT_MOVE ? ERROR_IMMOVABLE : ERROR_CONFLICTING_BORROW,
                             span_of_event(p, access), "%s cannot be %s while it is borrowed%s",
                             quoted(p, access->path), verb, loan->kind == EVENT_LOCK ? " exclusively" : "");
  if (loan != access) label_loan(p, error, loan);
  if (access->is_replayed) add_note(error, "this part of the handler may run while the borrow lasts");
  add_label(error, span_of_event(p, access), "%s here%s", verb, loan == access ? ", on each turn of the loop" : "");
  if (loan->is_for_call && node_kind(p->syntax, need->node) == NODE_CALL) {
    add_note(error, "the borrow lasts until the call returns");
    add_help(error, access->is_replayed
                        ? "give the call a variable of its own, or let the operation carry what the arm needs"
                    : access->kind == EVENT_MOVE || access->kind == EVENT_LOCK
                        ? "pass different values, or do this in a statement of its own"
                        : "compute the later argument first, into a variable");
    return;
  }
  add_label(error, span_at(p, need->node), "the borrow is still needed here");
  if (path_of(p, loan->path)->step == STEP_ELEMENT && path_of(p, access->path)->step == STEP_ELEMENT)
    add_note(error, "the elements of an array count as one place, whatever their indices");
  add_help(error, "do this after the borrow's last use%s",
           nature_at(p, loan->path) || loan->kind == EVENT_LOCK ? "" : ", or copy the value instead of borrowing it");
}

void report_outlived(Planner *p, const Event *loan, const Event *need) {
  Variable *owner = path_of(p, loan->path)->variable;
  if (owner->is_outlived) return;
  owner->is_outlived = true;
  bool is_returned = need->kind == EVENT_ESCAPE;
  Span span = span_at(p, need->node);
  Diagnostic *error = report(p->diagnostics, ERROR_OUTLIVES, span, "%s does not live long enough",
                             owner->local->name ? quoted(p, owner->path) : "a temporary value");
  label_loan(p, error, loan);
  add_label(error, span, is_returned ? "the reference is returned here" : "the reference is still used here");
  if (!is_returned)
    add_label(error, (Span){span.source, owner->end_offset, owner->end_offset + 1}, "it goes out of scope here");
  add_help(error, is_returned
                      ? "return the value itself; a returned reference has to come from a `ref` or `mut` parameter"
                  : owner->local->name ? "declare it where the reference is declared, or keep the value instead"
                                       : "give it a name with `let`");
}

static void report_capture(Planner *p, PathId path, NodeId node) {
  Diagnostic *error = report(p->diagnostics, ERROR_IMMOVABLE, span_of_use(p, node, path),
                             "a lambda cannot capture %s, which is only lent here", quoted(p, path));
  label_declaration(p, error, path, "declared here");
  add_note(error,
           "a lambda takes a copy of what a reference points to, and a resource or a `mut` reference is never copied");
  add_help(error, "pass it to the lambda as a parameter, or capture only the fields that it needs");
}

void report_immovable(Planner *p, PathId path, PathId obstacle, NodeId node) {
  const Path *blocked = path_of(p, obstacle);
  if (is_capture(p, node)) {
    report_capture(p, path, node);
    return;
  }
  Tenure tenure = blocked->variable->tenure;
  const char *why = tenure == TENURE_CAPTURED                                ? "a lambda can only lend what it captures"
                    : tenure != TENURE_OWNED || blocked->step >= STEP_SHARED ? "it is only lent, through a reference"
                    : blocked->step == STEP_ELEMENT                          ? "it is an element of an array"
                                                    : format_string(p->arena, "`%s` implements `Drop`",
                                                                    type_name(p, path_of(p, blocked->parent)->type));
  Diagnostic *error =
      report(p->diagnostics, ERROR_IMMOVABLE, span_at(p, node), "%s cannot be moved: %s", quoted(p, path), why);
  bool is_in_handler = tenure == TENURE_CAPTURED && p->is_in_kept_handler;
  if (is_in_handler) add_note(error, "%s", KEPT_HANDLER_NOTE);
  bool is_lent = tenure == TENURE_SHARED || blocked->step == STEP_SHARED;
  label_declaration(p, error, path, is_lent ? "lent for reading here" : "declared here");
  add_label(error, span_at(p, node), "moved here%s",
            how_it_moved(p, &(Event){.path = path, .node = node, .callee = p->callee}));
  add_help(error, is_lent ? "lend it on to something that takes `ref`, or take it by value in the first place"
                  : blocked->step == STEP_ELEMENT
                      ? "borrow it with `&`, or take it out with `pop`, `core::replace` or a `for` loop"
                  : is_in_handler ? "lend it instead, or create it inside the handled computation"
                  : tenure == TENURE_CAPTURED
                      ? "pass it to the lambda as a parameter instead"
                      : "borrow it with `&`, or put another value in its place with `core::replace`");
}

void report_move_in_guard(Planner *p, PathId path, NodeId node) {
  Diagnostic *error = report(p->diagnostics, ERROR_IMMOVABLE, span_of_use(p, node, path),
                             node_kind(p->syntax, node) == NODE_BORROW ? "a guard cannot keep a `mut` reference to %s"
                                                                       : "a guard cannot move %s",
                             quoted(p, path));
  label_declaration(p, error, path, "declared here");
  add_help(error, "a later arm may still need it; lend it here, and move it in the arm's body");
}

void report_copy(Planner *p, NodeId node, TypeId type, const char *how) {
  Diagnostic *error = report(p->diagnostics, ERROR_MOVED, span_at(p, node), "%s is a copy, but `%s` cannot be copied",
                             how, type_name(p, type));
  add_help(error, "borrow the whole with `&`, or make or move each value by itself");
}

void report_generic_resource(Planner *p, const Expression *call, TypeId type) {
  const char *name = name_of(p->program, call->instance.definition->name);
  Diagnostic *error = report(p->diagnostics, ERROR_MOVED, span_at(p, call->node),
                             "the generic operation `%s` cannot be given the resource `%s`", name, type_name(p, type));
  add_note(error, "its arm is written for every type, and may copy what it is given");
  add_help(error, "make the type a parameter of the effect, and not of `%s`", name);
}

void report_unspent(Planner *p, const Event *drop) {
  const Local *local = path_of(p, drop->path)->variable->local;
  bool is_overwritten = node_kind(p->syntax, drop->node) == NODE_ASSIGN;
  bool is_ever_used = path_of(p, drop->path)->is_moved;
  const char *format = is_overwritten ? "%s is linear, but is overwritten before it is used"
                       : is_ever_used ? "%s is linear, but is not used on every path"
                                      : "%s is linear, but is never used";
  Span span =
      is_overwritten || !local->name ? span_at(p, is_overwritten ? drop->node : local->node) : name_at(p, local->node);
  Diagnostic *error =
      report_once(p, drop->path, ERROR_QUANTITY, span, format_string(p->arena, format, quoted(p, drop->path)));
  uint32_t end = path_of(p, drop->path)->variable->end_offset;
  if (is_overwritten)
    label_declaration(p, error, drop->path, "declared here");
  else
    add_label(error, drop->node != NO_NODE ? span_at(p, drop->node) : (Span){span.source, end, end + 1},
              "it may still be unused here");
  add_help(error,
           "pass it on, return it or take it apart with a pattern, exactly once on each path; a borrow is not a use");
}

void report_ignored(Planner *p, NodeId pattern, TypeId type) {
  add_help(report(p->diagnostics, ERROR_QUANTITY, span_at(p, pattern), "this pattern discards a `%s`, which is linear",
                  type_name(p, type)),
           "give it a name and use it, or match on a borrow with `&`");
}

void report_linear_misuse(Planner *p, PathId path, NodeId node, const char *misuse) {
  Diagnostic *error = report_once(p, path, ERROR_QUANTITY, span_of_use(p, node, path),
                                  format_string(p->arena, "%s is linear, so it cannot be %s", quoted(p, path), misuse));
  label_declaration(p, error, path, "declared here");
  if (p->enclosure && p->enclosure->expression->kind == EXPRESSION_HANDLE && !p->loop)
    add_note(error, "an arm that resumes counts as a loop, and so does code that may be resumed twice");
  if (node_kind(p->syntax, node) == NODE_HANDLE) add_note(error, "%s", KEPT_HANDLER_NOTE);
  add_help(error, "it could then be used any number of times; use it exactly once, where it is declared");
}

void report_repointed(Planner *p, NodeId node) {
  add_help(report(p->diagnostics, ERROR_OUTLIVES, span_at(p, node),
                  "an arm that resumes cannot point a reference from outside it elsewhere"),
           "keep the value itself in the variable");
}

void report_repeated(Planner *p, PathId path, NodeId call, const char *what) {
  Diagnostic *error =
      report_once(p, path, ERROR_QUANTITY, span_at(p, call),
                  format_string(p->arena, "this may be resumed twice, which would copy %s%s", what, quoted(p, path)));
  label_declaration(p, error, path, "declared here, inside the handled computation");
  add_help(error, "be done with it before this call, or declare it outside the `handle`");
}

void report_too_complex(Planner *p) {
  if (!p->is_abandoned) {
    add_help(report(p->diagnostics, ERROR_LIMIT, definition_span(p->instance.definition),
                    "this function has more drops or overlapping borrows than the compiler's limit"),
             "split it into smaller functions");
  }
  p->is_abandoned = true;
}
