// What counts as a label of a metric, however it is spelled. Pages import this file.
import { formatFigure, outcomeLabel } from '../report/format.js';
import { allowedOn, isOnScale } from '../run/grading.js';
import { CHOICES, type Outcome } from '../run/outcome.js';
import type { Metric, Scale } from '../run/plan.js';
import type { Label } from '../stats/agreement.js';

/** What labels are measured on. `classes` are the unordered words of a dataset with no metric. */
export interface Scheme {
  kind: Metric['kind'] | 'classes';
  scale?: Scale;
}

/** What spreadsheets and data frames write for a cell that has no value. */
const BLANK = /^(|-|nan|null|none|#?n\/a|<na>)$/;
/** A comma before three digits may group thousands, so that spelling is not read. */
const NUMBER = /^[-+]?(\d+(\.\d*|,\d\d?)?|\.\d+)(e[-+]?\d+)?$/;

const fold = (text: string) => text.trim().normalize('NFKC').toLowerCase();

function numberIn(text: string): number {
  if (text === 'true' || text === 'false') return Number(text === 'true');
  const plain = text.replace('−', '-');
  // Adding 0 turns -0 into 0.
  return NUMBER.test(plain) ? Number(plain.replace(',', '.')) + 0 : NaN;
}

/** The label that a text spells; null for no label, and undefined for one that is off the scale. */
export function readLabel({ kind, scale }: Scheme, spelled: string): Label | null | undefined {
  const text = fold(spelled);
  const words = scale?.kind === 'words' ? Object.entries(scale.words) : [];
  const word = words.find(([name]) => fold(name) === text);
  if (word) return word[1];
  if (BLANK.test(text) && !(kind === 'classes' && text === 'none')) return null;
  if (kind === 'classes') return text;
  if (kind === 'pairwise') return text === 'same' ? 'TIE' : CHOICES.find((it) => fold(it) === text);
  // On a scale of words, `true` could mean either word.
  if (words.length > 0 && /^(true|false)$/.test(text)) return undefined;
  const grade = numberIn(text);
  return Number.isFinite(grade) && (!scale || isOnScale(grade, scale)) ? grade : undefined;
}

/** The labels that count, as a phrase. */
export function allowedLabels({ kind, scale }: Scheme): string {
  return kind === 'pairwise' ? `one of ${CHOICES.join(', ')}` : allowedOn(scale);
}

export function labelText(scheme: Scheme, label: Label): string {
  if (typeof label === 'string') return label.toLowerCase();
  if (scheme.scale?.kind !== 'words') return formatFigure(label);
  return outcomeLabel(scheme as Metric, { status: 'scored', score: label });
}

/** As a file or a judge spells it: a word on a scale of words, and otherwise itself. */
export const writtenLabel = (scheme: Scheme, label: Label): Label =>
  scheme.scale?.kind === 'words' ? labelText(scheme, label) : label;

/** The judge's answer as a label: its choice, or its most frequent sample. */
export function verdictOf(outcome: Outcome | undefined): Label | undefined {
  if (outcome?.status === 'scored') return outcome.rating ?? outcome.score;
  return outcome?.status === 'chosen' ? outcome.choice : undefined;
}
