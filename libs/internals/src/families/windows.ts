import * as z from 'zod';
import type { Layer } from '../architecture.js';
import { count, read, refusal, type Config } from './fields.js';

/** Gives `sliding_window` to the layers that `layer_types` marks or, without that list, to those that `slides` picks. */
export function withWindows(layers: Layer[], config: Config, slides: (index: number) => boolean): Layer[] {
  const { sliding_window: window, layer_types: types } = read(config, {
    sliding_window: count.nullish(),
    layer_types: z
      .array(z.enum(['full_attention', 'sliding_attention']))
      .length(layers.length)
      .nullish(),
  });
  if (!window && types?.includes('sliding_attention')) {
    throw refusal('layer_types', types, 'sliding layers need a "sliding_window" that is in use');
  }
  return layers.map((layer, index) =>
    window && (types ? types[index] === 'sliding_attention' : slides(index)) ? { ...layer, window } : layer,
  );
}
