import type { Entry, Form } from './messages.js';

/** What a new metric of each kind starts with. */
export const STARTING_RUBRICS: Record<Form['kind'], Entry[]> = {
  pointwise: [
    ['5', 'Meets every criterion in full.'],
    ['4', 'Meets every criterion, with a lapse that does not matter to the reader.'],
    ['3', 'Meets the criteria in part; the reader would notice what is lacking.'],
    ['2', 'Fails most of what the criteria ask.'],
    ['1', 'Meets none of the criteria.'],
  ],
  pairwise: [
    ['A', 'Response A meets the criteria better.'],
    ['SAME', 'Neither meets the criteria better than the other.'],
    ['B', 'Response B meets the criteria better.'],
  ],
};
