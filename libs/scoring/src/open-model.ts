import { DEFAULT_RENDERING, type Rendering } from '@hallumetry/formats';
import {
  type Architecture,
  countElements,
  countParameters,
  DEFAULT_MODEL,
  type Device,
  lengthThreshold,
  locateWeights,
  openCheckpoint,
  type Tokenizer,
} from '@hallumetry/internals';
import type { ChunkPlan } from './chunks.js';
import { orInterrupt } from './interrupt.js';
import { eigenvalueCost, planParallelism } from './parallelism.js';
import { createPool, type Pool } from './pool.js';
import { checkOptions, resolveDevice, resolveSettings, type Settings } from './settings.js';
import type { ModelSummary, ScorerOptions } from './types.js';

/** All that a scorer's methods share. */
export interface OpenModel {
  summary: ModelSummary;
  model: Architecture;
  tokenizer: Tokenizer;
  device: Device;
  rendering: Rendering;
  settings: Settings;
  plan: ChunkPlan;
  pool: Pool;
  /** What determines a result besides its tokens and settings; undefined if the cache is off. */
  identity?: object;
}

/** Downloads the model if need be, checks it, and starts the workers that run it. */
export async function openModel(options: ScorerOptions): Promise<OpenModel> {
  checkOptions(options);
  const { rendering = DEFAULT_RENDERING, onDownload } = options;
  const device = await resolveDevice(options);
  const signal = orInterrupt(options.signal);
  const checkpoint = await openCheckpoint(options.model ?? DEFAULT_MODEL, { onDownload, signal });
  const model = checkpoint.architecture;
  const settings = resolveSettings(options, model.layers.length);
  const weights = locateWeights(model, checkpoint.weightFiles, checkpoint.adapter);

  const blockParameters = countElements(weights.blocks[0].values());
  const { workers, threads, chunkNodes } = planParallelism(device, blockParameters);
  const extraNodes = (length: number): number => eigenvalueCost(Math.min(length, model.width), blockParameters);
  const plan = { workers, chunkNodes, extraNodes, threshold: lengthThreshold(model) };
  const pool = createPool(workers, { model, weights, settings, placement: { device, threads } });

  try {
    const tokenizer = await checkpoint.loadTokenizer(rendering);
    const identity = options.cache === false ? undefined : { ...(await checkpoint.digests()), device, rendering };
    const { id, revision, digests } = checkpoint;
    const summary = { id, revision, layers: model.layers.length, parameters: countParameters(weights), digests };
    return { summary, model, tokenizer, device, rendering, settings, plan, pool, identity };
  } catch (error) {
    await pool.close();
    throw error;
  }
}
