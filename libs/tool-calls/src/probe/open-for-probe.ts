import { type Job, openModel } from '@hallumetry/api/parts';
import type { Scorer } from '@hallumetry/scoring';

/** A scorer that gives hidden states. Its statistics are of the call alone, since most of a prompt describes tools. */
export function openForProbe(job: Job): Promise<Scorer> {
  return openModel({ ...job, scorer: { ...job.scorer, span: 'response', states: true, generates: true } });
}
