import { diffArrays } from 'diff';

export interface Piece {
  text: string;
  changed: boolean;
}

/** Texts that differ by more have nothing in common worth showing, and take long to align. */
const MOST_EDITS = 1000;

const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });

/** Words and signs, each with the space after it. Chinese and Thai are split into words too. */
function wordsOf(text: string): string[] {
  const words: string[] = [];
  for (const { segment } of segmenter.segment(text)) {
    if (words.length > 0 && !segment.trim()) words[words.length - 1] += segment;
    else words.push(segment);
  }
  return words;
}

/** Each text, whole, in pieces that are marked where the other text lacks them. */
export function wordDiff(before: string, after: string): [Piece[], Piece[]] | undefined {
  const sides = [wordsOf(before), wordsOf(after)] as const;
  const [a, b] = sides.map((words) => words.map((word) => word.trim())) as [string[], string[]];
  const changes = diffArrays(a, b, { maxEditLength: MOST_EDITS });
  if (!changes) return undefined;
  const piecesOf = (words: string[], foreign: 'added' | 'removed') =>
    changes
      .filter((change) => !change[foreign])
      .map(({ count, added, removed }) => ({
        text: words.splice(0, count).join(''),
        changed: added || removed,
      }));
  return [piecesOf(sides[0], 'added'), piecesOf(sides[1], 'removed')];
}
