import type { Architecture } from '../architecture.js';
import { createDecoder, type Decoder } from './decoder.js';
import { forward, type ForwardOptions, type LayerState, type Runner } from './forward.js';
import { createHead, type Head } from './head.js';
import { forwardWithPrefixes } from './prefixes.js';
import type { Placement } from './session.js';
import { tileSizes } from './sizes.js';
import { createStages } from './stages.js';
import type { Nodes, Tree } from './tree.js';
import type { Weights } from './weights.js';

/** What an engine may keep in memory between passes. */
export interface Residency {
  /** How many blocks' weights, from the first. */
  blocks: number;
  /** Whether the output head's too. */
  head: boolean;
  /** How many tokens of repeated prefixes. */
  prefixTokens: number;
}

export interface Engine {
  /** Runs the blocks for as long as the caller iterates. `checkStop` may throw to end it early. */
  forward(
    tree: Nodes,
    checkStop: () => void,
    options?: Omit<ForwardOptions, 'keys' | 'prefix'>,
  ): AsyncGenerator<LayerState>;
  decode(tree: Tree, checkStop: () => void, onLayer: (layer: number) => void): Promise<Decoder>;
  mostLikely: Head['mostLikely'];
  logProbabilities: Head['logProbabilities'];
  /** Loads the weights that the residency allows, unless it has. Until then, every pass reads them all from disk. */
  keepWeights(checkStop: () => void): Promise<void>;
  release(): Promise<void>;
}

export function createEngine(
  model: Architecture,
  weights: Weights,
  placement: Placement,
  residency: Residency,
): Engine {
  const stages = createStages(model, weights, placement);
  const head = createHead(model, weights, placement);
  const runner: Runner = { model, weights, stages, ...tileSizes(weights, placement.device) };
  let isKept = false;

  return {
    forward:
      residency.prefixTokens > 0
        ? forwardWithPrefixes(runner, residency.prefixTokens)
        : (...pass) => forward(runner, ...pass),
    decode: (...prompts) => createDecoder(runner, ...prompts),
    logProbabilities: head.logProbabilities,
    mostLikely: head.mostLikely,
    async keepWeights(checkStop) {
      if (isKept || residency.blocks === 0) return;
      const kept = await stages.keep(residency.blocks, checkStop);
      if (residency.head && kept === residency.blocks) await head.keep();
      isKept = true;
    },
    async release() {
      await Promise.all([stages.release(), head.release()]);
    },
  };
}
