import { InvalidArgumentError, Option } from 'commander';

export function wholeNumber(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number from 1 up.');
}

export const deviceOption = new Option('--device <name>', 'cpu, webgpu, cuda, ...').default('auto');
export const memoryOption = new Option('--memory <size>', 'the most that the model may take (default: what is free)');
export const outOption = new Option('--out <folder>', "the run's folder (default: data/runs/<name>)");
export const forceOption = new Option('--force', 'replace the run in that folder');
export const noFiguresOption = new Option('--no-figures', 'stop when the run is stored');
