import type { Row } from '../dataset/types.js';
import { problemError } from '../problem.js';
import { Store } from '../store/store.js';
import type { StoredRun } from '../store/stored-run.js';
import type { RunContext } from './context.js';
import { evaluateOnce } from './evaluator.js';
import type { RowResult } from './outcome.js';

/** Evaluates one row of a stored run again, past the cache, and replaces its result there. */
export async function rerunRow(
  run: StoredRun,
  position: number,
  context: RunContext,
): Promise<RowResult> {
  const store = new Store(context.workspace);
  const { plan, usage, scoredOnVertex } = await store.stoppedRun(run.manifest.id);
  if (scoredOnVertex) {
    const message = 'Vertex AI scored this run, and a row scored here would not be measured alike.';
    throw problemError('rerun-refused', message);
  }
  const [row] = (await run.rows([position])) as [Row];
  const [before] = await run.results([position]);
  const results = await evaluateOnce([plan], row, position, context, { fresh: true, usage });
  const [result] = results as [RowResult];

  // A passing fault must not cost a verdict that was paid for.
  const lost = result.outcomes.find(
    ({ status }, i) => status === 'unscored' && before && before.outcomes[i]?.status !== 'unscored',
  );
  if (lost?.status === 'unscored') {
    throw problemError('rerun-failed', `The earlier result is kept. ${lost.reason}`);
  }
  await run.amend(result, { usage });
  return result;
}
