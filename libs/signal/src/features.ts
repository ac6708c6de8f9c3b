// Every number that the search may choose from, as a column with a value for each row.
import type { Scores } from '@hallumetry/measures';
import { type Comparison, odds, standard, zScore } from '@hallumetry/normalization';
import { neighbours, type Pair } from '@hallumetry/study';
import { cross, range } from 'd3-array';
import { POSITIONS, type Row, tokenAt, upTo } from './design.js';

export const FORMS = ['raw', 'normalized'] as const;
export type Form = (typeof FORMS)[number];

/** A pair's scores over one of `SPANS`. */
export type ScoresOf = (pair: Pair) => (span: string) => Scores;

export interface Feature {
  score: string;
  span: string;
  form: Form;
  layer: number | null;
  head: number | null;
  values: (number | null)[];
}

type Reader = (over: (span: string) => Scores) => number | null;

const WHOLE_SPANS = ['all', 'response', 'answer'];

/** A token's term of HS, times the number of tokens: ln of its squared distance from the span of those before it. */
function logPivot(position: number, layer: number): Reader {
  return (over) => {
    const [before, after] = [position - 1, position].map((at) => over(upTo(at)));
    const [hsBefore, hsAfter] = [before.hs![layer], after.hs![layer]];
    return hsBefore === null || hsAfter === null ? null : after.tokens * hsAfter - before.tokens * hsBefore;
  };
}

export function featuresOf(rows: readonly Row[], scoresOf: ScoresOf): Feature[] {
  const scored = rows.map(({ example }) => ({
    own: scoresOf(example),
    around: neighbours(example, standard).map(scoresOf),
  }));
  const raw = (read: Reader): Feature['values'] => scored.map(({ own }) => read(own));
  const compared = (read: Reader, compare: Comparison): Feature['values'] =>
    scored.map(({ own, around }) => compare(read(own), around.map(read)));
  const inBothForms = (score: string, span: string, read: Reader, layer?: number, head?: number): Feature[] =>
    FORMS.map((form) => ({
      score,
      span,
      form,
      layer: layer ?? null,
      head: head ?? null,
      values: form === 'raw' ? raw(read) : compared(read, zScore),
    }));

  const sample = scored[0].own('all').as_head!;
  const [layers, heads] = [range(sample.length), range(sample[0].length)];
  const tokens = POSITIONS.map(tokenAt);
  const nll: Reader = (over) => over('all').nll!;
  const plain = { layer: null, head: null };
  return [
    ...cross(['hs', 'as'] as const, [...WHOLE_SPANS, ...tokens]).flatMap(([score, span]) =>
      layers.flatMap((layer) => inBothForms(score, span, (over) => over(span)[score]![layer], layer)),
    ),
    ...cross(POSITIONS, layers).flatMap(([at, layer]) => inBothForms('pivot', tokenAt(at), logPivot(at, layer), layer)),
    ...cross(['as_head', 'lookback'] as const, ['response', ...tokens]).flatMap(([score, span]) =>
      cross(layers, heads).flatMap(([layer, head]) =>
        inBothForms(score, span, (over) => over(span)[score]![layer][head], layer, head),
      ),
    ),
    ...inBothForms('nll', 'response', nll),
    { ...plain, score: 'odds', span: 'response', form: 'normalized', values: compared(nll, odds) },
    { ...plain, score: 'tokens', span: 'all', form: 'raw', values: raw((over) => over('all').tokens) },
  ];
}
