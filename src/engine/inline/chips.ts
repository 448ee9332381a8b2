// A chip is one score as it stands beside its row.
import { toneOf, type Tone } from '../../core/report/charts/tone.js';
import { outcomeLabel } from '../../core/report/format.js';
import { goodness } from '../../core/run/grading.js';
import type { RowScore } from './aligned-group.js';

export type ChipTone = Tone | 'unscored' | 'stale';

export interface Chip {
  text: string;
  tone: ChipTone;
}

const LONGEST_NAME = 16;
/** More names than this would push the row out of view beside the results. The hover has them. */
const MOST_NAMED = 2;

/** A full circle is the best end of the scale, whichever end that is. */
const MARKS = { good: '●', middling: '◐', bad: '○', neutral: '·', unscored: '?', stale: '↻' };

export function chipTone({ metric, outcome, stale }: RowScore): ChipTone {
  if (!outcome) return 'neutral';
  if (stale) return 'stale';
  if (outcome.status === 'unscored') return 'unscored';
  const tone = toneOf(metric, outcome);
  // An overlap score is graded only at the very ends of its scale, where there is no doubt.
  const share = tone === 'neutral' ? (goodness(metric, outcome) ?? 0.5) : 0.5;
  return share <= 0.1 ? 'bad' : share >= 0.9 ? 'good' : tone;
}

function shortened(name: string): string {
  const letters = [...name];
  if (letters.length <= LONGEST_NAME) return name;
  // Related metrics differ at either end, as question_answering_quality and its pairwise twin do.
  return `${letters.slice(0, 8).join('')}…${letters.slice(9 - LONGEST_NAME).join('')}`;
}

export function chipsOf(scores: RowScore[]): Chip[] {
  const withCandidate = scores.some(({ run }) => run !== scores[0]?.run);
  return scores.map((score) => {
    const { run, metric, outcome } = score;
    const tone = chipTone(score);
    const decided = metric.pass && (tone === 'good' || tone === 'bad');
    const mark = decided ? (tone === 'good' ? '✓' : '✗') : MARKS[tone];
    const value = outcome ? outcomeLabel(metric, outcome) : '…';
    if (scores.length > MOST_NAMED) return { tone, text: `${mark} ${value}` };
    const candidate = withCandidate ? `${shortened(run.manifest.plan.candidate?.name ?? '')} ` : '';
    return { tone, text: `${mark} ${candidate}${shortened(metric.name)} ${value}` };
  });
}
