import type { Example } from '@hallumetry/dataset';
import { parquetReadObjects } from 'hyparquet';
import { type ColumnSource, parquetWriteBuffer, type SchemaElement } from 'hyparquet-writer';
import type { ScoredPair } from './run.js';

/** A list of float32, one for each layer. The model runs in float32, so more digits would store only its noise. */
function layerList(name: string): SchemaElement[] {
  return [
    { name, repetition_type: 'REQUIRED', converted_type: 'LIST', num_children: 1 },
    { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
    { name: 'element', repetition_type: 'OPTIONAL', type: 'FLOAT' },
  ];
}

const text = (name: string): SchemaElement[] => [
  { name, repetition_type: 'REQUIRED', type: 'BYTE_ARRAY', converted_type: 'UTF8' },
];
const whole = (name: string): SchemaElement[] => [{ name, repetition_type: 'OPTIONAL', type: 'INT32' }];
const double = (name: string): SchemaElement[] => [{ name, repetition_type: 'REQUIRED', type: 'DOUBLE' }];

type Columns<Row> = Record<keyof Row & string, (name: string) => SchemaElement[]>;

export const EXAMPLE_COLUMNS: Columns<Example> = {
  domain: text,
  question: text,
  type: text,
  level: whole,
  prompt: text,
  response: text,
  answer: whole,
  truth: whole,
};

export const SCORE_COLUMNS: Columns<ScoredPair> = {
  prompt: text,
  response: text,
  tokens: whole,
  hs: layerList,
  me: layerList,
  as: layerList,
  nll: double,
};

export function encodeTable<Row>(rows: readonly Row[], columns: Columns<Row>): Buffer {
  const names = Object.keys(columns) as (keyof Row & string)[];
  const schema = [{ name: 'root', num_children: names.length }, ...names.flatMap((name) => columns[name](name))];
  const columnData = names.map((name): ColumnSource => ({ name, data: rows.map((row) => row[name]) }));
  return Buffer.from(parquetWriteBuffer({ schema, columnData, rowGroupSize: rows.length, statistics: false }));
}

export async function decodeTable<Row>(bytes: Buffer): Promise<Row[]> {
  return (await parquetReadObjects({ file: new Uint8Array(bytes).buffer })) as Row[];
}
