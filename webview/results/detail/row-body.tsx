import { useMemo, useState } from 'preact/hooks';
import type { Field, LaneDetail, Overview, RowDetail } from '../../../src/core/results/types.js';
import { isJudged, type Metric } from '../../../src/core/run/plan.js';
import { Dropdown } from '../../shared/controls.js';
import { OutcomeView } from '../../shared/outcome-view.js';
import { go, place } from '../state.js';
import { FieldView } from './field-view.js';
import { Requests } from './requests.js';
import { wordDiff } from './word-diff.js';

const NO_DIFF = 'none';

/** What the responses can be set against: the reference, the baseline or the first response. */
function yardsticksOf({ reference, lanes }: RowDetail, { runs }: Overview) {
  const first = lanes.length > 1 ? lanes[0]?.response : undefined;
  return [
    { value: 'baseline', label: lanes[0]?.baseline?.label, field: lanes[0]?.baseline },
    { value: 'first', label: runs[0]!.label, field: first },
    { value: 'reference', label: reference?.label, field: reference },
  ].filter(({ field }) => field && !field.missing);
}

function diffsAgainst(yardstick: Field | undefined, lanes: (LaneDetail | null)[]) {
  const diffs = new Map<Field, Parameters<typeof FieldView>[0]['diff']>();
  const responses = lanes.flatMap((lane) => lane?.response ?? []);
  const compared = responses.filter((field) => field !== yardstick && !field.missing);
  for (const response of compared) {
    const [before, after] = (yardstick && wordDiff(yardstick.text, response.text)) ?? [];
    if (after) diffs.set(response, { pieces: after, Change: 'ins' });
    // Against several responses, each would strike out different words.
    if (before && compared.length === 1) diffs.set(yardstick!, { pieces: before, Change: 'del' });
  }
  return diffs;
}

function LaneOutcome(props: { run: number; detail: RowDetail; metrics: Metric[]; name: string }) {
  const { run, detail, metrics, name } = props;
  const index = metrics.findIndex((metric) => metric.name === name);
  const [metric, outcome] = [metrics[index], detail.lanes[run]?.outcomes?.[index]];
  if (!metric || !outcome) return <div class="pending">{name}: no result</div>;
  return (
    <div>
      <OutcomeView metric={metric} outcome={outcome} />
      {isJudged(metric) && (
        <Requests run={run} position={detail.position} sender={{ metric: name }} />
      )}
    </div>
  );
}

export function RowBody({ detail, overview }: { detail: RowDetail; overview: Overview }) {
  const { position, inputs, reference, others, lanes } = detail;
  const { runs } = overview;
  const [chosen, choose] = useState<string>();
  const yardsticks = yardsticksOf(detail, overview);
  const yardstick = place.value.diffHidden
    ? undefined
    : (yardsticks.find(({ value }) => value === chosen) ?? yardsticks[0]);
  const diffs = useMemo(() => diffsAgainst(yardstick?.field, lanes), [yardstick?.field, lanes]);
  const show = (field: Field | undefined) =>
    field && <FieldView field={field} diff={diffs.get(field)} />;
  const plans = runs.map(({ manifest }) => manifest.plan);
  const metricNames = new Set(plans.flatMap(({ metrics }) => metrics.map(({ name }) => name)));
  // Candidates that were run together share one baseline.
  const baselines = lanes.filter(
    (lane, run) => lanes.findIndex((it) => it?.baseline?.text === lane?.baseline?.text) === run,
  );

  return (
    <div class="row-body" style={{ '--lanes': runs.length }}>
      {inputs.map(show)}
      <div class="side-by-side">
        {lanes.map((lane, run) => (
          <div>
            {runs.length > 1 && <h2 class="clip">{runs[run]!.label}</h2>}
            {lane ? show(lane.response) : <p class="pending">This run has no such row.</p>}
            {lane && plans[run]!.candidate?.kind === 'prompt' && (
              <Requests run={run} position={position} sender="candidate" />
            )}
          </div>
        ))}
      </div>
      {baselines.map(
        (lane) =>
          lane?.baseline && (
            <div>
              {show(lane.baseline)}
              {plans[lanes.indexOf(lane)]!.baseline?.kind === 'prompt' && (
                <Requests run={lanes.indexOf(lane)} position={position} sender="baseline" />
              )}
            </div>
          ),
      )}
      {show(reference)}
      {yardsticks.length > 0 && (
        <div class="line diff-choice">
          <Dropdown
            label="Word diff"
            value={yardstick?.value ?? NO_DIFF}
            options={[
              ...yardsticks.map(({ value, label }) => ({ value, label: `Diff against ${label}` })),
              { value: NO_DIFF, label: 'No diff' },
            ]}
            onChange={(value) => (choose(value), go({ diffHidden: value === NO_DIFF }))}
          />
        </div>
      )}
      {[...metricNames].map((name) => (
        <div key={name} class="side-by-side ruled">
          {plans.map(({ metrics }, run) => (
            <LaneOutcome run={run} detail={detail} metrics={metrics} name={name} />
          ))}
        </div>
      ))}
      {others.length > 0 && (
        <details class="ruled">
          <summary class="muted clip">
            Other columns: {others.map(({ label }) => label).join(', ')}
          </summary>
          <div class="stack">{others.map(show)}</div>
        </details>
      )}
    </div>
  );
}
