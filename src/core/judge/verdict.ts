import { cellText } from '../dataset/cells.js';
import { isOnScale } from '../run/grading.js';
import type { Choice, Sample } from '../run/outcome.js';
import type { JudgeMetric, PairwiseMetric, Scale } from '../run/plan.js';
import type { Values } from '../scoring/types.js';
import { allowedVerdicts, verdictKey } from './format.js';
import { showsBaselineFirst } from './request.js';
import { findStatement } from './statement.js';

const DECIMAL = /^[-+]?(?:\d+(?:\.\d+)?|\.\d+)$/;
const SHOWN_VERDICT_LENGTH = 60;

function numberIn(verdict: unknown): number {
  if (typeof verdict === 'number') return verdict;
  const text = typeof verdict === 'string' ? verdict.trim().replace('−', '-') : '';
  return DECIMAL.test(text) ? Number(text) : NaN;
}

function wordValue(verdict: unknown, words: Record<string, number>): number | undefined {
  if (typeof verdict === 'object') return undefined;
  const word = `${verdict as string | number | boolean}`.trim();
  if (Object.hasOwn(words, word)) return words[word];
  const fold = (text: string) => text.normalize().toLowerCase();
  const alike = Object.entries(words).filter(([name]) => fold(name) === fold(word));
  return alike.length === 1 ? alike[0]?.[1] : undefined;
}

function scoreOn(scale: Scale | undefined, verdict: unknown): number | undefined {
  if (scale?.kind === 'words') return wordValue(verdict, scale.words);
  // Adding 0 turns -0 into 0.
  const score = numberIn(verdict) + 0;
  return Number.isFinite(score) && (!scale || isOnScale(score, scale)) ? score : undefined;
}

function choiceOf(metric: PairwiseMetric, verdict: unknown, swapped: boolean): Choice | undefined {
  const position = typeof verdict === 'string' ? verdict.trim().toUpperCase() : '';
  if (position === 'SAME' || position === 'TIE') return 'TIE';
  if (position !== 'A' && position !== 'B') return undefined;
  return (position === 'A') === showsBaselineFirst(metric, swapped) ? 'BASELINE' : 'CANDIDATE';
}

/** A reply as a sample: a verdict on the metric's scale, or an error beside the raw text. */
export function readVerdict(
  metric: JudgeMetric,
  values: Values,
  reply: string,
  swapped = false,
): Sample {
  const judged = () => Object.values(values).map(cellText).join('\n');
  const statement = findStatement(reply, verdictKey(metric), judged);
  if (typeof statement === 'string') return { error: statement, raw: reply };

  const { verdict, explanation } = statement;
  if (metric.kind === 'pairwise') {
    const choice = choiceOf(metric, verdict, swapped);
    if (choice) return { choice, explanation };
  } else {
    const score = scoreOn(metric.scale, verdict);
    if (score !== undefined) return { score, explanation };
  }
  const shown =
    typeof verdict === 'object' && verdict !== null
      ? 'a nested value'
      : (typeof verdict === 'number' ? `${verdict}` : JSON.stringify(verdict)).slice(
          0,
          SHOWN_VERDICT_LENGTH,
        );
  return { error: `The judge gave ${shown}, which is not ${allowedVerdicts(metric)}.`, raw: reply };
}
