import type { Rotary } from '../architecture.js';
import { activation, count, positive, read, type Config, type Family } from './fields.js';
import { attentionBiases, llama, unrotatedBlock } from './llama.js';
import { describeRotary, rotaryObject } from './rotary.js';
import { withWindows } from './windows.js';

/** Full and sliding layers each have a rotary. The older `rope_scaling` scales only that of the full layers. */
function rotaries(config: Config, headWidth: number, context: number): { full: Rotary; sliding: Rotary } {
  const given = read(config, { rope_parameters: rotaryObject, rope_scaling: rotaryObject });
  const byType = read(
    given.rope_parameters ?? {},
    { full_attention: rotaryObject, sliding_attention: rotaryObject },
    'rope_parameters',
  );
  const rotary = (field: string, rope_theta: unknown, own?: Config | null, scaling?: Config | null): Rotary => {
    const { partial_rotary_factor } = config;
    const values = { rope_theta, partial_rotary_factor, ...(own ?? { rope_type: 'default' }), ...scaling };
    return describeRotary({ field: scaling ? 'rope_scaling' : field, values }, { headWidth, context });
  };
  return {
    full: rotary('rope_parameters.full_attention', config.rope_theta, byType.full_attention, given.rope_scaling),
    sliding: rotary('rope_parameters.sliding_attention', config.rope_local_base_freq, byType.sliding_attention),
  };
}

export const gemma3: Family = {
  defaults: {
    ...llama.defaults,
    vocab_size: 262_208,
    hidden_size: 2304,
    intermediate_size: 9216,
    num_hidden_layers: 26,
    num_attention_heads: 8,
    num_key_value_heads: 4,
    head_dim: 256,
    max_position_embeddings: 131_072,
    hidden_activation: 'gelu_pytorch_tanh',
    query_pre_attn_scalar: 256,
    sliding_window: 4096,
    sliding_window_pattern: 6,
    rope_theta: 1_000_000,
    rope_local_base_freq: 10_000,
    tie_word_embeddings: true,
    bos_token_id: 2,
    eos_token_id: 1,
  },
  describe(config) {
    const given = read(config, {
      hidden_activation: activation,
      query_pre_attn_scalar: positive,
      sliding_window: count,
      sliding_window_pattern: count,
      final_logit_softcapping: positive.nullish(),
    });
    const block = unrotatedBlock({ ...config, hidden_act: config.hidden_activation }, attentionBiases(config));
    const { full, sliding } = rotaries(config, block.headWidth, block.context);
    const layers = withWindows(block.layers, config, (index) => (index + 1) % given.sliding_window_pattern !== 0);
    return {
      ...block,
      layers: layers.map((layer) => ({
        ...layer,
        attentionScale: given.query_pre_attn_scalar ** -0.5,
        rotary: layer.window ? sliding : full,
      })),
      norm: { ...block.norm, weightOffset: 1 },
      attention: {
        ...block.attention,
        headNorms: { query: 'self_attn.q_norm', key: 'self_attn.k_norm' },
        outputNorm: 'post_attention_layernorm',
      },
      mlp: { ...block.mlp, inputNorm: 'pre_feedforward_layernorm', outputNorm: 'post_feedforward_layernorm' },
      embeddingScale: Math.sqrt(block.width),
      logitCap: given.final_logit_softcapping ?? undefined,
    };
  },
};
