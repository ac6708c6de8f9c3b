// Vectors of float64, by byte address.

export function get(vector: usize, index: usize): f64 {
  return load<f64>(vector + index * 8);
}

export function put(vector: usize, index: usize, value: f64): void {
  store<f64>(vector + index * 8, value);
}

/** sum + a·b */
export function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f64x2.add(sum, f64x2.mul(a, b));
}
