import * as z from 'zod';
import type { LoraSettings } from '../engine/adapter.js';
import { count } from '../families/fields.js';
import { ADAPTER_CONFIG } from './files.js';

export interface AdapterConfig {
  /** The folder or Hugging Face id of the model that was adapted. */
  base?: string;
  baseRevision?: string;
  settings: LoraSettings;
}

function compiles(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}

const pattern = z.string().refine(compiles, 'JavaScript cannot read this regular expression');
const modules = z.union([pattern, z.array(z.string())]).nullish();

/** The defaults are peft's. */
const implemented = z.object({
  peft_type: z.literal('LORA'),
  task_type: z.literal('CAUSAL_LM').nullish(),
  base_model_name_or_path: z.string().nullish(),
  revision: z.string().nullish(),
  r: count.default(8),
  lora_alpha: z.number().default(8),
  use_rslora: z.boolean().nullish(),
  rank_pattern: z.record(pattern, count).nullish(),
  alpha_pattern: z.record(pattern, z.number()).nullish(),
  target_modules: modules,
  exclude_modules: modules,
  layers_to_transform: z.union([z.int(), z.array(z.int())]).nullish(),
  // The other initializations, such as PiSSA, also change the base's weights.
  init_lora_weights: z.literal([true, false, 'gaussian', 'eva', 'orthogonal']).nullish(),
});

/** Options that only training reads, or whose whole effect is in the tensors that the adapter stores. */
const NEEDS_NO_CODE = new Set([
  ...['auto_mapping', 'peft_version', 'inference_mode', 'runtime_config', 'lora_dropout', 'megatron_core'],
  ...['qalora_group_size', 'eva_config', 'corda_config', 'loftq_config'],
  ...['bias', 'modules_to_save', 'fan_in_fan_out', 'layers_pattern'],
]);

const isSet = (value: unknown): boolean => Boolean(value && (typeof value !== 'object' || Object.keys(value).length));

function refusal(field: string, value: unknown, reason: string): Error {
  const shown = JSON.stringify(value)?.replace(/^(.{60}).+/s, '$1…');
  return new Error(
    `${ADAPTER_CONFIG} has ${shown === undefined ? `no "${field}"` : `"${field}": ${shown}`}, ${reason}; ` +
      "merge the adapter into its base with peft's merge_and_unload, and name the saved folder.",
  );
}

/** What a parsed `adapter_config.json` asks for. Peft gains options often, so any unknown one that is set is refused. */
export function describeAdapter(json: unknown): AdapterConfig {
  const config = z.record(z.string(), z.unknown()).safeParse(json).data ?? {};
  const { data: given, error } = implemented.safeParse(config);
  if (error) {
    const [issue] = error.issues;
    const field = String(issue.path[0]);
    const reason = issue.code === 'invalid_value' ? `only ${issue.values.join(', ')} can be applied` : issue.message;
    throw refusal(field, config[field], `which is not supported (${reason})`);
  }
  for (const [field, value] of Object.entries(config)) {
    if (Object.hasOwn(implemented.shape, field) || NEEDS_NO_CODE.has(field) || !isSet(value)) continue;
    throw refusal(field, value, 'which is not supported');
  }
  return {
    base: given.base_model_name_or_path || undefined,
    baseRevision: given.revision || undefined,
    settings: {
      scaling: {
        rank: given.r,
        alpha: given.lora_alpha,
        rankStabilized: given.use_rslora ?? false,
        ranks: given.rank_pattern ?? {},
        alphas: given.alpha_pattern ?? {},
      },
      targets: given.target_modules === 'all-linear' ? '.*' : (given.target_modules ?? '.*'),
      excluded: given.exclude_modules ?? [],
      layers: [given.layers_to_transform ?? []].flat(),
    },
  };
}
