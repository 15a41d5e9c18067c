// The kinds of syntax node. Each comment gives the node's token in angle brackets, then its children in order.
// A child marked `?` is NO_NODE when it was not written.
#pragma once

// clang-format off
#define ITEM_NODES(X) \
  X(MODULE)    /* name */ \
  X(USE)       /* modifiers? name alias? list-of-imports? */ \
  X(FUNCTION)  /* <name> modifiers? generics? parameters result? row? where? body? */ \
  X(ALIAS)     /* <name> modifiers? generics? type? bounds? */ \
  X(STRUCT)    /* <name> modifiers? generics? list-of-fields where? */ \
  X(ENUM)      /* <name> modifiers? generics? list-of-variants where? */ \
  X(CONST)     /* <name> modifiers? type? value */ \
  X(TRAIT)     /* <name> modifiers? generics? members supertraits? where? */ \
  X(IMPL)      /* modifiers? generics? members trait? type where? */ \
  X(EFFECT)    /* <name> modifiers? generics? members? */

#define TYPE_NODES(X) \
  X(TYPE_NAME)     /* <name> qualifier? argument... */ \
  X(TYPE_INFERRED) \
  X(TYPE_GROUP)    /* type */ \
  X(TYPE_TUPLE)    /* type... */ \
  X(TYPE_ARRAY)    /* type */ \
  X(TYPE_RECORD)   /* field... rest? */ \
  X(TYPE_FUNCTION) /* list-of-parameters result? row? */ \
  X(TYPE_MODE)     /* type */ \
  X(TYPE_REFINED)  /* <the name for the value, or `where`> type predicate */ \
  X(TYPE_SIZE)     /* expression */

#define PATTERN_NODES(X) \
  X(PATTERN_WILDCARD) \
  X(PATTERN_BINDING)     /* <name> pattern? */ \
  X(PATTERN_LITERAL)     /* literal, or its negation */ \
  X(PATTERN_RANGE)       /* <operator> low high */ \
  X(PATTERN_CONSTRUCTOR) /* name list-of-patterns? */ \
  X(PATTERN_GROUP)       /* pattern */ \
  X(PATTERN_TUPLE)       /* pattern... */ \
  X(PATTERN_RECORD)      /* name? field... rest? */ \
  X(PATTERN_ARRAY)       /* (pattern or rest)... */ \
  X(PATTERN_OR)          /* pattern... */

#define EXPRESSION_NODES(X) \
  X(NAME)          /* <name> qualifier? */ \
  X(LITERAL)       /* <literal> */ \
  X(INTERPOLATION) /* literal (expression literal)... */ \
  X(HOLE) \
  X(GROUP)         /* expression */ \
  X(TUPLE)         /* element... */ \
  X(ARRAY)         /* element... */ \
  X(REPEAT)        /* value count */ \
  X(RECORD)        /* name? field... rest? */ \
  X(UNARY)         /* <operator> operand */ \
  X(BORROW)        /* operand */ \
  X(OPERATORS)     /* operand...: a run of one precedence, each operator being the token before its right operand */ \
  X(RANGE)         /* <operator> low high */ \
  X(SECTION)       /* <operator> left? right? */ \
  X(CALL)          /* callee argument... */ \
  X(MEMBER)        /* <name or integer> base */ \
  X(INDEX)         /* base index */ \
  X(SLICE)         /* base from? to? */ \
  X(PROPAGATE)     /* <?> operand */ \
  X(REMOVE)        /* <name> base */ \
  X(TRANSMUTE)     /* type... */ \
  X(LAMBDA)        /* parameters result? row? body */ \
  X(ASSIGN)        /* <operator> place value */ \
  X(BLOCK)         /* statement... value? */ \
  X(LET_IN)        /* let body */ \
  X(IF)            /* (condition block)... else? */ \
  X(MATCH)         /* subject arm... */ \
  X(WHILE)         /* condition block */ \
  X(LOOP)          /* block */ \
  X(FOR)           /* pattern sequence block */ \
  X(BREAK)         /* value? */ \
  X(CONTINUE) \
  X(RETURN)        /* value? */ \
  X(HANDLE)        /* body handler-arm... */ \
  X(TRY)           /* block list-of-arms? finally? */ \
  X(UNSAFE)        /* block */

