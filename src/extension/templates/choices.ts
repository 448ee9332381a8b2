// How metrics are listed, the same in the view and in every picker.
import type { QuickPickItem } from 'vscode';
import type { MetricChoice } from '../../core/files/fit.js';
import { bestLabel, scaleLabel } from '../../core/report/format.js';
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

export function metricChoices({ engine, workspaces }: Services, dataset: string | undefined) {
  return engine.metricChoices([...workspaces.roots(), ...(dataset ? [dataset] : [])], dataset);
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
