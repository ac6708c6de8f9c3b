import type { Detector, Evaluation, HeldOut } from './types.js';

const TITLES = { detector: 'Detector', geometry: 'HS, ME, AS alone', nll: 'nll alone', length: 'Length alone' };

export function titled({ heldOut }: Evaluation): (HeldOut & { title: string })[] {
  return Object.entries(heldOut).map(([name, figures]) => ({ title: TITLES[name as keyof typeof TITLES], ...figures }));
}

export function scoreTitle({ score, layer, head }: Detector): string {
  return layer === null ? score : `${score} at layer ${layer}${head === undefined ? '' : `, head ${head}`}`;
}
