import type { Precision } from '@hallumetry/setup';

/** How a matrix's bytes are held. Both give the same sums, and `fastestExactBytes` says which a processor is to use. */
export type ByteType = 'int8' | 'uint8';

/** What a family's `config.json` says about the one shared block. Plain data, so that it can cross to a worker. */
export interface Architecture {
  /** The config's `model_type`. */
  type: string;
  width: number;
  heads: number;
  keyValueHeads: number;
  headWidth: number;
  mlpWidth: number;
  vocabulary: number;
  /** The longest sequence that the model accepts. */
  context: number;
  layers: Layer[];
  modules: Modules;
  /** Whether the output head and the embedding are one matrix, in a checkpoint that stores only one of them. */
  tied: boolean;
  /** How a block's matrices are stored. Embeddings and the head always have one row for each token. */
  matrices: 'out-in' | 'in-out';
  norm: Norm;
  attention: Attention;
  mlp: Mlp;
  /** Multiplies the token embeddings, but not a tied head. */
  embeddingScale: number;
  /** Multiplies each sublayer's output before the residual add. */
  residualScale: number;
  /** Multiplies the logits. */
  logitScale: number;
  /** With a cap c, logits become c·tanh(x/c). */
  logitCap?: number;
  /** The names of a block's linears that an adapter updates. The engine fills this in from the weights. */
  adapted?: string[];
  /** Likewise. Default: `float32`. */
  precision?: Precision;
  /** Likewise. */
  byteType?: ByteType;
}

/** What may differ from one block to the next. */
export interface Layer {
  /** Multiplies the query-key products. */
  attentionScale: number;
  /** A token sees this many positions, its own included. */
  window?: number;
  rotary?: Rotary;
}

export interface Rotary {
  /** Frequency i turns channels i and i + frequencies.length of each head; any further channels stay as they are. */
  frequencies: Float32Array;
  /** Multiplies cos and sin. */
  amplitude: number;
  /** Longrope: a sequence of more than `beyond` tokens uses these frequencies at all its positions. */
  long?: { beyond: number; frequencies: Float32Array };
}

/** Names in the checkpoint, without `.weight` or `.bias`. Block n's modules are under `${blocks}.${n}.`. */
export interface Modules {
  /** The base model's prefix, such as `model.`, which a checkpoint may or may not put before all but the head. */
  prefix: string;
  embedding: string;
  /** Learned positions, added to the embeddings. */
  positions?: string;
  blocks: string;
  finalNorm: string;
  head: string;
}

export interface Norm {
  /** `layer` also subtracts the mean and adds a bias. */
  kind: 'rms' | 'layer';
  epsilon: number;
  /** Added to the stored weight. */
  weightOffset: number;
}

export interface Linear {
  name: string;
  bias: boolean;
}

interface Sublayer {
  inputNorm: string;
  output: Linear;
  /** Acts on the sublayer's output, before the residual add. */
  outputNorm?: string;
}

export interface Attention extends Sublayer {
  /** `stacked` is all queries, all keys, all values; `interleaved` is query, key and value, head by head. */
  input:
    | { layout: 'separate'; query: Linear; key: Linear; value: Linear }
    | { layout: 'stacked' | 'interleaved'; fused: Linear };
  /** Norms over each head's channels, before the rotation. */
  headNorms?: { query: string; key: string };
}

export type Activation = 'silu' | 'gelu' | 'gelu-tanh' | 'relu';

export interface Mlp extends Sublayer {
  /** `stacked` is the gate, then up. */
  input:
    | { layout: 'separate'; gate: Linear; up: Linear }
    | { layout: 'stacked'; fused: Linear }
    | { layout: 'ungated'; up: Linear };
  activation: Activation;
}
