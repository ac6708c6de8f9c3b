import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { standard } from '@hallumetry/normalization';
import type { Pair, Scorer, Scores } from '@hallumetry/scoring';
import { MEASURES, rowsOf, search, SIGNAL_FOLDER, SIGNAL_FORMAT, type SignalResults, SPANS } from '@hallumetry/signal';
import { distinctPairs, neighbours, type Pair as Text, pairKey, runName } from '@hallumetry/study';
import writeFileAtomic from 'write-file-atomic';
import { describeModel, importScoring, withScorer } from './model-scoring.js';

export interface SignalOptions {
  model: string;
  questions: number;
  out?: string;
  force?: boolean;
  device?: string;
  memory?: string;
  cache?: boolean;
}

/** The study's responses end on their answer and a full stop. */
function withAnswerAt(pair: Text): Pair {
  return { ...pair, answerAt: { start: pair.response.lastIndexOf(' ') + 1, end: pair.response.length - 1 } };
}

/** By pair and then by the span's name. */
async function scoreEverySpan(scorer: Scorer, pairs: Text[]): Promise<Map<string, Map<string, Scores>>> {
  const line = (await importScoring()).progressLine('Scoring');
  const bySpan = await scorer
    .scoreSpans(pairs.map(withAnswerAt), [...SPANS.values()], { onProgress: line.update })
    .finally(line.end);
  return new Map(
    pairs.map((pair, index) => {
      const named = [...SPANS.keys()].map((name, at): [string, Scores] => {
        const scores = bySpan[at][index];
        if ('error' in scores) throw new Error(`${scorer.model.id} cannot score "${pair.response}": ${scores.error}`);
        return [name, scores];
      });
      return [pairKey(pair), new Map(named)];
    }),
  );
}

/** Measures every head and token around the answers of level 1 incorrectness, searches them, and stores what it found. */
export async function findSignal({ questions, out, force, ...options }: SignalOptions): Promise<void> {
  const rows = rowsOf(questions);
  const file = out ?? join(SIGNAL_FOLDER, `${runName(options.model)}.json`);
  if (existsSync(file) && !force) throw new Error(`${file} exists. Pass --force to replace it, or --out for another.`);
  await mkdir(dirname(file), { recursive: true });

  const given = new Set(rows.map(({ example }) => pairKey(example)));
  const pairs = distinctPairs(rows.flatMap(({ example }) => [example, ...neighbours(example, standard)]));
  const settings = { ...options, statistics: MEASURES, states: (pair: Pair) => given.has(pairKey(pair as Text)) };
  const { scored, ...setup } = await withScorer(settings, async (scorer) => ({
    model: await describeModel(scorer),
    rendering: scorer.rendering,
    device: scorer.device,
    scored: await scoreEverySpan(scorer, pairs),
  }));

  console.error('Searching the heads, tokens and layers.');
  const scoresOf = (pair: Text): ((span: string) => Scores) => {
    const bySpan = scored.get(pairKey(pair))!;
    return (span) => bySpan.get(span)!;
  };
  const states = rows.map(({ example }) => scoresOf(example)('all').states!);
  const findings = await search(rows, { scoresOf, states });
  const results: SignalResults = { format: SIGNAL_FORMAT, ...setup, questions, ...findings };
  await writeFileAtomic(file, `${JSON.stringify(results)}\n`);
  console.error(`Stored ${file}.`);
}
