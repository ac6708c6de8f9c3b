import { openScorer, progressLine, type Scorer, type ScorerOptions } from '@hallumetry/scoring';
import { tell } from '../terminal/messages.js';

/** A scorer that gives hidden states. HS, ME and AS are of the call alone, since most of a prompt describes tools. */
export async function openForProbe(
  { model, device, layers, statistics, cache }: ScorerOptions,
  signal: AbortSignal,
): Promise<Scorer> {
  const download = progressLine('Downloading');
  const scorer = await openScorer({
    ...{ model, device, layers, statistics, cache, signal },
    span: 'response',
    states: true,
    onDownload: download.update,
  }).finally(download.end);
  tell(`Running ${scorer.model.id} on ${scorer.device}.`);
  return scorer;
}
