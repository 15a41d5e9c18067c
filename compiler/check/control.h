// What the whole program's handlers make of each effect. Lowering gives a function only the machinery that the effects
// in its row can call for, so a program without handlers has none.
#pragma once

#include "check/check.h"

// What performing an effect may do to the code that performs it.
typedef enum {
  POWER_NONE,
  POWER_PERFORMS, // it needs to know the handlers
  POWER_UNWINDS,
  POWER_SUSPENDS,
} Power;

typedef struct {
  Program *program;
  bool has_try, has_finalisers;
  Power greatest;      // none without handlers
  Map of_effect;       // by definition
  Map unfinished_arms; // by address
} Control;

Control survey_control(Program *program, Arena *arena);

// `unknown` is for the row's parameters, and for methods whose impl is not chosen.
Power power_of_row(const Control *control, const Definition *user, TypeId row, Power unknown);
// The control may be NULL while checking.
ArmKind kind_of_arm(const Control *control, const HandlerArm *arm);
// Whether the handled expression can be suspended, and so is a function of its own.
bool is_general(const Control *control, const Handler *handler);

// Whether an unwinding may pass any handler of the function, whatever its row is.
bool leaves_handler(const Definition *function);

static inline Power greater_power(Power a, Power b) { return a > b ? a : b; }
