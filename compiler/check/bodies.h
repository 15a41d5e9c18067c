// The files that infer and summarise bodies.
#pragma once

#include "check/state.h"

// unify.c
TypeId fresh_variable(Checker *c);
TypeId fresh_row(Checker *c);
TypeId *fresh_generics(Checker *c, const Definition *definition);
// With bound variables replaced: throughout, or at the top only.
TypeId settled(Checker *c, TypeId type);
TypeId shallow(Checker *c, TypeId type);
static inline TypeKind shallow_kind(Checker *c, TypeId type) { return type_kind(c->types, shallow(c, type)); }
// MODE_VALUE unless it is known to be a reference.
static inline Mode shallow_mode(Checker *c, TypeId type) { return reference_mode(c->types, shallow(c, type)); }
TypeId settled_with_defaults(Checker *c, TypeId type);
// Makes a value of the first type usable as the second. If it cannot, it changes nothing.
bool unify(Checker *c, NodeId node, TypeId actual, TypeId expected);
bool expect_type(Checker *c, NodeId node, TypeId actual, TypeId expected);
TypeId with_room_for_effects(Checker *c, NodeId node, TypeId type);
// Which way values move between the two types, and so which way effects flow.
typedef enum { FORWARD = 1, BACKWARD = 2, BOTH_WAYS = FORWARD | BACKWARD } Direction;
bool unify_in(Checker *c, NodeId node, TypeId a, TypeId b, Direction direction);

void set_binding(Checker *c, TypeId variable, TypeId type);

// unify_sizes.c
bool unify_sizes(Checker *c, NodeId node, TypeId a, TypeId b);
void add_claim(Checker *c, Claim claim);
// Gives a place to those from `first` on that have none.
void attach_claims(Checker *c, uint32_t first, const Expression *expression, bool is_at_start);
void solve_equations(Checker *c);
// Names the first pair of sizes in which the types differ, if there is one.
void note_different_sizes(Checker *c, Diagnostic *error, TypeId actual, TypeId expected);

// indexed.c
static inline const Definition *owner_of_generics(const Definition *variant) {
  return variant->is_indexed ? variant : variant->parent;
}
TypeId add_implicit_generic(Checker *c, Generic generic);
void resolve_result_of_variant(Checker *c, NodeId result);
// Gives the constructor's generics, as a pattern finds them in a value of the type.
TypeId *open_variant(Checker *c, NodeId pattern, const Definition *variant, TypeId type);
void reject_escaping_sizes(Checker *c);
// Whether a value of the type may prove two types equal.
bool holds_equality(Checker *c, Arena *arena, TypeId id, Map *seen);
// Whether comparing two values field by field may give an impl two whose hidden sizes differ.
bool compares_hidden_sizes(Checker *c, TypeId type, Need need);

TypeId with_equalities(Types *types, TypeId type, const Equalities *equalities);
typedef struct {
  Equalities equalities;
  uint16_t unsettled_contents;
  bool has_older_questions;
} Lessons;
Lessons enter_arm_with_equalities(Checker *c, Arm *arm);
void leave_arm_with_equalities(Checker *c, Lessons outer);

// proof.c
// For those from `first` on that meet refinements or sizes, once they are summarised.
void prove_bodies(Program *program, uint32_t first);
void prove_impl_method(Checker *c, TypeId promised);
// For a call in a total function.
Descent descent_of(const Body *body, const Expression *call, uint32_t parameter, uint32_t argument);

// totality.c: once the bodies are proved.
void check_totality(Program *program, Module *module);

// records.c
// These two push onto the stack of types. The second leaves out the fields that `except` has.
void push_record_field(Types *types, Symbol name, TypeId type);
void push_record_fields(Program *program, TypeId from, TypeId except);
bool unify_records(Checker *c, NodeId node, TypeId a, TypeId b, Direction direction);
TypeId tail_of(const Checker *c, TypeId id);
TypeId struct_as_record(void *context, TypeId type);

