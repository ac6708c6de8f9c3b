// These types are public, and ship with the package: they import no other package's.
import type { Setup } from '@hallumetry/setup/types';
import type { ScoreName } from '@hallumetry/measures';
import type { ReadOptions } from '@hallumetry/files/types';

/** One number of a row: a score, at a layer and head if it has them, or a `field` of the user's own. */
export interface Column {
  score: ScoreName | 'field';
  field?: string;
  /** Null for a score that has no layers, such as `nll`. */
  layer: number | null;
  /** From 0, for a score that has heads, such as `lookback`. */
  head?: number;
}

/** A logistic regression. Its value is the probability of a hallucination, were they as common as correct rows. */
export interface Regression {
  bias: number;
  /** `missing` stands in for a null. */
  terms: (Column & { weight: number; missing: number })[];
  /** A weight for each channel of `hidden_state` at the detector's layer. */
  state?: number[];
}

/** What an answer was judged against: its context, or with none what the model knows. */
export type Basis = 'context' | 'knowledge';

/** A probe that says of each word whether the context supports it. A sentence has the risk of its riskiest word. */
export interface Grounding {
  layers: number[];
  bias: number;
  /** For the hidden state at a word's last token, at each layer in turn. */
  weights: number[];
  /** On the risk of an answer's riskiest sentence. */
  threshold: number;
  /** The ids of the public sources that it learned from, by data set. It must not be evaluated on them. */
  learnedFrom: Record<string, number[]>;
}

/** One column or a regression, with a direction and a threshold. It is plain JSON. */
export interface Detector extends Omit<Column, 'score'> {
  format: 1 | 2 | 3 | 4 | 5;
  /** Format 1 has no `rendering`. */
  setup: Omit<Setup, 'rendering'> & Partial<Setup>;
  score: Column['score'] | 'regression';
  regression?: Regression;
  /** Which side of the threshold is flagged. */
  direction: 'higher' | 'lower';
  threshold: number;
  /** Evenly spaced quantiles of the score among correct rows, in rising order. A column's `risk` is read from them. */
  quantiles: number[];
  /** For `check`: a probe on the state at a sentence's last token, at the detector's layer. */
  sentences?: { bias: number; weights: number[] };
  /** For `check`: judges the rows that have a context, and leaves the others to the rest of the detector. */
  grounding?: Grounding;
  /** For a probe for tool calls: the calls to BFCL's questions that it learned from, and its held-out AUROC on them. */
  trainedOn?: { source: 'planted' | 'generated'; auroc: { value: number; low: number; high: number } };
  /** The labels that it was made with, by which `reset` tells right answers from wrong ones. */
  evaluation?: Partial<Labelling>;
}

/** How a field's values were read. */
export interface Labelling {
  label: string;
  /** The values that were taken to mark a hallucination. */
  positive: string[];
  /** Those that were taken to mark a right answer. */
  negative: string[];
}

export interface CalibrateOptions extends ReadOptions {
  /** The field that says which rows are hallucinations. Rows where it is empty, `NA` or the like are left out. */
  label: string;
  /**
   * The label's value, or values, that mark a hallucination. It may be left out where the labels or the field's name
   * leave no doubt: true in a field named like `wrong` or `hallucinated`, and false in `correct` or `is_correct`.
   */
  positive?: string | readonly string[];
  /** The field whose equal values stay on one side of every split. Default: rows with the same prompt do. */
  group?: string;
  /** The false positive rate: the fraction of correct rows that may be flagged. Default: 0.05. */
  fpr?: number;
  /** Numeric fields of your own, as further candidates. */
  columns?: readonly string[];
  /** Whether the detector is a regression on all candidates, or a probe on `hidden_state` if that does better. */
  combine?: boolean;
}

export interface ResetOptions extends ReadOptions, Pick<CalibrateOptions, 'fpr' | 'positive'> {
  /** The detector that judged the rows, or its file; or true, if `check` judged them with one that it ships. */
  reset: Detector | string | true;
  /**
   * The field that says which rows are wrong, so that they are left out; false if every row is right. Default: the
   * detector's own, or any whose name or values leave no doubt. A field that might be one is refused.
   */
  label?: string | false;
}

/** A detector with a new threshold. Its `evaluation` names a label if one chose the right answers. */
export interface ResetDetector extends Detector {
  evaluation: Partial<Labelling> &
    Pick<DetectorEvaluation, 'sound' | 'fpr' | 'warnings'> & {
      /** How many of the `sound` rows the old threshold flagged. */
      flaggedBefore: number;
    };
}

/** A way of detecting, judged on rows that took no part in choosing its score, layer, direction or threshold. */
export interface HeldOut {
  auroc: number;
  /** The AUROC's 95% interval. */
  low: number;
  high: number;
  /** The fraction of hallucinations flagged. */
  recall: number;
  /** The fraction of correct rows flagged. */
  fpr: number;
  /** The AUROC over only those `comparisons` of two responses that are of like length. Absent if there are few. */
  likeLength?: { auroc: number; low: number; high: number; comparisons: number };
}

export interface DetectorEvaluation extends Labelling {
  hallucinated: number;
  /** The number of correct rows. */
  sound: number;
  groups: number;
  /** The false positive rate that the threshold aims at. */
  fpr: number;
  /**
   * `geometry` chooses among HS, ME and AS. It and `nll` are absent if the rows lack those scores.
   * `single` is the best one column, beside a regression.
   */
  heldOut: { detector: HeldOut; single?: HeldOut; geometry?: HeldOut; nll?: HeldOut; length: HeldOut };
  warnings: string[];
}

/** A detector, and how well it did. */
export interface Calibration extends Detector {
  evaluation: DetectorEvaluation;
}
