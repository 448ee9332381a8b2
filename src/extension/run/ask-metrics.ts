import { basename } from 'node:path';
import { window, type QuickPickItem } from 'vscode';
import type { MetricChoice } from '../../core/files/fit.js';
import type { RunRequest } from '../../core/run/prepare.js';
import { answered } from '../answered.js';
import { section } from '../quick-pick.js';
import type { Services } from '../services.js';
import { choiceItem, metricChoices } from '../templates/choices.js';
import { answersAbout, remember } from './answers.js';

type Item = QuickPickItem & { choice?: MetricChoice };

const referenceOf = ({ file, name }: MetricChoice) => file ?? name;

const SECTIONS = [
  'last time',
  'yours',
  'computed',
  'judged by a model',
  'more',
  'need a column',
] as const;

/** The long tail of ROUGE would push every judge off the first screens. */
const RARE = /^rouge_[3-9]$/;

function sectionOf(choice: MetricChoice, previous: string[]): (typeof SECTIONS)[number] {
  if (previous.includes(referenceOf(choice))) return 'last time';
  if (choice.missing.length > 0) return 'need a column';
  if (choice.group === 'workspace') return 'yours';
  if (choice.group !== 'computed') return 'judged by a model';
  return RARE.test(choice.name) ? 'more' : 'computed';
}

async function metricItems(services: Services, request: RunRequest): Promise<Item[]> {
  const dataset = await services.engine.datasetOf(request);
  const previous = answersAbout(services, request.file).metrics ?? [];
  // A candidate writes the responses, so no metric lacks those.
  const supplied = dataset === request.file ? [] : ['response'];
  const choices = (await metricChoices(services, dataset, supplied))
    // An option with no default can be given only in an eval file.
    .filter(({ options }) => options.every((option) => option.default !== undefined))
    .sort((a, b) => a.missing.length - b.missing.length);

  return SECTIONS.flatMap((label) => {
    const items = choices
      .filter((choice) => sectionOf(choice, previous) === label)
      .map((choice) => ({ ...choiceItem(choice), picked: label === 'last time' }));
    return section(label, items);
  });
}

/** Asks which metrics a file is to be scored with, those that fit its columns first. */
export async function askForMetrics(services: Services, request: RunRequest): Promise<void> {
  const items = metricItems(services, request);
  let placeHolder = `What should ${basename(request.file)} be scored with?`;
  for (;;) {
    const options = { title: 'Choose Metrics', placeHolder, matchOnDescription: true };
    const ticked = await answered(window.showQuickPick(items, { ...options, canPickMany: true }));
    const metrics = ticked.flatMap(({ choice }) => (choice ? referenceOf(choice) : []));
    if (metrics.length > 0) return remember(services, request.file, { metrics });
    placeHolder = 'Tick at least one metric, with a click or with the arrow keys and Space';
  }
}
