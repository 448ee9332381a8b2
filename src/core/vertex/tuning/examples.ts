import { createHash } from 'node:crypto';
import { verdictFor } from '../../calibration/examples.js';
import type { LabelledRow } from '../../calibration/labelled-rows.js';
import { verdictKey } from '../../judge/format.js';
import { judgeRequest, ordersOf } from '../../judge/request.js';
import type { JudgeMetric } from '../../run/plan.js';
import type { Values } from '../../scoring/types.js';
import type { Label } from '../../stats/agreement.js';

/** With fewer, a split is not worth paying for. */
export const FEWEST_TEXTS = 10;

/** The judge's very request, answered by the label. A pair is taught in both of its orders. */
export function exampleLines(metric: JudgeMetric, values: Values, label: Label): string {
  const turn = (role: string, text: string) => ({ role, parts: [{ text }] });
  const lines = ordersOf(metric).map((swapped) => {
    const { system, messages } = judgeRequest(metric, values, swapped).request;
    // A label comes with no reasons, and none are made up for it.
    const answer = { explanation: '', [verdictKey(metric)]: verdictFor(metric, label, swapped) };
    const contents = [turn('user', messages[0]!.text), turn('model', JSON.stringify(answer))];
    return JSON.stringify({
      ...(system && { systemInstruction: turn('system', system) }),
      contents,
    });
  });
  return `${lines.join('\n')}\n`;
}

const inputsOf = ({ row }: LabelledRow) => Object.values(row.key.inputs).join();

export const textOf = (each: LabelledRow): string => `${inputsOf(each)} ${each.row.key.response}`;

/**
 * Draws the rows to hold out, by the seed and their text, wherever they stand in the dataset. Equal
 * texts stay on one side, and so do the responses to one prompt where there are prompts enough.
 */
export function holdOut(rows: LabelledRow[], share: number, seed: number): Set<LabelledRow> {
  const groupOf = new Set(rows.map(inputsOf)).size >= FEWEST_TEXTS ? inputsOf : textOf;
  const lotOf = (row: LabelledRow) =>
    createHash('sha256')
      .update(`${seed} ${groupOf(row)}`)
      .digest('hex');
  const lots = [...new Set(rows.map(lotOf))].sort();
  const count = Math.min(Math.max(1, Math.round(lots.length * share)), lots.length - 1);
  return new Set(rows.filter((row) => lotOf(row) < lots[count]!));
}
