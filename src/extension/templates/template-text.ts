import type { MetricChoice } from '../../core/files/fit.js';
import { problemError } from '../../core/problem.js';
import type { Services } from '../services.js';
import { metricChoices, rangeLabel } from './choices.js';

/** A computed metric has no file, so it is read, and copied, as an entry for an eval file. */
function computedText(choice: MetricChoice): string {
  const { name, description, inputs, options } = choice;
  const lines = [
    `# ${description}`,
    `# Inputs: ${inputs.join(', ')}. Scale: ${rangeLabel(choice)}.`,
    `- metric: ${name}`,
    ...options.flatMap((option) => [
      `  # ${option.description}${option.values ? ` One of ${option.values.join(', ')}.` : ''}`,
      `  ${option.name}: ${JSON.stringify(option.default) ?? '# required'}`,
    ]),
  ];
  return `${lines.join('\n')}\n`;
}

export async function templateText(
  services: Services,
  template: Pick<MetricChoice, 'name' | 'file'>,
): Promise<string> {
  const text = await services.engine.templateText(template);
  if (text !== undefined) return text;
  const choices = await metricChoices(services, undefined);
  const computed = choices.find(({ name, file }) => !file && name === template.name);
  if (!computed) throw problemError('unknown-metric', `There is no metric "${template.name}".`);
  return computedText(computed);
}
