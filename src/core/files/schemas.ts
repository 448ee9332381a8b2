// One schema for each kind of file gives its validation, completion, hover text and reference table.
// They only check: no schema changes a value.
import * as z from 'zod';
import { CONDITION } from './condition.js';
import { MAX_SAMPLING_COUNT } from './request.js';

const text = z.string().min(1, 'must not be empty');
const texts = z.record(z.string(), z.string());
const count = z.int().min(1);

const condition = z
  .string('must be a comparison in quotes, such as ">= 4"')
  .regex(CONDITION, 'must be >=, >, <=, <, == or != and a number, such as ">= 4"');

const distinct = (values: unknown[]) => new Set(values).size > 1;

const SCALE_FORMS =
  'must be two or more numbers, as [1, 2, 3]; a range, as { min: 0, max: 1 }; ' +
  'or words with their values, as { Yes: 1, No: 0 }';

const scale = z
  .union([z.array(z.number()), z.record(z.string(), z.number())], SCALE_FORMS)
  .refine((value) => {
    if (Array.isArray(value)) return distinct(value);
    const { min, max, ...others } = value;
    if (min === undefined && max === undefined) return distinct(Object.values(value));
    return Number(min) < Number(max) && Object.keys(others).length === 0;
  }, SCALE_FORMS);

const generationConfig = z
  .strictObject({
    temperature: z.number().min(0).describe('How much the wording varies; 0 varies least.'),
    top_p: z.number().min(0).max(1).describe('Samples from the likeliest tokens up to this share.'),
    top_k: count.describe('Samples from this many of the likeliest tokens.'),
    max_output_tokens: count.describe('The longest reply, thinking included.'),
    seed: z.int().describe('Makes sampling repeatable, where the provider can.'),
    stop_sequences: z.array(text).describe('Texts that end the reply.'),
    presence_penalty: z.number().describe('Discourages tokens that have already appeared.'),
    frequency_penalty: z.number().describe('Discourages tokens by how often they have appeared.'),
    thinking_config: z
      .strictObject({
        thinking_level: z
          .enum(['minimal', 'low', 'medium', 'high'])
          .describe('How much the model thinks before it replies.'),
        thinking_budget: z.int().min(-1).describe('The most thinking tokens; -1 lets it decide.'),
      })
      .partial()
      .describe('A `thinking_level`, or a `thinking_budget` in tokens.'),
  })
  .partial();

const name = text
  .regex(/^[^/\n]*$/, 'must not contain "/", which divides a summary key')
  .describe('The name in results. By default, the name of the file or of the metric.');
const description = z.string().describe('A note for readers. No model sees it.');
const dataset = text.describe('The dataset, as a path from this file.');
const model = text.describe('The model that answers, as `provider/model`.');
const experiment = text.describe('The name that runs are grouped under.');
const column_mapping = z
  .record(z.string(), text)
  .describe('The column, or `a.b` path, that a placeholder reads. The others read their own name.');

const modelKeys = {
  system_instruction: z.string().describe('Sent as the system message, exactly as written.'),
  generation_config: generationConfig.describe('Sampling and thinking settings for the model.'),
};

const judgingKeys = {
  judge: text.describe('The model that judges, as `provider/model`.'),
  sampling_count: count
    .max(MAX_SAMPLING_COUNT)
    .describe(`Verdicts asked for each row, from 1 to ${MAX_SAMPLING_COUNT}. Default: 4.`),
  flip_enabled: z
    .boolean()
    .describe('Swaps the two responses of a pair in half the samples. Default: true.'),
};

const gradingKeys = {
  scale: scale.describe(
    'The verdicts that count: `[1, 2, 3]`, `{ min: 0, max: 1 }` or `{ Yes: 1, No: 0 }`.',
  ),
  best: z
    .union([z.enum(['high', 'low']), z.number()], 'must be high, low or a value on the scale')
    .describe('The good end of the scale: `high` (the default), `low`, or a value.'),
  pass: condition.describe('What a row needs to pass, such as `">= 4"`.'),
};

