import { DEVICES, chooseDevice, requireDevice, type Device } from '@hallumetry/internals';
import { OptionError, SPANS, STATISTICS, type ScorerOptions, type Span, type Statistic } from './types.js';

/** What is computed for each sequence. */
export interface Settings {
  span: Span;
  layers: readonly number[];
  statistics: readonly Statistic[];
}

/** Checks all that can be checked before a model is downloaded. */
export function checkOptions({ device = 'auto', span = 'all', statistics = STATISTICS, layers }: ScorerOptions): void {
  requireAmong('device', device, ['auto', ...DEVICES]);
  requireAmong('span', span, SPANS);
  for (const statistic of statistics) requireAmong('statistic', statistic, STATISTICS);
  if (statistics.length === 0) throw new OptionError(`No statistic was asked for. Use ${STATISTICS.join(', ')}.`);
  if (layers?.length === 0) throw new OptionError('No layer was asked for. Name at least one, or leave the list out.');
}

export function resolveSettings(options: ScorerOptions, layerCount: number): Settings {
  const { span = 'all', statistics = STATISTICS, layers = [...Array(layerCount).keys()] } = options;
  const missing = layers.find((layer) => !Number.isInteger(layer) || layer < 0 || layer >= layerCount);
  if (missing !== undefined) {
    throw new OptionError(`This model has no layer ${missing}. Use layers from 0 to ${layerCount - 1}.`);
  }
  return { span, layers: [...layers], statistics: STATISTICS.filter((statistic) => statistics.includes(statistic)) };
}

export async function resolveDevice({ device = 'auto' }: ScorerOptions): Promise<Device> {
  if (device === 'auto') return chooseDevice();
  await requireDevice(device as Device);
  return device as Device;
}

function requireAmong(kind: string, value: string, known: readonly string[]): void {
  if (!known.includes(value)) throw new OptionError(`Unknown ${kind} "${value}". Use one of ${known.join(', ')}.`);
}
