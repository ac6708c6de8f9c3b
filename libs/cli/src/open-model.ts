import { openScorer, type Scorer } from '@hallumetry/scoring';
import type { Digests, Normalization, ScoreOptions, Setup } from './types.js';

/** Hex digits kept of each digest: 64 bits tell models apart, and every row carries them. */
const DIGEST_LENGTH = 16;

export async function openModel(options: ScoreOptions): Promise<Scorer> {
  const { model, device, span, layers, statistics, cache, signal, onProgress } = options;
  const scorer = await openScorer({
    ...{ model, device, span, layers, statistics, cache, signal },
    onDownload: (download) => onProgress?.({ stage: 'download', ...download }),
  });
  onProgress?.({ stage: 'ready', model: scorer.model.id, device: scorer.device });
  return scorer;
}

export async function setupOf({ model, span }: Scorer, normalization: Normalization | null): Promise<Setup> {
  const whole = await model.digests();
  const part = (name: keyof Digests): string => whole[name].slice(0, DIGEST_LENGTH);
  const digests = {
    weights: part('weights'),
    config: part('config'),
    tokenizer: part('tokenizer'),
    template: part('template'),
  };
  return { model: model.id, revision: model.revision, digests, span, normalization };
}