const guidedKeys = {
  criteria: texts.describe('Guided form: what is judged, as `name: description`.'),
  rating_rubric: texts.describe('Guided form: what each grade means. Its keys are the scale.'),
  instruction: z
    .string()
    .describe("Guided form: replaces the opening words about the judge's task."),
  metric_definition: z.string().describe('Guided form: what the metric is about.'),
  evaluation_steps: z
    .union([z.array(z.string()), texts], 'must be a list of steps')
    .describe('Guided form: how the judge should go about it, step by step.'),
  input_variables: z.array(text).describe('Guided form: the columns shown before the response.'),
};

const metric = z
  .strictObject({
    name,
    description,
    dataset,
    column_mapping,
    ...gradingKeys,
    ...judgingKeys,
    ...modelKeys,
    kind: z
      .enum(['pointwise', 'pairwise'])
      .describe(
        'Whether it grades one response or compares two. By default, as the template shows.',
      ),
    pair: z
      .strictObject({
        baseline: text.describe("The placeholder of the baseline's response."),
        candidate: text.describe("The placeholder of the candidate's response."),
      })
      .describe('The placeholders of the two responses, as `{ baseline: a, candidate: b }`.'),
    few_shot_examples: z.array(z.string()).describe('Graded examples, shown to the judge as text.'),
    ...guidedKeys,
  })
  .partial();

const commonEntry = z.strictObject({
  metric: text.describe('A predefined or computed metric, or the path of a metric file.'),
  name: name.optional(),
  column_mapping: column_mapping.optional(),
  pass: gradingKeys.pass.optional(),
});

const candidateEntry = z.strictObject({
  candidate: text.describe('The path of a candidate file.'),
  name: name.optional(),
});

const withOptional = (entry: z.ZodObject, keys: z.ZodRawShape): z.ZodObject =>
  entry.extend(z.object(keys).partial().shape);

/** What may sit beside `metric` or `candidate`. A computed metric adds its own options. */
export const entrySchemas = {
  computed: commonEntry,
  code: withOptional(commonEntry, gradingKeys),
  judge: withOptional(commonEntry, { ...gradingKeys, ...judgingKeys, ...modelKeys }),
  prompt: withOptional(candidateEntry, { model, ...modelKeys, column_mapping }),
  program: withOptional(candidateEntry, { column_mapping }),
};

const metrics = z
  .array(
    z.union(
      [text, z.looseObject({ metric: text })],
      'must be a name, a path, or options beside a `metric` key',
    ),
  )
  .describe('Names, paths of metric files, or `{ metric: NAME }` with options beside it.');

const candidateReference = z.union(
  [text, z.looseObject({ candidate: text })],
  'must be a path, or options beside a `candidate` key',
);

const candidate = z
  .strictObject({
    name,
    description,
    model,
    ...modelKeys,
    tools: z
      .array(
        z.strictObject({
          name: text.describe("The function's name."),
          description: z.string().optional().describe('Tells the model when to call it.'),
          parameters: z.record(z.string(), z.unknown()).optional().describe('A JSON Schema.'),
        }),
      )
      .describe(
        'Functions that the model may call, each with `name`, `description`, `parameters`.',
      ),
    dataset,
    column_mapping,
    metrics,
    judge: judgingKeys.judge,
    experiment,
  })
  .partial();

const evaluation = z
  .strictObject({
    description,
    dataset,
    column_mapping,
    candidates: z
      .array(candidateReference)
      .describe("The candidate files that answer. Without it, the dataset's responses are scored."),
    baseline: candidateReference.describe(
      'The candidate file that fills `baseline_model_response`.',
    ),
    metrics,
    thresholds: z
      .record(z.string(), condition)
      .describe('What the summary must reach, such as `fluency/mean: ">= 4.2"`.'),
    ...judgingKeys,
    qps: z.number().positive().describe('The most model calls in a second.'),
    concurrency: count.describe('The most model calls at once. By default it adapts.'),
    retry_timeout: z.number().min(0).describe('Seconds to retry a failing call. Default: 600.'),
    experiment,
  })
  .partial();

export const fileSchemas = { metric, candidate, eval: evaluation };

/** Every key of every kind. A key means the same wherever it is allowed. */
export type Keys = z.infer<typeof metric> & z.infer<typeof candidate> & z.infer<typeof evaluation>;
