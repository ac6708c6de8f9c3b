import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { DEFAULT_QUESTIONS, type Example, examples, SEED } from '@hallumetry/dataset';
import {
  DEFAULT_RENDERING,
  describeRendering,
  FORMAT_1_RENDERING,
  renderingOf,
  type TemplateOptions,
} from '@hallumetry/formats';
import { STANDARD_OFFSETS } from '@hallumetry/normalization';
import { createRun, type Manifest, type Run, RUN_FORMAT, runName, STORED_RADIUS, studyPairs } from '@hallumetry/study';
import {
  checkWritable,
  type DestinationOptions,
  existingRun,
  REPLACE_HINT,
  runFolder,
  storeRun,
} from './destination.js';
import {
  describeMachine,
  describeModel,
  differingParts,
  importScoring,
  scorePairs,
  withScorer,
} from './model-scoring.js';
import { type Shard, shardExamples, shardFolder } from './shards.js';

export interface ReproduceOptions extends DestinationOptions, TemplateOptions {
  model?: string;
  /** For each domain. */
  questions?: number;
  device?: string;
  cache?: boolean;
  shard?: Shard;
}

interface Plan {
  model: string;
  name: string;
  folder: string;
  chosen: Example[];
  protocol: Manifest['protocol'];
  /** This very run, if the folder holds it already. */
  stored?: Run;
}

/** Throws for whatever would stop the run from being stored, before anything is scored. */
async function plan(options: ReproduceOptions): Promise<Plan> {
  const { questions = DEFAULT_QUESTIONS, shard, force } = options;
  const model = options.model ?? (await importScoring()).DEFAULT_MODEL;
  const name = runName(existsSync(model) ? resolve(model) : model.split('@')[0]);
  const folder = shard ? shardFolder(runFolder(name, options), shard) : runFolder(name, options);
  const chosen = shard ? shardExamples(examples(questions), shard) : examples(questions);
  const protocol: Manifest['protocol'] = {
    questions,
    seed: SEED,
    span: 'all',
    rendering: renderingOf(options),
    offsets: [...STANDARD_OFFSETS],
    radius: STORED_RADIUS,
  };

  const stored = force ? undefined : await existingRun(folder);
  if (stored) {
    const { manifest } = stored;
    // A run of format 1 was that format's default, so it answers a request for the default.
    const renderings = [manifest.protocol.rendering, protocol.rendering];
    if (isDeepStrictEqual(renderings, [FORMAT_1_RENDERING, DEFAULT_RENDERING])) protocol.rendering = FORMAT_1_RENDERING;
    const sameStudy = isDeepStrictEqual([manifest.name, manifest.protocol, stored.examples], [name, protocol, chosen]);
    if (!sameStudy || !(await isModel(manifest.model, model))) {
      const held = `${manifest.model.id}, --questions ${manifest.protocol.questions}, ${describeRendering(manifest.protocol.rendering)}`;
      throw new Error(
        `${folder} holds a run of another checkpoint, template or other questions (${held}). ${REPLACE_HINT}`,
      );
    }
  } else {
    await checkWritable(folder);
  }
  return { model, name, folder, chosen, protocol, stored };
}

/** Checks the options and fetches the model, so that `reproduce` can then run with no network. */
export async function download(options: ReproduceOptions): Promise<void> {
  const { id } = await inspect((await plan(options)).model);
  console.error(`${id} is ready.`);
}

/** Scores the study from weights and stores the run. A folder that holds this very run already keeps it. */
export async function reproduce(options: ReproduceOptions): Promise<Run> {
  const { device, cache, shard } = options;
  const { model, name, folder, chosen, protocol, stored } = await plan(options);
  if (stored) {
    console.error(`${folder} holds this run already, so nothing is scored. Pass --force to replace it.`);
    return stored;
  }

  return withScorer({ model, device, cache, rendering: protocol.rendering }, async (scorer) => {
    const pairs = studyPairs(chosen);
    const summary = await describeModel(scorer);
    console.error(`Scoring ${pairs.length.toLocaleString('en-US')} pairs with ${summary.id} on ${scorer.device}.`);
    const { rows, time } = await scorePairs(scorer, pairs);
    const manifest: Manifest = {
      format: RUN_FORMAT,
      name,
      model: summary,
      protocol,
      shard,
      ...describeMachine(scorer),
      time,
      pairs: rows.length,
    };
    const run = createRun(manifest, chosen, rows);
    await storeRun(run, folder);
    console.error(`Stored the run in ${folder}.`);
    return run;
  });
}

/** A hub model is known by its id, which saves downloading it; any other only by its contents. */
async function isModel(stored: Manifest['model'], model: string): Promise<boolean> {
  if (stored.revision !== null && [stored.id, `${stored.id}@${stored.revision}`].includes(model)) return true;
  return differingParts(stored, await inspect(model)).length === 0;
}

function inspect(model: string): Promise<Manifest['model']> {
  return withScorer({ model, device: 'cpu', cache: false }, describeModel);
}
