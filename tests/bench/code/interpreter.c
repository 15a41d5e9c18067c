// A stack machine that runs a loop of bytecode.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef enum { PUSH, LOAD, STORE, PLUS, MINUS, TIMES, MASK, JUMP, JUMP_IF_ZERO, HALT } Operation;

typedef struct {
  Operation operation;
  int64_t operand;
} Instruction;

typedef struct {
  int64_t *items;
  int length, capacity;
} Stack;

enum { COUNTER, RESULT, VARIABLES };

static void push(Stack *stack, int64_t value) {
  if (stack->length == stack->capacity) {
    stack->capacity = stack->capacity == 0 ? 4 : 2 * stack->capacity;
    stack->items = realloc(stack->items, stack->capacity * sizeof(int64_t));
  }
  stack->items[stack->length++] = value;
}

static int64_t take_top(Stack *stack) { return stack->items[--stack->length]; }

static int64_t execute(const Instruction *program) {
  Stack stack = {0};
  int64_t variables[VARIABLES] = {0};
  int next = 0;
  for (;;) {
    Instruction instruction = program[next++];
    int64_t top;
    switch (instruction.operation) {
    case PUSH: push(&stack, instruction.operand); break;
    case LOAD: push(&stack, variables[instruction.operand]); break;
    case STORE: variables[instruction.operand] = take_top(&stack); break;
    case PLUS:
      top = take_top(&stack);
      push(&stack, take_top(&stack) + top);
      break;
    case MINUS:
      top = take_top(&stack);
      push(&stack, take_top(&stack) - top);
      break;
    case TIMES:
      top = take_top(&stack);
      push(&stack, take_top(&stack) * top);
      break;
    case MASK:
      top = take_top(&stack);
      push(&stack, take_top(&stack) & top);
      break;
    case JUMP: next = (int)instruction.operand; break;
    case JUMP_IF_ZERO:
      if (take_top(&stack) == 0) next = (int)instruction.operand;
      break;
    case HALT:
      top = take_top(&stack);
      free(stack.items);
      return top;
    }
  }
}

// counter = size; while counter != 0 { result = (result * 31 + counter) & 0xFFFFFFFFFF; counter -= 1 }; result
static int64_t run(int size) {
  const Instruction program[] = {
      {PUSH, size},     {STORE, COUNTER}, {LOAD, COUNTER}, {JUMP_IF_ZERO, 17}, {LOAD, RESULT},
      {PUSH, 31},       {TIMES, 0},       {LOAD, COUNTER}, {PLUS, 0},          {PUSH, 0xFFFFFFFFFF},
      {MASK, 0},        {STORE, RESULT},  {LOAD, COUNTER}, {PUSH, 1},          {MINUS, 0},
      {STORE, COUNTER}, {JUMP, 2},        {LOAD, RESULT},  {HALT, 0},
  };
  return execute(program);
}

int main(int argc, char **argv) {
  if (argc != 2) return EXIT_FAILURE;
  printf("%" PRId64 "\n", run(atoi(argv[1])));
  return EXIT_SUCCESS;
}
