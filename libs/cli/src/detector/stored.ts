import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { isRow } from '../json.js';
import type { Detector } from '../types.js';
import { UsageError } from '../usage-error.js';

export const SCORE_NAMES = ['hs', 'me', 'as', 'nll', 'hs_norm', 'me_norm', 'as_norm', 'nll_norm'] as const;

export const setupSchema = z.object({
  model: z.string(),
  revision: z.string().nullable(),
  digests: z.object({ weights: z.string(), config: z.string(), tokenizer: z.string(), template: z.string() }),
  span: z.enum(['all', 'response']),
  normalization: z.object({ offsets: z.array(z.number()), everyOccurrence: z.boolean() }).nullable(),
});

const detectorSchema = z
  .object({
    format: z.literal(1),
    setup: setupSchema,
    score: z.enum(SCORE_NAMES),
    layer: z.int().nonnegative().nullable(),
    direction: z.enum(['higher', 'lower']),
    threshold: z.number(),
    quantiles: z.array(z.number()).min(1),
  })
  .refine(({ score, layer }) => score.startsWith('nll') === (layer === null), { path: ['layer'] })
  .refine(({ score, setup }) => !score.endsWith('_norm') || setup.normalization, { path: ['setup', 'normalization'] });

/** A detector, or its file, checked. */
export async function loadDetector(given: Detector | string): Promise<Detector> {
  const name = typeof given === 'string' ? given : 'The object given';
  const stored = typeof given === 'string' ? await readJsonFile(given) : given;
  if (isRow(stored) && Number(stored.format) > 1) {
    throw new UsageError(
      `${name} is a detector of format ${stored.format}, and this version reads format 1. Update hallumetry.`,
    );
  }
  const { data, error } = detectorSchema.safeParse(stored);
  if (data) return data;
  const field = error.issues[0].path.join('.') || 'format';
  throw new UsageError(
    `${name} is not a detector: "${field}" is missing or wrong. Make one with hallumetry calibrate.`,
  );
}

async function readJsonFile(file: string): Promise<unknown> {
  try {
    return JSON.parse(new TextDecoder().decode(await readFile(file)));
  } catch (error) {
    const cause =
      error instanceof SyntaxError ? 'is not JSON' : `cannot be read (${(error as NodeJS.ErrnoException).code})`;
    throw new UsageError(`The detector ${file} ${cause}. Make one with hallumetry calibrate.`);
  }
}
