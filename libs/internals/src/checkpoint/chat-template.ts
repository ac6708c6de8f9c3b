import * as z from 'zod';
import { readJson, readText, SPECIAL_TOKENS, TEMPLATE, TOKENIZER_CONFIG, type Source } from './files.js';
import { compileJinja } from './jinja.js';

/** Where transformers saves a template named `tool_use`. */
const TOOL_TEMPLATE = 'additional_chat_templates/tool_use.jinja';

const token = z
  .union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)])
  .nullish()
  .transform((text) => text ?? undefined);

const tokenizerConfig = z.object({
  chat_template: z.union([z.string(), z.array(z.object({ name: z.string(), template: z.string() }))]).nullish(),
  added_tokens_decoder: z.unknown().optional(),
  bos_token: token.optional(),
  eos_token: token.optional(),
  unk_token: token.optional(),
  sep_token: token.optional(),
  pad_token: token.optional(),
  cls_token: token.optional(),
  mask_token: token.optional(),
});

/** Friday 26 July 2024, midnight, in the codes of C's strftime: the date that Llama 3.1's template falls back to. */
const DATE: Record<string, string> = {
  ...{ Y: '2024', y: '24', m: '07', '-m': '7', B: 'July', b: 'Jul', d: '26', '-d': '26', e: '26', j: '208' },
  ...{ A: 'Friday', a: 'Fri', H: '00', I: '12', M: '00', S: '00', p: 'AM', Z: '', z: '', '%': '%' },
  ...{ F: '2024-07-26', D: '07/26/24', T: '00:00:00' },
};

function formatDate(format: string): string {
  return format.replace(/%(-?.)/g, (code, key: string) => {
    if (!(key in DATE)) throw new Error(`the date code ${code} is not supported`);
    return DATE[key];
  });
}

export interface ChatTemplate {
  /** Renders `messages` and the other variables. Throws if the template is invalid or rejects them. */
  render(variables: Record<string, unknown>): string;
  /** Whether the template has a rule of its own for OpenAI's `developer` role. */
  namesDeveloper: boolean;
}

async function readSettings(source: Source, name: string): Promise<z.output<typeof tokenizerConfig>> {
  if (!source.names.has(name)) return {};
  const path = await source.path(name);
  const { data, error } = tokenizerConfig.safeParse(await readJson(path));
  if (error) throw new Error(`${path} has an invalid "${error.issues[0].path.join('.')}"; restore the file.`);
  return data;
}

export async function readChatTemplate(source: Source): Promise<ChatTemplate | undefined> {
  const { chat_template: inline, added_tokens_decoder, ...tokens } = await readSettings(source, TOKENIZER_CONFIG);
  const stored = source.names.has(TEMPLATE) ? await readText(await source.path(TEMPLATE)) : inline;
  const named = (wanted: string): string | undefined =>
    Array.isArray(stored) ? stored.find(({ name }) => name === wanted)?.template : undefined;
  const template = Array.isArray(stored) ? named('default') : stored;
  if (Array.isArray(stored) && !template) {
    throw new Error(`${TOKENIZER_CONFIG} has several chat templates and none named "default"; put one in ${TEMPLATE}.`);
  }
  if (!template) return undefined;
  const forTools = source.names.has(TOOL_TEMPLATE)
    ? await readText(await source.path(TOOL_TEMPLATE))
    : named('tool_use');

  // Transformers reads the special tokens' own file only beside a config of the older kind.
  const olderTokens = added_tokens_decoder ? {} : await readSettings(source, SPECIAL_TOKENS);
  const given = { ...tokens, ...olderTokens, format_fixed_date: formatDate, date_string: formatDate('%d %b %Y') };
  const compiled = new Map<string, ChatTemplate['render']>();
  return {
    render(variables) {
      const chosen = variables.tools && forTools ? forTools : template;
      // The renderer lets a template replace a built-in function, but not its caller.
      if (!compiled.has(chosen))
        compiled.set(chosen, compileJinja(`{% set strftime_now = format_fixed_date %}\n${chosen}`));
      return compiled.get(chosen)!({ ...given, ...variables });
    },
    namesDeveloper: /['"]developer['"]/.test(template),
  };
}
