// Which key gives which label.
import { labelText } from '../../src/core/calibration/label.js';
import type { Card } from '../../src/core/calibration/types.js';
import { gradesOf } from '../../src/core/run/grading.js';
import type { JudgeMetric, Scale } from '../../src/core/run/plan.js';
import type { Label } from '../../src/core/stats/agreement.js';

export interface LabelKey {
  key: string;
  text: string;
  label: Label;
}

/** For grades that are not digits, where a digit would read as another grade. */
const HOME_ROW = 'asdfghjkl';

/** A range of a few whole numbers, such as 1 to 5, gets keys for them. */
function gradesWithKeys(scale: Scale | undefined): number[] {
  if (scale?.kind !== 'range') return gradesOf(scale) ?? [];
  const { min, max } = scale;
  const isShort = Number.isInteger(min) && max - min >= 2 && max - min <= 10;
  return isShort ? Array.from({ length: Math.floor(max - min) + 1 }, (_, i) => min + i) : [];
}

/** None when the scale has too many grades, or no list of them. */
export function labelKeys(metric: JudgeMetric, { responses }: Pick<Card, 'responses'>): LabelKey[] {
  if (metric.kind === 'pairwise') {
    return [
      { key: 'a', text: 'A is better', label: responses[0]!.side! },
      { key: 't', text: 'Tie', label: 'TIE' },
      { key: 'b', text: 'B is better', label: responses[1]!.side! },
    ];
  }
  const grades = gradesWithKeys(metric.scale);
  const texts = grades.map((grade) => labelText(metric, grade));
  const ten = grades.includes(0) ? 'x' : '0';
  const own = texts.map((text) => (text === '10' ? ten : text));
  const initials = texts.map((text) => text.charAt(0).toLowerCase());
  const fits = (keys: string[]) =>
    new Set(keys).size === grades.length && keys.every((key) => /^[a-z\d]$/.test(key));
  const first = metric.scale?.kind === 'words' ? initials : own;
  const keys = [first, [...HOME_ROW].slice(0, grades.length)].find(fits) ?? [];
  return keys.map((key, i) => ({ key, text: texts[i]!, label: grades[i]! }));
}
