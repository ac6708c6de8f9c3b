import type { Family } from './fields.js';
import { llama, llamaBlock } from './llama.js';
import { withWindows } from './windows.js';

/** Also `ministral`: transformers reads a `mistral` config that has `layer_types` as one. */
export const mistral: Family = {
  defaults: {
    ...llama.defaults,
    intermediate_size: 14_336,
    num_key_value_heads: 8,
    max_position_embeddings: 131_072,
    sliding_window: 4096,
  },
  describe(config) {
    const block = llamaBlock(config, {});
    return { ...block, layers: withWindows(block.layers, config, () => true) };
  },
};
