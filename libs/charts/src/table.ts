/** What this library needs of a Danfo.js data frame. */
export interface Frame {
  columns: string[];
  values: unknown[];
}

/** Rows, or a data frame with their fields as its columns. */
export type Table<Row = object> = readonly Row[] | Frame;

export function isFrame(value: unknown): value is Frame {
  const { columns, values } = (value ?? {}) as Partial<Frame>;
  return Array.isArray(columns) && Array.isArray(values);
}

export function rowsOf<Row>(table: Table<Row>): readonly Row[] {
  if (Array.isArray(table)) return table;
  if (!isFrame(table)) throw new TypeError('A table is a list of rows or a data frame.');
  // A series has one column, and a value for each row in place of a list.
  const cellsOf = (row: unknown): unknown[] => (Array.isArray(row) ? row : [row]);
  return table.values.map(
    (row) => Object.fromEntries(table.columns.map((name, at) => [name, cellsOf(row)[at]])) as Row,
  );
}
