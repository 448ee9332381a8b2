import { basename } from 'node:path';
import { QuickPickItemKind, window, type QuickPickItem } from 'vscode';
import type { MetricChoice } from '../../core/files/fit.js';
import type { RunRequest } from '../../core/run/prepare.js';
import { answered } from '../answered.js';
import type { Services } from '../services.js';
import { choiceItem, metricChoices } from '../templates/choices.js';
import { answersAbout, remember } from './answers.js';

type Item = QuickPickItem & { choice?: MetricChoice };

const referenceOf = ({ file, name }: MetricChoice) => file ?? name;

/** The user's own come first, and then those that need no key. */
const ORDER = ['workspace', 'computed', 'pointwise', 'pairwise'];

async function metricItems(services: Services, request: RunRequest): Promise<Item[]> {
  const dataset = await services.engine.datasetOf(request);
  const previous = answersAbout(services, request.file).metrics ?? [];
  const answeredInputs = (dataset && answersAbout(services, dataset).columns) || [];
  // A candidate writes the responses, so no metric lacks those.
  const given = [
    ...answeredInputs.map(([input]) => input),
    ...(dataset === request.file ? [] : ['response']),
  ];
  const choices = (await metricChoices(services, dataset))
    // An option with no default can be given only in an eval file.
    .filter(({ options }) => options.every((option) => option.default !== undefined))
    .map((choice) => ({ ...choice, missing: choice.missing.filter((it) => !given.includes(it)) }))
    .sort(
      (a, b) =>
        a.missing.length - b.missing.length || ORDER.indexOf(a.group) - ORDER.indexOf(b.group),
    );

  const sectionOf = (choice: MetricChoice) => {
    if (previous.includes(referenceOf(choice))) return 'last time';
    if (choice.missing.length > 0) return 'need a column';
    return (
      { workspace: 'yours', computed: 'computed' }[choice.group as string] ?? 'judged by a model'
    );
  };
  return ['last time', 'yours', 'computed', 'judged by a model', 'need a column'].flatMap(
    (label) => {
      const items = choices
        .filter((choice) => sectionOf(choice) === label)
        .map((choice) => ({ ...choiceItem(choice), picked: label === 'last time' }));
      return items.length > 0 ? [{ label, kind: QuickPickItemKind.Separator }, ...items] : [];
    },
  );
}

/** Asks which metrics a file is to be scored with, those that fit its columns first. */
export async function askForMetrics(services: Services, request: RunRequest): Promise<void> {
  let focused: Item | undefined;
  const ticked = await answered(
    window.showQuickPick(metricItems(services, request), {
      title: 'Choose Metrics',
      placeHolder: `What should ${basename(request.file)} be scored with?`,
      canPickMany: true,
      matchOnDescription: true,
      onDidSelectItem: (item: Item) => (focused = item),
    }),
  );
  // Enter on an item, with none ticked, means that item.
  const chosen = ticked.length > 0 ? ticked : [await answered(Promise.resolve(focused))];
  const metrics = chosen.flatMap(({ choice }) => (choice ? referenceOf(choice) : []));
  await remember(services, request.file, { metrics });
}
