import type { Corpus } from './types.js';

/** For a score made of counts: the corpus figure is the same formula on the sums over all rows. */
export function summedCorpus(score: (counts: number[]) => number): Corpus {
  const sums: number[] = [];
  return {
    add(tally) {
      for (let i = 0; i < tally.length; i++) sums[i] = (sums[i] ?? 0) + (tally[i] as number);
    },
    figures: () => ({ corpus: sums.length > 0 ? score(sums) : null }),
  };
}
