import { binOf, gradesOf } from '../run/grading.js';
import type { Scale } from '../run/plan.js';
import type { Bin } from './types.js';

const BIN_COUNT = 10;

function equalBins(min: number, max: number): Bin[] {
  const edge = (index: number) => min + ((max - min) * index) / BIN_COUNT;
  return Array.from({ length: BIN_COUNT }, (_, i) => ({
    from: edge(i),
    to: edge(i + 1),
    count: 0,
  }));
}

const gradeBins = (grades: number[]): Bin[] =>
  grades.map((grade) => ({ from: grade, to: grade, count: 0 }));

function count(bins: Bin[], grade: number, times: number): void {
  (bins[binOf(bins, grade)] as Bin).count += times;
}

export class Histogram {
  private readonly fixed?: Bin[];
  /** Without a scale the bins follow from the scores, so those are kept. */
  private readonly seen = new Map<number, number>();

  constructor(scale: Scale | undefined) {
    const grades = gradesOf(scale);
    if (grades) this.fixed = gradeBins(grades);
    else if (scale?.kind === 'range') this.fixed = equalBins(scale.min, scale.max);
  }

  add(grade: number): void {
    if (this.fixed) count(this.fixed, grade, 1);
    else this.seen.set(grade, (this.seen.get(grade) ?? 0) + 1);
  }

  bins(): Bin[] {
    if (this.fixed) return this.fixed.map((bin) => ({ ...bin }));
    const grades = Float64Array.from(this.seen.keys()).sort();
    const bins =
      grades.length <= BIN_COUNT
        ? gradeBins([...grades])
        : equalBins(grades[0] as number, grades.at(-1) as number);
    for (const [grade, times] of this.seen) count(bins, grade, times);
    return bins;
  }
}
