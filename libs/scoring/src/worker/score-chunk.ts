import type { Sequence } from '@hallumetry/internals/engine';
import { type Internals, measures, type Span, type Value } from '@hallumetry/measures';
import { layerReader, type LayerResults } from '../measuring/layer-reader.js';
import { spansOf } from '../measuring/spans.js';
import { undefinedWarning, type Undefined } from '../measuring/undefined-warning.js';
import type { Scores } from '../types.js';
import type { TaskContext } from './context.js';
import { type Kept, keepLayer } from './kept.js';
import { forwardPass, treeOf } from './pass.js';

export interface ChunkToScore {
  sequences: Sequence[];
  spans: readonly Span[];
  /** Asks for the hidden state of the token that this many follow. */
  statesBeforeLast?: number;
  /** Asks for all the internals too, for statistics that cannot cross to a worker. */
  keep?: boolean;
}

/** Each sequence's scores over each span, from one forward pass. `kept` has the spans one after another. */
export async function scoreChunk(
  { sequences, spans, statesBeforeLast, keep }: ChunkToScore,
  context: TaskContext,
): Promise<{ scores: Scores[][]; kept?: Kept }> {
  const { model, settings, checkStop } = context;
  const { layers, statistics } = settings;
  const reads = new Set(statistics.flatMap((name) => measures[name].reads));
  const tree = treeOf(sequences, context);
  const all = spans.flatMap((span) => spansOf(sequences, tree, span));
  const read = layerReader(all, model, reads.has('eigenvalues'));

  const values = all.map(() => Object.fromEntries(statistics.map((name): [string, Value] => [name, []])));
  const undefinedAt = all.map((): Undefined[] => []);
  const states = sequences.map((): Float32Array[] => []);
  const keptLayers: Kept['layers'] = new Map();

  function onLayer(results: LayerResults): void {
    const places = [...layers.keys()].filter((place) => layers[place] === results.layer);
    all.forEach((span, i) => {
      checkStop();
      const internals = read(results, span);
      for (const name of statistics.filter((name) => measures[name].per === 'layer')) {
        const score = measures[name].compute(internals as Internals);
        for (const place of places) (values[i][name] as Value[])[place] = score;
        if (score !== null) continue;
        undefinedAt[i].push({ name, layer: results.layer, reason: measures[name].whyUndefined?.(internals) });
      }
    });
    for (const [i, path] of statesBeforeLast === undefined ? [] : tree.paths.entries()) {
      for (const place of places) states[i][place] = results.stateOf(path.at(-1 - statesBeforeLast!)!).slice();
    }
    if (keep) keptLayers.set(results.layer, keepLayer(results, all));
  }

  const logProb = await forwardPass(
    tree,
    {
      onLayer,
      attention: keep || reads.has('attention') ? all : undefined,
      logProb: keep || reads.has('logProb') ? spansOf(sequences, tree, 'response') : undefined,
    },
    context,
  );

  const scores = sequences.map((_, sequence) =>
    spans.map((span, at): Scores => {
      const i = at * sequences.length + sequence;
      for (const name of statistics.filter((name) => measures[name].per === 'pair')) {
        values[i][name] = measures[name].compute({ logProb: logProb[sequence] } as Internals);
        if (values[i][name] === null) undefinedAt[i].push({ name });
      }
      return {
        tokens: all[i].nodes.length,
        ...values[i],
        ...(statesBeforeLast !== undefined && { states: states[sequence] }),
        ...(undefinedAt[i].length > 0 && { warning: undefinedWarning(undefinedAt[i], layers, span) }),
      };
    }),
  );
  return { scores, ...(keep && { kept: { spans: all, logProb, layers: keptLayers } }) };
}