#define PART_NODES(X) \
  X(FILE)        /* (item or statement)... value? */ \
  X(ERROR)       /* tokens that could not be parsed; the error has been reported */ \
  X(LIST)        /* element... */ \
  X(ATTRIBUTE)   /* <name, or the quantity after a colon> */ \
  X(VISIBILITY)  /* <`pub`, or what narrows it> */ \
  X(IMPORT)      /* <name> alias? */ \
  X(GENERIC)     /* <name> list-of-bounds? */ \
  X(CONSTRAINT)  /* type list-of-bounds */ \
  X(PARAMETER)   /* attributes? pattern type? */ \
  X(FIELD)       /* <name> type, pattern or value? */ \
  X(REST)        /* name, binding or base? */ \
  X(VARIANT)     /* <name> list-of-payloads? result? */ \
  X(ROW)         /* effect... */ \
  X(LET)         /* attributes? pattern quantity? type? value else? */ \
  X(STATEMENT)   /* expression */ \
  X(ARM)         /* pattern guard? body */ \
  X(HANDLER_ARM) /* operation? list-of-patterns body: without an operation, it is the `return` arm */

#define ALL_NODES(X) PART_NODES(X) ITEM_NODES(X) TYPE_NODES(X) PATTERN_NODES(X) EXPRESSION_NODES(X)

#define NODE_KIND(name) NODE_##name,
typedef enum { NODE_ABSENT, ALL_NODES(NODE_KIND) } NodeKind;
#undef NODE_KIND

// A `switch` over one family of nodes lists the others with these, and so needs no `default`.
#define NODE_CASE(name) case NODE_##name:
#define CASES_NOT_AN_ITEM case NODE_ABSENT: PART_NODES(NODE_CASE) TYPE_NODES(NODE_CASE) PATTERN_NODES(NODE_CASE) EXPRESSION_NODES(NODE_CASE)
#define CASES_NOT_A_TYPE case NODE_ABSENT: PART_NODES(NODE_CASE) ITEM_NODES(NODE_CASE) PATTERN_NODES(NODE_CASE) EXPRESSION_NODES(NODE_CASE)
#define CASES_NOT_A_PATTERN case NODE_ABSENT: PART_NODES(NODE_CASE) ITEM_NODES(NODE_CASE) TYPE_NODES(NODE_CASE) EXPRESSION_NODES(NODE_CASE)
#define CASES_NOT_AN_EXPRESSION case NODE_ABSENT: PART_NODES(NODE_CASE) ITEM_NODES(NODE_CASE) TYPE_NODES(NODE_CASE) PATTERN_NODES(NODE_CASE)
// clang-format on

// The positions of children, for the nodes that have many.
enum { ITEM_MODIFIERS, ITEM_GENERICS, ITEM_CONTENTS };
enum { FUNCTION_PARAMETERS = ITEM_CONTENTS, FUNCTION_RESULT, FUNCTION_ROW, FUNCTION_WHERE, FUNCTION_BODY };
enum { USE_PATH = 1, USE_ALIAS, USE_ITEMS };
enum { ALIAS_BOUNDS = ITEM_CONTENTS + 1, DATA_WHERE = ITEM_CONTENTS + 1 };
enum { TRAIT_SUPERTRAITS = ITEM_CONTENTS + 1, TRAIT_WHERE };
enum { IMPL_TRAIT = ITEM_CONTENTS + 1, IMPL_TYPE, IMPL_WHERE };
enum { CONST_TYPE = 1, CONST_VALUE };
enum { PARAMETER_ATTRIBUTES, PARAMETER_PATTERN, PARAMETER_TYPE };
enum { LET_ATTRIBUTES, LET_PATTERN, LET_QUANTITY, LET_TYPE, LET_VALUE, LET_ELSE };
enum { LAMBDA_PARAMETERS, LAMBDA_RESULT, LAMBDA_ROW, LAMBDA_BODY };
enum { ARM_PATTERN, ARM_GUARD, ARM_BODY };

typedef enum {
  FLAG_OWN = 1, // the three modes: on a parameter, a type or a borrow
  FLAG_REF = 2,
  FLAG_MUT = 4, // also on `let`, `const` and a binding
  FLAG_EXTERN = 8,
  FLAG_TOTAL = 16,
  FLAG_ROW = 32,  // a generic parameter written `..r`
  FLAG_GLOB = 64, // `use m::*`
} NodeFlag;
