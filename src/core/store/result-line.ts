// One result a line: `[position,⇥briefs,⇥details⇥]`. It is valid JSON, and since JSON text holds
// no raw tab, a reader can take the briefs without parsing explanations, and can tell a torn line.
import type { Outcome, Reasoning, RowResult } from '../run/outcome.js';

const TAB = 9;
const ZERO = '0'.charCodeAt(0);
const CLOSE = ']'.charCodeAt(0);

type Details = Pick<RowResult, 'response' | 'baseline'> & { reasoning?: Reasoning[] };

const hasReasoning = (outcome: Outcome) => Boolean(outcome.explanation ?? outcome.samples);

export function resultLine({ position, outcomes, response, baseline }: RowResult): string {
  const details: Details = { response, baseline };
  let briefs = outcomes;
  if (outcomes.some(hasReasoning)) {
    briefs = outcomes.map(({ explanation, samples, ...brief }) => brief);
    details.reasoning = outcomes.map(({ explanation, samples }) => ({ explanation, samples }));
  }
  return `[${position},\t${JSON.stringify(briefs)},\t${JSON.stringify(details)}\t]\n`;
}

export function resultPosition(bytes: Buffer, start: number, end: number): number | undefined {
  if (end - start < 2 || bytes[end - 2] !== TAB || bytes[end - 1] !== CLOSE) return undefined;
  // Every line of a run passes here as it opens, so the digits are read without making a string.
  let position = 0;
  for (let at = start + 1; bytes[at]! >= ZERO && bytes[at]! <= ZERO + 9; at++) {
    position = 10 * position + bytes[at]! - ZERO;
  }
  return bytes[start + 1] === ZERO || position > 0 ? position : undefined;
}

/** The outcomes of a whole line, without their explanations and samples. */
export function parseBriefs(bytes: Buffer, start: number): Outcome[] {
  const from = bytes.indexOf(TAB, start) + 1;
  return JSON.parse(bytes.toString('utf8', from, bytes.indexOf(TAB, from) - 1)) as Outcome[];
}

export function parseResult(text: string): RowResult {
  const [position, briefs, details] = JSON.parse(text) as [number, Outcome[], Details];
  const { reasoning, ...generations } = details;
  const outcomes = reasoning ? briefs.map((brief, i) => ({ ...brief, ...reasoning[i] })) : briefs;
  return { position, outcomes, ...generations };
}
