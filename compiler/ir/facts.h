// What number.c knows at a point of the code that it is building. Values here are the builder's.
#pragma once

#include "check/prover.h"
#include "ir/passes.h"

// Besides the operations, which key their results. MOVE keys what a variable holds, IF the truth of a byte, UNSHARE
// that a cell is unique, and RESERVE that it has room.
enum { FACT_RANGE = UINT8_MAX };

typedef struct {
  uint8_t operation, type;
  uint32_t immediate;
  Value left, right;
} FactKey;

// A fact holds wherever its segment is sure to have run, until something that it depends on changes.
typedef struct {
  FactKey key;
  uint32_t answer; // a Value, or the index of a range
  uint32_t time, segment, older;
} Fact;

// A stretch of straight code. Its parent is the latest that every way to it goes through.
typedef struct {
  uint32_t parent, depth;
} Segment;

// When each of these last may have happened to a value, in the order of the code.
typedef struct {
  uint32_t assigned, resized, shared;
  bool is_lent;    // it is inside a borrowed parameter, so nothing can change it
  bool is_natural; // of a variable: it is never negative
} History;

enum { FACT_BUCKETS = 512, MEMORY_CLASSES = 64 };

typedef struct Facts {
  Builder *b;
  Vector(Fact) facts;
  uint32_t buckets[FACT_BUCKETS];
  Vector(Segment) segments;
  Indices path;     // by depth: the current segment, and its ancestors
  Indices arrivals; // by label of the code being read: the nearest common ancestor of the ways to its end so far
  Indices branches; // likewise: the segment that its arms start from
  uint32_t segment, now;
  Vector(History) histories;
  uint32_t stored[MEMORY_CLASSES];
  uint32_t any_stored, any_shared, any_replaced;
  bool has_addresses; // into cells, through which a call may change them
  Vector(Interval) ranges;
  Vector(bool) naturals;
} Facts;

// facts.c
void start_facts(Facts *f, Builder *b, uint32_t label_count);
void start_segment(Facts *f, uint32_t parent);
void arrive_at(Facts *f, IrLabel label);
History *history_of(Facts *f, Value value);
void remember(Facts *f, FactKey key, uint32_t answer);
// 0 if nothing is known.
uint32_t recall(Facts *f, FactKey key);
// Forgets what the instruction may change. An operand that has not been built yet is NO_VALUE.
void note_changes(Facts *f, const IrCode *code, const Instruction *instruction, const Value *operands, Value result);

// intervals.c
Interval interval_of(Facts *f, Value value);
void narrow_value(Facts *f, Value value, Interval range);
// For the arm in which a comparison of two Ints has that outcome.
void narrow_by_comparison(Facts *f, Comparison comparison, bool outcome, Value left, Value right);
// Builds an operation on Ints, without what the ranges of its operands make needless.
Value build_arithmetic(Facts *f, const Instruction *instruction, const Value *operands);
// The range of the Int that an instruction gives. It tells whether an operation with a check can do without.
Interval interval_of_result(const Instruction *instruction, Interval left, Interval right, bool *cannot_fail);

// signs.c: by value, whether it is an Int that is never negative.
void find_naturals(const IrFunction *function, const IrCode *code, bool *is_natural);
