// What the checker's files share.
#pragma once

#include "check/host.h"

// Every effect of the row `source` must be in the row `target`.
typedef struct {
  TypeId source, target;
  NodeId node;
  bool is_performed; // by a call or a use of a global, rather than by passing a function somewhere
} Flow;

typedef struct {
  TypeId type;
  Need need;
  const Expression *cause;
} Obligation;

// What a body leaves to be settled once all bodies have their types: it depends on the bodies of its callees.
typedef struct Body {
  Definition *definition;
  uint32_t index;
  TypeId row;
  Locals locals;
  Vector(const Expression *) references;
  Vector(Flow) flows;
  Vector(Obligation) obligations;
  Vector(const Expression *) discards; // calls and operators whose result is not used
  uint32_t row_variable_count;
  TypeId *row_solutions;
} Body;

typedef struct {
  Definition *owner;
  TypeId solution;
  TypeId limit;       // NO_TYPE if no row was written
  bool is_dispatched; // it is a trait method's, and stands for that of whichever impl applies
} RowSlot;

typedef struct {
  Local *local, *shadowed;
} ScopeEntry;

// A call `x.f()` that was taken for `f(x)` before the type of `x` was known.
typedef struct {
  NodeId member;
  TypeId receiver;
  const Definition *method;
} Guess;

// A bound whose arguments, or an associated type whose value, the choice of an impl will decide.
typedef struct {
  TypeId wanted, result;
  NodeId node;
} Goal;

enum { MOST_LIBRARY_MODULES = 16 };

// State that lasts across bodies, much of it only to reuse its memory.
typedef struct Analysis {
  Vector(Body *) bodies;
  uint32_t bodies_checked, bodies_summarised;
  bool has_dispatch; // a summary in this batch may depend on an impl, which no reference names
  bool has_host_functions;
  uint32_t search_depth;
  Module *library[MOST_LIBRARY_MODULES];
  Vector(Goal) goals;
  Vector(RowSlot) row_slots;
  Definition *option, *result;
  uint32_t alias_depth, suggestions_made;
  Vector(Local *) local_named; // by symbol
  Vector(ScopeEntry) scope;
  Indices variable_types, bindings; // by inference variable
  Indices trail;                    // the variables bound so far, to undo a failed unification
  Vector(TypeId *) unsettled;       // places that hold a type with variables in it
  Vector(Expression *) operands;    // of expressions under construction
  Vector(Expression *) postponed, matches;
  Vector(Guess) guesses;
} Analysis;

// Where several branches meet, and must agree on a type.
typedef struct {
  TypeId type; // NO_TYPE until one that can end has been seen
  bool can_end;
} Join;

typedef struct {
  Join exits;
  bool takes_value;
} Loop;

// The function or lambda being checked.
typedef struct Frame {
  struct Frame *outer;
  Callable *code;
  Map captured; // by local
  uint32_t depth;
  TypeId result, row;
  Loop *loop;
} Frame;

typedef struct {
  Program *program;
  Analysis *analysis;
  Arena *arena;
  Types *types;
  Module *module;
  const Syntax *syntax;
  Definition *definition;
  Body *body; // NULL while resolving a signature
  Frame *frame;
  bool diverges;       // no path reaches the current point
  uint32_t flaw_count; // errors met in this body, reported or not
} Checker;

static inline NodeId child(const Checker *c, NodeId node, uint32_t index) { return node_child(c->syntax, node, index); }
static inline uint32_t child_count(const Checker *c, NodeId node) { return node_child_count(c->syntax, node); }
static inline NodeKind kind_of(const Checker *c, NodeId node) { return node_kind(c->syntax, node); }
static inline bool has_flag(const Checker *c, NodeId node, NodeFlag flag) {
  return (node_at(c->syntax, node)->flags & flag) != 0;
}
static inline Symbol symbol_of(const Checker *c, NodeId node) { return node_token(c->syntax, node)->value; }
static inline const char *spelling_of(const Checker *c, NodeId node) { return name_of(c->program, symbol_of(c, node)); }
static inline Span span_of(const Checker *c, NodeId node) { return node_span(c->syntax, node); }
static inline Span name_span(const Checker *c, NodeId node) {
  return token_span(c->syntax, node_token(c->syntax, node));
}
static inline Span site_span(const Checker *c, const Expression *expression) {
  return token_span(c->syntax, &c->syntax->tokens.items[expression->token]);
}
static inline bool is_spelled(const Checker *c, NodeId node, const char *word) {
  return text_equal(span_text(name_span(c, node)), text_of(word));
}
static inline const char *plural(uint32_t count) { return count == 1 ? "" : "s"; }

