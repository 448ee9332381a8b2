import { dirname, isAbsolute, join } from 'node:path';
import { definitionName } from '../core/files/kinds.js';
import type { EvaluationRequest } from '../core/files/request.js';
import { definitionText } from '../core/files/write.js';
import { referenceFrom } from '../core/paths.js';

/**
 * The eval file, at `path`, that runs a dataset as the request does. An eval file names no model,
 * so one that generates the responses gets a candidate file beside it.
 */
export function evalFileFor(
  { file, metrics = [], mapping, model }: EvaluationRequest,
  path: string,
) {
  const from = (target: string) => referenceFrom(dirname(path), target);
  const candidate = model && {
    path: join(dirname(path), `${definitionName(path)}.candidate.md`),
    text: definitionText('candidate', { model }, '{prompt}'),
  };
  const text = definitionText('eval', {
    dataset: from(file),
    column_mapping: mapping,
    candidates: candidate ? [from(candidate.path)] : undefined,
    metrics: metrics.map((metric) => (isAbsolute(metric) ? from(metric) : metric)),
  });
  return { text, candidate: candidate || undefined };
}
