import type { ComponentChildren, CSSProperties } from 'preact';
import type { Metric } from '../../run/plan.js';
import { counted } from '../format.js';
import { sliceLabel, type Selectable, type Slice } from './slice.js';

export interface ChartProps extends Selectable {
  metric: Metric;
}

interface MarkProps {
  chart: ChartProps;
  slice: Slice;
  count: number;
  class: string;
  style?: CSSProperties;
  children?: ComponentChildren;
}

/** A bar, segment or cell: a toggle where it can filter rows, and a labelled picture elsewhere. */
export function Mark({ chart, slice, count, ...props }: MarkProps) {
  const { metric, selected, onSelect } = chart;
  const label = `${sliceLabel(metric, slice)}: ${counted(count, 'row')}`;
  const named = { ...props, title: label, 'aria-label': label };
  const pressed = JSON.stringify(slice) === JSON.stringify(selected);
  if (!onSelect || (count === 0 && !pressed)) return <span {...named} role="img" />;
  const toggle = () => onSelect(pressed ? undefined : slice);
  return <button {...named} aria-pressed={pressed} onClick={toggle} />;
}

export const percent = (share: number): string => `${share * 100}%`;
