/** Where the project's Jupyter kernel keeps the running cell's signal (.jupyter/kernels/tslab/interrupt.mjs). */
const CELL_SIGNAL = Symbol.for('hallumetry.cellSignal');

/** The caller's signal, joined in a notebook by the one that an interrupt aborts. */
export function orInterrupt(signal?: AbortSignal): AbortSignal | undefined {
  const cell = (globalThis as { [CELL_SIGNAL]?: AbortSignal })[CELL_SIGNAL];
  return signal && cell ? AbortSignal.any([signal, cell]) : (signal ?? cell);
}
