import { readStored } from '@hallumetry/formats';
import { trainProbe } from '@hallumetry/statistics';
import { type Evaluation, isWrong, type Observation, select, SOURCES } from '@hallumetry/tool-calls';
import * as z from 'zod';
import { setupSchema } from '../detector/stored.js';
import type { Setup } from '../types.js';
import { UsageError } from '../usage-error.js';

const FORMAT = 1;

const probeSchema = z.object({
  format: z.literal(FORMAT),
  setup: setupSchema.pick({ model: true, revision: true, digests: true }),
  source: z.enum(SOURCES),
  /** Held out, on BFCL. */
  auroc: z.object({ value: z.number(), low: z.number(), high: z.number() }),
  layer: z.int().nonnegative(),
  bias: z.number(),
  weights: z.array(z.number()).min(1),
});

export type SavedProbe = z.infer<typeof probeSchema>;

/** Trains on every call of an evaluation, at the layer and penalty that it chose. */
export function probeOf(
  observations: Observation[],
  evaluation: Evaluation,
  layers: readonly number[],
  setup: Setup,
): SavedProbe {
  const { source, auroc, layer, penalty } = evaluation;
  const rows = select(observations, evaluation);
  const states = rows.map((row) => row.states[layers.indexOf(layer)]);
  return probeSchema.parse({
    format: FORMAT,
    setup,
    source,
    auroc,
    layer,
    ...trainProbe(states, rows.map(isWrong), penalty),
  });
}

export function loadProbe(file: string): SavedProbe {
  const remedy = 'Make one with hallumetry probe --save.';
  return readStored(file, { kind: 'a probe', version: FORMAT, schema: probeSchema, remedy });
}

export function modelOf({ setup: { model, revision } }: SavedProbe): string {
  if (revision !== null) return `${model}@${revision}`;
  throw new UsageError(`The probe was trained on a model in a folder named ${model}. Pass its path as --model.`);
}

/** Throws unless the model is the probe's, by content rather than by name. */
export function checkModel({ setup }: SavedProbe, { model, digests }: Setup): void {
  const changed = Object.entries(setup.digests).filter(
    ([part, digest]) => digests[part as keyof typeof digests] !== digest,
  );
  if (changed.length === 0) return;
  throw new UsageError(
    `The probe was trained on ${setup.model}, and the model given (${model}) differs in its ${changed.map(([part]) => part).join(', ')}. Pass that model with --model, or train a probe on this one.`,
  );
}
