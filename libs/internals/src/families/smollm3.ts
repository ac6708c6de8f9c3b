import * as z from 'zod';
import { count, read, type Family } from './fields.js';
import { llama } from './llama.js';
import { withWindows } from './windows.js';

/** Llama, except that some layers have no rotary. */
export const smollm3: Family = {
  defaults: {
    ...llama.defaults,
    vocab_size: 128_256,
    hidden_size: 2048,
    num_hidden_layers: 36,
    num_attention_heads: 16,
    num_key_value_heads: 4,
    max_position_embeddings: 32_768,
    rope_theta: 2_000_000,
    no_rope_layer_interval: 4,
    use_sliding_window: false,
    tie_word_embeddings: true,
    bos_token_id: 128_000,
    eos_token_id: 128_001,
  },
  describe(config) {
    const block = llama.describe(config);
    const given = read(config, {
      // Despite its name, the list has 1 for a layer that rotates.
      no_rope_layers: z
        .array(z.literal([0, 1]))
        .min(block.layers.length)
        .nullish(),
      no_rope_layer_interval: count,
      use_sliding_window: z.boolean(),
    });
    const rotates = (index: number): boolean =>
      Boolean(given.no_rope_layers?.[index] ?? (index + 1) % given.no_rope_layer_interval);
    const layers = block.layers.map((layer, index) => (rotates(index) ? layer : { ...layer, rotary: undefined }));
    return { ...block, layers: withWindows(layers, config, (index) => given.use_sliding_window && !rotates(index)) };
  },
};
