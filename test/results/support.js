import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { directTransport } from '../../src/core/models/direct-transport.js';
import { ResultsView } from '../../src/core/results/results-view.js';
import { RunSet } from '../../src/core/results/run-set.js';
import { executeRun } from '../../src/core/run/execute.js';
import { prepareRun } from '../../src/core/run/prepare.js';
import { Store } from '../../src/core/store/store.js';
import { choice, metricFile, useProjects, verdict } from '../cli/project.js';
import { jsonl } from '../support/scratch.js';

export const PAIRWISE =
  '---\ndataset: rows.jsonl\njudge: local/judge\nsampling_count: 2\n---\nA: {baseline_model_response}\nB: {response}\n';

/** Gives a response the grade that it names, and prefers the one that says "good". */
function reply({ prompt }) {
  const pair = /^A: (.*)\nB: (.*)$/m.exec(prompt);
  if (pair) return choice(pair[1] === pair[2] ? 'SAME' : pair[1] === 'good' ? 'A' : 'B');
  const grade = /grade (-?\d)/.exec(prompt)?.[1];
  return grade ? verdict(Number(grade), `It earns ${grade}.`) : 'I cannot tell.';
}

/** A row for each grade; null is one that the judge cannot score. */
export const graded = (grades) =>
  grades.map((grade, i) => ({ prompt: `question ${i}`, response: `grade ${grade ?? '?'}` }));

/** Gives a suite projects in which runs are made in this process and then viewed. */
export function useRuns() {
  const project = useProjects();
  return async (files, standIn) => {
    const { folder, env } = await project(files, { reply, ...standIn });
    const workspace = { root: folder, trusted: true, settings: {} };
    const transport = directTransport(env);
    const context = { workspace, transport, signal: new AbortController().signal };
    const store = new Store(workspace);
    const write = (name, text) => writeFileSync(join(folder, name), text);
    const view = async (...ids) => new ResultsView(await RunSet.open(store, ids.flat()));

    /** Runs `metric` (a metric file's text) or the request's own file, and gives the runs' ids. */
    async function run(rows, { metric = metricFile(), file, onEvent, signal, ...request } = {}) {
      write('rows.jsonl', jsonl(rows));
      write('m.metric.md', metric);
      const path = join(folder, file ?? (request.metrics ? 'rows.jsonl' : 'm.metric.md'));
      const prepared = await prepareRun(
        { file: path, ...request },
        { ...context, ...(signal && { signal }) },
      );
      return (await executeRun(prepared, onEvent ?? (() => {}))).map(({ id }) => id);
    }
    return { folder, context, store, write, run, view };
  };
}
