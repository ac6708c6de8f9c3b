/** What pandas, R, databases and spreadsheets write where there is no value. */
const MISSING = /^(|n\/?a|n\.a\.?|<na>|-?nan|null|nil|undefined|\\n|#(n\/?a|null!|value!|ref!|div\/0!|name\?|num!))$/i;

export function isMissing(value: unknown): boolean {
  return MISSING.test(String(value ?? '').trim());
}
