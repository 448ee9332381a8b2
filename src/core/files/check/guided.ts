import type { Problem } from '../../problem.js';
import type { Scale } from '../../run/plan.js';
import { guidedTemplate } from '../../template/guided.js';
import { errorAt, replacing, type MetricEntry } from '../evaluation.js';
import type { DefinitionFile } from '../definition-file.js';
import { GUIDED_KEYS } from '../schemas.js';
import type { Binder, Use } from './binder.js';
import { scaleOf } from './grading.js';

export const isGuided = ({ written }: DefinitionFile): boolean =>
  GUIDED_KEYS.some((key) => key in written);

const isSide = (grade: string) => /^(A|B|SAME)$/i.test(grade);

function formProblems(file: DefinitionFile, pairwise: boolean, scale?: Scale): Problem[] {
  const at = file.keyAt([GUIDED_KEYS.find((key) => key in file.written) as string]);
  const refusal = (message: string, place = at) => [errorAt(place, 'guided-form', message)];
  if (file.body)
    return refusal(
      'The guided form has no template. Keep either these keys or the text below them.',
    );
  const missing = (['criteria', 'rating_rubric'] as const).find(
    (key) => Object.keys(file.keys[key] ?? {}).length === 0,
  );
  if (missing)
    return file.problems.length > 0 ? [] : refusal(`The guided form needs "${missing}".`);

  const grades = Object.keys(file.keys.rating_rubric ?? {});
  const words = scale?.kind === 'words' ? Object.keys(scale.words) : undefined;
  const fits = (grade: string) =>
    pairwise ? isSide(grade) : (words?.includes(grade) ?? Number.isFinite(Number(grade)));
  const odd = grades.find((grade) => !fits(grade));
  if (odd === undefined)
    return grades.length > 1 ? [] : refusal('A rubric needs two grades or more.');
  const message = pairwise
    ? 'The grades of a pairwise rubric are A, SAME and B.'
    : `Give "${odd}" a value in "scale", or use numbers as grades.`;
  return refusal(message, file.keyAt(['rating_rubric', odd]));
}

/** A predefined metric's problems are shown where it is named, since its file is not the user's. */
export function checkGuided(entry: MetricEntry & { kind: 'judge' }, binder: Binder, named: Use) {
  const { file, predefined } = entry;
  const grades = Object.keys(file.keys.rating_rubric ?? {});
  const pairwise =
    (file.keys.kind ?? (grades.some((it) => /^SAME$/i.test(it)) && 'pairwise')) === 'pairwise';
  binder.problems.push(...formProblems(file, pairwise, scaleOf(file.keys.scale)));

  const segments = guidedTemplate({ ...file.keys, kind: pairwise ? 'pairwise' : 'pointwise' });
  for (const { name } of segments.filter((segment) => typeof segment !== 'string')) {
    const index = file.keys.input_variables?.indexOf(name) ?? -1;
    const at = index < 0 ? file.keyAt(['criteria']) : file.valueAt(['input_variables', index]);
    const fixes = (columns: string[]) =>
      index < 0 ? [] : columns.flatMap((it) => replacing(at, it));
    const neededBy = index < 0 ? entry.name : undefined;
    binder.bind(name, predefined ? named : { at, fixes, neededBy, mapIn: { file, path: [] } });
  }
  const isNumeric = grades.length > 1 && grades.every((grade) => Number.isFinite(Number(grade)));
  return { segments, pairwise, scale: isNumeric ? scaleOf(grades.map(Number)) : undefined };
}
