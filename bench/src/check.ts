import { open } from '@hallumetry/api';
import { mean, median, range } from 'd3-array';
import { comparison, HARDWARE, type Row, summarize } from './measure.js';
import { type Timed, timed, warmBaseline } from './warm-baseline.js';

const options = comparison(
  'check',
  'Times check on one pair at a time, beside one forward pass of PyTorch in float32.',
  'HuggingFaceTB/SmolLM3-3B',
)
  .option('--memory <size>', 'the most that hallumetry may take (default: what is safely free)')
  .option('--repeats <count>', 'pairs to time', Number, 10)
  .parse()
  .opts<{ model: string; device: string; python: string; memory?: string; repeats: number }>();

const WARM_UPS = 2;

/** About 60 tokens of its own. It shares with the other pairs only what the chat template adds. */
function pairAt(index: number): Row {
  const [boxes, pens] = [11 + 7 * index, 3 + (index % 7)];
  return {
    prompt: `${boxes} boxes stand on a shelf in the store room, and each of them holds ${pens} pens. How many pens are there?`,
    response: `Each of the ${boxes} boxes holds ${pens} pens. So there are ${boxes} x ${pens} = ${boxes * pens} pens in all.`,
  };
}

// Two copies of a 3B model in float32 take 25 GB, so one side is closed before the other opens.
async function ours(pairs: Row[]): Promise<number[]> {
  const model = await open({ model: options.model, device: options.device, memory: options.memory, cache: false });
  const seconds: number[] = [];
  for (const pair of pairs) {
    const { result, seconds: taken } = await timed(() => model.check([pair]).next());
    if (result.value.risk === null) throw new Error(result.value.error);
    seconds.push(taken);
  }
  await model.close();
  return seconds.slice(WARM_UPS);
}

/** Each pair's pass in the chat template, which is the text that `check` reads, and bare. */
async function theirs(pairs: Row[]): Promise<Record<'in its template' | 'bare', Timed<number>[]>> {
  const baseline = warmBaseline('forward', options);
  const [templated, bare]: Timed<number>[][] = [[], []];
  for (const pair of pairs) {
    templated.push(await baseline.ask({ ...pair, template: true }));
    bare.push(await baseline.ask({ ...pair, template: false }));
  }
  await baseline.close();
  return { 'in its template': templated.slice(WARM_UPS), bare: bare.slice(WARM_UPS) };
}

const pairs = range(WARM_UPS + options.repeats).map(pairAt);
const [passes, checks] = [await theirs(pairs), await ours(pairs)];
console.log(`${HARDWARE}; ${options.model} on ${options.device}`);
console.log(`check: ${median(checks)!.toFixed(2)} s a pair`);
for (const [form, turns] of Object.entries(passes)) {
  const tokens = mean(turns, ({ result }) => result)!.toFixed(0);
  const seconds = median(turns, (turn) => turn.seconds)!.toFixed(2);
  const ratio = summarize(turns.map((turn, at) => turn.seconds / checks[at]));
  console.log(`PyTorch on the pair ${form}, ${tokens} tokens: ${seconds} s. Median ratio: ${ratio}`);
}
