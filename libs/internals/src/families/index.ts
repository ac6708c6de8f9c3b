import * as z from 'zod';
import type { Architecture } from '../architecture.js';
import { read, refusal, type Config, type Family } from './fields.js';
import { gemma3 } from './gemma3.js';
import { gptBigCode } from './gpt-bigcode.js';
import { gpt2 } from './gpt2.js';
import { granite } from './granite.js';
import { llama } from './llama.js';
import { mistral } from './mistral.js';
import { phi3 } from './phi3.js';
import { qwen2 } from './qwen2.js';
import { qwen3 } from './qwen3.js';
import { smollm3 } from './smollm3.js';

/** By `model_type`. */
export const FAMILIES: Record<string, Family> = {
  llama,
  mistral,
  ministral: mistral,
  qwen2,
  qwen3,
  smollm3,
  granite,
  phi3,
  gemma3_text: gemma3,
  gpt2,
  gpt_bigcode: gptBigCode,
};

const isFilled = (value: unknown): boolean => Object.keys(value ?? {}).length > 0;
const hasTaskHead = (classes: unknown): boolean => /Classification|QuestionAnswering/.test(String(classes));

/** Fields that would change any family's result and are not implemented: when each does, and what it would ask for. */
const UNSUPPORTED: Record<string, [(value: unknown) => boolean, string]> = {
  quantization_config: [isFilled, 'quantized weights'],
  quantization: [isFilled, 'quantized weights'],
  is_causal: [(value) => value === false, 'encoders'],
  use_bidirectional_attention: [Boolean, 'encoders'],
  add_cross_attention: [Boolean, 'models with cross-attention'],
  per_layer_config: [isFilled, 'settings for single layers'],
  transformers_weights: [Boolean, 'weights under another file name'],
  architectures: [hasTaskHead, 'models with no language-model head'],
};

function withDefaults(json: unknown): { type: string; config: Config } {
  const config = z.record(z.string(), z.unknown()).safeParse(json).data ?? {};
  const { model_type: type } = read(config, { model_type: z.enum(Object.keys(FAMILIES)) });
  return { type, config: { ...FAMILIES[type].defaults, ...config } };
}

/** The model that a parsed `config.json` describes. Throws, naming the field, if it cannot be run exactly. */
export function describe(json: unknown): Architecture {
  const { type, config } = withDefaults(json);
  for (const [field, [applies, what]] of Object.entries(UNSUPPORTED)) {
    if (!applies(config[field])) continue;
    const supported = `an unquantized causal language model of type ${Object.keys(FAMILIES).join(', ')}`;
    throw refusal(field, config[field], `${what} are not supported; use ${supported}`);
  }
  return { type, ...FAMILIES[type].describe(config) };
}

/** The ids that open and close a text, where the model has them. Of several, the first. */
export function boundaryIds(json: unknown): { bos?: number; eos?: number } {
  const id = z.union([z.int(), z.array(z.int()).transform((ids) => ids.at(0))]).nullish();
  const given = read(withDefaults(json).config, { bos_token_id: id, eos_token_id: id });
  return { bos: given.bos_token_id ?? undefined, eos: given.eos_token_id ?? undefined };
}
