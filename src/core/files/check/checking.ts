// What the checks of metrics and of candidates share.
import { basename } from 'node:path';
import type { DatasetProfile } from '../../dataset/types.js';
import type { Problem } from '../../problem.js';
import type { Candidate } from '../../run/plan.js';
import type { ReadToken } from '../../template/analyse.js';
import { mappingFix, type Binder, type Use } from './binder.js';
import type { DefinitionFile } from '../definition-file.js';
import type { Evaluation, Named } from '../evaluation.js';

export interface Checking {
  evaluation: Evaluation;
  profile?: DatasetProfile;
  forRun: boolean;
}

/** Who answers in one run. */
export interface Responders {
  candidate?: Candidate;
  baseline?: Candidate;
  /** The candidate has no template of its own: it is sent the dataset's prompt. */
  implicit?: boolean;
}

/** A metric or a candidate, with what the editor needs to know of its names. */
export interface Checked<Value> {
  value: Value;
  binder: Binder;
  uses: Use[];
  tokens?: ReadToken[];
  definition?: DefinitionFile;
  problems: Problem[];
}

/** A file's own problems and those found in it, moved to the place that names the file. */
export function reportWhereNamed(
  found: Problem[],
  named: Named,
  definition: DefinitionFile,
  predefined = false,
): Problem[] {
  const { namedAt, entry, name } = named;
  const problems = [...definition.problems, ...(definition.isBroken ? [] : found)];
  if (!namedAt && !predefined) return problems;
  return problems.flatMap(({ file, range, fixes, ...problem }): Problem | [] => {
    if (file !== definition.file) return { ...problem, file, range, fixes };
    if (problem.severity === 'hint') return [];
    const place = range && `${basename(file)}:${range.start.line}:${range.start.column}`;
    const isColumn = problem.code === 'unknown-column' || problem.code === 'no-responses';
    const columns = isColumn ? (problem.suggestions?.slice(0, 3) ?? []) : [];
    const origin = predefined ? [] : [{ file, range, message: 'In this file' }];
    return {
      ...problem,
      ...namedAt,
      message: `${predefined ? name : place}: ${problem.message}`,
      related: [...origin, ...(problem.related ?? [])],
      fixes: columns.flatMap(
        (column) => mappingFix(entry, problem.subject as string, column) ?? [],
      ),
    };
  });
}
