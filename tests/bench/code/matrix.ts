// The product of two square matrices, each an array of rows.
type Matrix = StaticArray<StaticArray<f64>>;

function zeros(size: i32): Matrix {
  const matrix = new StaticArray<StaticArray<f64>>(size);
  for (let i = 0; i < size; i++) matrix[i] = new StaticArray<f64>(size);
  return matrix;
}

function patterned(size: i32, period: i32): Matrix {
  const matrix = zeros(size);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < size; j++) matrix[i][j] = f64((i + 2 * j) % period) / 4.0;
  }
  return matrix;
}

function multiply(a: Matrix, b: Matrix): Matrix {
  const size = a.length;
  const result = zeros(size);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < size; j++) {
      let cell = 0.0;
      for (let k = 0; k < size; k++) cell += a[i][k] * b[k][j];
      result[i][j] = cell;
    }
  }
  return result;
}

export function run(size: i32): i64 {
  const result = multiply(patterned(size, 7), patterned(size, 11));
  let checksum = 0.0;
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < size; j++) checksum += result[i][j];
  }
  return i64(checksum * 16.0);
}
