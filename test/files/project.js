import assert from 'node:assert/strict';
import { join, relative } from 'node:path';
import { DatasetScans } from '../../src/core/dataset/scans.js';
import { checkEvaluation } from '../../src/core/files/check.js';
import { loadEvaluation } from '../../src/core/files/load.js';
import { Source } from '../../src/core/files/source.js';
import { applyEdits } from '../../src/core/files/write.js';
import { jsonl, scratchFolder } from '../support/scratch.js';

export const ROW = { prompt: 'Hi', response: 'Hello', reference: 'Hello there' };

export const withKeys = (keys, template = '{prompt} {response}') =>
  `---\n${keys}\n---\n${template}\n`;

/** Checks the first of the files, with `rows.jsonl` as the selected dataset. */
export async function check(files, options = {}) {
  const { rows = [ROW], request, workspace, forRun, adjust = (profile) => profile } = options;
  const root = scratchFolder({ 'rows.jsonl': jsonl(rows), ...files });
  options.prepare?.(root);
  const [name] = Object.keys(files);
  const paths = request?.metrics?.map((metric) =>
    metric.includes('.') ? join(root, metric) : metric,
  );
  const dataset = request?.dataset && join(root, request.dataset);
  const evaluation = await loadEvaluation(
    { file: join(root, name), ...request, metrics: paths, dataset },
    { root, trusted: true, settings: {}, selectedDataset: join(root, 'rows.jsonl'), ...workspace },
  );
  const profile =
    evaluation.dataset && adjust(await new DatasetScans().complete({ path: evaluation.dataset }));
  const { plans, problems } = checkEvaluation(evaluation, profile, { forRun });
  const source = new Source(name, files[name]);
  const under = ({ range }) =>
    range ? source.text.slice(source.offset(range.start), source.offset(range.end)) : '';
  return {
    root,
    plans,
    problems,
    metric: plans[0]?.metrics[0],
    dataset: evaluation.dataset && relative(root, evaluation.dataset).replaceAll('\\', '/'),
    /** Each problem as its code and the text that it marks. */
    marks: problems.map((problem) => `${problem.code} ${under(problem)}`.trim()),
    fixed(title) {
      const fixes = problems.flatMap((problem) => problem.fixes ?? []);
      const fix = fixes.find((each) => each.title === title);
      assert.ok(fix, `The fixes are: ${fixes.map((each) => each.title).join('; ')}`);
      return applyEdits(files[name], fix.edits);
    },
  };
}

export const checkMetric = (text, options) => check({ 'm.metric.md': text }, options);
