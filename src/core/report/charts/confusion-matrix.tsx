import type { Confusion } from '../../scoring/types.js';
import { formatCount } from '../format.js';
import { Mark, percent, type ChartProps } from './mark.js';

/** Each cell is shaded by its share of the row, so that a rare class is as legible as a common one. */
export function ConfusionMatrix({
  labels,
  matrix,
  corner,
  ...chart
}: ChartProps & Confusion & { corner?: string }) {
  const heading = (label: string, scope: 'row' | 'col') => (
    <th scope={scope} title={label}>
      {label}
    </th>
  );
  const rows = labels.map((reference, row) => {
    const counts = matrix[row] ?? [];
    const total = counts.reduce((sum, count) => sum + count, 0);
    return (
      <tr>
        {heading(reference, 'row')}
        {counts.map((count, column) => (
          <td>
            <Mark
              chart={chart}
              slice={{ kind: 'confusion', reference, predicted: labels[column] as string }}
              count={count}
              class={count === 0 ? 'empty' : row === column ? 'good' : 'bad'}
              style={{ '--shade': percent(count && 0.12 + (0.4 * count) / total) }}
            >
              {formatCount(count)}
            </Mark>
          </td>
        ))}
      </tr>
    );
  });
  return (
    <div class="chart confusion">
      <table aria-label={`Confusion matrix of ${chart.metric.name}`}>
        <thead>
          <tr>
            <td class="corner">{corner ?? 'reference ↓ predicted →'}</td>
            {labels.map((label) => heading(label, 'col'))}
          </tr>
        </thead>
        <tbody>{rows}</tbody>
      </table>
    </div>
  );
}
