import {
  buildTree,
  compareSequences,
  countElements,
  lengthThreshold,
  locateWeights,
  openCheckpoint,
} from '@hallumetry/internals';
import { perturbText } from '@hallumetry/normalization';
import type { Row } from './measure.js';

export interface Workload {
  /** Of every sequence in full, as the baseline runs them. */
  tokens: number;
  /** With shared prefixes counted once. */
  nodes: number;
  /** The floating-point operations in products with weights that no method can avoid. */
  operations: number;
}

/** Also downloads the model, so that no timing includes that. */
export async function workload(rows: Row[], modelName: string, normalize: boolean): Promise<Workload> {
  const { architecture: model, weightFiles, loadTokenizer } = await openCheckpoint(modelName);
  const tokenizer = await loadTokenizer();
  const threshold = lengthThreshold(model);
  const sequences = rows
    .flatMap(({ prompt, response }) => {
      const responses = [response, ...(normalize ? perturbText(response).responses : [])];
      return responses.map((each) => tokenizer.encode({ prompt, response: each }));
    })
    .sort((a, b) => compareSequences(a.ids, b.ids, threshold));
  const { ids, paths } = buildTree(
    sequences.map((sequence) => sequence.ids),
    threshold,
  );
  const predicting = new Set(paths.flatMap((path, i) => [...path.subarray(sequences[i].responseStart - 1, -1)]));
  const { blocks, head } = locateWeights(model, weightFiles);
  const inBlocks = countElements(blocks.flatMap((block) => [...block.values()]));
  return {
    tokens: paths.reduce((total, { length }) => total + length, 0),
    nodes: ids.length,
    operations: 2 * (ids.length * inBlocks + predicting.size * countElements([head])),
  };
}
