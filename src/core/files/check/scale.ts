import type { Fix, Location, Problem } from '../../problem.js';
import { boundsOf, isOnScale } from '../../run/grading.js';
import type { Best, Condition, Scale } from '../../run/plan.js';
import { askedWords, statedScale, type StatedScale } from '../../template/grades.js';
import { locateInBody } from './template.js';
import { parseCondition } from '../condition.js';
import type { DefinitionFile } from '../definition-file.js';
import { layerWith, placeOf, valueIn, type Layer } from '../evaluation.js';
import type { Keys } from '../schemas.js';

type WrittenScale = NonNullable<Keys['scale']>;

const MAX_LISTED_GRADES = 11;

const ascending = (values: number[]) => [...new Set(values)].sort((a, b) => a - b);

function toScale(written: WrittenScale): Scale {
  if (Array.isArray(written)) return { kind: 'list', values: ascending(written) };
  const { min, max } = written;
  if (min !== undefined && max !== undefined) return { kind: 'range', min, max };
  return { kind: 'words', words: written };
}

const spans = (values: number[], value: number) =>
  value >= Math.min(...values) && value <= Math.max(...values);

const describe = (written: WrittenScale) =>
  Array.isArray(written)
    ? `[${written.join(', ')}]`
    : `{ ${Object.entries(written)
        .map(([key, value]) => `${key}: ${value}`)
        .join(', ')} }`;

const scaleFix = (file: DefinitionFile, written: WrittenScale): Fix => ({
  title: `Set scale: ${describe(written)}`,
  edits: file.set(['scale'], written),
});

function statedAsWritten({ form, grades }: StatedScale): WrittenScale {
  const values = ascending(grades.map(({ value }) => value));
  if (form === 'rubric') return values;
  const [min, max] = values as [number, number];
  const isListed = values.every(Number.isInteger) && max - min > 1 && max - min < MAX_LISTED_GRADES;
  return isListed ? Array.from({ length: max - min + 1 }, (_, step) => min + step) : { min, max };
}

function wordsNeedValues(file: DefinitionFile, words: string[], at: Location): Problem {
  const ranked = (order: string[]) =>
    Object.fromEntries(order.map((word, index) => [word, order.length - 1 - index]));
  const orders = words.length > 1 ? [words, words.toReversed()] : [];
  const example = describe(ranked(orders[0] ?? ['Yes', 'No']));
  return {
    code: 'needs-scale',
    severity: 'error',
    message: `The judge is asked for a word or a letter. Give each its value, as in scale: ${example}.`,
    fixes: orders.map((order) => scaleFix(file, ranked(order))),
    ...at,
  };
}

/** The rubric's keys are the scale, unless `scale` says otherwise. */
export function rubricScale(file: DefinitionFile, given: Scale | undefined, problems: Problem[]) {
  const grades = Object.keys(file.keys.rating_rubric ?? {});
  const at = file.keyAt(['rating_rubric']);
  if (given) {
    const words = given.kind === 'words' ? Object.keys(given.words) : [];
    const isOn = (grade: string) =>
      words.some((word) => word.toLowerCase() === grade.toLowerCase()) ||
      isOnScale(Number(grade), given);
    for (const grade of grades.filter((each) => !isOn(each))) {
      const message = `The grade ${grade} is not on the scale, so it would leave a row unscored.`;
      const place = file.keyAt(['rating_rubric', grade]);
      problems.push({ code: 'scale-mismatch', severity: 'warning', message, ...place });
    }
    return given;
  }
  if (grades.length === 1) {
    const message = 'A rubric needs two or more grades.';
    problems.push({ code: 'invalid-value', severity: 'error', message, ...at });
  }
  if (grades.every((grade) => Number.isFinite(Number(grade)))) return toScale(grades.map(Number));
  problems.push(wordsNeedValues(file, grades, at));
  return undefined;
}

/** Holds what a template's text says about grades against its `scale`. */
export function checkStatedScale(file: DefinitionFile, scale: Scale | undefined): Problem[] {
  const stated = statedScale(file.body);
  if (!stated) {
    const asked = scale ? undefined : askedWords(file.body);
    return asked ? [wordsNeedValues(file, asked.words, locateInBody(file, asked))] : [];
  }
  const written = statedAsWritten(stated);
  const report = (
    code: string,
    severity: Problem['severity'],
    message: string,
    grade = stated.grades[0]!,
  ) => [
    { code, severity, message, fixes: [scaleFix(file, written)], ...locateInBody(file, grade) },
  ];
  if (!scale) {
    const message = `Any number counts as a score. With scale: ${describe(written)}, a verdict off the scale is caught.`;
    return report('no-scale', 'hint', message);
  }
  const values = stated.grades.map(({ value }) => value);
  const stray = stated.grades.find(({ value }) => !isOnScale(value, scale));
  if (!stray && boundsOf(scale).every((value) => spans(values, value))) return [];
  const message = `The text's grades, ${describe(written)}, disagree with the scale.`;
  return report('scale-mismatch', 'warning', message, stray);
}

export function givenScale(layers: Layer[]): Scale | undefined {
  const written = valueIn(layers, 'scale');
  return written && toScale(written);
}

/** The direction and the pass mark, which have to make sense on the scale. */
export function checkGrading(
  layers: Layer[],
  scale: Scale | undefined,
  problems: Problem[],
): { best?: Best; pass?: Condition } {
  const best = valueIn(layers, 'best');
  const written = valueIn(layers, 'pass');
  const pass = written === undefined ? undefined : parseCondition(written);
  const marks = [
    ['best', best, 'error'],
    ['pass', pass?.value, 'warning'],
  ] as const;
  for (const [key, value, severity] of marks) {
    if (!scale || typeof value !== 'number' || spans(boundsOf(scale), value)) continue;
    const [min, max] = boundsOf(scale);
    const message = `${value} is outside the scale, which runs from ${min} to ${max}.`;
    problems.push({
      code: 'off-scale',
      severity,
      message,
      ...placeOf(layerWith(layers, key)!, key),
    });
  }
  return { best, pass };
}
