// Markdown for hovers and completion. Whatever comes from a dataset or a file is escaped.
import { basename } from 'node:path';
import { CompletionItemKind, MarkupKind, type CompletionItem } from 'vscode-languageserver';
import type { Column, DatasetProfile } from '../../core/dataset/types.js';
import { counted, formatCount, formatPercent, scaleLabel } from '../../core/report/format.js';
import { markdownText } from '../../core/report/markdown-text.js';
import type { Metric } from '../../core/run/plan.js';
import { oneLine } from '../../core/short-text.js';
import type { OfferedName } from '../../core/template/offers.js';
import type { Binding } from '../../core/template/scope.js';

const MAX_LISTED_COLUMNS = 30;

const GENERATED = {
  response: "The candidate's response.",
  prompt: 'The prompt that the candidate was sent.',
  baseline: "The baseline's response.",
  columns: "The cells that the candidates' prompts were filled from.",
};

const paragraphs = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join('\n\n');

const rowsOf = ({ rowCount, complete }: DatasetProfile) =>
  counted(rowCount, 'row') + (complete ? '' : ' so far');

function describeColumn(name: string, column: Column, profile: DatasetProfile): string {
  const { types, filled, examples, derivedFrom } = column;
  const share = formatPercent(filled / profile.rowCount);
  const fill = `filled in ${formatCount(filled)} of ${rowsOf(profile)} (${share})`;
  const origin = derivedFrom ? `, taken from the chat in ${markdownText(derivedFrom)}` : '';
  return paragraphs(
    `**${markdownText(name)}** in ${markdownText(basename(profile.path))}${origin}`,
    `${types.join(' or ') || 'empty'} · ${fill}`,
    examples.map((example) => `- ${markdownText(example)}`).join('\n'),
  );
}

export function describeBinding(
  { input, column }: Binding,
  profile?: DatasetProfile,
): string | undefined {
  if (input?.from !== 'dataset') return input && GENERATED[input.from];
  return column && profile && describeColumn(input.path.join('.'), column, profile);
}

export function describeDataset(profile: DatasetProfile): string {
  const names = profile.columns.map(({ name }) => markdownText(name));
  const listed = names.slice(0, MAX_LISTED_COLUMNS).join(', ');
  return paragraphs(
    `**${markdownText(basename(profile.path))}** · ${rowsOf(profile)}`,
    `Columns: ${listed}${names.length > MAX_LISTED_COLUMNS ? '…' : ''}`,
  );
}

export function describeMetric(metric: Metric, description: string | undefined): string {
  const { name, kind, scale, best, inputs } = metric;
  const direction = typeof best === 'number' ? `${best} is best` : `${best}er is better`;
  return paragraphs(
    `**${markdownText(name)}** · ${kind}`,
    description && markdownText(description),
    kind !== 'code' && `Inputs: ${markdownText(Object.keys(inputs).join(', '))}`,
    scale && `Scale: ${markdownText(scaleLabel(scale))}; ${direction}`,
  );
}

export function nameOffer(
  { name, binding }: OfferedName,
  profile?: DatasetProfile,
): CompletionItem {
  const value = describeBinding(binding, profile);
  const sample = binding.column?.examples.map(oneLine)[0];
  return {
    label: name,
    kind: CompletionItemKind.Field,
    labelDetails: { description: sample },
    detail: sample,
    documentation: value && { kind: MarkupKind.Markdown, value },
  };
}
