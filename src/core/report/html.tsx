// One page with no script and nothing to fetch. Preact escapes all text.
import { render } from 'preact-render-to-string';
import { checkThresholds } from '../run/thresholds.js';
import { shorten } from '../short-text.js';
import type { RunManifest } from '../store/manifest.js';
import type { StoredRun } from '../store/stored-run.js';
import chartStyles from './charts/charts.css' with { type: 'text' };
import { MetricFigures } from './charts/metric-figures.js';
import { runTitle, thresholdLine } from './format.js';
import pageStyles from './html.css' with { type: 'text' };
import { reportRows, type ReportRow } from './row-table.js';
import { runCosts, runFacts } from './run-overview.js';

const MOST_ROWS = 2000;
const LONGEST_CELL = 5000;

function Summary({ run }: { run: RunManifest }) {
  return (
    <>
      <h1>{runTitle(run)}</h1>
      <ul class="facts">
        {[...runFacts(run), ...runCosts(run)].map((fact) => (
          <li>{fact}</li>
        ))}
      </ul>
      {checkThresholds(run).map((result) => (
        <p class={`key ${result.verdict === 'met' ? 'good' : 'bad'}`}>{thresholdLine(result)}</p>
      ))}
      <div class="metrics">
        {run.plan.metrics.map((metric, i) => (
          <section>
            <h2>{metric.name}</h2>
            <MetricFigures metric={metric} summary={run.summaries[i]!} rowCount={run.rowCount} />
          </section>
        ))}
      </div>
    </>
  );
}

function RowLine({ number, inputs, outcomes }: ReportRow) {
  return (
    <tr>
      <th scope="row">{number}</th>
      <td>
        <dl>
          {inputs.map(([name, text]) => (
            <>
              <dt>{name}</dt>
              <dd>{shorten(text, LONGEST_CELL)}</dd>
            </>
          ))}
        </dl>
      </td>
      {outcomes.map(({ label, reasoning }) => (
        <td>
          <strong>{label}</strong>
          {reasoning && <p>{shorten(reasoning, LONGEST_CELL)}</p>}
        </td>
      ))}
    </tr>
  );
}

async function rowTable(run: StoredRun) {
  const { rows, note } = await reportRows(run, MOST_ROWS);
  const headings = ['Row', 'Inputs', ...run.manifest.plan.metrics.map(({ name }) => name)];
  return (
    <table class="rows">
      <caption>{[runTitle(run.manifest), note].filter(Boolean).join(' · ')}</caption>
      <thead>
        <tr>
          {headings.map((heading) => (
            <th scope="col">{heading}</th>
          ))}
        </tr>
      </thead>
      <tbody>{rows.map(RowLine)}</tbody>
    </table>
  );
}

export async function* write(runs: StoredRun[]): AsyncGenerator<string> {
  yield '<!doctype html>\n';
  yield render(
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta
          http-equiv="Content-Security-Policy"
          content="default-src 'none'; style-src 'unsafe-inline'"
        />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{runs.map(({ manifest }) => runTitle(manifest)).join(', ')}</title>
        <style dangerouslySetInnerHTML={{ __html: pageStyles + chartStyles }} />
      </head>
      <body>
        {runs.map(({ manifest }) => (
          <Summary run={manifest} />
        ))}
        {await Promise.all(runs.map(rowTable))}
      </body>
    </html>,
  );
}
