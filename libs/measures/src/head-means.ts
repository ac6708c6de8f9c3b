import { mean } from 'd3-array';

/** From [token][head], each head's mean over the tokens. */
export function headMeans(byToken: readonly ArrayLike<number>[]): number[] {
  return Array.from(byToken[0], (_, head) => mean(byToken, (heads) => heads[head])!);
}
