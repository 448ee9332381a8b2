// One judge metric of a stored group of runs, with its labels as they are on the disk now.
import { problemError } from '../problem.js';
import type { JudgeMetric } from '../run/plan.js';
import { oneLine } from '../short-text.js';
import type { Label } from '../stats/agreement.js';
import { appendLabel } from '../store/labels.js';
import type { StoredRun } from '../store/stored-run.js';
import { distinctLabels } from './calibrate.js';
import { cardOf, nextUnlabelled, type CardOptions } from './cards.js';
import { exampleText } from './examples.js';
import { judgedValues, outcomeOf, scanRows, storedRows } from './judged-rows.js';
import type { JudgedRow, MetricRows, ScanOptions } from './judged-rows.js';
import { partsOf, textOf } from './judged-text.js';
import { allowedLabels, readLabel, verdictOf, writtenLabel } from './label.js';
import { labelledRows, type LabelledRow, type LabelledRows } from './labelled-rows.js';
import type { Card, Meeting, Progress, Turn } from './types.js';

const EXCERPT_LENGTH = 80;
const LISTED = { maxLength: 1500, shuffled: false };
const TO_LABEL = { maxLength: 200_000, shuffled: true };

export const progressOf = (rows: LabelledRow[]): Progress => ({
  labelled: rows.filter(({ label }) => label !== undefined).length,
  total: rows.length,
});

export class LabelledRun {
  readonly metric: JudgeMetric;
  private readonly sources: MetricRows[];
  private scanned?: { key: string; rows: Promise<JudgedRow[]> };

  constructor(
    readonly runs: StoredRun[],
    name: string,
  ) {
    this.sources = storedRows(runs, name);
    if (!this.sources[0]) throw problemError('no-judge-metric', `This run has no judge "${name}".`);
    this.metric = this.sources[0].metric;
  }

  /** A chosen column that this run's dataset lacks is passed over. */
  async read(column: string | undefined, examples: string[]): Promise<LabelledRows> {
    for (const run of this.runs) await run.refresh();
    const { columns } = this.runs[0]!.manifest;
    const scan = (options: ScanOptions) => {
      const key = JSON.stringify([options, this.runs.map(({ manifest }) => manifest)]);
      if (this.scanned?.key !== key) this.scanned = { key, rows: scanRows(this.sources, options) };
      return this.scanned.rows;
    };
    column = columns.find((name) => name === column);
    return labelledRows(this.sources, { columns, column, examples, scan });
  }

  /** The row of that id, or with `next` the first unlabelled one after it. */
  async turn(rows: LabelledRow[], id: string | undefined, next: boolean): Promise<Turn> {
    const current = id === undefined ? undefined : this.find(rows, id);
    const each = next ? nextUnlabelled(rows, current?.row) : current;
    return { card: each && (await this.card(each, TO_LABEL)), progress: progressOf(rows) };
  }

  /** Saves a label as it was typed or pressed; null takes it back. */
  async label(rows: LabelledRow[], id: string, given: Label | null): Promise<void> {
    const { metric } = this;
    const label = given === null ? null : readLabel(metric, String(given));
    if (label == null && given !== null) {
      throw problemError('off-scale-label', `A label must be ${allowedLabels(metric)}.`);
    }
    const { row, record } = this.find(rows, id);
    const { values } = await this.load(row);
    const response = textOf(partsOf(metric).responses.at(-1)!, values).slice(0, 4 * EXCERPT_LENGTH);
    // It must outrank the label that it replaces, even one from a clock that runs ahead.
    const time = Math.max(Date.now(), record ? Date.parse(record.at) + 1 : 0);
    await appendLabel(this.runs[0]!.manifest.plan.dataset, {
      metric: metric.name,
      label: label == null ? null : writtenLabel(metric, label),
      row: row.number,
      candidate: row.candidate,
      excerpt: [...oneLine(response).trim()].slice(0, EXCERPT_LENGTH).join(''),
      at: new Date(time).toISOString(),
      key: row.key,
    });
  }

  /** The rows of one cell of the matrix, or else every disagreement, the widest first. */
  async list(rows: LabelledRow[], cell: Meeting | undefined, count: number) {
    const gap = ({ row, label }: LabelledRow) =>
      typeof label === 'number' ? Math.abs(label - (verdictOf(row.outcome) as number)) : 0;
    const listed = distinctLabels(rows)
      .filter(({ row, label }) => {
        const verdict = verdictOf(row.outcome);
        if (label === undefined || verdict === undefined) return false;
        if (!cell) return label !== verdict;
        return label === cell.human && verdict === cell.judge && !row.isExample;
      })
      .sort((a, b) => gap(b) - gap(a));
    const cards = listed.slice(0, count).map((each) => this.card(each, LISTED));
    return { total: listed.length, cards: await Promise.all(cards) };
  }

  /** Undefined for a row that has no label, or is an example already. */
  async example(rows: LabelledRow[], id: string): Promise<string | undefined> {
    const { row, label } = this.find(rows, id);
    if (label === undefined || row.isExample) return undefined;
    return exampleText(this.metric, (await this.load(row)).values, label);
  }

  /** It names the run, so that a key pressed as another run opens cannot label one of its rows. */
  private idOf({ run, position }: JudgedRow): string {
    return `${this.runs[run]!.manifest.id}/${position}`;
  }

  private find(rows: LabelledRow[], id: string): LabelledRow {
    const position = Number(id.split('/')[1]);
    const found = rows.find(({ row }) => row.position === position && this.idOf(row) === id);
    if (found) return found;
    throw problemError('unknown-row', 'This row is not in the run on view.');
  }

  private async load({ run, position }: JudgedRow) {
    const [stored, source] = [this.runs[run]!, this.sources[run]!];
    const [[row], [result]] = [await stored.rows([position]), await stored.results([position])];
    const entry = { row: row!, result };
    return { values: judgedValues(source, entry)!, outcome: outcomeOf(source, entry) };
  }

  private async card(
    each: LabelledRow,
    look: Pick<CardOptions, 'maxLength' | 'shuffled'>,
  ): Promise<Card> {
    const loaded = await this.load(each.row);
    return cardOf(this.metric, each, { id: this.idOf(each.row), ...loaded, ...look });
  }
}
