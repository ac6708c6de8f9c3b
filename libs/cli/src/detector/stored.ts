import { checkStored, readStored } from '@hallumetry/formats';
import * as z from 'zod';
import type { Detector } from '../types.js';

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

const detectorFormat = {
  kind: 'a detector',
  version: 1,
  schema: detectorSchema,
  remedy: 'Make one with hallumetry calibrate.',
};

/** A detector, or its file, checked. */
export function loadDetector(given: Detector | string): Detector {
  return typeof given === 'string'
    ? readStored(given, detectorFormat)
    : checkStored('The object given', given, detectorFormat);
}
