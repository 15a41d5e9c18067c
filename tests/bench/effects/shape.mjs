// A shape for shapes.mjs in which every unit declares, performs and handles an effect.
//
// AssemblyScript has no handlers. There the handler's state is an object that is passed down, and giving up is an
// early return, which leaves its compiler less to do than ours.
export const handlersShape = (modulus) => ({
  affine: {
    unit: (n, k) => `
effect Meter${n} { fn spend${n}(cost: Int) -> Int; fn quit${n}(left: Int) -> Never; }
fn work${n}(x: Int) -> Int / Meter${n} {
  let left = spend${n}(x % 100) + spend${n}(${k});
  if left % 5 == 0 { quit${n}(left); }
  left * 3 + ${n}
}
fn unit${n}(x: Int) -> Int {
  let mut spent = x;
  let result = handle work${n}(x) {
    spend${n}(cost) => { spent += cost; resume(spent) },
    quit${n}(left) => left + 1,
  };
  (result + spent) % ${modulus}
}`,
  },
  assembly: {
    unit: (n, k) => `
class Meter${n} {
  constructor(public spent: i64) {}
  spend(cost: i64): i64 { this.spent += cost; return this.spent; }
}
function work${n}(meter: Meter${n}, x: i64): i64 {
  const left = meter.spend(x % 100) + meter.spend(${k});
  if (left % 5 == 0) return left + 1;
  return left * 3 + ${n};
}
function unit${n}(x: i64): i64 {
  const meter = new Meter${n}(x);
  const result = work${n}(meter, x);
  return (result + meter.spent) % ${modulus};
}`,
  },
});
