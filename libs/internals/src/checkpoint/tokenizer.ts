import type { PreTrainedTokenizer } from '@huggingface/transformers';
import { boundaryIds } from '../families/index.js';
import type { Message, Tokenizer } from '../types.js';
import { readChatTemplate, type ChatTemplate } from './chat-template.js';
import { readJson, TOKENIZER, type Source } from './files.js';

/** A conversation as text: with its response, or else up to where the response would begin. */
type Render = (turns: readonly Message[], response?: string) => string;

function templated(tokenizer: PreTrainedTokenizer, template: ChatTemplate): Render {
  return (turns, response) => {
    const messages = response === undefined ? [...turns] : [...turns, { role: 'assistant', content: response }];
    const options = { ...template, tokenize: false, add_generation_prompt: response === undefined } as const;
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
  return (turns, response) =>
    bos + turns.map(({ content }) => `${content}\n`).join('') + (response === undefined ? '' : response + eos);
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

  // A prompt's answers come one after another, so the last head is the only one worth keeping.
  let head = { key: '', ids: [] as number[] };
  return {
    encode({ prompt, response }) {
      const turns = typeof prompt === 'string' ? [{ role: 'user', content: prompt }] : prompt;
      const key = JSON.stringify(turns);
      if (key !== head.key) head = { key, ids: tokenize(render(turns)) };
      const ids = Int32Array.from(tokenize(render(turns, response)));
      const differs = head.ids.findIndex((id, index) => id !== ids[index]);
      return { ids, responseStart: differs === -1 ? head.ids.length : differs };
    },
    pieces: (ids) => Array.from(ids, (id) => tokenizer.decode([id], { clean_up_tokenization_spaces: false })),
  };
}
