import { JsonDocumentParser } from './json-document.js';
import { JsonLinesParser } from './json-lines.js';
import { datasetExtension } from './kinds.js';
import type { ChooseParser } from './text-rows.js';

const OBJECT_ON_EACH_LINE = /^\{[^\n]*\}[ \t]*\n\s*\{/;
const ARRAY_OR_INDENTED_OBJECT = /^(?:\[|\{[ \t]*\n)/;

/** Arrays get saved as `.jsonl` and lines as `.json`, so the text decides where it can. */
export const jsonParser: ChooseParser = (head, sink) => {
  const start = head.trimStart();
  const namedJson = datasetExtension(sink.path) === '.json';
  const isLines = namedJson
    ? OBJECT_ON_EACH_LINE.test(start)
    : !ARRAY_OR_INDENTED_OBJECT.test(start);
  return isLines ? new JsonLinesParser(sink) : new JsonDocumentParser(sink, namedJson);
};
