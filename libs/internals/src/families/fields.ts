import * as z from 'zod';
import type { Activation, Architecture } from '../architecture.js';

/** A `config.json`, under the field names of Hugging Face transformers. */
export type Config = Record<string, unknown>;

export interface Family {
  /** What transformers assumes for a field that is absent. A field that is `null` is not absent. */
  defaults: Config;
  describe(config: Config): Omit<Architecture, 'type'>;
}

export const count = z.int().positive();
export const positive = z.number().positive();
export const depth = count.max(1024);

const ACTIVATIONS = {
  silu: 'silu',
  swish: 'silu',
  gelu: 'gelu',
  gelu_new: 'gelu-tanh',
  gelu_fast: 'gelu-tanh',
  gelu_pytorch_tanh: 'gelu-tanh',
  relu: 'relu',
} satisfies Record<string, Activation>;

export const activation = z
  .enum(Object.keys(ACTIVATIONS) as (keyof typeof ACTIVATIONS)[])
  .transform((name): Activation => ACTIVATIONS[name]);

/** The error for a field whose value cannot be run. */
export function refusal(field: string, value: unknown, reason: string): Error {
  const shown = JSON.stringify(value)?.replace(/^(.{60}).+/s, '$1…');
  return new Error(`config.json has ${shown === undefined ? `no "${field}"` : `"${field}": ${shown}`}, but ${reason}.`);
}

/** The named fields, checked. `within` is the field that holds them, if they are nested. */
export function read<Shape extends z.ZodRawShape>(
  config: Config,
  shape: Shape,
  within?: string,
): z.output<z.ZodObject<Shape>> {
  const result = z.object(shape).safeParse(config, { reportInput: true });
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const field = [...(within ? [within] : []), ...issue.path].join('.');
  const reason =
    issue.code === 'invalid_value'
      ? `the supported values are ${issue.values.join(', ')}`
      : `it must be valid (${issue.message})`;
  throw refusal(field, issue.input, reason);
}
