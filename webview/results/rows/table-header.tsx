import type { Overview, Series } from '../../../src/core/results/types.js';
import { Icon } from '../../shared/controls.js';
import { ask, query } from '../state.js';
import type { Layout } from './layout.js';

function SortHeading({ run, metric, worstFirst }: Series & { worstFirst: boolean }) {
  const { sort } = query.value;
  const descending = sort?.run === run && sort.metric === metric ? sort.descending : undefined;
  // The worst rows first, then the best, then the dataset's order.
  const next =
    descending === undefined ? worstFirst : descending === worstFirst ? !worstFirst : null;
  const order = descending === undefined ? 'none' : descending ? 'descending' : 'ascending';
  return (
    <div role="columnheader" class="score-cell" aria-sort={order}>
      <button
        title={`Sort by ${metric}`}
        onClick={() => ask({ sort: next === null ? undefined : { run, metric, descending: next } })}
      >
        <span class="two-lines">{metric.split(/(?<=_)/).flatMap((word) => [word, <wbr />])}</span>
        {descending !== undefined && <Icon name={descending ? 'arrow-down' : 'arrow-up'} />}
      </button>
    </div>
  );
}

export function TableHeader({ overview, layout }: { overview: Overview; layout: Layout }) {
  const { runs, columns } = overview;
  const heading = (text: string | undefined, classes = 'text-cell clip') => (
    <div role="columnheader" class={classes} title={text}>
      {text}
    </div>
  );
  const scores = (run: number) =>
    runs[run]!.manifest.plan.metrics.map(({ name, best }) => (
      <SortHeading run={run} metric={name} worstFirst={best !== 'high'} />
    ));
  return (
    <div role="row" class="row heading" aria-rowindex={1}>
      <div role="columnheader" class="number" aria-label="Row">
        #
      </div>
      {layout.lanes ? (
        <>
          {heading(columns[0], 'screen-reader')}
          {runs.map(({ label }, run) => (
            <div role="none" class="lane">
              {heading(label)}
              {scores(run)}
            </div>
          ))}
        </>
      ) : (
        <>
          {layout.texts.map((it) =>
            heading(it === 'response' ? runs[0]!.responseLabel : columns[it]),
          )}
          {scores(0)}
          {layout.notes && heading('Explanation', 'screen-reader')}
        </>
      )}
    </div>
  );
}
