// Types, interned: two are the same exactly when their ids are.
#pragma once

#include "base/base.h"

typedef uint32_t TypeId;

// Each comment gives what `value` holds in angle brackets, then the arguments.
typedef enum {
  TYPE_ERROR, // stands where an error was reported, and fits everywhere
  TYPE_NEVER,
  TYPE_INT,
  TYPE_FLOAT,
  TYPE_BOOL,
  TYPE_CHAR,
  TYPE_STRING,
  TYPE_TUPLE,       // element...
  TYPE_ARRAY,       // element
  TYPE_RECORD,      // field..., in alphabetical order
  TYPE_FIELD,       // <name> type
  TYPE_NAMED,       // <definition> argument...
  TYPE_FUNCTION,    // <the binder of its first parameter, if a predicate mentions any> parameter... result row
  TYPE_MODE,        // <Mode> type: a parameter that is not passed by value
  TYPE_REFERENCE,   // <Mode> type: a reference that is kept as a value
  TYPE_SIZE,        // term...: their sum
  TYPE_TERM,        // <its factor, among the numbers> atom...: their product
  TYPE_PART,        // <index> whole shape: that argument of the whole, once it is known to have the shape
  TYPE_PARAMETER,   // <index among the generics of the enclosing definition>
  TYPE_RIGID,       // <index among all such>: an operation's type parameter as its arm sees it, or a hidden size
  TYPE_RESUMPTION,  // <index among all such>: of the variable behind `resume`
  TYPE_CONSTRUCTOR, // <definition, or 0 for arrays>: a generic type without its arguments
  TYPE_PROJECTION,  // <the trait's associated type> the trait's generics...
  TYPE_ORIGIN,      // struct: the tail of a record that was made from it, and is it again once its fields are the same
  TYPE_BOUND,       // <trait> Self argument...: not a type, but a claim about one
  TYPE_NEED,        // <Need> type: likewise
  // Inference never sees a refinement. Signatures, fields and annotations keep theirs beside their plain types.
  TYPE_REFINED,   // type predicate
  TYPE_OPERATION, // <TokenKind> operand...: in a predicate, like the next three
  TYPE_MEMBER,    // <key> whole
  TYPE_BINDER,    // <index among all such>: the refined value, a parameter or a variable
  TYPE_KNOWN,     // <index within its proof>: the value that one of those had

  // These three may change their kind once a variable is bound.
  TYPE_VARIABLE,    // <index within the body being checked>
  TYPE_OPEN_RECORD, // field... tail
  TYPE_APPLY,       // constructor argument...
  // Effects and rows of them. A parameter can be a row too.
  TYPE_IO,
  TYPE_EFFECT,        // <definition> argument...
  TYPE_ROW_EXCEPT,    // row handled: what is left of a row that is not known yet
  TYPE_ROW,           // (effect or parameter)..., in order of id
  TYPE_ROW_VARIABLE,  // <index within its body>: the least row that holds all that flows into it
  TYPE_ROW_SLOT,      // <slot> generic...: a row in a signature that the definition's body decides
  TYPE_ROW_UNWRITTEN, // in an alias, whose place of use decides what the missing row means
} TypeKind;

// These are interned first.
enum {
  NO_TYPE,
  ERROR_TYPE,
  NEVER_TYPE,
  INT_TYPE,
  FLOAT_TYPE,
  BOOL_TYPE,
  CHAR_TYPE,
  STRING_TYPE,
  UNIT_TYPE,
  IO_EFFECT,
  PURE_ROW,
  IO_ROW,
  UNWRITTEN_ROW,
  ERASED_SIZE = UNIT_TYPE,
};

typedef enum { MODE_VALUE, MODE_OWN, MODE_REF, MODE_MUT } Mode;

// What occurs anywhere inside a type, so that a walk can skip the parts that do not concern it.
typedef enum {
  HAS_ERROR = 1,
  HAS_VARIABLE = 2,
  HAS_PARAMETER = 4,
  HAS_FUNCTION = 8,
  HAS_PROJECTION = 16,
  HAS_REFERENCE = 32,
  HAS_RIGID = 64,
  HAS_SIZE = 128,
  HAS_REFINEMENT = 256,
  HAS_BINDER = 512,
} TypeContents;

typedef struct {
  uint16_t kind : 6;      // a TypeKind
  uint16_t contents : 10; // a set of TypeContents
  uint16_t depth;
  uint32_t size; // the number of nodes, written out as a tree
  uint32_t value;
  uint32_t count;
  const TypeId *arguments;
} Type;

typedef struct {
  Arena *arena;
  const Symbols *symbols;
  // Gives a struct's fields as a record.
  TypeId (*fields_of)(void *context, TypeId type);
  void *context;
  Vector(Type) all;
  Map by_hash, number_indices;
  Vector(int64_t) numbers;
  Indices stack; // the arguments of types under construction
  uint32_t walk_depth;
  bool hit_limit;       // a type was too large and became ERROR_TYPE; whoever reports that clears this
  bool allows_any_size; // for a stage that holds to the limits itself
} Types;

static inline bool is_past_limits(const Type *type) {
  return type->size > LIMIT_TYPE_SIZE || type->depth > LIMIT_NESTING;
}

void types_init(Types *types, Arena *arena, const Symbols *symbols);

