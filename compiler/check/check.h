// From syntax to a checked program: its definitions, their types and their typed bodies.
#pragma once

#include "check/tree.h"

typedef struct Module Module;

// What one `use` leads to. There is no module after an error.
typedef struct {
  Module *module;
  bool names_item; // the last name of the path is an item of the module
} Dependency;

typedef struct {
  Module *from;
  NodeId path, node;
  Symbol item;             // none for a whole module
  Definition *enumeration; // its constructors come along
  uint32_t first_use;      // one more than the number of bodies begun by then; 0 while it is unused
  bool is_public;
} Import;

// A `handle`, and the function that it is in.
typedef struct {
  const Definition *definition;
  const Expression *handle;
} HandlerSite;

// What only inference can tell about a node. It is kept for editors, and only when they ask.
typedef struct {
  NodeId node;
  TypeId type;            // of a record, a function type or the value before a dot; the effect that a row lacks
  Definition *definition; // that a name stands for
  const Match *match;     // that lacks arms
  const Diagnostic *error;
} Finding;

struct Module {
  Syntax *syntax;
  const char *path; // from the root file's folder; in the library, the module's name
  uint32_t revision, size;
  bool is_library; // part of the standard library: its panics are reported at the user's call
  bool is_loading, is_checked, has_traits, has_tests, has_broken_glob;
  bool has_try;
  bool has_all_impls; // they are registered
  bool has_all_types; // their fields are resolved, and it is known which are recursive
  Vector(HandlerSite) handlers;
  Vector(const HandlerArm *) unfinished_arms; // they resume last, but have something to drop afterwards
  bool has_finally;
  bool sees_generic_effects, sees_indexed_types; // declared in it, or in what it imports
  bool has_finalisers; // one of its lambdas, or of the instances that it calls for, holds something to drop
  uint32_t first_definition, end_definition;
  Vector(Definition *) data_types; // its structs and enums; each one's `tag` is its place here
  Vector(Dependency) dependencies;
  Vector(Import) imports;
  Indices globs;
  Map import_names;
  Map doubtful_names; // mentioned in code that could not be checked, and so not worth an "unknown name" error
  Diagnostics diagnostics;
  Vector(Finding *) findings;
  Definition *main; // NULL in a library
};

typedef enum { NAMESPACE_VALUE, NAMESPACE_TYPE, NAMESPACE_MEMBER } Namespace;
typedef enum { PRIVATE, VISIBLE_IN_FOLDER, VISIBLE_IN_PROGRAM, PUBLIC } Visibility;

typedef enum {
  DEFINITION_BROKEN, // already reported; using it is no further error
  DEFINITION_FUNCTION,
  DEFINITION_CONSTANT,
  DEFINITION_VARIANT,
  DEFINITION_ALIAS,
  DEFINITION_STRUCT,
  DEFINITION_ENUM,
  DEFINITION_TRAIT,
  DEFINITION_IMPL,
  DEFINITION_EFFECT,
} DefinitionKind;

// What a generic function may ask of a type. The first four hold of any type without a function inside.
typedef enum { NEED_EQ = 1, NEED_ORD = 2, NEED_HASH = 4, NEED_SHOW = 8, NEED_NUMBER = 16, NEED_SEQUENCE = 32 } Need;

// What a type asks of whoever holds a value of it. Any of these makes it move rather than copy.
typedef enum { IS_RESOURCE = 1, HAS_DROP = 2, IS_LINEAR = 4, IS_EXCLUSIVE = 8 } Nature;

typedef struct {
  Symbol name;
  uint8_t needs;
  uint8_t arity; // how many types it takes, if it stands for a type constructor
  bool crosses_to_host;
  bool is_size;
  bool is_bounded; // as it is written
  bool is_fields;  // it stands for the other fields of a record
  bool is_row;     // an effect variable; without a name, that of a function parameter written without a row
} Generic;

typedef struct {
  Symbol name; // none in a tuple, and optional in a variant
  TypeId type;
  TypeId refined; // as it is written; in a definition only
} Field;

typedef Vector(Definition *) Definitions;

