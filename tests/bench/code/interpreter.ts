// A stack machine that runs a loop of bytecode.
enum Operation {
  Push,
  Load,
  Store,
  Plus,
  Minus,
  Times,
  Mask,
  Jump,
  JumpIfZero,
  Halt,
}

class Instruction {
  constructor(
    public operation: Operation,
    public operand: i64 = 0,
  ) {}
}

const VARIABLES = 2;
const COUNTER = 0;
const RESULT = 1;

function execute(program: Instruction[]): i64 {
  const stack: i64[] = [];
  const variables = new StaticArray<i64>(VARIABLES);
  let next = 0;
  while (true) {
    const instruction = program[next++];
    let top: i64;
    switch (instruction.operation) {
      case Operation.Push:
        stack.push(instruction.operand);
        break;
      case Operation.Load:
        stack.push(variables[i32(instruction.operand)]);
        break;
      case Operation.Store:
        variables[i32(instruction.operand)] = stack.pop();
        break;
      case Operation.Plus:
        top = stack.pop();
        stack.push(stack.pop() + top);
        break;
      case Operation.Minus:
        top = stack.pop();
        stack.push(stack.pop() - top);
        break;
      case Operation.Times:
        top = stack.pop();
        stack.push(stack.pop() * top);
        break;
      case Operation.Mask:
        top = stack.pop();
        stack.push(stack.pop() & top);
        break;
      case Operation.Jump:
        next = i32(instruction.operand);
        break;
      case Operation.JumpIfZero:
        if (stack.pop() === 0) next = i32(instruction.operand);
        break;
      case Operation.Halt:
        return stack.pop();
    }
  }
}

// counter = size; while counter != 0 { result = (result * 31 + counter) & 0xFFFFFFFFFF; counter -= 1 }; result
export function run(size: i32): i64 {
  return execute([
    new Instruction(Operation.Push, size),
    new Instruction(Operation.Store, COUNTER),
    new Instruction(Operation.Load, COUNTER),
    new Instruction(Operation.JumpIfZero, 17),
    new Instruction(Operation.Load, RESULT),
    new Instruction(Operation.Push, 31),
    new Instruction(Operation.Times),
    new Instruction(Operation.Load, COUNTER),
    new Instruction(Operation.Plus),
    new Instruction(Operation.Push, 0xffffffffff),
    new Instruction(Operation.Mask),
    new Instruction(Operation.Store, RESULT),
    new Instruction(Operation.Load, COUNTER),
    new Instruction(Operation.Push, 1),
    new Instruction(Operation.Minus),
    new Instruction(Operation.Store, COUNTER),
    new Instruction(Operation.Jump, 2),
    new Instruction(Operation.Load, RESULT),
    new Instruction(Operation.Halt),
  ]);
}
