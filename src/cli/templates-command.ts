import type { Command } from 'commander';
import { problemError } from '../core/problem.js';
import { scaleLabel } from '../core/report/format.js';
import { table } from '../core/report/terminal-text.js';
import { workspaceOf } from './options.js';
import { print } from './terminal.js';

async function templates(name?: string): Promise<void> {
  const { predefinedText } = await import('../catalog/catalog.js');
  const text = name && predefinedText(name);
  if (text) return print(text.trimEnd());

  const { describeMetrics } = await import('../core/files/fit.js');
  const metrics = await describeMetrics(workspaceOf({}));
  const shown = metrics.filter((metric) => (name ? metric.name === name : !metric.file));
  if (shown.length === 0) {
    const { closest } = await import('fastest-levenshtein');
    const nearest = closest(
      name ?? '',
      metrics.map((metric) => metric.name),
    );
    throw problemError('unknown-metric', `There is no metric "${name}". Did you mean ${nearest}?`);
  }
  const rows = shown.map(({ name, group, scale, inputs, description }) => {
    return [name, group, scale ? scaleLabel(scale) : '', inputs.join(', '), description ?? ''];
  });
  print(table(['metric', 'kind', 'scale', 'inputs', 'description'], rows));
}

export function templatesCommand(program: Command): void {
  program
    .command('templates')
    .description('list the predefined metrics, or print one as a metric file')
    .argument('[name]')
    .action(templates);
}
