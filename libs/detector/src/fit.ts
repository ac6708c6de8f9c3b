import { count, UsageError } from '@hallumetry/formats';
import { isNormalized } from '@hallumetry/measures';
import {
  type Candidates,
  dealFolds,
  difference,
  type Estimate,
  FOLDS,
  heldOutAuroc,
  isCandidate,
  ranked,
} from '@hallumetry/statistics';
import type { Source } from '@hallumetry/tables';
import { quantileSorted, range } from 'd3-array';
import { type LabelledScores, readLabelledScores, type ScoreColumn } from './labelled-scores.js';
import { positiveLabels } from './labels.js';
import { DETECTOR_FORMAT } from './stored.js';
import { chooseRule, heldOutRates } from './threshold.js';
import type { CalibrateOptions, Calibration, HeldOut } from './types.js';

/** Of each class. */
const FEWEST_ROWS = 10;
const QUANTILES = 200;

export interface Fit {
  calibration: Calibration;
  /** Each row's label and its value of the chosen score. */
  labels: boolean[];
  values: (number | null)[];
}

type Design = Required<Omit<Candidates, 'columns'>>;

/** Chooses a detector on all labelled rows, and judges the same procedure on held-out ones. */
export async function fitDetector(source: Source, options: CalibrateOptions): Promise<Fit> {
  const { label, fpr = 0.05 } = options;
  if (!(fpr > 0 && fpr <= 0.5)) throw new UsageError('--fpr is a share above 0 and at most 0.5, as in --fpr 0.05.');
  const table = await readLabelledScores(source, options);
  const positive = positiveLabels([...new Set(table.labels)], label, options.positive);
  const design = { labels: table.labels.map((text) => positive.includes(text)), groups: table.groups };
  checkClasses(design, label);
  const { labels } = design;

  const usable = table.columns.filter(({ values }) => isCandidate(values, labels));
  if (usable.length === 0)
    throw new Error("Every score is null in over a tenth of a class. See the rows' warnings, or leave those rows out.");
  const resamples = labels.length > 5000 ? 200 : 1000;
  const judge = (columns: ArrayLike<number>[]): { estimate: Estimate; heldOut: HeldOut } => {
    const estimate = heldOutAuroc({ ...design, columns }, { resamples });
    const { value: auroc, low, high } = estimate;
    return { estimate, heldOut: { auroc, low, high, ...heldOutRates({ ...design, columns }, fpr) } };
  };
  const oriented = (columns: ScoreColumn[]): number[][] => columns.flatMap(({ values }) => bothWays(values));
  const geometry = usable.filter(({ layer }) => layer !== null);
  const nll = usable.filter(({ score }) => score === 'nll');
  const detector = judge(oriented(usable));
  const length = judge(table.lengths.flatMap(bothWays));

  const rule = chooseRule({ ...design, columns: oriented(usable) }, range(labels.length), fpr);
  const { score, layer, values } = usable[Math.floor(rule.column / 2)];
  const isHigher = rule.column % 2 === 0;
  const sound = values.filter((_, row) => !labels[row]);
  const calibration: Calibration = {
    format: DETECTOR_FORMAT,
    setup: isNormalized(score) ? table.setup : { ...table.setup, normalization: null },
    score,
    layer,
    direction: isHigher ? 'higher' : 'lower',
    threshold: isHigher ? rule.threshold : -rule.threshold,
    evaluation: {
      label,
      positive,
      hallucinated: labels.length - sound.length,
      sound: sound.length,
      groups: new Set(table.groups).size,
      fpr,
      heldOut: {
        detector: detector.heldOut,
        ...(geometry.length > 0 && { geometry: judge(oriented(geometry)).heldOut }),
        ...(nll.length > 0 && { nll: judge(oriented(nll)).heldOut }),
        length: length.heldOut,
      },
      warnings: [...doubts(detector.estimate, length.estimate, sound.length, fpr), ...omissions(table, usable)],
    },
    quantiles: quantilesOf(sound),
  };
  return { calibration, labels, values };
}

function checkClasses(design: Design, field: string): void {
  const foldOf = dealFolds(design);
  const classes = [true, false].map((label) => range(foldOf.length).filter((row) => design.labels[row] === label));
  const found = `${classes[0].length} hallucinated and ${classes[1].length} sound`;
  if (classes.some(({ length }) => length === 0))
    throw new Error(`"${field}" has one class only: ${found}. Label rows of both.`);
  if (classes.some(({ length }) => length < FEWEST_ROWS)) {
    throw new Error(`Too few rows to calibrate: ${found}. Label at least ${FEWEST_ROWS} of each, and 100 if you can.`);
  }
  const distinct = (rows: number[], of: readonly unknown[]): number => new Set(rows.map((row) => of[row])).size;
  if (classes.some((rows) => distinct(rows, design.groups) < FOLDS || distinct(rows, foldOf) < 3)) {
    throw new Error(
      `Too few groups to hold some out: each class must be spread over ${FOLDS} or more. Pass a finer --group.`,
    );
  }
}

function bothWays(values: (number | null)[]): number[][] {
  return [ranked(values), ranked(values, -1)];
}

function quantilesOf(values: (number | null)[]): number[] {
  const rising = values.filter((value) => value !== null).sort((a, b) => a - b);
  return rising.length <= QUANTILES
    ? rising
    : range(QUANTILES).map((at) => quantileSorted(rising, (at + 0.5) / QUANTILES)!);
}

/** Reasons not to trust the detector. */
function doubts(detector: Estimate, length: Estimate, sound: number, fpr: number): string[] {
  const { value, low, high } = difference(detector, length);
  const needed = Math.ceil(1 / fpr - 1e-9) - 1;
  return [
    detector.low <= 0.5 && 'The detector does not beat chance: its interval reaches 0.5. Do not rely on its flags.',
    low <= 0 &&
      `The detector does not beat length alone: the difference in AUROC is ${value.toFixed(2)} (${low.toFixed(2)} to ${high.toFixed(2)}).`,
    sound < needed &&
      `A false positive rate of ${fpr} cannot be held with ${sound} sound rows. Label ${needed} or more.`,
  ].filter((warning) => warning !== false);
}

/** What was left out. */
function omissions({ columns, failed, unlabelled }: LabelledScores, usable: ScoreColumn[]): string[] {
  const dropped = new Set(columns.filter((column) => !usable.includes(column)).map(({ score }) => score));
  return [
    failed > 0 && `Left out: ${count(failed, 'row')} with an error.`,
    unlabelled > 0 && `Left out: ${count(unlabelled, 'row')} with no label.`,
    dropped.size > 0 && `Left out where null in over a tenth of a class: ${[...dropped].join(', ')}.`,
  ].filter((warning) => warning !== false);
}
