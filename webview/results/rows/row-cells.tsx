import { formatCount, outcomeLabel } from '../../../src/core/report/format.js';
import type { Lane, Overview, RunOverview, TableRow } from '../../../src/core/results/types.js';
import { reasonFor } from '../../../src/core/run/outcome.js';
import { Icon } from '../../shared/controls.js';
import { Score, scoreNotes } from '../../shared/score.js';
import { query } from '../state.js';
import type { Layout } from './layout.js';

function Found({ text = '' }: { text?: string }) {
  const { search } = query.value;
  const at = search ? text.toLowerCase().indexOf(search.toLowerCase()) : -1;
  if (!search || at < 0) return <>{text}</>;
  const end = at + search.length;
  return (
    <>
      {text.slice(0, at)}
      <mark>{text.slice(at, end)}</mark>
      {text.slice(end)}
    </>
  );
}

function TextCell({ text, kind = 'two-lines' }: { text: string | undefined; kind?: string }) {
  return (
    <div role="gridcell" class={`text-cell ${kind}`} dir="auto">
      <Found text={text} />
    </div>
  );
}

function ScoreCells({ run: { manifest }, lane }: { run: RunOverview; lane: Lane }) {
  return manifest.plan.metrics.map((metric, index) => {
    const outcome = lane.outcomes?.[index];
    if (!outcome) {
      return (
        <div role="gridcell" class="score-cell pending">
          {manifest.status === 'running' ? 'waiting' : 'not run'}
        </div>
      );
    }
    const verdict = [outcomeLabel(metric, outcome), ...scoreNotes(metric, outcome)].join(', ');
    const label = `${metric.name}: ${verdict}`;
    const why = reasonFor(outcome);
    return (
      <div
        role="gridcell"
        class="score-cell"
        aria-label={label}
        title={why ? `${label}\n${why}` : label}
      >
        <Score metric={metric} outcome={outcome} />
      </div>
    );
  });
}

function Note({ run, lane: { note }, role }: { run: RunOverview; lane: Lane; role?: 'gridcell' }) {
  return (
    <div role={role} class="note clip">
      {note && (
        <>
          <Icon name={note.error ? 'warning' : 'comment'} />
          {run.manifest.plan.metrics.length > 1 && <b>{note.metric} </b>}
          <bdi>
            <Found text={note.text} />
          </bdi>
        </>
      )}
    </div>
  );
}

function LaneCells({ run, lane }: { run: RunOverview; lane: Lane | null | undefined }) {
  return (
    <div role="none" class="lane">
      {lane ? (
        <>
          <TextCell text={lane.response} />
          <ScoreCells run={run} lane={lane} />
          <Note run={run} lane={lane} />
        </>
      ) : (
        <TextCell kind="pending" text="This run has no such row." />
      )}
    </div>
  );
}

export function RowCells(props: { overview: Overview; layout: Layout; row: TableRow }) {
  const { overview, layout, row } = props;
  const [run] = overview.runs as [RunOverview];
  const [lane] = row.lanes as [Lane];
  return (
    <>
      <div role="rowheader" class="number">
        {formatCount(row.number)}
      </div>
      {layout.lanes ? (
        <>
          <TextCell kind="about clip" text={row.texts[0]} />
          {overview.runs.map((each, index) => (
            <LaneCells run={each} lane={row.lanes[index]} />
          ))}
        </>
      ) : (
        <>
          {layout.texts.map((it) => (
            <TextCell text={it === 'response' ? lane.response : row.texts[it]} />
          ))}
          <ScoreCells run={run} lane={lane} />
          {layout.notes && <Note role="gridcell" run={run} lane={lane} />}
        </>
      )}
    </>
  );
}
