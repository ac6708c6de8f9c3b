import type { Rotary } from '../architecture.js';
import type { Tree } from './tree.js';

/** [nodes, headWidth] each. */
export interface RotaryTables {
  cos: Float32Array;
  sin: Float32Array;
}

export function rotaryTables(
  { frequencies, amplitude, long }: Rotary,
  { depth, sequenceLength }: Pick<Tree, 'depth' | 'sequenceLength'>,
  headWidth: number,
): RotaryTables {
  const cos = new Float32Array(depth.length * headWidth).fill(1);
  const sin = new Float32Array(depth.length * headWidth);
  const half = frequencies.length;
  depth.forEach((position, node) => {
    const used = long && sequenceLength[node] > long.beyond ? long.frequencies : frequencies;
    for (let i = 0; i < half; i++) {
      // Rounded as PyTorch rounds it: far into a sequence, the difference shows in the scores.
      const angle = Math.fround(position * used[i]);
      const channel = node * headWidth + i;
      cos[channel] = cos[channel + half] = amplitude * Math.cos(angle);
      sin[channel + half] = amplitude * Math.sin(angle);
      sin[channel] = -sin[channel + half];
    }
  });
  return { cos, sin };
}