// body.c
void check_body(Program *program, Body *body);
// In the middle of the checker's own. It does nothing if too many are begun already.
void check_body_out_of_turn(Checker *c, Body *body);
void keep_settled(Checker *c, TypeId *place);
// For each use of a declared type's fields.
static inline void note_fields(Checker *c, TypeId type) {
  const Definition *declared = type_definition(c->program, type);
  c->body->is_refined |= declared && declared->has_refined_fields;
}
Expression *new_expression(Checker *c, ExpressionKind kind, NodeId node, TypeId type, uint32_t count);
Expression *new_unary(Checker *c, ExpressionKind kind, NodeId node, TypeId type, Expression *operand);
Expression *new_binary(Checker *c, ExpressionKind kind, NodeId node, TypeId type, Expression *left, Expression *right);
Expression *new_unit(Checker *c, NodeId node);
Expression *error_expression(Checker *c, NodeId node);
// For operands whose number is not known beforehand: note operand_height(), push them, and finish from that height.
static inline uint32_t operand_height(const Checker *c) { return c->analysis->operands.count; }
static inline void push_operand(Checker *c, Expression *operand) {
  vector_push(c->arena, &c->analysis->operands, operand);
}
Expression *finish_expression(Checker *c, uint32_t height, ExpressionKind kind, NodeId node, TypeId type);
// A block of what was pushed since `height` and then the value, or the value alone.
Expression *finish_block(Checker *c, uint32_t height, Expression *value);

// locals.c
Local *new_local(Checker *c, NodeId node, Symbol name, TypeId type);
void bring_into_scope(Checker *c, Local *local);
static inline uint32_t open_scope(const Checker *c) { return c->analysis->scope.count; }
void close_scope(Checker *c, uint32_t scope);
static inline Local *find_local(const Checker *c, Symbol name) {
  return name < c->analysis->local_named.count ? c->analysis->local_named.items[name] : NULL;
}
void keep_refined(Checker *c, TypeId *place);
void give_refined_type(Checker *c, Local *local, TypeId type);
Expression *use_local(Checker *c, NodeId node, Local *local);
Expression *new_let(Checker *c, NodeId node, Local *local, Expression *value);
// Pushes a `let` of the value, and gives the local that holds it.
Local *push_temporary(Checker *c, Expression *value);
void warn_of_unused_locals(Checker *c);

// expression.c. `expected` may be NO_TYPE. It guides inference, and only check_expression() insists on it.
Expression *infer_expression(Checker *c, NodeId node, TypeId expected);
Expression *check_expression(Checker *c, NodeId node, TypeId expected);
// For a value that is looked into: its type is not Never.
Expression *infer_operand(Checker *c, NodeId node, TypeId expected);
Expression *coerce(Checker *c, Expression *expression, TypeId expected);
// NULL unless it is a literal or a negated number.
Expression *infer_literal(Checker *c, NodeId node);
Expression *new_string(Checker *c, NodeId node, Symbol text);

// names.c. The first two give NULL after an error.
Definition *resolve_value(Checker *c, NodeId name, TypeId expected);
Definition *resolve_type_name(Checker *c, NodeId name);
Symbol symbol_for(Checker *c, const char *text);
Expression *infer_name(Checker *c, NodeId node, TypeId expected);
Expression *use_definition(Checker *c, NodeId node, Definition *definition, TypeId expected);
void add_reference(Checker *c, Expression *expression, Instance instance);

// call.c
Expression *infer_call(Checker *c, NodeId node, TypeId expected);
Expression *call_on(Checker *c, NodeId node, Definition *method, Expression *receiver);
void check_guesses(Checker *c);
// Without its operands. The generics are those of owner_of_generics().
Expression *new_construction(Checker *c, NodeId node, const Definition *variant, TypeId *generics);

// arguments.c
typedef struct {
  NodeId node;
  NodeId name;          // what to call the callee in a message; NO_NODE if it has no name
  Expression *receiver; // the `x` of `x.f(a)`, when it is the first argument
  TypeId expected;
  uint32_t written;           // how many arguments stand in parentheses
  const Definition *function; // if it is a named one
} Call;

static inline uint32_t argument_count(const Call *call) { return call->written + (call->receiver != NULL); }
static inline NodeId argument_node(const Checker *c, const Call *call, uint32_t index) {
  return call->receiver && index == 0 ? NO_NODE : child(c, call->node, index + (call->receiver == NULL));
}
void check_arguments(Checker *c, const Call *call, const TypeId *parameters, Expression **arguments);
// Pushes any `let`s that must come before the call.
void note_loans(Checker *c, const Call *call, Expression *expression, TypeId function);

