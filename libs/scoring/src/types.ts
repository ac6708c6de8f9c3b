import { UsageError } from '@hallumetry/messages';
import type { Decoding, Precision, Rendering } from '@hallumetry/setup';
import type {
  CheckpointOptions,
  Digests,
  DownloadProgress,
  GenerationConfig,
  Pair,
  Sequence,
  StatePlace,
  Unanswered,
} from '@hallumetry/internals';
import type { AnySpan, Internals, MeasureName, Measured, OwnValue, Span, Values } from '@hallumetry/measures';

export type { StatePlace };

/** One pair's scores. A list has one value for each layer asked for. */
export interface Scores extends Measured {
  /** If the scorer was opened with `states`: every layer's hidden state at the first of `statesAt`, then at the next. */
  states?: Float32Array[];
  /** In their place, if the pair has `along`: one for each of `statesAt`. */
  projections?: number[];
  /** Why a value is null, or what the chat template did to the text. */
  warning?: string;
}

/** Stands in for the scores of a pair that could not be scored. */
export interface Failure {
  error: string;
}

export interface ScorerOptions extends CheckpointOptions {
  /** A Hugging Face id or a folder. Default: `DEFAULT_MODEL`. */
  model?: string;
  /** `auto` (the default) or one of `DEVICES`. */
  device?: string;
  /** Default: `float32`. `int8` runs on the CPU. */
  precision?: Precision;
  /** Follows a checkpoint's one conversion to int8, in bytes. */
  onConvert?: (progress: DownloadProgress) => void;
  /** Such as `4GB`, or in bytes. Default: what is safely free. */
  memory?: string | number;
  /** Whether to leave room for `generate`'s keys and values. Default: false. */
  generates?: boolean;
  /** Whether to leave room for the tensors of `internals`. Default: only with `ownStatistics`. */
  readsInternals?: boolean;
  /** Default: the chat template, with thinking off. */
  rendering?: Rendering;
  /** Default: `all`. */
  span?: Span;
  /** Decoder blocks, from 0, in the order wanted. Default: every one. */
  layers?: readonly number[];
  /** Default: `DEFAULT_MEASURES`. */
  statistics?: readonly MeasureName[];
  /** A reader's own functions, by name. They have no stable identity, so with any the cache is not used. */
  ownStatistics?: Readonly<Record<string, (internals: Internals & { pair: Pair }) => OwnValue>>;
  /** Whether those may give vectors. Default: false. */
  ownVectors?: boolean;
  /** Whether scores come with hidden states, for probes; or which pairs' do. Default: false. */
  states?: boolean | ((pair: Pair) => boolean);
  /** Default: `last` alone. */
  statesAt?: readonly StatePlace[];
  /** Whether finished chunks are kept on disk and reused. Default: true. */
  cache?: boolean;
}

/** Counted in tokens after shared prefixes are merged, so that it grows in step with time. */
export interface Progress {
  /** Includes `cached`. */
  done: number;
  /** What earlier runs had finished: leave it out of a rate. */
  cached: number;
  total: number;
}

export interface ScoreOptions {
  onProgress?: (progress: Progress) => void;
  signal?: AbortSignal;
}

/** A model's own answer. */
export interface Generation {
  /** Without the prompt's `opening`, and the token that ends the turn. */
  ids: number[];
  text: string;
  /** Whether the model ended its turn, rather than being cut off. */
  finished: boolean;
}

export interface GenerateOptions extends ScoreOptions {
  maxTokens: number;
  /** Default: the model's own distribution, whatever its generation_config.json says. */
  decoding?: Partial<Decoding>;
  /**
   * Gets some of the answers, by their prompts' places, as soon as they are made. While it runs, responses to those
   * prompts can be scored over the span `response` without the prompts being read again.
   */
  onAnswers?(answers: ReadonlyMap<number, Generation>): Promise<void>;
}

