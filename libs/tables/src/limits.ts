/** The most that one row of a file may take, in characters. Past it the file is refused. */
export const MAX_ROW_LENGTH = 16_000_000;

/** The most that one group of Parquet rows may take once decompressed, in bytes: a group is read whole. */
export const MAX_ROW_GROUP_BYTES = 1_000_000_000;
