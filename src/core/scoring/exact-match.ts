import * as z from 'zod';
import { flag, localMetric, scored, textScorer, ZERO_OR_ONE } from './metric.js';

export const matchOptions = (byDefault: boolean) =>
  z.strictObject({
    trim: flag(byDefault, 'Ignore white space at the start and the end.'),
    ignore_case: flag(byDefault, 'Ignore letter case.'),
  });

export function comparable(text: string, options: { trim: boolean; ignore_case: boolean }): string {
  const trimmed = options.trim ? text.trim() : text;
  // Going through upper case also joins ß with ss, and the two lower-case sigmas.
  return options.ignore_case ? trimmed.toLowerCase().toUpperCase().toLowerCase() : trimmed;
}

export const exactMatch = localMetric({
  name: 'exact_match',
  description: 'Whether the response is the same text as the reference.',
  scale: ZERO_OR_ONE,
  options: matchOptions(false),
  scorer: (options) =>
    textScorer((texts) => {
      const forms = texts.map((text) => comparable(text, options));
      return scored(forms.includes(forms[0]!, 1));
    }),
});
