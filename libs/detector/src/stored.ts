import {
  checkStored,
  readStored,
  type Setup,
  setupSchema,
  type StoredFormat,
  withFormat1Rendering,
} from '@hallumetry/formats';
import { hasHeads, hasLayers, isNormalized, SCORE_NAMES } from '@hallumetry/measures';
import * as z from 'zod';
import type { Detector } from './types.js';

export const DETECTOR_FORMAT = 2;

/** A detector in this version's format. */
export interface LoadedDetector extends Detector {
  setup: Setup;
}

const detectorSchema = z
  .object({
    format: z.literal(DETECTOR_FORMAT),
    setup: setupSchema,
    score: z.enum(SCORE_NAMES),
    layer: z.int().nonnegative().nullable(),
    head: z.int().nonnegative().optional(),
    direction: z.enum(['higher', 'lower']),
    threshold: z.number(),
    quantiles: z.array(z.number()).min(1),
  })
  .refine(({ score, layer }) => hasLayers(score) === (layer !== null), { path: ['layer'] })
  .refine(({ score, head }) => hasHeads(score) === (head !== undefined), { path: ['head'] })
  .refine(({ score, setup }) => !isNormalized(score) || setup.normalization, { path: ['setup', 'normalization'] });

const detectorFormat: StoredFormat<LoadedDetector> = {
  kind: 'a detector',
  version: DETECTOR_FORMAT,
  schema: detectorSchema,
  migrations: { 1: (stored) => ({ ...stored, setup: withFormat1Rendering(stored.setup) }) },
  remedy: 'Make one with hallumetry calibrate.',
};

/** A detector, or its file, checked. */
export function loadDetector(given: Detector | string): LoadedDetector {
  return typeof given === 'string'
    ? readStored(given, detectorFormat)
    : checkStored('The object given', given, detectorFormat);
}
