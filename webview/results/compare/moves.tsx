import { formatCount } from '../../../src/core/report/format.js';
import type { Sides } from '../../../src/core/results/paired-scores.js';
import type { Overview, TableRow } from '../../../src/core/results/types.js';
import { Dropdown } from '../../shared/controls.js';
import { useAnswer } from '../../shared/hooks.js';
import { Notice } from '../../shared/notice.js';
import { Score } from '../../shared/score.js';
import { go, host, revision } from '../state.js';

const ROWS_EACH_WAY = 6;

interface Props {
  overview: Overview;
  sides: Sides;
  metric: string;
}

function Move({ overview, sides, metric, row }: Props & { row: TableRow }) {
  const scoreIn = (run: number) => {
    const { metrics } = overview.runs[run]!.manifest.plan;
    const index = metrics.findIndex(({ name }) => name === metric);
    return <Score metric={metrics[index]!} outcome={row.lanes[run]!.outcomes![index]!} />;
  };
  return (
    <button class="line move" onClick={() => go({ opened: row.position })}>
      <span class="number">{formatCount(row.number)}</span>
      <span class="clip grow">{row.texts[0] ?? row.lanes[sides[1]]?.response}</span>
      {scoreIn(sides[0])}
      <span class="muted" aria-label="to">
        →
      </span>
      {scoreIn(sides[1])}
    </button>
  );
}

export function Moves({ names, ...props }: Props & { names: string[] }) {
  const { sides, metric } = props;
  const ask = async () => ({ props, rows: await host.movedRows(sides, metric, ROWS_EACH_WAY) });
  const { value, error } = useAnswer(ask, [...sides, metric, revision.value]);
  return (
    <section class="stack" aria-label="Rows that moved most">
      <div class="line section-title">
        <h2 class="grow">Rows that moved most</h2>
        {names.length > 1 && (
          <Dropdown
            label="Metric"
            value={metric}
            options={names.map((name) => ({ value: name, label: name }))}
            onChange={(movedMetric) => go({ movedMetric })}
          />
        )}
      </div>
      {error && <Notice kind="error">{error}</Notice>}
      {(['worse', 'better'] as const).map(
        (way) =>
          !!value?.rows[way].length && (
            <div role="group" aria-label={way}>
              <h3 class="muted small">{way}</h3>
              {value.rows[way].map((row) => (
                <Move key={row.position} {...value.props} row={row} />
              ))}
            </div>
          ),
      )}
    </section>
  );
}
