import { type Fit, listLabels, type Reset, scoreTitle, titled } from '@hallumetry/detector';
import { aligned, decimal, printable } from './text.js';

export function report({ calibration, negative }: Fit): string {
  const { direction, threshold, evaluation } = calibration;
  const { label, positive, hallucinated, sound, groups, fpr } = evaluation;
  const rows = titled(evaluation).map((figures) => [
    figures.title,
    decimal(figures.auroc, 2),
    `${decimal(figures.low, 2)} to ${decimal(figures.high, 2)}`,
    figures.likeLength ? decimal(figures.likeLength.auroc, 2) : '',
    decimal(figures.recall, 2),
    decimal(figures.fpr, 2),
  ]);
  const others = negative.length > 1 ? ` (${listLabels(negative)})` : '';
  return [
    printable(
      `${hallucinated} hallucinated rows (${label} is ${positive.join(' or ')}) and ${sound} sound ones${others}${groups < hallucinated + sound ? `, in ${groups} groups` : ''}.`,
    ),
    `A row is flagged if ${printable(scoreTitle(calibration))} is ${direction === 'higher' ? 'above' : 'below'} ${threshold.toPrecision(4)}, for a false positive rate of ${fpr}.`,
    aligned([['Held out', 'AUROC', '95% interval', 'Like length', 'Recall', 'False positives'], ...rows]),
  ].join('\n\n');
}

export function resetReport({ detector, sound, flaggedBefore }: Reset): string {
  const side = detector.direction === 'higher' ? 'above' : 'below';
  const rule = `${printable(scoreTitle(detector))} is ${side} ${detector.threshold.toPrecision(4)}`;
  return `The old threshold flagged ${flaggedBefore} of these ${sound} right answers. A row is now flagged if ${rule}.`;
}
