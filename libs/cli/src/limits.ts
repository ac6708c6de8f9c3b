/** The most that one row of a file may take, in characters. Past it the file is refused. */
export const MAX_ROW_LENGTH = 16_000_000;

/** The most neighbours that a response may have. */
export const MAX_PERTURBATIONS = 100;

/** The most that one group of Parquet rows may take once decompressed, in bytes: a group is read whole. */
export const MAX_ROW_GROUP_BYTES = 1_000_000_000;

/** The most labelled rows that a detector is calibrated on: their scores are all held in memory. */
export const MAX_CALIBRATION_ROWS = 100_000;
