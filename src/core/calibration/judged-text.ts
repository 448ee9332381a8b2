// A label belongs to the text that was judged, wherever its row has moved.
import { createHash } from 'node:crypto';
import { cellAt, cellText } from '../dataset/cells.js';
import type { Cell, Cells } from '../dataset/types.js';
import { inputLabel } from '../results/definitions.js';
import type { JudgeMetric } from '../run/plan.js';
import type { Values } from '../scoring/types.js';
import type { TextKey } from '../store/labels.js';
import { valueText } from '../template/fill.js';
import { isResponse, soundsLikeResponse } from '../template/names.js';

/** The placeholders that are judged (a pair's baseline first), and those they are judged by. */
export interface Parts {
  responses: string[];
  inputs: string[];
}

export interface JudgedText {
  key: TextKey;
  /** Hashes of the columns that another version of the metric read. */
  others?: Map<string, string>;
}

export function partsOf(metric: JudgeMetric): Parts {
  const names = Object.keys(metric.inputs);
  const source = (name: string) => JSON.stringify(metric.inputs[name]);
  const responses =
    metric.kind === 'pairwise'
      ? [metric.pair.baseline, metric.pair.candidate]
      : [
          names.find((name) => metric.inputs[name]?.from === 'response') ??
            names.find(isResponse) ??
            names.find(soundsLikeResponse) ??
            names.at(-1)!,
        ];
  const judged = responses.map(source);
  return { responses, inputs: names.filter((name) => !judged.includes(source(name))) };
}

export const inputColumns = (metric: JudgeMetric): string[] =>
  partsOf(metric).inputs.map((name) => inputLabel(metric.inputs[name]!));

/** A value as the judge reads it. */
export const textOf = (name: string, values: Values): string => valueText(values[name] ?? '');

/** Line ends and Unicode forms change when a file is checked out or saved; the text does not. */
function hashOf(...cells: Cell[]): string {
  const texts = cells.map((cell) => cellText(cell).replace(/\r\n?/g, '\n').normalize().trim());
  return createHash('sha256').update(texts.join('\0')).digest('hex').slice(0, 16);
}

/** `otherColumns` are hashed too, so that labels outlive a placeholder that is dropped. */
export function textHasher(metric: JudgeMetric, otherColumns: string[] = []) {
  const { responses, inputs } = partsOf(metric);
  const columns = inputColumns(metric);
  const unread = otherColumns.filter((column) => !columns.includes(column));
  return (values: Values, cells: Cells): JudgedText => {
    const key = {
      response: hashOf(...responses.map((name) => values[name]!)),
      inputs: Object.fromEntries(inputs.map((name, i) => [columns[i]!, hashOf(values[name]!)])),
    };
    if (unread.length === 0) return { key };
    const others = unread.flatMap((column): [string, string][] => {
      const cell = cellAt(cells, [column]) ?? values[column] ?? cellAt(cells, column.split('.'));
      return cell === undefined ? [] : [[column, hashOf(cell)]];
    });
    return { key, others: new Map(others) };
  };
}

/** Finds what was filed under a row's text, even by a metric that read more or fewer columns. */
export class TextIndex<Item> {
  private readonly items = new Map<string, Item[]>();
  private readonly columnSets = new Map<string, string[]>();

  /** Those that a row must be hashed by, to be found here. */
  get columns(): string[] {
    return [...this.columnSets.values()].flat();
  }

  add({ response, inputs }: TextKey, item: Item): void {
    const columns = Object.keys(inputs);
    this.columnSets.set(columns.join('\0'), columns);
    const id = [response, ...Object.values(inputs)].join();
    if (!this.items.get(id)?.push(item)) this.items.set(id, [item]);
  }

  find({ key, others }: JudgedText): Item[] {
    const hash = (column: string) =>
      Object.hasOwn(key.inputs, column) ? key.inputs[column] : others?.get(column);
    // The row's own hashes are looked up without their names, since a column may be renamed.
    const ids = new Set([[key.response, ...Object.values(key.inputs)].join()]);
    for (const columns of this.columnSets.values()) {
      ids.add([key.response, ...columns.map(hash)].join());
    }
    return [...ids].flatMap((id) => this.items.get(id) ?? []);
  }
}
