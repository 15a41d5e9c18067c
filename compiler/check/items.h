// The files that deal with modules, names and signatures.
#pragma once

#include "check/state.h"

// program.c
Checker checker_for(Program *program, Definition *definition);

// summary.c
void require_body(Program *program, Definition *definition);
void finish_bodies(Program *program);

// modules.c
void load_modules(Program *program, const char *root);
// These give NULL if there is none.
const char *any_library_name_at(uint32_t index);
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
TypeId find_type_in_scope(Checker *c, Scope scope, Symbol name);
Scope scope_before_dot(Checker *c, NodeId member);
Scope resolve_qualifier(Checker *c, NodeId name);
// If the member is missing or private, says so.
bool is_usable_member(Checker *c, NodeId name, const Module *module, const Definition *member, Namespace namespace);

// generics.c
// NULL unless the type is a parameter.
Generic *generic_of(const Checker *c, TypeId type);
void declare_generics(Checker *c);
void inherit_generics(Checker *c);
void resolve_bounds(Checker *c, uint32_t first, NodeId clause);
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
// The struct or enum that a type or a type constructor is, or NULL.
Definition *declared_head(const Program *program, TypeId type);
// A list with every impl of the trait that could be for the type. It may hold other traits' too.
const Definitions *impls_to_try(const Program *program, const Definition *trait, TypeId self);
void withdraw_impl(Program *program, const Definition *impl);
Definition *trait_of(const Program *program, TypeId bound);
TypeId bound_of(Program *program, const Definition *trait, const TypeId *generics);
Definition *find_member(const Program *program, const Definition *owner, Symbol name);
// The first of the definition's bounds, and of those that they imply, to pass the test; or NO_TYPE.
typedef bool BoundTest(Program *program, TypeId bound, const void *context);
TypeId find_assumption(Program *program, const Definition *definition, BoundTest *test, const void *context);

// default_types.c
void resolve_default_type(Program *program, Definition *declared);
TypeId default_type_for(Program *program, Definition *declared, const TypeId *generics);
// What the name means in an impl that does not define it, or NO_TYPE.
TypeId inherited_type(Program *program, const Definition *impl, Symbol name);

// impls.c
void register_impl(Program *program, Definition *impl);
void check_impl(Program *program, Definition *impl);
// The trait's method as this impl has to give it. Its own generics follow the impl's.
TypeId *generics_in_impl(Checker *c, const Definition *impl, const Definition *declared);
bool is_assumed(Program *program, const Definition *definition, TypeId bound);

// methods.c. Types are settled.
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
// At all of the node, and at its own token: its name, keyword or operator.
Diagnostic *error_at_node(Checker *c, DiagnosticCode code, NodeId node, const char *format, ...) PRINTF_LIKE(4);
Diagnostic *error_at_name(Checker *c, DiagnosticCode code, NodeId node, const char *format, ...) PRINTF_LIKE(4);
const char *show_span(Checker *c, Span span);
const char *show_type(Checker *c, TypeId type);
// NULL if either type holds an error.
Diagnostic *report_mismatch(Checker *c, NodeId node, TypeId actual, TypeId expected);
// The names in code that could not be checked may be declared there, so it is no further error if they are unknown.
void doubt_names(Checker *c, NodeId node);
bool is_doubtful(const Checker *c, NodeId name);
void report_unknown_name(Checker *c, NodeId name, Namespace namespace);
void report_duplicate(Checker *c, DiagnosticCode code, NodeId name, NodeId earlier);
// For a name that two enums or two effects have.
void report_namesakes(Checker *c, NodeId name, const Definition *first, const Definition *second);
// For what is parsed but not compiled.
void reject_construct(Checker *c, Span span, const char *construct);
void report_large_type(Checker *c, NodeId node);
void suggest_from_module(Checker *c, Suggestion *suggestion, const Module *module, Namespace namespace);
Diagnostic *mismatch_since(const Checker *c, uint32_t count);
void suggest(Diagnostic *error, Suggestion suggestion);
// NULL if no module in reach has the name.
const char *advice_to_import(Checker *c, NodeId name, Namespace namespace);

// foreign_names.c. NULL if the name is none of them. A method's namespace is NAMESPACE_MEMBER.
const char *advice_for_foreign_name(Checker *c, NodeId name, Namespace namespace);

// findings.c
void keep_finding(Checker *c, Finding finding);
static inline void note_meaning(Checker *c, NodeId node, Definition *definition, TypeId type) {
  if (c->program->keeps_findings) keep_finding(c, (Finding){.node = node, .type = type, .definition = definition});
}

