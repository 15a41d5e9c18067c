// The typed tree: a body with its names resolved, its types inferred and its sugar removed.
#pragma once

#include "check/types.h"
#include "syntax/syntax.h"

typedef struct Definition Definition;
typedef struct Expression Expression;
typedef struct Decision Decision;

typedef enum { QUANTITY_UNWRITTEN, QUANTITY_ERASED, QUANTITY_LINEAR, QUANTITY_UNRESTRICTED } Quantity;

typedef struct {
  Symbol name; // none for one that the compiler made
  TypeId type;
  NodeId node;
  TypeId refined;        // the type as it is written, if it has refinements
  uint32_t index;        // within its body, lambdas included
  uint32_t lambda_depth; // how many lambdas enclose its declaration
  uint32_t last_mention; // the token after it
  uint8_t mode;     // a Mode. What a pattern or a loop finds behind a reference is lent too, like a `ref` parameter.
  uint8_t quantity; // a Quantity
  bool is_mutable, is_used, is_parameter;
  bool is_copy; // stands in for another of the same name, in a lambda or in a pattern on `&mut`
} Local;

typedef Vector(Local *) Locals;

// A named function's code, or a lambda's.
typedef struct {
  Locals parameters, captures;
  TypeId refined; // of a lambda that has refinements written: its type, with ERROR_TYPE for each part that is not
  Expression *body;
} Callable;

// A use of a definition, with a type for each of its generics.
typedef struct {
  Definition *definition;
  TypeId *generics;
} Instance;

// The part of a matched value that a decision looks at, as a step from a larger part.
typedef enum {
  SUBJECT_WHOLE,
  SUBJECT_FIELD,    // `index` of the constructor `tag`
  SUBJECT_ELEMENT,  // `index` from the front
  SUBJECT_FROM_END, // `index` before the end
  SUBJECT_REST,     // without `index` elements at the front and `tag` at the end
} SubjectKind;

typedef struct {
  SubjectKind kind;
  uint32_t parent, tag, index;
  TypeId type;
} Subject;

// A subject gets a name, or must equal a constant whose value only the running program knows.
typedef struct Binding {
  uint32_t subject;
  Local *local;
  Expression *constant;
  const struct Binding *next;
} Binding;

// Values from `low` to `high`: of a number or character, a constructor's tag, an array's length, a float's bits or a
// string's symbol.
typedef struct {
  int64_t low, high;
  Decision *then;
} Case;

// Either a switch, which has cases, or the choice of an arm.
struct Decision {
  uint32_t subject;
  Vector(Case) cases; // in order, and apart
  uint32_t arm;
  bool may_fail; // by a guard or a constant
  const Binding *bindings;
  Decision *otherwise; // if no case fits, or a guard or constant fails; NULL if that cannot happen
};

typedef struct {
  TypeId left, right;
} Equality;

typedef Vector(Equality) Equalities;

typedef struct {
  struct Pattern *pattern;
  Locals locals;
  Expression *guard, *body;
  Equalities equalities; // of types, which its constructors teach. An instance in which one is false omits the arm.
  uint32_t choices;      // how many decisions choose it
  bool is_implied;       // and so no loss if none does
} Arm;

typedef struct {
  Vector(Arm) arms;
  Vector(Subject) subjects;
  Decision *decision;
  bool has_gaps; // which have to be proved impossible
} Match;

typedef enum {
  ARM_ABORTS,       // it never resumes, so the computation is unwound and the arm runs where the handler stands
  ARM_RESUMES_LAST, // if at all, so it is a plain call from the operation
  ARM_GENERAL,      // the computation is suspended
} ArmKind;

typedef struct {
  Definition *operation;
  TypeId effect, row;
  NodeId node;
  uint32_t first_rigid; // the operation's own type parameters follow from here
  uint32_t first_local; // of those that it declares
  Locals parameters;
  Local *resumption;
  Expression *body;
  uint32_t resumes; // how often it says so
  ArmKind kind;
  bool keeps_resume, may_not_resume, may_resume_twice, has_return;
} HandlerArm;

// A `return`, `break` or `continue` that was written inside a handler or before a `finally`, and stands after it.
typedef struct {
  Local *value;
  Expression *body;
} Exit;

// A `finally` has only the exits.
typedef struct {
  Vector(HandlerArm) arms;
  Local *result; // with `returned`, the `return` arm
  Expression *returned;
  TypeId effects;        // those that it handles
  TypeId inner_row, row; // of the handled expression, and of the whole
  Callable *kept;        // if `resume` is kept in a lambda: the captures of all its parts
  Vector(Exit) exits;
} Handler;

