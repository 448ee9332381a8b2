// Whether a free-form template grades one response or compares two, and shows what it must.
import type { Problem } from '../../problem.js';
import type { PairwiseMetric } from '../../run/plan.js';
import type { ReadToken } from '../../template/analyse.js';
import {
  BASELINE,
  headOf,
  isBaseline,
  isNearMiss,
  isResponse,
  soundsLikeResponse,
} from '../../template/names.js';
import type { Scope } from '../../template/scope.js';
import { reversedLabels, twinNames } from '../../template/sides.js';
import type { DefinitionFile } from '../definition-file.js';
import { errorAt } from '../evaluation.js';
import { inBody } from './body.js';

type Pair = PairwiseMetric['pair'];

const HUMAN_LABEL = /(^|[/_ -])human([_ -]|$)/i;

/** What may be a person's verdict on the very thing that the judge is asked. */
export function labelProblems(
  file: DefinitionFile,
  placeholders: ReadToken[],
  scope: Scope,
): Problem[] {
  return placeholders.flatMap((token) => {
    const column = scope.bind(token.name)?.column?.name ?? '';
    if (
      !HUMAN_LABEL.test(column) ||
      !/rating|choice|label|score|grade|mean|preference/i.test(column)
    )
      return [];
    const message = `"${column}" holds human labels, so the judge would be shown the answer.`;
    return errorAt(inBody(file, token), 'reads-label', message, { severity: 'warning' });
  });
}

function reversedProblems(file: DefinitionFile, first: ReadToken, second: ReadToken): Problem[] {
  const spans = reversedLabels(file.body, first, second);
  if (!spans) return [];
  const texts = spans.map(({ start, end }) => file.body.slice(start, end)).reverse();
  const edits = spans.map((span, i) => ({
    range: inBody(file, span).range,
    text: texts[i] as string,
  }));
  const message = 'A is always the response shown first, but this calls it B.';
  return [
    errorAt(inBody(file, spans[0] ?? first), 'label-order', message, {
      fixes: [{ title: 'Swap the labels', edits }],
    }),
  ];
}

function unmarkedPair(file: DefinitionFile, placeholders: ReadToken[]): Problem | undefined {
  const names = [...new Set(placeholders.map(({ name }) => name))];
  const twins = twinNames(names);
  const verdict = /\[\[A\]\][^]*\[\[B\]\]/.exec(file.body);
  const span = twins
    ? placeholders.find(({ name }) => name === twins[0])
    : verdict && { start: verdict.index, end: verdict.index + 5 };
  if (!span || file.keys.kind === 'pointwise' || (!twins && file.keys.scale)) return undefined;
  const [baseline, candidate] = twins ?? names.slice(-2);
  const fixes = candidate
    ? [
        {
          title: `Compare ${candidate} with the baseline ${baseline}`,
          edits: file.set(['pair'], { baseline, candidate }),
        },
      ]
    : [];
  const message = 'This looks pairwise. Name its two sides with "pair", or say "kind: pointwise".';
  return errorAt(inBody(file, span), 'pair-unnamed', message, { fixes });
}

/** The two sides, when the template is pairwise. */
export function checkSides(
  file: DefinitionFile,
  placeholders: ReadToken[],
  scope: Scope,
  problems: Problem[],
): Pair | undefined {
  const { pair, kind } = file.keys;
  const meaning = (name: string) => [headOf(name), scope.mapping.get(name) ?? ''];
  const find = (test: (name: string) => boolean) =>
    placeholders.find(({ name }) => meaning(name).some(test));
  const baseline = find(pair ? (name) => name === pair.baseline : isBaseline);
  const others = placeholders.filter(({ name }) => name !== baseline?.name);
  const isCandidate = pair ? (name: string) => name === pair.candidate : isResponse;
  const candidate = others.find(({ name }) => meaning(name).some(isCandidate));

  if (!pair && kind !== 'pairwise' && (!baseline || kind === 'pointwise')) {
    const unmarked = unmarkedPair(file, placeholders);
    const mayBeResponse = (name: string) =>
      soundsLikeResponse(name) || isNearMiss(name, 'response');
    if (unmarked) problems.push(unmarked);
    else if (placeholders[0] && !find(mayBeResponse)) {
      const message =
        'The template never shows the response. Add {response}, or map a placeholder to it.';
      problems.push(
        errorAt(inBody(file, placeholders[0]), 'no-response', message, { severity: 'warning' }),
      );
    }
    return undefined;
  }

  const names = {
    baseline: baseline?.name ?? pair?.baseline ?? BASELINE,
    candidate: candidate?.name ?? pair?.candidate ?? 'response',
  };
  if (baseline && candidate) {
    const [first, second] =
      baseline.start < candidate.start ? [baseline, candidate] : [candidate, baseline];
    problems.push(...reversedProblems(file, first, second));
  } else {
    const shown = baseline ?? candidate;
    const at = shown ? inBody(file, shown) : file.keyAt([pair ? 'pair' : 'kind']);
    const message = `A pairwise template must show both sides. Add {${baseline ? names.candidate : names.baseline}}.`;
    problems.push(errorAt(at, 'one-sided', message));
  }
  return names;
}
