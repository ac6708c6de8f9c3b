import type { PreTrainedTokenizer } from '@huggingface/transformers';
import { boundaryIds } from '../families/index.js';
import type { Message, Prompt, Tokenizer } from '../types.js';
import { readChatTemplate, type ChatTemplate } from './chat-template.js';
import { readJson, TOKENIZER, type Source } from './files.js';

/** A conversation as text: with its response, or else up to where the response would begin. */
type Render = (prompt: Prompt, response?: string) => string;

const turnsOf = ({ prompt }: Prompt): readonly Message[] =>
  typeof prompt === 'string' ? [{ role: 'user', content: prompt }] : prompt;

function templated(tokenizer: PreTrainedTokenizer, template: ChatTemplate): Render {
  return (prompt, response) => {
    const turns = turnsOf(prompt);
    const messages = response === undefined ? [...turns] : [...turns, { role: 'assistant', content: response }];
    const options = {
      ...template,
      tools: prompt.tools?.slice(),
      tokenize: false,
      add_generation_prompt: response === undefined,
    } as const;
    try {
      return tokenizer.apply_chat_template(messages, options) as string;
    } catch (cause) {
      throw new Error(`The model's chat template rejects this conversation: ${(cause as Error).message}`, { cause });
    }
  };
}

/** BOS, each turn's text and a newline, the response, EOS. Roles leave no trace. */
function plain(tokenizer: PreTrainedTokenizer, config: unknown): Render {
  const ids = boundaryIds(config);
  const [bos, eos] = [ids.bos, ids.eos].map((id) => (id === undefined ? '' : tokenizer._tokenizer.id_to_token(id)));
  return (prompt, response) =>
    bos +
    turnsOf(prompt)
      .map(({ content }) => `${content}\n`)
      .join('') +
    (response === undefined ? '' : response + eos);
}

export async function loadTokenizer(source: Source, config: unknown): Promise<Tokenizer> {
  // The package loads ONNX Runtime, which reads this once.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  const [{ PreTrainedTokenizer }, definition, template] = await Promise.all([
    import('@huggingface/transformers'),
    source.path(TOKENIZER).then(readJson),
    readChatTemplate(source),
  ]);
  const tokenizer = new PreTrainedTokenizer(definition, {});
  const render = template ? templated(tokenizer, template) : plain(tokenizer, config);
  const tokenize = (text: string): number[] => tokenizer.encode(text, { add_special_tokens: false });

  const decode = (ids: readonly number[]): string =>
    ids.length ? tokenizer.decode([...ids], { clean_up_tokenization_spaces: false }) : '';

  // A prompt's answers come one after another, so the last head is the only one worth keeping.
  let head = { key: '', ids: new Int32Array() };
  function encodePrompt(prompt: Prompt): Int32Array {
    const key = JSON.stringify([prompt.prompt, prompt.tools]);
    if (key !== head.key) head = { key, ids: Int32Array.from(tokenize(render(prompt))) };
    return head.ids;
  }

  return {
    encode(pair) {
      const headIds = encodePrompt(pair);
      const ids = Int32Array.from(tokenize(render(pair, pair.response)));
      const differs = headIds.findIndex((id, index) => id !== ids[index]);
      return { ids, responseStart: differs === -1 ? headIds.length : differs };
    },
    encodePrompt,
    decode,
    closing() {
      const [one, other] = ['A', 'B'].map((response) => tokenize(render({ prompt: 'Q' }, response)));
      const closing = one.slice(one.findLastIndex((id, index) => id !== other[index]) + 1);
      return { length: closing.length, stopId: closing.find((id) => decode([id]).trim()) };
    },
    readsTools() {
      const parameters = { type: 'object', properties: {}, required: [] };
      const tools = [{ type: 'function', function: { name: 'noop', description: 'Does nothing.', parameters } }];
      return render({ prompt: 'Q', tools }).includes('noop');
    },
    pieces: (ids) => Array.from(ids, (id) => decode([id])),
  };
}
