import { sourceOf } from '../../core/run/context.js';
import type { RunManifest } from '../../core/store/manifest.js';
import { Store } from '../../core/store/store.js';
import type { Workspace } from '../../core/workspace.js';
import { AlignedGroup, type RowScore } from './aligned-group.js';
import { chipsOf, chipTone, type Chip } from './chips.js';
import { currentRows, NO_ROWS } from './current-rows.js';

/** Lines count from 1. */
export interface ScoredLine {
  line: number;
  chips: Chip[];
}

export interface RulerMarks {
  bad: number[];
  unscored: number[];
}

const MOST_GROUPS = 4;
/** An overview ruler has about this many pixels, so more marks would show nothing more. */
const RULER_MARKS = 500;

const columnsOf = (runs: RunManifest[]) =>
  JSON.stringify(runs.map(({ plan }) => [plan.candidate?.name, plan.metrics.map((m) => m.name)]));

/**
 * The newest runs on a dataset, and beneath those that took only some rows, earlier ones with the
 * same metrics: running one row again must not blank the rest.
 */
function groupsToShow(runs: RunManifest[]): RunManifest[][] {
  const groups = new Map<string, RunManifest[]>();
  for (const run of runs) groups.set(run.group, [...(groups.get(run.group) ?? []), run]);
  const useful = [...groups.values()].filter((group) =>
    group.some((run) => run.finishedRows > 0 || run.status === 'running'),
  );
  const alike = useful.filter((group) => columnsOf(group) === columnsOf(useful[0]!));
  const whole = alike.findIndex(([run]) => !run!.selection);
  return alike.slice(0, whole < 0 ? MOST_GROUPS : Math.min(whole + 1, MOST_GROUPS));
}

/** The scores of one open dataset, by its lines as they are now. */
export class DatasetScores {
  private groups = new Map<string, AlignedGroup>();
  private rows = NO_ROWS;

  constructor(private readonly path: string) {}

  /** Catches up with the text, the runs (newest first) and their metrics' files. */
  async update(workspace: Workspace, runs: RunManifest[]): Promise<void> {
    const shown = groupsToShow(runs.filter(({ plan }) => plan.dataset === this.path));
    const rows =
      shown.length > 0 ? await currentRows(sourceOf(this.path, workspace), this.rows) : this.rows;
    const groups = new Map<string, AlignedGroup>();
    for (const members of shown) {
      const ids = members.map(({ id }) => id);
      const group =
        this.groups.get(ids.join()) ?? (await AlignedGroup.open(new Store(workspace), ids));
      await group.update(rows.texts, workspace);
      groups.set(ids.join(), group);
    }
    this.groups = groups;
    this.rows = rows;
  }

  get isEmpty(): boolean {
    return this.groups.size === 0;
  }

  between(first: number, last: number): ScoredLine[] {
    const scored: ScoredLine[] = [];
    for (const [row, line] of this.rows.lines.entries()) {
      if (line > last) break;
      // A JSON array on one line has many rows there, and room for the first one's scores.
      if (line < first || line === scored.at(-1)?.line) continue;
      const scores = this.scoresOf(row);
      if (scores.length > 0) scored.push({ line, chips: chipsOf(scores) });
    }
    return scored;
  }

  at(line: number): RowScore[] {
    return this.scoresOf(this.rows.lines.indexOf(line));
  }

  rulerMarks(): RulerMarks {
    const marks: RulerMarks = { bad: [], unscored: [] };
    const spacing = (this.rows.lines.at(-1) ?? 0) / RULER_MARKS;
    this.rows.lines.forEach((line, row) => {
      const trouble = this.troubleOf(row);
      const previous = trouble && marks[trouble].at(-1);
      if (trouble && (!previous || line - previous >= spacing)) marks[trouble].push(line);
    });
    return marks;
  }

  /** The line of the nearest low or unscored row in that direction, going round at the end. */
  nextTrouble(from: number, step: 1 | -1): number | undefined {
    const lines = this.rows.lines.filter((_, row) => this.troubleOf(row));
    if (step === 1) return lines.find((line) => line > from) ?? lines[0];
    return lines.findLast((line) => line < from) ?? lines.at(-1);
  }

  private troubleOf(row: number): keyof RulerMarks | undefined {
    const tones = this.scoresOf(row).map(chipTone);
    return tones.includes('bad') ? 'bad' : tones.includes('unscored') ? 'unscored' : undefined;
  }

  private scoresOf(row: number): RowScore[] {
    for (const group of this.groups.values()) {
      const scores = group.scoresOf(row);
      if (scores) return scores;
    }
    return [];
  }
}
