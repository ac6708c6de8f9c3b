import { auroc } from './auroc.js';
import { type Candidates, checkCandidates } from './candidates.js';

export interface BestColumn {
  /** The highest AUROC. It is optimistic, since the same rows choose the column and score it. */
  auroc: number;
  /** Every column that reaches it, in order. */
  columns: number[];
  /** The AUROC of each column. */
  aurocs: number[];
}

export function bestColumn(candidates: Candidates): BestColumn {
  checkCandidates(candidates);
  const aurocs = candidates.columns.map((column) => auroc(column, candidates.labels));
  const best = Math.max(...aurocs);
  return { auroc: best, columns: aurocs.flatMap((value, column) => (value === best ? [column] : [])), aurocs };
}
