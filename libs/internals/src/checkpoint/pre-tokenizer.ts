/** The `pre_tokenizer` of a `tokenizer.json`, which cuts text into the words that are encoded one by one. */
export interface PreTokenizer {
  type: string;
  pretokenizers?: PreTokenizer[];
  [setting: string]: unknown;
}

/** GPT-2's rule, which `ByteLevel` has built in. */
const WORDS = String.raw`'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+`;

const isolate = (Regex: string): PreTokenizer => ({
  type: 'Split',
  pattern: { Regex },
  behavior: 'Isolated',
  invert: false,
});
const sequence = (...pretokenizers: PreTokenizer[]): PreTokenizer => ({ type: 'Sequence', pretokenizers });

/**
 * The same steps, spelled so that the JavaScript tokenizer cuts where the Rust one behind Python's does.
 * Left alone it takes only ASCII for digits, takes U+FEFF but not U+0085 for a space, and never cuts at `▁`.
 */
export function asInRust(step: PreTokenizer): PreTokenizer {
  switch (step.type) {
    case 'Sequence':
      return sequence(...(step.pretokenizers ?? []).map(asInRust));
    case 'Digits':
      return isolate(step.individual_digits ? String.raw`\p{N}` : String.raw`\p{N}+`);
    case 'ByteLevel':
      if (step.use_regex === false || step.add_prefix_space) return step;
      return sequence(isolate(WORDS), { ...step, use_regex: false });
    case 'Metaspace':
      return step.split === false ? step : sequence(step, isolate(`${step.replacement}[^${step.replacement}]*`));
    default:
      return step;
  }
}
