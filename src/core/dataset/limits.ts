/** Characters in one row, and so in one cell. */
export const MAX_ROW_LENGTH = 32_000_000;

/** Lists and objects inside one another. */
export const MAX_DEPTH = 200;

/** A workbook is unpacked whole, in memory. */
export const MAX_WORKBOOK_BYTES = 50_000_000;

export const ROW_TOO_LONG = `This row is over the limit of ${MAX_ROW_LENGTH / 1e6} million characters.`;

/** Rows in a batch that no chunk of text bounds. */
export const BATCH_ROWS = 256;