// operator.c
Expression *infer_unary(Checker *c, NodeId node);
Expression *infer_operators(Checker *c, NodeId node, TypeId expected);
Expression *infer_interpolation(Checker *c, NodeId node);
Expression *apply_operator(Checker *c, NodeId node, uint32_t token, Expression *left, Expression *right);

// linalg.c
// Whether it is `*` or `/`, and the operand is a vector or a matrix.
bool is_linalg_product(Checker *c, TokenKind operation, const Expression *operand);
Expression *apply_linalg_product(Checker *c, NodeId node, TokenKind operation, Expression *left, Expression *right);
Expression *assign_linalg_product(Checker *c, NodeId node, TokenKind operation, Expression *place);
// For a call of one of the module's functions.
void infer_sizes_from_literals(Checker *c, const Expression *call, Instance instance);

// place.c
Expression *infer_assignment(Checker *c, NodeId node);
void check_is_mutable(Checker *c, Expression *place, bool is_lent);
// Pushes a `let` for each index on the way to the place, so that evaluating it later changes nothing else.
void fix_indices(Checker *c, Expression *place);

// references.c
Expression *infer_borrow(Checker *c, NodeId node, TypeId expected);
Expression *infer_dereference(Checker *c, NodeId node);
Expression *new_borrow(Checker *c, NodeId node, Mode mode, Expression *place);
Expression *follow_references(Checker *c, Expression *expression);
// For a value that is looked into, through any references.
Expression *infer_followed(Checker *c, NodeId node, TypeId expected);
Expression *fit_references(Checker *c, Expression *expression, TypeId expected);
bool is_lent_place(const Expression *place);
// What a lambda captures is only lent to it too.
bool is_behind_reference(const Checker *c, const Expression *place);
Local *copy_for_lambda(Checker *c, NodeId node, Local *reference);
bool always_yields(const Expression *expression, bool (*test)(const Expression *));
// With an obstacle, such as "in a global", the type may hold no reference at all.
bool reject_misplaced_reference(Program *program, Diagnostics *diagnostics, Span span, TypeId type,
                                const char *obstacle);

// aggregate.c
Expression *infer_tuple(Checker *c, NodeId node, TypeId expected);
Expression *infer_array(Checker *c, NodeId node, TypeId expected);
Expression *infer_record(Checker *c, NodeId node, TypeId expected);
Expression *infer_removal(Checker *c, NodeId node);
// ERROR_TYPE after an error.
TypeId instantiate_record_name(Checker *c, NodeId name);
bool has_named_fields(const Checker *c, TypeId type);

// access.c
Expression *infer_member(Checker *c, NodeId node, Expression *base);
Expression *infer_index(Checker *c, NodeId node);
Expression *infer_slice(Checker *c, NodeId node, TypeId expected);
void resolve_access(Checker *c, Expression *access);
TypeId known_type(Checker *c, TypeId type);
void resolve_postponed(Checker *c, bool is_last_chance);
void report_no_field(Checker *c, NodeId name, TypeId type);
void flow_into_struct(Checker *c, NodeId node, TypeId whole, Symbol name, TypeId given);
void flow_into_structs_of(Checker *c, const Expression *reference);
void flow_into_structs_of_lambdas(Checker *c);
void reject_private_fields(Checker *c, NodeId node, TypeId type);

// lambda.c
Expression *infer_lambda(Checker *c, NodeId node, TypeId expected);
Expression *infer_section(Checker *c, NodeId node, TypeId expected);
void enter_lambda(Checker *c, Frame *frame);
// Puts the copies that the frame's captures need before the expression.
Expression *after_copies(Checker *c, const Frame *frame, Expression *expression);
Expression *resume_as_function(Checker *c, NodeId node, Local *local);
Expression *constructor_as_function(Checker *c, NodeId node, const Definition *variant, TypeId *generics);
void check_callable(Checker *c, NodeId parameters, const TypeId *types, NodeId body);

// block.c
Expression *infer_block(Checker *c, NodeId node, TypeId expected);
// For an expression whose value goes unused.
Expression *infer_discarded(Checker *c, NodeId node);
Expression *infer_let_in(Checker *c, NodeId node, TypeId expected);
// Gives the local for a value that the pattern takes apart, and pushes the statement that does so if one is needed.
Local *bind_pattern(Checker *c, NodeId pattern, TypeId type, Mode mode);

