import { useState } from 'preact/hooks';
import type { CalibrationSummary, Meeting } from '../../src/core/calibration/types.js';
import {
  ENOUGH_LABELS,
  findings,
  leftOutLine,
  tooFewLabels,
} from '../../src/core/calibration/wording.js';
import { formatProblem } from '../../src/core/problem.js';
import { counted } from '../../src/core/report/format.js';
import type { Overview } from '../../src/core/results/types.js';
import { isJudged, type JudgeMetric } from '../../src/core/run/plan.js';
import { fileName } from '../../src/core/short-text.js';
import { host, place, revision } from '../results/state.js';
import { Button, Dropdown, Icon } from '../shared/controls.js';
import { useAnswer } from '../shared/hooks.js';
import { Notice } from '../shared/notice.js';
import './calibration.css';
import { Figures, Matrix } from './figures.js';
import { JudgeComparison } from './judge-comparison.js';
import { Labelling, progressText } from './labelling.js';
import { RowList } from './row-list.js';
import { edition, goWithin, reload } from './state.js';

interface Props {
  metric: JudgeMetric;
  summary: CalibrationSummary;
}

export const judgeMetricsOf = ({ runs }: Overview): JudgeMetric[] =>
  runs[0]!.manifest.plan.metrics.filter(isJudged);

function ColumnChoice({ metric, summary: { column, columns, hasDefaultColumn } }: Props) {
  if (columns.length === 0) return null;
  const options = columns.map((name) => ({ value: `:${name}`, label: `Labels from ${name}` }));
  const choose = (value: string) =>
    void host.chooseLabelColumn(metric.name, value === 'none' ? null : value.slice(1)).then(reload);
  return (
    <Dropdown
      label="Labels from"
      value={column === undefined ? 'none' : `:${column}`}
      options={
        hasDefaultColumn ? options : [{ value: 'none', label: 'No column of labels' }, ...options]
      }
      onChange={choose}
    />
  );
}

function Notes({ summary }: Props) {
  const { calibration, problems, problemCount, hasNewExamples } = summary;
  const tooFew = calibration.n > 0 && tooFewLabels(calibration);
  const [finding, leftOut] = [findings(calibration).join(' '), leftOutLine(calibration.leftOut)];
  return (
    <>
      {problems.length > 0 && (
        <Notice kind="warning">
          {problems.map((problem) => (
            <p class="text">{formatProblem({ ...problem, severity: 'error' }, fileName)}</p>
          ))}
          {problemCount > problems.length && (
            <p>And {counted(problemCount - problems.length, 'more warning')}.</p>
          )}
        </Notice>
      )}
      {hasNewExamples && (
        <Notice kind="info">
          The metric has examples that this run did not.{' '}
          <button class="link" onClick={() => void host.runAgain()}>
            Run again
          </button>{' '}
          to see what they change.
        </Notice>
      )}
      {tooFew && <Notice kind="info">{tooFew}</Notice>}
      {finding && <p>{finding}</p>}
      {leftOut && <p class="muted">{leftOut}</p>}
    </>
  );
}

function Findings({ metric, summary }: Props) {
  const [cell, setCell] = useState<Meeting>();
  const { calibration, columns } = summary;
  return (
    <div class="scrolling stack findings">
      <Notes metric={metric} summary={summary} />
      {calibration.n === 0 ? (
        <div class="empty stack">
          <Icon name="law" />
          <h2>Does this judge agree with you?</h2>
          <p>
            Label about {ENOUGH_LABELS} rows, one key press each, without seeing its verdicts
            {columns.length > 0 && ', or choose a column that already has labels'}.
          </p>
        </div>
      ) : (
        <>
          <Figures calibration={calibration} />
          <JudgeComparison metric={metric.name} summary={summary} />
          <Matrix metric={metric} calibration={calibration} cell={cell} onSelect={setCell} />
          <RowList
            metric={metric}
            summary={summary}
            cell={cell}
            onClear={() => setCell(undefined)}
          />
        </>
      )}
    </div>
  );
}

function Agreement({ metric, overview }: { metric: JudgeMetric; overview: Overview }) {
  const metrics = judgeMetricsOf(overview);
  // A run in progress changes many times a second, and each change would mean reading it all.
  const running = overview.runs.some(({ manifest }) => manifest.status === 'running');
  const { value: summary, error } = useAnswer(
    () => host.calibration(metric.name),
    [running || revision.value, edition.value],
  );
  return (
    <>
      <div class="calibration-bar line">
        {metrics.length > 1 ? (
          <Dropdown
            label="Metric"
            value={metric.name}
            options={metrics.map(({ name }) => ({ value: name, label: name }))}
            onChange={(name) => goWithin({ metric: name })}
          />
        ) : (
          <strong class="clip">{metric.name}</strong>
        )}
        <span class="muted grow clip">{summary && progressText(summary.progress)}</span>
        {summary && <ColumnChoice metric={metric} summary={summary} />}
        <Button icon="tag" onClick={() => goWithin({ labelling: true })}>
          Label rows
        </Button>
      </div>
      {summary ? (
        <Findings metric={metric} summary={summary} />
      ) : (
        <div class="scrolling">
          {error ? <Notice kind="error">{error}</Notice> : <p class="empty">Reading labels…</p>}
        </div>
      )}
    </>
  );
}

export function CalibrateTab({ overview }: { overview: Overview }) {
  const { metric: name, labelling } = place.value.calibration ?? {};
  const metrics = judgeMetricsOf(overview);
  const metric = metrics.find((each) => each.name === name) ?? metrics[0]!;
  return labelling ? (
    <Labelling metric={metric} />
  ) : (
    <Agreement key={metric.name} metric={metric} overview={overview} />
  );
}
