/** A broken checkpoint must not pass for a score. */
export function finite(value: number): number {
  if (Number.isFinite(value)) return value;
  throw new Error('The model computed a value that is not finite. Its weights may be damaged: download them again.');
}
