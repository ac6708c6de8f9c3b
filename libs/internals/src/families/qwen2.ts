import * as z from 'zod';
import type { Layer } from '../architecture.js';
import { read, type Config, type Family } from './fields.js';
import { llama, llamaBlock } from './llama.js';
import { withWindows } from './windows.js';

export function withQwenWindows(layers: Layer[], config: Config): Layer[] {
  const given = read(config, { use_sliding_window: z.boolean(), max_window_layers: z.int() });
  const sliding_window = given.use_sliding_window ? config.sliding_window : null;
  return withWindows(layers, { ...config, sliding_window }, (index) => index >= given.max_window_layers);
}

export const qwen2: Family = {
  defaults: {
    ...llama.defaults,
    vocab_size: 151_936,
    intermediate_size: 22_016,
    num_key_value_heads: 32,
    max_position_embeddings: 32_768,
    use_sliding_window: false,
    sliding_window: 4096,
    max_window_layers: 28,
    bos_token_id: null,
    eos_token_id: null,
  },
  describe(config) {
    const block = llamaBlock(config, { queryKeyValue: true });
    return { ...block, layers: withQwenWindows(block.layers, config) };
  },
};
