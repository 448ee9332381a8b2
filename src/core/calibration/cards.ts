// A row as people are shown it, in an order and with sides that tell them nothing.
import { showsBaselineFirst } from '../judge/request.js';
import type { Outcome } from '../run/outcome.js';
import type { JudgeMetric } from '../run/plan.js';
import type { Values } from '../scoring/types.js';
import type { JudgedRow } from './judged-rows.js';
import { partsOf, textOf } from './judged-text.js';
import { readLabel } from './label.js';
import type { LabelledRow } from './labelled-rows.js';
import type { Card } from './types.js';

const SIDES = ['BASELINE', 'CANDIDATE'];

/** Random, yet the same for a text each time, so that labelling resumes where it stopped. */
const lotOf = ({ key }: JudgedRow): number =>
  [key.response, ...Object.values(key.inputs)].reduce(
    (lot, hash) => (lot * 3 + parseInt(hash.slice(0, 12), 16)) % 2 ** 48,
    0,
  );

/** The unlabelled row that follows another in the order of their lots, going round at the end. */
export function nextUnlabelled(rows: LabelledRow[], after?: JudgedRow): LabelledRow | undefined {
  const from = after ? lotOf(after) : -1;
  let next: { each: LabelledRow; turn: number } | undefined;
  for (const each of rows) {
    if (each.label !== undefined || each.row.isExample) continue;
    const lot = lotOf(each.row);
    const turn = lot > from ? lot : lot + 2 ** 48;
    if (!next || turn < next.turn) next = { each, turn };
  }
  return next?.each;
}

export interface CardOptions {
  id: string;
  values: Values;
  outcome?: Outcome;
  maxLength: number;
  shuffled: boolean;
}

export function cardOf(metric: JudgeMetric, each: LabelledRow, options: CardOptions): Card {
  const { row, label, record, stale } = each;
  const { id, values, outcome, maxLength, shuffled } = options;
  const shown = (name: string) => {
    const text = textOf(name, values);
    return { title: name, text: text.slice(0, maxLength), length: text.length };
  };
  const { inputs, responses } = partsOf(metric);
  const sides = responses.map((name, i) =>
    responses.length === 1 ? shown(name) : { ...shown(name), side: SIDES[i] },
  );
  const { number, position, candidate, isExample } = row;
  const judgesA =
    metric.kind === 'pairwise' ? SIDES[showsBaselineFirst(metric, false) ? 0 : 1] : undefined;
  const isGiven = record?.label != null;
  return {
    id,
    inputs: inputs.map(shown),
    responses: shuffled && lotOf(row) % 2 === 1 ? sides.reverse() : sides,
    stale: (stale && readLabel(metric, String(stale.label))) ?? undefined,
    revealed:
      label === undefined
        ? undefined
        : { label, outcome, judgesA, number, position, candidate, isExample, isGiven },
  };
}
