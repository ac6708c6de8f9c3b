// The package's public types. They import nothing, so that their declarations ship as they are.

/** One row of a table: field names and their values. */
export type Row = Record<string, unknown>;

/** The path of a CSV, TSV, JSON Lines, JSON or Parquet file, or the rows themselves. */
export type Source = string | Iterable<object> | AsyncIterable<object>;

export type Statistic = 'hs' | 'me' | 'as' | 'nll';

/** The tokens that HS, ME and AS are taken over. */
export type Span = 'all' | 'response';

export interface ReadOptions {
  /** Default: what the file's extension says, else `jsonl`. */
  format?: 'jsonl' | 'json' | 'csv' | 'tsv' | 'parquet';
  /** A text file's encoding, as `TextDecoder` names it. Default: `utf-8`. */
  encoding?: string;
  /** Stops the work; the call then rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface ModelOptions {
  /** A Hugging Face id or a folder. Default: the detector's model, else SmolLM2-1.7B-Instruct. */
  model?: string;
  /** `auto` (the default), `cpu`, `webgpu`, `cuda` and so on. */
  device?: string;
  /** Default: `all`. */
  span?: Span;
  /** Decoder blocks, from 0. Default: every one. */
  layers?: readonly number[];
  /** Whether finished work is kept on disk and reused. Default: true. */
  cache?: boolean;
  /** What is added to a numeric answer to make its neighbours. Default: −5, −2, −1, 1, 2, 5. */
  offsets?: readonly number[];
  /** Whether the answer changes wherever it stands in the response, or only where it last does (the default). */
  everyOccurrence?: boolean;
  onProgress?: (progress: Progress) => void;
  /** Stops the work; the call then rejects with the signal's reason. */
  signal?: AbortSignal;
}

/** Which fields of a row hold what. Names match in any letter case. */
export interface FieldOptions {
  /** Text, or a list of chat turns. Default: `prompt`, else `messages`. */
  promptField?: string;
  /** Default: `response`, else the assistant's turn that ends the prompt. */
  responseField?: string;
  /** Text to put before the user's last turn, such as retrieved passages. Default: none. */
  contextField?: string;
  /** The answer that the response gives, right or wrong. Default: `answer`. */
  answerField?: string;
}

export interface ScoreOptions extends ModelOptions, FieldOptions, ReadOptions {
  /** Default: all four. */
  statistics?: readonly Statistic[];
  /** Whether to add each score's z-score among perturbed responses. */
  normalize?: boolean;
  /** A detector or its file. It adds `risk` and `flag`, and sets every option that it depends on. */
  detector?: Detector | string;
}

export type Progress =
  /** A model's file is being downloaded; the counts are bytes. */
  | { stage: 'download'; file: string; done: number; total: number }
  /** The model is open. */
  | { stage: 'ready'; model: string; device: string }
  /** The counts are tokens; `done` includes `cached`, an earlier run's. `total` is an estimate until the last rows. */
  | { stage: 'score'; done: number; cached: number; total: number };

/** The start of the SHA-256 of each part of a model that determines a score. */
export interface Digests {
  weights: string;
  config: string;
  tokenizer: string;
  template: string;
}

export interface Normalization {
  offsets: number[];
  everyOccurrence: boolean;
}

/** All that must be equal for two scores to be comparable. */
export interface Setup {
  /** The Hugging Face id, or the folder's base name. */
  model: string;
  /** The commit on the hub; null for a folder. */
  revision: string | null;
  digests: Digests;
  span: Span;
  normalization: Normalization | null;
}

/** How a row was scored. A row that failed has `format` and `fields` only. */
export interface ScoredWith extends Partial<Setup> {
  format: 1;
  /** The fields that scoring added, and that scoring the row again replaces. */
  fields: string[];
  /** The layers that the arrays hold, as in `4,10-12`. */
  layers?: string;
  /** The length of this row's response: a baseline that a detector must beat. */
  characters?: number;
}

/** A score is present if it was asked for. An array has one value for each layer; an undefined value is null. */
export interface Scores {
  /** The number of tokens in the span. */
  tokens?: number;
  /** Hidden Score. */
  hs?: (number | null)[];
  /** Matrix Entropy. */
  me?: number[];
  /** Attention Score. */
  as?: number[];
  /** The response's negative log-likelihood, in nats. */
  nll?: number;
  hs_norm?: (number | null)[];
  me_norm?: (number | null)[];
  as_norm?: (number | null)[];
  nll_norm?: number | null;
}

/** A row's own fields, and what scoring adds. */
export interface ScoredRow extends Row, Scores {
  /** The share, from 0 to 1, of the detector's sound calibration rows that look less like a hallucination. */
  risk?: number | null;
  /** Whether the detector's score is past its threshold. */
  flag?: boolean | null;
  /** Why a value is null, or what else to know about the row. */
  warning?: string;
  /** Why the row has no scores. */
  error?: string;
  scored_with: ScoredWith;
}

export type ScoreName = Statistic | `${Statistic}_norm`;

/** One score, at one layer, with a direction and a threshold. It is plain JSON. */
export interface Detector {
  format: 1;
  setup: Setup;
  score: ScoreName;
  /** Null for `nll` and `nll_norm`. */
  layer: number | null;
  /** Which side of the threshold is flagged. */
  direction: 'higher' | 'lower';
  threshold: number;
  /** Evenly spaced quantiles of the score among sound rows, in rising order; `risk` is read from them. */
  quantiles: number[];
}

export interface CalibrateOptions extends ReadOptions {
  /** The field that says which rows are hallucinations. Rows where it is empty are left out. */
  label: string;
  /** The label's value that marks a hallucination. Default: true, 1 or yes; the reverse in a field named like `correct`. */
  positive?: string;
  /** The field whose equal values, such as one question's answers, stay on one side of every split. */
  group?: string;
  /** The share of sound rows that may be flagged. Default: 0.05. */
  fpr?: number;
}

/** A way of detecting, judged on rows that took no part in choosing its score, layer, direction or threshold. */
export interface HeldOut {
  auroc: number;
  /** The AUROC's 95% bootstrap interval. */
  low: number;
  high: number;
  /** The share of hallucinations flagged. */
  recall: number;
  /** The share of sound rows flagged. */
  fpr: number;
}

export interface Evaluation {
  label: string;
  /** The label's values that were taken to mark a hallucination. */
  positive: string[];
  hallucinated: number;
  sound: number;
  groups: number;
  /** The false positive rate that the threshold aims at. */
  fpr: number;
  /** `geometry` chooses among HS, ME and AS only. It and `nll` are absent if the rows lack those scores. */
  heldOut: { detector: HeldOut; geometry?: HeldOut; nll?: HeldOut; length: HeldOut };
  warnings: string[];
}

/** A detector, and how well it did. */
export interface Calibration extends Detector {
  evaluation: Evaluation;
}

export interface ExplainOptions extends ModelOptions {
  /** The user's turn, or every turn before the response. */
  prompt: string | readonly { role: string; content: string }[];
  response: string;
  /** The answer that the response gives. Default: its last number. */
  answer?: string;
  /** Other answers, or whole other responses. Default: the answer moved by each offset. */
  perturbations?: readonly string[];
}

/** One pair up close. An array has one value for each of `layers`. */
export interface Explanation {
  layers: number[];
  /** The response's raw and normalized scores. */
  scores: Scores;
  neighbours: (Scores & { response: string })[];
  /** Every token of the sequence with its share of each score. The shares of a score add up to it. */
  tokens: { text: string; inResponse: boolean; hs: (number | null)[]; as: number[]; nll: number }[];
  warning?: string;
}
