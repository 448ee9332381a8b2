import type { Calibration } from '../../src/core/calibration/calibrate.js';
import { labelText } from '../../src/core/calibration/label.js';
import type { Meeting } from '../../src/core/calibration/types.js';
import { agreementFigures, biasFigures, leadingKey } from '../../src/core/calibration/wording.js';
import { ConfusionMatrix } from '../../src/core/report/charts/confusion-matrix.js';
import type { Slice } from '../../src/core/report/charts/slice.js';
import type { JudgeMetric } from '../../src/core/run/plan.js';

/** Past this a matrix is too wide to read, as on a continuous scale. */
const MOST_MATRIX_LABELS = 12;

type Described = ReturnType<typeof agreementFigures>;

interface Props {
  metric: JudgeMetric;
  calibration: Calibration;
  cell?: Meeting;
  onSelect: (cell: Meeting | undefined) => void;
}

export function Matrix({ metric, calibration: { confusion }, cell, onSelect }: Props) {
  if (!confusion || confusion.labels.length > MOST_MATRIX_LABELS) return null;
  const name = (label: Meeting['human']) => labelText(metric, label);
  const named = (text: string) => confusion.labels.find((label) => name(label) === text)!;
  const select = (slice: Slice | undefined) =>
    onSelect(
      slice?.kind === 'confusion'
        ? { human: named(slice.reference), judge: named(slice.predicted) }
        : undefined,
    );
  return (
    <section class="card stack" aria-label="Confusion matrix">
      <div class="line">
        <h2 class="grow">Labels against verdicts</h2>
        <span class="muted">choose a cell to list its rows</span>
      </div>
      <ConfusionMatrix
        metric={metric}
        corner="label ↓ judge →"
        labels={confusion.labels.map(name)}
        matrix={confusion.matrix}
        selected={
          cell && { kind: 'confusion', reference: name(cell.human), predicted: name(cell.judge) }
        }
        onSelect={select}
      />
    </section>
  );
}

function FigureTable({ figures }: { figures: Described }) {
  return (
    <table class="figure-table">
      <thead class="screen-reader">
        <tr>
          {['Figure', 'Value', '95% interval'].map((heading) => (
            <th scope="col">{heading}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {figures.map(({ title, meaning, value, interval }) => (
          <tr title={meaning}>
            <th scope="row">{title}</th>
            <td>{value}</td>
            <td class="muted">{interval}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Figures({ calibration }: Pick<Props, 'calibration'>) {
  const figures = agreementFigures(calibration);
  const bias = biasFigures(calibration);
  const leading = ['accuracy', leadingKey(calibration.figures)];
  const leads = figures.filter(({ key }) => leading.includes(key));
  return (
    <div class="calibration-cards">
      <section class="card stack" aria-label="Agreement">
        <div class="line">
          <h2 class="grow">Agreement</h2>
          <span class="muted">with 95% intervals</span>
        </div>
        <dl class="leads">
          {leads.map(({ title, meaning, value, interval }) => (
            <div title={meaning}>
              <dt class="muted">{title}</dt>
              <dd>
                <strong>{value}</strong> <span class="muted">{interval}</span>
              </dd>
            </div>
          ))}
        </dl>
        <FigureTable figures={figures.filter((figure) => !leads.includes(figure))} />
      </section>
      {bias.length > 0 && (
        <section class="card stack" aria-label="Bias">
          <h2>Bias</h2>
          <FigureTable figures={bias} />
        </section>
      )}
    </div>
  );
}
