export const DATASET_EXTENSIONS = [
  '.jsonl',
  '.ndjson',
  '.json',
  '.csv',
  '.tsv',
  '.xlsx',
  '.parquet',
] as const;

export type DatasetExtension = (typeof DATASET_EXTENSIONS)[number];

export function datasetExtension(path: string): DatasetExtension | undefined {
  const name = path.toLowerCase();
  return DATASET_EXTENSIONS.find((extension) => name.endsWith(extension));
}

export const isDatasetPath = (path: string): boolean => datasetExtension(path) !== undefined;

/** A binary dataset has no editor text, and a row's `line` is its row number. */
export const isBinaryDataset = (path: string): boolean => /\.(xlsx|parquet)$/i.test(path);