// control.c
Join start_join(const Checker *c, TypeId expected);
Expression *check_branch(Checker *c, Join *join, NodeId node);
TypeId finish_join(Checker *c, const Join *join, bool diverged_before);
// The arms are the node's children from `first` on.
Match *check_arms(Checker *c, NodeId node, uint32_t first, Expression *value, bool is_exclusive, Join *join);
Expression *infer_if(Checker *c, NodeId node, TypeId expected);
Expression *infer_match(Checker *c, NodeId node, TypeId expected);
Expression *infer_loop(Checker *c, NodeId node, TypeId expected);
Expression *infer_while(Checker *c, NodeId node);
Expression *infer_loop_exit(Checker *c, NodeId node);
Expression *infer_return(Checker *c, NodeId node);
Expression *infer_propagation(Checker *c, NodeId node);

// Gives an arm `Constructor(x) => x`, or one without a body if there is no payload.
Arm unwrapping_arm(Checker *c, NodeId node, TypeId type, uint32_t tag);
enum { TAG_NONE = 0, TAG_SOME = 1, TAG_OK = 0, TAG_ERR = 1 };
Loop *enter_loop(Checker *c, Loop *loop);

// for.c
Expression *infer_for(Checker *c, NodeId node);

// pattern.c
typedef enum {
  PATTERN_ANY,   // with a local it is a binding, which may have a part
  PATTERN_RANGE, // `low` to `high`, as in a Case
  PATTERN_CONSTANT,
  PATTERN_CONSTRUCTOR, // `low` is the tag; a part for each field, NULL where there is none to match
  PATTERN_ARRAY,       // `rest` is the position of the part that takes any number of elements, or NO_FIELD
  PATTERN_OR,
} PatternKind;

typedef struct Pattern {
  PatternKind kind;
  NodeId node;
  TypeId type;
  int64_t low, high;
  uint32_t rest;
  Local *local;
  TypeId *generics; // of an indexed constructor
  Expression *constant;
  uint32_t count;
  struct Pattern *parts[];
} Pattern;

Pattern *new_pattern(Checker *c, PatternKind kind, NodeId node, TypeId type, uint32_t count);
// Brings the pattern's variables into scope. After an error the arm has no pattern.
Arm check_pattern(Checker *c, NodeId node, const Expression *value, bool is_mutable);
Expression *new_match(Checker *c, ExpressionKind kind, NodeId node, TypeId type, Expression *value, Match *match);

// mut_patterns.c
bool lends_parts_as_mut(Checker *c, const Expression *subject);
// These two push statements. The first gives the place that the subject points to.
Expression *hold_subject(Checker *c, Expression *subject);
void lend_parts_as_mut(Checker *c, const Pattern *pattern, Expression *place);

// decision.c
void build_decisions(Checker *c, Expression *expression);

// coverage.c
typedef struct {
  bool is_decided;
  int64_t value;
} Knowledge;
// A value that no arm matches, given what the decisions on the way to it found out about each subject.
const char *describe_missing_case(Checker *c, const Match *match, const Knowledge *knowledge);
void report_missing_case(Checker *c, Diagnostics *diagnostics, const Expression *expression, const char *missing_case);
void report_coverage(Checker *c, const Expression *expression, const char *missing_case);

// rows.c
TypeId row_union(Types *types, TypeId a, TypeId b);
static inline TypeId row_with(Types *types, TypeId row, TypeId effect) {
  return row_union(types, row, type_around(types, TYPE_ROW, 0, effect));
}
// These two are for evaluated rows.
bool row_has(const Types *types, TypeId row, TypeId effect);
TypeId row_without(Types *types, TypeId row, TypeId handled);
TypeId new_row_slot(Checker *c, TypeId written);
TypeId new_dispatched_row(Checker *c);

TypeId with_rows_closed(Types *types, TypeId type);
TypeId evaluate_handled(Program *program, const Body *body, TypeId row, TypeId handled);

// effects.c
void add_flow(Checker *c, Flow flow);
static inline void perform(Checker *c, NodeId node, TypeId row, const Definition *callee) {
  add_flow(c, (Flow){.source = row, .target = c->frame->row, .node = node, .callee = callee, .is_performed = true});
}
// The row variable that the row is or ends in, or NO_TYPE.
TypeId open_end_of(const Types *types, TypeId row);
TypeId named_part_of(Types *types, TypeId row);
TypeId limit_of(const Checker *c, TypeId target);
TypeId effects_of_flow(Program *program, const Body *body, const Flow *flow);
// True if it changed what the body's callers see.
bool propagate_effects(Checker *c);
void report_effects(Checker *c);

