import { type Calibration, scoreTitle, titled } from '@hallumetry/detector';
import { aligned, decimal } from './text.js';

export function report(calibration: Calibration): string {
  const { direction, threshold, evaluation } = calibration;
  const { label, positive, hallucinated, sound, groups, fpr } = evaluation;
  const rows = titled(evaluation).map((figures) => [
    figures.title,
    decimal(figures.auroc, 2),
    `${decimal(figures.low, 2)} to ${decimal(figures.high, 2)}`,
    decimal(figures.recall, 2),
    decimal(figures.fpr, 2),
  ]);
  return [
    `${hallucinated} hallucinated rows (${label} is ${positive.join(' or ')}) and ${sound} sound ones${groups < hallucinated + sound ? `, in ${groups} groups` : ''}.`,
    `A row is flagged if ${scoreTitle(calibration)} is ${direction === 'higher' ? 'above' : 'below'} ${threshold.toPrecision(4)}, for a false positive rate of ${fpr}.`,
    aligned([['Held out', 'AUROC', '95% interval', 'Recall', 'False positives'], ...rows]),
  ].join('\n\n');
}
