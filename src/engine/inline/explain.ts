import { markdownText } from '../../core/report/markdown-text.js';
import { bestLabel, conditionLabel, outcomeLabel, scaleLabel } from '../../core/report/format.js';
import { passes } from '../../core/run/grading.js';
import { sampleOutcome, type Outcome } from '../../core/run/outcome.js';
import type { Metric } from '../../core/run/plan.js';
import { shorten } from '../../core/short-text.js';
import type { RowScore } from './aligned-group.js';

const LONGEST_TEXT = 2000;

const quoted = (text: string) =>
  shorten(text, LONGEST_TEXT).split('\n').map(markdownText).join('  \n');

function facts(metric: Metric, outcome: Outcome): string[] {
  if (outcome.status === 'unscored') return [];
  const { scale, best, pass } = metric;
  const samples = (outcome.samples ?? [])
    .map(sampleOutcome)
    .map((each) => (each.status === 'unscored' ? 'none' : outcomeLabel(metric, each)));
  const passed = passes(metric, outcome);
  // A mean of 3.75 can pass ">= 4", since it is the rating that counts.
  const rating =
    outcome.status === 'scored' && outcome.rating !== outcome.score ? outcome.rating : undefined;
  return [
    scale && `scale ${scaleLabel(scale)}`,
    best !== 'high' && bestLabel(best),
    rating !== undefined && `rated ${outcomeLabel(metric, { status: 'scored', score: rating })}`,
    pass && passed !== undefined && `${passed ? 'passes' : 'fails'} ${conditionLabel(pass)}`,
    samples.length > 1 && `samples ${samples.join(', ')}`,
  ].filter((fact) => typeof fact === 'string');
}

/** Markdown for the hover of one score, in which the dataset's and the model's text stays text. */
export async function explain({ run, position, metric, stale }: RowScore): Promise<string> {
  const { plan } = run.manifest;
  const name = markdownText([plan.candidate?.name, metric.name].filter(Boolean).join(' · '));
  const [result] = await run.results([position]);
  const outcome = result?.outcomes[plan.metrics.findIndex((each) => each.name === metric.name)];
  if (!outcome) return `**${name}**: not scored yet`;
  const value = markdownText(outcomeLabel(metric, outcome));
  return [
    [`**${name}: ${value}**`, ...facts(metric, outcome).map(markdownText)].join(' · '),
    stale && `*Stale: the ${stale} has changed since this run.*`,
    outcome.status === 'unscored' && quoted(outcome.reason),
    outcome.explanation && quoted(outcome.explanation),
  ]
    .filter(Boolean)
    .join('\n\n');
}
