import { expect, it } from 'vitest';
import { describe } from './index.js';

// What each field means is compared with PyTorch in test/parity.

it.each([
  [{ model_type: 'qwen3_moe' }, /"model_type": "qwen3_moe", but the supported values are llama, .*gpt_bigcode\.$/],
  [{ model_type: 'constructor' }, /"model_type": "constructor"/],
  [{ model_type: undefined }, /has no "model_type"/],
  [
    { quantization_config: { quant_method: 'awq' } },
    /"quantization_config".*quantized weights are not supported.*gpt2/,
  ],
  [{ is_causal: false }, /"is_causal": false, but encoders/],
  [{ model_type: 'gemma3_text', use_bidirectional_attention: true }, /"use_bidirectional_attention": true/],
  [{ model_type: 'gpt2', add_cross_attention: true }, /"add_cross_attention": true/],
  [{ architectures: ['LlamaForSequenceClassification'] }, /"architectures".*no language-model head/],
  [{ rope_scaling: { type: 'dynamic', factor: 2 } }, /"rope_scaling.type": "dynamic".*linear, llama3, longrope, yarn/],
  [{ rope_parameters: { rope_type: 'dynamic' } }, /"rope_parameters.rope_type": "dynamic"/],
  [{ rope_parameters: { full_attention: {} } }, /"rope_parameters.full_attention"/],
  [{ rope_scaling: { rope_type: 'llama3', factor: 8 } }, /no "rope_scaling.low_freq_factor"/],
  [{ model_type: 'phi3', rope_scaling: { type: 'linear', factor: 2 } }, /"rope_scaling.type": "linear"/],
  [{ model_type: 'phi3', rope_scaling: { type: 'su', short_factor: [1] } }, /"rope_scaling.short_factor": \[1\]/],
  [{ partial_rotary_factor: 0.5 }, /"partial_rotary_factor": 0.5, but only phi3/],
  [{ head_dim: 7 }, /"head_dim": 7, but an even number/],
  [{ hidden_act: 'xielu' }, /"hidden_act": "xielu".*silu/],
  [{ hidden_size: '4096' }, /"hidden_size": "4096"/],
  [{ num_hidden_layers: 1e9 }, /"num_hidden_layers": 1000000000/],
  [{ num_key_value_heads: 5 }, /"num_key_value_heads": 5, but it must divide/],
  [{ model_type: 'ministral', layer_types: ['full_attention'] }, /"layer_types"/],
  [
    { model_type: 'qwen2', num_hidden_layers: 1, layer_types: ['linear_attention'] },
    /"layer_types.0": "linear_attention"/,
  ],
  [{ model_type: 'qwen2', num_hidden_layers: 1, layer_types: ['sliding_attention'] }, /need a "sliding_window"/],
])('refuses %j by name', (fields, message) => {
  expect(() => describe({ model_type: 'llama', ...fields })).toThrow(message);
});

it('refuses a config that is no object', () => {
  expect(() => describe(null)).toThrow(/has no "model_type"/);
});

it('tells a null field from an absent one', () => {
  expect(describe({ model_type: 'mistral' }).keyValueHeads).toBe(8);
  expect(describe({ model_type: 'mistral', num_key_value_heads: null }).keyValueHeads).toBe(32);
});

it('gives layers that share a rotary the same object', () => {
  const distinct = (model_type) => new Set(describe({ model_type }).layers.map(({ rotary }) => rotary)).size;
  expect(['llama', 'phi3', 'gemma3_text'].map(distinct)).toEqual([1, 1, 2]);
});
