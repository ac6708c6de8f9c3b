import { positive, read, type Family } from './fields.js';
import { llama } from './llama.js';

export const granite: Family = {
  defaults: llama.defaults,
  describe(config) {
    const block = llama.describe(config);
    const multiplier = positive.default(1);
    const given = read(config, {
      embedding_multiplier: multiplier,
      attention_multiplier: multiplier,
      residual_multiplier: multiplier,
      logits_scaling: multiplier,
    });
    return {
      ...block,
      layers: block.layers.map((layer) => ({ ...layer, attentionScale: given.attention_multiplier })),
      embeddingScale: given.embedding_multiplier,
      residualScale: given.residual_multiplier,
      logitScale: 1 / given.logits_scaling,
    };
  },
};
