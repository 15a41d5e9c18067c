// From syntax to a checked program: its definitions, their types and their typed bodies.
#pragma once

#include "check/tree.h"

typedef struct {
  Syntax *syntax;
  uint32_t index;
  bool is_library;    // part of the standard library: its panics are reported at the user's call
  Map doubtful_names; // mentioned in code that could not be checked, and so not worth an "unknown name" error
} Module;

typedef enum {
  DEFINITION_BROKEN, // already reported; using it is no further error
  DEFINITION_FUNCTION,
  DEFINITION_CONSTANT,
  DEFINITION_VARIANT,
  DEFINITION_ALIAS,
  DEFINITION_STRUCT,
  DEFINITION_ENUM,
} DefinitionKind;

// What a generic function may ask of a type. The first four hold of any type without a function inside.
typedef enum { NEED_EQ = 1, NEED_ORD = 2, NEED_HASH = 4, NEED_SHOW = 8, NEED_NUMBER = 16, NEED_SEQUENCE = 32 } Need;

typedef struct {
  Symbol name;
  uint8_t needs;
  bool is_row; // of a function parameter that was written without one; it has no name
} Generic;

typedef struct {
  Symbol name; // none in a tuple, and optional in a variant
  TypeId type;
} Field;

struct Definition {
  DefinitionKind kind;
  uint32_t id;
  Symbol name;
  Module *module;
  NodeId node;
  bool names_type, is_public, is_mutable;
  bool is_resolving, is_resolved;
  bool is_arithmetic;  // a constant made of nothing but literals, operators and other such constants
  bool is_recursive;   // a type that contains itself other than through an array or a function
  bool holds_function; // a type with a function somewhere inside, whatever its generics are
  Vector(Generic) generics;
  TypeId type; // of a function or constant; what a type's name stands for
  Vector(Field) fields;
  Vector(Definition *) variants;
  Definition *parent; // a variant's enum
  uint32_t tag;
  Definition *namesake; // the one declared before it with this name, in any module
  struct Body *body;    // from when it is queued for checking
  Callable code;        // without a body if it is `extern`
  uint32_t local_count;
};

typedef struct {
  Arena *arena;
  Symbols *symbols;
  Diagnostics *diagnostics;
  Types types;
  Vector(Definition *) definitions; // by id, from 1
  Vector(Definition *) named;       // by symbol: the latest of that name
  Module *prelude, *root;
  Definition *main; // NULL in a library
  Map members;      // by definition and name: one more than the index of a field or variant
  struct Analysis *analysis;
} Program;

// Checks every body in the root file, and those of the prelude that they reach.
Program *check_program(Arena *arena, Diagnostics *diagnostics, Syntax *prelude, Syntax *root);

// A function of the prelude, public or not, with its body checked.
Definition *library_function(Program *program, const char *name);

static inline const char *name_of(const Program *program, Symbol name) { return symbol_string(program->symbols, name); }

// shape.c: tuples, records, structs and enums seen alike, as constructors with fields.
enum { NO_FIELD = INT32_MAX };
// NULL unless it is a struct or an enum.
Definition *type_definition(const Program *program, TypeId type);
uint32_t constructor_count(const Program *program, TypeId type);
uint32_t field_count(const Program *program, TypeId type, uint32_t tag);
Field field_at(Program *program, TypeId type, uint32_t tag, uint32_t index);
uint32_t find_field(const Program *program, TypeId type, Symbol name);

// print_types.c. The definition names the type's parameters, and may be NULL if it has none.
void print_type(Buffer *out, const Program *program, const Definition *context, TypeId type);
// Behind `emit types`: the root file's definitions, and the variables of each function.
void print_types(Buffer *out, Program *program);
