import type { Rendering } from '@hallumetry/formats';
import type { PreTrainedTokenizer } from '@huggingface/transformers';
import { boundaryIds } from '../families/index.js';
import type { Message, Prompt, Tokenizer } from '../types.js';
import { readChatTemplate, type ChatTemplate } from './chat-template.js';
import { readJson, TOKENIZER, type Source } from './files.js';
import { asInRust, type PreTokenizer } from './pre-tokenizer.js';

/** A conversation's ids: with its response, or else up to where the response would begin. */
type Encode = (prompt: Prompt, response?: string) => number[];

const AS_WRITTEN = { add_special_tokens: false };

const turnsOf = ({ prompt }: Prompt): Message[] =>
  typeof prompt === 'string' ? [{ role: 'user', content: prompt }] : [...prompt];

function withTemplate(tokenizer: PreTrainedTokenizer, template: ChatTemplate, { variables }: Rendering): Encode {
  function render(prompt: Prompt, response?: string): string {
    const turns = turnsOf(prompt);
    const messages = response === undefined ? turns : [...turns, { role: 'assistant', content: response }];
    const conversation = { messages, tools: prompt.tools ?? null, add_generation_prompt: response === undefined };
    try {
      return template({ documents: null, ...variables, ...conversation });
    } catch (cause) {
      throw new Error(`The model's chat template rejects this conversation: ${(cause as Error).message}`, { cause });
    }
  }
  return (prompt, response) => tokenizer.encode(render(prompt, response), AS_WRITTEN);
}

/** BOS, each turn's text and a newline, the response, EOS. Roles leave no trace. */
function withoutTemplate(tokenizer: PreTrainedTokenizer, config: unknown): Encode {
  // A special token goes in as text, since a tokenizer may add or strip a space beside it; any other as its id.
  const boundary = (id?: number): { text: string; ids: number[] } => {
    const special = id === undefined ? '' : tokenizer.all_special_tokens[tokenizer.all_special_ids.indexOf(id)];
    return special === undefined ? { text: '', ids: [id!] } : { text: special, ids: [] };
  };
  const { bos, eos } = boundaryIds(config);
  const [start, end] = [boundary(bos), boundary(eos)];
  return (prompt, response) => {
    const lines = turnsOf(prompt).map(({ content }) => `${content}\n`);
    const head = start.text + lines.join('');
    return response === undefined
      ? [...start.ids, ...tokenizer.encode(head, AS_WRITTEN)]
      : [...start.ids, ...tokenizer.encode(head + response + end.text, AS_WRITTEN), ...end.ids];
  };
}

/** Built from `tokenizer.json` alone: `AutoTokenizer` would let a class named in the config override it. */
async function readTokenizer(path: string): Promise<PreTrainedTokenizer> {
  // The package loads ONNX Runtime, which reads this once.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  const [{ PreTrainedTokenizer }, json] = await Promise.all([import('@huggingface/transformers'), readJson(path)]);
  try {
    const { pre_tokenizer, ...rest } = json as { pre_tokenizer: PreTokenizer | null };
    return new PreTrainedTokenizer({ ...rest, pre_tokenizer: pre_tokenizer && asInRust(pre_tokenizer) }, {});
  } catch (cause) {
    const reason = (cause as Error).message;
    throw new Error(`${path} is not a tokenizer that can be read (${reason}); save it again with transformers.`, {
      cause,
    });
  }
}

export async function loadTokenizer(source: Source, config: unknown, rendering: Rendering): Promise<Tokenizer> {
  const [tokenizer, template] = await Promise.all([
    source.path(TOKENIZER).then(readTokenizer),
    rendering.template ? readChatTemplate(source) : undefined,
  ]);
  const encode = template ? withTemplate(tokenizer, template, rendering) : withoutTemplate(tokenizer, config);

  const decode = (ids: readonly number[]): string =>
    ids.length ? tokenizer.decode([...ids], { clean_up_tokenization_spaces: false }) : '';

  // A prompt's answers come one after another, so the last head is the only one worth keeping.
  let head = { key: '', ids: new Int32Array() };
  function encodePrompt(prompt: Prompt): Int32Array {
    const key = JSON.stringify([prompt.prompt, prompt.tools]);
    if (key !== head.key) head = { key, ids: Int32Array.from(encode(prompt)) };
    return head.ids;
  }

  return {
    encode(pair) {
      const headIds = encodePrompt(pair);
      const ids = Int32Array.from(encode(pair, pair.response));
      const differs = headIds.findIndex((id, index) => id !== ids[index]);
      return { ids, responseStart: differs === -1 ? headIds.length : differs };
    },
    encodePrompt,
    decode,
    closing() {
      const [one, other] = ['A', 'B'].map((response) => encode({ prompt: 'Q' }, response));
      const closing = one.slice(one.findLastIndex((id, index) => id !== other[index]) + 1);
      return { length: closing.length, stopId: closing.find((id) => decode([id]).trim()) };
    },
    readsTools() {
      const parameters = { type: 'object', properties: {}, required: [] };
      const tools = [{ type: 'function', function: { name: 'noop', description: 'Does nothing.', parameters } }];
      return decode(encode({ prompt: 'Q', tools })).includes('noop');
    },
    pieces: (ids) => Array.from(ids, (id) => decode([id])),
  };
}
