import type { Sequence } from '@hallumetry/internals/engine';
import { type Internals, measures } from '@hallumetry/measures';
import { layerReader, type LayerResults } from '../measuring/layer-reader.js';
import { pairInternals } from '../measuring/pair-internals.js';
import { spansOf } from '../measuring/spans.js';
import type { Settings } from '../settings.js';
import type { TermsByMeasure } from '../types.js';
import type { TaskContext } from './context.js';
import { forwardPass, treeOf } from './pass.js';

/** Each token's term in every measure of the settings that is a sum over tokens. */
export async function tokenShares(
  { sequence, settings }: { sequence: Sequence; settings: Settings },
  context: TaskContext,
): Promise<TermsByMeasure> {
  const { model } = context;
  const names = settings.statistics.filter((name) => measures[name].terms);
  const reads = new Set(names.flatMap((name) => measures[name].reads));
  const tree = treeOf([sequence], context);
  const spans = spansOf([sequence], tree, settings.span);
  const read = layerReader(spans, model, true);

  function termsOf(name: (typeof names)[number], internals: Internals): number[] | null {
    const terms = measures[name].compute(internals) === null ? null : measures[name].terms!(internals);
    const first = measures[name].per === 'pair' ? sequence.responseStart : spans[0].start;
    return terms && Array.from(sequence.ids, (_, token) => terms[token - first] ?? 0);
  }

  const byLayer = new Map<string, number[] | null>();
  function onLayer(results: LayerResults): void {
    const internals = read(results, spans[0]) as Internals;
    for (const name of names.filter((name) => measures[name].per === 'layer')) {
      byLayer.set(`${name} ${results.layer}`, termsOf(name, internals));
    }
  }
  const predictions = await forwardPass(
    tree,
    {
      layers: settings.layers,
      hidden: true,
      onLayer,
      attention: reads.has('attention') ? spans : undefined,
      promptShare: reads.has('promptShare') ? spans : undefined,
      logProb: reads.has('logProb') ? spansOf([sequence], tree, 'response') : undefined,
    },
    context,
  );

  const terms = names.map((name) => [
    name,
    measures[name].per === 'pair'
      ? termsOf(name, pairInternals(predictions, 0, spans[0]) as Internals)
      : settings.layers.map((layer) => byLayer.get(`${name} ${layer}`)),
  ]);
  return Object.fromEntries(terms);
}