/** For each measure that is a sum over tokens, its terms: [token], or [layer][token]. Null where it is undefined. */
export type TermsByMeasure = {
  [Name in MeasureName]?: NonNullable<Values[Name]> extends unknown[] ? (number[] | null)[] : number[] | null;
};

/** Each token's share of one pair's scores. The shares of a statistic add up to it. */
export interface TokenShares extends TermsByMeasure {
  /** The text of each token of the whole sequence. Tokens outside a statistic's span have a share of 0. */
  pieces: string[];
  responseStart: number;
}

export const TENSORS = ['hidden', 'attention', 'log_prob'] as const;
export type TensorName = (typeof TENSORS)[number];

export const TOKEN_CHOICES = ['all', 'response', 'last'] as const;
export type TokenChoice = (typeof TOKEN_CHOICES)[number];

export interface TensorRequest {
  tensors: readonly TensorName[];
  tokens: TokenChoice;
}

/** In row-major order. */
export interface Tensor {
  data: Float32Array;
  shape: number[];
}

export type Tensors = Partial<Record<TensorName, Tensor>>;

export interface ModelSummary {
  /** The Hugging Face id, or the folder's base name. */
  id: string;
  /** The commit on the hub; null for a folder. */
  revision: string | null;
  layers: number;
  parameters: number;
  digests(): Promise<Digests>;
}

export interface Scorer {
  model: ModelSummary;
  /** The device in use, never `auto`. */
  device: string;
  precision: Precision;
  /** Why `auto` took no better device, or no int8 weights could be stored: a sentence for each. */
  passedOver: string[];
  rendering: Rendering;
  span: Span;
  layers: readonly number[];
  statistics: readonly MeasureName[];
  /** One result for each pair, in order. Pairs of one call share their prefixes, so pass thousands at a time. */
  score(pairs: readonly Pair[], options?: ScoreOptions): Promise<(Scores | Failure)[]>;
  /** As `score`, for each of several spans, from one forward pass. Hidden states come with the first. */
  scoreSpans(
    pairs: readonly Pair[],
    spans: readonly AnySpan[],
    options?: ScoreOptions,
  ): Promise<(Scores | Failure)[][]>;
  /** Whether the chat template shows the model a prompt's `tools`. */
  readonly readsTools: boolean;
  generationConfig(): Promise<GenerationConfig>;
  /** Answers each prompt, greedily unless it has a `draw`. Progress counts the prompts' tokens. */
  generate(prompts: readonly Unanswered[], options: GenerateOptions): Promise<(Generation | Failure)[]>;
  /** Throws if the pair cannot be scored. */
  tokenShares(pair: Pair): Promise<TokenShares>;
  /** Each pair's tokens and tensors, in order. Only a few pairs' are in memory at a time. */
  internals(
    pairs: readonly Pair[],
    options: TensorRequest & ScoreOptions,
  ): AsyncGenerator<(Sequence & Tensors) | Failure>;
  /** The length of a pair's whole sequence, without running the model; 0 for a pair that would fail. */
  countTokens(pair: Pair): number;
  /** The size of a pair's tensors, without running the model; 0 for a pair that would fail. */
  tensorBytes(pair: Pair, request: TensorRequest): number;
  close(): Promise<void>;
}

/** A model whose weights stay loaded. Its scorers share them, and their chunks pass it together. */
export interface HeldModel {
  /** The model, device, precision, memory and rendering are those that it was opened with. Closing the scorer does nothing. */
  scorer(options: ScorerOptions): Promise<Scorer>;
  close(): Promise<void>;
}

/** An option that cannot be right for this model or machine, such as a layer that it lacks. */
export class OptionError extends UsageError {
  override name = 'OptionError';
}

export class NoSuchLayer extends OptionError {
  readonly layer: number;

  constructor(layer: number, layers: number) {
    super(`This model has no layer ${layer}. Use layers from 0 to ${layers - 1}.`);
    this.layer = layer;
  }
}
