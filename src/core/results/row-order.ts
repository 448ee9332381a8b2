import type { RunSet } from './run-set.js';
import { FLAGS } from './score-column.js';
import type { RowFilter, RowQuery, Series } from './types.js';

type Test = (position: number) => boolean;

/** Remembers the last answer only, which is the one that scrolling asks for again. */
function lastAnswer<Answer>() {
  let last: { key: string; answer: Promise<Answer> } | undefined;
  return (question: unknown[], find: () => Promise<Answer>) => {
    const key = JSON.stringify(question);
    if (last?.key !== key) last = { key, answer: find() };
    return last.answer;
  };
}

/** Which rows meet a query, and in what order. */
export class RowOrder {
  private readonly orders = lastAnswer<Uint32Array>();
  private readonly searches = lastAnswer<Test>();

  constructor(private readonly set: RunSet) {}

  positions(query: RowQuery): Promise<Uint32Array> {
    return this.orders([query, this.set.version], () => this.find(query));
  }

  async counts(): Promise<Record<RowFilter, number>> {
    await this.set.readScores();
    const flags = this.flags();
    const count = (flag: number) => flags.reduce((sum, each) => sum + (each & flag ? 1 : 0), 0);
    const { failed, unscored, unsure } = FLAGS;
    return { failed: count(failed), unscored: count(unscored), unsure: count(unsure) };
  }

  private async find({ search, filter, slice, sort }: RowQuery): Promise<Uint32Array> {
    const { set } = this;
    if (filter ?? slice ?? sort) await set.readScores();
    const tests: Test[] = [];
    if (search) tests.push(await this.searches([search, set.version], () => this.search(search)));
    if (filter) {
      const flags = this.flags();
      tests.push((position) => ((flags[position] as number) & FLAGS[filter]) !== 0);
    }
    const sliced = slice && set.runs[slice.run]?.column(slice.metric);
    if (sliced) {
      const within = sliced.within(slice.slice);
      tests.push((position) => {
        const own = set.positionIn(slice.run, position);
        return sliced.isScored(own) && within(own);
      });
    }
    const all = new Uint32Array(set.rowCount).map((_, position) => position);
    const kept = tests.reduce((positions, test) => positions.filter(test), all);
    if (!sort) return kept;
    const keys = this.sortKeys(sort, sort.descending ? -1 : 1);
    // Infinity less Infinity is NaN, which also falls through to the dataset's order.
    return kept.sort((a, b) => (keys[a] as number) - (keys[b] as number) || a - b);
  }

  private sortKeys({ run, metric }: Series, sign: number): Float64Array {
    const { set } = this;
    const column = set.runs[run]?.column(metric);
    return new Float64Array(set.rowCount).map((_, position) => {
      const own = set.positionIn(run, position);
      return column?.isScored(own) ? sign * (column.values[own] as number) : Infinity;
    });
  }

  /** Each row's flags, over every metric of every run. */
  private flags(): Uint8Array {
    const { set } = this;
    const merged = new Uint8Array(set.rowCount);
    set.runs.forEach(({ columns, manifest }, run) => {
      const unreached = manifest.status === 'running' ? 0 : FLAGS.unscored;
      for (const { flags } of columns) {
        for (let position = 0; position < merged.length; position++) {
          const own = set.positionIn(run, position);
          if (own >= 0) merged[position]! |= flags[own] || unreached;
        }
      }
    });
    return merged;
  }

  private async search(text: string): Promise<Test> {
    const { set } = this;
    const found = await Promise.all(
      set.runs.map(async ({ stored }) => new Set(await stored.search(text))),
    );
    return (position) => found.some((each, run) => each.has(set.positionIn(run, position)));
  }
}
