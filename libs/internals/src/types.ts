import type { Architecture } from './architecture.js';

/** One turn of a conversation. */
export interface Message {
  role: string;
  content: string;
}

export interface Pair {
  /** The user's turn, or every turn before the response. */
  prompt: string | readonly Message[];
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
  loadTokenizer(): Promise<Tokenizer>;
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
