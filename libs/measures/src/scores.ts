import type { MeasureName } from './measures.js';
import type * as table from './table.js';

/** A score, or a list with one for each layer. An undefined score is null, and a warning gives the reason. */
export type Value = number | null | (number | null)[];

type Table = typeof table;
type Shaped<Name extends MeasureName, Score> = Table[Name]['per'] extends 'layer' ? Score[] : Score;

/** Each built-in measure's value, if it was asked for. */
export type Values = { [Name in MeasureName]?: Shaped<Name, ReturnType<Table[Name]['compute']>> };

/** Each one's z-score among the neighbours' values. */
export type NormalizedValues = { [Name in MeasureName as `${Name}_norm`]?: Shaped<Name, number | null> };

/** One pair's scores. */
export interface Scores extends Values {
  /** The number of tokens in the span. */
  tokens: number;
}

/** A measure's value by its name, which may be that of a reader's own statistic. */
export function valueOf(scores: object, name: string): Value | undefined {
  return (scores as Record<string, Value>)[name];
}