// Each comment gives the member of the union in angle brackets, then the operands.
typedef enum {
  EXPRESSION_ERROR,
  EXPRESSION_SCALAR,      // <bits>: an Int, Float, Bool or Char
  EXPRESSION_STRING,      // <name>
  EXPRESSION_LOCAL,       // <local>
  EXPRESSION_GLOBAL,      // <instance>
  EXPRESSION_FUNCTION,    // <instance>: a named function as a value
  EXPRESSION_LAMBDA,      // <lambda>
  EXPRESSION_CALL,        // <instance> argument...
  EXPRESSION_CALL_VALUE,  // function argument...
  EXPRESSION_LEND,        // place: an argument for a `mut` parameter
  EXPRESSION_BORROW,      // place: a reference to it, which is kept as a value
  EXPRESSION_FOLLOW,      // reference
  EXPRESSION_CONSTRUCT,   // <tag> field...: a tuple or an enum
  EXPRESSION_RECORD,      // <names> value...: the operand without a name supplies the other fields
  EXPRESSION_FIELD,       // <name> base; without a name, it is the tuple's field at <position>
  EXPRESSION_ARRAY,       // element...
  EXPRESSION_REPEAT,      // value count
  EXPRESSION_INDEX,       // sequence index
  EXPRESSION_SLICE,       // sequence from to?
  EXPRESSION_UNARY,       // operand
  EXPRESSION_BINARY,      // left right: arithmetic or a comparison
  EXPRESSION_LOGICAL,     // operand...: joined by `&&` or by `||`
  EXPRESSION_CONCAT,      // part...
  EXPRESSION_SHOW,        // value
  EXPRESSION_BLOCK,       // statement... value; without even a value, it marks a point that is never reached
  EXPRESSION_LET,         // <local> value
  EXPRESSION_DESTRUCTURE, // <match> value: the locals of the first arm outlive it, and a second arm never ends
  EXPRESSION_ASSIGN,      // place value
  EXPRESSION_IF,          // (condition then)... else
  EXPRESSION_MATCH,       // <match> value
  EXPRESSION_LOOP,        // body
  EXPRESSION_FOR_RANGE,   // <local> body from to
  EXPRESSION_FOR_EACH,    // <local> body sequence
  EXPRESSION_BREAK,       // value
  EXPRESSION_CONTINUE,
  EXPRESSION_RETURN, // value
  EXPRESSION_HANDLE, // <handler> body
  EXPRESSION_RESUME, // <handler, and the arm as its part> resumption value
  EXPRESSION_LEAVE,  // <handler, and the exit as its part> value
  EXPRESSION_CATCH,  // <local, for the fault> body match
  EXPRESSION_RETHROW,
  EXPRESSION_FINALLY,    // <handler> body final
  EXPRESSION_FROM_NEVER, // operand: gives it the type that its place expects
} ExpressionKind;

struct Expression {
  uint8_t kind;      // an ExpressionKind
  uint8_t operation; // a TokenKind: the operator, where there is one; a dot, in a call that lends its receiver last
  uint16_t is_proved : 1; // its check cannot fail
  uint16_t variant : 15;  // the constructor that a field belongs to, where a pattern has found an enum to have that one
  TypeId type;
  NodeId node;
  uint32_t site; // the offset of the token at which a panic is reported, or of the last one in a block
  union {
    int64_t bits;
    struct {
      Symbol name;
      uint32_t position;
    };
    struct {
      uint32_t tag;
      TypeId *tag_generics; // of an indexed constructor
    };
    Symbol *names;
    Local *local;
    Instance instance;
    Callable *lambda;
    Match *match;
    struct {
      Handler *handler;
      uint32_t part;
    };
  };
  uint32_t count;
  Expression *operands[];
};

// A place is a variable and some steps into it.
static inline bool is_step(const Expression *place) {
  return place->kind == EXPRESSION_FIELD || place->kind == EXPRESSION_INDEX || place->kind == EXPRESSION_FOLLOW;
}

static inline const Expression *root_of(const Expression *place) {
  while (is_step(place)) place = place->operands[0];
  return place;
}

static inline bool is_place(const Expression *expression) { return root_of(expression)->kind == EXPRESSION_LOCAL; }

// These outlast any reference to them.
static inline bool is_literal_or_global(const Expression *expression) {
  ExpressionKind kind = expression->kind;
  return kind == EXPRESSION_SCALAR || kind == EXPRESSION_STRING || kind == EXPRESSION_GLOBAL;
}

static inline bool is_call(const Expression *expression) {
  return expression->kind == EXPRESSION_CALL || expression->kind == EXPRESSION_CALL_VALUE;
}

// The offset of its last character.
static inline uint32_t end_of_expression(const Syntax *syntax, const Expression *expression) {
  bool is_block = expression->kind == EXPRESSION_BLOCK && expression->count > 0;
  return is_block ? expression->site : node_span(syntax, expression->node).end - 1;
}

// In `{ f(); }`, a call that gives `()` is still the last thing done.
static inline uint32_t last_of_block(const Expression *block) {
  const Expression *value = block->operands[block->count - 1];
  bool adds_nothing = value->kind == EXPRESSION_CONSTRUCT && value->type == UNIT_TYPE && block->count > 1 &&
                      block->operands[block->count - 2]->type == UNIT_TYPE;
  // What a `let` declares is dropped after it, so it is never the last thing done.
  ExpressionKind before = adds_nothing ? block->operands[block->count - 2]->kind : EXPRESSION_ERROR;
  return block->count - 1 - (adds_nothing && before != EXPRESSION_LET && before != EXPRESSION_DESTRUCTURE);
}

// children.c: operands, arms, and the bodies of lambdas.
typedef void Visitor(void *context, const Expression *expression);
void for_each_child(const Expression *expression, Visitor *visit, void *context);
