import { MarkupKind, type Hover } from 'vscode-languageserver';
import type { Position, Range } from '../../core/problem.js';
import type { Metric } from '../../core/run/plan.js';
import { lspRange } from '../positions.js';
import type { Analysis } from '../project.js';
import { describeBinding, describeDataset, describeMetric } from './describe.js';
import { keySchema } from './keys.js';
import { mentionAt, type Mention } from './mentions.js';

function describeMention(
  { profile, parts, evaluation }: Analysis,
  mention: Mention,
): string | undefined {
  if (mention.kind === 'placeholder' || mention.kind === 'column') {
    return mention.binding && describeBinding(mention.binding, profile);
  }
  const { metric } = mention;
  if (!metric) {
    const isDataset = mention.kind === 'file' && mention.path === profile?.path;
    return isDataset ? describeDataset(profile) : undefined;
  }
  // The parts end with the metrics, in their order.
  const { metrics } = evaluation;
  const part = parts.at(metrics.indexOf(metric) - metrics.length);
  const description =
    metric.kind === 'computed' ? metric.builtin.description : part?.definition?.keys.description;
  return part && describeMetric(part.value as Metric, description);
}

const shown = (value: string | undefined, range: Range): Hover | undefined =>
  value ? { contents: { kind: MarkupKind.Markdown, value }, range: lspRange(range) } : undefined;

export function hover(analysis: Analysis, position: Position): Hover | undefined {
  const mention = mentionAt(analysis, position);
  if (mention) return shown(describeMention(analysis, mention), mention.range);
  const { file } = analysis;
  const cursor = file.pathAt(file.offset(position));
  if (!cursor?.onKey) return undefined;
  const { description, default: usual } = keySchema(file, cursor.path) ?? {};
  const note = usual === undefined ? '' : ` Default: \`${JSON.stringify(usual)}\`.`;
  return shown(description && description + note, file.keyAt(cursor.path).range);
}
