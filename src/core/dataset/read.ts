import { readFailure } from '../text-file.js';
import { jsonParser } from './json.js';
import { DATASET_EXTENSIONS, datasetExtension } from './kinds.js';
import { RowSink, type ReadOptions } from './row-sink.js';
import { textOf, textRows } from './text-rows.js';
import type { DatasetSource, RowBatch } from './types.js';

async function openReader(source: DatasetSource, sink: RowSink): Promise<AsyncIterable<RowBatch>> {
  switch (datasetExtension(source.path)) {
    case '.jsonl':
    case '.ndjson':
    case '.json':
      return textRows(textOf(source), jsonParser, sink);
    case '.csv':
    case '.tsv':
      return textRows(textOf(source), (await import('./csv.js')).csvParser, sink);
    case '.xlsx':
      return (await import('./workbook.js')).workbookRows(sink);
    case '.parquet':
      return (await import('./parquet.js')).parquetRows(sink);
    default: {
      const message = `A dataset's name must end in one of ${DATASET_EXTENSIONS.join(', ')}.`;
      throw sink.failure('unknown-format', message);
    }
  }
}

/** A dataset's rows, in small batches. Bad input throws a ProblemError, after the rows before it. */
export async function* readRows(
  source: DatasetSource,
  options: ReadOptions = {},
): AsyncGenerator<RowBatch> {
  const { signal } = options;
  const sink = new RowSink(source.path, options);
  try {
    for await (const batch of await openReader(source, sink)) {
      signal?.throwIfAborted();
      if (batch.length > 0) yield batch;
    }
  } catch (error) {
    signal?.throwIfAborted();
    const rowsBefore = sink.take();
    if (rowsBefore.length > 0) yield rowsBefore;
    throw readFailure(source.path, error);
  }
}
