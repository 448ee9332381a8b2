import type { Comparison } from '../../src/core/calibration/compare.js';
import type { CalibrationSummary } from '../../src/core/calibration/types.js';
import {
  comparisonFigures,
  comparisonFinding,
  leadingKey,
} from '../../src/core/calibration/wording.js';
import { IntervalPlot } from '../../src/core/report/charts/interval-plot.js';
import { formatDate } from '../../src/core/results/run-facts.js';
import { host, place } from '../results/state.js';
import { Dropdown } from '../shared/controls.js';
import { useAnswer } from '../shared/hooks.js';
import { Notice } from '../shared/notice.js';
import { goWithin } from './state.js';

function Differences({ comparison }: { comparison: Comparison }) {
  const { side, text } = comparisonFinding(comparison, 'the other run');
  const rows = comparisonFigures(comparison);
  const key = leadingKey(comparison.own);
  const [lead, interval] = [rows.find((row) => row.key === key), comparison.intervals[key]];
  return (
    <>
      <p role="status">{text}</p>
      {lead && interval && (
        <div class="line lead-difference">
          <span class="muted">{lead.title}</span>
          <strong>{lead.difference}</strong>
          <div class="grow">
            <IntervalPlot
              value={comparison.difference[key]!}
              low={interval[0]}
              high={interval[1]}
              tone={['bad', 'even', 'good'][side + 1]!}
              label={`${lead.title}: ${lead.difference}, 95% interval ${lead.interval}`}
            />
          </div>
        </div>
      )}
      {rows.length > 0 && (
        <table class="figure-table">
          <thead class="muted">
            <tr>
              <td />
              {['This', 'Other', 'Difference', '95% interval'].map((heading) => (
                <th scope="col">{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ title, own, other, difference, interval }) => (
              <tr>
                <th scope="row">{title}</th>
                <td>{own}</td>
                <td>{other}</td>
                <td>{difference}</td>
                <td class="muted">{interval}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </>
  );
}

export function JudgeComparison({
  metric,
  summary,
}: {
  metric: string;
  summary: CalibrationSummary;
}) {
  const { others } = summary;
  const against = others.find(({ group }) => group === place.value.calibration?.against)?.group;
  const { value, error } = useAnswer(
    async () => (against ? host.compareJudges(metric, against) : undefined),
    [summary, against],
  );
  if (others.length === 0) return null;
  const options = others.map(({ group, title, judge, startedAt }) => ({
    value: group,
    label: [title, judge, formatDate(startedAt)].join(' · '),
  }));
  return (
    <section class="card stack" aria-label="Comparison">
      <div class="line">
        <h2>Compare with</h2>
        <Dropdown
          label="Compare with"
          value={against ?? 'none'}
          options={[{ value: 'none', label: 'No other run' }, ...options]}
          onChange={(group) => goWithin({ against: group })}
        />
      </div>
      {error && <Notice kind="error">{error}</Notice>}
      {value && <Differences comparison={value} />}
    </section>
  );
}