// program.c
Checker checker_for(Program *program, Definition *definition);

// summary.c
void require_body(Program *program, Definition *definition);
void finish_bodies(Program *program);

// modules.c
void load_modules(Program *program, const char *root);
// These give NULL if there is none.
const char *library_name_at(uint32_t index);
Module *library_named(Program *program, const char *name);
Module *find_library(Program *program, const Syntax *syntax, NodeId path);

// imports.c
void declare_import(Checker *c, NodeId use, const Dependency *dependency);
Definition *find_member_of_module(Program *program, Module *module, Namespace namespace, Symbol name);
bool is_visible_from(const Module *viewer, const Definition *definition);
Definition *find_definition(const Checker *c, Namespace namespace, Symbol name);
void reject_ambiguous_import(Checker *c, NodeId name, Namespace namespace, const Definition *found);
Module *find_imported_module(Checker *c, Symbol name);
bool imports_module(Checker *c, const Module *other);
void warn_of_unused_imports(Checker *c);

// paths.c. A trait has only a definition, and a type parameter only a type.
typedef struct {
  Module *module;
  Definition *definition;
  TypeId type;
} Scope;
static inline bool is_scope(Scope scope) { return scope.module || scope.definition || scope.type; }
Scope find_scope(Checker *c, NodeId node);
Scope scope_before_dot(Checker *c, NodeId member);
Scope resolve_qualifier(Checker *c, NodeId name);
// If the member is missing or private, says so.
bool is_usable_member(Checker *c, NodeId name, const Module *module, const Definition *member, Namespace namespace);

// generics.c
void declare_generics(Checker *c);
void inherit_generics(Checker *c);
void resolve_bounds(Checker *c, uint32_t first, NodeId clause);
void add_bounds(Checker *c, TypeId subject, NodeId list);
TypeId resolve_bound(Checker *c, NodeId node, const Definition *trait, TypeId subject);
TypeId *identity_generics(Checker *c, uint32_t count);
void resolve_trait(Checker *c);
void resolve_impl(Checker *c);
// These two give NO_TYPE if there is none.
TypeId find_own_type(Checker *c, Symbol name);
TypeId find_associated_type(Checker *c, TypeId self, Symbol name);

// traits.c
TypeId constructor_applied(Types *types, TypeId id);
bool matches_pattern(Types *types, TypeId pattern, TypeId type, TypeId *generics);
TypeId *match_impl(Program *program, const Definition *impl, TypeId pattern, TypeId target);
Instance find_impl(Program *program, TypeId bound);
void withdraw_impl(Definition *impl);
Definition *trait_of(const Program *program, TypeId bound);
TypeId bound_of(Program *program, const Definition *trait, const TypeId *generics);
Definition *find_member(const Program *program, const Definition *owner, Symbol name);
TypeId with_projections_resolved(Program *program, TypeId type);
// The first of the definition's bounds, and of those that they imply, to pass the test; or NO_TYPE.
typedef bool BoundTest(Program *program, TypeId bound, const void *context);
TypeId find_assumption(Program *program, const Definition *definition, BoundTest *test, const void *context);

// impls.c
void register_impl(Program *program, Definition *impl);
void check_impl(Program *program, Definition *impl);
bool is_assumed(Program *program, const Definition *definition, TypeId bound);

// methods.c. Types are settled.
bool is_inherent_method(const Definition *definition);
TypeId self_for_trait(Checker *c, const Definition *trait, TypeId type);
bool has_trait(Checker *c, const Definition *trait, TypeId type, bool counts_library);
Definition *find_inherent_method(Checker *c, TypeId type, Symbol name);
Definition *find_any_trait_method(Checker *c, NodeId name, TypeId type);
Definition *find_method_for(Checker *c, NodeId member, TypeId receiver);
void report_no_method(Checker *c, NodeId member, TypeId receiver);

// instance.c
Instance instance_with_self(Checker *c, NodeId node, Definition *definition, TypeId self);
TypeId qualifying_type(Checker *c, NodeId name);
TypeId instantiate(Checker *c, NodeId node, Instance instance);
bool pursue_goals(Checker *c);
void give_up_goals(Checker *c);

