// The spectral norm of a matrix whose entries are computed as they are needed, by the power method.
const ROUNDS = 10;

function entry(i: i32, j: i32): f64 {
  return 1.0 / f64(((i + j) * (i + j + 1)) / 2 + i + 1);
}

function times(vector: StaticArray<f64>, result: StaticArray<f64>): void {
  for (let i = 0; i < result.length; i++) {
    let cell = 0.0;
    for (let j = 0; j < vector.length; j++) cell += entry(i, j) * vector[j];
    result[i] = cell;
  }
}

function timesTransposed(vector: StaticArray<f64>, result: StaticArray<f64>): void {
  for (let i = 0; i < result.length; i++) {
    let cell = 0.0;
    for (let j = 0; j < vector.length; j++) cell += entry(j, i) * vector[j];
    result[i] = cell;
  }
}

function dot(a: StaticArray<f64>, b: StaticArray<f64>): f64 {
  let result = 0.0;
  for (let i = 0; i < a.length; i++) result += a[i] * b[i];
  return result;
}

export function run(size: i32): i64 {
  const vector = new StaticArray<f64>(size).fill(1.0);
  const image = new StaticArray<f64>(size);
  for (let round = 0; round < ROUNDS; round++) {
    times(vector, image);
    timesTransposed(image, vector);
  }
  return i64(Math.sqrt(dot(vector, vector) / dot(image, image)) * 1.0e12);
}