// declare.c
void declare_module(Program *program, Module *module);
Visibility visibility_of(const Checker *c, NodeId item);
// Symbols are numbered as they are met, so a table by symbol is read nearly in order, as a hash table would not be.
static inline Definition *namesakes_of(const Program *program, Symbol name) {
  return name < program->named.count ? program->named.items[name] : NULL;
}
Definition *first_in_module(Definition *namesakes, const Module *module, Namespace namespace);
Definition *find_in_module(const Program *program, const Module *module, Namespace namespace, Symbol name);
Definition *add_definition(Program *program, Module *module, DefinitionKind kind, NodeId node, Symbol name);

// signature.c
void resolve_definition(Program *program, Definition *definition);
void resolve_fields(Program *program, Definition *definition);

TypeId resolve_parameter(Checker *c, NodeId parameter);
bool has_written_body(const Definition *definition);
// The node that lists them, behind any `own`.
NodeId fields_of_struct(const Checker *c, NodeId item);

// resources.c
void mark_resource(Program *program, Definition *type, Nature nature);
bool is_written_own(Checker *c, NodeId type);

// operations.c
void mark_effect(Checker *c, Definition *effect);
bool is_restated_io_function(Checker *c, const Definition *effect, Symbol name);
Definition *restated_io_function(Checker *c, const Definition *effect, Symbol name);
// These two give a row.
TypeId resolve_effect_name(Checker *c, NodeId node);
TypeId resolve_row(Checker *c, NodeId node);
// The one before it in its module that has the same name, or NULL.
Definition *earlier_operation(const Definition *operation);
Definition *choose_operation(Checker *c, NodeId name, Definition *operation);
bool names_effect(const Types *types, TypeId row, const Definition *effect);

// quantities.c
Quantity quantity_named(const Checker *c, NodeId attribute);
void reject_attribute(Checker *c, NodeId attribute);
Quantity read_quantity(Checker *c, NodeId attributes, NodeId suffix);
Quantity quantity_in_trait(Checker *c, uint32_t parameter);
void apply_quantity(Checker *c, uint32_t scope, Quantity quantity);
void reject_erased_use(Checker *c, NodeId node, Local *local);

// ownership.c: for the bodies from `first` on, once they are summarised.
void check_ownership(Program *program, Module *module, uint32_t first);

// recursive_types.c
void classify_types(Program *program, const Module *module);

// resolve_type.c
typedef enum { ROWS_ARE_IO, ROWS_ARE_GENERIC, ROWS_ARE_SLOTS, ROWS_ARE_INFERRED } MissingRows;
// The first refuses a refinement.
TypeId resolve_type(Checker *c, NodeId node);
TypeId resolve_refined_type(Checker *c, NodeId node);
TypeId refusing_refinements(Checker *c, NodeId node, TypeId type);
void enter_signature(Checker *c, Signature *signature, NodeId parameters);
void push_parameter(Checker *c, TypeId type);
// Leaves the signature, whose parameters, result and row are on the stack of types.
TypeId finish_signature(Checker *c);
TypeId resolve_parameter_type(Checker *c, NodeId parameter, NodeId node);
TypeId with_mode(Checker *c, NodeId node, TypeId type);
TypeId apply_definition(Checker *c, NodeId node, const Definition *definition);
TypeId fill_rows(Checker *c, TypeId type, MissingRows meaning);
// With any refinements. The declaration may be NO_NODE.
TypeId resolve_annotation(Checker *c, NodeId declaration, NodeId node);
// Whether it is the name of a type, without a path or arguments.
bool is_plain_name(const Checker *c, NodeId node);
bool has_argument_count(Checker *c, NodeId node, uint32_t wanted);
// A type, or a type constructor, as the generic demands.
TypeId resolve_argument(Checker *c, NodeId node, Generic generic);
// Reports the field if it is the second of its name in the map.
bool is_repeated_field(Checker *c, Map *seen, NodeId field);

// resolve_size.c
bool is_size_parameter(const Checker *c, TypeId type);
TypeId resolve_size(Checker *c, NodeId node);
TypeId resolve_size_argument(Checker *c, NodeId node);

// resolve_predicate.c
TypeId resolve_refinement(Checker *c, NodeId node);
// The type of a parameter, a field or a pattern, whose name a refinement of it may use.
TypeId resolve_declared_type(Checker *c, NodeId declaration, NodeId type);

// print_types.c
const char *type_as_text(Arena *arena, const Program *program, const Definition *context, TypeId type);
// For those from NEVER_TYPE to UNIT_TYPE.
const char *builtin_name(TypeId type);

// print_terms.c. A level is a Precedence, or one of these.
enum { LOOSEST = 0, TIGHTEST = 100 };

typedef struct {
  Buffer *out;
  const Program *program;
  const Definition *context;
} TermPrinter;
void print_term(const TermPrinter *printer, TypeId id, int around);
