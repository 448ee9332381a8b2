import type { Choice } from '../../run/outcome.js';
import type { Metric } from '../../run/plan.js';
import { formatFigure, outcomeLabel } from '../format.js';

/** The rows behind one mark of a chart. A range leaves out its upper end unless it is `closed`. */
export type Slice =
  | { kind: 'range'; from: number; to: number; closed: boolean }
  | { kind: 'choice'; choice: Choice }
  | { kind: 'confusion'; reference: string; predicted: string };

/** Without `onSelect`, a chart is only a picture. */
export interface Selectable {
  selected?: Slice;
  onSelect?: (slice: Slice | undefined) => void;
}

export function sliceLabel(metric: Metric, slice: Slice): string {
  if (slice.kind === 'choice') return outcomeLabel(metric, { ...slice, status: 'chosen' });
  if (slice.kind === 'confusion') return `${slice.reference} predicted as ${slice.predicted}`;
  if (slice.from === slice.to) return outcomeLabel(metric, { status: 'scored', score: slice.from });
  return [slice.from, slice.to].map(edgeLabel).join(' to ');
}

export const edgeLabel = (edge: number): string => String(Number(formatFigure(edge)));
