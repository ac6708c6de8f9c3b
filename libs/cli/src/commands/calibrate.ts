import { writeFile } from 'node:fs/promises';
import { type CalibrateOptions, fitDetector } from '@hallumetry/detector';
import { UsageError } from '@hallumetry/formats';
import { checkWritable, replaceFile } from '@hallumetry/tables';
import type { Command } from 'commander';
import { tell } from '../terminal/messages.js';
import { addReadFlags, examples } from './flags.js';

interface Flags extends CalibrateOptions {
  out?: string;
  chart?: string;
}

export function addCalibrate(program: Command): void {
  const command = program
    .command('calibrate')
    .description('make a detector from labelled scores, and test it on held-out rows')
    .argument('<scores>', 'the output of hallumetry score; - for standard input')
    .requiredOption('--label <field>', 'the field that says which rows are hallucinations')
    .option(
      '--positive <value>',
      'a label that marks one; repeatable (default: true in a field named like "wrong", false in "correct")',
      (value, before: string[] = []) => [...before, value],
    )
    .option(
      '--group <field>',
      'keep rows with one value of it on one side of every split (default: rows with the same prompt)',
    )
    .option('--fpr <rate>', 'the fraction of correct rows that may be flagged (default: 0.05)', Number)
    .option('--out <file>', 'write the detector, as .json')
    .option('--chart <file>', "write the chart, as .svg or .png (default: the detector's name with .svg)");
  addReadFlags(command)
    .addHelpText(
      'after',
      examples(
        'hallumetry calibrate scores.csv --label wrong --out detector.json',
        'hallumetry calibrate scores.jsonl --label verdict --positive bad \\',
        '  --positive misleading --group topic --fpr 0.1 --out detector.json',
      ),
    )
    .action(calibrate);
}

async function calibrate(
  file: string,
  { out, chart = out?.replace(/\.json$/i, '.svg'), ...options }: Flags,
): Promise<void> {
  if (out && !/\.json$/i.test(out))
    throw new UsageError(`A detector is JSON. Give --out a name that ends in .json, not ${out}.`);
  if (chart && !/\.(svg|png)$/i.test(chart))
    throw new UsageError(`Give --chart a name that ends in .svg or .png, not ${chart}.`);
  const outputs = [out, chart].filter((name) => name !== undefined);
  for (const output of outputs) await checkWritable(output, [file]);

  const fit = await fitDetector(file, options);
  console.log((await import('../terminal/calibration.js')).report(fit));
  for (const warning of fit.calibration.evaluation.warnings) tell(`Warning: ${warning}`);
  if (out) await replaceFile(out, (scratch) => writeFile(scratch, `${JSON.stringify(fit.calibration, null, 2)}\n`));
  if (chart) {
    const { detectorChart, render } = await import('@hallumetry/charts');
    const { svg, png } = await render(detectorChart(fit));
    await replaceFile(chart, (scratch) => writeFile(scratch, /\.png$/i.test(chart) ? png : svg));
  }
  tell(out ? `Wrote ${outputs.join(' and ')}.` : 'Pass --out detector.json to keep this detector.');
}