// effect_errors.c
void report_unhandled(Checker *c, const Flow *flow, TypeId effect);
void report_excess(Checker *c, const Flow *flow, TypeId effect, TypeId limit);

// effect_rivals.c
void note_rivalries(Program *program, TypeId passing, TypeId handled);
void check_rivalries(Checker *c);

// effect_arguments.c
// Whether both are of one declared effect.
bool is_instance_of(const Types *types, TypeId effect, TypeId other);
void learn_later(Program *program, Definition *definition);
TypeId effects_flowing_into(Checker *c, TypeId variable);
TypeId effects_so_far(Checker *c, TypeId row);
void match_effects(Checker *c, NodeId node, TypeId performed, TypeId wanted);
void infer_effects_of_call(Checker *c, const Call *call, TypeId row, uint32_t first_flow);
void finish_inferring_effects(Checker *c);

// handle.c
Expression *infer_handle(Checker *c, NodeId node, TypeId expected);
void reject_escaping_rigids(Checker *c, const Expression *handle);

// resume.c
#define KEPT_HANDLER_NOTE "this handler's `resume` is kept in a lambda, so all its parts follow a lambda's rules"
bool keeps_resume(const Checker *c, NodeId handle);
Local *declare_resumption(Checker *c, Resumption resumption);
static inline bool is_resumption(const Checker *c, const Local *local) {
  return type_kind(c->types, local->type) == TYPE_RESUMPTION;
}
Resumption resumption_of(const Checker *c, const Local *local);
Expression *new_resume(Checker *c, NodeId node, Local *local, Expression *value);
Expression *infer_resume(Checker *c, NodeId node, Local *local);
void report_stray_resume(Checker *c, NodeId name);
void report_suspended_borrow(Checker *c, Span span, const Local *local);
void reject_suspended_references(Checker *c, const Callable *kept);
static inline bool is_resume_of(const Expression *expression, const HandlerArm *arm) {
  return expression->kind == EXPRESSION_RESUME && &expression->handler->arms.items[expression->part] == arm;
}
void classify_arms(Checker *c, const Expression *handle);

// resume_twice.c
bool may_resume_twice(const HandlerArm *arm);

// try.c
Expression *infer_try(Checker *c, NodeId node, TypeId expected);
// For a jump from inside one boundary to inside another.
Expression *leave_boundaries(Checker *c, Expression *jump, const Boundary *from, const Boundary *to);

// holes.c
Expression *infer_hole(Checker *c, NodeId node, TypeId expected);
void report_holes(Checker *c);
// For a name that is no variable's.
bool names_unreachable(const Checker *c, NodeId name);
Expression *infer_unreachable(Checker *c, NodeId node);

// unsafe.c
Expression *infer_unsafe(Checker *c, NodeId node, TypeId expected);
void require_unsafe(Checker *c, NodeId name);
// For a name that means nothing else. NULL unless it is an operation's.
Definition *find_unsafe_operation(Checker *c, NodeId name);
static inline bool is_unsafe_operation(const Definition *definition) {
  return definition->module->is_library && definition->visibility == PRIVATE &&
         strcmp(definition->module->path, "unsafe") == 0;
}
Expression *reject_unsafe_value(Checker *c, NodeId name);

// transmute.c. The node is the call.
Expression *infer_transmute(Checker *c, NodeId node);

// unmet.c. The cause is NULL for an impl, which has to meet its trait's supertraits.
void report_unmet(Checker *c, Span span, const Expression *cause, TypeId unmet, const Definition *demander);

// needs.c
void require(Checker *c, const Expression *cause, TypeId type, Need need);
void default_needed_types(Checker *c);
bool propagate_needs(Checker *c, bool should_report);
void require_bounds(Checker *c, NodeId node, Definition *declared, const TypeId *arguments);
void inherit_alias_bounds(Checker *c, const Definition *alias, const TypeId *generics);
void require_bounds_of(Checker *c, NodeId node, TypeId type);
void check_requirements(Checker *c, Span span, Instance instance);
Need need_named(const Checker *c, NodeId name);
