// Planets under each other's gravity: floating-point updates to an array of structs.
const PLANETS = 4;
const TIME_STEP = 0.01;

class Body {
  x: f64 = 0;
  y: f64 = 0;
  z: f64 = 0;
  vx: f64 = 0;
  vy: f64 = 0;
  vz: f64 = 0;
  mass: f64 = 0;
}

function planet(radius: f64): Body {
  return { x: radius, z: 0.1, vy: 1.0 / Math.sqrt(radius), mass: 0.0001 * radius };
}

function accelerate(bodies: Body[]): void {
  for (let i = 0; i < bodies.length; i++) {
    const first = bodies[i];
    for (let j = i + 1; j < bodies.length; j++) {
      const second = bodies[j];
      const dx = first.x - second.x;
      const dy = first.y - second.y;
      const dz = first.z - second.z;
      const square = dx * dx + dy * dy + dz * dz;
      const scale = TIME_STEP / (square * Math.sqrt(square));
      const pullOnFirst = second.mass * scale;
      const pullOnSecond = first.mass * scale;
      first.vx -= dx * pullOnFirst;
      first.vy -= dy * pullOnFirst;
      first.vz -= dz * pullOnFirst;
      second.vx += dx * pullOnSecond;
      second.vy += dy * pullOnSecond;
      second.vz += dz * pullOnSecond;
    }
  }
}

function advance(bodies: Body[]): void {
  for (let i = 0; i < bodies.length; i++) {
    const body = bodies[i];
    body.x += TIME_STEP * body.vx;
    body.y += TIME_STEP * body.vy;
    body.z += TIME_STEP * body.vz;
  }
}

function kineticEnergy(bodies: Body[]): f64 {
  let energy = 0.0;
  for (let i = 0; i < bodies.length; i++) {
    const body = bodies[i];
    energy += 0.5 * body.mass * (body.vx * body.vx + body.vy * body.vy + body.vz * body.vz);
  }
  return energy;
}

export function run(size: i32): i64 {
  const bodies: Body[] = [{ mass: 1.0 }];
  for (let n = 1; n <= PLANETS; n++) bodies.push(planet(n * n));
  for (let step = 0; step < size; step++) {
    accelerate(bodies);
    advance(bodies);
  }
  return i64(kineticEnergy(bodies) * 1.0e15);
}
