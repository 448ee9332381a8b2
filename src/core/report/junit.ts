// One suite for each run: a case for each threshold, and one for each row and metric.
import { passes } from '../run/grading.js';
import type { Metric } from '../run/plan.js';
import { checkThresholds, type ThresholdResult } from '../run/thresholds.js';
import type { RunManifest } from '../store/manifest.js';
import type { Entry, StoredRun } from '../store/stored-run.js';
import { conditionLabel, outcomeLabel, runTitle, thresholdLine } from './format.js';
import { outcomeAt } from './records.js';

/** XML cannot hold most control characters, even escaped. */
const escape = (text: string) =>
  text
    .replace(/[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, '\ufffd')
    .replace(/[<>&"\t\n\r]/g, (character) => `&#${character.charCodeAt(0)};`);

function startTag(name: string, attributes: Record<string, string | number>): string {
  const pairs = Object.entries(attributes).map(([key, it]) => ` ${key}="${escape(String(it))}"`);
  return `<${name}${pairs.join('')}>`;
}

const fault = (kind: 'failure' | 'error', message: string, detail = '') =>
  `${startTag(kind, { message })}${escape(detail)}</${kind}>`;

const testCase = (classname: string, name: string, body: string) =>
  `    ${startTag('testcase', { classname, name })}${body}</testcase>\n`;

function thresholdCase(result: ThresholdResult): string {
  const body = result.verdict === 'met' ? '' : fault('failure', thresholdLine(result));
  return testCase('thresholds', `${result.key} ${conditionLabel(result.condition)}`, body);
}

function rowCase(entry: Entry, metric: Metric, index: number): string {
  const outcome = outcomeAt(entry, index);
  const label = outcomeLabel(metric, outcome);
  let body = `<system-out>${escape(label)}</system-out>`;
  if (outcome.status === 'unscored') body = fault('error', outcome.reason);
  else if (metric.pass && !passes(metric, outcome)) {
    const message = `${label} does not pass ${conditionLabel(metric.pass)}`;
    body = fault('failure', message, outcome.explanation);
  }
  return testCase(metric.name, `row ${entry.row.index + 1}`, body);
}

function counts({ summaries, rowCount }: RunManifest, thresholds: ThresholdResult[]) {
  let failures = thresholds.filter(({ verdict }) => verdict !== 'met').length;
  let errors = 0;
  for (const { figures } of summaries) {
    const scored = figures.scored ?? 0;
    failures += Math.round(scored * (1 - (figures.pass_rate ?? 1)));
    errors += rowCount - scored;
  }
  return { tests: thresholds.length + rowCount * summaries.length, failures, errors };
}

export async function* write(runs: StoredRun[]): AsyncGenerator<string> {
  yield '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="evalpad">\n';
  for (const run of runs) {
    const { manifest } = run;
    const thresholds = checkThresholds(manifest);
    const suite = { name: runTitle(manifest), timestamp: manifest.startedAt.slice(0, 19) };
    yield `  ${startTag('testsuite', { ...suite, ...counts(manifest, thresholds) })}\n`;
    yield thresholds.map(thresholdCase).join('');
    for await (const entries of run.entries()) {
      const { metrics } = manifest.plan;
      yield entries.flatMap((entry) => metrics.map((it, i) => rowCase(entry, it, i))).join('');
    }
    yield '  </testsuite>\n';
  }
  yield '</testsuites>\n';
}
