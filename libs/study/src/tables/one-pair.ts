import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import * as z from 'zod';
import { type Geometric, GEOMETRY, type Statistic } from '../measures.js';
import type { Run } from '../run.js';

export interface ProfileRow {
  model: string;
  type: string;
  statistic: Geometric;
  layer: number;
  /** NaN where it is undefined. */
  score: number;
  /** The score minus the correct pair's. */
  change: number;
}

/** The first question's correct pair and its level 3 hallucinations, at every layer. */
export function profileTable(run: Run): ProfileRow[] {
  const [correct] = run.examples;
  const shown = run.examples.filter(
    ({ question, level }) => question === correct.question && (level === 0 || level === 3),
  );
  return shown.flatMap((example) =>
    GEOMETRY.flatMap((statistic) =>
      run.get(example)[statistic].map((value, layer) => {
        const score = value ?? NaN;
        const change = score - (run.get(correct)[statistic][layer] ?? NaN);
        return { model: run.name, type: example.type, statistic, layer, score, change };
      }),
    ),
  );
}

export const SHARES_FILE: string = fileURLToPath(new URL('../../../../data/token-shares.json', import.meta.url));
export const SHARES_FORMAT = 1;

const byLayer = z.array(z.array(z.number()));
const pairSchema = z.object({
  prompt: z.string(),
  response: z.string(),
  pieces: z.array(z.string()),
  hs: byLayer,
  as: byLayer,
  nll: z.array(z.number()),
});
const sharesSchema = z.object({
  format: z.literal(SHARES_FORMAT),
  model: z.string(),
  correct: pairSchema,
  wrong: pairSchema,
});

export interface ShareRow {
  model: string;
  layer: number;
  statistic: Exclude<Statistic, 'me'>;
  position: number;
  token: string;
  wrong_token: string;
  /** The token's share in the correct pair, and in the one with a wrong answer. */
  correct: number;
  wrong: number;
}

/** Each token's share of one stored question's scores at a layer. ME does not split into tokens. */
export function shareTable(layer: number): ShareRow[] {
  const { data } = sharesSchema.safeParse(JSON.parse(readFileSync(SHARES_FILE, 'utf8')));
  if (!data)
    throw new Error(
      `${SHARES_FILE} is damaged or newer than format ${SHARES_FORMAT}. Make it again with paper:token-shares.`,
    );
  const { model, correct, wrong } = data;
  if (!correct.hs[layer])
    throw new RangeError(`${model} has no layer ${layer}. Choose from 0 to ${correct.hs.length - 1}.`);
  return (['hs', 'as', 'nll'] as const).flatMap((statistic) => {
    const shares = (pair: typeof correct): number[] => (statistic === 'nll' ? pair.nll : pair[statistic][layer]);
    return correct.pieces.map((token, position) => ({
      model,
      layer,
      statistic,
      position,
      token,
      wrong_token: wrong.pieces[position],
      correct: shares(correct)[position],
      wrong: shares(wrong)[position],
    }));
  });
}