struct Definition {
  DefinitionKind kind;
  uint32_t id;
  Symbol name;
  Module *module;
  NodeId node;
  uint32_t name_start, name_end;
  uint8_t namespace, visibility;
  uint8_t own_needs; // of a type, those that it implements itself; of a structural trait, the one that it is
  uint8_t nature;    // a set of Nature: of a type, apart from its fields
  bool is_test, is_own_alias;
  bool is_total;
  bool is_from_host; // declared `extern` outside the library, or in `canvas`; of an effect, it restates `IO`
  bool is_mutable, has_broken_bound, has_blanket_impl;
  bool is_resolving, is_resolved;
  bool has_refined_fields; // of a type; or a constructor with a result type
  bool is_indexed;         // a constructor with a result type, and so with generics of its own
  bool equates_types;      // one whose result mentions a type variable twice, as `Refl : Same[A, A]` does
  bool is_arithmetic;      // a constant made of nothing but literals, operators and other such constants
  bool is_untagged;        // an enum of the library whose users keep track of its constructor themselves
  bool is_recursive;       // a type that contains itself other than through an array or a function
  bool holds_function;     // a type with a function somewhere inside, whatever its generics are
  Vector(Generic) generics;
  Indices bounds;     // what it demands of its generics; of a trait, its supertraits
  TypeId type;        // of a function or constant; what a type's name stands for; the bound that a trait or impl is
  TypeId refined;     // `type` with its refinements, if it has any
  TypeId *recovered;  // of an indexed constructor: each generic in terms of its enum's, or NO_TYPE if it is hidden
  TypeId self_type;   // of a trait or impl
  TypeId written_row; // of a function, if it or its trait writes one
  TypeId own_row;     // of a function's body. That of its type differs only in a trait, where it depends on the impl.
  Vector(Field) fields;
  Vector(Definition *) members; // of an enum, a trait, an impl or an effect
  Definitions impls;            // of a trait, or for a type
  Definition *parent;           // what it is a member of; an impl's trait
  uint32_t tag;
  Definition *namesake; // the one declared before it with this name, in any module
  struct Body *body;    // from when it is queued for checking
  Callable code;        // without a body if it is `extern`
  uint32_t local_count;
  bool is_begun; // an impl that is registered, or a type whose fields or default are resolved, or on the way there
  bool is_resolving_fields; // of a struct or an enum
  bool is_size;             // a constant that stands for a size in a type; its node is the expression
  bool is_known, is_unknowable;
  int64_t known_value; // of a scalar constant that the compiler has evaluated
  TypeId default_type; // of a trait's associated type, once it is resolved; ERROR_TYPE if it has none
  Expression *literal; // a constant's value, for lowering to use in place of its body
};

// Gives the tree of a file or of a library module, or NULL if there is none.
typedef struct {
  Syntax *(*find)(void *context, const char *path, bool is_library);
  void *context;
} Sources;

typedef struct {
  Arena *arena;
  Symbols *symbols;
  Sources sources;
  Types types;
  Vector(Definition *) definitions; // by id, from 1
  Vector(Definition *) named;       // by symbol: the latest of that name
  Module *prelude, *root;
  Module *linalg, *canvas;  // NULL until they are needed
  Vector(Module *) modules; // each after those that it imports
  size_t retired_size;      // in tokens: of the modules that edits have replaced
  bool has_effects;         // or had, before an edit
  bool keeps_findings;
  uint32_t modules_checked; // by the last call of check_program()
  Map members;              // by definition and name: one more than the index of a field or variant
  struct Analysis *analysis;
  struct Edits *edits; // since the last call of check_program()
  uint32_t sizes_under_way, evaluation_depth;
} Program;

Program *new_program(Arena *arena, Symbols *symbols, Sources sources);
// Checks the root file and its imports, but for those that have not changed since the last call, and the bodies of the
// library that they reach.
void check_program(Program *program, const char *root, Diagnostics *diagnostics);

// The diagnostics after an edit of the root file, whose old tree must still be there. The program must have had no
// errors when it was checked whole, and is good only for further edits afterwards. False if the edit may reach beyond
// one function.
bool check_edit(Program *program, Source *edited, Diagnostics *diagnostics);
// What edits replace stays in the program's arena, until it outweighs what is kept by so many tokens.
enum { TOKENS_ALWAYS_TOLERATED = 8000 };

// An item of the library, public or not.
Definition *library_definition(Program *program, const char *module, Namespace namespace, const char *name);
// The library's bodies are checked only when they are needed.
void complete_definition(Program *program, Definition *definition);

