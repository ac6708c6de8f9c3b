import {
  buildTree,
  growNodes,
  lengthThreshold,
  type Nodes,
  type Past,
  type Sequence,
} from '@hallumetry/internals/engine';
import { MAX_TOKENS } from '../encode.js';
import type { Generation } from '../types.js';
import { finite } from '../measuring/finite.js';
import type { TaskContext } from './context.js';

export interface ChunkToAnswer {
  sequences: Sequence[];
  maxTokens: number;
  stopIds: number[];
}

export type Answer = Omit<Generation, 'text'>;

interface Draft extends Answer {
  prompt: Int32Array;
}

/** Greedy decoding. Every prompt of the chunk takes each step together, since a step reads all the weights. */
export async function generateChunk(
  { sequences, maxTokens, stopIds }: ChunkToAnswer,
  { model, engine, checkStop, report }: TaskContext,
): Promise<Answer[]> {
  const threshold = lengthThreshold(model);
  const drafts = sequences.map(({ ids }): Draft => ({ prompt: ids, ids: [], finished: false }));
  const lengthOf = ({ prompt, ids }: Draft): number => prompt.length + ids.length;
  const isOpen = (draft: Draft): boolean =>
    !draft.finished && draft.ids.length < maxTokens && lengthOf(draft) < Math.min(model.context, MAX_TOKENS);
  // Passing longrope's threshold changes every key, so such a draft waits for a second round.
  const keepsItsKeys = (draft: Draft): boolean => lengthOf(draft) !== threshold + 1;

  let steps = 0;
  async function nextTokens(nodes: Nodes, tips: number[], past: Past): Promise<number[]> {
    const first = past[0]?.length ?? 0;
    let last!: Float32Array;
    for await (const { layer, hidden } of engine.forward(nodes, checkStop, { past })) {
      last = hidden;
      // Reading the prompts is about half of the work.
      if (steps === 0) report((layer + 1) / model.layers.length / 2);
    }
    report(Math.min(1, 0.5 + steps++ / maxTokens / 2));
    const rows = tips.map((tip) => tip - first);
    return (await engine.mostLikely(last, rows, checkStop)).map(finite);
  }

  while (drafts.some(isOpen)) {
    let open = drafts.filter(isOpen);
    const tree = buildTree(
      open.map(({ prompt, ids }) => Int32Array.from([...prompt, ...ids])),
      threshold,
    );
    const past: Past = [];
    let nodes: Nodes = tree;
    let tips = tree.paths.map((path) => path.at(-1)!);
    while (open.length > 0) {
      (await nextTokens(nodes, tips, past)).forEach((token, i) => {
        if (stopIds.includes(token)) open[i].finished = true;
        else open[i].ids.push(token);
      });
      const goesOn = open.map((draft) => isOpen(draft) && keepsItsKeys(draft));
      const first = nodes.ids.length;
      open = open.filter((_, i) => goesOn[i]);
      nodes = growNodes(
        nodes,
        tips.filter((_, i) => goesOn[i]),
        open.map(({ ids }) => ids.at(-1)!),
      );
      tips = open.map((_, i) => first + i);
    }
  }
  return drafts.map(({ ids, finished }) => ({ ids, finished }));
}
