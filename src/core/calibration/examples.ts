// Few-shot examples made from rows. The judge has been told their answers, so they prove nothing.
import { DefinitionFile } from '../files/definition-file.js';
import { showsBaselineFirst } from '../judge/request.js';
import type { JudgeMetric } from '../run/plan.js';
import type { Values } from '../scoring/types.js';
import { oneLine } from '../short-text.js';
import type { Label } from '../stats/agreement.js';
import { partsOf, textOf } from './judged-text.js';
import { writtenLabel } from './label.js';

/** A shorter text, such as "Yes", may be in an example by chance, so it counts only in tags. */
const DISTINCTIVE_LENGTH = 20;

const squeezed = (text: string) => oneLine(text.normalize()).trim();

export const examplesIn = (metricText: string): string[] =>
  new DefinitionFile('', metricText, 'metric').keys.few_shot_examples ?? [];

/** What a judge that agrees with the label would answer. */
export function verdictFor(metric: JudgeMetric, label: Label, swapped = false): Label {
  if (metric.kind === 'pointwise') return writtenLabel(metric, label);
  if (label === 'TIE') return 'SAME';
  return (label === 'BASELINE') === showsBaselineFirst(metric, swapped) ? 'A' : 'B';
}

/** A row and its label, as an entry of `few_shot_examples`. */
export function exampleText(metric: JudgeMetric, values: Values, label: Label): string {
  const { responses, inputs } = partsOf(metric);
  const block = (name: string, tag = name) =>
    `<${tag}>\n${textOf(name, values).replace(/\r\n?/g, '\n').trim()}\n</${tag}>`;
  const shown = inputs.map((name) => block(name));
  const verdict = verdictFor(metric, label);
  if (metric.kind === 'pointwise') {
    return [...shown, block(responses[0]!), `Correct score: ${verdict}`].join('\n');
  }
  const baselineIsA = showsBaselineFirst(metric, false);
  const [a, b] = (baselineIsA ? responses : responses.toReversed()) as [string, string];
  const sides = [block(a, 'response_a'), block(b, 'response_b')];
  return [...shown, ...sides, `Correct choice: ${verdict}`].join('\n');
}

/** The example has this input in tags, and it is neither the row's text nor a cut of it. */
function contradicts(example: string, name: string, text: string): boolean {
  const tagged = example.split(`<${name}>`)[1]?.split(`</${name}>`)[0] ?? '';
  const whole = squeezed(text);
  return !tagged.split(/…|\.\.\./).every((piece) => whole.includes(piece.trim()));
}

/**
 * Finds the rows that examples show, including ones written or shortened in the file: of the rows
 * whose response an example quotes, those with the most inputs in it.
 */
export class ExampleFinder<Row> {
  private readonly best: { example: string; quoted: number; rows: Row[] }[];
  private readonly parts;

  constructor(metric: JudgeMetric, examples: string[]) {
    this.parts = partsOf(metric);
    this.best = examples.map((example) => ({ example: squeezed(example), quoted: 0, rows: [] }));
  }

  get rows(): Row[] {
    return this.best.flatMap(({ rows }) => rows);
  }

  consider(row: Row, values: Values): void {
    if (this.best.length === 0) return;
    const quotes = (names: string[]) =>
      names.map((name) => {
        const text = squeezed(textOf(name, values));
        return text.length < DISTINCTIVE_LENGTH ? squeezed(`> ${text} </`) : text;
      });
    const responses = quotes(this.parts.responses);
    for (const best of this.best) {
      const isQuoted = (quote: string) => best.example.includes(quote);
      if (!responses.every(isQuoted)) continue;
      const differs = (name: string) => contradicts(best.example, name, textOf(name, values));
      if (this.parts.inputs.some(differs)) continue;
      const quoted = quotes(this.parts.inputs).filter(isQuoted).length;
      if (quoted > best.quoted) Object.assign(best, { quoted, rows: [] });
      if (quoted === best.quoted) best.rows.push(row);
    }
  }
}
