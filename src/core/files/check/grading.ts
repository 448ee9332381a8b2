// The keys that say what a score means: scale, best and pass.
import type { Location, Problem } from '../../problem.js';
import { scaleLabel } from '../../report/format.js';
import { boundsOf, gradesOf, isOnScale, meets } from '../../run/grading.js';
import type { Metric, Scale } from '../../run/plan.js';
import { askedWords, statedScale } from '../../template/grades.js';
import { parseCondition } from '../condition.js';
import type { DefinitionFile } from '../definition-file.js';
import { errorAt, layerWith, placeOf, valueOf, type Layer } from '../evaluation.js';
import type { Keys } from '../schemas.js';
import { inBody } from './body.js';

const MOST_LISTED_GRADES = 11;

export function scaleOf(written: Keys['scale']): Scale | undefined {
  if (!written) return undefined;
  if (Array.isArray(written))
    return { kind: 'list', values: [...new Set(written)].sort((a, b) => a - b) };
  const { min, max } = written;
  return min === undefined || max === undefined
    ? { kind: 'words', words: written }
    : { kind: 'range', min, max };
}

export function checkGrading(
  layers: Layer[],
  defaults: Pick<Metric, 'scale' | 'best'>,
  at: Location,
  problems: Problem[],
): Pick<Metric, 'scale' | 'best' | 'pass'> {
  const scale = scaleOf(valueOf(layers, 'scale')) ?? defaults.scale;
  const best = valueOf(layers, 'best') ?? defaults.best;
  const written = valueOf(layers, 'pass');
  const pass = written === undefined ? undefined : parseCondition(written);
  if (!scale) return { best, pass };

  const refuse = (key: 'best' | 'pass', message: string) => {
    const place = placeOf(layerWith(layers, key), key) ?? at;
    problems.push(errorAt(place, 'off-scale', `${message} The scale is ${scaleLabel(scale)}.`));
  };
  const [min, max] = boundsOf(scale);
  if (typeof best === 'number' && (best < min || best > max))
    refuse('best', `${best} cannot be best.`);
  const reachable = gradesOf(scale) ?? [min, max, Math.min(max, Math.max(min, pass?.value ?? min))];
  if (pass && !reachable.some((grade) => meets(grade, pass))) refuse('pass', 'No score can pass.');
  return { scale, best, pass };
}

function wordsProblem(file: DefinitionFile): Problem | undefined {
  const asked = askedWords(file.body);
  if (!asked) return undefined;
  const values = Object.fromEntries(asked.words.map((word, i, all) => [word, all.length - 1 - i]));
  const fixes =
    asked.words.length > 1
      ? [{ title: 'Add a scale of words', edits: file.set(['scale'], values) }]
      : [];
  const message =
    'This asks for a word or a letter. Give each its value, as in scale: { Yes: 1, No: 0 }.';
  return errorAt(inBody(file, asked), 'words-need-scale', message, { fixes });
}

/** Whether a free-form template's own words agree with its `scale`. */
export function checkStatedScale(file: DefinitionFile, scale: Scale | undefined): Problem[] {
  const stated = statedScale(file.body);
  const [first] = stated?.grades ?? [];
  if (!stated || !first) return scale ? [] : [wordsProblem(file) ?? []].flat();

  const values = [...new Set(stated.grades.map(({ value }) => value))].sort((a, b) => a - b);
  const [min, max] = [values[0] as number, values.at(-1) as number];
  const isListable =
    values.every(Number.isInteger) && max - min > 1 && max - min < MOST_LISTED_GRADES;
  const range = isListable
    ? Array.from({ length: max - min + 1 }, (_, i) => min + i)
    : { min, max };
  const meant = stated.form === 'rubric' ? values : range;
  const fixes = [{ title: `Set the scale to ${min} to ${max}`, edits: file.set(['scale'], meant) }];
  if (!scale) {
    const message = `With no scale, any number counts. The text states ${min} to ${max}.`;
    return [errorAt(inBody(file, first), 'no-scale', message, { severity: 'hint', fixes })];
  }
  if (scale.kind === 'words') return [];
  const warning = (at: Location, message: string) =>
    errorAt(at, 'scale-mismatch', message, { severity: 'warning', fixes });
  const off = stated.grades.filter(({ value }) => !isOnScale(value, scale));
  const [low, high] = boundsOf(scale);
  if (off.length === 0 && (low < min || high > max)) {
    return [
      warning(
        inBody(file, first),
        `The text grades ${min} to ${max}, but the scale is ${scaleLabel(scale)}.`,
      ),
    ];
  }
  return off.map((grade) =>
    warning(
      inBody(file, grade),
      `${grade.value} is off the scale (${scaleLabel(scale)}), so it would be unscored.`,
    ),
  );
}
