// The facts of ownership, for a page to draw: where each variable of the root file is created, borrowed, moved and
// dropped. docs/ownership.md gives the format.
#include "check/plan.h"
#include "driver/queries.h"

typedef struct {
  Buffer *out;
  Program *program;
  const Syntax *syntax;
  const Plan *plan;
  const uint32_t *last_needs;
  uint32_t *first_event, *next_event; // a list for each variable, by its path
  uint32_t variable_count;
} Reader;

static void append_offset(const Reader *reader, uint32_t offset) {
  append_span_as_json(reader->out, (Span){reader->syntax->source, offset, offset + 1});
}

static Presence presence_of_parts(const Plan *plan, uint32_t drop, PathId path, Presence outer) {
  Presence own = presence_at(plan, drop, path, outer);
  Presence all = own;
  for (PathId child = path_at(plan, path)->first_child; child != NO_PATH; child = path_at(plan, child)->next_sibling)
    all |= presence_of_parts(plan, drop, child, own);
  return all;
}

// NULL for an event that is not shown.
static const char *kind_of_event(const Reader *reader, uint32_t at) {
  const Event *event = event_at(reader->plan, at);
  if (event->is_replayed) return NULL;
  if (event->kind == EVENT_DROP)
    return event->is_reached && (presence_of_parts(reader->plan, at, event->path, MAY_BE_THERE) & MAY_BE_THERE) ? "drop"
                                                                                                                : NULL;
  return event->kind == EVENT_SHARE   ? "borrow"
         : event->kind == EVENT_LOCK  ? "borrow_mut"
         : event->kind == EVENT_MOVE  ? "move"
         : event->kind == EVENT_WRITE ? "assign"
                                      : NULL;
}

static void append_event(const Reader *reader, uint32_t at) {
  Buffer *out = reader->out;
  const Event *event = event_at(reader->plan, at);
  buffer_format(out, "{\"kind\":\"%s\",\"place\":", kind_of_event(reader, at));
  buffer_quoted(out, text_of(describe_path(reader->program, out->arena, reader->plan, event->path)));
  buffer_byte(out, ',');
  if (event->node != NO_NODE)
    append_span_as_json(out, node_span(reader->syntax, event->node));
  else
    append_offset(reader, path_at(reader->plan, event->path)->variable->end_offset);
  if (event->kind == EVENT_DROP) {
    bool is_conditional = presence_of_parts(reader->plan, at, event->path, MAY_BE_THERE) & MAY_BE_MOVED;
    buffer_format(out, ",\"conditional\":%s", is_conditional ? "true" : "false");
  } else if (event->kind == EVENT_SHARE || event->kind == EVENT_LOCK) {
    buffer_string(out, ",\"lastUse\":{");
    append_span_as_json(
        out,
        node_span(reader->syntax, event_at(reader->plan, reader->last_needs[at] ? reader->last_needs[at] : at)->node));
    buffer_byte(out, '}');
  }
  buffer_byte(out, '}');
}

static void append_variable(Reader *reader, const Definition *function, const Variable *variable) {
  Buffer *out = reader->out;
  const Local *local = variable->local;
  Buffer type = {.arena = out->arena};
  print_type(&type, reader->program, function, local->type);
  Nature nature = nature_of(reader->program, local->type);
  const char *kind = variable->tenure != TENURE_OWNED || reference_mode(&reader->program->types, local->type)
                         ? "reference"
                     : local->quantity == QUANTITY_LINEAR || (nature & IS_LINEAR) ? "linear"
                     : nature & IS_RESOURCE                                       ? "resource"
                                                                                  : "value";
  buffer_format(out, "%s{\"name\":\"%s\",\"function\":\"%s\",\"kind\":\"%s\",\"type\":",
                reader->variable_count++ > 0 ? ",\n" : "\n", name_of(reader->program, local->name),
                name_of(reader->program, function->name), kind);
  buffer_quoted(out, buffer_text(&type));
  buffer_byte(out, ',');
  append_span_as_json(out, token_span(reader->syntax, node_token(reader->syntax, local->node)));
  buffer_string(out, ",\"scopeEnd\":{");
  append_offset(reader, variable->end_offset);
  buffer_string(out, "},\"events\":[");
  for (uint32_t at = reader->first_event[variable->path]; at > 0; at = reader->next_event[at]) {
    append_event(reader, at);
    if (reader->next_event[at] > 0) buffer_byte(out, ',');
  }
  buffer_string(out, "]}");
}

// What a lambda does to a capture is shown on the variable that it came from.
static void list_events(Reader *reader, Arena *arena) {
  const Plan *plan = reader->plan;
  reader->first_event = arena_array(arena, uint32_t, plan->paths.count);
  reader->next_event = arena_array(arena, uint32_t, plan->events.count);
  for (uint32_t at = plan->events.count; at-- > 0;) {
    if (!kind_of_event(reader, at)) continue;
    const Local *local = path_at(plan, event_at(plan, at)->path)->variable->local;
    if (!local->name || !plan->variables[local->index]) continue;
    uint32_t *first = &reader->first_event[plan->variables[local->index]->path];
    reader->next_event[at] = *first;
    *first = at;
  }
}

static void append_function(Reader *reader, Definition *function) {
  Arena scratch = {0};
  reader->plan = plan_for_reading(reader->program, &scratch, function, &reader->last_needs);
  if (reader->plan) list_events(reader, &scratch);
  for (uint32_t i = 0; reader->plan && i < function->local_count; i++) {
    const Variable *variable = reader->plan->variables[i];
    if (variable && variable->local->name && !variable->local->is_copy) append_variable(reader, function, variable);
  }
  arena_free(&scratch);
}

const AffineBytes *affine_ownership(AffineCompiler *compiler) {
  Buffer out = start_answer(compiler);
  Program *program = checked_program(compiler);
  buffer_string(&out, "{\"variables\":[");
  if (program && program->root->is_checked) {
    const Module *root = program->root;
    Reader reader = {.out = &out, .program = program, .syntax = root->syntax};
    for (uint32_t id = root->first_definition; id < root->end_definition; id++)
      append_function(&reader, program->definitions.items[id]);
    if (root->main && root->main->id >= root->end_definition) append_function(&reader, root->main);
  }
  buffer_string(&out, "]}\n");
  return finish_answer(compiler, &out);
}
