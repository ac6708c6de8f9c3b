import type { Rendering } from '@hallumetry/formats';
import type { Architecture } from './architecture.js';

/** One turn of a conversation. */
export interface Message {
  role: string;
  content: string;
}

export interface Prompt {
  /** The user's turn, or every turn before the response. */
  prompt: string | readonly Message[];
  /** JSON schemas of functions, for the chat template. */
  tools?: readonly object[];
}

export interface Pair extends Prompt {
  response: string;
}

export interface Sequence {
  ids: Int32Array;
  /** The index of the response's first token. */
  responseStart: number;
}

export interface Tokenizer {
  /** The pair as the model reads it. Throws if the chat template rejects the conversation. */
  encode(pair: Pair): Sequence;
  /** The tokens up to where a response would begin. */
  encodePrompt(prompt: Prompt): Int32Array;
  decode(ids: readonly number[]): string;
  /** What follows every response: how many tokens, and the one among them that ends the turn. */
  closing(): { length: number; stopId?: number };
  /** Whether the chat template does anything with `tools`. */
  readsTools(): boolean;
  /** The text of each token, for display. */
  pieces(ids: Int32Array): string[];
}

/** SHA-256, in hex, of everything in a checkpoint that determines a score. */
export interface Digests {
  weights: string;
  config: string;
  tokenizer: string;
  template: string;
}

/** A model whose files are all on this machine. */
export interface Checkpoint {
  /** The Hugging Face id, or the folder's base name. */
  id: string;
  /** The commit on the hub; null for a folder. */
  revision: string | null;
  architecture: Architecture;
  /** Absolute paths of the safetensors files. */
  weightFiles: string[];
  /** Default: the chat template, with thinking off. */
  loadTokenizer(rendering?: Rendering): Promise<Tokenizer>;
  /** Reads a folder's weights in full, once; the hub's cache already names its files by their digests. */
  digests(): Promise<Digests>;
}

export interface DownloadProgress {
  file: string;
  /** Bytes. */
  done: number;
  total: number;
}

export interface CheckpointOptions {
  onDownload?: (progress: DownloadProgress) => void;
  signal?: AbortSignal;
}
