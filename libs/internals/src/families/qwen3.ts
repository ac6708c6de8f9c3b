import type { Family } from './fields.js';
import { attentionBiases, llamaBlock } from './llama.js';
import { qwen2, withQwenWindows } from './qwen2.js';

export const qwen3: Family = {
  defaults: { ...qwen2.defaults, head_dim: 128 },
  describe(config) {
    const block = llamaBlock(config, attentionBiases(config));
    return {
      ...block,
      layers: withQwenWindows(block.layers, config),
      attention: { ...block.attention, headNorms: { query: 'self_attn.q_norm', key: 'self_attn.k_norm' } },
    };
  },
};
