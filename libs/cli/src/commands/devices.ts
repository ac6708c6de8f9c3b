import { surveyDevices } from '@hallumetry/scoring';
import type { Command } from 'commander';
import { printable } from '../terminal/text.js';

export function addDevices(program: Command): void {
  program
    .command('devices')
    .description('list each device as usable, or with the reason and the step that mends it')
    .action(async () => {
      for await (const { device, usable, obstacle } of surveyDevices()) {
        const state = usable ? `usable${obstacle ? ', but' : ''}` : 'not usable:';
        const lines = obstacle ? [`${state} ${obstacle.reason}`, obstacle.remedy] : [state];
        process.stdout.write(lines.map((line, at) => `${(at ? '' : device).padEnd(8)}${printable(line)}\n`).join(''));
      }
    });
}
