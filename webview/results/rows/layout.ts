import { formatCount } from '../../../src/core/report/format.js';
import type { Overview } from '../../../src/core/results/types.js';
import { isJudged } from '../../../src/core/run/plan.js';

const LINE = 18;
const SCORE_WIDTH = { least: 68, most: 112 };
const TEXT_WIDTH = { least: 130, roomy: 230 };

/** An index into a row's texts, or the response. */
export type TextColumn = number | 'response';

export interface Layout {
  /** One run has a column for each text. Several have a lane each, under the row's first text. */
  lanes: boolean;
  texts: TextColumn[];
  notes: boolean;
  rowHeight: number;
  /** The variables by which rows.css sizes the header and the rows alike. */
  style: Record<string, string>;
}

function textColumns({ runs, columns, leadingColumns, leadingUnread }: Overview, room: number) {
  const response: TextColumn[] = runs[0]!.responseLabel === undefined ? [] : ['response'];
  const spare = room - response.length;
  const skipped = leadingUnread && spare === 1 && columns.length > 1 ? 1 : 0;
  const inputs = [...columns.keys()].slice(skipped, skipped + spare);
  const leads = (column: number) => column < leadingColumns;
  return [...inputs.filter(leads), ...response, ...inputs.filter((column) => !leads(column))];
}

/** Fits as many texts beside the scores as can be read at this width. */
export function layoutOf(overview: Overview, width: number): Layout {
  const { runs } = overview;
  const lanes = runs.length > 1;
  const metrics = runs.map(({ manifest }) => manifest.plan.metrics);
  const scores = Math.max(...metrics.map(({ length }) => length));
  const summaries = runs.flatMap(({ manifest }) => manifest.summaries);
  const notes =
    summaries.some(({ figures }) => figures.unscored) ||
    metrics.flat().some((it) => isJudged(it) || it.kind === 'code');
  const numberWidth = 22 + 7 * Math.max(3, formatCount(runs[0]!.manifest.rowCount).length);

  const share = (width - numberWidth) / runs.length / ((lanes ? 1.6 : 2.5) * scores);
  const wanted = 24 + 6.5 * Math.max(...metrics.flat().map(({ name }) => name.length));
  const scoreWidth = Math.max(SCORE_WIDTH.least, Math.min(SCORE_WIDTH.most, share, wanted));
  const room = width - numberWidth - scores * scoreWidth;
  const fitting = Math.max(
    room < 2 * TEXT_WIDTH.least ? 1 : 2,
    Math.floor(room / TEXT_WIDTH.roomy),
  );

  const texts = textColumns(overview, fitting);
  const leastWidth = lanes
    ? runs.length * Math.max(TEXT_WIDTH.least, scores * scoreWidth + 12)
    : TEXT_WIDTH.least + scores * scoreWidth;
  const rowHeight = lanes ? 3 * LINE + 40 : (notes ? 3 : 2) * LINE + 13;
  const style = {
    '--tracks': lanes
      ? `${numberWidth}px repeat(${runs.length}, minmax(0, 1fr))`
      : `${numberWidth}px ${'minmax(0, 1fr) '.repeat(texts.length)}repeat(${scores}, ${scoreWidth}px)`,
    '--least-width': `${numberWidth + leastWidth}px`,
    '--score-width': `${scoreWidth}px`,
    '--row-height': `${rowHeight}px`,
  };
  return { lanes, texts, notes, rowHeight, style };
}
