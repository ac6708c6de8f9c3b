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
  /** What the chat template lost, or added to the response. */
  warning?: string;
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
