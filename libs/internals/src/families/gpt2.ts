import * as z from 'zod';
import { activation, count, depth, positive, read, refusal, type Family } from './fields.js';

export const gpt2: Family = {
  defaults: {
    vocab_size: 50_257,
    n_positions: 1024,
    n_embd: 768,
    n_layer: 12,
    n_head: 12,
    activation_function: 'gelu_new',
    layer_norm_epsilon: 1e-5,
    scale_attn_weights: true,
    scale_attn_by_inverse_layer_idx: false,
    tie_word_embeddings: true,
    bos_token_id: 50_256,
    eos_token_id: 50_256,
  },
  describe(config) {
    const given = read(config, {
      vocab_size: count,
      n_positions: count,
      n_embd: count,
      n_layer: depth,
      n_head: count,
      n_inner: count.nullish(),
      // Llama's names for the four sizes above, which transformers prefers where both stand.
      max_position_embeddings: count.optional(),
      hidden_size: count.optional(),
      num_hidden_layers: depth.optional(),
      num_attention_heads: count.optional(),
      activation_function: activation,
      layer_norm_epsilon: positive,
      scale_attn_weights: z.boolean(),
      scale_attn_by_inverse_layer_idx: z.boolean(),
      tie_word_embeddings: z.boolean(),
    });
    const width = given.hidden_size ?? given.n_embd;
    const heads = given.num_attention_heads ?? given.n_head;
    if (width % heads !== 0) throw refusal('n_head', heads, `it must divide the width, ${width}`);
    const scale = given.scale_attn_weights ? (width / heads) ** -0.5 : 1;

    return {
      width,
      heads,
      keyValueHeads: heads,
      headWidth: width / heads,
      mlpWidth: given.n_inner ?? 4 * width,
      vocabulary: given.vocab_size,
      context: given.max_position_embeddings ?? given.n_positions,
      layers: Array.from({ length: given.num_hidden_layers ?? given.n_layer }, (_, index) => ({
        attentionScale: given.scale_attn_by_inverse_layer_idx ? scale / (index + 1) : scale,
      })),
      modules: {
        prefix: 'transformer.',
        embedding: 'wte',
        positions: 'wpe',
        blocks: 'h',
        finalNorm: 'ln_f',
        head: 'lm_head',
      },
      tied: given.tie_word_embeddings,
      matrices: 'in-out',
      norm: { kind: 'layer', epsilon: given.layer_norm_epsilon, weightOffset: 0 },
      attention: {
        inputNorm: 'ln_1',
        input: { layout: 'stacked', fused: { name: 'attn.c_attn', bias: true } },
        output: { name: 'attn.c_proj', bias: true },
      },
      mlp: {
        inputNorm: 'ln_2',
        input: { layout: 'ungated', up: { name: 'mlp.c_fc', bias: true } },
        output: { name: 'mlp.c_proj', bias: true },
        activation: given.activation_function,
      },
      embeddingScale: 1,
      residualScale: 1,
      logitScale: 1,
    };
  },
};
