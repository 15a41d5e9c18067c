// The intermediate representation: monomorphic code in A-normal form, over machine scalars, with structured control.
//
// A function is a flat list of instructions, and every operand is a Value. BLOCK, LOOP, IF and SWITCH open a region
// that END closes. A region is a join point: JUMP goes to the end of a block or to the start of a loop, and what a
// jump carries is first moved into variables. Tuples, small records and small enums are several values, not one.
#pragma once

#include "check/check.h"
#include "ir/operations.h"
#include "std/cell.h"

typedef enum {
  IR_BYTE, // a Bool or a small tag: 32 bits in a local, but 8 in memory
  IR_WORD,
  IR_INT,
  IR_FLOAT,
  IR_CELL,       // a counted reference
  IR_MAYBE_CELL, // a counted reference or an immediate
} IrType;

static inline bool is_counted(IrType type) { return type >= IR_CELL; }

static inline uint32_t size_of_scalar(IrType type) {
  return type == IR_BYTE ? 1 : type == IR_INT || type == IR_FLOAT ? 8 : 4;
}

// Values of one class can stand for each other.
static inline IrType class_of(IrType type) { return type == IR_BYTE ? IR_WORD : is_counted(type) ? IR_CELL : type; }
static inline bool is_compatible(IrType a, IrType b) { return class_of(a) == class_of(b); }

typedef uint32_t Value;
enum { NO_VALUE };

typedef enum {
  VALUE_TEMPORARY, // has one definition, which comes before its uses
  VALUE_VARIABLE,  // is assigned by MOVE, any number of times
  VALUE_CONSTANT,  // `bits`
  VALUE_DATA,      // the address of the module's data at index `bits`
  VALUE_FUNCTION,  // the table slot of the module's function at index `bits`
} ValueKind;

typedef struct __attribute__((packed, aligned(4))) {
  int64_t bits; // of a field that is loaded from a cell: the number of that cell's layout, if it is known
  uint8_t type; // an IrType
  uint8_t kind; // a ValueKind
} ValueInfo;

typedef struct {
  uint8_t operation; // an IrOperation
  uint32_t result_count : 23;
  bool is_soft : 1; // if it panics, it starts unwinding and carries on, and the code after it looks at the status
  Value result;     // the first; the others follow it
  uint32_t first_operand, operand_count;
  uint32_t immediate;
  uint32_t origin; // in the module's source map, or 0
} Instruction;

typedef struct {
  uint8_t type;
  bool is_borrowed; // the caller keeps its reference; otherwise the callee is given one
  bool is_natural;  // it is never negative
} IrParameter;

typedef Vector(uint8_t) IrTypes;

// The parameters are the values from 1.
typedef struct {
  Vector(Instruction) instructions;
  Indices operands;
  Vector(ValueInfo) values;
  uint32_t label_count;
} IrCode;

// How often a function may run: once or so; as often as someone calls it through a slot; or from a loop or a recursion.
typedef enum { COLD, WARM, HOT } Heat;

typedef enum { INLINED_NOWHERE, INLINED_INTO_ITSELF, INLINED_WHERE_BUSY, INLINED_ANYWHERE } Inlining;

typedef struct {
  uint32_t index;
  const char *name;
  const char *export_name;
  Span span;
  uint32_t origin;

  const char *description; // of an import from the host or an export to it: its types, as JSON
  bool shares_memory;      // strings or arrays are among those types
  bool is_kernel;          // has no code: the linker knows it by name, or imports it if it has a description
  bool catches;            // a panic in it comes back as an unwinding
  bool is_provisional;     // it asks something that is only known once the whole program is lowered
  bool is_fusible;         // a step of a generator: inlined into a loop or a hot function, even with loops of its own
  bool has_fused_loop;
  bool is_eager;        // to be inlined, even if it is larger than most
  bool is_unrolled;     // each call of it is replaced by what is left of it once its constant arguments are used
  bool replaces_kernel; // of the same name
  bool gives_unique;    // a kernel whose result nothing else holds
  bool is_from_library;
  bool handles_closures; // some value in it may hold one; only noted if a closure of the program may need a finaliser
  bool is_rare;          // marked `@outlined` in the library: it would keep its callers from being inlined
  // What the passes find:
  uint8_t heat, inlining;
  uint8_t inlined_depth; // of the longest chain of calls that has been inlined into it
  uint32_t mentions, copies;
  bool has_slot, is_recursive;
  bool repeats;      // it has a tail call of itself
  bool comes_back;   // no chain of tail calls from it is endless
  bool is_lone_loop; // outlined from code that runs once, with no loop inside
  bool is_outlined, has_been_improved, is_counted, is_reached;
  Vector(IrParameter) parameters;
  IrTypes results;
  IrCode code;
} IrFunction;