// errors.c
Diagnostic *error_at(Checker *c, DiagnosticCode code, Span span, const char *format, ...) PRINTF_LIKE(4);
const char *show_type(Checker *c, TypeId type);
// NULL if either type holds an error.
Diagnostic *report_mismatch(Checker *c, NodeId node, TypeId actual, TypeId expected);
void report_unknown_name(Checker *c, NodeId name, Namespace namespace);
void report_duplicate(Checker *c, DiagnosticCode code, NodeId name, NodeId earlier);
void report_large_type(Checker *c, NodeId node);
void suggest_from_module(Checker *c, Suggestion *suggestion, const Module *module, Namespace namespace);
void suggest(Diagnostic *error, Suggestion suggestion);

// unsupported.c
void reject_construct(Checker *c, Span span, const char *construct);
void reject_attributes(Checker *c, NodeId list);
// The first two are false if the construct is one that the checker knows.
bool reject_item(Checker *c, NodeId item);
bool reject_library_name(Checker *c, NodeId name, Namespace namespace);
void doubt_names(Checker *c, NodeId node);

// declare.c
void declare_module(Program *program, Module *module);
Visibility visibility_of(const Checker *c, NodeId item);
Definition *first_in_module(Definition *namesakes, const Module *module, Namespace namespace);
Definition *find_in_module(const Program *program, const Module *module, Namespace namespace, Symbol name);
Definition *add_definition(Program *program, Module *module, DefinitionKind kind, NodeId node, Symbol name);

// signature.c
void resolve_definition(Program *program, Definition *definition);
void resolve_fields(Program *program, Definition *definition);
TypeId resolve_parameter(Checker *c, NodeId parameter);
bool has_written_body(const Definition *definition);

// recursive_types.c
void classify_types(Program *program, const Module *module);

// resolve_type.c
typedef enum { ROWS_ARE_IO, ROWS_ARE_GENERIC, ROWS_ARE_SLOTS, ROWS_ARE_INFERRED } MissingRows;
TypeId resolve_type(Checker *c, NodeId node);
TypeId resolve_parameter_type(Checker *c, NodeId node);
TypeId with_mode(Checker *c, NodeId node, TypeId type);
TypeId resolve_row(Checker *c, NodeId node);
TypeId fill_rows(Checker *c, TypeId type, MissingRows meaning);
TypeId resolve_annotation(Checker *c, NodeId node);
bool has_argument_count(Checker *c, NodeId node, uint32_t wanted);
// A type, or a type constructor, as the generic demands.
TypeId resolve_argument(Checker *c, NodeId node, Generic generic);
// Reports the field if it is the second of its name in the map.
bool is_repeated_field(Checker *c, Map *seen, NodeId field);

// unify.c
TypeId fresh_variable(Checker *c);
TypeId fresh_row(Checker *c);
TypeId *fresh_generics(Checker *c, const Definition *definition);
// With bound variables replaced: at the top only, or throughout.
TypeId settled(Checker *c, TypeId type);
static inline TypeId followed(const Checker *c, TypeId type) {
  while (type_kind(c->types, type) == TYPE_VARIABLE) {
    TypeId bound = c->analysis->bindings.items[type_at(c->types, type)->value];
    if (bound == NO_TYPE) break;
    type = bound;
  }
  return type;
}
static inline TypeId shallow(Checker *c, TypeId type) {
  if (!type_has(c->types, type, HAS_VARIABLE)) return type;
  type = followed(c, type);
  TypeKind kind = type_kind(c->types, type);
  return kind == TYPE_OPEN_RECORD || kind == TYPE_APPLY ? settled(c, type) : type;
}
TypeId settled_with_defaults(Checker *c, TypeId type);
// Makes a value of the first type usable as the second. If it cannot, it changes nothing.
bool unify(Checker *c, NodeId node, TypeId actual, TypeId expected);
bool expect_type(Checker *c, NodeId node, TypeId actual, TypeId expected);
TypeId with_room_for_effects(Checker *c, NodeId node, TypeId type);
// Which way values move between the two types, and so which way effects flow.
typedef enum { FORWARD = 1, BACKWARD = 2, BOTH_WAYS = FORWARD | BACKWARD } Direction;
bool unify_in(Checker *c, NodeId node, TypeId a, TypeId b, Direction direction);

