import { errorProblem, type Problem } from '../../problem.js';
import type { PairwiseMetric, Scale } from '../../run/plan.js';
import { BASELINE, headOf, isBaseline, isResponse } from '../../template/names.js';
import { reversedLabels, twinNames } from '../../template/sides.js';
import { locateInBody, type CheckedTemplate } from './template.js';
import type { DefinitionFile } from '../definition-file.js';

type Pair = PairwiseMetric['pair'];

export function isPairwise({ keys }: DefinitionFile, names: string[]): boolean {
  if (keys.kind) return keys.kind === 'pairwise';
  return keys.pair !== undefined || names.some((name) => isBaseline(headOf(name)));
}

/** Scored as one response, a template that compares two would give figures that mean nothing. */
export function checkLooksPointwise(
  file: DefinitionFile,
  { uses }: CheckedTemplate,
  scale?: Scale,
): Problem[] {
  if (file.keys.kind) return [];
  const names = [...new Set(uses.map(({ name }) => name))];
  const twins = twinNames(names);
  const verdict = scale?.kind === 'words' ? -1 : file.body.indexOf('[[A]]');
  if (!twins && verdict < 0) return [];
  const at = twins
    ? uses.find(({ name }) => name === twins[0])!.at
    : locateInBody(file, { start: verdict, end: verdict + '[[A]]'.length });
  const [baseline = 'answer_a', candidate = 'answer_b'] = twins ?? names.slice(-2);
  const pair = `pair: { baseline: ${baseline}, candidate: ${candidate} }`;
  const message = `This template seems to compare two responses. Say which is which with ${pair}, or else set kind: pointwise.`;
  const fixes = [
    { title: `Set ${pair}`, edits: file.set(['pair'], { baseline, candidate }) },
    { title: 'Set kind: pointwise', edits: file.set(['kind'], 'pointwise') },
  ];
  return [
    {
      ...errorProblem('needs-pair', message, at),
      fixes: names.length > 1 ? fixes : fixes.slice(1),
    },
  ];
}

function checkLabels(file: DefinitionFile, { tokens }: CheckedTemplate, pair: Pair): Problem[] {
  const [first, second] = Object.values(pair)
    .flatMap(
      (side) =>
        tokens.find(({ reading, name }) => reading === 'placeholder' && name === side) ?? [],
    )
    .sort((a, b) => a.start - b.start);
  const labels = first && second && reversedLabels(file.body, first, second);
  if (!labels) return [];
  const texts = labels.map(({ start, end }) => file.body.slice(start, end)).reverse();
  const edits = labels.map((span, i) => ({
    range: locateInBody(file, span).range,
    text: texts[i]!,
  }));
  const message = 'The judge is told that A is the response shown first, but here B comes first.';
  const problem = errorProblem('label-order', message, locateInBody(file, labels[0]!));
  return [{ ...problem, fixes: [{ title: 'Swap A and B', edits }] }];
}

/** Finds the placeholders of the two sides. Flipping swaps exactly these. */
export function checkPair(
  file: DefinitionFile,
  template: CheckedTemplate,
  problems: Problem[],
): Pair {
  const { pair: given } = file.keys;
  const sideOf = (side: keyof Pair, usual: string, isSide: (name: string) => boolean): string => {
    const meant = given?.[side];
    const reads = (name: string) =>
      meant === undefined ? isSide(headOf(name)) : name === meant || name.startsWith(`${meant}.`);
    const [use, ...more] = template.uses.filter(({ name }) => reads(name));
    const other = more.find(({ name }) => name !== use?.name);
    if (!use) {
      const shown = template.uses.find(({ name }) => isBaseline(name) || isResponse(name));
      const at = given ? file.valueAt(['pair', side]) : (shown?.at ?? file.keyAt(['kind']));
      const message = `A pairwise template shows both responses, but this one never reads {${meant ?? usual}}.`;
      problems.push(errorProblem('one-sided-pair', message, at));
    } else if (other) {
      const message = `The ${side} is already shown as {${use.name}}. Each side needs one placeholder, so that the two can be swapped.`;
      problems.push(errorProblem('ambiguous-pair', message, other.at));
    }
    return use?.name ?? meant ?? usual;
  };
  const pair = {
    baseline: sideOf('baseline', BASELINE, isBaseline),
    candidate: sideOf('candidate', 'response', isResponse),
  };
  if (pair.baseline === pair.candidate) {
    problems.push(
      errorProblem(
        'one-sided-pair',
        'The two sides need different placeholders.',
        file.valueAt(['pair']),
      ),
    );
  } else problems.push(...checkLabels(file, template, pair));
  return pair;
}
