export interface TrendPoint {
  /** Under the point. */
  tick: string;
  /** The point in full, for its tooltip. */
  label: string;
  value: number;
  low?: number;
  high?: number;
  /** Points of one series are joined. */
  series: string;
}

interface Props {
  points: TrendPoint[];
  label: string;
  width: number;
  format: (value: number) => string;
  onSelect?: (index: number) => void;
}

const HEIGHT = 240;
const MARGIN = { top: 12, right: 12, bottom: 24, left: 48 };
const TICK_WIDTH = 32;
const COLOURS = 5;

export const seriesClass = (points: TrendPoint[], series: string): string =>
  `series-${[...new Set(points.map((point) => point.series))].indexOf(series) % COLOURS}`;

/** About five round values that span the range. */
function roundTicks(min: number, max: number): number[] {
  const rough = (max - min || Math.abs(max) || 1) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(min / step) - Number(min === max);
  const length = Math.ceil(max / step) - first + 1;
  return Array.from({ length }, (_, index) => (first + index) * step);
}

/** A figure across runs, oldest first, each with its interval. */
export function TrendPlot({ points, label, width, format, onSelect }: Props) {
  const extent = points.flatMap(({ value, low = value, high = value }) => [low, high]);
  const ticks = roundTicks(Math.min(...extent), Math.max(...extent));
  const [bottom, top] = [ticks[0] as number, ticks.at(-1) as number];
  const band = (width - MARGIN.left - MARGIN.right) / points.length;
  const x = (index: number) => MARGIN.left + band * (index + 0.5);
  const y = (value: number) =>
    MARGIN.top + ((top - value) / (top - bottom)) * (HEIGHT - MARGIN.top - MARGIN.bottom);
  const pathOf = (series: string) =>
    points.flatMap((point, i) => (point.series === series ? `${x(i)},${y(point.value)}` : []));

  return (
    <svg class="chart trend-plot" width={width} height={HEIGHT} role="img" aria-label={label}>
      {ticks.map((tick) => (
        <g transform={`translate(0 ${y(tick)})`}>
          <line class="rule" x1={MARGIN.left} x2={width - MARGIN.right} />
          <text x={MARGIN.left - 8} dy="0.32em" text-anchor="end">
            {format(tick)}
          </text>
        </g>
      ))}
      {[...new Set(points.map(({ series }) => series))].map((series) => (
        <polyline class={seriesClass(points, series)} points={pathOf(series).join(' ')} />
      ))}
      {points.map(({ value, low = value, high = value, ...point }, index) => (
        <g
          class={`point ${seriesClass(points, point.series)}`}
          transform={`translate(${x(index)} 0)`}
          onClick={onSelect && (() => onSelect(index))}
        >
          <title>{point.label}</title>
          <rect x={-band / 2} width={band} height={HEIGHT} />
          <line class="whisker" y1={y(low)} y2={y(high)} />
          <circle cy={y(value)} r="4.5" />
          {index % Math.ceil(TICK_WIDTH / band) === 0 && (
            <text y={HEIGHT - 6} text-anchor="middle">
              {point.tick}
            </text>
          )}
        </g>
      ))}
    </svg>
  );
}