// records.c
bool unify_records(Checker *c, NodeId node, TypeId a, TypeId b, Direction direction);
// From the fields on the stack of types. It is open if `base` is.
TypeId finish_record_like(Checker *c, uint32_t height, TypeId base);

// body.c
void check_body(Program *program, Body *body);
void keep_settled(Checker *c, TypeId *place);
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

// names.c. The first gives NULL after an error.
Definition *resolve_value(Checker *c, NodeId name, TypeId expected);
Definition *resolve_type_name(Checker *c, NodeId name);
Expression *infer_name(Checker *c, NodeId node, TypeId expected);
Expression *use_definition(Checker *c, NodeId node, Definition *definition, TypeId expected);
void add_reference(Checker *c, Expression *expression, Instance instance);

// call.c
Expression *infer_call(Checker *c, NodeId node, TypeId expected);
Expression *call_on(Checker *c, NodeId node, Definition *method, Expression *receiver);
void check_guesses(Checker *c);

// operator.c
Expression *infer_unary(Checker *c, NodeId node);
Expression *infer_operators(Checker *c, NodeId node, TypeId expected);
Expression *infer_interpolation(Checker *c, NodeId node);
Expression *apply_operator(Checker *c, NodeId node, uint32_t token, Expression *left, Expression *right);

// place.c
Expression *infer_assignment(Checker *c, NodeId node);
Expression *infer_dereference(Checker *c, NodeId node);
void check_is_mutable(Checker *c, Expression *place, bool is_lent);
Expression *lend(Checker *c, Expression *place);
void check_loans(Checker *c, const Expression *call, TypeId function);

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

// lambda.c
Expression *infer_lambda(Checker *c, NodeId node, TypeId expected);
Expression *infer_section(Checker *c, NodeId node, TypeId expected);
Expression *constructor_as_function(Checker *c, NodeId node, Definition *variant, TypeId type);
void check_callable(Checker *c, NodeId parameters, const TypeId *types, NodeId body);

// block.c
Expression *infer_block(Checker *c, NodeId node, TypeId expected);
// For an expression whose value goes unused.
Expression *infer_discarded(Checker *c, NodeId node);
Expression *infer_let_in(Checker *c, NodeId node, TypeId expected);
// Gives the local for a value that the pattern takes apart, and pushes the statement that does so if one is needed.
Local *bind_pattern(Checker *c, NodeId pattern, TypeId type);

// control.c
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
  Expression *constant;
  uint32_t count;
  struct Pattern *parts[];
} Pattern;

Pattern *new_pattern(Checker *c, PatternKind kind, NodeId node, TypeId type, uint32_t count);
// Brings the pattern's variables into scope. After an error the arm has no pattern.
Arm check_pattern(Checker *c, NodeId node, TypeId type, bool is_mutable);
Expression *new_match(Checker *c, ExpressionKind kind, NodeId node, TypeId type, Expression *value, Match *match);

// decision.c
void build_decisions(Checker *c, Expression *expression);

// coverage.c
typedef struct {
  bool is_decided;
  int64_t value;
} Knowledge;
// A value that no arm matches, given what the decisions on the way to it found out about each subject.
const char *describe_missing_case(Checker *c, const Match *match, const Knowledge *knowledge);
void report_coverage(Checker *c, const Expression *expression, const char *missing_case);

// effects.c
void add_flow(Checker *c, NodeId node, TypeId source, TypeId target, bool is_performed);
static inline void perform(Checker *c, NodeId node, TypeId row) { add_flow(c, node, row, c->frame->row, true); }
TypeId new_row_slot(Checker *c, TypeId written);
TypeId new_dispatched_row(Checker *c);
TypeId row_union(Types *types, TypeId a, TypeId b);
TypeId evaluate_row(Program *program, const Body *body, TypeId row);
// True if it changed what the body's callers see.
bool propagate_effects(Checker *c);
void report_effects(Checker *c);

// needs.c
void require(Checker *c, const Expression *cause, TypeId type, Need need);
void default_needed_types(Checker *c);
bool propagate_needs(Checker *c, bool should_report);
void check_requirements(Checker *c, Span span, Instance instance);
Need need_named(const Checker *c, NodeId name);
