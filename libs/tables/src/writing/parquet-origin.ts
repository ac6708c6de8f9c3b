import { asyncBufferFromFile, parquetMetadataAsync, parquetSchema, type SchemaElement } from 'hyparquet';
import type { ColumnType } from './parquet-types.js';

const DIGITS = { MILLIS: 3, MICROS: 6, NANOS: 9 };

/** The columns of a Parquet file whose types their values alone do not give: times, decimals and narrow numbers. */
export async function originalTypes(file: string): Promise<Map<string, ColumnType>> {
  const { children } = parquetSchema(await parquetMetadataAsync(await asyncBufferFromFile(file)));
  return new Map(
    children.flatMap(({ element }) => {
      const restore = element.repetition_type === 'REPEATED' ? undefined : restorer(element);
      const optional = { ...element, repetition_type: 'OPTIONAL' };
      return restore ? [[element.name, { kind: 'original', element: optional, restore } as ColumnType]] : [];
    }),
  );
}

/** How to turn a value's text back into what the column stored. */
function restorer({
  type,
  converted_type: converted,
  logical_type: logical,
}: SchemaElement): ((text: string) => unknown) | undefined {
  const unit = logical?.type === 'TIMESTAMP' ? logical.unit : converted?.split('TIMESTAMP_')[1];
  if (unit) return (text) => ticksOf(text, DIGITS[unit as keyof typeof DIGITS]);
  if (converted === 'DATE') return (text) => new Date(text);
  if (converted === 'DECIMAL' || type === 'INT32' || type === 'FLOAT' || type === 'DOUBLE') return Number;
  return type === 'INT64' ? BigInt : undefined;
}

function ticksOf(isoTime: string, digits: number): bigint {
  const [seconds, fraction = '0'] = isoTime.slice(0, -1).split('.');
  return BigInt(Date.parse(`${seconds}Z`) / 1000) * 10n ** BigInt(digits) + BigInt(fraction);
}
