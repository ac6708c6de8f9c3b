import { count, UsageError } from '@hallumetry/formats';
import { difference, type Estimate, heldOutAuroc, isCandidate, ranked } from '@hallumetry/statistics';
import type { Source } from '@hallumetry/tables';
import { quantileSorted, range } from 'd3-array';
import type { Column } from './columns.js';
import { settleGroups } from './groups.js';
import { readLabelledScores } from './labelled-scores.js';
import { classesOf, listLabels } from './labels.js';
import { setupFor } from './shared-setup.js';
import { DETECTOR_FORMAT } from './stored.js';
import { chooseRule, heldOutRates } from './threshold.js';
import type { CalibrateOptions, Calibration, HeldOut } from './types.js';

/** Of each class. */
const FEWEST_ROWS = 10;
const QUANTILES = 200;

export interface Fit {
  calibration: Calibration;
  /** The label's values that were taken to mark a correct row. */
  negative: string[];
  /** Each row's label and its value of the chosen score. */
  labels: boolean[];
  values: (number | null)[];
}

interface ScoreColumn extends Column {
  /** [row]. */
  values: (number | null)[];
}

/** Chooses a detector on all labelled rows, and judges the same procedure on held-out ones. */
export async function fitDetector(source: Source, options: CalibrateOptions): Promise<Fit> {
  const { label, fpr = 0.05 } = options;
  if (!(fpr > 0 && fpr <= 0.5)) throw new UsageError('--fpr is a share above 0 and at most 0.5, as in --fpr 0.05.');
  const table = await readLabelledScores(source, options);
  const { positive, negative, caution } = classesOf([...new Set(table.rows.map((row) => row.label))], options);
  const [isPositive, isClass] = [new Set(positive), new Set([...positive, ...negative])];
  const rows = table.rows.filter((row) => isClass.has(row.label));
  const unlabelled = [...table.unlabelled, ...table.rows.map((row) => row.label).filter((text) => !isClass.has(text))];
  const labels = rows.map((row) => isPositive.has(row.label));
  checkClasses(labels, label);
  const { groups, warnings } = settleGroups(
    rows.map((row) => row.group),
    labels,
    Boolean(options.group),
  );
  const design = { labels, groups };

  const columns = table.columns.map((column, at) => ({ ...column, values: rows.map((row) => row.values[at]) }));
  const usable = columns.filter(({ values }) => isCandidate(values, labels));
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
  const length = judge([rows.map((row) => row.tokens), rows.map((row) => row.characters)].flatMap(bothWays));

  const rule = chooseRule({ ...design, columns: oriented(usable) }, range(labels.length), fpr);
  const { score, layer, head, values } = usable[Math.floor(rule.column / 2)];
  const isHigher = rule.column % 2 === 0;
  const sound = values.filter((_, row) => !labels[row]);
  const calibration: Calibration = {
    format: DETECTOR_FORMAT,
    setup: setupFor(score, table.setup),
    score,
    layer,
    ...(head !== undefined && { head }),
    direction: isHigher ? 'higher' : 'lower',
    threshold: isHigher ? rule.threshold : -rule.threshold,
    evaluation: {
      label,
      positive,
      hallucinated: labels.length - sound.length,
      sound: sound.length,
      groups: new Set(groups).size,
      fpr,
      heldOut: {
        detector: detector.heldOut,
        ...(geometry.length > 0 && { geometry: judge(oriented(geometry)).heldOut }),
        ...(nll.length > 0 && { nll: judge(oriented(nll)).heldOut }),
        length: length.heldOut,
      },
      warnings: [
        ...(caution ? [caution] : []),
        ...doubts(detector.estimate, length.estimate, sound.length, fpr),
        ...warnings,
        ...omissions(
          table.failed,
          unlabelled,
          columns.filter((column) => !usable.includes(column)),
        ),
      ],
    },
    quantiles: quantilesOf(sound),
  };
  return { calibration, negative, labels, values };
}

function checkClasses(labels: boolean[], field: string): void {
  const sizes = [true, false].map((label) => labels.filter((each) => each === label).length);
  const found = `${sizes[0]} hallucinated and ${sizes[1]} sound`;
  if (sizes.includes(0)) throw new Error(`"${field}" has one class only: ${found}. Label rows of both.`);
  if (Math.min(...sizes) < FEWEST_ROWS) {
    throw new Error(`Too few rows to calibrate: ${found}. Label at least ${FEWEST_ROWS} of each, and 100 if you can.`);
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
function omissions(failed: number, unlabelled: string[], unusable: Column[]): string[] {
  const dropped = new Set(unusable.map(({ score }) => score));
  const spellings = [...new Set(unlabelled)].filter((text) => text !== '');
  const taken = spellings.length > 0 ? ` Taken for no label: ${listLabels(spellings)}.` : '';
  return [
    failed > 0 && `Left out: ${count(failed, 'row')} with an error.`,
    unlabelled.length > 0 && `Left out: ${count(unlabelled.length, 'row')} with no label.${taken}`,
    dropped.size > 0 && `Left out where null in over a tenth of a class: ${[...dropped].join(', ')}.`,
  ].filter((warning) => warning !== false);
}
