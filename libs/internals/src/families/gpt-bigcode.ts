import * as z from 'zod';
import { read, type Family } from './fields.js';
import { gpt2 } from './gpt2.js';

export const gptBigCode: Family = {
  defaults: { ...gpt2.defaults, activation_function: 'gelu_pytorch_tanh', multi_query: true },
  describe(config) {
    const block = gpt2.describe({ ...config, scale_attn_by_inverse_layer_idx: false });
    const { multi_query } = read(config, { multi_query: z.boolean() });
    return {
      ...block,
      keyValueHeads: multi_query ? 1 : block.heads,
      matrices: 'out-in',
      attention: {
        ...block.attention,
        input: { layout: multi_query ? 'stacked' : 'interleaved', fused: { name: 'attn.c_attn', bias: true } },
      },
    };
  },
};
