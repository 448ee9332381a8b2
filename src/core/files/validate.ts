import type * as z from 'zod';
import { replaceFix, type Problem } from '../problem.js';
import { didYouMean, nearMisses } from '../template/names.js';
import type { DefinitionFile, KeyPath } from './definition-file.js';

/** Keys of other tools, and the ones that do their work here. */
const OTHER_SPELLINGS = new Map([
  ['model', 'judge'],
  ['autorater_model', 'judge'],
  ['metric_column_mapping', 'column_mapping'],
  ['mapping', 'column_mapping'],
  ['rubric', 'rating_rubric'],
  ['samples', 'sampling_count'],
  ['system', 'system_instruction'],
  ['threshold', 'pass'],
  ['max_tokens', 'max_output_tokens'],
  ['stop', 'stop_sequences'],
  ['evaluation_service_qps', 'qps'],
]);

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: '`key: value` pairs',
  record: '`key: value` pairs',
};

function complaint(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case 'invalid_type':
      if (issue.input === undefined) return 'is missing';
      return `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
    case 'invalid_value':
      return `must be one of ${issue.values.join(', ')}`;
    case 'too_small':
      return `must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`;
    case 'too_big':
      return `must be ${issue.inclusive ? 'at most' : 'less than'} ${issue.maximum}`;
    default:
      return 'is not valid';
  }
}

function unknownKey(file: DefinitionFile, path: KeyPath, key: string, known: string[]): Problem {
  const spelled = known.filter((name) => name === OTHER_SPELLINGS.get(key));
  const [meant] = [...spelled, ...nearMisses(key, known)];
  const at = file.keyAt([...path, key]);
  return {
    code: 'unknown-key',
    severity: 'error',
    message: `Unknown key "${key}".${didYouMean(meant) || ` The keys here are ${known.join(', ')}.`}`,
    ...at,
    fixes: meant ? [replaceFix(at.range, meant)] : [],
  };
}

/** The keys of the object at `path` that the schema accepts, and a problem for each of the rest. */
export function validate(
  file: DefinitionFile,
  path: KeyPath,
  value: object,
  schema: z.ZodObject,
): { valid: Record<string, unknown>; problems: Problem[] } {
  const error = (issue: z.core.$ZodRawIssue) =>
    issue.code === 'unrecognized_keys'
      ? Object.keys((issue.inst as z.ZodObject).shape).join(' ')
      : complaint(issue);
  const issues = schema.safeParse(value, { error, jitless: true }).error?.issues ?? [];
  const problems = issues.flatMap((issue): Problem[] => {
    const inner = [...path, ...(issue.path as KeyPath)];
    if (issue.code === 'unrecognized_keys') {
      return issue.keys.map((key) => unknownKey(file, inner, key, issue.message.split(' ')));
    }
    const key = inner.findLast((part) => typeof part === 'string');
    const subject = typeof inner.at(-1) === 'number' ? `Each item of "${key}"` : `"${key}"`;
    const message = `${subject} ${issue.message}.`;
    return [{ code: 'invalid-value', severity: 'error', message, ...file.valueAt(inner) }];
  });
  const refused = new Set(issues.map((issue) => issue.path[0]));
  const accepted = ([key]: [string, unknown]) =>
    Object.hasOwn(schema.shape, key) && !refused.has(key);
  return { valid: Object.fromEntries(Object.entries(value).filter(accepted)), problems };
}