static inline const Type *type_at(const Types *types, TypeId type) { return &types->all.items[type]; }
static inline TypeKind type_kind(const Types *types, TypeId type) { return type_at(types, type)->kind; }
static inline bool type_has(const Types *types, TypeId type, TypeContents contents) {
  return (type_at(types, type)->contents & contents) != 0;
}
static inline TypeId type_argument(const Types *types, TypeId type, uint32_t index) {
  return type_at(types, type)->arguments[index];
}

TypeId type_intern(Types *types, TypeKind kind, uint32_t value, const TypeId *arguments, uint32_t count);
// A type without arguments that is known to be new, and will never be asked for again: it needs no place in the table.
TypeId type_unique(Types *types, TypeKind kind, uint32_t value);
TypeId type_leaf(Types *types, TypeKind kind, uint32_t value);
TypeId type_around(Types *types, TypeKind kind, uint32_t value, TypeId argument);

// To build a type piece by piece: note `types->stack.count`, push the arguments, and finish from that height.
static inline void type_push(Types *types, TypeId argument) { vector_push(types->arena, &types->stack, argument); }
TypeId type_finish(Types *types, uint32_t height, TypeKind kind, uint32_t value);

// normal_types.c. The fields may be in any order, and the tail may be NO_TYPE.
TypeId type_finish_record(Types *types, uint32_t height, TypeId tail);
TypeId type_finish_normal(Types *types, uint32_t height, TypeKind kind, uint32_t value);

// Rebuilds a type from the leaves up, giving `change` each part that has some of `contents`.
typedef TypeId TypeChange(void *context, TypeId type);
TypeId type_map(Types *types, TypeId type, TypeContents contents, TypeChange *change, void *context);

TypeId type_substitute(Types *types, TypeId type, const TypeId *generics);
bool type_mentions(const Types *types, TypeId type, TypeId part);
// Nor has it any mode but `mut`.
TypeId without_rows(Types *types, TypeId type);
TypeId erase_sizes(Types *types, TypeId type);
static inline TypeId without_sizes(Types *types, TypeId type) {
  return type_has(types, type, HAS_SIZE) ? erase_sizes(types, type) : type;
}
TypeId erase_refinements(Types *types, TypeId type);
static inline TypeId without_refinements(Types *types, TypeId type) {
  return type_has(types, type, HAS_REFINEMENT) ? erase_refinements(types, type) : type;
}
// Keeps only what a value's representation depends on.
static inline TypeId type_erase(Types *types, TypeId type) { return without_sizes(types, without_rows(types, type)); }
// Whether more has to be known to tell what kind of type it is.
static inline bool is_abstract(TypeKind kind) {
  return kind == TYPE_PARAMETER || kind == TYPE_RIGID || kind == TYPE_PART || kind == TYPE_PROJECTION ||
         kind == TYPE_VARIABLE || kind == TYPE_APPLY || kind == TYPE_OPEN_RECORD || kind == TYPE_ERROR;
}
// False if no choice of generics and sizes could make them so.
bool may_be_equal(const Types *types, TypeId a, TypeId b);

// sizes.c. An atom is a parameter, a variable or a hidden size. Past the limits, the result is ERROR_TYPE.
TypeId size_number(Types *types, int64_t number);
TypeId as_size(Types *types, TypeId type);
TypeId size_add(Types *types, TypeId left, TypeId right);
TypeId size_subtract(Types *types, TypeId left, TypeId right);
TypeId size_multiply(Types *types, TypeId left, TypeId right);
int64_t factor_of_term(const Types *types, TypeId term);
bool is_number(const Types *types, TypeId size, int64_t *number);
bool is_plainly_natural(const Types *types, TypeId size);
// These two give NO_TYPE if there is none: the atom that the size is, and the value of one that makes a size zero.
TypeId atom_of_size(const Types *types, TypeId size);
TypeId solve_size(Types *types, TypeId zero, TypeId atom);
TypeId type_finish_size(Types *types, uint32_t height, TypeKind kind, uint32_t value);

// What a TYPE_MEMBER is of its whole: a named field, a field by position, or the length.
enum { SELF_BINDER = 0, LENGTH_KEY = 0 };
// Marks a TYPE_OPERATION that compares two Bools.
enum { ON_TRUTHS = 256 };
static inline uint32_t member_key(Symbol name, uint32_t position) { return name ? name << 1 : position << 1 | 1; }
static inline Symbol name_of_key(uint32_t key) { return key & 1 ? 0 : key >> 1; }
static inline uint32_t position_of_key(uint32_t key) { return key >> 1; }

static inline uint32_t function_arity(const Types *types, TypeId function) {
  return type_at(types, function)->count - 2;
}
TypeId function_result(const Types *types, TypeId function);
TypeId function_row(const Types *types, TypeId function);
TypeId function_with_row(Types *types, TypeId function, TypeId row);

Mode parameter_mode(const Types *types, TypeId parameter);
TypeId without_mode(const Types *types, TypeId parameter);
// MODE_VALUE unless it is a reference.
Mode reference_mode(const Types *types, TypeId type);

static inline bool is_known_effect(const Types *types, TypeId effect) {
  return effect == IO_EFFECT || type_kind(types, effect) == TYPE_EFFECT;
}
static inline bool is_row(const Types *types, TypeId type) { return type_kind(types, type) >= TYPE_ROW_EXCEPT; }
