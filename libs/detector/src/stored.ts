import { checkStored, readStored, type StoredFormat } from '@hallumetry/files/stored';
import { type Setup, setupSchema } from '@hallumetry/setup';
import { hasHeads, hasLayers, isNormalized, SCORE_NAMES } from '@hallumetry/measures';
import * as z from 'zod';
import { detectorMigrations } from './migrations.js';
import type { Column, Detector } from './types.js';

export const DETECTOR_FORMAT = 5;

/** A detector in this version's format. */
export interface LoadedDetector extends Detector {
  setup: Setup;
}

const column = {
  score: z.enum([...SCORE_NAMES, 'field']),
  field: z.string().optional(),
  layer: z.int().nonnegative().nullable(),
  head: z.int().nonnegative().optional(),
};

/** The first key that does not fit the kind of score. */
function misfit({ score, field, layer, head }: Column): string | undefined {
  const isOwn = score === 'field';
  if (isOwn !== (field !== undefined)) return 'field';
  if ((!isOwn && hasLayers(score)) !== (layer !== null)) return 'layer';
  if ((!isOwn && hasHeads(score)) !== (head !== undefined)) return 'head';
}

const interval = z.object({ value: z.number(), low: z.number(), high: z.number() });
const labels = z.array(z.string());

const regressionSchema = z.object({
  bias: z.number(),
  terms: z.array(z.object({ ...column, weight: z.number(), missing: z.number() }).refine((term) => !misfit(term))),
  state: z.array(z.number()).min(1).optional(),
});

const groundingSchema = z.object({
  layers: z.array(z.int().nonnegative()).min(1),
  bias: z.number(),
  weights: z.array(z.number()),
  threshold: z.number(),
  learnedFrom: z.record(z.string(), z.array(z.int())),
});

const detectorSchema = z
  .object({
    format: z.literal(DETECTOR_FORMAT),
    setup: setupSchema,
    ...column,
    score: z.enum([...column.score.options, 'regression']),
    regression: regressionSchema.optional(),
    direction: z.enum(['higher', 'lower']),
    threshold: z.number(),
    quantiles: z.array(z.number()),
    sentences: z.object({ bias: z.number(), weights: z.array(z.number()) }).optional(),
    grounding: groundingSchema.optional(),
    trainedOn: z.object({ source: z.enum(['planted', 'generated']), auroc: interval }).optional(),
    evaluation: z.object({ label: z.string(), positive: labels, negative: labels }).partial().optional(),
  })
  .superRefine(({ score, regression, setup, sentences, grounding, ...place }, context) => {
    const refuse = (...path: string[]): void => context.addIssue({ code: 'custom', path });
    if ((score === 'regression') !== (regression !== undefined)) return refuse('regression');
    const wrong =
      score === 'regression' ? !regression!.state !== (place.layer === null) && 'layer' : misfit({ score, ...place });
    if (wrong) refuse(wrong);
    if (!regression && place.quantiles.length === 0) refuse('quantiles');
    if (sentences && sentences.weights.length !== regression?.state?.length) refuse('sentences');
    const width = sentences?.weights.length ?? NaN;
    if (grounding && grounding.weights.length !== grounding.layers.length * width) refuse('grounding');
    const reads = regression?.terms ?? [{ score }];
    if (reads.some((each) => isNormalized(each.score)) && !setup.normalization) refuse('setup', 'normalization');
  });

const detectorFormat: StoredFormat<LoadedDetector> = {
  kind: 'a detector',
  version: DETECTOR_FORMAT,
  schema: detectorSchema,
  migrations: detectorMigrations,
  remedy: 'Make one with hallumetry calibrate, or with hallumetry probe --save.',
};

/** A detector, or its file, checked. */
export function loadDetector(given: Detector | string): LoadedDetector {
  return typeof given === 'string'
    ? readStored(given, detectorFormat)
    : checkStored('The object given', given, detectorFormat);
}
