// Facts about the Vertex AI SDK that export and import share.
import type { Span } from '../../template/tokens.js';

/** The SDK's only kind of placeholder. It has no escape. */
export const findVariables = (text: string): (Span & { name: string })[] =>
  [...text.matchAll(/\{([_a-zA-Z]\w*)\}/g)].map(({ 0: whole, 1: name = '', index }) => ({
    name,
    start: index,
    end: index + whole.length,
  }));

export const isVariable = (name: string): boolean => /^[_a-zA-Z]\w*$/.test(name);

/** The constant by which a script names a judge for metrics that have none of their own. */
export const DEFAULT_JUDGE = 'DEFAULT_JUDGE';

/** What the service takes when `sampling_count` is not given. */
export const DEFAULT_SAMPLING_COUNT = 4;

/** The SDK sorts steps as strings, so the numbers of a list are padded. */
export const stepKey = (index: number): string => String(index + 1).padStart(2, '0');

const STRING_METRICS = new Set(
  (
    'exact_match bleu rouge_1 rouge_2 rouge_l rouge_l_sum tool_call_valid tool_name_match ' +
    'tool_parameter_key_match tool_parameter_kv_match trajectory_exact_match ' +
    'trajectory_in_order_match trajectory_any_order_match trajectory_precision trajectory_recall'
  ).split(' '),
);

export const ROUGE_TYPES = new Map([
  ...[...'123456789'].map((order) => [`rouge_${order}`, `rouge${order}`] as const),
  ['rouge_l', 'rougeL'],
  ['rouge_l_sum', 'rougeLsum'],
]);

const LANGUAGES = ['source_language', 'target_language'];

/** Computed metrics that are objects. Their arguments have the names of Evalpad's options. */
export const METRIC_CLASSES = new Map([
  ['Rouge', { metric: 'rouge', options: ['use_stemmer', 'split_summaries'] }],
  ['TrajectorySingleToolUse', { metric: 'trajectory_single_tool_use', options: ['tool_name'] }],
  ['Comet', { metric: 'comet', options: LANGUAGES }],
  ['MetricX', { metric: 'metricx', options: ['version', ...LANGUAGES] }],
]);

/** How the SDK spells a computed metric: a string, a class, either, or not at all. */
export function spellingsOf(metric: string) {
  const family = ROUGE_TYPES.has(metric) ? 'rouge' : metric;
  const [className, made] = [...METRIC_CLASSES].find(([, each]) => each.metric === family) ?? [];
  const isString = STRING_METRICS.has(metric);
  return { exists: isString || Boolean(made), isString, className, options: made?.options ?? [] };
}

/** How a computed metric can score a row otherwise on Vertex AI than by Evalpad's defaults. */
export function differenceOf(metric: string, options: Record<string, unknown>): string | undefined {
  if (metric === 'bleu') {
    const short = 'scores 0 for a response of under four tokens, ';
    return (
      `Vertex AI's BLEU ${options.use_effective_order === false ? '' : short}` +
      'does not split Chinese, Japanese or Thai into characters, and has no corpus score.'
    );
  }
  if (metric.startsWith('rouge') && options.tokenizer !== 'ascii') {
    return "Vertex AI's ROUGE reads only a-z and 0-9, so other text can score lower than in Evalpad.";
  }
  if (/^(tool|trajectory)_/.test(metric)) {
    const form = metric.startsWith('tool') ? '{content, tool_calls}' : '[{tool_name, tool_input}]';
    return `Vertex AI reads tool calls only in the form ${form}; Evalpad reads other forms too.`;
  }
  return undefined;
}
