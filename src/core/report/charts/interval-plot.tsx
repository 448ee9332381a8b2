import { percent } from './mark.js';

interface Props {
  value: number;
  low: number;
  high: number;
  tone: string;
  label: string;
}

/** A difference and its interval, either side of a line at zero. */
export function IntervalPlot({ value, low, high, tone, label }: Props) {
  const reach = Math.max(Math.abs(low), Math.abs(high), Math.abs(value)) || 1;
  const x = (figure: number) => percent(0.5 + (0.45 * figure) / reach);
  return (
    <svg class={`chart interval-plot ${tone}`} height="36" role="img" aria-label={label}>
      <line class="rule" x1="0" x2="100%" y1="12" y2="12" />
      <line class="zero" x1="50%" x2="50%" y1="1" y2="23" />
      <text x="50%" y="34" text-anchor="middle">
        0
      </text>
      <line class="whisker" x1={x(low)} x2={x(high)} y1="12" y2="12" />
      <circle cx={x(value)} cy="12" r="4.5" />
    </svg>
  );
}
