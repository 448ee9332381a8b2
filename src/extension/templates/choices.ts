// How metrics are listed, the same in the view and in every picker.
import type { QuickPickItem } from 'vscode';
import type { MetricChoice } from '../../core/files/fit.js';
import { bestLabel, scaleLabel } from '../../core/report/format.js';
import { answersAbout } from '../run/answers.js';
import type { Services } from '../services.js';

export const METRIC_GLOB = '**/*.metric.*';

const GROUPS = {
  workspace: 'Workspace',
  pointwise: 'Pointwise',
  pairwise: 'Pairwise',
  computed: 'Computed',
};

export interface MetricGroup {
  label: string;
  choices: MetricChoice[];
}

/** No metric lacks an input that is `supplied`, or that the user has chosen a column for. */
export async function metricChoices(
  services: Services,
  dataset: string | undefined,
  supplied: string[] = [],
) {
  const roots = [...services.workspaces.roots(), ...(dataset ? [dataset] : [])];
  const answered = (dataset && answersAbout(services, dataset).columns) || [];
  const given = [...supplied, ...answered.map(([input]) => input)];
  return (await services.engine.metricChoices(roots, dataset)).map((choice) => ({
    ...choice,
    missing: choice.missing.filter((input) => !given.includes(input)),
  }));
}

export const groupsOf = (all: MetricChoice[]): MetricGroup[] =>
  Object.entries(GROUPS)
    .map(([group, label]) => ({ label, choices: all.filter((choice) => choice.group === group) }))
    .filter(({ choices }) => choices.length > 0);

export function rangeLabel({ scale, best }: MetricChoice): string {
  return scale ? [scaleLabel(scale), bestLabel(best)].filter(Boolean).join(', ') : '';
}

export const fitLabel = ({ missing, inputs }: MetricChoice): string =>
  missing.length > 0 ? `needs ${missing.join(', ')}` : inputs.join(', ');

export const factsLabel = (choice: MetricChoice): string =>
  [rangeLabel(choice), fitLabel(choice)].filter(Boolean).join(' · ');

export const choiceItem = (choice: MetricChoice): QuickPickItem & { choice: MetricChoice } => ({
  label: choice.name,
  description: factsLabel(choice),
  detail: choice.description || undefined,
  choice,
});
