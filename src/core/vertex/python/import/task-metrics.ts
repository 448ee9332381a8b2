// The items of a task's `metrics=` that need no file of their own.
import { predefinedNames } from '../../../../catalog/catalog.js';
import { differenceOf, METRIC_CLASSES, ROUGE_TYPES, spellingsOf } from '../sdk.js';
import { argument, textOf, unreadable, Unreadable, type Value } from '../syntax/values.js';
import { exampleName, OWN_WORDING } from './metric.js';
import { classOf, dataArguments, required, type Findings } from './reading.js';

/** As in an eval file. */
export type Entry = { metric: string } & Record<string, unknown>;

const unsupported = (value: Value, what: string) =>
  new Unreadable(value, `Evalpad cannot run ${what}.`, 'python-unsupported');

function entryOf(value: Value): Entry {
  const name = value.kind === 'text' ? value.text : exampleName(value);
  if (name !== undefined) {
    if (predefinedNames().includes(name) || spellingsOf(name).exists) return { metric: name };
    throw unsupported(value, `the metric "${name}"`);
  }
  const className = classOf(value) ?? '';
  const made = METRIC_CLASSES.get(className);
  if (value.kind !== 'call' || !made) {
    if (/^(Custom|RubricBased)Metric$/.test(className)) throw unsupported(value, `a ${className}`);
    throw unreadable(value, 'This metric', 'a name or a metric');
  }
  const options = dataArguments(value, made.options);
  if (className === 'Rouge') {
    const type = textOf(required(value, 'rouge_type'), '`rouge_type`');
    const [metric] = [...ROUGE_TYPES].find(([, each]) => each === type.text) ?? [];
    if (!metric) throw unsupported(type, `the ROUGE type "${type.text}"`);
    return { metric, ...options };
  }
  const tool = argument(value, 'tool_name', 0);
  return {
    metric: made.metric,
    ...options,
    ...(tool && { tool_name: textOf(tool, 'The tool').text }),
  };
}

export function readEntry(value: Value, findings: Findings): Entry | undefined {
  const entry = findings.attempt(() => entryOf(value), 'It is left out.');
  const isPredefined = entry && predefinedNames().includes(entry.metric);
  const difference = isPredefined ? OWN_WORDING : entry && differenceOf(entry.metric, {});
  if (difference) findings.add(value, 'hint', 'scored-differently', difference);
  return entry;
}

/**
 * Lays the entries that comments keep over those of the code, and adds the ones that the SDK lacks.
 * The comment of a metric that was taken out of the list has no effect.
 */
export function withKeptEntries<Other>(
  items: (Entry | Other)[],
  kept: unknown[],
): (Entry | Other)[] {
  const merged = [...items];
  for (const entry of kept as (Partial<Entry> | null)[]) {
    const metric = entry?.metric;
    if (typeof metric !== 'string') continue;
    const at = merged.findIndex(
      (item) => items.includes(item) && (item as Entry).metric === metric,
    );
    if (at >= 0) merged[at] = { ...entry, ...(merged[at] as Entry) };
    else if (!spellingsOf(metric).exists) merged.push({ ...entry, metric });
  }
  return merged;
}
