import type { Rendering } from '@hallumetry/formats';
import type { CheckpointOptions, Digests, Pair, Prompt } from '@hallumetry/internals';

export const STATISTICS = ['hs', 'me', 'as', 'nll'] as const;
export type Statistic = (typeof STATISTICS)[number];

export const SPANS = ['all', 'response'] as const;
export type Span = (typeof SPANS)[number];

/** One pair's scores. A statistic is present if it was asked for; an array has one value for each layer asked for. */
export interface Scores {
  /** The number of tokens in the span. */
  tokens: number;
  /** Hidden Score; null where the Gram matrix is singular. */
  hs?: (number | null)[];
  /** Matrix Entropy. */
  me?: number[];
  /** Attention Score. */
  as?: number[];
  /** The response's negative log-likelihood, in nats. */
  nll?: number;
  /** The hidden state at the response's last token, if the scorer was opened with `states`. */
  states?: Float32Array[];
  /** Why a value is null, and what to do about it. */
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
  /** Default: the chat template, with thinking off. */
  rendering?: Rendering;
  /** Default: `all`. */
  span?: Span;
  /** Decoder blocks, from 0, in the order wanted. Default: every one. */
  layers?: readonly number[];
  /** Default: every one. */
  statistics?: readonly Statistic[];
  /** Whether scores come with hidden states, for probes. Default: false. */
  states?: boolean;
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
  /** Without the token that ends the turn. */
  ids: number[];
  text: string;
  /** Whether the model ended its turn, rather than being cut off. */
  finished: boolean;
}

/** Each token's share of one pair's scores. The shares of a statistic add up to it. */
export interface TokenShares {
  /** The text of each token of the whole sequence. Tokens outside a statistic's span have a share of 0. */
  pieces: string[];
  responseStart: number;
  /** [layer][token]: the log of the token's squared distance from the span of those before it, over m. */
  hs: (number[] | null)[];
  /** [layer][token]: the mean over heads of ln A[j,j], over m. */
  as: number[][];
  /** [token]: −ln p(token). */
  nll: number[];
}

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
  rendering: Rendering;
  span: Span;
  layers: readonly number[];
  statistics: readonly Statistic[];
  /** One result for each pair, in order. Pairs of one call share their prefixes, so pass thousands at a time. */
  score(pairs: readonly Pair[], options?: ScoreOptions): Promise<(Scores | Failure)[]>;
  /** As `score`, for each of several spans, from one forward pass. */
  scoreSpans(pairs: readonly Pair[], spans: readonly Span[], options?: ScoreOptions): Promise<(Scores | Failure)[][]>;
  /** Whether the chat template shows the model a prompt's `tools`. */
  readonly readsTools: boolean;
  /** Answers each prompt greedily. Progress counts the prompts' tokens. */
  generate(
    prompts: readonly Prompt[],
    options: ScoreOptions & { maxTokens: number },
  ): Promise<(Generation | Failure)[]>;
  /** Throws if the pair cannot be scored. */
  tokenShares(pair: Pair): Promise<TokenShares>;
  close(): Promise<void>;
}

/** An option that cannot be right for this model or machine, such as a layer that it lacks. */
export class OptionError extends Error {
  override name = 'OptionError';
}