typedef struct {
  const char *bytes; // NULL if they are all zero
  uint32_t size;
  bool is_string;  // a cell
  bool is_control; // the block that std/control.h describes
  bool is_bare;    // text without a cell around it
} IrData;

typedef struct {
  Arena *arena;
  Diagnostics *diagnostics;
  bool is_debug, is_traced, keeps_checks, optimises, has_finalised_cells, is_lowered;
  Vector(IrFunction *) functions;
  Indices written_functions; // those of the root file that are not generic, in the order that they are written
  Vector(IrData) data;
  Buffer cell_layouts, file_names;             // the tables that std/cell.h describes
  Buffer forms;                                // in a build with forms, their description as a line of JSON
  const IrFunction *write_line, *write_output; // the kernels that fold_print.c chooses between, if the program prints
  SourceMap *source_map;                       // NULL unless it was asked for
  struct Pipeline *pipeline;
} IrModule;

typedef struct {
  bool is_debug, is_for_tests, is_for_forms, is_traced, keeps_checks, optimises;
  SourceMap *source_map;
} BuildOptions;

// The program must have no errors. Lowering reports those of the limits that only show here. The module lives
// in the arena of the diagnostics.
IrModule *lower_program(Program *program, Diagnostics *diagnostics, BuildOptions options);

// Gives each function that may be needed, optimised and with its reference counting spelt out, and then NULL.
// The code is valid until the next call, so that a large program's is never all in memory at once.
const IrFunction *next_finished_function(IrModule *module, const IrCode **code);

void print_ir(Buffer *out, const IrModule *module, const IrFunction *function, const IrCode *code);

static inline Value *operands_of(const IrCode *code, const Instruction *instruction) {
  return code->operands.items + instruction->first_operand;
}
static inline const ValueInfo *value_info(const IrCode *code, Value value) { return &code->values.items[value]; }
static inline bool is_static(const IrCode *code, Value value) {
  return value_info(code, value)->kind >= VALUE_CONSTANT;
}

static inline uint32_t count_among(const Value *values, uint32_t count, Value wanted) {
  uint32_t found = 0;
  for (uint32_t i = 0; i < count; i++) found += values[i] == wanted;
  return found;
}
static inline uint32_t count_uses(const IrCode *code, const Instruction *instruction, Value value) {
  return count_among(operands_of(code, instruction), instruction->operand_count, value);
}

// Equal constants are separate values.
static inline uint64_t identity_of(const IrCode *code, Value value) {
  return is_static(code, value) ? (uint64_t)value_info(code, value)->bits : value;
}
static inline bool is_same_value(const IrCode *code, Value a, Value b) {
  return a == b ||
         (value_info(code, a)->kind == value_info(code, b)->kind && identity_of(code, a) == identity_of(code, b));
}

// A closure lets go of its resources at its last use, which inlining or folding could bring forward.
static inline bool drops_can_be_seen(const IrModule *module, const IrFunction *function) {
  return module->has_finalised_cells && function->handles_closures;
}
static inline bool may_be_rearranged(const IrModule *module, const IrFunction *function) {
  return module->optimises && !drops_can_be_seen(module, function);
}
static inline void raise_heat(IrFunction *function, Heat heat) {
  if (heat > function->heat) function->heat = (uint8_t)heat;
}
static inline CellLayout layout_numbered(const IrModule *module, uint32_t number) {
  return ((const CellLayout *)(const void *)module->cell_layouts.items)[number];
}
static inline CellLayout layout_in_header(const IrModule *module, uint32_t header) {
  return layout_numbered(module, layout_number_in(header));
}

// ranges.c: where each value is in use, by position in the list of instructions.
typedef struct {
  uint32_t start; // its first definition; 0 for a parameter
  uint32_t end;   // its last mention, or the end of a loop that may come back to that
  uint32_t uses;
  uint32_t loop; // one more than the label of that loop
} Range;

typedef struct {
  uint32_t start, end;
} Extent;

static inline const Instruction *region_opening(const IrCode *code, const Extent *extents, uint32_t label) {
  return &code->instructions.items[extents[label].start - 1];
}

// Positions count from 1. Start one as `Ranges ranges = {.arena = arena}`, and reuse it.
typedef struct {
  Arena *arena;
  Vector(Range) of_value;
  Vector(Extent) of_label;
  Indices open_loops;
} Ranges;

void find_ranges(Ranges *ranges, const IrCode *code);
