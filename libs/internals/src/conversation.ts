import type { Decoding } from '@hallumetry/setup';
import type { Range } from './engine/range.js';

/** A call of a function, as OpenAI's API and chat templates spell it. */
export interface ToolCall {
  id?: string;
  type: 'function';
  /** The arguments are an object, or its JSON. */
  function: { name: string; arguments: string | object };
}

/** One turn of a conversation, with the field names that chat templates read. */
export interface Message {
  role: string;
  content: string;
  tool_calls?: readonly ToolCall[];
  /** In a tool's turn, the call that it answers. */
  tool_call_id?: string;
  name?: string;
}

export interface Prompt {
  /** The user's turn, or every turn before the response. */
  prompt: string | readonly Message[];
  /** JSON schemas of functions, for the chat template. */
  tools?: readonly object[];
}

/** Which sample an answer is. With its prompt's tokens, this fixes its random numbers. */
export interface Draw {
  seed: number;
  sample: number;
}

export interface Unanswered extends Prompt {
  /** Without it the answer is greedy. */
  draw?: Draw;
  /** Words that the response is made to begin with. */
  opening?: string;
}

/**
 * Where a probe reads: the response's last token, the token that ends the turn, or the mean over the pair's `marked`
 * parts (over the whole response, if it has none). `each-marked` is as many places as there are such parts, each at its
 * last token, or none if the chat template has changed the response.
 */
export type StatePlace = 'last' | 'turn-end' | 'marked' | 'each-marked';

/** A linear probe's weights, for the hidden state at each of its layers in turn. */
export interface Direction {
  layers: readonly number[];
  weights: readonly number[];
}

export interface Pair extends Prompt {
  response: string;
  /** The calls that the response makes. They are scored as the chat template writes them. */
  calls?: readonly ToolCall[];
  /** The characters of `response` that are its answer, for the spans that need one. */
  answerAt?: Range;
  /** Parts of `response`, in characters, whose hidden states a probe is to read. */
  marked?: readonly Range[];
  /** In place of the scorer's. */
  statesAt?: readonly StatePlace[];
  /** Asks for the states' projections in their place, which take next to no room in memory and in the cache. */
  along?: Direction;
  /** Asks for nothing but `nll`: of the whole turn, or of the response as an opening that could go on. */
  nllOnly?: 'turn' | 'opening';
}

export interface Sequence {
  ids: Int32Array;
  /** The index of the response's first token. */
  responseStart: number;
  /** The tokens that overlap the pair's `answerAt`. */
  answer?: Range;
  /** For each hidden state that is asked for, the tokens of which it is the mean. */
  stateTokens?: number[][];
  along?: Direction;
  nllOnly?: true;
  draw?: Draw;
  /** What the chat template lost, or added to the response. */
  warning?: string;
}

export interface GenerationConfig extends Decoding {
  /** The settings of generation_config.json that would change an answer, and are not followed. */
  ignored: string[];
}

export interface Tokenizer {
  /** The pair as the model reads it. Throws if the chat template rejects the conversation. */
  encode(pair: Pair): Sequence;
  /** The tokens up to where a response would begin. */
  encodePrompt(prompt: Prompt): Int32Array;
  decode(ids: readonly number[]): string;
  /** The tokens that follow every response. */
  closing(): number[];
  /** The tokens with which the model ends its turn. */
  stopIds(): Promise<number[]>;
  generationConfig(): Promise<GenerationConfig>;
  /** Whether the chat template does anything with `tools`. */
  readsTools(): boolean;
  /** The text of each token, for display. A character that spans tokens goes to the last of them. */
  pieces(ids: Int32Array): string[];
}
