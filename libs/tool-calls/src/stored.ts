import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'csv-parse/sync';
import { sort } from 'd3-array';
import { type ProbeResults, RESULTS_FORMAT, resultsSchema } from './results.js';

const REMEDY = 'Restore it, or make it again with hallumetry probe --out.';

export interface StoredResults extends ProbeResults {
  /** Its file's, such as `smollm2-1.7b`. */
  name: string;
}

/** A row of the table that opens the talk on the paper. */
export interface PaperProbe {
  model: string;
  billions: number;
  auroc: number;
  layer: number;
}

const inData = (path: string): string => fileURLToPath(new URL(`../../../data/${path}`, import.meta.url));

/** Every model's results in a folder, the smallest model first. */
export function loadProbeResults(folder = inData('tool-calls')): StoredResults[] {
  const files = readdirSync(folder).filter((file) => file.endsWith('.json'));
  if (files.length === 0) throw new Error(`${folder} holds no results. Make some with hallumetry probe --out.`);
  const results = files.map((file) => ({ name: basename(file, '.json'), ...readResults(join(folder, file)) }));
  return sort(
    results,
    ({ model }) => model.parameters,
    ({ name }) => name,
  );
}

function readResults(file: string): ProbeResults {
  const text = new TextDecoder().decode(readFileSync(file));
  let json;
  try {
    json = JSON.parse(text);
  } catch {
    throw new Error(`${file} is not JSON. ${REMEDY}`);
  }
  if (json?.format > RESULTS_FORMAT) {
    throw new Error(
      `${file} has format ${json.format}, and this version reads up to ${RESULTS_FORMAT}. Update hallumetry.`,
    );
  }
  const { data, error } = resultsSchema.safeParse(json);
  if (data) return data;
  throw new Error(
    `${file} does not hold a probe's results: "${error.issues[0].path.join('.')}" is missing or wrong. ${REMEDY}`,
  );
}

export function paperProbes(): PaperProbe[] {
  return parse<PaperProbe>(readFileSync(inData('paper/tool-call-probes.csv')), { columns: true, cast: true });
}