static inline Span definition_span(const Definition *definition) {
  return (Span){definition->module->syntax->source, definition->name_start, definition->name_end};
}

// traits.c
static inline bool is_trait_member(const Definition *definition) {
  return definition->parent && definition->parent->kind == DEFINITION_TRAIT;
}
// What a use of a trait's member comes to: the impl's own, or the default. It has no definition if no impl applies.
Instance find_method(Program *program, Instance method);
// The only method of one of the library's traits.
Instance library_method(Program *program, const char *trait, TypeId self);
const char *trait_of_need(Need need);
// NULL if the operator has none.
const char *trait_of_operator(TokenKind operation, bool is_unary);
// Substitutes the generics, and replaces each associated type whose impl is then known.
TypeId instantiate_type(Program *program, TypeId type, const TypeId *generics);
TypeId with_projections_resolved(Program *program, TypeId type);

// recursive_types.c
bool holds_function(const Program *program, TypeId id);

// What has no name, such as a parameter that is a pattern, is called `_`.
static inline const char *name_of(const Program *program, Symbol name) {
  return symbol_string(program->symbols, name ? name : WORD_UNDERSCORE);
}

// rows.c
static inline bool is_operation(const Definition *definition) {
  return definition->parent && definition->parent->kind == DEFINITION_EFFECT && !definition->is_from_host;
}
// What the row holds, as a TYPE_ROW. Its variables are the body's.
TypeId evaluate_row(Program *program, const struct Body *body, TypeId row);
// Of a call, a lambda, or a function as a value.
TypeId row_of_mention(Program *program, const Expression *mention);
// effect_rivals.c: reports effects that these generics make alike at run time, though their types may differ.
void check_rivalries_of_instance(Program *program, Diagnostics *diagnostics, Instance instance);
// handle.c: whether an operation's parameters mention its generics from `first` up to `end`.
bool takes_generics(const Types *types, const Definition *operation, uint32_t first, uint32_t end);

// resources.c
Nature nature_of(Program *program, TypeId type);
bool is_drop_trait(const Program *program, const Definition *trait);
uint32_t count_references_in(const Types *types, TypeId type);

// early_use.c. While a size is evaluated, a type may be looked into before its turn to have its fields resolved.
void resolve_fields_early(const Program *program, const Definition *type);
static inline void require_fields(const Program *program, const Definition *type) {
  if (program->sizes_under_way > 0 && type) resolve_fields_early(program, type);
}

// shape.c: tuples, records, structs, enums and references seen alike, as constructors with fields.
enum { NO_FIELD = INT32_MAX };
// NULL unless it is a struct or an enum.
Definition *type_definition(const Program *program, TypeId type);
// `Vector` or `Matrix`.
static inline bool is_linalg_type(const Program *program, TypeId type) {
  const Definition *definition = program->linalg ? type_definition(program, type) : NULL;
  return definition && definition->module == program->linalg && definition->visibility == PUBLIC;
}
uint32_t constructor_count(const Program *program, TypeId type);
uint32_t field_count(const Program *program, TypeId type, uint32_t tag);
Field field_at(Program *program, TypeId type, uint32_t tag, uint32_t index);
// Without sizes, which would otherwise give a recursive type ever new fields.
Field erased_field_at(Program *program, TypeId type, uint32_t tag, uint32_t index);
uint32_t find_field(const Program *program, TypeId type, Symbol name);
// Whether the record is written `base \ name`.
bool removes_field(const Program *program, const Expression *record, Symbol name);

// indexed.c. Hidden sizes come erased.
TypeId *generics_of_variant(Program *program, Arena *arena, const Definition *variant, TypeId type);

// proof.c: marks the checks that cannot fail, if that has not been done.
void prove_checks(Program *program, Definition *definition);
// Whether its body has been checked, and has no error in its names or types.
bool has_sound_tree(const Definition *definition);

// print_types.c. The definition names the type's parameters, and may be NULL if it has none.
void print_type(Buffer *out, const Program *program, const Definition *context, TypeId type);

// list_types.c. For a type inside a checked body, with the effects that its functions were found to have.
void print_solved_type(Buffer *out, Program *program, const struct Body *body, TypeId type);
// Behind `emit types`: the root file's definitions, and the variables of each function.
void print_types(Buffer *out, SourceMap *map, Program *program);
